"""What virtual players choose to play: sensible moves, and illegal ones of every kind."""

from __future__ import annotations

from collections.abc import Callable
from random import Random

from companion.rules.faults import Reason, find_fault
from companion.rules.plays import Waive, legal_results, moved, orders, reachable
from companion.rules.position import BAR, HOME, OFF, Position, Roll, highest_point, opposite, pips
from companion.rules.race import in_contact

_POINT_WORTH = {3: 1.3, 4: 1.8, 5: 2.0, 6: 2.0, 7: 1.5, 8: 1.2}


def sensible_play(position: Position, roll: Roll, rng: Random) -> Position:
    """It makes points, hits and bears off, so that boards look like those of real games."""

    def worth(result: Position) -> float:
        points = result.mover[1:BAR]
        made = sum(_POINT_WORTH.get(p, 0.7) for p, count in enumerate(points, 1) if count >= 2)
        piled = sum(max(count - 4, 0) for count in points)
        buried = (2 * points[0] + points[1]) * (highest_point(result.mover) > HOME)
        gain = pips(result.opponent) / 6 + result.mover[OFF] * 3 + sum(points[:HOME]) * 0.2
        return made + gain - points.count(1) * 0.6 - piled * 0.6 - buried * 0.6 + rng.random() * 1.5

    return max(legal_results(position, roll), key=worth)


def _any_of(results: list[Position], rng: Random, otherwise: Position) -> Position:
    return rng.choice(results) if results else otherwise


def _carry(position: Position, rng: Random, end_of: Callable[[int], int]) -> Position:
    starts = [p for p in range(1, BAR + 1) if position.mover[p] and end_of(p) < BAR]
    return _any_of(
        [moved(position, start, max(end_of(start), OFF))[0] for start in starts], rng, position
    )


def _attempt(position: Position, roll: Roll, rng: Random) -> Position:
    """A slip of the kind that people make; it may happen to be legal."""
    result, dice = sensible_play(position, roll, rng), rng.choice(orders(roll))
    short = reachable(position, dice[:-1])[-1]
    short_of_one = rng.choice(list(short))
    waived = reachable(position, dice, rng.choice([Waive.CLOSED_POINTS, Waive.HIGHEST_FIRST]))[-1]
    miscount, anywhere = dice[-1] + rng.choice([-1, 1]), position
    for die in dice:
        anywhere = _carry(anywhere, rng, lambda start: start - die if start < BAR else BAR)  # noqa: B023
    slips = [
        short_of_one,
        rng.choice(list(waived)),
        anywhere,
        _carry(short_of_one, rng, lambda start: start - miscount),
        _carry(short_of_one, rng, lambda start: start + dice[-1]),
        _carry(result, rng, lambda start: start - dice[0]),
        Position(result.mover, position.opponent),
        _carry(
            result.swapped(), rng, lambda start: start - dice[0] if start > dice[0] else BAR
        ).swapped(),
    ]
    return rng.choice(slips)


def illegal_play(
    position: Position, roll: Roll, rng: Random, tries: int = 25
) -> tuple[Position, Reason] | None:
    """Each kind that those tries come upon is equally likely. Something is always moved."""
    found: dict[Reason, Position] = {}
    for _ in range(tries):
        result = _attempt(position, roll, rng)
        crowded = any(result.opponent[opposite(p)] > 1 for p in result.shared_points())
        fault = find_fault(position, result, roll)
        if fault and result != position and not result.win and not (crowded and rng.random() < 0.7):
            found.setdefault(fault.reason, result)
    if not found:
        return None
    reason = rng.choice(sorted(found))
    return found[reason], reason


def foregone_win(position: Position, rng: Random) -> int:
    """The size of the mover's win, the opponent being on roll, if ten trial races all give it."""
    if in_contact(position) or position.mover[OFF] < 9:
        return 0
    sizes = set()
    for _ in range(10):
        race, sign = position, 1
        while not race.win:
            race = sensible_play(race.swapped(), Roll(rng.randint(1, 6), rng.randint(1, 6)), rng)
            sign = -sign
        sizes.add(race.win * sign)
        if len(sizes) > 1 or sign < 0:
            return 0
    return sizes.pop()
