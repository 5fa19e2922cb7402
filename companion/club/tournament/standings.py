"""The order of a Swiss event, a round robin, a division or a group."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from companion.club.tournament.event import Event, Fixture
from companion.club.tournament.formats.lives import lives_left
from companion.club.tournament.plan import EventFormat


@dataclass(frozen=True)
class StandingsRow:
    """`opponents` is the sum of their wins; `margin` is points won less points lost.

    `tie_break` is what settled the `place` of someone who is level on wins with another, and
    `tie_value` is their number by it. `lives` are those left, in a Swiss that has them.
    """

    player: int
    wins: int
    losses: int
    opponents: int
    margin: int
    tie_break: str | None
    group: int
    place: int
    tie_value: int | None = None
    lives: int | None = None


class _Split(NamedTuple):
    players: list[int]
    by: str | None = None
    value: int | None = None


def standings(
    event: Event, players: Sequence[int], fixtures: Sequence[Fixture]
) -> list[StandingsRow]:
    swiss = event.plan.format is EventFormat.SWISS
    cut_short = {f.round for f in fixtures if event.ended and f.winner is None}
    void = cut_short if event.plan.by_rounds else set()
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

    lives = lives_left(event, fixtures) if event.plan.lives else {}
    standing = {player for player, left in lives.items() if left and player not in event.withdrawn}
    # Second is whoever lasted longest of the others. One who left with a life outlasts that round.
    lasted = {p: (f.round, lives[p] > 0) for f in fixtures for p in f.players if p and p in lives}
    longest = max((lasted[p] for p in lasted.keys() - standing), default=None)
    finalists = {p for p in lasted if lasted[p] == longest and len(standing) == 1}
    drawn = {player: at for at, player in enumerate(event.places)}
    # The groups before a knock-out must send on so many and no more.
    shares = event.plan.shared and event.plan.format is not EventFormat.GROUPS

    def split(level: _Split) -> list[_Split]:
        """Those still level after a split start again from the top, among themselves."""
        tied, among = level.players, set(level.players)
        scores: list[Callable[[int], int]] = [
            lambda p: 1 + lives[p] if p in standing else p in finalists,
            lambda p: len(beaten[p]) - losses[p] * net,
        ]
        tie_breaks: dict[str, Callable[[int], int]] = {
            "fewer losses": lambda p: -losses[p] * uneven,
            "opponents' wins": lambda p: opponents[p] * swiss,
            "head to head": lambda p: sum(other in among for other in beaten[p]),
            "points difference": margins.__getitem__,
            "matches won by play": by_play.__getitem__,
            "lot": lambda p: int.from_bytes(event.lot(f"tie {drawn[p]}")),
        }
        measures = [*((None, score) for score in scores), *(() if shares else tie_breaks.items())]
        for name, measure in measures if len(tied) > 1 else ():
            if len({*map(measure, tied)}) > 1:
                parts = groupby(sorted(tied, key=measure, reverse=True), measure)
                told = name not in (None, "lot", "fewer losses")
                levels = (_Split([*part], name, value if told else None) for value, part in parts)
                return [placed for part in levels for placed in split(part)]
        return [level]

    group, rows = fixtures[0].group if fixtures else 0, list[StandingsRow]()
    for equals, by, value in split(_Split(list(players))):
        place = len(rows) + 1
        for p in equals:
            record = len(beaten[p]), losses[p], opponents[p], margins[p]
            rows.append(StandingsRow(p, *record, by, group, place, value, lives.get(p)))
    return rows
