"""Positions and rolls."""

from __future__ import annotations

import base64
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from companion.errors import MalformedError

CHECKERS = 15
OFF, BAR = 0, 25
HOME = 6

# One side's checkers by its own numbering: borne off at 0, points 1 to 24, the bar at 25.
Side: TypeAlias = tuple[int, ...]


def opposite(point: int) -> int:
    """The other player's number for the same point."""
    return BAR - point


def side_of(counts: Mapping[int, int]) -> Side:
    """Checkers that are not listed are borne off."""
    if any(not 1 <= point <= BAR for point in counts):
        raise MalformedError("points are numbered 1 to 24, and the bar 25")
    on_board = [counts.get(point, 0) for point in range(1, BAR + 1)]
    if min(on_board) < 0 or sum(on_board) > CHECKERS:
        raise MalformedError(f"a side has {CHECKERS} checkers")
    return (CHECKERS - sum(on_board), *on_board)


def highest_point(side: Side) -> int:
    """Where the rearmost checker stands; OFF when none is left."""
    point = BAR
    while point and not side[point]:
        point -= 1
    return point


def pips(side: Side) -> int:
    return sum(point * count for point, count in enumerate(side))


@dataclass(frozen=True, slots=True, order=True)
class Position:
    """A position from the mover's side.

    Both sides may share a point, so that what a player left on a real board can be described.
    Legal plays never lead there.
    """

    mover: Side
    opponent: Side

    @classmethod
    def of(cls, mover: Mapping[int, int], opponent: Mapping[int, int]) -> Position:
        return cls(side_of(mover), side_of(opponent))

    @classmethod
    def from_id(cls, text: str) -> Position:
        """Read a GNU Backgammon Position ID; the player on roll becomes the mover."""
        if not re.fullmatch(r"[A-Za-z0-9+/]{14}", text):
            raise MalformedError(
                f"{text[:40]!r} is not a Position ID: it needs 14 letters, digits, + or /"
            )
        number = int.from_bytes(base64.b64decode(text + "=="), "little")
        runs = [len(run) for run in f"{number:080b}"[::-1].split("0")]
        if len(runs) < 51 or any(runs[50:]) or max(sum(runs[:25]), sum(runs[25:50])) > CHECKERS:
            raise MalformedError(f"Position ID {text} gives a side more than {CHECKERS} checkers")
        position = cls.of(dict(enumerate(runs[25:50], 1)), dict(enumerate(runs[:25], 1)))
        if shared := position.shared_points():
            raise MalformedError(f"Position ID {text} puts both sides on the {shared[0]} point")
        return position

    @property
    def id(self) -> str:
        """The GNU Backgammon Position ID, with the mover on roll."""
        bits = "".join("1" * count + "0" for count in (*self.opponent[1:], *self.mover[1:]))
        return base64.b64encode(int(bits[::-1], 2).to_bytes(10, "little")).decode()[:14]

    def swapped(self) -> Position:
        """The same board from the other player's side."""
        return Position(self.opponent, self.mover)

    def shared_points(self) -> list[int]:
        return [p for p in range(1, BAR) if self.mover[p] and self.opponent[opposite(p)]]

    @property
    def closed_out(self) -> bool:
        """The mover is on the bar and no roll can enter."""
        return self.mover[BAR] > 0 and min(self.opponent[1 : HOME + 1]) >= 2

    @property
    def win(self) -> int:
        """1, 2 or 3 once the mover has won a single game, gammon or backgammon; else 0."""
        if self.mover[OFF] < CHECKERS:
            return 0
        if self.opponent[OFF]:
            return 1
        return 3 if highest_point(self.opponent) >= opposite(HOME) else 2


_START_SIDE = {24: 2, 13: 5, 8: 3, 6: 5}
START = Position.of(_START_SIDE, _START_SIDE)


@dataclass(frozen=True, slots=True)
class Roll:
    """Two dice, kept with the higher first."""

    high: int
    low: int

    def __post_init__(self) -> None:
        low, high = sorted((self.high, self.low))
        if low < 1 or high > 6:
            raise MalformedError("dice show 1 to 6")
        object.__setattr__(self, "high", high)
        object.__setattr__(self, "low", low)

    @classmethod
    def parse(cls, text: str) -> Roll:
        found = re.fullmatch(r"([1-6])[-, ]?([1-6])", text.strip())
        if not found:
            raise MalformedError(f"{text[:40]!r} is not a roll: give two dice from 1 to 6, as 31")
        return cls(int(found[1]), int(found[2]))

    @property
    def dice(self) -> tuple[int, ...]:
        """The numbers to play: four for a double."""
        return (self.high,) * 4 if self.high == self.low else (self.high, self.low)

    def __str__(self) -> str:
        return f"{self.high}{self.low}"
