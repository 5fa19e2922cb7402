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
_LEAST_AREA, _LEAST_OVERLAP, _HIDES_PLACE, _LARGEST_CUP = 150, 45, 20, 900
_NARROWEST_ARM = 8
_PLAIN = 2  # the log odds that some part of a cover must reach


@dataclass(frozen=True)
class Cover:
    mask: Array
    hand: bool


def hidden_places(mask: Array, places: Array, row_lengths: Array) -> set[int]:
    """Those where one more checker would not show. Lengths are shares of the board's height."""
    if not mask.any():
        return set()
    rows = np.nonzero(mask)[0]
    under = places[mask].clip(max=BAR_PLACE + 1)
    depths = (rows * 2 - SURFACE[0, 1]) / (SURFACE[2, 1] - SURFACE[0, 1])
    in_row = np.minimum(depths, 1 - depths) < np.r_[row_lengths[:BAR_PLACE], 1, 0][under]
    return set(np.flatnonzero(np.bincount(under[in_row])[: BAR_PLACE + 1] >= _HIDES_PLACE).tolist())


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


def covering(logits: Array) -> Array:
    """The cells under a hand or a cup, wherever it is."""
    if logits.max() <= _PLAIN:
        return np.zeros(logits.shape, bool)
    count, blobs, stats, _ = cv2.connectedComponentsWithStats((logits > 0).view(np.uint8))
    plain = np.bincount(blobs[logits > _PLAIN], minlength=count) > 0
    return np.asarray((plain & (stats[:, cv2.CC_STAT_AREA] >= _LEAST_AREA))[blobs.astype(int)])


def find_cover(logits: Array, places: Array) -> Cover:
    """A small blob that ends within the view is an object; any other is a hand."""
    mask, hand = np.zeros(logits.shape, bool), False
    if logits.max() <= _PLAIN:
        return Cover(mask, hand)
    count, blobs, stats, _ = cv2.connectedComponentsWithStats((logits > 0).astype(np.uint8))
    for index in np.flatnonzero(stats[1:count, cv2.CC_STAT_AREA] >= _LEAST_AREA) + 1:
        blob = blobs == index
        inside = blob & (places != _OUTSIDE)
        if inside.sum() >= _LEAST_OVERLAP and logits[blob].max() > _PLAIN:
            mask |= blob
            hand = hand or blob.sum() - blob[1:-1, 1:-1].sum() >= _NARROWEST_ARM
    return Cover(mask, bool(hand or mask.sum() > _LARGEST_CUP))
