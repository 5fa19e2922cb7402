"""A match as the pages want it, at a table and at the club."""

from __future__ import annotations

from dataclasses import asdict
from functools import lru_cache
from itertools import pairwise
from typing import Literal, cast

from companion.matchfiles.formats.identifiers import identify
from companion.matchfiles.review.doubts import NO_POSITION
from companion.matchfiles.review.recheck import steps_of
from companion.matchfiles.review.revisions import Record
from companion.rules import Position, find_fault, play_between
from companion.rules.match import (
    Call,
    CubeAction,
    Entry,
    Game,
    Placement,
    Player,
    Rules,
    Standing,
    Turn,
)
from companion.rules.moments import Moment, moments
from companion.web.common.models import Checkers, GameReplay, GameResult, Move, Replay, ReplayStep


def board(position: Position | None, mover: Player = Player.A) -> Checkers:
    """A's checkers and B's, each by its own numbering."""
    if position is None:
        return None
    position = position.swapped() if mover else position
    return [position.mover, position.opponent]


@lru_cache(maxsize=1024)  # the whole game is listed at every change
def entry_view(entry: Entry) -> Move:
    if isinstance(entry, Placement):
        return {"player": entry.player, "text": "position set"}
    if isinstance(entry, CubeAction):
        return {"player": entry.player, "text": f"{entry.call} {entry.value}"}
    before, after, roll = entry.before, entry.after, entry.roll
    text = (play_between(before, after, roll) or "no move") if before and after else "not seen"
    stood = entry.standing is Standing.ILLEGAL
    fault = find_fault(before, after, roll) if before and after and stood else None
    reason = fault.message if fault else NO_POSITION if stood and not after else None
    return {
        "player": entry.player,
        "dice": [roll.high, roll.low],
        "text": "not played" if entry.standing is Standing.UNPLAYED else text,
        "standing": entry.standing,
        "reason": reason,
    }


def _step(rules: Rules, game: Game, entry: Entry, before: Moment, after: Moment) -> ReplayStep:
    player, position, cube = entry.player, before.seen_by(entry.player), before.cube
    roll, arrows = None, []
    kind: Literal["turn", "position"] | Call
    if isinstance(entry, Turn):
        kind, position, roll = "turn", entry.before, entry.roll
        arrows = [step[:2] for step in steps_of(entry) or ()]
    elif isinstance(entry, Placement):
        kind, position, cube = "position", entry.position, after.cube
    else:
        kind, player = entry.call, cube.offer.player if cube.offer else player
        position = before.seen_by(player)
    ids = identify(rules, game, cube, player, position, roll) if position else None
    shown = after.cube
    return {
        **entry_view(entry),
        "kind": kind,
        "board": board(after.position),
        "before": board(position, player),
        "cube": {
            "value": shown.value,
            "owner": shown.owner,
            "offer": shown.offer.value if shown.offer else None,
        },
        "arrows": arrows,
        "xgid": ids.xgid if ids else None,
        "gnubg_id": f"{ids.position_id}:{ids.match_id}" if ids else None,
        "taken_back": [],
    }


def _game(rules: Rules, game: Game) -> GameReplay:
    steps = zip(game.entries, pairwise(moments(game)), strict=True)
    return {
        "score": game.score,
        "result": cast(GameResult, asdict(game.result)) if game.result else None,
        "steps": [_step(rules, game, entry, *around) for entry, around in steps],
        "crawford": game.crawford,
        "stake": game.stake,
        "light": Player.A,
    }


def replayable(record: Record) -> Replay:
    match = record.match
    return {
        "version": record.version,
        "names": match.names,
        "length": match.rules.length,
        "score": match.score,
        "games": [_game(match.rules, game) for game in match.games],
    }
