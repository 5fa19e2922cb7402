"""A match as it is recorded: players, rules, games and what happened in them."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import TypeAlias, TypeVar

from companion.rules.position import Position, Roll

_Value = TypeVar("_Value")
Score: TypeAlias = tuple[int, int]
# Tags of a transcription: one that is written as money play for want of a length, and one that
# was stopped before the recording's end.
UNKNOWN_LENGTH, CUT_SHORT = "UnknownLength", "CutShort"
SCORE_CONFIRMED = "ScoreConfirmed"  # the tag of a match whose players have stood by a guess


class Player(IntEnum):
    """A is the left column of a match file, and White in SGF."""

    A = 0
    B = 1

    @property
    def other(self) -> Player:
        return Player(1 - self)


def for_player(pair: tuple[_Value, _Value], player: Player, value: _Value) -> tuple[_Value, _Value]:
    """The pair with that player's item replaced."""
    return (value, pair[1]) if player is Player.A else (pair[0], value)


def opening_roll(die_a: int, die_b: int) -> tuple[Player, Roll] | None:
    """Who starts and with what; None for a tie, which is rolled again."""
    if die_a == die_b:
        return None
    return Player.A if die_a > die_b else Player.B, Roll(die_a, die_b)


@dataclass(frozen=True)
class Rules:
    """A length of 0 is money play, where alone Jacoby, beavers and automatic doubles apply."""

    length: int = 7
    crawford: bool = True
    holland: bool = False
    jacoby: bool = False
    beaver: bool = False
    raccoon: bool = False
    automatic_doubles: int = 0
    opening_reroll: bool = False
    cube: bool = True

    @property
    def money(self) -> bool:
        return self.length == 0


class Standing(StrEnum):
    """How far a recorded turn can be trusted."""

    LEGAL = "legal"
    UNVERIFIED = "unverified"
    ILLEGAL = "illegal"  # and it stood
    UNSEEN = "unseen"
    INFERRED = "inferred"  # the roll was not seen, and follows from the move
    UNPLAYED = "unplayed"  # the game ended with the dice on the table


@dataclass(frozen=True)
class Turn:
    """Positions are from this player's side, and None where they are not known.

    `written` is the play as a match file gave it, to follow again if an earlier turn is corrected.
    `original` is the turn as it was recorded, while such a correction makes it read otherwise.
    """

    player: Player
    roll: Roll
    before: Position | None
    after: Position | None
    standing: Standing
    time: float | None = field(default=None, compare=False)
    written: tuple[tuple[int, int], ...] | None = field(default=None, compare=False)
    original: Turn | None = field(default=None, compare=False, repr=False)

    @property
    def is_guess(self) -> bool:
        """Whether the roll or the play may be other than the record has it."""
        return self.standing in (Standing.UNVERIFIED, Standing.INFERRED, Standing.UNSEEN)


class Call(StrEnum):
    DOUBLE = "double"
    TAKE = "take"
    PASS = "pass"
    BEAVER = "beaver"
    RACCOON = "raccoon"


@dataclass(frozen=True)
class CubeAction:
    """`value` is what the cube shows once the action is accepted.

    An `inferred` double was not seen, and follows from where the cube lay afterwards.
    """

    player: Player
    call: Call
    value: int
    time: float | None = field(default=None, compare=False)
    inferred: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Placement:
    """The checkers were put in this position, with `player` to move and as its mover.

    `cube` is the value and the owner, where the cube was set as well.
    """

    player: Player
    position: Position
    cube: tuple[int, Player | None] | None = None


Entry: TypeAlias = Turn | CubeAction | Placement


class Ending(StrEnum):
    BORNE_OFF = "borne-off"
    PASSED = "passed"
    RESIGNED = "resigned"
    TIME = "time"


@dataclass(frozen=True)
class Result:
    """An `inferred` one was neither seen nor stated: the board was only set up anew."""

    winner: Player
    points: int
    ending: Ending
    inferred: bool = False


@dataclass(frozen=True)
class Game:
    """`score` is the score before it; `stake` is above 1 after automatic doubles.

    `rerolled` says that the starter gave up the opening roll for a new one.
    """

    score: Score = (0, 0)
    crawford: bool = False
    stake: int = 1
    entries: tuple[Entry, ...] = ()
    result: Result | None = None
    rerolled: bool = False

    @property
    def turns(self) -> list[Turn]:
        return [entry for entry in self.entries if isinstance(entry, Turn)]

    @property
    def first_inferred_double(self) -> int | None:
        """Its index among the entries."""
        steps = (n for n, e in enumerate(self.entries) if isinstance(e, CubeAction) and e.inferred)
        return next(steps, None)

    @property
    def rests_on_a_guess(self) -> bool:
        """Whether its winner or its points depend on something that nobody saw or stated."""
        if self.result is None:
            return False
        unseen = Standing.INFERRED, Standing.UNSEEN
        return (
            self.result.inferred
            or any(turn.standing in unseen for turn in self.turns[-2:])
            or any(isinstance(entry, Placement) for entry in self.entries)
            or self.first_inferred_double is not None
        )

    @property
    def score_after(self) -> Score:
        if self.result is None:
            return self.score
        winner = self.result.winner
        return for_player(self.score, winner, self.score[winner] + self.result.points)


@dataclass(frozen=True)
class Match:
    """`tags` are a match file's other headers, such as Event and EventDate."""

    names: tuple[str, str]
    rules: Rules
    games: tuple[Game, ...] = ()
    tags: tuple[tuple[str, str], ...] = field(default=(), compare=False)

    @property
    def score(self) -> Score:
        return self.games[-1].score_after if self.games else (0, 0)

    @property
    def winner(self) -> Player | None:
        if self.rules.money:
            return None
        return next((p for p in Player if self.score[p] >= self.rules.length), None)

    @property
    def rests_on_a_guess(self) -> bool:
        """Whether its score does, and the players have not confirmed it."""
        guessed = any(game.rests_on_a_guess for game in self.games)
        return guessed and SCORE_CONFIRMED not in dict(self.tags)

    def next_game(self, score: Score | None = None) -> Game:
        """An empty game at the present score, or at the one that a match file states."""
        score = self.score if score is None else score
        within_one = self.rules.length - 1
        crawford = (
            self.rules.crawford
            and within_one > 0
            and score.count(within_one) == 1
            and all(within_one not in game.score for game in self.games)
        )
        return Game(score, crawford)
