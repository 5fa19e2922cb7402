"""A rough estimate of how a game would end, from the length of each side's race."""

from __future__ import annotations

import math
from statistics import NormalDist

from companion.rules.position import BAR, HOME, OFF, Position, Side, highest_point, opposite

_PIPS_A_ROLL = 49 / 6
_SPREAD = 0.45  # of a race of n rolls in all, the standard deviation is this times the root of n
_CONTACT_SPREAD = 2.5  # times wider, while a hit may still change everything


def _distances(side: Side, goal: int) -> list[int]:
    """How far each checker has to go to reach that point or a lower one."""
    return [point - goal for point in range(goal + 1, BAR + 1) for _ in range(side[point])]


def _tasks(position: Position) -> list[list[int]]:
    """What the opponent must do to win, to save the gammon, and to save the backgammon."""
    side = position.opponent
    if side[OFF]:
        return [_distances(side, OFF), [], []]
    lowest = next(point for point in range(1, BAR + 1) if side[point])
    first_off = [*_distances(side, HOME), min(lowest, HOME)]
    return [_distances(side, OFF), first_off, _distances(side, opposite(HOME) - 1)]


def _usual_rolls(distances: list[int]) -> float:
    """By the effective pip count: pips and wastage, and at least a die for each checker."""
    wastage = min(3.7 + len(distances), 7.5)
    return max(sum(distances) + wastage, 7 * math.ceil(len(distances) / 2) + 1) / _PIPS_A_ROLL


def chances(position: Position, on_roll: bool) -> tuple[float, float, float]:
    """That the position's mover wins a single game, a gammon and a backgammon."""
    own = _usual_rolls(_distances(position.mover, OFF))
    contact = highest_point(position.mover) > opposite(highest_point(position.opponent))

    def finishes_before(task: list[int]) -> float:
        other = _usual_rolls(task)
        spread = _SPREAD * math.sqrt(own + other) * (_CONTACT_SPREAD if contact else 1)
        return NormalDist(0, spread).cdf(other - own + on_roll - 0.5) if task else 0

    win, gammon, backgammon = map(finishes_before, _tasks(position))
    return max(win - gammon, 0), max(gammon - backgammon, 0), backgammon


def largest_possible(position: Position, on_roll: bool) -> int:
    """The mover's largest win in a pure race, with the best rolls against the worst."""
    moves = sum(math.ceil(distance / 6) for distance in _distances(position.mover, OFF))
    replies = math.ceil(moves / 4) - on_roll
    # A roll of 2-1 moves three pips, and no more than two checkers.
    slowest = [max(math.ceil(sum(task) / 3), math.ceil(len(task) / 2)) for task in _tasks(position)]
    return 1 + sum(rolls > replies for rolls in slowest[1:])
