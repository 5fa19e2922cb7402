"""The playing surface in true proportions, and where the camera hangs over it."""

from __future__ import annotations

from copy import copy

import numpy as np

from calibration.geometry import Array, homography, transform
from calibration.lattice import Lattice

_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float)


class Plane:
    """Lengths are in points' widths. `focal` is a share of the picture's longer side."""

    def __init__(self, picture: Array, lattice: Lattice, focal: float) -> None:
        self.picture, self.barrel, self.pitch = picture, lattice.barrel, lattice.pitch
        self._unit, self._across = homography(_SQUARE, lattice.corners), 12 + lattice.bar
        self._focus(focal)

    def _focus(self, focal: float) -> None:
        height, width = self.picture.shape[:2]
        focal, across = focal * max(width, height), self._across
        to_rays = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, focal]])
        sides = np.linalg.norm((to_rays @ self._unit)[:, :2], axis=0)
        self.size = np.array([across, across * sides[1] / sides[0]])
        self.to_picture: Array = self._unit / (*self.size, 1)
        first, second, origin = (to_rays @ self.to_picture).T * across / sides[0]
        self._camera = np.linalg.solve(
            np.array([first, second, np.cross(first, second)]).T, -origin
        )

    def refocused(self, focal: float) -> Plane:
        (other := copy(self))._focus(focal)
        return other

    def spots_of(self, pixels: Array) -> Array:
        return transform(np.linalg.inv(self.to_picture), pixels)

    def lean(self, spots: Array) -> Array:
        """How far each unit of height shifts a thing there."""
        return np.asarray((spots - self._camera[:2]) / abs(self._camera[2]))
