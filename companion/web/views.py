"""The table and its matches as the pages want them. No seed passes through here."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeAlias

from companion.referee import facts
from companion.referee.fold import apply
from companion.referee.table import IN_GAME, Phase, Table
from companion.rules import START, Position, find_fault, play_between
from companion.rules.match import CubeAction, Entry, Game, Match, Placement, Player, Standing, Turn
from companion.screens.screen import Screen

Json: TypeAlias = dict[str, Any]


def board(position: Position | None, mover: Player = Player.A) -> list[tuple[int, ...]] | None:
    """A's checkers and B's, each by its own numbering."""
    if position is None:
        return None
    position = position.swapped() if mover else position
    return [position.mover, position.opponent]


@lru_cache(maxsize=1024)  # the whole game is listed at every change
def _entry(entry: Entry) -> Json:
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


def live_state(match: int, table: Table, screen: Screen | None) -> Json:
    cube, clock, flag = table.cube, table.clock, table.flag
    moves = [_entry(entry) for entry in table.game.entries]
    if table.start and table.start.policy is facts.Policy.SILENT:
        moves = [move | {"standing": None, "reason": None} for move in moves]
    return {
        "version": 1,
        "match": match,
        "names": table.match.names,
        "length": table.match.rules.length,
        "score": table.match.score,
        "game": len(table.match.games),
        "crawford": table.game.crawford,
        "phase": table.phase,
        "player": table.player,
        "waiting_for": table.waiting_for,
        "dice": table.roll and [table.roll.high, table.roll.low],
        "cube": {
            "value": cube.value,
            "owner": cube.owner,
            "offer": cube.offer and cube.offer.value,
        },
        "clock": clock and {"delay": clock.face[0], "reserves": clock.face[1:]},
        "board": board(table.shown_position),
        "light": table.light_player,
        "real_dice": table.real_dice is not None,
        "camera": table.camera_working,
        "message": screen and {"title": screen.title, "text": screen.text, "alarm": screen.alarm},
        "flag": flag and {"reason": flag.fault.message, "points": flag.fault.points},
        "moves": moves,
    }


def _steps(game: Game) -> Iterable[Json]:
    shown = board(START)
    for entry in game.entries:
        if isinstance(entry, Placement):
            shown = board(entry.position, entry.player)
        elif isinstance(entry, Turn) and entry.standing is not Standing.UNPLAYED:
            shown = board(entry.after, entry.player)
        yield _entry(entry) | {"board": shown}


def replayable(match: Match) -> Json:
    games = [
        {
            "score": game.score,
            "result": game.result and {"winner": game.result.winner, "points": game.result.points},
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


def rulings(history: Iterable[tuple[int, tuple[float, facts.Fact]]]) -> list[Json]:
    """Every verdict and act of the director, with the numbers of its pictures before and after."""
    table, before = Table(), None
    found: list[Json] = []
    for number, (at, fact) in history:
        where: Json = {"game": len(table.match.games), "turn": len(table.game.turns) + 1}
        if isinstance(fact, facts.Played | facts.Flagged) and table.roll:
            turn = Turn(table.player, table.roll, table.position, None, Standing.ILLEGAL)
            flagged = isinstance(fact, facts.Flagged)
            if isinstance(fact, facts.Flagged):
                turn = replace(turn, after=fact.seen)
            else:
                turn = replace(turn, after=fact.after, standing=fact.standing)
            pictures = {"flagged": flagged, "before": before, "after": number, "current": True}
            found.append(_entry(turn) | where | pictures)
        elif isinstance(fact, facts.Cocked):
            thrown = {"player": table.player, "text": "cocked", "reason": fact.reason}
            found.append(thrown | where | {"flagged": False, "before": before, "after": number})
        elif isinstance(fact, facts.Directed):
            found.append(where | {"director": fact.act})
        elif isinstance(fact, facts.NextGame | facts.Rewound | facts.MatchEnded):
            since = fact.turn if isinstance(fact, facts.Rewound) else 0
            again = (r for r in reversed(found) if r.get("current") and r["turn"] == since)
            before = next((r["before"] for r in again), before)
            found = [r | {"current": False} if r["turn"] >= since else r for r in found]
        closed_out = isinstance(fact, facts.Played) and table.phase is Phase.ROLLED
        if isinstance(fact, facts.Played | facts.Placed | facts.SetUpSeen) and not closed_out:
            before = number
        table = apply(table, fact, at)
    playable = len(table.game.turns) * (table.phase in (*IN_GAME, Phase.GAME_OVER))
    for ruling in found:
        ruling["can_rewind"] = ruling.pop("current", False) and ruling["turn"] <= playable
    return found
