"""Looking back: the seasons, and their tables."""

from __future__ import annotations

import datetime
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from companion.club.names import alphabetical
from companion.club.server.snapshot import Snapshot
from companion.club.tournament.draw import Draw
from companion.club.tournament.scoring import Scoring


@dataclass
class SeasonRow:
    player: int = 0
    name: str = ""
    events: int = 0
    titles: int = 0
    wins: int = 0
    losses: int = 0
    points: int = 0
    last_played: datetime.date | None = None


def _events_by_season(club: Snapshot) -> dict[str, list[Draw]]:
    found = defaultdict(list)
    for draw in club.draws.values():
        if not draw.is_friendly and draw.event.places:
            found[draw.plan.season_name].append(draw)
    return found


def _named_spans(club: Snapshot) -> dict[str, tuple[datetime.date, datetime.date]]:
    """Each lasts from its first event until the next season begins; the first from the outset."""
    seasons = _events_by_season(club)
    starts = {name: min(draw.plan.date for draw in draws) for name, draws in seasons.items()}
    spans = {}
    for name, draws in seasons.items():
        if any(draw.plan.season for draw in draws):
            last = max(max(draw.last_played or draw.plan.date, draw.plan.date) for draw in draws)
            end = min(
                (start for start in starts.values() if start > last), default=datetime.date.max
            )
            first = starts[name] == min(starts.values())
            spans[name] = datetime.date.min if first else starts[name], end
    return spans


def _seasons_of(draw: Draw, spans: Mapping[str, tuple[datetime.date, datetime.date]]) -> list[str]:
    """A day's friendly matches are in their year, and in each named season then under way."""
    date = draw.plan.date
    during = (
        name for name, (start, end) in spans.items() if draw.is_friendly and start <= date < end
    )
    return [*during, draw.plan.season_name]


def season_names(club: Snapshot) -> list[str]:
    """The one in which an event was last played first, and then those still to come.

    A year that has only friendly matches, which no other season holds, comes last.
    """
    draws = [draw for draw in club.draws.values() if not draw.is_friendly]
    draws.sort(
        key=lambda d: (bool(d.last_played), d.plan.date <= club.today, d.last_played or d.plan.date)
    )
    spans = _named_spans(club)
    friendly = (d for d in club.draws.values() if d.is_friendly and d.event.outcomes)
    others = [_seasons_of(draw, spans)[0] for draw in friendly]
    return list(dict.fromkeys([*(draw.plan.season_name for draw in draws[::-1]), *others[::-1]]))


def season_draws(club: Snapshot, name: str) -> dict[int, Draw]:
    """Its events that have been drawn, by date."""
    spans = _named_spans(club)
    found = ((n, d) for n, d in club.draws.items() if name in _seasons_of(d, spans) and d.fixtures)
    return dict(sorted(found, key=lambda item: item[1].plan.date))


def scoring_of(club: Snapshot, name: str) -> Scoring:
    return club.scorings.get(name) or Scoring()


def season_table(club: Snapshot, name: str) -> list[SeasonRow]:
    """Friendly matches and doubles are not in it."""
    rows: defaultdict[int, SeasonRow] = defaultdict(SeasonRow)
    for draw in season_draws(club, name).values():
        if draw.is_friendly or draw.plan.doubles:
            continue
        for player in draw.event.entrants:
            rows[player].events += 1
        for outcome in filter(None, (fixture.outcome for fixture in draw.fixtures.values())):
            winner, loser, date = rows[outcome.winner], rows[outcome.loser], draw.date_of(outcome)
            winner.wins += 1
            loser.losses += 1
            for row in winner, loser:
                row.last_played = max(row.last_played or date, date)
        for player in draw.winners:
            rows[player].titles += 1
        for player, points in scoring_of(club, name).points(draw).items():
            rows[player].points += points
    for player, row in rows.items():
        row.player, row.name = player, club.names[player]
    by_name = sorted(rows.values(), key=lambda row: alphabetical(row.name))
    return sorted(by_name, key=lambda row: (-row.points, -row.titles, row.losses))
