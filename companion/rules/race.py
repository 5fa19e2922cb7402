"""A rough estimate of how a game would end, from the length of each side's race."""

from __future__ import annotations

import math
from statistics import NormalDist

from companion.rules.position import BAR, HOME, OFF, Position, Side, highest_point, opposite

_PIPS_A_ROLL = 49 / 6
_SPREAD = 0.45  # a race's standard deviation in rolls, for the root of those still to chance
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


def _fewest_rolls(distances: list[int]) -> int:
    return math.ceil(sum(math.ceil(distance / 6) for distance in distances) / 4)


def _most_rolls(distances: list[int]) -> int:
    """With 2-1 every time, the 2 being played where it is not wasted."""
    left, rolls = sorted(distances), 0
    while left:
        rolls += 1
        for die, index in (2, -1), (1, 0):
            if left:
                left[index] -= die
                left = sorted(distance for distance in left if distance > 0)
    return rolls


def in_contact(position: Position) -> bool:
    return highest_point(position.mover) > opposite(highest_point(position.opponent))


def chances(position: Position, on_roll: bool) -> tuple[float, float, float]:
    """That the position's mover wins a single game, a gammon and a backgammon."""
    own = _distances(position.mover, OFF)
    contact = in_contact(position)

    def finishes_before(task: list[int]) -> float:
        if not task or (not contact and _fewest_rolls(own) - on_roll >= _most_rolls(task)):
            return 0
        if not contact and _most_rolls(own) - on_roll < _fewest_rolls(task):
            return 1
        rolls, other = _usual_rolls(own), _usual_rolls(task)
        spread = _SPREAD * math.sqrt(rolls + other - 1.5) * (_CONTACT_SPREAD if contact else 1)
        return NormalDist(0, spread).cdf(other - rolls + on_roll - 0.5)

    win, gammon, backgammon = map(finishes_before, _tasks(position))
    return max(win - gammon, 0), max(gammon - backgammon, 0), backgammon
