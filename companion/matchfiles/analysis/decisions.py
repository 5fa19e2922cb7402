"""What each decision of a game cost, from GNU Backgammon's evaluations and by its own rules."""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from typing import Any

from companion.matchfiles.analysis.gnubg import Evaluated
from companion.rules.cube import Cube
from companion.rules.match import Call, CubeAction, Game, Player, Standing, Turn
from companion.rules.notation import play_between
from companion.rules.plays import moved
from companion.rules.position import OFF

# Not doubling counts as a decision when a double would lose less than this, as in gnubg.
_CLOSE_CUBE = 0.16


class Choice(StrEnum):
    """What a decision was about, named for the way in which it can go wrong."""

    PLAY = "play"
    MISSED_DOUBLE = "missed-double"
    WRONG_DOUBLE = "wrong-double"
    WRONG_TAKE = "wrong-take"
    WRONG_PASS = "wrong-pass"


@dataclass(frozen=True)
class Decision:
    """`step` is the entry's index in its game. `loss` is in normalised equity, and may be 0."""

    step: int
    player: Player
    kind: Choice
    played: str
    best: str
    loss: float
    best_steps: tuple[tuple[int, int], ...] = ()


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
    money: bool

    @classmethod
    def for_money(cls, game: Game, cube: Cube) -> Stake:
        lead = game.score[0] - game.score[1]
        return cls(lead - cube.value, lead + cube.value, money=True)

    @property
    def worth(self) -> float:
        """Of one unit of normalised equity."""
        return (self.won - self.lost) / 2

    def standing(self, player: Player, equity: float) -> float:
        return self.lost + (self.won - self.lost) * (1 + (-equity if player else equity)) / 2

    def equities(self, player: Player, record: dict[str, Any]) -> tuple[float, float] | None:
        """The player's with no double, and after a double and a take; None with no cube."""
        if "nd-cubeful-eq" not in record:
            return None
        held, taken = record["nd-cubeful-eq"], record["dt-cubeful-eq"]
        if self.money:
            return held, taken
        worst = 1 - self.won if player else self.lost
        return (held - worst) / self.worth - 1, (taken - worst) / self.worth - 1


def _stake(game: Game, evaluated: Evaluated, cube: Cube) -> Stake:
    if not evaluated.stakes:
        return Stake.for_money(game, cube)
    lost, won = evaluated.stakes[min(cube.value.bit_length(), len(evaluated.stakes)) - 1]
    return Stake(lost, won, money=False)


def judge(game: Game, evaluated: Evaluated, unsure: Container[int]) -> Iterator[Decision | Rolled]:
    """Every roll, and every decision that was not forced or obvious, outside the unsure steps."""
    cube, offered = Cube(game.stake), None
    for step, entry in enumerate(game.entries):
        stake = _stake(game, evaluated, cube)
        record = {} if step in unsure else evaluated.records.get(step, {})
        if isinstance(entry, Turn) and record:
            yield from _turn(step, entry, record, stake)
        elif isinstance(entry, CubeAction) and entry.call is Call.DOUBLE:
            if offered := stake.equities(entry.player, record):
                yield double(step, entry, *offered)
        elif isinstance(entry, CubeAction) and offered:
            yield answer(step, entry, offered[1])
            offered = None
        cube = cube.after(entry)


def unsure_steps(game: Game) -> set[int]:
    """Those with a guessed cube, or a guessed board that the next turn did not bear out."""
    turns = [(step, entry) for step, entry in enumerate(game.entries) if isinstance(entry, Turn)]
    double = game.first_inferred_double
    found = set(() if double is None else range(double, len(game.entries)))
    for (step, turn), (next_step, following) in pairwise([*turns, (len(game.entries), None)]):
        if turn and turn.is_guess and (following is None or following.is_guess):
            found.update(range(step + 1, next_step + 1))
    return found


def double(step: int, action: CubeAction, held: float, taken: float) -> Decision:
    best, loss = "no double" if held < 1 else "too good to double", max(held - min(taken, 1), 0)
    return Decision(step, action.player, Choice.WRONG_DOUBLE, "double", best, loss)


def answer(step: int, action: CubeAction, taken: float) -> Decision:
    if action.call is Call.PASS:
        return Decision(step, action.player, Choice.WRONG_PASS, "pass", "take", max(1 - taken, 0))
    return Decision(step, action.player, Choice.WRONG_TAKE, action.call, "pass", max(taken - 1, 0))


def _turn(
    step: int, turn: Turn, record: dict[str, Any], stake: Stake
) -> Iterator[Decision | Rolled]:
    if equities := stake.equities(turn.player, record):
        gain = min(equities[1], 1) - equities[0]
        if gain > -_CLOSE_CUBE:
            kind = Choice.MISSED_DOUBLE
            yield Decision(step, turn.player, kind, "no double", "double", max(gain, 0))
    moves, rank, standing = record.get("moves", []), record.get("imove", 0), None
    if turn.standing is Standing.LEGAL and turn.before and turn.after and 0 <= rank < len(moves):
        standing = stake.standing(turn.player, moves[rank]["score"])
        if len(moves) > 1:
            best = turn.before
            steps = sorted(
                ((start, max(end, OFF)) for start, end in moves[0]["move"]), reverse=True
            )
            for start, end in steps:
                best = moved(best, start, end)[0]
            played, better = (play_between(turn.before, p, turn.roll) for p in (turn.after, best))
            loss = moves[0]["score"] - moves[rank]["score"]
            yield Decision(step, turn.player, Choice.PLAY, played, better, loss, tuple(steps))
    # The dice of a closed-out player change nothing, and may never have been thrown.
    made_up = turn.standing in (Standing.INFERRED, Standing.UNSEEN)
    idle = made_up or (turn.before is not None and turn.before.closed_out)
    yield Rolled(
        step, turn.player, 0 if idle else record.get("luck-value", 0), stake.worth, standing
    )
