from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.rules import START, Position, Reason, Roll, find_fault
from companion.rules.plays import legal_results, moved
from tests.rules.test_plays import positions, rolls

ON_BAR = Position.of({25: 1, 13: 5, 6: 9}, {6: 15})
BLOT = Position.of({13: 5, 6: 10}, {17: 1, 6: 14})
ONE_DIE = Position.of({24: 1, 1: 14}, {12: 2, 2: 13})
BEARING_OFF = Position.of({6: 2, 3: 2}, {6: 15})
STRAGGLER = Position.of({13: 1, 6: 2, 3: 2}, {6: 15})


def after(position, *steps):
    for start, end in steps:
        position = moved(position, start, end)[0]
    return position


@pytest.mark.parametrize(
    ("before", "roll", "steps", "reason", "message", "points"),
    [
        (START, "64", [(24, 20), (8, 3)], Reason.WRONG_DISTANCE, "8/3 is 5 pips", {8, 3}),
        (START, "51", [(24, 19), (6, 5)], Reason.CLOSED_POINT, "19 point is closed", {19}),
        (START, "55", [(24, 14), (13, 3)], Reason.CLOSED_POINT, "19 point is closed", {19}),
        (ON_BAR, "21", [(13, 10)], Reason.MUST_ENTER, "from the bar first", {25, 13, 10}),
        (START, "31", [(8, 5)], Reason.DIE_UNPLAYED, "A 1 is still to play", {8, 5}),
        (ONE_DIE, "65", [(24, 19)], Reason.LARGER_DIE, "larger die, the 6", {24, 19}),
        (START, "22", [(6, 4)] * 5, Reason.TOO_MANY_MOVES, "Too many moves", {6, 4}),
        (START, "31", [(6, 9), (6, 5)], Reason.BACKWARDS, "6/9 moves backwards", {6, 9}),
        (STRAGGLER, "63", [(13, 7), (3, 0)], Reason.OFF_TOO_EARLY, "7 point not home", {7, 3}),
        (BEARING_OFF, "54", [(6, 1), (3, 0)], Reason.OFF_WRONG_POINT, "the 3 point", {6, 3}),
    ],
)
def test_the_reason_is_named_with_its_points(before, roll, steps, reason, message, points):
    fault = find_fault(before, after(before, *steps), Roll.parse(roll))
    assert (fault.reason, set(fault.points)) == (reason, points)
    assert message in fault.message


def test_a_hit_checker_may_not_stay_on_its_point():
    result = Position(after(BLOT, (13, 8), (6, 5)).mover, BLOT.opponent)
    fault = find_fault(BLOT, result, Roll(5, 1))
    assert (fault.reason, fault.points) == (Reason.HIT_LEFT, (8,))


def test_the_opponents_checkers_may_not_move():
    result = after(after(START, (8, 5), (6, 5)).swapped(), (13, 11)).swapped()
    fault = find_fault(START, result, Roll(3, 1))
    assert (fault.reason, fault.points) == (Reason.OPPONENT_MOVED, (14, 12))


@given(positions(), rolls, st.integers(0, 10**6))
def test_a_result_has_a_reason_exactly_when_it_is_illegal(position, roll, seed):
    rng, result = Random(seed), position
    for _ in range(rng.randint(0, 4)):
        if starts := [point for point in range(1, 26) if result.mover[point]]:
            start = rng.choice(starts)
            result = after(result, (start, min(max(start - rng.randint(-1, 6), 0), 24)))
    fault = find_fault(position, result, roll)
    assert (fault is None) == (result in legal_results(position, roll))
