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
from companion.referee.reading import BAR_PLACE, MOST_GAINED
from companion.vision.board.plane import Plane
from companion.vision.network import infer

_SHORTEST_ROW = 4
_STRIP, _DIAMETER = (48, 192), 28  # pixels
_LEAD = 0.85  # diameters from the strip's end to the middle of the first checker
_SIZES = 0.6, 1.08  # a checker's diameter, in points' widths
_GAINED = slice(0, 2 * MOST_GAINED + 1)  # the network's log odds for each gain, from the least
_SELDOM = 0.3 ** np.abs(np.arange(-MOST_GAINED, MOST_GAINED + 1))  # as the network was shown them
_IN_PLACE, _SAME_LENGTH = 0.005, 0.3  # points' widths
_BESIDE = 14  # pixels on each side of the strip, which the next rows and their shadows reach
# The network overlooks the faintest changes, so where there is one, every gain keeps some odds:
# enough that nobody is accused, and too little to blur a gain that is plain.
_STANDS_OUT, _IF_ONE_DIFFERS = 1.7, 0.08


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
        return [int(count) for count in np.bincount(self.places, minlength=BAR_PLACE)]

    def spots(self, place: int) -> Array:
        return self.plane.spots_of(self.tops[self.places == place])

    def frame(self, place: int) -> tuple[Array, Array]:
        """The way from a row's strip to the picture, with the wall at the top, and its lean."""
        inward = 1 if place < 12 else -1
        spots = self.spots(place)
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


def _one_differs(change: Array) -> bool:
    """Whether one checker of the row has changed more than the others, however faintly."""
    middle = np.ascontiguousarray(change[:, : _DIAMETER * 11 // 2].transpose(1, 2, 0))
    sharp = (cv2.blur(middle, (3, 3)) - cv2.blur(middle, (15, 15)))[:, _BESIDE:-_BESIDE]
    energies = np.convolve((sharp**2).mean(axis=(1, 2)), np.ones(24) / 24, "valid")
    return bool(energies.max() > _STANDS_OUT * (np.median(energies) + 1e-4))


def _longer(now: Rows, earlier: Rows, place: int) -> int | None:
    """How many checkers the lowest layer has gained; None if the network knows no such pair."""
    if min(now.counts[place], earlier.counts[place]) < _SHORTEST_ROW:
        return None
    if (more := now.counts[place] - earlier.counts[place]) == 0:
        return 0
    spans = (np.ptp(rows.spots(place)[:, 1]) for rows in (earlier, now))
    # A checker in the middle of a row can be lost from sight under an upper one.
    if abs(np.subtract(*spans)) < _SAME_LENGTH:
        return 0
    return more if abs(more) == 1 else None


def odds_of_gains(pairs: Array) -> Array:
    """For each pair, each gain's odds against the likeliest one's."""
    logits = infer("stack", pairs)[:, _GAINED]
    odds = np.exp(logits - logits.max(axis=1, keepdims=True)) / _SELDOM
    return np.asarray(odds / odds.max(axis=1, keepdims=True))


def gains(now: Rows, earlier: Rows, places: list[int]) -> dict[int, tuple[float, ...]]:
    """As `Place.gained`, for those of the places whose rows can be compared."""
    longer = {p: more for p in places if (more := _longer(now, earlier, p)) is not None}
    if not longer or now.picture.shape != earlier.picture.shape:
        return {}
    pairs, found = np.array([_pair(now, earlier, place) for place in longer]), {}
    for (place, more), pair, upper in zip(longer.items(), pairs, odds_of_gains(pairs), strict=True):
        odds = np.pad(upper, 1)[1 - more :][: _GAINED.stop]
        least = _IF_ONE_DIFFERS if _one_differs(pair[3:6]) else 0
        found[place] = tuple(odds.clip(least).round(3).tolist())
    return found
