"""Following a game again after something in it has been changed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from companion.matchfiles.formats.game_check import result_of
from companion.rules.faults import Reason, find_fault
from companion.rules.match import (
    Call,
    CubeAction,
    Ending,
    Entry,
    Game,
    Placement,
    Player,
    Standing,
    Turn,
)
from companion.rules.moments import Moment
from companion.rules.notation import apparent_steps
from companion.rules.plays import Step, legal_results
from companion.rules.position import Position


def played_out(game: Game, end: Moment) -> tuple[Player, int, Ending] | None:
    """The winner, the size of the win and its kind, if the game reached an end."""
    last = game.entries[-1] if game.entries else None
    if isinstance(last, CubeAction) and last.call is Call.PASS:
        return last.player.other, 1, Ending.PASSED
    for player in Player:
        if (position := end.seen_by(player)) and position.win:
            return player, position.win, Ending.BORNE_OFF
    return None


def steps_of(turn: Turn) -> list[Step] | None:
    if turn.written is not None:
        return [Step(*step) for step in turn.written]
    if not (turn.before and turn.after):
        return None
    steps = legal_results(turn.before, turn.roll).get(turn.after)
    return apparent_steps(turn.before, turn.after, turn.roll) if steps is None else list(steps)


def _played_from(before: Position | None, turn: Turn, board_first: bool) -> Turn:
    """It starts from the turn as it was recorded, so that no correction loses anything for good."""
    turn = turn.original or turn
    if before is None or before == turn.before:
        return turn
    after, standing = _outcome(before, turn, board_first)
    return replace(turn, before=before, after=after, standing=standing, original=turn)


def _outcome(before: Position, turn: Turn, board_first: bool) -> tuple[Position | None, Standing]:
    """A camera saw the board after the turn, and a file tells its steps. Either may still hold."""
    steps = steps_of(turn)
    stepped = None if steps is None else result_of(before, turn.roll, steps)
    ways = [turn.after, stepped] if board_first else [stepped, turn.after]
    results = [way for way in ways if isinstance(way, Position)]
    if legal := [result for result in results if result in legal_results(before, turn.roll)]:
        doubted = turn.standing in (Standing.UNVERIFIED, Standing.INFERRED)
        return legal[0], turn.standing if doubted else Standing.LEGAL
    if turn.standing is Standing.UNPLAYED:
        return None, Standing.UNPLAYED
    if not results:
        return None, Standing.UNSEEN
    # Steps that fitted the old position, or were written, say more than its stale board.
    told = turn.written is not None or turn.standing is not Standing.ILLEGAL
    return stepped if told and isinstance(stepped, Position) else results[0], Standing.ILLEGAL


def _followed(moment: Moment, entries: Iterable[Entry], board_first: bool) -> Iterator[Entry]:
    for entry in entries:
        if isinstance(entry, Turn):
            entry = _played_from(moment.seen_by(entry.player), entry, board_first)
        elif isinstance(entry, CubeAction):
            entry = replace(entry, value=moment.cube.value_after(entry.call))
        elif moment.after(entry) == moment:
            continue  # it only made up for what has now been corrected
        moment = moment.after(entry)
        yield entry


def misfits(entries: Iterable[Entry]) -> int:
    return sum(
        isinstance(entry, Placement)
        or (isinstance(entry, Turn) and entry.standing in (Standing.ILLEGAL, Standing.UNSEEN))
        for entry in entries
    )


def from_camera(game: Game) -> bool:
    """Whether the game was recorded as boards, and not as the steps of each play."""
    turns = [turn.original or turn for turn in game.turns]
    doubted = any(turn.standing in (Standing.UNVERIFIED, Standing.INFERRED) for turn in turns)
    return doubted or all(turn.written is None for turn in turns)


def follow(moment: Moment, entries: tuple[Entry, ...], board_first: bool) -> tuple[Entry, ...]:
    """The entries as they read from this moment on, in whichever way fewer of them are wrong."""
    likelier = tuple(_followed(moment, entries, board_first))
    if not misfits(likelier):
        return likelier
    return min(likelier, tuple(_followed(moment, entries, not board_first)), key=misfits)


def with_unfinished_roll(entries: tuple[Entry, ...]) -> tuple[Entry, ...]:
    """A last play that a file gives only in part is a resignation, as when the file is read."""
    last = entries[-1] if entries else None
    if isinstance(last, Turn) and last.original and last.written is not None:
        fault = last.before and last.after and find_fault(last.before, last.after, last.roll)
        if fault and fault.reason is Reason.DIE_UNPLAYED:
            return *entries[:-1], replace(last, after=None, standing=Standing.UNPLAYED)
    return entries
