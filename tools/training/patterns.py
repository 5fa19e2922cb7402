"""Patterns that repeat: woven or printed on a playing surface, and inlaid or carved on checkers."""

from __future__ import annotations

import cv2
import numpy as np

from tools.training import ornament, paint, stock
from tools.training.board import HEIGHT, MIDDLE, WIDTH
from tools.training.paint import Array, Rng

SPIRAL_RADIUS = 100  # pixels
_DOWN, _ACROSS = np.indices((HEIGHT, WIDTH), np.float32)


def _tiled(tile: Array) -> Array:
    below, beside = HEIGHT - tile.shape[0], WIDTH - tile.shape[1]
    return cv2.copyMakeBorder(tile, 0, below, 0, beside, cv2.BORDER_WRAP)


def _mask(rng: Rng, period: float) -> Array:
    """Stripes, tartan, chequers, dots, blotches, line work or a monogram, from 0 to 1."""
    kind, turn = rng.integers(7), rng.choice([0, np.pi / 4, np.pi / 2])
    first, second = (
        np.sin((_ACROSS * np.cos(angle) + _DOWN * np.sin(angle)) * 2 * np.pi / period)
        for angle in (turn, turn + np.pi / 2)
    )
    level = rng.uniform(-0.2, 0.7)
    if kind == 0:
        return np.float32(first > level)
    if kind == 1:
        return (np.float32(first > level) + (second > level)) / 2
    if kind == 2:
        return np.float32(first * second > 0)
    if kind == 3:
        return np.float32(first + second > level + 0.7)
    if kind == 4:
        return np.float32(paint.noise(rng, HEIGHT, WIDTH, period / 2, period / 2) > level)
    if kind == 5:
        return _tiled(ornament.doodles(rng, 160, 170))
    letter = stock.lettering(stock.symbol(rng), stock.TYPEFACES[0], period)
    return _tiled(np.pad(letter, int(period * rng.uniform(0.1, 0.5)) + 1))


def printed(rng: Rng, cloth: Array) -> Array:
    ink = paint.BLACK if rng.random() < 0.5 else paint.some_colour(rng)
    opacity = _mask(rng, rng.uniform(7, 45)) * rng.uniform(0.1, 0.5)
    return np.float32(cloth + (ink - cloth) * opacity[..., None])


def motifs(rng: Rng) -> Array:
    """The tracer's masks for a checker's ink and for its cuts."""
    ink, cuts = (np.float32(_mask(rng, rng.uniform(8, 24))) for _ in range(2))
    return cv2.merge([ink, cuts, ink * 0])


def herringbone(rng: Rng, cloth: Array) -> Array:
    """Only in the style that is left out of training."""
    band = rng.uniform(10, 22)
    ridges = np.sin((_DOWN + np.abs(_ACROSS % (2 * band) - band)) * rng.uniform(0.4, 0.9)) > 0
    return np.float32(cloth * (1 - 0.22 * ridges)[..., None])


def spiral() -> Array:
    """As `motifs`, for the style that is left out of training."""
    x, y = _ACROSS - MIDDLE[0], _DOWN - MIDDLE[1]
    ink = np.float32(np.sin(2 * np.arctan2(y, x) + np.hypot(x, y) / SPIRAL_RADIUS * 10) > 0.3)
    return cv2.merge([ink, ink * 0, ink * 0])
