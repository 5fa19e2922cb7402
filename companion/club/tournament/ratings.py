"""The FIBS rating, which follows from the results alone, so that a correction reaches it."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

from companion.club.tournament.event import Outcome

FIRST_RATING = 1500.0


class Rating(NamedTuple):
    """`experience` is the sum of the lengths of the matches played."""

    points: float = FIRST_RATING
    experience: int = 0


def _ramp(experience: int) -> float:
    return 1 if experience >= 400 else 5 - experience / 100


def after_match(winner: Rating, loser: Rating, length: int) -> tuple[Rating, Rating]:
    root = math.sqrt(length)
    stake = 4 * root / (10 ** ((winner.points - loser.points) * root / 2000) + 1)
    return (
        Rating(winner.points + stake * _ramp(winner.experience), winner.experience + length),
        Rating(loser.points - stake * _ramp(loser.experience), loser.experience + length),
    )


class Step(NamedTuple):
    """One of a player's results, and their rating after it."""

    event: int
    outcome: Outcome
    rating: Rating


@dataclass(frozen=True)
class Ratings:
    """Each player's `steps` are in the order in which the results were entered."""

    first: Mapping[int, Rating] = field(default_factory=dict)
    outcomes: Mapping[int, Sequence[Outcome]] = field(default_factory=dict)
    steps: Mapping[int, Sequence[Step]] = field(default_factory=dict)

    def of(self, player: int) -> Rating:
        return steps[-1].rating if (steps := self.steps[player]) else self.first[player]

    def _earliest_change(
        self, first: Mapping[int, Rating], outcomes: Mapping[int, Sequence[Outcome]]
    ) -> float:
        restarted = (
            p for p, steps in self.steps.items() if steps and first.get(p) != self.first[p]
        )
        orders = [self.steps[player][0].outcome.order for player in restarted]
        for event in {*outcomes, *self.outcomes}:
            if (new := outcomes.get(event, ())) is not (old := self.outcomes.get(event, ())):
                orders += (outcome.order for outcome in {*new} ^ {*old})
        return min(orders, default=math.inf)

    def updated(
        self, first: Mapping[int, Rating], outcomes: Mapping[int, Sequence[Outcome]]
    ) -> Ratings:
        """For these starting ratings, and these results by event. Only what follows the earliest
        change is worked out again."""
        since, now = self._earliest_change(first, outcomes), {}
        steps: dict[int, Sequence[Step]] = {}
        for player, rating in first.items():
            old = self.steps.get(player, ())
            cut = bisect_left(old, since, key=lambda step: step.outcome.order)
            steps[player] = kept = old[:cut] if cut < len(old) else old
            now[player] = kept[-1].rating if kept else rating
        # A new result comes after all the others, and then only its own event need be read.
        only_new = all(steps.get(player) is old for player, old in self.steps.items())
        read = (e for e in outcomes if not only_new or outcomes[e] is not self.outcomes.get(e))
        due = [(o.order, e, o) for e in read for o in outcomes[e] if o.order >= since]
        added: defaultdict[int, list[Step]] = defaultdict(list)
        for _, event, outcome in sorted(due, key=itemgetter(0)):
            winner, loser = outcome.winner, outcome.loser
            if not outcome.forfeit:
                now[winner], now[loser] = after_match(now[winner], now[loser], outcome.length)
            added[winner].append(Step(event, outcome, now[winner]))
            added[loser].append(Step(event, outcome, now[loser]))
        steps |= {player: (*steps[player], *more) for player, more in added.items()}
        return Ratings(first, outcomes, steps)
