"""Hands that travel, and what they and their arms cover. Lengths are in millimetres."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

from companion.simulation.equipment import Equipment

FINGERS = 40  # how far they reach beyond what they hold
_HALF_WIDTH = 46
_AWAY, _SHOULDER = 220, 380  # from the playing surface
_SHOULDERS_APART, _SWAY = 340, 0.45  # the body follows that share of the hand's way sideways


class Zone(NamedTuple):
    """A place's row of checkers with its next free spot. `bit` stands for it in a set of places."""

    bit: int
    x: float
    top: float
    bottom: float


class Reach(NamedTuple):
    """A hand that holds the spot (x, y), from the top row's side (-1) or the bottom's (1).

    Its arm runs back to that side, with `slope` of x for each of y.
    """

    x: float
    y: float
    side: int
    slope: float

    def is_past_rim(self, kit: Equipment) -> bool:
        inside = abs(self.x) < kit.half_width + _HALF_WIDTH
        return inside and self.y * self.side - FINGERS < kit.depth / 2

    def hides(self, x: float, y: float, radius: float) -> bool:
        return bool(self.covers([Zone(1, x, y - radius, y + radius)], radius))

    def covers(self, zones: Iterable[Zone], radius: float) -> int:
        """The zones are `radius` wide on each side of their x."""
        x, y, side, slope = self
        tip, width, covered = y - side * FINGERS, _HALF_WIDTH * math.hypot(1, slope) + radius, 0
        origin = x - slope * y
        for bit, column, top, bottom in zones:
            if side > 0:
                if bottom < tip:
                    continue
                top = top if top > tip else tip
            elif top > tip:
                continue
            elif bottom > tip:
                bottom = tip
            one, other = origin + slope * top - column, origin + slope * bottom - column
            if (one < width or other < width) and (one > -width or other > -width):
                covered |= bit
        return covered


class Hand:
    """`wing` is the sign of x at its shoulder."""

    def __init__(self, kit: Equipment, side: int, wing: int) -> None:
        self.side, self.wing, self.arrives = side, wing, 0.0
        self.home = wing * _SHOULDERS_APART / 2, side * (kit.depth / 2 + _AWAY)
        self.goal = self._start = self.home
        self._left, self._shoulder_y = 0.0, side * (kit.depth / 2 + _SHOULDER)

    def where(self, at: float) -> tuple[float, float]:
        if at >= self.arrives:
            return self.goal
        share = (at - self._left) / (self.arrives - self._left)
        share *= share * (3 - 2 * share)  # it gathers speed, and slows down
        (x, y), (to_x, to_y) = self._start, self.goal
        return x + (to_x - x) * share, y + (to_y - y) * share

    def go(self, goal: tuple[float, float], now: float, speed: float) -> None:
        self._start, self._left, self.goal = self.where(now), now, goal
        self.arrives = now + 0.08 + math.dist(self._start, goal) / speed

    def reach(self, at: float) -> Reach | None:
        """None while it is away from the table."""
        if self.goal is self.home and at >= self.arrives:
            return None
        x, y = self.where(at)
        shoulder_x = self.home[0] + x * _SWAY
        return Reach(x, y, self.side, (shoulder_x - x) / (self._shoulder_y - y))
