"""The terms of a match. Like the other facts, these are the journal's format."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from companion.rules.match import Rules


class Policy(StrEnum):
    """What happens to an illegal move."""

    CORRECT = "correct"
    OPPONENT = "opponent"
    SILENT = "silent"


@dataclass(frozen=True)
class TimeControl:
    """Seconds: for each move, and in reserve."""

    delay: float
    reserve: float


@dataclass(frozen=True)
class RealDice:
    """The club's options for thrown dice. With these, A begins with the light checkers.

    A match that is `recorded` has nobody at the box. If it `looks_ahead`, any turn may be revised.
    """

    either_half: bool = False
    dice_on_checkers: bool = False
    recorded: bool = False
    looks_ahead: bool = False


@dataclass(frozen=True)
class MatchStarted:
    """`commitment` is the hash of the dice's seed; empty for real or recorded dice.

    A match that the club has called has its `ticket`, and one begun elsewhere its `score`,
    which may be `after_crawford`. With `auto_roll` the box rolls for a player who cannot double.
    Someone chose the names and terms of one that was `set_up_by_hand`.
    """

    names: tuple[str, str]
    rules: Rules
    commitment: str
    policy: Policy = Policy.CORRECT
    time_control: TimeControl | None = None
    tags: tuple[tuple[str, str], ...] = ()
    real_dice: RealDice | None = None
    ticket: str = ""
    score: tuple[int, int] = (0, 0)
    after_crawford: bool = False
    auto_roll: bool = False
    set_up_by_hand: bool = False


@dataclass(frozen=True)
class Draft:
    """The terms that players choose for themselves. The settings give the others.

    `times` are the clock's delay and its reserve for each point, where those were chosen too.
    """

    names: tuple[str, str] = ("A", "B")
    length: int = 7
    clock: bool = False
    real_dice: bool = False
    cube: bool = True
    score: tuple[int, int] = (0, 0)
    after_crawford: bool = False
    times: tuple[float, float] | None = None
