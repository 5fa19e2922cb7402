"""A match file as it was written, before anything in it is checked."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeAlias

from companion.rules.match import Call, Player, Standing
from companion.rules.plays import Step
from companion.rules.position import Position, Roll


@dataclass
class ParsedTurn:
    """Steps are None where the play is not given; `board` is the result, where that is."""

    player: Player
    move: int
    roll: Roll
    steps: list[Step] | None
    board: Position | None = None
    called_illegal: bool = False


@dataclass
class ParsedCall:
    player: Player
    move: int
    call: Call
    value: int | None = None
    inferred: bool = False


@dataclass
class ParsedPosition:
    """From player A's side. The file may not say which `player` is to move."""

    position: Position
    cube: tuple[int, Player | None] | None = None
    player: Player | None = None


@dataclass
class ParsedResignation:
    """An offer, which play may go on after. `size` is 1 to 3 for a single game to a backgammon."""

    player: Player
    size: int | None = None


Parsed: TypeAlias = ParsedTurn | ParsedCall | ParsedPosition | ParsedResignation


@dataclass
class ParsedGame:
    """The winner is None where no result is given, or its column cannot be told.

    `beside_bear_off` says that the result shares its line with the other player's bearing off.
    `number` is the one that the file gives the game.
    """

    score: tuple[int, int] | None = None
    items: list[Parsed] = field(default_factory=list)
    winner: Player | None = None
    points: int | None = None
    beside_bear_off: bool = False
    crawford: bool | None = None
    stake: int | None = None
    on_time: bool = False
    result_inferred: bool = False
    rerolled: bool = False
    standings: dict[int, Standing] = field(default_factory=dict)
    number: int | None = None


@dataclass
class ParsedMatch:
    """`options` holds those fields of Rules that the file states."""

    names: tuple[str, str]
    length: int
    games: list[ParsedGame]
    options: dict[str, int] = field(default_factory=dict)
    tags: dict[str, str] = field(default_factory=dict)
