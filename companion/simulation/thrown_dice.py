"""Where real dice come to rest, flat or cocked in each way, and where other things find room."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from companion.simulation.checkers import Checker, Checkers
from companion.simulation.equipment import Equipment, Paint
from companion.simulation.scene import Thing

COCKED_KINDS = "on_checker", "on_bar", "on_rim", "tilted", "wrong_half", "off_board"
_PAINTS: list[Paint] = [
    *((235.0, 238.0, 240.0), (205.0, 225.0, 238.0), (28.0, 28.0, 28.0)),
    *((35.0, 30.0, 175.0), (150.0, 75.0, 25.0), (50.0, 115.0, 25.0), (20.0, 120.0, 200.0)),
]


class ThrownDice:
    """A `side` is the sign of x in the half that the dice are thrown into."""

    def __init__(self, kit: Equipment, checkers: Checkers, rng: Random) -> None:
        self._kit, self._checkers, self._rng = kit, checkers, rng
        self.paints = rng.sample(_PAINTS, 2)
        self._size = kit.diameter * rng.uniform(0.33, 0.44)

    def is_clear_of(self, thing: Thing, checkers: Iterable[Checker]) -> bool:
        x, y, reach = thing.x, thing.y, self._kit.diameter / 2 + thing.size * 0.7
        return not any(math.hypot(c.x - x, c.y - y) <= reach for c in checkers)

    def _is_free(self, thing: Thing, others: Sequence[Thing]) -> bool:
        return self.is_clear_of(thing, self._checkers.all()) and all(
            math.hypot(other.x - thing.x, other.y - thing.y)
            > (thing.size + other.size) * (0.5 if other.angle == thing.angle else 0.7)
            for other in others
        )

    def flat(self, paint: Paint, side: int, others: Sequence[Thing]) -> Thing:
        kit, rng, size = self._kit, self._rng, self._size
        while True:
            x = side * rng.uniform(kit.bar / 2 + size * 0.7, kit.half_width - size * 0.7)
            y, angle = rng.uniform(-1, 1) * (kit.depth / 2 - size * 0.7), rng.uniform(0, 7)
            if others and others[0].size == size and others[0].x * side > 0 and rng.random() < 0.1:
                angle = others[0].angle  # they touch
                x, y = (
                    others[0].x + size * 1.02 * math.cos(angle),
                    others[0].y + size * 1.02 * math.sin(angle),
                )
            die = Thing(x, y, size, paint, rng.randint(1, 6), angle)
            inside = kit.bar / 2 + size * 0.7 <= x * side <= kit.half_width - size * 0.7
            if inside and abs(y) <= kit.depth / 2 - size * 0.7 and self._is_free(die, others):
                return die

    def cocked(self, kind: str, side: int, other: Thing, lying: Sequence[Thing]) -> list[Thing]:
        kit, rng, size = self._kit, self._rng, self._size
        die = self.flat(other.paint, -side if kind == "wrong_half" else side, [other, *lying])
        if kind == "on_checker":
            under = rng.choice([c for c in self._checkers.all() if abs(c.x) < kit.half_width])
            top = max(
                c.height
                for c in self._checkers.all()
                if math.dist((c.x, c.y), (under.x, under.y)) < kit.diameter * 0.9
            )
            x, y = (value + rng.uniform(-0.2, 0.2) * kit.diameter for value in (under.x, under.y))
            die = replace(die, x=x, y=y, height=top + kit.thickness)
        elif kind == "on_bar":
            die = replace(die, x=rng.uniform(-0.25, 0.25) * kit.bar, height=kit.wall_height)
        elif kind == "on_rim":
            die = replace(die, x=side * (kit.half_width + 8), height=kit.wall_height)
        elif kind == "tilted":
            tilt = math.radians(rng.uniform(22, 42))
            rise = size * (math.sin(tilt) + math.cos(tilt) - 1) / 2
            under = max(
                self._checkers.all(),
                key=lambda c: (c.x * side > kit.bar and abs(c.x) < kit.half_width, -abs(c.y)),
            )
            if rng.random() < 0.5 and under.x * side > kit.bar and not under.height:
                way = math.copysign(1, under.y)
                die = replace(
                    die,
                    x=under.x,
                    y=under.y - way * (kit.diameter + size) / 2,
                    angle=way * math.pi / 2,
                )
            else:
                die = replace(
                    die,
                    x=side * (kit.half_width - size * 0.66),
                    y=rng.uniform(-8, 8),
                    angle=math.pi * (side < 0),
                )
            die = replace(die, tilt=tilt, height=rise)
        return [other] if kind == "off_board" else [other, die]

    def aside(self, thing: Thing, others: Sequence[Thing]) -> Thing:
        """The same thing on a free spot of its half: the nearest of a few."""
        side = 1 if thing.x > 0 else -1
        spots = [self.flat(thing.paint, side, others) for _ in range(3)]
        spot = min(spots, key=lambda spot: math.hypot(spot.x - thing.x, spot.y - thing.y))
        return replace(thing, x=spot.x, y=spot.y, angle=spot.angle)

    def in_mid_field(self, thing: Thing, side: int, others: Sequence[Thing]) -> Thing | None:
        """A cup or the cube, stood between the rows of that half. None if there is no room."""
        kit, rng = self._kit, self._rng
        for _ in range(20):
            x = side * rng.uniform(kit.bar / 2 + thing.size, kit.half_width - thing.size)
            stood = replace(thing, x=x, y=rng.uniform(-1.5, 1.5) * kit.diameter, height=0)
            if self._is_free(stood, others):
                return stood
        return None
