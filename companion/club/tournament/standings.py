"""The order of a Swiss or round-robin event."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from companion.club.tournament.event import Event, Fixture
from companion.club.tournament.plan import EventFormat


@dataclass(frozen=True)
class StandingsRow:
    """`opponents` is the sum of their wins; `margin` is points won less points lost."""

    player: int
    wins: int
    losses: int
    opponents: int
    margin: int


def standings(event: Event, fixtures: Sequence[Fixture]) -> list[StandingsRow]:
    """By wins; then in a Swiss by opponents' wins; then matches among the tied, margin and lot."""
    swiss = event.plan.format is EventFormat.SWISS
    beaten: defaultdict[int, list[int]] = defaultdict(list)
    beaten_by: defaultdict[int, list[int]] = defaultdict(list)
    margins: Counter[int] = Counter()
    for fixture in fixtures:
        winner, loser = fixture.winner, fixture.loser
        if winner and loser is not None and (loser or swiss):
            beaten[winner].append(loser)
            beaten_by[loser].append(winner)
            if fixture.outcome and (score := fixture.outcome.score):
                margins.update({winner: score[0] - score[1], loser: score[1] - score[0]})
    rows = [
        StandingsRow(
            player,
            len(beaten[player]),
            len(beaten_by[player]),
            sum(len(beaten[other]) for other in beaten[player] + beaten_by[player]),
            margins[player],
        )
        for player in event.entrants
    ]

    def split(tied: list[StandingsRow], level: int = 0) -> list[StandingsRow]:
        among = {row.player for row in tied}
        measures = (
            lambda row: (row.wins, row.opponents * swiss),
            lambda row: sum(other in among for other in beaten[row.player]),
            lambda row: row.margin,
            lambda row: event.lot(f"tie {event.places.index(row.player)}"),
        )
        if len(tied) < 2:
            return tied
        groups = groupby(sorted(tied, key=measures[level], reverse=True), measures[level])
        parts = [list(group) for _, group in groups]
        # Those still level after a split start again from their own matches.
        return [row for part in parts for row in split(part, 1 if len(parts) > 1 else level + 1)]

    return split(rows) if event.places else []
