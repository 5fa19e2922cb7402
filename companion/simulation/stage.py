"""The table as time passes: what lies on it, what covers it, and the eye that is shown it."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple, Protocol

from companion.referee.reading import BAR_PLACE
from companion.referee.table import Table
from companion.rules.match import Match
from companion.simulation.checkers import BESIDE, Checker
from companion.simulation.equipment import Equipment
from companion.simulation.hands import Hand, Reach, Zone
from companion.simulation.scene import Thing

EVERY_PLACE = (1 << BAR_PLACE + 1) - 1
_CUP_SHADE = (
    0.7  # of its width, from its middle: it is tall, and is seldom seen from straight above
)


class Roller(NamedTuple):
    """A die on its way from `start` to where it will lie."""

    die: Thing
    start: tuple[float, float]
    thrown: float
    lands: float

    def tumbling(self, at: float) -> Thing:
        die, left = self.die, ((self.lands - at) / (self.lands - self.thrown)) ** 1.5
        x, y = (to + (at - to) * left for at, to in zip(self.start, (die.x, die.y), strict=True))
        face, tilt = ((die.face or 0) + int(left * 17)) % 6 + 1, left * 9 % 0.8
        return replace(die, x=x, y=y, face=face, angle=die.angle + left * 11, tilt=tilt)


class View(NamedTuple):
    """The table in one frame. `piles` are the places' checkers, and then those beside the board.

    `covered` has a bit for each place that is covered in this frame or was in the last.
    `bumps` and `lights` count the times that the board was knocked and that the light changed.
    """

    piles: tuple[tuple[Checker, ...], ...]
    zones: tuple[Zone, ...]
    things: tuple[Thing, ...]
    rolling: tuple[Roller, ...]
    arms: tuple[Reach, ...]
    covered: int
    blackout: bool
    bumps: int
    lights: int

    def hides(self, thing: Thing) -> bool:
        x, y, radius = thing.x, thing.y, thing.size / 2
        for arm in self.arms:
            if arm.hides(x, y, radius):
                return True
        for cup in self.things:
            if cup.face is None and abs(complex(cup.x - x, cup.y - y)) < cup.size * _CUP_SHADE:
                return True
        return self.blackout


class Eye(Protocol):
    """A referee, and its way of seeing the table. It has a frame every `interval` seconds."""

    interval: float

    @property
    def table(self) -> Table: ...

    def record(self) -> Match: ...

    def look(self, view: View, at: float) -> None:
        """For as long as nothing stirs, the view is the same object."""

    def button(self, name: str, down: bool, at: float) -> None: ...

    def could_read(self, thing: Thing) -> bool:
        """False for a die or a cube that this eye is known never to have made out."""


def under(thing: Thing, zones: Sequence[Zone], kit: Equipment) -> int:
    """The places that a thing lies over."""
    radius = thing.size * (_CUP_SHADE if thing.face is None else 0.5)
    x, y, width = thing.x, thing.y, radius + kit.diameter / 2
    return sum(
        bit
        for bit, column, top, bottom in zones
        if -width < column - x < width and top - radius < y < bottom + radius
    )


class Stage:
    """Time passes only in `wait`. `unseen` are the places that changed and are yet to be in view.

    The `diary` says what the players did, and when.
    """

    def __init__(self, kit: Equipment, eye: Eye) -> None:
        self.kit, self.eye, self.now = kit, eye, 0.0
        self.diary: list[tuple[float, str]] = []
        self.things: tuple[Thing, ...] = ()
        self.piles: tuple[tuple[Checker, ...], ...] = ((),) * (BESIDE + 1)
        self.unseen = self.presses = 0
        self._zones = tuple(self._zone(place, ()) for place in range(BAR_PLACE + 1))
        self._hands: list[Hand] = []
        self._rolling: tuple[Roller, ...] = ()
        self._due: list[tuple[float, int, Callable[[], None]]] = []
        self._order, self._frames, self._still_from = count(), 1, 0.0
        self._blackouts = self._bumps = self._lights = self._under_cups = self._covered = 0
        self._covers: dict[Reach, int] = {}
        self._view = self._look(0)

    def note(self, act: str) -> None:
        self.diary.append((self.now, act))

    def wait(self, seconds: float) -> None:
        until, interval, look = self.now + seconds, self.eye.interval, self.eye.look
        while (at := self._frames * interval) <= until:
            if self._due:
                self._do_what_is_due(at)
            self.now, self._frames = at, self._frames + 1
            if at <= self._still_from:
                self._view = self._look(at)
            look(self._view, at)
        self._do_what_is_due(until)
        self.now = until

    def later(self, seconds: float, act: Callable[[], None]) -> None:
        """The act happens while others go on, so it must not wait."""
        heapq.heappush(self._due, (self.now + seconds, next(self._order), act))

    def _do_what_is_due(self, until: float) -> None:
        while self._due and self._due[0][0] <= until:
            self.now, _, act = heapq.heappop(self._due)
            act()

    def _stir(self, until: float = 0) -> None:
        """A frame shows the change, and one more lifts the cover that lingers."""
        self._still_from = max(self._still_from, max(until, self.now) + 2.01 * self.eye.interval)

    def new_hand(self, side: int, wing: int) -> Hand:
        self._hands.append(Hand(self.kit, side, wing))
        return self._hands[-1]

    def send(self, hand: Hand, goal: tuple[float, float], speed: float) -> None:
        if goal is not hand.goal:
            hand.go(goal, self.now, speed)
            self._stir(hand.arrives)

    def lay(self, piles: Sequence[Sequence[Checker]]) -> None:
        laid, zones = list(self.piles), list(self._zones)
        for place, pile in enumerate(map(tuple, piles)):
            if pile != laid[place]:
                laid[place] = pile
                if place != BESIDE:
                    zones[place] = self._zone(place, pile)
                    self.unseen |= 1 << place
        self.piles, self._zones, self._covers = tuple(laid), tuple(zones), {}
        self.exchange(None, None)

    def exchange(self, old: Thing | None, new: Thing | None) -> None:
        """Take a thing off the table, put one on it, or both."""
        if old or new:
            self.things = tuple(t for t in (*self.things, new) if t and t is not old)
        self._under_cups = 0
        for thing in self.things:
            if thing.face is None:
                self._under_cups |= under(thing, self._zones, self.kit)
        self._stir()

    def roll(self, die: Thing, start: tuple[float, float], seconds: float) -> None:
        roller = Roller(die, start, self.now, self.now + seconds)

        def land() -> None:
            self._rolling = tuple(other for other in self._rolling if other is not roller)
            self.exchange(None, die)

        self._rolling += (roller,)
        self._stir(roller.lands)
        self.later(seconds, land)

    def black_out(self, begins: bool) -> None:
        self._blackouts += 1 if begins else -1
        self._stir()

    def bump(self) -> None:
        self._bumps += 1
        self._stir()

    def change_light(self) -> None:
        self._lights += 1
        self._stir()

    def press(self, buttons: Sequence[str], seconds: float) -> None:
        self.presses += len(buttons)
        for down in True, False:
            for button in buttons:
                self.eye.button(button, down, self.now)
            self.wait(seconds * down)

    def _zone(self, place: int, pile: Sequence[Checker]) -> Zone:
        kit = self.kit
        if place == BAR_PLACE:  # each colour's checkers run outwards from its middle
            ys = [0, *(checker.y for checker in pile if abs(checker.x) < kit.bar)]
            return Zone(1 << place, 0, min(ys) - kit.diameter * 1.3, max(ys) + kit.diameter * 1.3)
        wall = kit.along(place, 0)
        length = max([abs(checker.y - wall) for checker in pile], default=-kit.diameter / 2)
        end = kit.along(place, length + kit.diameter * 1.5)
        return Zone(1 << place, kit.column(place), min(wall, end), max(wall, end))

    def _look(self, at: float) -> View:
        arms = tuple([arm for hand in self._hands if (arm := hand.reach(at))])
        now = EVERY_PLACE if self._blackouts else self._under_cups
        for arm in arms:
            if (covers := self._covers.get(arm)) is None:
                covers = self._covers[arm] = arm.covers(self._zones, self.kit.diameter / 2)
            now |= covers
        covered, self._covered = now | self._covered, now
        self.unseen &= covered
        return View(
            self.piles,
            self._zones,
            self.things,
            self._rolling,
            arms,
            covered,
            self._blackouts > 0,
            self._bumps,
            self._lights,
        )
