"""A made-up board with its checkers, in millimetres. The origin is the middle of the surface."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random
from typing import TypeAlias

from companion.referee.reading import BAR_PLACE

Paint: TypeAlias = tuple[float, float, float]  # B, G, R

_FELTS: list[Paint] = [
    (60, 110, 30),
    (120, 70, 30),
    (190, 205, 215),
    (50, 50, 55),
    (40, 40, 130),
    (130, 130, 130),
    (110, 160, 200),
    (60, 100, 150),
    (40, 60, 95),
    (150, 195, 225),
]
_POINTS: list[Paint] = [
    (225, 235, 240),
    (30, 30, 30),
    (35, 30, 175),
    (150, 80, 30),
    (40, 150, 225),
    (30, 55, 95),
    (130, 185, 220),
    (70, 120, 40),
]
_CHECKERS: list[tuple[Paint, Paint]] = [
    ((230, 238, 242), (32, 30, 30)),
    ((205, 228, 240), (30, 52, 92)),
    ((235, 235, 235), (35, 30, 165)),
    ((225, 232, 235), (140, 65, 25)),
    ((135, 190, 228), (38, 62, 105)),
    ((55, 55, 215), (30, 28, 28)),
    ((70, 200, 235), (55, 95, 25)),
]
_FRAMES: list[Paint] = [(28, 28, 30), (35, 60, 105), (90, 145, 195), (45, 40, 95), (140, 180, 210)]


def _varied(rng: Random, paint: Paint) -> Paint:
    blue, green, red = (min(max(value + rng.uniform(-12, 12), 8), 250) for value in paint)
    return blue, green, red


def _apart(one: Paint, other: Paint) -> bool:
    return max(abs(a - b) for a, b in zip(one, other, strict=True)) > 55


@dataclass(frozen=True)
class Equipment:
    pitch: float
    diameter: float
    thickness: float
    depth: float  # from one row's wall to the other's
    point_length: float
    bar: float
    wall_height: float
    felt: Paint
    points: tuple[Paint, Paint]
    checkers: tuple[Paint, Paint]
    frame: Paint
    table: Paint
    dished: bool
    grain: float

    @classmethod
    def at_random(cls, rng: Random) -> Equipment:
        diameter, felt = rng.uniform(32, 45), rng.choice(_FELTS)
        depth = diameter * rng.uniform(11.4, 13.8)
        first, second = rng.sample([paint for paint in _POINTS if _apart(paint, felt)], 2)
        light, dark = rng.choice(_CHECKERS)
        return cls(
            pitch=diameter * rng.uniform(1.03, 1.22),
            diameter=diameter,
            thickness=diameter * rng.uniform(0.19, 0.27),
            depth=depth,
            point_length=min(diameter * rng.uniform(4.3, 5.2), depth * 0.44),
            bar=diameter * rng.uniform(0.5, 1.25),
            wall_height=diameter * rng.uniform(0.3, 0.55),
            felt=_varied(rng, felt),
            points=(_varied(rng, first), _varied(rng, second)),
            checkers=(_varied(rng, light), _varied(rng, dark)),
            frame=_varied(rng, rng.choice(_FRAMES)),
            table=_varied(rng, rng.choice(_FELTS + _FRAMES)),
            dished=rng.random() < 0.5,
            grain=rng.uniform(0.01, 0.07),
        )

    @property
    def half_width(self) -> float:
        return 6 * self.pitch + self.bar / 2

    def column(self, place: int) -> float:
        if place == BAR_PLACE:
            return 0
        index = place % 12
        return (index + 0.5) * self.pitch - self.half_width + self.bar * (index >= 6)

    def along(self, place: int, distance: float) -> float:
        """The y of a spot at that distance from the point's wall."""
        return (distance - self.depth / 2) * (1 if place < 12 else -1)
