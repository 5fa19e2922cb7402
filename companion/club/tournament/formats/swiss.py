"""Swiss pairing by maximum-weight matching.

The bye goes to the lowest score among those who have had fewest. After that, in order of
importance: no repeated meeting, and equal scores.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, groupby
from random import Random

import networkx

from companion.club.tournament.event import BYE, Event, Fixture, Pair

_REPEAT, _SCORE = 10**12, 10**6  # costs; the rest is below both
_LOOK_AHEAD, _TRIES = 4, 25
_MATCHED = 8  # of each score, so many are left for the matching, which is slow in a large field


def _cheapest(edges: Iterable[Pair], cost: Callable[[int, int], int]) -> list[Pair]:
    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_weighted_edges_from((one, other, -cost(one, other)) for one, other in edges)
    return list(networkx.max_weight_matching(graph, maxcardinality=True))


def _leaves_room(unmet: list[Pair], taken: list[Pair], rounds: int, rng: Random) -> bool:
    """Whether that many more rounds can be found with no repeat."""
    for _ in range(3):
        left, pairs = unmet, taken
        for _ in range(rounds):
            used = set(map(frozenset, pairs))
            left = [pair for pair in left if frozenset(pair) not in used]
            if len(pairs := _cheapest(left, lambda *_: rng.randrange(9))) < len(taken):
                break
        else:
            return True
    return False


class _Round:
    def __init__(self, event: Event, played: Sequence[Fixture]) -> None:
        self._number = number = len(event.pairings) + 1
        self._to_come = event.swiss_rounds - number
        self._rng = Random(event.lot(f"round {number}"))
        self._wins = Counter(fixture.winner for fixture in played)
        self._met = Counter(frozenset(f.players) for f in played)
        self._unearned = Counter(f.winner for f in played if not f.outcome or f.outcome.forfeit)
        self._appearances = Counter(player for f in played for player in f.players)
        present = [player for player in event.places if player not in event.withdrawn]
        self._ranked = sorted(present, key=lambda player: -self._wins[player])

    def _times_met(self, one: int, other: int) -> int:
        return self._met[frozenset((one, other))]

    def _cost(self, one: int, other: int) -> int:
        wins = self._wins
        if other == BYE:
            had_rest = self._unearned[one] + self._number - 1 - self._appearances[one]
            return 4 * had_rest * _SCORE + self._rng.randrange(1000)
        gap = (wins[one] - wins[other]) ** 2
        return self._times_met(one, other) * _REPEAT + gap * _SCORE + self._rng.randrange(1000)

    def _claims_to_the_bye(self) -> list[int]:
        if not len(self._ranked) % 2:
            return []
        claims = {p: (self._times_met(p, BYE), self._wins[p]) for p in self._ranked}
        best = min(claims.values())
        return [player for player in self._ranked if claims[player] == best]

    def _edges(self, ranked: list[int], reach: int) -> list[Pair]:
        edges = [(p, q) for at, p in enumerate(ranked, 1) for q in ranked[at : at + reach]]
        return edges + [(player, BYE) for player in self._claims_to_the_bye() if player in ranked]

    def _easy_pairs(self, keeping: int) -> list[Pair]:
        """Equals who have not met, by lot, until so many of each score are left."""
        claims = sorted(self._claims_to_the_bye(), key=lambda player: self._cost(player, BYE))
        pairs: list[Pair] = []
        for _, equals in groupby(self._ranked, self._wins.__getitem__):
            left = [player for player in equals if player not in claims[:1]]
            self._rng.shuffle(left)
            while len(left) > keeping:
                one = left.pop()
                if other := next((p for p in left if not self._times_met(one, p)), None):
                    left.remove(other)
                    pairs.append((one, other))
        return pairs

    def _repeats(self, pairs: list[Pair]) -> bool:
        return any(BYE not in pair and self._times_met(*pair) for pair in pairs)

    def _best(self) -> list[Pair]:
        for keeping in _MATCHED, 4 * _MATCHED, len(self._ranked):
            pairs = self._easy_pairs(keeping)
            taken = {player for pair in pairs for player in pair}
            rest = [player for player in self._ranked if player not in taken]
            pairs += _cheapest(self._edges(rest, reach=2 * keeping + 2), self._cost)
            if not self._repeats(pairs):
                break
        return pairs

    def _with_room_for_later_rounds(self, best: list[Pair]) -> list[Pair]:
        """Past half of a round robin, one round can leave the next with no fresh pairing."""
        field = self._ranked + [BYE] * (len(self._ranked) % 2)
        ahead = min(self._to_come, len(field) - 1 - self._number, _LOOK_AHEAD)
        if ahead <= 0 or self._number + ahead <= len(field) // 2:
            return best
        unmet = [(p, q) for p, q in combinations(field, 2) if not self._times_met(p, q)]
        pairs = best
        for attempt in range(1, _TRIES):
            if not self._repeats(pairs) and _leaves_room(unmet, pairs, ahead, self._rng):
                return pairs

            def blurred(one: int, other: int, blur: int = attempt * _SCORE) -> int:
                return self._cost(one, other) + self._rng.randrange(blur)

            pairs = _cheapest(self._edges(self._ranked, len(field)), blurred)
        return best

    def pairs(self) -> tuple[Pair, ...]:
        ranked, half = self._ranked, len(self._ranked) // 2
        if self._number == 1:  # the top half of the draw meets the bottom half
            last = [(ranked[-1], BYE)] * (len(ranked) % 2)
            return (*zip(ranked[:half], ranked[half:], strict=False), *last)
        place = {player: at for at, player in enumerate([*ranked, BYE])}
        chosen = self._with_room_for_later_rounds(self._best())
        ordered = [(p, q) if place[p] < place[q] else (q, p) for p, q in chosen]
        return tuple(sorted(ordered, key=lambda pair: (BYE in pair, place[pair[0]])))


def next_round(event: Event, played: Sequence[Fixture]) -> tuple[Pair, ...]:
    return _Round(event, played).pairs()
