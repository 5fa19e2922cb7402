"""Patches of a picture as the dice network wants them, and what it makes of them."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from calibration.geometry import Array, homography, transform, warp
from calibration.lattice import Lattice
from companion.vision.network import load_network, peaks, sigmoid

# The network's answers: no die and the six faces, two ways of lying, and the top's place.
FACES, TILTED, RAISED, TOP, ANSWERS = slice(0, 7), 7, 8, slice(9, 11), 11
WIDE, NARROW = 1.15, 0.85  # a patch's side in points' widths
_SIDE, _FAINTEST_TOP = 48, 0.1
_AT_ONCE = 24  # patches; a search of the whole board would otherwise take much memory
_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float)


@cache
def _network() -> cv2.dnn.Net:
    return load_network("dice.onnx")


class Plane:
    """The playing surface in points' widths, and where the camera hangs over it.

    `focal` is the focal length as a share of the picture's longer side.
    """

    def __init__(self, picture: Array, lattice: Lattice, focal: float) -> None:
        self._picture, self.pitch = picture, lattice.pitch
        self._unit = homography(_SQUARE, lattice.corners)
        halves = transform(np.linalg.inv(self._unit), lattice.halves)
        self._across = 12 / np.ptp(halves[..., 0], axis=1).sum()
        self._focus(focal)

    def _focus(self, focal: float) -> None:
        height, width = self._picture.shape[:2]
        focal, across = focal * max(width, height), self._across
        to_rays = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, focal]])
        sides = np.linalg.norm((to_rays @ self._unit)[:, :2], axis=0)
        self.size = across, across * sides[1] / sides[0]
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

    def everywhere(self) -> Array:
        """Spots whose patches between them cover the surface."""
        steps = (np.linspace(0.2, side - 0.2, round(side / 0.75)) for side in self.size)
        return np.stack(np.meshgrid(*steps), axis=-1).reshape(-1, 2)

    def cut(self, spots: Array, span: float) -> Patches:
        """Each is turned so that height shifts things to the right."""
        span = min(max(span, _SIDE / self.pitch), WIDE)  # going closer needs the pixels for it
        leans = self.lean(spots)
        angles, scale = np.arctan2(leans[:, 1], leans[:, 0]), span / _SIDE
        turns = np.array([[np.cos(angles), -np.sin(angles)], [np.sin(angles), np.cos(angles)]])
        turns = turns.transpose(2, 0, 1) * scale
        patches, onto = np.empty((len(spots), 4, _SIDE, _SIDE), np.float32), np.eye(3)
        for patch, spot, turn, lean in zip(patches, spots, turns, leans, strict=True):
            onto[:2, :2], onto[:2, 2] = turn, spot - turn.sum(axis=1) * (_SIDE - 1) / 2
            matrix = np.linalg.inv(self.to_picture @ onto)
            cut = warp(self._picture, matrix, (_SIDE, _SIDE), min(self.pitch * scale, 2.5))
            mean, spread = cv2.meanStdDev(cut.reshape(_SIDE, -1))
            patch[:3] = (cut.transpose(2, 0, 1) - np.float32(mean.item())) / (spread.item() + 12)
            patch[3] = min(np.hypot(*lean), 1) * 2
        return Patches(spots, turns, patches)


@dataclass(frozen=True, eq=False)
class Patches:
    """`turns` make offsets in a patch's pixels into offsets on the plane."""

    spots: Array
    turns: Array
    pixels: Array

    def mirrored(self) -> Patches:
        return Patches(self.spots, self.turns * (1, -1), self.pixels[:, :, ::-1])

    def answers(self, outputs: Array) -> Array:
        offsets = np.einsum("nij,nj->ni", self.turns, outputs[:, TOP] * 2)
        return np.asarray(np.c_[outputs[:, : TOP.start], self.spots + offsets])

    def tops(self, outputs: Array) -> Array:
        """The middle of each top face that shows in any of them, with its strength."""
        cells = _SIDE // 8  # each has four values, two by two
        maps = outputs[:, ANSWERS:].reshape(-1, 2, 2, cells, cells).transpose(0, 3, 1, 4, 2)
        maps = maps.reshape(-1, 2 * cells, 2 * cells)
        found = [np.empty((0, 3))]
        for index in np.flatnonzero(sigmoid(maps.max(axis=(1, 2))) > _FAINTEST_TOP):
            tops = peaks(np.pad(maps[index], 1, constant_values=-9), _FAINTEST_TOP, reach=1)
            pixels = (tops[:, :2] - 0.5) * 2 - 2 - _SIDE / 2
            found.append(np.c_[self.spots[index] + pixels @ self.turns[index].T, tops[:, 2]])
        return np.concatenate(found)


def run(*batches: Patches) -> Array:
    """The network's outputs for each of several batches of one size."""
    pixels, outputs = np.concatenate([batch.pixels for batch in batches]), []
    for start in range(0, len(pixels), _AT_ONCE):
        _network().setInput(pixels[start : start + _AT_ONCE])
        outputs.append(_network().forward().copy())
    return np.concatenate(outputs).reshape(len(batches), len(batches[0].spots), -1)
