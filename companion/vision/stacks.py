"""How many checkers a full row has gained or lost, by a close look at it now and a turn ago.

A checker that lies squarely on another hardly shows in one picture. Between two, its top has
shifted a little, and its side and its shadow have grown.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.geometry import Array, homography, warp
from calibration.lattice import Lattice
from companion.referee.reading import MOST_GAINED
from companion.vision.close_ups import Plane
from companion.vision.network import infer

SHORTEST_ROW = 4
_STRIP, _DIAMETER = (48, 192), 28  # pixels
_LEAD = 0.85  # diameters from the strip's end to the middle of the first checker
_SIZES = 0.6, 1.08  # a checker's diameter, in points' widths
_GAINED = slice(0, 2 * MOST_GAINED + 1)  # the network's log odds for each gain, from the least
_SELDOM = 0.3 ** np.abs(np.arange(-MOST_GAINED, MOST_GAINED + 1))  # as the network was shown them
_IN_PLACE = 0.005  # points' widths


@dataclass(frozen=True, eq=False)
class Rows:
    """A picture's lowest layer of checkers: where their tops appear in it, and their places."""

    picture: Array
    lattice: Lattice
    focal: float
    tops: Array
    places: Array

    @cached_property
    def plane(self) -> Plane:
        return Plane(self.picture, self.lattice, self.focal)

    @cached_property
    def counts(self) -> list[int]:
        return [int(count) for count in np.bincount(self.places, minlength=25)]

    def frame(self, place: int) -> tuple[Array, Array]:
        """The way from a row's strip to the picture, with the wall at the top, and its lean."""
        inward = 1 if place < 12 else -1
        spots = self.plane.spots_of(self.tops[self.places == place])
        along = np.sort(spots[:, 1] * inward)
        size = float(np.clip(np.sort(np.diff(along))[(len(along) - 2) // 2], *_SIZES))
        scale = max(size / _DIAMETER, (along[-1] - along[0] + 2 * _LEAD * size) / _STRIP[1])
        middle = np.array([spots[:, 0].mean(), along[0] - _LEAD * size + scale * _STRIP[1] / 2])
        onto = np.diag([scale, scale, 1])
        onto[:2, 2] = middle - scale * (np.array(_STRIP) - 1) / 2
        onto[1] *= inward
        return self.plane.to_picture @ onto, self.plane.lean(middle * (1, inward)) * (1, inward)

    def strip(self, to_picture: Array) -> Array:
        """Channels first, and scaled so that pale checkers on pale wood show as well as any."""
        shrink = self.lattice.pitch / _DIAMETER
        cut = warp(self.picture, np.linalg.inv(to_picture), _STRIP, shrink, self.lattice.barrel)
        mean, spread = (value.item() for value in cv2.meanStdDev(cut.reshape(_STRIP[1], -1)))
        return np.asarray((cut.transpose(2, 0, 1) - np.float32(mean)) / np.float32(spread + 12))


def _pair(now: Rows, earlier: Rows, place: int) -> Array:
    to_picture, lean = now.frame(place)
    strip, ways = now.strip(to_picture), [to_picture]
    # Two fits of a board differ even where it has not moved, so the better match decides.
    if now.lattice.distance(earlier.lattice.corners) > _IN_PLACE:
        half = place % 12 // 6
        ways.append(homography(now.lattice.halves[half], earlier.lattice.halves[half]) @ to_picture)
    change = min((strip - earlier.strip(way) for way in ways), key=lambda d: np.abs(d).sum())
    leans = np.broadcast_to(lean.clip(-1.2, 1.2)[:, None, None] * 2, (2, *strip.shape[1:]))
    return np.concatenate([strip, change * 2, leans], dtype=np.float32)


def gains(now: Rows, earlier: Rows, places: list[int]) -> dict[int, tuple[float, ...]]:
    """As `Place.gained`, for those of the places whose rows can be compared."""
    longer = {place: now.counts[place] - earlier.counts[place] for place in places}
    longer = {
        place: more
        for place, more in longer.items()
        if abs(more) <= 1 and min(now.counts[place], earlier.counts[place]) >= SHORTEST_ROW
    }
    if not longer or now.picture.shape != earlier.picture.shape:
        return {}
    answers = infer("stack", np.array([_pair(now, earlier, place) for place in longer]))
    odds = np.exp(answers[:, _GAINED] - answers[:, _GAINED].max(axis=1, keepdims=True)) / _SELDOM
    odds = np.pad(odds / odds.max(axis=1, keepdims=True), ((0, 0), (1, 1)))
    return {
        place: tuple(row[1 - more :][: _GAINED.stop].round(3).tolist())
        for (place, more), row in zip(longer.items(), odds, strict=True)
    }
