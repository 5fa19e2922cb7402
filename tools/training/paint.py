"""Colours, textures and brushes for the training pictures. Pictures are float32 BGR in 0..1."""

from __future__ import annotations

import colorsys
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Rng = np.random.Generator
BLACK = np.zeros(3, np.float32)


def hsv(hue: float, saturation: float, value: float) -> Array:
    return np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value)[::-1], np.float32)


def any_colour(rng: Rng) -> Array:
    return hsv(rng.random(), rng.random(), rng.uniform(0.08, 1))


def wood_colour(rng: Rng, low: float = 0.15, high: float = 0.95) -> Array:
    value = rng.uniform(low, high)
    return hsv(rng.uniform(0.03, 0.125), rng.uniform(0.25, 0.95) * (1.15 - 0.45 * value), value)


def pale_colour(rng: Rng) -> Array:
    hue = rng.uniform(0.06, 0.16) if rng.random() < 0.75 else rng.random()
    return hsv(hue, rng.uniform(0, 0.35), rng.uniform(0.68, 1))


def dark_colour(rng: Rng) -> Array:
    return hsv(rng.random(), rng.uniform(0, 0.6), rng.uniform(0.03, 0.25))


def vivid_colour(rng: Rng) -> Array:
    hue = rng.normal(0, 0.025) if rng.random() < 0.45 else rng.random()
    return hsv(hue, rng.uniform(0.6, 1), rng.uniform(0.3, 0.95))


def some_colour(rng: Rng) -> Array:
    makers = (any_colour, wood_colour, pale_colour, dark_colour, vivid_colour)
    return makers[rng.integers(len(makers))](rng)


def nudged(rng: Rng, colour: Array, amount: float) -> Array:
    shifted = colour * (1 + rng.normal(0, amount)) + rng.normal(0, amount / 4, 3)
    return np.clip(shifted, 0.01, 1).astype(np.float32)


def luminance(colour: Array) -> float:
    return float(colour @ np.array([0.114, 0.587, 0.299]))


def noise(rng: Rng, height: int, width: int, cell_y: float, cell_x: float) -> Array:
    """Smooth noise of about unit deviation, with features of the given size."""
    shape = int(height / cell_y) + 2, int(width / cell_x) + 2
    coarse = rng.standard_normal(shape, dtype=np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def grain(rng: Rng, height: int, width: int) -> Array:
    """Wood grain running down the picture, with waves and figure."""
    lines = noise(rng, height, width, rng.uniform(25, 200), rng.uniform(1.2, 4))
    lines += noise(rng, height, width, rng.uniform(60, 300), rng.uniform(5, 25))
    if rng.random() < 0.5:
        phase = noise(rng, height, width, rng.uniform(90, 300), rng.uniform(20, 70))
        lines += np.sin(phase * np.float32(rng.uniform(3, 14))) * np.float32(rng.uniform(0.3, 1))
    return lines * 0.7


def material(rng: Rng, height: int, width: int, colour: Array, wooden: bool) -> Array:
    if wooden:
        across = rng.random() < 0.25
        pattern = grain(rng, width, height).T if across else grain(rng, height, width)
        strength = rng.uniform(0.02, 0.22)
    else:
        cell = rng.uniform(1.2, 5) if rng.random() < 0.8 else rng.uniform(5, 25)
        pattern, strength = noise(rng, height, width, cell, cell), rng.uniform(0, 0.3) ** 2 * 1.5
    pattern = np.ascontiguousarray(pattern) * np.float32(strength)
    return cv2.merge([pattern * ((c + 0.3) / 1.3) + c for c in map(float, colour)])


def stamp(picture: Array, left: int, top: int, alpha: Array, paint: Array) -> None:
    """Blend a colour or a patch into the picture, clipped to its edges."""
    x0, y0 = max(left, 0), max(top, 0)
    x1 = min(left + alpha.shape[1], picture.shape[1])
    y1 = min(top + alpha.shape[0], picture.shape[0])
    if x0 >= x1 or y0 >= y1:
        return
    inside = np.s_[y0 - top : y1 - top, x0 - left : x1 - left]
    region = picture[y0:y1, x0:x1]
    region += ((paint[inside] if paint.ndim == 3 else paint) - region) * alpha[inside][..., None]


def fixed(points: Any) -> Array:
    """Coordinates for OpenCV's drawing with `shift=4`."""
    return np.rint(np.asarray(points) * 16).astype(np.int32)


def polygon(picture: Array, points: Any, paint: Array, opacity: float = 1, blur: float = 0) -> None:
    """Fill a polygon with a colour, or with the same place of a picture-sized texture."""
    pad = 2 + int(3 * blur)
    size = np.array(picture.shape[1::-1])
    low = np.clip(np.floor(np.min(points, axis=0)).astype(int) - pad, 0, size)
    high = np.clip(np.ceil(np.max(points, axis=0)).astype(int) + pad, 0, size)
    if (high <= low).any():
        return
    mask = np.zeros((high - low)[::-1], np.uint8)
    cv2.fillPoly(mask, [fixed(np.asarray(points) - low)], (255,), cv2.LINE_AA, 4)
    alpha = mask.astype(np.float32) * np.float32(opacity / 255)
    if blur:
        alpha = cv2.GaussianBlur(alpha, (0, 0), blur)
    if paint.ndim == 3:
        paint = paint[low[1] : high[1], low[0] : high[0]]
    stamp(picture, low[0], low[1], alpha, paint)


def rectangle(left: float, top: float, right: float, bottom: float) -> Array:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])


def regular(centre: Any, radii: Any, sides: int, turn: float = 0, star: float = 1) -> Array:
    """A regular polygon; `star` draws every other corner inwards."""
    angles = turn + np.arange(sides) * 2 * np.pi / sides
    reach = np.where(np.arange(sides) % 2, star, 1)[:, None]
    return np.asarray(centre) + np.c_[np.cos(angles), np.sin(angles)] * radii * reach
