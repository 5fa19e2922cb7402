"""Looking back: an event's results, a player's matches, and a season's table."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from companion.club.server.store import Store
from companion.club.tournament.draw import Draw
from companion.club.tournament.event import Outcome

_FOR_A_TITLE = {"Winner": 3, "Runner-up": 2, "Consolation": 1}


@dataclass(frozen=True)
class PlayedMatch:
    """A result that a correction has set aside has no `title`. It still counts for the rating."""

    outcome: Outcome
    title: str | None
    record: str | None


@dataclass
class SeasonRow:
    player: int
    events: int = 0
    titles: int = 0
    wins: int = 0
    losses: int = 0
    points: int = 0


def results(store: Store, number: int, draw: Draw) -> Iterator[PlayedMatch]:
    records = store.recorded(number)
    for outcome in sorted(draw.event.outcomes, key=lambda outcome: outcome.order):
        fixture = draw.fixtures.get(outcome.key)
        title = draw.title(fixture) if fixture and fixture.outcome == outcome else None
        yield PlayedMatch(
            outcome, title, records.get((outcome.key, frozenset((outcome.winner, outcome.loser))))
        )


def season_table(draws: list[Draw]) -> list[SeasonRow]:
    """A point for each match won by play or forfeit, and more for the honours."""
    rows: defaultdict[int, SeasonRow] = defaultdict(lambda: SeasonRow(0))
    for draw in (draw for draw in draws if draw.fixtures):
        for player in draw.event.entrants:
            rows[player].player = player
            rows[player].events += 1
        for outcome in filter(None, (fixture.outcome for fixture in draw.fixtures.values())):
            rows[outcome.winner].wins += 1
            rows[outcome.winner].points += 1
            rows[outcome.loser].losses += 1
        for title, player in draw.honours.items():
            rows[player].titles += title == "Winner"
            rows[player].points += _FOR_A_TITLE.get(title, 0)
    return sorted(rows.values(), key=lambda row: (-row.points, -row.titles, row.losses))
