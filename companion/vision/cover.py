"""Hands, sleeves and cups over the playing surface."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from calibration.geometry import SURFACE, VIEW_SIZE, Array
from companion.referee.reading import BAR_PLACE

_OUTSIDE = 255
# In cells of the half-size maps, where a checker is about 100.
_LEAST_AREA, _LEAST_OVERLAP, _HIDES_PLACE = 150, 45, 25


@dataclass(frozen=True)
class Cover:
    mask: Array
    hand: bool
    places: frozenset[int]


@lru_cache(maxsize=4)
def place_map(half_width: int) -> Array:
    """The place that each cell of the half-size maps belongs to, for halves this wide."""
    (left, top), (right, bottom) = SURFACE[[0, 2]] / 2
    x, y = np.meshgrid(np.arange(VIEW_SIZE[0] // 2), np.arange(VIEW_SIZE[1] // 2))
    from_left, from_right = (x - left) * 6 // half_width, (right - 1 - x) * 6 // half_width
    column = np.where(from_left < 6, from_left, 11 - from_right)
    places = np.where(
        (from_left < 6) | (from_right < 6), column + 12 * (2 * y >= top + bottom), BAR_PLACE
    )
    inside = (x >= left) & (x < right) & (y >= top) & (y < bottom)
    return np.where(inside, places, _OUTSIDE).astype(np.uint8)


def find_cover(logits: Array, places: Array) -> Cover:
    """A blob that crosses the board's edge is a hand; one wholly on the board is an object."""
    mask, hand = np.zeros(logits.shape, bool), False
    count, blobs, stats, _ = cv2.connectedComponentsWithStats((logits > 0).astype(np.uint8))
    for index in np.flatnonzero(stats[1:count, cv2.CC_STAT_AREA] >= _LEAST_AREA) + 1:
        blob = blobs == index
        inside = blob & (places != _OUTSIDE)
        if inside.sum() >= _LEAST_OVERLAP and logits[blob].max() > 2:
            mask |= blob
            hand = hand or blob.sum() - inside.sum() >= _LEAST_OVERLAP
    hidden = np.bincount(places[mask], minlength=_OUTSIDE + 1)[: BAR_PLACE + 1] >= _HIDES_PLACE
    return Cover(mask, bool(hand), frozenset(np.flatnonzero(hidden).tolist()))
