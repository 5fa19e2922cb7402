"""Which places look just as they did in an earlier view, whatever the network makes of them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.geometry import Array, homography
from companion.referee.reading import BAR_PLACE
from companion.vision.differences import changed_cells, halved

_LEAST_CELLS = 4
# View pixels. Two fits of a board that has not moved usually differ by the first, and at most by
# the second, when different networks made them.
_IN_PLACE, _MAYBE_IN_PLACE = 1, 4
# Radii, in cells, of a piece, and of one that has plainly come or gone, with its shadow.
# Any more would hide the slivers that are all that shows of a black checker on a black point.
_STAYED, _CAME_OR_WENT = 8, 10
_CUP_SHADOW = np.ones((13, 13), np.uint8)
# Cells at each edge of a place are left out: its neighbours' checkers and shadows reach them.
_EDGE = 2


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
