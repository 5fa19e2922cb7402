"""What stands round a board and is no cube: clocks, scoreboards, cups, and speckled tables."""

from __future__ import annotations

import cv2
import numpy as np

from tools.training import paint, stock
from tools.training.board import HEIGHT, WIDTH
from tools.training.paint import Array, Rng, polygon, rectangle

# The bars of a seven-segment digit, from corner to corner, and those that each digit lights.
_BARS = ((0, 0, 1, 0), (1, 0, 1, 1), (1, 1, 1, 2), (0, 2, 1, 2), (0, 1, 0, 2), (0, 0, 0, 1))
_BARS += ((0, 1, 1, 1),)
_LIT = "012345", "12", "01346", "01236", "1256", "02356", "023456", "012", "0123456", "012356"
_WORDS = "MATCH", "PLAYER", "DELAY", "TIME", "LENGTH", "SCORE", "CRAWFORD", "MODE", "SET", "OPEN"


def stone(rng: Rng) -> Array:
    """Granite or terrazzo: chips of a few colours."""
    ground = paint.dark_colour(rng) if rng.random() < 0.6 else paint.pale_colour(rng)
    picture = paint.material(rng, HEIGHT, WIDTH, ground, wooden=False)
    for _ in range(rng.integers(2, 6)):
        cell, stretch = np.exp(rng.uniform(0.5, 2.6)), rng.uniform(1, 2)
        chips = paint.noise(rng, HEIGHT, WIDTH, cell, cell * stretch)
        chips += paint.noise(rng, HEIGHT, WIDTH, 2, 2) * np.float32(0.3)
        colour = paint.nudged(rng, paint.some_colour(rng) * 0.4 + rng.uniform(0, 0.6), 0.1)
        paint.stamp(picture, 0, 0, ((chips - rng.uniform(0.5, 1.6)) * 3).clip(0, 1), colour)
    return picture


def _segments(rng: Rng, width: int, height: int) -> Array:
    """The opacity of a time or a count on a liquid-crystal display."""
    mask, count = np.zeros((height, width), np.uint8), int(rng.integers(1, 6))
    tall, wide = height * rng.uniform(0.25, 0.4), width / (count + 0.5)
    across = min(wide * rng.uniform(0.45, 0.65), tall * 1.2)
    thick, slant = max(round(across * rng.uniform(0.15, 0.32)), 1), rng.choice([0, 0.12])
    for index in range(count):
        corner = np.array([(index + 0.45) * wide, height / 2 - tall])
        for bar in _LIT[rng.integers(10)]:
            ends = np.reshape(_BARS[int(bar)], (2, 2))
            ends = (ends + (ends[::-1] - ends) * 0.14) * (across, tall)
            ends[:, 0] -= ends[:, 1] * slant
            start, end = (ends + corner).astype(int).tolist()
            cv2.line(mask, start, end, (255,), thick, cv2.LINE_AA)
        for y in (0.6, 1.4) if index == count - 3 else ():
            dot = corner + np.array([(across + wide) / 2, tall * y])
            cv2.circle(mask, dot.astype(int).tolist(), thick // 2 + 1, (255,), -1, cv2.LINE_AA)
    return mask / np.float32(255)


def _window(rng: Rng, picture: Array, box: Array, is_clock: bool) -> None:
    left, top, right, bottom = box.astype(int).tolist()
    pale = rng.random() < 0.75
    ground = paint.pale_colour(rng) * rng.uniform(0.55, 1) if pale else paint.dark_colour(rng)
    ink = paint.dark_colour(rng) if pale else paint.vivid_colour(rng) * 0.5 + 0.5
    polygon(picture, rectangle(left, top, right, bottom), ground)
    if is_clock:
        paint.stamp(picture, left, top, _segments(rng, right - left, bottom - top), ink)
        return
    size = min(right - left, bottom - top) * rng.uniform(0.55, 1)
    number = stock.lettering(str(rng.integers(14)), str(rng.choice(stock.TYPEFACES)), size)
    x, y = (left + right - number.shape[1]) // 2, (top + bottom - number.shape[0]) // 2
    paint.stamp(picture, x, y, number, ink)
    for ring in np.arange(left + 10, right, rng.uniform(14, 30)):  # a flip chart's binding
        polygon(picture, rectangle(ring, top - 14, ring + 5, top + 14), ink * 0.5 + 0.25)


def panel(rng: Rng) -> Array:
    """The face of a clock or a scoreboard, in the middle half of the picture's height."""
    body = paint.dark_colour(rng) if rng.random() < 0.55 else paint.some_colour(rng)
    picture = paint.material(rng, HEIGHT // 2, WIDTH, body, wooden=rng.random() < 0.15)
    is_clock = rng.random() < 0.6
    edges = np.linspace(rng.uniform(10, 60), WIDTH - 20, rng.integers(2, 4) + (not is_clock))
    top, bottom = rng.uniform(20, 90), rng.uniform(190, 280)
    for left, right in zip(edges, edges[1:] - rng.uniform(8, 50), strict=False):
        _window(rng, picture, np.array([left, top, right, bottom]), is_clock)
    for _ in range(rng.integers(6)):
        spot = np.array([rng.uniform(40, WIDTH - 40), rng.choice([top / 2, bottom / 2 + 150])])
        if rng.random() < 0.5:
            button = paint.regular(spot, rng.uniform(8, 30), int(rng.choice([4, 24])), np.pi / 4)
            polygon(picture, button, paint.some_colour(rng))
        word = str(rng.choice(_WORDS))
        stock.write(rng, picture, spot, rng.uniform(14, 45), paint.pale_colour(rng), word)
    return cv2.resize(picture, (WIDTH, HEIGHT))
