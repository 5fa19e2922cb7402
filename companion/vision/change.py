"""Which places look just as they did in an earlier view, whatever the network makes of them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.geometry import Array, homography
from companion.referee.reading import BAR_PLACE

# For each grey level. A black checker on a black point changes it by very few.
_LEAST_CHANGE = (np.arange(256) // 8).clip(4, 8).astype(np.uint8)
_LEAST_CELLS = 4
# View pixels. Two fits of a board that has not moved usually differ by the first, and at most by
# the second, when different networks made them.
_IN_PLACE, _MAYBE_IN_PLACE = 1, 4
# Radii, in cells, of a piece, and of one that has plainly come or gone, with its shadow.
# Any more would hide the slivers that are all that shows of a black checker on a black point.
_STAYED, _CAME_OR_WENT = 8, 10
_CUP_SHADOW = np.ones((13, 13), np.uint8)
_NEAR = np.ones((3, 3), np.uint8)
# Cells at each edge of a place are left out: its neighbours' checkers and shadows reach them.
_EDGE = 2
_LOG = np.rint(np.log((np.arange(256) + 4) / 4) * 60).astype(np.uint8)
_UNIT_GAIN = 100
_GAIN = np.rint(np.exp((np.arange(256) - 128) / 60) * _UNIT_GAIN).clip(0, 255).astype(np.uint8)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A view, with the corners of the board's two halves in it."""

    view: Array
    halves: Array

    @cached_property
    def small(self) -> Array:
        return halved(self.view)

    def laid_over(self, other: Snapshot) -> Array:
        """The small view, moved so that its board lies where the other's does."""
        # At full size, since moving the small view would blur the points' tips away.
        left, right = (
            cv2.warpPerspective(
                self.view,
                homography(here, there),
                other.view.shape[1::-1],
                borderMode=cv2.BORDER_REPLICATE,
            )
            for here, there in zip(self.halves, other.halves, strict=True)
        )
        bar = round(float(other.halves[0, 1:3, 0].mean() + other.halves[1, ::3, 0].mean()) / 2)
        return halved(np.concatenate([left[:, :bar], right[:, bar:]], axis=1))


def halved(picture: Array) -> Array:
    return cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def largest(colours: Array) -> Array:
    blue, green, red = cv2.split(colours)
    return cv2.max(cv2.max(blue, green), red)


def _in_the_light_of(now: Array, was: Array) -> Array:
    """A median of the change over a wide patch follows lamps and shadows, but not checkers."""
    coarse_now, coarse_was = (cv2.LUT(halved(halved(p)), _LOG) for p in (now, was))
    change = cv2.addWeighted(coarse_now, 1, coarse_was, -1, 128)
    # Two small medians, one over every other cell, are much quicker than one wide one.
    wide = cv2.medianBlur(np.ascontiguousarray(cv2.medianBlur(change, 3)[::2, ::2]), 5)
    gain = cv2.resize(cv2.LUT(wide, _GAIN), now.shape[1::-1])
    return np.asarray(cv2.multiply(was, gain, scale=1 / _UNIT_GAIN))


def _beyond(one: Array, other: Array) -> Array:
    """With a cell's slack, since no lattice is exact."""
    above, below = cv2.dilate(other, _NEAR), cv2.erode(other, _NEAR)
    return cv2.max(cv2.subtract(one, above), cv2.subtract(below, one))


def changed_cells(now: Array, was: Array) -> Array:
    was = _in_the_light_of(now, was)
    change = largest(cv2.max(_beyond(now, was), _beyond(was, now)))
    return np.asarray(change > cv2.LUT(largest(now), _LEAST_CHANGE)).view(np.uint8)


def unchanged_places(
    now: Snapshot, earlier: Snapshot, places: Array, pieces: Array, cups: Array
) -> Array:
    """For each place: whether all of it is unchanged, and whether all but its pieces is.

    `places` gives the place of each cell of the small view, and `cups` the cells that were
    covered earlier. `pieces` are the spots of both views.
    """
    apart = np.abs(now.halves - earlier.halves).max()
    overlays = [earlier.small] if apart < _MAYBE_IN_PLACE else []
    overlays += [earlier.laid_over(now)] if apart >= _IN_PLACE else []
    cells = min((np.flatnonzero(changed_cells(now.small, view)) for view in overlays), key=len)
    under = places.take(cells)
    middles = places.take(cells - _EDGE, mode="clip") == places.take(cells + _EDGE, mode="clip")
    counted = middles | (under == BAR_PLACE)
    taken = cv2.dilate(cups.view(np.uint8), _CUP_SHADOW) if cups.any() else np.zeros_like(places)
    changed = set(cells.tolist())
    for x, y in set(map(tuple, np.rint(pieces / 2).astype(int).tolist())):
        radius = _CAME_OR_WENT if y * places.shape[1] + x in changed else _STAYED
        cv2.circle(taken, (x, y), radius, (1,), -1)
    masks = counted, counted & (taken.take(cells) == 0)
    counts = [np.bincount(under[mask], minlength=256)[: BAR_PLACE + 1] for mask in masks]
    return np.transpose(counts) < _LEAST_CELLS
