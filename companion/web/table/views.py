"""The table as the pages want it. No seed passes through here."""

from __future__ import annotations

from companion.referee.match.state import Phase
from companion.referee.table import Table
from companion.rules import Position, play_between
from companion.rules.terms import Policy
from companion.screens.screen import Screen
from companion.web.common.match_views import board, entry_view
from companion.web.table.actions import actions
from companion.web.table.models import FlagView, LastMove, LiveState, VirtualCheckers
from companion.web.table.next_step import next_step, result_words
from companion.web.table.rulings import arrows


def _flag(table: Table) -> FlagView | None:
    flag, before, roll = table.flag, table.position, table.roll
    if flag is None or table.phase is not Phase.FLAGGED:
        return None

    def play(after: Position | None) -> str:
        return (play_between(before, after, roll) or "no move") if before and after and roll else ""

    return {
        "reason": flag.fault.message,
        "points": flag.fault.points,
        "play": play(flag.seen),
        "arrows": arrows(before, flag.seen, roll),
        "cannot_stand": flag.why_it_cannot_stand,
        "if_overruled": play(flag.overruled.after),
        "board": board(flag.seen, table.player),
    }


def _last_move(table: Table) -> LastMove | None:
    """Only where it has led to the position that is shown."""
    turn, shown = table.game.turns[-1] if table.game.turns else None, board(table.shown_position)
    if not (turn and turn.before and turn.after) or board(turn.after, turn.player) != shown:
        return None
    gains = [now - was for was, now in zip(turn.before.mover, turn.after.mover, strict=True)]
    return {
        "player": turn.player,
        "left": [point for point, gain in enumerate(gains) for _ in range(-gain)],
        "reached": [point for point, gain in enumerate(gains) for _ in range(gain)],
    }


def live_state(
    match: int,
    table: Table,
    screen: Screen | None,
    delay: int,
    virtual: VirtualCheckers | None = None,
) -> LiveState:
    cube, clock = table.cube, table.clock
    moves = [entry_view(entry) for entry in table.game.entries]
    if table.policy is Policy.SILENT:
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
        "clock": {"delay": clock.face[0], "reserves": clock.face[1:], "running": table.on_clock}
        if clock
        else None,
        "board": board(table.shown_position),
        "light": table.light_player,
        "real_dice": table.real_dice is not None,
        "camera": table.camera_working,
        "message": {"title": s.title, "text": s.text, "alarm": s.alarm} if (s := screen) else None,
        "flag": _flag(table),
        "moves": moves,
        "has_cube": table.match.rules.cube,
        "free": table.free,
        "next": next_step(table),
        "actions": actions(table),
        "result": result_words(table),
        "last_move": _last_move(table),
        "opening": table.opening if table.phase is Phase.OPENING else None,
        "delay": delay,
        "virtual": virtual,
    }
