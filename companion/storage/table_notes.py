"""What the journal knows of each game beyond its record: colours, pictures and rewinds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from companion.referee.match import facts
from companion.referee.match.fold import apply
from companion.referee.match.state import MatchState
from companion.rules.match import Player, Turn


@dataclass
class GameNotes:
    """Turns are given by their index as first recorded.

    `pictures` has the events before and after a turn, by which any pictures of it are named.
    `taken_back` has what was played from a turn on, before the game was rewound to it.
    """

    light: Player = Player.A
    pictures: dict[int, tuple[int | None, int]] = field(default_factory=dict)
    taken_back: dict[int, list[Turn]] = field(default_factory=dict)


def game_notes(
    history: Iterable[tuple[int, tuple[float, facts.Fact]]], pictured: set[int]
) -> dict[int, GameNotes]:
    """By each game's number. `pictured` are the events whose pictures are kept."""
    found: dict[int, GameNotes] = defaultdict(GameNotes)
    table, latest = MatchState(), None
    for event, (at, fact) in history:
        earlier, table = table, apply(table, fact, at)
        notes = found[len(table.match.games)]
        if table.seating:
            notes.light = table.light_player
        if len(table.match.games) == len(earlier.match.games) and table.game is not earlier.game:
            was, now = earlier.game.turns, len(table.game.turns)
            for index in range(len(was), now):
                notes.pictures[index] = latest, event
            if now < len(was) and now in notes.pictures:
                latest = notes.pictures[now][0]
            if isinstance(fact, facts.Rewound):
                notes.taken_back = {n: turns for n, turns in notes.taken_back.items() if n < now}
                notes.taken_back[now] = was[now:]
        if event in pictured and not isinstance(fact, facts.Flagged | facts.Cocked):
            latest = event
    return dict(found)
