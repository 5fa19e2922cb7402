"""Why a result is not a legal play, in a player's words."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from companion.rules.notation import apparent_steps, fits_dice, notation
from companion.rules.plays import Step, Waive, legal_results, orders, reachable
from companion.rules.position import (
    BAR,
    HOME,
    OFF,
    Position,
    Roll,
    Side,
    highest_point,
    opposite,
    pips,
)


class Reason(StrEnum):
    WRONG_DISTANCE = "wrong-distance"
    CLOSED_POINT = "closed-point"
    MUST_ENTER = "must-enter"
    DIE_UNPLAYED = "die-unplayed"
    LARGER_DIE = "larger-die"
    TOO_MANY_MOVES = "too-many-moves"
    BACKWARDS = "backwards"
    OFF_TOO_EARLY = "off-too-early"
    OFF_WRONG_POINT = "off-wrong-point"
    HIT_LEFT = "hit-left"
    OPPONENT_MOVED = "opponent-moved"


@dataclass(frozen=True, slots=True)
class Fault:
    """`points` are the ones concerned, by the mover's numbering."""

    reason: Reason
    message: str
    points: tuple[int, ...]


def find_fault(before: Position, after: Position, roll: Roll) -> Fault | None:
    """None exactly when `after` is a legal result of the roll."""
    if after in legal_results(before, roll):
        return None
    steps = apparent_steps(before, after, roll)
    return (
        _landing_fault(before, after)
        or _opponent_fault(before, after, roll)
        or _direction_fault(after, steps)
        or _unfinished(before, after, roll, steps)
        or _waived_rule(before, after, roll)
        or _distance_fault(before, after, roll, steps)
    )


@lru_cache(maxsize=16)
def is_unfinished(before: Position, mover: Side, roll: Roll) -> bool:
    """Whether the mover's checkers stand as they might on the way through a play.

    Some may be in the hand, and count as borne off.
    """
    levels = [level for dice in orders(roll) for level in reachable(before, dice[:-1])]
    in_hand = mover[OFF] > before.mover[OFF] and highest_point(mover) > HOME
    return in_hand or any(
        all(due >= seen for due, seen in zip(part.mover[1:], mover[1:], strict=True))
        for level in levels
        for part in level
    )


def _touched(steps: Iterable[Step]) -> tuple[int, ...]:
    return tuple(sorted({point for step in steps for point in step[:2]}, reverse=True))


def _closed(point: int) -> Fault:
    return Fault(Reason.CLOSED_POINT, f"The {point} point is closed", (point,))


def _hit_left(point: int) -> Fault:
    return Fault(Reason.HIT_LEFT, f"Hit checker left on the {point} point", (point,))


def _landing_fault(before: Position, after: Position) -> Fault | None:
    for point in range(BAR - 1, OFF, -1):
        if after.mover[point] > before.mover[point]:
            if before.opponent[opposite(point)] >= 2:
                return _closed(point)
            if before.opponent[opposite(point)] and after.opponent[opposite(point)]:
                return _hit_left(point)
    return None


def _opponent_fault(before: Position, after: Position, roll: Roll) -> Fault | None:
    was, now = before.opponent, after.opponent
    changed = [p for p in range(BAR - 1, OFF, -1) if was[opposite(p)] != now[opposite(p)]]
    only_hits = was[OFF] == now[OFF] and all(
        (was[opposite(point)], now[opposite(point)]) == (1, 0) for point in changed
    )
    alike = [s for result, s in legal_results(before, roll).items() if result.mover == after.mover]
    if only_hits and alike:
        # The mover's own checkers are where a legal play puts them, so the hits are wrong.
        hits = ({step.end for step in steps if step.hit} for steps in alike)
        due = min(hits, key=lambda points: len(points ^ set(changed)))
        if missed := due - set(changed):
            return _hit_left(max(missed))
        changed = sorted(set(changed) - due, reverse=True)
    elif only_hits and (before.mover != after.mover or not changed):
        return None
    left = [point for point in changed if now[opposite(point)] < was[opposite(point)]]
    came = [point for point in changed if point not in left]
    if left:
        where = f"from the {left[0]} point" + (f" to the {came[0]}" if came else "")
    else:
        where = f"to the {came[0]} point" if came else "on or off the bar"
    return Fault(Reason.OPPONENT_MOVED, f"Opponent's checker moved {where}", tuple(changed))


def _direction_fault(after: Position, steps: list[Step]) -> Fault | None:
    if backwards := [step for step in steps if step.end > step.start]:
        message = f"{notation(backwards[:1])} moves backwards"
        return Fault(Reason.BACKWARDS, message, _touched(backwards))
    if after.mover[BAR] and (others := [step for step in steps if step.start != BAR]):
        return Fault(Reason.MUST_ENTER, "Enter from the bar first", (BAR, *_touched(others)))
    rearmost = highest_point(after.mover)
    if rearmost > HOME and (off := [step for step in steps if step.end == OFF]):
        message = f"Borne off too early: {rearmost} point not home"
        return Fault(Reason.OFF_TOO_EARLY, message, (rearmost, off[0].start))
    return None


def _unfinished(before: Position, after: Position, roll: Roll, steps: list[Step]) -> Fault | None:
    playable = len(next(iter(legal_results(before, roll).values())))
    for dice in orders(roll):
        for played, level in enumerate(reachable(before, dice)):
            if after not in level:
                continue
            if played == playable:
                return Fault(
                    Reason.LARGER_DIE, f"Play the larger die, the {roll.high}", _touched(steps)
                )
            if played == 0:
                message = f"Nothing was moved, but {roll.high}-{roll.low} has a play"
                return Fault(Reason.DIE_UNPLAYED, message, ())
            left = playable - played
            what = f"A {dice[played]} is" if left == 1 else f"{left} more {roll.high}s are"
            return Fault(Reason.DIE_UNPLAYED, f"{what} still to play", _touched(steps))
    return None


def _route(before: Position, after: Position, roll: Roll, waive: Waive) -> tuple[Step, ...]:
    for dice in orders(roll):
        for level in reachable(before, dice, waive):
            if after in level:
                return level[after]
    return ()


def _waived_rule(before: Position, after: Position, roll: Roll) -> Fault | None:
    for step in _route(before, after, roll, Waive.CLOSED_POINTS):
        if step.end != OFF and before.opponent[opposite(step.end)] >= 2:
            return _closed(step.end)
    if after.mover[OFF] > before.mover[OFF]:
        off = [s for s in _route(before, after, roll, Waive.HIGHEST_FIRST) if s.end == OFF]
        if off:
            lowest, rearmost = min(off).start, highest_point(after.mover)
            message = f"Cannot bear off from the {lowest} point"
            return Fault(Reason.OFF_WRONG_POINT, message, (lowest, rearmost))
    return None


def _distance_fault(before: Position, after: Position, roll: Roll, steps: list[Step]) -> Fault:
    dice = f"{roll.high}-{roll.low}"
    odd = [step for step in steps if not fits_dice(step, roll)]
    surplus = pips(before.mover) - pips(after.mover) - sum(roll.dice)
    if len(steps) > len(roll.dice) or (not odd and surplus > 0 and roll.high == roll.low):
        return Fault(Reason.TOO_MANY_MOVES, f"Too many moves for {dice}", _touched(steps))
    if odd and odd[0].end == OFF:
        message = f"{dice} cannot bear off from the {odd[0].start} point"
        return Fault(Reason.OFF_WRONG_POINT, message, (odd[0].start,))
    if odd:
        distance = odd[0].start - odd[0].end
        message = f"{notation(odd[:1])} is {distance} pip{'s' * (distance > 1)}, the roll is {dice}"
        return Fault(Reason.WRONG_DISTANCE, message, _touched(odd))
    return Fault(Reason.WRONG_DISTANCE, f"{notation(steps)} does not fit {dice}", _touched(steps))
