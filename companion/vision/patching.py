"""Running the network only where a view differs from an earlier one: a move touches little."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import combinations
from typing import TypeAlias

import cv2
import numpy as np

from calibration.geometry import Array
from companion.vision.network import Maps, run_network

_CONTEXT, _STEP = 18, 16  # view pixels; a tile's sides are multiples of _STEP
_MOST_TILES, _MOST_AREA = 16, 0.75  # more would take as long as the whole view
_LEAST_CHANGE = 7  # grey levels
_REACH = np.ones((7, 7), np.uint8)  # a change moves the peaks this near it
_CHECKER = np.ones((15, 15), np.uint8)  # from a checker's edge to its peak

_Tile: TypeAlias = tuple[int, int, int, int]  # left, top, right and bottom


@dataclass(frozen=True, eq=False)
class Mapped:
    """The maps of a view, each part as it was when that part was last run.

    `redone` is the share of the maps that differs from the earlier ones.
    """

    small: Array
    maps: Maps
    redone: float = 1

    @classmethod
    def of(cls, view: Array, maps: Maps) -> Mapped:
        return cls(_small(view), maps)

    def brought_up_to(self, view: Array) -> Mapped:
        """These maps are overwritten."""
        small = _small(view)
        blue, green, red = cv2.split(cv2.absdiff(small, self.small))
        differs = cv2.max(cv2.max(blue, green), red) > _LEAST_CHANGE
        changed = _affected(differs.view(np.uint8))
        tiles = _tiles(changed)
        if tiles is None:
            return Mapped(small, run_network(view))
        for tile, fresh in tiles:
            cells, patch, within = _patch(view, tile, fresh)
            np.copyto(self.maps.values[:, *cells], patch, where=within)
        shown = cv2.copyTo(small, changed, self.small.copy())
        return Mapped(shown, self.maps, cv2.countNonZero(changed) / changed.size)


def _patch(view: Array, tile: _Tile, fresh: Array) -> tuple[tuple[slice, slice], Array, Array]:
    """The box round a tile's fresh cells, the new maps there, and those cells within it."""
    (top, bottom), (left, right) = map(_widened, tile[1::-1], tile[:1:-1], view.shape)
    x, y, width, height = cv2.boundingRect(fresh.view(np.uint8))
    maps = run_network(view[top:bottom, left:right]).values
    box = slice(y, y + height), slice(x, x + width)
    return box, maps[:, y - top // 2 :, x - left // 2 :][:, :height, :width], fresh[box]


def _small(view: Array) -> Array:
    return cv2.blur(cv2.resize(view, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), (3, 3))


def _affected(differs: Array) -> Array:
    """A checker on a point of its own colour changes only slivers, which lie far from its peak."""
    solid = cv2.dilate(cv2.erode(differs, _REACH), _REACH, iterations=2)
    slivers = cv2.subtract(differs, solid)
    return cv2.max(cv2.dilate(differs, _REACH), cv2.dilate(slivers, _CHECKER))


def _area(tile: _Tile) -> int:
    return math.prod(length + -length % _STEP for length in (tile[2] - tile[0], tile[3] - tile[1]))


def _round(one: _Tile, other: _Tile) -> _Tile:
    return (
        *(min(one[0], other[0]), min(one[1], other[1])),
        *(max(one[2], other[2]), max(one[3], other[3])),
    )


def _with_context(start: int, length: int, whole: int) -> tuple[int, int]:
    """From cells to the view's pixels."""
    return max(start * 2 - _CONTEXT, 0), min((start + length) * 2 + _CONTEXT, whole * 2)


def _widened(first: int, last: int, whole: int) -> tuple[int, int]:
    """To a length that the network takes, starting at a whole cell."""
    spare = (first - last) % _STEP
    start = min(max(first - spare // 4 * 2, 0), whole - (last - first) - spare)
    return start, start + last - first + spare


def _tiles(changed: Array) -> list[tuple[_Tile, Array]] | None:
    """Each tile and the cells that it is for; None if the whole view would be as quick."""
    count, blobs, stats, _ = cv2.connectedComponentsWithStats(changed, ltype=cv2.CV_16U)
    if count - 1 > _MOST_TILES:
        return None
    tiles = []
    for index, (x, y, width, height, _) in enumerate(stats[1:].tolist(), 1):
        (top, bottom), (left, right) = map(_with_context, (y, x), (height, width), changed.shape)
        tiles.append(((left, top, right, bottom), blobs == index))
    while True:
        for (first, one), (second, other) in combinations(enumerate(tiles), 2):
            if _area(both := _round(one[0], other[0])) <= _area(one[0]) + _area(other[0]):
                tiles[first] = both, one[1] | other[1]
                del tiles[second]
                break
        else:
            area = sum(_area(tile) for tile, _ in tiles)
            return tiles if area < changed.size * 4 * _MOST_AREA else None
