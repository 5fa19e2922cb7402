"""Where real dice come to rest: flat, or cocked in each way."""

from __future__ import annotations

import math
from dataclasses import replace
from random import Random

from companion.simulation.checkers import Checkers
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

    def _is_free(self, die: Thing, others: list[Thing]) -> bool:
        at, reach = (die.x, die.y), self._kit.diameter / 2 + die.size * 0.7
        return all(math.dist(at, (c.x, c.y)) > reach for c in self._checkers.all()) and all(
            math.dist(at, (other.x, other.y)) > die.size * (1 if other.angle == die.angle else 1.4)
            for other in others
        )

    def flat(self, paint: Paint, side: int, others: list[Thing]) -> Thing:
        kit, rng, size = self._kit, self._rng, self._size
        while True:
            x = side * rng.uniform(kit.bar / 2 + size * 0.7, kit.half_width - size * 0.7)
            y, angle = rng.uniform(-1, 1) * (kit.depth / 2 - size * 0.7), rng.uniform(0, 7)
            if others and others[0].x * side > 0 and rng.random() < 0.1:  # they touch
                angle = others[0].angle
                x, y = (
                    others[0].x + size * 1.02 * math.cos(angle),
                    others[0].y + size * 1.02 * math.sin(angle),
                )
            die = Thing(x, y, size, paint, rng.randint(1, 6), angle)
            inside = kit.bar / 2 + size * 0.7 <= x * side <= kit.half_width - size * 0.7
            if inside and abs(y) <= kit.depth / 2 - size * 0.7 and self._is_free(die, others):
                return die

    def cocked(self, kind: str, side: int, other: Thing) -> list[Thing]:
        kit, rng, size = self._kit, self._rng, self._size
        die = self.flat(other.paint, -side if kind == "wrong_half" else side, [other])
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

    def pushed_aside(self, dice: list[Thing]) -> list[Thing]:
        """The dice stay until the move is made, and make way where a checker goes."""
        dice = list(dice)
        for index, die in enumerate(dice):
            if not self._is_free(die, []):
                aside = self.flat(die.paint, 1 if die.x > 0 else -1, dice)
                dice[index] = replace(die, x=aside.x, y=aside.y, angle=aside.angle)
        return dice
