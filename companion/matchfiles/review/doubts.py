"""What in a record needs a person to look at it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from companion.matchfiles.review.recheck import played_out
from companion.rules.cube import Cube, points_for, redouble, refuse_double
from companion.rules.faults import find_fault
from companion.rules.match import (
    CUT_SHORT,
    Call,
    CubeAction,
    Ending,
    Entry,
    Game,
    Match,
    Placement,
    Rules,
    Standing,
    Turn,
)
from companion.rules.moments import Moment, moments


class Cause(StrEnum):
    UNVERIFIED = "unverified"
    INFERRED = "inferred"
    UNSEEN = "unseen"
    ILLEGAL = "illegal"
    MISSED_TURN = "missed-turn"
    POSITION_SET = "position-set"
    CUBE = "cube"
    RESULT = "result"


@dataclass(frozen=True)
class Doubt:
    """`step` is an entry's index, or one past the last for the result.

    `key` stays the same when other turns are put in or taken out.
    """

    game: int
    step: int
    cause: Cause
    text: str
    key: str


NO_POSITION = "The play left both colours on one point"
_WORDS = {
    Standing.UNVERIFIED: "The play was not seen clearly",
    Standing.INFERRED: "The roll was not seen, and is inferred from the play",
    Standing.UNSEEN: "The play is not known",
}


def find_doubts(match: Match, number: int, game: Game) -> Iterator[Doubt]:
    found = moments(game)
    for step, (entry, moment) in enumerate(zip(game.entries, found, strict=False)):
        position = moment.position.id if moment.position else step
        roll = entry.roll if isinstance(entry, Turn) else ""
        for cause, text in _entry_doubts(
            match, replace(game, entries=game.entries[:step]), entry, moment
        ):
            yield Doubt(number, step, cause, text, f"{cause} {position} {entry.player} {roll}")
    if wrong := _result_doubt(match, number, game, found[-1]) or _score_doubt(match, number, game):
        key = f"result {game.result.winner} {game.result.points}" if game.result else "result"
        yield Doubt(number, len(game.entries), Cause.RESULT, wrong, key)


def _entry_doubts(
    match: Match, so_far: Game, entry: Entry, moment: Moment
) -> Iterator[tuple[Cause, str]]:
    previous = so_far.entries[-1] if so_far.entries else None
    if isinstance(previous, CubeAction) and previous.call is Call.PASS:
        yield Cause.CUBE, "Play goes on after a pass"
    if isinstance(entry, Placement):
        if moment.position and previous and moment.after(entry) != moment:
            yield Cause.POSITION_SET, "The checkers were set anew, so a turn may be missing"
        return
    if isinstance(entry, CubeAction):
        if wrong := _cube_doubt(match.rules, moment.cube, entry):
            yield Cause.CUBE, wrong
        if entry.call is not Call.DOUBLE:
            return
    skipped = moment.seen_by(entry.player.other)
    if moment.on_roll is entry.player.other and not (skipped and skipped.closed_out):
        yield (
            Cause.MISSED_TURN,
            f"A turn of {match.names[entry.player.other]} is missing before this",
        )
    elif isinstance(entry, CubeAction):
        if refusal := refuse_double(match.rules, so_far, entry.player):
            yield Cause.CUBE, refusal
    elif entry.standing is Standing.ILLEGAL and entry.before and entry.after:
        fault = find_fault(entry.before, entry.after, entry.roll)
        yield Cause.ILLEGAL, fault.message if fault else "The play was called illegal"
    elif entry.standing is Standing.ILLEGAL and entry.before:
        yield Cause.ILLEGAL, NO_POSITION
    elif entry.standing in _WORDS and (entry.before or entry.after):
        # A turn with neither position is of no use to look at until an earlier one is put right.
        yield Cause(entry.standing.value), _WORDS[entry.standing]


def _cube_doubt(rules: Rules, cube: Cube, action: CubeAction) -> str | None:
    if action.inferred:
        return "The double was not seen, and is inferred from where the cube lay"
    if action.call in (Call.BEAVER, Call.RACCOON) and not redouble(rules, cube):
        return f"No {action.call}s under these rules"
    due = cube.value_after(action.call)
    return None if action.value == due else f"The cube goes to {due}, not {action.value}"


def worth(rules: Rules, game: Game, end: Moment) -> list[int]:
    """The points that the game can have been won for."""
    ended = played_out(game, end)
    return sorted(
        {points_for(rules, end.cube, size) for size in ([ended[1]] if ended else [1, 2, 3])}
    )


def _result_doubt(match: Match, number: int, game: Game, end: Moment) -> str | None:
    result, ended, rules = game.result, played_out(game, end), match.rules
    if result is None and number == len(match.games) and CUT_SHORT in dict(match.tags):
        return "The transcription was stopped here, and the rest was not read"
    if result is None:
        missing = ended or number < len(match.games) or (number > 1 and not game.entries)
        return "The game has no result" if missing else None
    if result.inferred:
        return "The end of the game was not seen, and its result is inferred"
    if result.ending is Ending.TIME:
        return None
    if ended and ended[0] is not result.winner:
        return f"{match.names[ended[0]]} won this game"
    due, needed = worth(rules, game, end), rules.length - game.score[result.winner]
    if rules.money:  # a file need not say whether gammons counted
        due += worth(replace(rules, jacoby=True), game, end)
    elif 0 < needed <= result.points and number < len(match.games):
        return "This result ends the match, but more games follow"
    elif needed <= result.points and (needed <= max(due) or not ended):
        return None
    if result.points in due:
        return None
    return f"The game is worth {' or '.join(map(str, sorted(set(due))))}, not {result.points}"


def _score_doubt(match: Match, number: int, game: Game) -> str | None:
    if number == len(match.games) or (written := match.games[number].score) == game.score_after:
        return None
    return "This makes it {}-{}, but the next game begins at {}-{}".format(
        *game.score_after, *written
    )
