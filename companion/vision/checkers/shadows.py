"""How deep in shadow each checker is, told by the bare board round it.

A checker alone cannot say whether it is dark or shaded. But a board repeats every two points, so
whatever makes one stretch of it darker than the other eleven is the light.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.geometry import Array, homography, transform
from companion.vision.checkers.change import Snapshot

_SIDE, _FINER = 48, 3  # cells across the board without its bar, and samples across each
_HALF = np.array([[0, 0], [0.5, 0], [0.5, 1], [0, 1]]) * _SIDE
_STEPS = np.arange(_SIDE, dtype=np.float32) + 0.5
_OFF_THE_WALLS = np.pad(np.ones((_SIDE - 2,) * 2, bool), 1)
# In cells: a checker with its own shadow, and how far the board speaks for the light on it.
_TAKEN, _REACH = 2.7, 2.0
_BLACK = 4  # grey levels that are added, since the darkest are mostly noise
_UNEVEN = 0.05  # in logarithms: veneer and cloth differ so much in any light
_QUANTILES = np.array([[0.15], [0.5], [0.85]])


@dataclass(frozen=True)
class Light:
    """For each checker, its light against the usual, and the doubt of that as a logarithm."""

    gains: Array
    doubts: Array


def _cells(snapshot: Snapshot, half_size: Array) -> Array:
    size = _SIDE // 2 * _FINER, _SIDE * _FINER
    halves = [
        cv2.warpPerspective(half_size, homography(half / 2 - 0.25, _HALF * _FINER - 0.5), size)
        for half in snapshot.halves
    ]
    return cv2.resize(np.hstack(halves), (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)


def _squared_distances(snapshot: Snapshot, spots: Array) -> Array:
    """From each spot of the view to each cell."""
    halves = []
    for half in snapshot.halves:
        x, y = transform(homography(half, _HALF), spots).astype(np.float32).T[..., None, None]
        halves.append((_STEPS[: _SIDE // 2] - x) ** 2 + (_STEPS[:, None] - y) ** 2)
    return np.concatenate(halves, axis=2)


def _mean(values: Array, weights: Array, axes: tuple[int, ...]) -> Array:
    total = (values * weights).sum(axis=axes, keepdims=True)
    return np.asarray(total / (weights.sum(axis=axes, keepdims=True) + 1e-3))


def _without_pattern(levels: Array, bare: Array, way: int) -> tuple[float, Array]:
    """How badly the board repeats, and what is left. `way` is that of the bottom row's colours."""
    rows, weights = (
        np.reshape([grid[: _SIDE // 2], grid[::-1, ::way][: _SIDE // 2]], (2, _SIDE // 2, 6, -1))
        for grid in (levels, bare)
    )
    light = np.zeros_like(rows)
    for _ in range(3):
        rest = rows - _mean(rows - light, weights, (0, 2))
        light = _mean(rest, weights, (3,))
    top, bottom = rest.reshape(2, _SIDE // 2, _SIDE)
    return float((np.abs(rest - light) * weights).sum()), np.vstack([top, bottom[::-1, ::way]])


def light_on(snapshot: Snapshot, covered: Array, spots: Array) -> Light:
    """For the checkers at these spots of the view. `covered` is a mask of half its size."""
    distances = _squared_distances(snapshot, spots)
    bare = _OFF_THE_WALLS & (distances.min(axis=0) > _TAKEN**2)
    bare &= _cells(snapshot, covered * np.uint8(255)) == 0
    if not bare.any():
        return Light(np.ones(len(spots)), np.zeros(len(spots)))
    grey = _cells(snapshot, cv2.cvtColor(snapshot.small, cv2.COLOR_BGR2GRAY))
    # Opposite points mostly differ in colour, but on some boards they do not.
    fits = (_without_pattern(np.log(grey + np.float32(_BLACK)), bare, way) for way in (-1, 1))
    levels = min(fits, key=lambda fit: fit[0])[1][bare]
    order = levels.argsort()
    weights = ((1 + distances[:, bare][:, order] / _REACH**2) ** -3).cumsum(axis=1)[:, None]
    low, middle, high = levels[order][(weights < weights[..., -1:] * _QUANTILES).sum(axis=2)].T
    # At a shadow's edge the board is both light and dark, and the checker may be either.
    middle, spread = middle - np.median(middle), high - low - np.median(high - low)
    return Light(np.exp(middle - middle.clip(-_UNEVEN, _UNEVEN)), (spread - _UNEVEN).clip(0))
