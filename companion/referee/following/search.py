"""From some histories to the likeliest of all that a few steps lead to."""

from __future__ import annotations

import math
from collections.abc import Iterable
from heapq import heapify, heappop, heappush
from itertools import count
from typing import NamedTuple

from companion.referee.following.blame import doubts_from
from companion.referee.following.cube_actions import cube_actions, cube_misfit
from companion.referee.following.history import History
from companion.referee.following.scene import Scene
from companion.referee.following.steps import Steps
from companion.referee.following.timing import Wait, wait_for

# How many histories are kept, and how much costlier than the best they may be. Slow steps are
# tried only from those that are near the best.
_MOST, _WITHIN, NEAR = 12, 11.5, 2.5
_NO_WAIT = Wait()


class Ranked(NamedTuple):
    """A history with all that it costs now, of which a part is `fixed` and a part is its `wait`."""

    cost: float
    history: History
    fixed: float
    wait: Wait

    @property
    def waited(self) -> float:
        return self.cost - self.fixed

    def at(self, scene: Scene) -> Ranked:
        cost = round(self.fixed + self.wait.at(scene), 6)
        return self if cost == self.cost else self._replace(cost=cost)


def search(steps: Steps, histories: Iterable[History], cube_moved: bool) -> tuple[Ranked, ...]:
    """The cheapest are tried first, and the best is given first."""
    scene, order = steps.scene, count()
    queue = [(history.cost, next(order), history, cube_moved) for history in histories]
    heapify(queue)
    found: list[Ranked] = []
    least, tried = math.inf, set[object]()
    while queue and queue[0][0] < least + _WITHIN:
        cost, _, history, may_call = heappop(queue)
        to_throw = history.throw is None and not history.won
        if not (to_throw and scene.throw(history.throws_used)):
            staying = history.paying(cube_misfit(history, scene.cube.last) if cube_moved else 0)
            wait = _NO_WAIT if history.throw is None else wait_for(history, scene)
            found.append(Ranked(0, staying, staying.cost + steps.to_stay(staying), wait).at(scene))
            least = min(least, found[-1].cost)
        if (state := history.state) not in tried:
            tried.add(state)
            for later in steps.after(history, least + _WITHIN - cost, cost < least + NEAR):
                heappush(queue, (later.cost, next(order), later, may_call))
            for later in cube_actions(history, scene, steps.terms) if may_call and to_throw else ():
                heappush(queue, (later.cost, next(order), later, False))
    return _kept(found)


def _kept(found: list[Ranked]) -> tuple[Ranked, ...]:
    """The cheapest of each state. What is dropped lives on as a doubt about what is kept."""
    kept: dict[object, Ranked] = {}
    ranked = sorted(found, key=lambda item: -item.cost)[::-1]  # of equals, the newer saw more
    for item in ranked:
        # However long ago a turn seemed to end, what is then uncovered may show how it did.
        if item.fixed + min(item.waited, _WITHIN - 1) > ranked[0].cost + _WITHIN:
            continue
        state, history = item.history.state, item.history
        if state not in kept and len(kept) < _MOST:
            kept[state] = item
            continue
        state = state if state in kept else next(iter(kept))
        other = kept[state].history
        if other.entries == history.entries:  # the same story, seen twice
            doubts = map(min, other.doubts, history.doubts)
        else:
            doubts = map(
                max, other.doubts, doubts_from(other, [(item.cost - kept[state].cost, history)])
            )
        kept[state] = kept[state]._replace(history=other._replace(doubts=tuple(doubts)))
    return tuple(kept.values())
