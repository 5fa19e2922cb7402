"""A long money session, made quickly by repeating a few played games."""

from __future__ import annotations

from random import Random

from companion.referee.match import facts
from companion.referee.match.fold import apply
from companion.referee.match.state import MatchState
from companion.rules.match import Rules
from companion.storage.archive import Archive
from tests.support.desk import Desk
from tests.support.random_match import RandomPlayers


def fill(archive: Archive, games: int, different: int = 2) -> MatchState:
    """So many finished games, each fact stored as the service would. The next game is to set up."""
    players = RandomPlayers(desk := Desk(Rules(length=0)), Random(1))
    while len(desk.table.match.games) <= different:
        players.act()
    (_, start), *played = desk.history
    assert isinstance(played[-1][1], facts.NextGame)
    table = apply(MatchState(), start, 0)
    match, _ = archive.append(0, 0, [start], table, "0")
    while True:
        for _, fact in played:
            if len(table.match.games) > games:
                return table
            table = apply(table, fact, table.time + 1)
            archive.append(match, table.time, [fact], table, None)
