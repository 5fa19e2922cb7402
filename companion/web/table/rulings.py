"""Every verdict and act of the director in a match, with what a dispute needs to be settled."""

from __future__ import annotations

from collections.abc import Container, Iterable
from typing import Any, cast

from companion.referee.match import facts
from companion.referee.match.fold import apply
from companion.referee.match.state import IN_GAME, MatchState, Phase
from companion.rules import Position, Roll, find_fault
from companion.rules.match import CubeAction, Standing, Turn
from companion.rules.notation import apparent_steps
from companion.web.common.match_views import board, entry_view
from companion.web.table.models import RulingView


def arrows(
    before: Position | None, after: Position | None, roll: Roll | None
) -> list[tuple[int, int]]:
    """Each checker's start and end, whether the play is legal or not."""
    steps = apparent_steps(before, after, roll) if before and after and roll else []
    return [step[:2] for step in steps]


def _before_the_move(table: MatchState) -> dict[str, Any]:
    return {
        "player": table.player,
        "light": table.light_player,
        "board_before": board(table.position, table.player),
    }


def _turn(table: MatchState, turn: Turn) -> dict[str, Any]:
    before, after, illegal = turn.before, turn.after, turn.standing is Standing.ILLEGAL
    fault = find_fault(before, after, turn.roll) if before and after and illegal else None
    return {
        **entry_view(turn),
        "light": table.light_player,
        "board_before": board(before, turn.player),
        "arrows": arrows(before, after, turn.roll),
        "points": fault.points if fault else (),
    }


def _verdict(table: MatchState, fact: facts.Played | facts.Flagged) -> dict[str, Any]:
    assert table.roll is not None
    after = fact.seen if isinstance(fact, facts.Flagged) else fact.after
    standing = Standing.ILLEGAL if isinstance(fact, facts.Flagged) else fact.standing
    turn = Turn(table.player, table.roll, table.position, after, standing)
    return _turn(table, turn) | {"flagged": isinstance(fact, facts.Flagged)}


def _mark_taken_back(found: list[dict[str, Any]], game: object, table: MatchState) -> None:
    """All in that game of which the table no longer holds the turn or the cube action."""
    live = [r for r in found if r["game"] == game and "text" in r and not r.get("taken_back")]
    calls = sum(isinstance(entry, CubeAction) for entry in table.game.entries)
    gone = [ruling for ruling in live if ruling.get("cube")][calls:]
    gone += [r for r in live if not r.get("cube") and r["turn"] > len(table.game.turns)]
    for ruling in gone:
        ruling["taken_back"] = True


def rulings(
    history: Iterable[tuple[int, tuple[float, facts.Fact]]], pictured: Container[int] | None = None
) -> list[RulingView]:
    """A ruling's `before` and `after` are events. `pictured` are those whose pictures are kept."""
    table, before = MatchState(), None
    found: list[dict[str, Any]] = []
    standing: list[dict[str, Any]] = []  # this game's verdicts that no rewind has taken back
    for event, (at, fact) in history:
        earlier, table = table, apply(table, fact, at)
        where = {
            "event": event,
            "game": len(earlier.match.games),
            "turn": len(earlier.game.turns) + 1,
            "can_rewind": False,
        }
        pictures = {"before": before, "after": event}
        if isinstance(fact, facts.Played | facts.Flagged) and earlier.roll:
            standing.append(where | pictures | _verdict(earlier, fact))
            found.append(standing[-1])
        elif isinstance(fact, facts.TurnRevised):
            number = sum(isinstance(e, Turn) for e in table.game.entries[: fact.index + 1])
            for ruling in standing:
                if ruling["turn"] == number and not ruling["flagged"]:
                    ruling |= _turn(table, fact.turn)
        elif isinstance(fact, facts.Cocked):
            thrown = {"text": "cocked", "reason": fact.reason, "flagged": False}
            found.append(where | pictures | thrown | _before_the_move(earlier))
        elif isinstance(fact, facts.CubeTurned):
            call = entry_view(CubeAction(fact.player, fact.call, fact.value))
            found.append(where | call | {"cube": True})
        elif isinstance(fact, facts.Directed):
            found.append(where | {"director": fact.act})
        elif isinstance(fact, facts.NextGame | facts.MatchEnded):
            standing, before = [], None
        elif isinstance(fact, facts.Rewound | facts.Undone):
            due = len(table.game.turns) + 1
            # A turn with no verdict of its own has no picture to go back to.
            unknown = None if due <= len(earlier.game.turns) else before
            before = next((r["before"] for r in reversed(standing) if r["turn"] == due), unknown)
            standing = [ruling for ruling in standing if ruling["turn"] < due]
            _mark_taken_back(found, where["game"], table)
            if isinstance(fact, facts.Rewound) and table.roll:
                dice = [table.roll.high, table.roll.low]
                again = {"rewound": True, "turn": due, "before": before, "dice": dice}
                found[-1] |= again | _before_the_move(table)
        # A closed-out turn has no picture, and leaves the board as it was.
        closed_out = isinstance(fact, facts.Played) and earlier.phase is Phase.ROLLED
        if isinstance(fact, facts.Played | facts.Placed | facts.SetUpSeen) and not closed_out:
            before = event
    for ruling in standing if table.phase in (*IN_GAME, Phase.GAME_OVER) else ():
        ruling["can_rewind"] = ruling["turn"] <= len(table.game.turns)
    for ruling in found:
        events = (when for when in ("before", "after") if ruling.get(when))
        ruling["pictured"] = [w for w in events if pictured is None or ruling[w] in pictured]
    return cast(list[RulingView], found)
