"""The changes that a person can make to a recorded game. Each gives a new game."""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated, Literal, TypeAlias, assert_never

from pydantic import BaseModel, Field

from companion.errors import CorrectionError
from companion.matchfiles.formats.game_check import result_of
from companion.matchfiles.formats.mat_cells import read_play
from companion.matchfiles.review.recheck import (
    follow,
    from_camera,
    played_out,
    with_unfinished_roll,
)
from companion.rules.cube import CUBE_LIMIT
from companion.rules.match import (
    Call,
    CubeAction,
    Ending,
    Entry,
    Game,
    Player,
    Result,
    Standing,
    Turn,
)
from companion.rules.moments import Moment, moments
from companion.rules.notation import play_between, point_name
from companion.rules.plays import legal_results
from companion.rules.position import Position, Roll

_Face = Annotated[int, Field(ge=1, le=6)]
_Side = Annotated[
    tuple[Annotated[int, Field(ge=0, le=15)], ...], Field(min_length=26, max_length=26)
]
Board: TypeAlias = tuple[_Side, _Side]  # A's checkers and B's, each by its own numbering


def position_of(board: Board) -> Position:
    """From A's side."""
    position = Position.of(*(dict(enumerate(side[1:], 1)) for side in board))
    if position.shared_points():
        raise CorrectionError("both colours are on one point: put a hit checker on the bar")
    return position


class AtStep(BaseModel, frozen=True, extra="forbid"):
    """`game` counts from 1. `step` is an entry's index from 0; one past the last is the result."""

    game: Annotated[int, Field(ge=1)]
    step: Annotated[int, Field(ge=0)]


class SetTurn(AtStep, frozen=True):
    """The play is given in notation, or as the `board` after it; with neither, it stays as it is.

    `insert` puts the turn in before the step.
    """

    action: Literal["turn", "insert-turn"]
    player: Player
    dice: tuple[_Face, _Face]
    play: Annotated[str, Field(max_length=100)] | None = None
    board: Board | None = None


class SetDouble(AtStep, frozen=True):
    """A double by `player`, together with its answer."""

    action: Literal["double", "insert-double"]
    player: Player
    answer: Literal["take", "pass", "beaver"]


class SetResult(AtStep, frozen=True):
    action: Literal["result"]
    winner: Player
    points: Annotated[int, Field(ge=1, le=3 * CUBE_LIMIT)]


class Remove(AtStep, frozen=True):
    """A double goes together with its answer."""

    action: Literal["remove"]


class Confirm(AtStep, frozen=True):
    """The record is right as it is."""

    action: Literal["confirm"]


Correction: TypeAlias = SetTurn | SetDouble | SetResult | Remove | Confirm


def replaced_steps(game: Game, correction: Correction) -> range:
    """The entries that the correction takes out or writes anew."""
    entries, start = game.entries, correction.step
    if start > len(entries):
        raise CorrectionError(f"game {correction.game} has no such step")
    if isinstance(correction, SetResult) or start == len(entries):
        if correction.action in ("turn", "double"):
            raise CorrectionError("that step is the game's result")
        return range(len(entries), len(entries))
    end = start + 1
    if isinstance(entries[start], CubeAction):
        while _answers(entries, start):
            start -= 1
        while _answers(entries, end):
            end += 1
    return range(start, start if correction.action.startswith("insert") else end)


def _answers(entries: tuple[Entry, ...], step: int) -> bool:
    pair = entries[step - 1 : step + 1] if step else ()
    calls = [entry.call for entry in pair if isinstance(entry, CubeAction)]
    return len(calls) == 2 and calls[1] is not Call.DOUBLE


def corrected(game: Game, correction: Correction) -> Game:
    """With every later turn checked again."""
    steps = replaced_steps(game, correction)
    old, moment = game.entries[steps.start : steps.stop], moments(game)[steps.start]
    result, later = game.result, game.entries[steps.stop :]
    filmed = from_camera(game)
    new: tuple[Entry, ...] = ()
    match correction:
        case SetTurn():
            new = (_turn(moment, correction, old[0] if old else None),)
        case SetDouble():
            new = follow(moment, _double(correction), filmed)
        case SetResult(winner=winner, points=points):
            result = Result(winner, points, result.ending if result else Ending.RESIGNED)
        case Remove():
            result = result if old else None
        case Confirm():
            return _confirmed(game, correction.step)
        case _:
            assert_never(correction)
    for entry in new:
        moment = moment.after(entry)
    ended_before = played_out(game, moments(game)[-1])
    later = with_unfinished_roll(follow(moment, later, filmed))
    game = replace(game, entries=(*game.entries[: steps.start], *new, *later))
    if result and result.ending is not Ending.TIME:
        end = played_out(game, moments(game)[-1])
        result = replace(result, ending=end[2] if end else Ending.RESIGNED)
        if end and not ended_before and result.ending is Ending.BORNE_OFF:
            result = replace(result, winner=end[0])  # the file's column was all there was to go by
    return replace(game, result=result)


def _confirmed(game: Game, step: int) -> Game:
    entries = list(game.entries)
    if step == len(entries):
        return replace(game, result=game.result and replace(game.result, inferred=False))
    entry = entries[step]
    if isinstance(entry, Turn) and entry.standing in (Standing.UNVERIFIED, Standing.INFERRED):
        entries[step] = replace(entry, standing=Standing.LEGAL, original=None)
    elif isinstance(entry, CubeAction):
        entries[step] = replace(entry, inferred=False)
    return replace(game, entries=tuple(entries))


def _double(correction: SetDouble) -> tuple[Entry, ...]:
    calls = [Call.DOUBLE, Call(correction.answer)] + [Call.TAKE] * (correction.answer == "beaver")
    players = correction.player, correction.player.other, correction.player
    return tuple(CubeAction(player, call, 0) for player, call in zip(players, calls, strict=False))


def _turn(moment: Moment, correction: SetTurn, old: Entry | None) -> Turn:
    player, roll = correction.player, Roll(*correction.dice)
    kept = old if isinstance(old, Turn) and old.player is player else None
    before = moment.seen_by(player) or (kept.before if kept else None)
    time = old.time if isinstance(old, Turn) else None
    after: Position | None
    if correction.board:
        after = position_of(correction.board)
        after = after.swapped() if player else after
    elif correction.play is not None:
        after = _typed(before, roll, correction.play)
    elif kept is None:
        raise CorrectionError("give the play, or the board after it")
    elif kept.after is None:
        return replace(kept, roll=roll, original=None)
    else:
        after = kept.after
    if before is None:
        return Turn(player, roll, None, after, Standing.UNSEEN, time)
    standing = Standing.LEGAL if after in legal_results(before, roll) else Standing.ILLEGAL
    return Turn(player, roll, before, after, standing, time)


def _typed(before: Position | None, roll: Roll, play: str) -> Position:
    if before is None:
        raise CorrectionError("the position is not known here: correct the turn before this first")
    after = result_of(before, roll, read_play(play))
    if not isinstance(after, Position):
        raise CorrectionError(f"there is no checker to move from {point_name(after.start)}")
    return after


def describe(game: Game, correction: Correction, names: tuple[str, str]) -> str:
    """What the correction makes of this game, in a few words."""
    match correction:
        case SetTurn():
            step = replaced_steps(game, correction).start
            old = game.entries[step] if correction.action == "turn" else None
            turn = _turn(moments(game)[step], correction, old)
            before, after, roll = turn.before, turn.after, turn.roll
            play = (play_between(before, after, roll) or "no move") if before and after else "?"
            words = f"{names[turn.player]} {roll.high}-{roll.low}: {play}"
        case SetDouble(player=player, answer=answer):
            answers = {"take": "takes", "pass": "passes", "beaver": "beavers"}[answer]
            words = f"{names[player]} doubles, {names[player.other]} {answers}"
        case SetResult(winner=winner, points=points):
            words = f"{names[winner]} wins {points}"
        case Remove():
            words = "Take it out"
        case Confirm():
            words = "It is right"
    return f"Put in {words}" if correction.action.startswith("insert") else words
