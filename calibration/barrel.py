"""A wide lens bends straight lines outwards. The board's geometry is worked out without that."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

LEAST_BARREL, MOST_BARREL = -0.15, 0.5


@dataclass(frozen=True)
class Barrel:
    """A pixel at r half diagonals from the picture's middle belongs at r / (1 - strength r²)."""

    strength: float = 0
    picture_size: tuple[int, int] = (1, 1)

    def _from_middle(self, points: Array) -> tuple[Array, Array, Array]:
        middle = np.array(self.picture_size) / 2
        offsets = points - middle
        return (
            middle,
            offsets,
            (offsets**2).sum(-1, keepdims=True) * self.strength / (middle @ middle),
        )

    def straightened(self, pixels: Array) -> Array:
        if not self.strength:
            return pixels
        middle, offsets, bulge = self._from_middle(pixels)
        return np.asarray(middle + offsets / np.maximum(1 - bulge, 0.2))

    def bent(self, points: Array) -> Array:
        """The reverse of `straightened`: where the picture shows these points."""
        if not self.strength:
            return points
        middle, offsets, bulge = self._from_middle(points)
        return np.asarray(middle + offsets * 2 / (1 + np.sqrt(np.maximum(1 + 4 * bulge, 0))))


NO_BARREL = Barrel()
