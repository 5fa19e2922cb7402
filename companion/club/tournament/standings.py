"""The order of a Swiss event, a round robin, a division or a group."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

from companion.club.tournament.event import Event, Fixture
from companion.club.tournament.plan import EventFormat


@dataclass(frozen=True)
class StandingsRow:
    """`opponents` is the sum of their wins; `margin` is points won less points lost.

    `tie_break` is what settled the place of someone who is level on wins with another.
    """

    player: int
    wins: int
    losses: int
    opponents: int
    margin: int
    tie_break: str | None
    group: int


def standings(
    event: Event, players: Sequence[int], fixtures: Sequence[Fixture]
) -> list[StandingsRow]:
    swiss = event.plan.format is EventFormat.SWISS
    cut_short = {f.round for f in fixtures if event.ended and f.winner is None}
    void = cut_short if swiss else set()
    # Only a Swiss bye is a win. Of a Swiss round that was cut short only the losses count, so that
    # nobody passes a player whose match was not finished.
    decided = [f for f in fixtures if f.winner and (f.pair or (swiss and f.round not in void))]
    counted = [f for f in decided if not (event.evened and f.round in void)]
    losses = Counter(fixture.loser for fixture in decided)
    beaten: defaultdict[int, list[int]] = defaultdict(list)
    beaten_by: defaultdict[int, list[int]] = defaultdict(list)
    margins: Counter[int] = Counter()
    for fixture in counted:
        winner, loser = fixture.winner or 0, fixture.loser or 0
        beaten[winner].append(loser)
        beaten_by[loser].append(winner)
        if fixture.outcome and (score := fixture.outcome.score):
            margins.update({winner: score[0] - score[1], loser: score[1] - score[0]})
    by_play = Counter(fixture.winner for fixture in counted if fixture.was_played)
    opponents = {p: sum(len(beaten[o]) for o in beaten[p] + beaten_by[p]) for p in players}
    uneven = bool(cut_short) and event.evened
    # These have no round to go back to, so a loss weighs as much as a win.
    net = uneven and not swiss

    def split(tied: list[int], by: str | None = None) -> list[tuple[int, str | None]]:
        """Those still level after a split start again from the top, among themselves."""
        if len(tied) < 2:
            return [(player, by) for player in tied]
        among = set(tied)
        measures: dict[str | None, Callable[[int], int]] = {
            None: lambda p: len(beaten[p]) - losses[p] * net,
            "fewer losses": lambda p: -losses[p] * uneven,
            "opponents' wins": lambda p: opponents[p] * swiss,
            "head to head": lambda p: sum(other in among for other in beaten[p]),
            "points difference": margins.__getitem__,
            "matches won by play": by_play.__getitem__,
            "lot": lambda p: int.from_bytes(event.lot(f"tie {event.places.index(p)}")),
        }
        name, measure = next(item for item in measures.items() if len({*map(item[1], tied)}) > 1)
        parts = groupby(sorted(tied, key=measure, reverse=True), measure)
        return [placed for _, part in parts for placed in split(list(part), name)]

    group = fixtures[0].group if fixtures else 0
    return [
        StandingsRow(p, len(beaten[p]), losses[p], opponents[p], margins[p], by, group)
        for p, by in split(list(players))
    ]
