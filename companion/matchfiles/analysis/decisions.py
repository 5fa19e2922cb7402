"""A decision with its candidates and what it cost, from any engine's evaluations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from companion.matchfiles.analysis.evaluations import Chances, CubeEquities, Evaluation
from companion.rules.cube import Cube
from companion.rules.match import Call, CubeAction, Game, Player
from companion.rules.notation import play_between
from companion.rules.plays import legal_results
from companion.rules.position import Position, Roll

_LISTED = 6  # plays, and the one that was made
NO_DOUBLE, TAKE, PASS = "no double", "double, take", "double, pass"


class Choice(StrEnum):
    """What a decision was about, named for the way in which it can go wrong."""

    PLAY = "play"
    MISSED_DOUBLE = "missed-double"
    WRONG_DOUBLE = "wrong-double"
    WRONG_TAKE = "wrong-take"
    WRONG_PASS = "wrong-pass"


@dataclass(frozen=True)
class Candidate:
    """The `equity` and `chances` are those of the player on roll, even where a double is answered.

    `loss` is what the player who decides would lose by it; None where it is the other's choice.
    """

    play: str
    steps: tuple[tuple[int, int], ...]
    equity: float
    loss: float | None
    chances: Chances
    plies: int | None
    played: bool


@dataclass(frozen=True)
class Decision:
    """`step` is the entry's index in its game. `loss` is in normalised equity, and may be 0."""

    step: int
    player: Player
    kind: Choice
    played: str
    best: str
    loss: float
    candidates: tuple[Candidate, ...]


@dataclass(frozen=True)
class Rolled:
    """`luck` is in normalised equity, and `worth` turns that into match-winning chances or points.

    `standing` is A's match-winning chance after the play; for money, A's expected lead.
    """

    step: int
    player: Player
    luck: float
    worth: float
    standing: float | None


@dataclass(frozen=True)
class Stake:
    """How A stands after losing, and after winning, the cube's value."""

    lost: float
    won: float

    @classmethod
    def for_money(cls, game: Game, cube: Cube) -> Stake:
        lead = game.score[0] - game.score[1]
        return cls(lead - cube.value, lead + cube.value)

    @property
    def worth(self) -> float:
        """Of one unit of normalised equity."""
        return (self.won - self.lost) / 2

    def standing(self, player: Player, equity: float) -> float:
        return self.lost + (self.won - self.lost) * (1 + (-equity if player else equity)) / 2


def _rounded(chances: Chances) -> Chances:
    return tuple(round(chance, 4) for chance in chances)


def candidate(
    before: Position, roll: Roll, found: Evaluation, best: Evaluation, played: bool
) -> Candidate:
    steps = legal_results(before, roll).get(found.after, ())
    return Candidate(
        play_between(before, found.after, roll),
        tuple(sorted((step[:2] for step in steps), reverse=True)),
        round(found.equity, 4),
        round(max(best.equity - found.equity, 0), 4),
        _rounded(found.chances),
        found.plies,
        played,
    )


def play(
    step: int,
    player: Player,
    before: Position,
    roll: Roll,
    ranked: Sequence[Evaluation],
    made: Evaluation,
) -> Decision:
    shown = [found for rank, found in enumerate(ranked) if rank < _LISTED or found is made]
    listed = tuple(candidate(before, roll, found, ranked[0], found is made) for found in shown)
    words, loss = play_between(before, made.after, roll), max(ranked[0].equity - made.equity, 0)
    return Decision(step, player, Choice.PLAY, words, listed[0].play, loss, listed)


def _cube_actions(
    cube: CubeEquities, losses: tuple[float | None, float | None, float | None], played: str
) -> tuple[Candidate, ...]:
    chances, equities = _rounded(cube.chances), (cube.held, cube.taken, 1)
    return tuple(
        Candidate(
            name, (), round(equity, 4), loss and round(loss, 4), chances, cube.plies, name == played
        )
        for name, equity, loss in zip((NO_DOUBLE, TAKE, PASS), equities, losses, strict=True)
    )


def doubling(step: int, player: Player, cube: CubeEquities, doubled: bool) -> Decision:
    """A double is judged against the right answer to it."""
    held, offered, passes = max(cube.gain, 0), max(-cube.gain, 0), cube.taken > 1
    losses = (held, None, offered) if passes else (held, offered, None)
    listed = _cube_actions(cube, losses, (PASS if passes else TAKE) if doubled else NO_DOUBLE)
    best = "double" if cube.gain > 0 else NO_DOUBLE if cube.held < 1 else "too good to double"
    if doubled:
        return Decision(step, player, Choice.WRONG_DOUBLE, "double", best, offered, listed)
    return Decision(step, player, Choice.MISSED_DOUBLE, NO_DOUBLE, best, held, listed)


def answer(step: int, action: CubeAction, cube: CubeEquities) -> Decision:
    take, drop, passed = max(cube.taken - 1, 0), max(1 - cube.taken, 0), action.call is Call.PASS
    listed = _cube_actions(cube, (None, take, drop), PASS if passed else TAKE)
    kind, loss = (Choice.WRONG_PASS, drop) if passed else (Choice.WRONG_TAKE, take)
    best = Call.PASS if cube.taken > 1 else Call.TAKE
    return Decision(step, action.player, kind, action.call.value, best.value, loss, listed)
