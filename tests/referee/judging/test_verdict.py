from dataclasses import replace
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from companion.referee.judging.verdict import Doubt, Verdict, judge
from companion.referee.reading import Reading
from companion.rules import START, Position, Reason, Roll
from companion.rules.plays import legal_results
from companion.simulation.tactics import illegal_play
from tests.rules.test_faults import BLOT, after
from tests.rules.test_plays import positions, rolls
from tests.support.desk import SEATING_OF_A as SEAT
from tests.support.desk import reading_of

seeds = st.integers(0, 10**6)


def judged(before, roll, shown, shown_before=None):
    return judge(before, roll, reading_of(shown, SEAT, shown_before or before), SEAT)


def without(position, point, count=1):
    """As it looks with some of the mover's checkers out of sight."""
    return after(position, *[(point, 0)] * count)


@given(positions(), rolls, seeds)
def test_a_legal_play_in_plain_view_is_found(position, roll, seed):
    result = Random(seed).choice(list(legal_results(position, roll)))
    judgement = judged(position, roll, result)
    assert (judgement.verdict, judgement.result) == (Verdict.LEGAL, result)


@given(positions(), rolls, seeds)
def test_an_illegal_play_in_plain_view_is_never_called_legal(position, roll, seed):
    if slip := illegal_play(position, roll, Random(seed)):
        assert judged(position, roll, slip[0]).verdict is not Verdict.LEGAL


@given(positions(), rolls, seeds)
def test_missing_one_checker_on_a_point_that_the_play_touched_is_no_accusation(
    position, roll, seed
):
    rng = Random(seed)
    result = rng.choice(list(legal_results(position, roll)))
    for point in (p for p in range(1, 25) if 0 < result.mover[p] != position.mover[p]):
        places = reading_of(without(result, point), SEAT, position).places
        reading = Reading(tuple(replace(place, unchanged=False) for place in places))
        assert judge(position, roll, reading, SEAT).verdict is not Verdict.ILLEGAL


@given(st.integers(1, 24), st.integers(0, 1))
def test_one_phantom_does_not_disturb_a_legal_play(point, colour):
    result = after(START, (8, 5), (6, 5))
    places = list(reading_of(result, SEAT, START).places)
    place = places[SEAT.place(point)]
    chances = [*place.chances]
    chances[colour] += (1.0,)
    places[SEAT.place(point)] = replace(place, chances=tuple(chances), unchanged=False)
    judgement = judge(START, Roll(3, 1), Reading(tuple(places)), SEAT)
    assert judgement.result == result
    assert judgement.verdict is not Verdict.ILLEGAL


def test_a_checker_put_on_a_second_layer_is_unsure_with_no_prompt():
    result = after(START, (13, 6))
    judgement = judged(START, Roll(4, 3), without(result, 6))
    assert (judgement.doubt, judgement.result) == (Doubt.STACK, result)


def test_a_second_layer_that_the_play_leaves_alone_is_no_doubt():
    before = Position.of({6: 2, 5: 2, 1: 8}, {6: 15})
    result = after(before, (6, 0), (5, 0))
    judgement = judged(before, Roll(6, 5), without(result, 1, 3), without(before, 1, 3))
    assert (judgement.verdict, judgement.result) == (Verdict.LEGAL, result)


def test_a_second_layer_that_was_handled_for_no_reason_is_not_silently_legal():
    before = Position.of({6: 2, 5: 2, 1: 8}, {6: 15})
    shown = without(after(before, (6, 0), (5, 0)), 1, 3)
    places = list(reading_of(shown, SEAT, without(before, 1, 3)).places)
    places[SEAT.place(1)] = replace(places[SEAT.place(1)], unchanged=False, rest_unchanged=True)
    assert judge(before, Roll(6, 5), Reading(tuple(places)), SEAT).doubt is Doubt.STACK


def test_a_move_from_one_second_layer_to_another_is_not_taken_for_no_move():
    before = Position.of({2: 7, 1: 5, 23: 1}, {1: 2, 3: 3, 4: 3, 5: 2, 6: 2, 7: 2})
    shown = without(before, 2, 2)
    assert judged(before, Roll(4, 1), shown, shown).doubt is Doubt.STACK


def test_a_hit_checker_beside_the_board_counts_as_on_the_bar():
    result = after(BLOT, (13, 8), (6, 5))
    judgement = judged(BLOT, Roll(5, 1), without(result.swapped(), 25).swapped())
    assert (judgement.verdict, judgement.result, judgement.beside_board) == (
        Verdict.LEGAL,
        result,
        True,
    )


def test_a_hit_checker_left_on_its_point_is_illegal():
    shown = Position(after(BLOT, (13, 8), (6, 5)).mover, BLOT.opponent)
    assert judged(BLOT, Roll(5, 1), shown).fault.reason is Reason.HIT_LEFT


def test_a_checker_taken_off_early_is_illegal_when_its_landing_places_look_untouched():
    before = Position.of({13: 1, 6: 2, 3: 2}, {6: 4})
    judgement = judged(before, Roll(6, 3), after(before, (13, 7), (3, 0)))
    assert (judgement.verdict, judgement.fault.reason) == (Verdict.ILLEGAL, Reason.OFF_TOO_EARLY)
