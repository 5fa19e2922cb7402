"""What the outside world tells the referee."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from companion.referee.dialogue.events import Asked, Noticed
from companion.referee.match.facts import Booked, SeedRevealed
from companion.referee.match.terms import MatchStarted
from companion.referee.reading import Reading, Seating
from companion.rules.match import Call, Player
from companion.rules.position import Position


class Key(StrEnum):
    PLAY = "play"
    CUBE = "cube"
    PAUSE = "pause"


@dataclass(frozen=True)
class Press:
    """A finished press. PAUSE is shared, and has no player."""

    key: Key
    player: Player | None = None
    held: bool = False


@dataclass(frozen=True)
class BothPressed:
    """The players' presses overlapped; `key` is None if they were of different keys."""

    key: Key | None


@dataclass(frozen=True)
class Stuck:
    key: Key
    player: Player | None


class Deed(StrEnum):
    """What a button on the page does. A recording holds these names."""

    ROLL = "roll"
    ENTER_ROLL = "enter-roll"
    DONE = "done"
    DOUBLE = "double"
    TAKE = "take"
    PASS = "pass"
    REDOUBLE = "redouble"
    RESIGN = "resign"
    ACCEPT = "accept"
    REFUSE = "refuse"
    SIT = "sit"
    START_ANYWAY = "start-anyway"
    IT_COUNTS = "it-counts"
    GO_ON = "go-on"
    ALLOW = "allow"
    OVERRULE = "overrule"
    CONFIRM = "confirm"
    CORRECT = "correct"
    PAUSE = "pause"
    CHOOSE = "choose"
    AGREE = "agree"
    CLOSE = "close"


@dataclass(frozen=True)
class Tap:
    """The `option` is a question's choice, a resignation's size, or a beaver or a raccoon.

    With a `stake`, it counts only while that is still what is at stake.
    """

    deed: Deed
    player: Player | None = None
    option: str = ""
    stake: str = ""


@dataclass(frozen=True)
class Sight:
    """A reading of a frame that was fetched at `taken`, and may be up to `lag` seconds older."""

    reading: Reading
    taken: float
    lag: float = 0


@dataclass(frozen=True)
class CameraReport:
    working: bool


@dataclass(frozen=True)
class Advice:
    """Something to put right, such as the light. It stays up in place of the set-up check."""

    text: str


@dataclass(frozen=True)
class StartFrom:
    """Begin the game at this position, with A to roll."""

    position: Position
    seating: Seating


@dataclass(frozen=True)
class Restarted:
    pass


@dataclass(frozen=True)
class Tick:
    pass


@dataclass(frozen=True)
class Settle:
    """The flagged move stands; or else the box is wrong."""

    stands: bool


@dataclass(frozen=True)
class Rewind:
    turn: int


@dataclass(frozen=True)
class SetPosition:
    """From player A's side."""

    position: Position


@dataclass(frozen=True)
class SetClock:
    player: Player
    reserve: float


@dataclass(frozen=True)
class SetRoll:
    """Of real dice. At the opening the first is A's."""

    first: int
    second: int


@dataclass(frozen=True)
class MakeCall:
    player: Player
    call: Call


@dataclass(frozen=True)
class Resign:
    player: Player
    size: int


@dataclass(frozen=True)
class SwapColours:
    pass


@dataclass(frozen=True)
class RecordingEnded:
    pass


@dataclass(frozen=True)
class EndMatch:
    pass


@dataclass(frozen=True)
class SetUpMatch:
    """Players' own match, on a table that is free."""

    draft: MatchStarted


@dataclass(frozen=True)
class CalledOff:
    """The club no longer wants the match that is being played."""


Directive: TypeAlias = (
    Settle | Rewind | SetPosition | SetClock | SetRoll | EndMatch | MakeCall | Resign | SwapColours
)
Gesture: TypeAlias = Press | BothPressed | Stuck
Input: TypeAlias = (
    Gesture
    | Tap
    | Directive
    | SetUpMatch
    | Sight
    | CameraReport
    | Advice
    | StartFrom
    | Restarted
    | Tick
    | RecordingEnded
    | MatchStarted
    | SeedRevealed
    | Booked
    | CalledOff
    | Noticed
    | Asked
)
