"""The table and its matches as the pages want them. No seed passes through here."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, cast

from companion.referee import facts
from companion.referee.fold import apply
from companion.referee.table import IN_GAME, Phase, Table
from companion.rules.match import Standing, Turn
from companion.screens.screen import Screen
from companion.web.common.match_views import board, entry_view
from companion.web.table.models import LiveState, RulingView


def live_state(match: int, table: Table, screen: Screen | None) -> LiveState:
    cube, clock, flag = table.cube, table.clock, table.flag
    moves = [entry_view(entry) for entry in table.game.entries]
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
        "dice": [table.roll.high, table.roll.low] if table.roll else None,
        "cube": {
            "value": cube.value,
            "owner": cube.owner,
            "offer": cube.offer.value if cube.offer else None,
        },
        "clock": {"delay": clock.face[0], "reserves": clock.face[1:]} if clock else None,
        "board": board(table.shown_position),
        "light": table.light_player,
        "real_dice": table.real_dice is not None,
        "camera": table.camera_working,
        "message": {"title": s.title, "text": s.text, "alarm": s.alarm} if (s := screen) else None,
        "flag": {"reason": flag.fault.message, "points": flag.fault.points} if flag else None,
        "moves": moves,
    }


def rulings(history: Iterable[tuple[int, tuple[float, facts.Fact]]]) -> list[RulingView]:
    """Every verdict and act of the director, with the numbers of its pictures before and after."""
    table, before = Table(), None
    found: list[dict[str, Any]] = []
    for number, (at, fact) in history:
        where: dict[str, Any] = {"game": len(table.match.games), "turn": len(table.game.turns) + 1}
        if isinstance(fact, facts.Played | facts.Flagged) and table.roll:
            turn = Turn(table.player, table.roll, table.position, None, Standing.ILLEGAL)
            flagged = isinstance(fact, facts.Flagged)
            if isinstance(fact, facts.Flagged):
                turn = replace(turn, after=fact.seen)
            else:
                turn = replace(turn, after=fact.after, standing=fact.standing)
            pictures = {"flagged": flagged, "before": before, "after": number, "current": True}
            found.append({**entry_view(turn)} | where | pictures)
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
    return cast(list[RulingView], found)
