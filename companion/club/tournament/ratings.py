"""The FIBS rating, which follows from the results alone, so that a correction reaches it."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from companion.club.tournament.event import Outcome

FIRST_RATING = 1500.0


class Rating(NamedTuple):
    """`experience` is the sum of the lengths of the matches played."""

    points: float = FIRST_RATING
    experience: int = 0


def _ramp(experience: int) -> float:
    return 1 if experience >= 400 else 5 - experience / 100


def _stake(lead: float, length: int) -> float:
    """What a winner who was rated that much higher gains, before any ramp."""
    root = math.sqrt(length)
    return 4 * root / (math.pow(10, lead * root / 2000) + 1)


class Step(NamedTuple):
    """One of a player's results, and their rating after it."""

    event: int
    outcome: Outcome
    rating: Rating


_Result: TypeAlias = tuple[int, int, Outcome]  # its order, its event, and itself


@dataclass(frozen=True)
class Steps:
    """A player's, as columns of plain numbers: a correction may have years to work out again.

    `points` and `experience` begin with the starting rating's, and so are one longer.
    """

    results: list[_Result]
    points: list[float]
    experience: list[int]

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, index: int) -> Step:
        (_, event, outcome), after = self.results[index], index + 1 if index >= 0 else index
        return Step(event, outcome, Rating(self.points[after], self.experience[after]))

    def __iter__(self) -> Iterator[Step]:
        return map(self.__getitem__, range(len(self)))

    def before(self, order: float, first: Rating) -> Steps:
        cut = bisect_left(self.results, order, key=itemgetter(0))
        points, experience = self.points[1 : cut + 1], self.experience[1 : cut + 1]
        return Steps(self.results[:cut], [first.points, *points], [first.experience, *experience])


_NO_STEPS = Steps([], [], [])


@dataclass(frozen=True)
class Ratings:
    """Each player's `steps` are in the order in which the results were entered."""

    first: Mapping[int, Rating] = field(default_factory=dict)
    outcomes: Mapping[int, Sequence[Outcome]] = field(default_factory=dict)
    steps: Mapping[int, Steps] = field(default_factory=dict)
    results: Sequence[_Result] = ()
    unrated: frozenset[int] = frozenset()

    def of(self, player: int) -> Rating:
        return steps[-1].rating if (steps := self.steps[player]) else self.first[player]

    def _earliest_change(
        self,
        first: Mapping[int, Rating],
        outcomes: Mapping[int, Sequence[Outcome]],
        unrated: frozenset[int],
    ) -> float:
        restarted = (
            p for p, steps in self.steps.items() if steps and first.get(p) != self.first[p]
        )
        orders = [self.steps[player][0].outcome.order for player in restarted]
        for event in {*outcomes, *self.outcomes}:
            if (new := outcomes.get(event, ())) is not (old := self.outcomes.get(event, ())):
                orders += (outcome.order for outcome in {*new} ^ {*old})
        orders += (o.order for event in unrated ^ self.unrated for o in outcomes.get(event, ()))
        return min(orders, default=math.inf)

    def updated(
        self,
        first: Mapping[int, Rating],
        outcomes: Mapping[int, Sequence[Outcome]],
        unrated: frozenset[int] = frozenset(),
    ) -> Ratings:
        """For these starting ratings, and these results by event, of which some are `unrated`.

        Only what follows the earliest change is worked out again.
        """
        since = self._earliest_change(first, outcomes, unrated)
        steps = {p: self.steps.get(p, _NO_STEPS).before(since, start) for p, start in first.items()}
        # Those of the events that are as they were are in order already, so this sorts quickly.
        same = {event for event, held in outcomes.items() if held is self.outcomes.get(event)}
        cut = bisect_left(self.results, since, key=itemgetter(0))
        due = [result for result in self.results[cut:] if result[1] in same]
        due += [(o.order, e, o) for e in outcomes if e not in same for o in outcomes[e]]
        due.sort(key=itemgetter(0))
        due = due[bisect_left(due, since, key=itemgetter(0)) :]
        columns = {p: (own.results, own.points, own.experience) for p, own in steps.items()}
        for result in due:
            outcome = result[2]
            wins, winners_points, winners_experience = columns[outcome.winner]
            losses, losers_points, losers_experience = columns[outcome.loser]
            length = 0 if outcome.forfeit or result[1] in unrated else outcome.length
            stake = _stake(winners_points[-1] - losers_points[-1], length)
            wins.append(result)
            winners_points.append(winners_points[-1] + stake * _ramp(winners_experience[-1]))
            winners_experience.append(winners_experience[-1] + length)
            losses.append(result)
            losers_points.append(losers_points[-1] - stake * _ramp(losers_experience[-1]))
            losers_experience.append(losers_experience[-1] + length)
        return Ratings(first, outcomes, steps, [*self.results[:cut], *due], unrated)
