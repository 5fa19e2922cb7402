"""What happened in a match: the events of the journal.

These names and fields are the stored format. Add to them, with defaults; never rename them.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from companion.referee.match.terms import MatchStarted
from companion.referee.reading import Seating
from companion.rules.faults import Fault
from companion.rules.match import Call, Entry, Player, Result, Standing, Turn
from companion.rules.position import Position, Roll


@dataclass(frozen=True)
class MatchRequested:
    """On the last match's terms, unless the players have set up a `draft` of their own."""

    length: int
    draft: MatchStarted | None = None


@dataclass(frozen=True)
class MatchEnded:
    """Both players have `confirmed` a score that rests on a guess."""

    confirmed: bool = False


@dataclass(frozen=True)
class SeedRevealed:
    seed: str


@dataclass(frozen=True)
class NextGame:
    pass


@dataclass(frozen=True)
class SetUpSeen:
    """The corner is None when the players went on without the camera."""

    light_home_corner: int | None


@dataclass(frozen=True)
class SetUpLost:
    """The start position has been disturbed before the game opened."""


@dataclass(frozen=True)
class Seated:
    """Player A's seating."""

    seating: Seating


@dataclass(frozen=True)
class OpeningDie:
    player: Player
    face: int


@dataclass(frozen=True)
class Rolled:
    """The faces in the order drawn. An `automatic` roll needed no press."""

    first: int
    second: int
    automatic: bool = False

    @property
    def roll(self) -> Roll:
        return Roll(self.first, self.second)


@dataclass(frozen=True)
class TurnEnded:
    pass


@dataclass(frozen=True)
class NotMoved:
    pass


@dataclass(frozen=True)
class Played:
    """`stacked` says that only a second layer was in doubt.

    `at` is when the move was first seen, where that was before the turn ended.
    """

    after: Position | None
    standing: Standing
    stacked: bool = False
    at: float | None = None


@dataclass(frozen=True)
class Flagged:
    """What goes into the record if the move `stands`, and if the box is `overruled`."""

    fault: Fault
    seen: Position
    stands: Played
    overruled: Played

    @property
    def why_it_cannot_stand(self) -> str | None:
        shared = self.seen.shared_points()
        return f"both colours are on the {shared[0]} point" if shared else None


@dataclass(frozen=True)
class TurnRevised:
    """Later pictures have settled the turn that has this index among the game's entries."""

    index: int
    turn: Turn


@dataclass(frozen=True)
class GameRewritten:
    """Later pictures tell another story: the game keeps so many entries, and then has these."""

    keep: int
    entries: tuple[Entry, ...] = ()


@dataclass(frozen=True)
class FacesRead:
    """Only these faces of the roll could be read, and the rest is a guess. None means both."""

    faces: tuple[int, ...] | None


@dataclass(frozen=True)
class ColoursSwapped:
    """Each player has had the other colour since this game began."""


@dataclass(frozen=True)
class BoardWanted:
    """The position is to be taken from the board."""


@dataclass(frozen=True)
class Placed:
    position: Position
    cube: tuple[int, Player | None] | None = None


@dataclass(frozen=True)
class CubeTurned:
    player: Player
    call: Call
    value: int
    inferred: bool = False


@dataclass(frozen=True)
class GameEnded:
    result: Result


@dataclass(frozen=True)
class Undone:
    pass


@dataclass(frozen=True)
class ClockTicked:
    pass


@dataclass(frozen=True)
class ClockStopped:
    """While a question waits. The clock starts again by itself when play moves on."""


@dataclass(frozen=True)
class ClockStarted:
    pass


@dataclass(frozen=True)
class Directed:
    """The facts that follow are the director's doing."""

    act: str


@dataclass(frozen=True)
class Rewound:
    """This turn of the game, counting from 1, is played again. The same dice follow it."""

    turn: int


@dataclass(frozen=True)
class ClockSet:
    player: Player
    reserve: float


@dataclass(frozen=True)
class Cocked:
    """The throw is not played. A `reroll` gives up the opening roll, but not the start."""

    reason: str
    reroll: bool = False


@dataclass(frozen=True)
class RollCorrected:
    first: int
    second: int


@dataclass(frozen=True)
class Starts:
    """The checkers show that it is this player's turn."""

    player: Player


@dataclass(frozen=True)
class Booked:
    """The club's next match here, whose players have yet to sit down; None calls it off."""

    start: MatchStarted | None


@dataclass(frozen=True)
class SeatsTaken:
    """The side of the box at which the first player named sits."""

    first: Player


@dataclass(frozen=True)
class DirectorCalled:
    pass


# These leave the game as it was.
Aside: TypeAlias = (
    SeedRevealed | ClockTicked | ClockStopped | ClockStarted | ClockSet | Directed | DirectorCalled
)
Fact: TypeAlias = (
    Aside
    | MatchRequested
    | MatchStarted
    | MatchEnded
    | NextGame
    | SetUpSeen
    | SetUpLost
    | Seated
    | OpeningDie
    | Rolled
    | TurnEnded
    | NotMoved
    | Played
    | Flagged
    | TurnRevised
    | GameRewritten
    | FacesRead
    | ColoursSwapped
    | BoardWanted
    | Placed
    | CubeTurned
    | GameEnded
    | Undone
    | Rewound
    | Cocked
    | RollCorrected
    | Starts
    | Booked
    | SeatsTaken
)
