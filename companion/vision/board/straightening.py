"""Measuring a lens's barrel distortion from how the board's rows of points are bent."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from calibration.barrel import LEAST_BARREL, MOST_BARREL, Barrel
from calibration.geometry import Array, homography, transform
from calibration.lattice import Landmarks, Lattice

_LEAST_LANDMARKS = 24
_NOISE = 0.04  # in points' widths; a landmark much further off than this has little say
_WORTH_CHANGING = 0.025
_MISFIT_LEFT = 0.8  # a new strength must bring the misfit down to this share
_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], float)
_ROWS, _COLUMNS = np.indices((4, 12)).reshape(2, -1)
# The unknowns are a homography's eight numbers, and then these.
_BAR, _LENGTH, _SLIP, _TURN, _STRENGTH = range(8, 13)


def _ideal_nodes(unknowns: Array) -> Array:
    """Two equal halves of six equal columns; the right one may have slipped on its hinge."""
    right = _COLUMNS >= 6
    x = (_COLUMNS - 5.5 + (right - 0.5) * unknowns[_BAR]) / (6 + unknowns[_BAR] / 2)
    y = np.array([2 * unknowns[_LENGTH] - 1, -1, 1 - 2 * unknowns[_LENGTH], 1])[_ROWS]
    moved = np.c_[-y * unknowns[_TURN], unknowns[_SLIP] + x * unknowns[_TURN]]
    return np.asarray(np.c_[x, y] + moved * right[:, None])


def straightened(lattice: Lattice, landmarks: Landmarks, size: tuple[int, int]) -> Lattice:
    """The lattice under the barrel that fits best; the same object if its own is as good."""
    spots, weights = lattice.matches(landmarks)
    if (weights > 0.5).sum() < _LEAST_LANDMARKS:
        return lattice
    pixels = lattice.barrel.bent(spots.reshape(-1, 2))
    # A long thin tip says little about how far along the point it is.
    along = np.where(_ROWS % 2, 1, 0.3)
    trust = weights.reshape(-1, 1) * np.c_[np.ones(48), along] * 6.5

    def misses(unknowns: Array) -> Array:
        barrel = Barrel(unknowns[_STRENGTH], size)
        to_board = (np.r_[unknowns[:8], 0].reshape(3, 3) + np.eye(3)) @ homography(
            barrel.straightened(lattice.picture_corners), _SQUARE
        )
        seen = transform(to_board, barrel.straightened(pixels))
        return np.asarray((seen - _ideal_nodes(unknowns)) * trust).ravel()

    def solved(unknowns: Array, free: int) -> tuple[Array, float]:
        for _ in range(3):
            now = misses(unknowns)
            slopes = np.array([misses(unknowns + step) - now for step in np.eye(13)[:free] / 500])
            weighted = slopes * 500 / (1 + (now / _NOISE) ** 2)
            step = np.linalg.solve(weighted @ slopes.T * 500 + np.eye(free) * 0.02, weighted @ now)
            unknowns = unknowns - np.pad(step, (0, 13 - free))
            unknowns[_STRENGTH] = np.clip(unknowns[_STRENGTH], LEAST_BARREL, MOST_BARREL)
        return unknowns, float(np.log1p((misses(unknowns) / _NOISE) ** 2).sum())

    start = np.r_[np.zeros(8), lattice.bar, lattice.length, 0, 0, lattice.barrel.strength]
    as_it_is, misfit = solved(start, _STRENGTH)
    best, least = solved(as_it_is, _STRENGTH + 1)
    strength = round(float(best[_STRENGTH]), 3)
    if abs(strength - lattice.barrel.strength) < _WORTH_CHANGING or least > misfit * _MISFIT_LEFT:
        return lattice
    barrel = Barrel(strength * (abs(strength) >= _WORTH_CHANGING), size)
    nodes = barrel.straightened(lattice.barrel.bent(lattice.nodes()))
    moved = replace(lattice, halves=barrel.straightened(lattice.barrel.bent(lattice.halves)))
    return replace(moved.fitted([np.c_[row, np.ones(12)] for row in nodes]), barrel=barrel)
