"""A board's make: its proportions and colours, in the pixels of its texture."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tools.training import paint
from tools.training.paint import Array, Rng, rectangle

# Painted at 1.5 times the network's scale, with room for the frame and trays.
WIDTH, HEIGHT = 648, 600
LEFT, RIGHT, TOP, BOTTOM = 90, 558, 84, 516
MIDDLE = np.array([WIDTH / 2, HEIGHT / 2])


@dataclass
class Board:
    """An awkward board has round bases and marks. The style left out is for checking only."""

    awkward: bool
    plain: bool
    left_out: bool
    wooden: bool
    bar: float
    pitch: float
    length: float
    rim: float
    tray: float
    hinges: float  # how far they are from the middle
    frame: Array
    ground: Array
    point_colours: tuple[Array, Array]

    @classmethod
    def draw(cls, rng: Rng, left_out: bool = False) -> Board:
        wooden = rng.random() < 0.45
        bar = rng.uniform(0.1, 0.7) if rng.random() < 0.45 else rng.uniform(0.6, 1.7)
        pitch = (RIGHT - LEFT) / (12 + bar)
        if wooden:
            ground = paint.wood_colour(rng, 0.1)
            pale = paint.wood_colour(rng, 0.65, 1) if rng.random() < 0.7 else paint.some_colour(rng)
            dark = (
                paint.wood_colour(rng, 0.05, 0.6) if rng.random() < 0.7 else paint.some_colour(rng)
            )
        else:
            ground = paint.pale_colour(rng) if rng.random() < 0.25 else paint.some_colour(rng)
            pale, dark = paint.some_colour(rng), paint.some_colour(rng)
        while max(np.abs(pale - ground).max(), np.abs(dark - ground).max()) < 0.1:
            pale = paint.some_colour(rng)
        frame = paint.wood_colour(rng) if wooden or rng.random() < 0.3 else paint.some_colour(rng)
        if not wooden and rng.random() < 0.35:
            frame = paint.dark_colour(rng)
        return cls(
            awkward=(kind := rng.random()) < 0.3,
            plain=kind > 0.72,
            left_out=left_out,
            wooden=wooden,
            bar=bar * pitch,
            pitch=pitch,
            length=(BOTTOM - TOP) * rng.uniform(0.27, 0.47),
            rim=rng.uniform(4, 24),
            tray=rng.choice([0, 1]) * rng.uniform(30, 42),
            hinges=rng.uniform(90, 170),
            frame=frame,
            ground=ground,
            point_colours=(pale, dark) if rng.random() < 0.5 else (dark, pale),
        )

    def column(self, index: int) -> float:
        return LEFT + (index + 0.5) * self.pitch + (self.bar if index >= 6 else 0)

    def halves(self) -> list[Array]:
        width = 6 * self.pitch
        return [rectangle(x, TOP, x + width, BOTTOM) for x in (LEFT, RIGHT - width)]
