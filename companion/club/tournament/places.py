"""The final places of an event, and of each of its lower flights."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

from companion.club.tournament.event import Event, Fixture
from companion.club.tournament.plan import EventFormat, Flight
from companion.club.tournament.standings import StandingsRow

Merit: TypeAlias = tuple[float, ...]  # more is better, and equals share their places


class Placed(NamedTuple):
    """They share the places from `first` to `last`."""

    first: int
    last: int
    players: tuple[int, ...]


def in_order(merits: Mapping[int, Merit]) -> list[Placed]:
    found, taken = [], 0
    for _, equals in groupby(sorted(merits, key=merits.__getitem__, reverse=True), merits.get):
        players = tuple(equals)
        found.append(Placed(taken + 1, taken := taken + len(players), players))
    return found


def by_bracket(event: Event, fixtures: Iterable[Fixture]) -> dict[int, Merit]:
    """By where each went out."""
    merits: dict[int, Merit] = {}
    for fixture in fixtures:
        drops = event.plan.format is EventFormat.DOUBLE and fixture.flight is Flight.MAIN
        for player in filter(None, fixture.players):
            if player not in merits or fixture.flight is Flight.FINAL:
                merits[player] = (math.inf,)
            spared = (drops and fixture.loser) or (player, fixture.key) in event.re_entries
            stays = fixture.winner is None and player not in event.withdrawn
            if fixture.flight is Flight.THIRD_PLACE:
                merits[player] += (fixture.winner == player,)
            elif not (fixture.winner == player or stays or spared):
                merits[player] = 1 + (fixture.flight is Flight.FINAL), fixture.round
    return merits


def by_standings(rows: Sequence[StandingsRow], across_groups: bool) -> dict[int, Merit]:
    """Groups are level with each other, and a league's divisions are not."""
    return {row.player: (0, -row.group * (not across_groups), -row.place) for row in rows}
