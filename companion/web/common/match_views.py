"""A match as the pages want it, at a table and at the club."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from companion.rules import START, Position, find_fault, play_between
from companion.rules.match import CubeAction, Entry, Game, Match, Placement, Player, Standing, Turn
from companion.web.common.models import Checkers, GameReplay, Move, Replay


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
    return {
        "player": entry.player,
        "dice": [roll.high, roll.low],
        "text": "not played" if entry.standing is Standing.UNPLAYED else text,
        "standing": entry.standing,
        "reason": fault.message if fault else None,
    }


def _steps(game: Game) -> Iterable[Move]:
    shown = board(START)
    for entry in game.entries:
        if isinstance(entry, Placement):
            shown = board(entry.position, entry.player)
        elif isinstance(entry, Turn) and entry.standing is not Standing.UNPLAYED:
            shown = board(entry.after, entry.player)
        yield entry_view(entry) | {"board": shown}


def replayable(match: Match) -> Replay:
    games: list[GameReplay] = [
        {
            "score": game.score,
            "result": {"winner": r.winner, "points": r.points} if (r := game.result) else None,
            "steps": list(_steps(game)),
        }
        for game in match.games
    ]
    return {
        "names": match.names,
        "length": match.rules.length,
        "score": match.score,
        "games": games,
    }
