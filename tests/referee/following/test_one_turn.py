"""The verdict on one turn. Most of these are ways in which a legal move can look illegal."""

from dataclasses import replace
from random import Random
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.referee.following.decoder import Decoder
from companion.referee.following.one_turn import decode_turn
from companion.referee.reading import BAR_PLACE, MOST_GAINED, NOTHING_SEEN, Reading
from companion.referee.watching.verdicts import point_to_mend
from companion.rules import START, Position, Reason, Roll, find_fault
from companion.rules.match import Standing
from companion.rules.plays import legal_results
from companion.rules.position import BAR
from companion.simulation.tactics import illegal_play
from tests.rules.test_faults import BLOT, after
from tests.rules.test_plays import positions, rolls
from tests.support.desk import SEATING_OF_A as SEAT
from tests.support.desk import reading_of

seeds = st.integers(0, 10**6)
LEGAL, ILLEGAL, UNSURE = "legal", "illegal", "unsure"
OPEN = Position.of({24: 2, 13: 4, 11: 2, 8: 3, 6: 4}, {24: 2, 13: 4, 11: 2, 8: 3, 6: 4})
PLAYED, SLIPPED = after(OPEN, (8, 5), (6, 5)), after(OPEN, (8, 4), (6, 5))


class Judged(NamedTuple):
    verdict: str
    result: Position | None
    decoder: Decoder

    @property
    def reason(self):
        (turn,) = self.decoder.entries
        return find_fault(*self.decoder.positions_of(turn), turn.roll).reason

    @property
    def prompt(self):
        return point_to_mend(self.decoder, self.decoder.entries[0])


def judge(before, roll, reading, shown_before=None, hidden_before=()):
    """The mover's points that were `hidden_before` the turn are known only from the record."""
    first = list(reading_of(shown_before or before, SEAT).places)
    for point in hidden_before:
        first[SEAT.place(point)] = NOTHING_SEEN.places[0]
    decoder = decode_turn(before, roll, Reading(tuple(first)), reading, SEAT)
    for turn in decoder.entries:
        sure = turn.standing in (Standing.LEGAL, Standing.ILLEGAL)
        return Judged(turn.standing.value if sure else UNSURE, turn.after, decoder)
    return Judged(UNSURE, None, decoder)


def judged(before, roll, shown, shown_before=None):
    return judge(before, roll, reading_of(shown, SEAT, shown_before or before), shown_before)


def without(position, point, count=1):
    """As it looks with some of the mover's checkers out of sight."""
    return after(position, *[(point, 0)] * count)


def altered(shown, before=OPEN, **points):
    """`p5={"covered": True}` alters the mover's 5 point; `own` gives the mover's chances there."""
    places = list(reading_of(shown, SEAT, before).places)
    for name, changes in points.items():
        index, changes = SEAT.place(int(name[1:])), {"unchanged": False} | changes
        chances = changes.pop("own", places[index].chances[0]), places[index].chances[1]
        places[index] = replace(places[index], chances=chances, **changes)
    return Reading(tuple(places))


def touched(*points):
    return {f"p{point}": {"rest_unchanged": False} for point in points}


def compared(shown, shown_before, gains):
    """With a close look at the full rows on those points, which is wrong one time in 10,000."""
    places = list(reading_of(shown, SEAT, shown_before).places)
    for point, gain in gains.items():
        gained = tuple(1 if n == gain else 0.0001 for n in range(-MOST_GAINED, MOST_GAINED + 1))
        places[SEAT.place(point)] = replace(places[SEAT.place(point)], gained=gained)
    return Reading(tuple(places))


@given(positions(), rolls, seeds)
def test_a_legal_play_in_plain_view_is_found(position, roll, seed):
    result = Random(seed).choice(list(legal_results(position, roll)))
    assert judged(position, roll, result)[:2] == (LEGAL, result)


@given(positions(), rolls, seeds)
def test_an_illegal_play_in_plain_view_is_accused_unless_a_stack_could_hide_it(
    position, roll, seed
):
    if slip := illegal_play(position, roll, Random(seed)):
        shown, reason = slip
        judgement = judged(position, roll, shown)
        assert judgement.verdict != LEGAL
        sides = position.mover, position.opponent, shown.mover, shown.opponent
        # A checker that seems borne off might be unseen on a point that the play touched.
        vanished = shown.mover[0] > position.mover[0] and judgement.verdict == UNSURE
        if max(count for side in sides for count in side[1:]) < 5 and not vanished:
            assert (judgement.verdict, judgement.reason) == (ILLEGAL, reason)
            assert judgement.result == (None if shown.shared_points() else shown)


@given(positions(), rolls, seeds)
def test_missing_one_checker_on_a_point_that_the_play_touched_is_no_accusation(
    position, roll, seed
):
    result = Random(seed).choice(list(legal_results(position, roll)))
    for point in (p for p in range(1, 25) if 0 < result.mover[p] != position.mover[p]):
        places = reading_of(without(result, point), SEAT, position).places
        # Its pixels are still there, and no piece that is seen explains them.
        reading = Reading(tuple(replace(p, unchanged=False, rest_unchanged=False) for p in places))
        assert judge(position, roll, reading).verdict != ILLEGAL


@given(st.integers(1, 24), st.integers(0, 1))
def test_one_phantom_does_not_disturb_a_legal_play(point, colour):
    result = after(START, (8, 5), (6, 5))
    places = list(reading_of(result, SEAT, START).places)
    place = places[SEAT.place(point)]
    chances = [*place.chances]
    chances[colour] += (1.0,)
    places[SEAT.place(point)] = replace(place, chances=tuple(chances), unchanged=False)
    judgement = judge(START, Roll(3, 1), Reading(tuple(places)))
    assert judgement.result == result and judgement.verdict != ILLEGAL


@given(positions(), rolls, seeds)
def test_one_checker_that_is_taken_for_the_other_colour_is_no_accusation(position, roll, seed):
    result = Random(seed).choice(list(legal_results(position, roll)))
    places = list(reading_of(result, SEAT, position).places)
    for index in [i for i, place in enumerate(places[:BAR_PLACE]) if any(place.chances)][:4]:
        light, dark = places[index].chances
        chances = (light[1:], (1.0,)) if light else ((1.0,), dark[1:])
        wrong = replace(places[index], chances=chances, unchanged=False, rest_unchanged=True)
        reading = Reading((*places[:index], wrong, *places[index + 1 :]))
        assert judge(position, roll, reading).verdict != ILLEGAL


def test_two_rows_whose_colours_a_shadow_exchanges_are_no_accusation():
    # After 8/5 6/5, with each side's back checkers in the other's colour.
    exchanged = Position.of({13: 5, 8: 2, 6: 4, 5: 2, 1: 2}, {13: 5, 8: 3, 6: 5, 1: 2})
    assert judged(START, Roll(3, 1), exchanged).verdict == UNSURE


@pytest.mark.parametrize(("handled", "verdict"), [(False, ILLEGAL), (True, UNSURE)])
def test_a_blot_passes_for_the_checker_that_hit_it_only_if_its_point_was_touched(handled, verdict):
    before = Position.of({23: 2, 13: 2, 5: 3}, {24: 1, 6: 4})
    shown = after(before, (13, 8), (5, 0))  # 5/1* would be legal
    reading = altered(shown, before, p1={"unchanged": not handled})
    assert judge(before, Roll(5, 4), reading).verdict == verdict


def test_a_checker_put_on_a_second_layer_is_unsure_with_no_prompt():
    result = after(START, (13, 6))
    judgement = judged(START, Roll(4, 3), without(result, 6))
    assert (judgement.verdict, judgement.result, judgement.prompt) == (UNSURE, result, None)


@pytest.mark.parametrize("gain", [0, 1])
def test_a_close_look_tells_a_checker_that_was_stacked_from_one_that_has_gone(gain):
    result = after(START, (13, 6))
    judgement = judge(START, Roll(4, 3), compared(without(result, 6), START, {6: gain}))
    assert judgement[:2] == ((LEGAL, result) if gain else (ILLEGAL, without(result, 6)))


def test_a_close_look_alone_does_not_accuse_over_a_row_that_was_touched():
    places = list(compared(without(START, 13), START, {6: 0}).places)
    places[SEAT.place(6)] = replace(places[SEAT.place(6)], unchanged=False)
    assert judge(START, Roll(4, 3), Reading(tuple(places))).verdict == UNSURE


def test_a_row_that_became_full_may_hide_a_checker_whatever_a_close_look_says():
    before = Position.of({6: 2, 5: 2, 4: 3, 2: 3, 1: 4}, {25: 2, 5: 2, 4: 3, 3: 4})
    result = after(before, (6, 1), (6, 1), (5, 0), (5, 0))
    places = list(compared(without(result, 1), before, {1: 1}).places)
    places[BAR_PLACE] = replace(places[BAR_PLACE], chances=((), (1, 1, 0.2, 0.1)))
    assert judge(before, Roll(5, 5), Reading(tuple(places)))[:2] == (UNSURE, result)


@pytest.mark.parametrize("unchanged", [False, True])
@pytest.mark.parametrize("start", [1, 2], ids=["taken from it", "put on it"])
def test_a_touched_stack_may_hide_all_four_moves_of_a_double(start, unchanged):
    before = Position.of({1: 9, 2: 4 * (start - 1)}, {6: 15})
    row = {"unchanged": unchanged, "gained": (0.08,) * 4 + (1,) + (0.08,) * 4}
    reading = altered(Position.of({1: 5}, {6: 15}), without(before, 1, 4), p1=row)
    assert judge(before, Roll(1, 1), reading, without(before, 1, 4)).verdict == UNSURE


def test_a_stack_that_lost_checkers_however_many_does_not_verify_a_play_elsewhere():
    before = Position.of({17: 2, 7: 2, 6: 2, 4: 3, 3: 6}, {6: 15})
    lost = {"gained": (0, 0.4, 1, 0.5, 0.08, 0, 0, 0, 0)}
    reading = altered(without(after(before, (17, 7)), 3), before, p3=lost)
    assert judge(before, Roll(6, 4), reading).verdict != LEGAL


def test_a_stack_that_shrank_does_not_verify_a_play_that_leaves_it_alone():
    before = Position.of({24: 2, 13: 2, 8: 2, 6: 6}, {6: 15})
    result, shown_before = after(before, (13, 8), (24, 18)), without(before, 6)
    lost = {"gained": (0.08,) * 3 + (1,) + (0.08,) * 5}
    reading = altered(without(result, 6), shown_before, p6=lost)
    assert judge(before, Roll(6, 5), reading, shown_before).verdict == UNSURE


def test_a_row_that_was_only_touched_does_not_verify_a_move_onto_it():
    reading = altered(without(START, 13), START, p6={"gained": (0, 0, 0, 0.1, 1, 0.2, 0, 0, 0)})
    assert judge(START, Roll(4, 3), reading).verdict == UNSURE


STACKED = Position.of({6: 2, 5: 2, 1: 8}, {6: 15})
STACKED_PLAY = after(STACKED, (6, 0), (5, 0))
ROW_BEFORE, ROW_AFTER = without(STACKED, 1, 3), without(STACKED_PLAY, 1, 3)


def test_a_checker_that_seems_borne_off_but_was_stacked_is_not_legal():
    reading = compared(ROW_AFTER, ROW_BEFORE, {1: 1})
    assert judge(STACKED, Roll(6, 5), reading, ROW_BEFORE).verdict != LEGAL


def test_a_second_layer_that_the_play_leaves_alone_is_no_doubt():
    assert judged(STACKED, Roll(6, 5), ROW_AFTER, ROW_BEFORE)[:2] == (LEGAL, STACKED_PLAY)


def test_a_second_layer_that_was_handled_for_no_reason_is_not_silently_legal():
    reading = altered(ROW_AFTER, ROW_BEFORE, p1={})
    assert judge(STACKED, Roll(6, 5), reading, ROW_BEFORE).verdict == UNSURE


def test_a_move_from_one_second_layer_to_another_is_not_taken_for_no_move():
    before = Position.of({2: 7, 1: 5, 23: 1}, {1: 2, 3: 3, 4: 3, 5: 2, 6: 2, 7: 2})
    shown = without(before, 2, 2)
    assert judge(before, Roll(4, 1), altered(shown, shown, p1={}, p2={}), shown).verdict == UNSURE


def test_a_hit_checker_beside_the_board_counts_as_on_the_bar():
    result = after(BLOT, (13, 8), (6, 5))
    assert judged(BLOT, Roll(5, 1), without(result.swapped(), 25).swapped())[:2] == (LEGAL, result)


def test_a_checker_beside_the_board_is_still_due_to_enter_after_an_illegal_move():
    before = Position.of({25: 1, 14: 1, 2: 2}, {6: 4})
    shown_before, slip = without(before, 25), after(before, (14, 13), (2, 0))
    assert judged(before, Roll(3, 1), without(slip, 25), shown_before)[:2] == (ILLEGAL, slip)


def test_a_hit_checker_left_on_its_point_is_illegal():
    shown = Position(after(BLOT, (13, 8), (6, 5)).mover, BLOT.opponent)
    judgement = judged(BLOT, Roll(5, 1), shown)
    assert (judgement.verdict, judgement.reason) == (ILLEGAL, Reason.HIT_LEFT)


def test_two_colours_on_one_point_are_never_recorded_as_a_position():
    shown = Position(after(START, (24, 19), (6, 5)).mover, START.opponent)
    assert judged(START, Roll(5, 1), shown)[:2] == (ILLEGAL, None)


def test_a_checker_taken_off_early_is_illegal_when_its_landing_places_look_untouched():
    before = Position.of({13: 1, 6: 2, 3: 2}, {6: 4})
    judgement = judged(before, Roll(6, 3), after(before, (13, 7), (3, 0)))
    assert (judgement.verdict, judgement.reason) == (ILLEGAL, Reason.OFF_TOO_EARLY)


@pytest.mark.parametrize("points", [range(1, 26), (4, 5)], ids=["everything", "the slip"])
def test_nobody_is_accused_over_what_lies_under_a_hand(points):
    reading = altered(SLIPPED, **{f"p{point}": {"covered": True} for point in points})
    assert judge(OPEN, Roll(3, 1), reading).verdict != ILLEGAL


def test_a_board_set_up_anew_is_jumbled_and_no_accusation():
    judgement = judged(Position.of({6: 4, 5: 4, 4: 3}, {6: 4, 5: 4, 4: 3}), Roll(3, 1), START)
    assert judgement.verdict == UNSURE


@pytest.mark.parametrize(("roll", "wins"), [(Roll(6, 5), True), (Roll(2, 1), False)])
def test_an_emptied_board_is_a_win_only_if_the_roll_could_win(roll, wins):
    verdict, result, _ = judged(Position.of({4: 2}, {6: 4}), roll, Position.of({}, {}))
    assert verdict != ILLEGAL and bool(result and result.win) == wins


@pytest.mark.parametrize(
    ("points", "verdict"),
    [((8, 7), UNSURE), ((8,), ILLEGAL), ((24, 23), ILLEGAL)],
    ids=["7/4 is legal", "no count there is legal", "elsewhere"],
)
def test_a_doubt_about_the_position_before_excuses_only_what_it_could_explain(points, verdict):
    reading = altered(SLIPPED, **touched(*points))
    assert judge(OPEN, Roll(3, 1), reading, hidden_before=points).verdict == verdict


def test_nobody_is_accused_over_a_point_that_the_last_picture_showed_otherwise():
    assert judged(OPEN, Roll(3, 1), SLIPPED, without(OPEN, 8)).verdict == UNSURE


@given(positions(), rolls, seeds, st.booleans())
def test_a_checker_recorded_on_the_wrong_one_of_two_doubtful_points_accuses_nobody(
    true, roll, seed, own
):
    rng, side = Random(seed), true if own else true.swapped()
    free = [p for p in range(1, 25) if not side.opponent[25 - p]]
    if not (starts := [p for p in free if side.mover[p]]):
        return
    step = rng.choice(starts), rng.choice(free)
    recorded = after(side, step) if own else after(side, step).swapped()
    points = step if own else [25 - point for point in step]
    result = rng.choice(list(legal_results(true, roll)))
    reading = altered(result, recorded, **touched(*points))
    assert judge(recorded, roll, reading, hidden_before=points).verdict != ILLEGAL


def test_a_checker_that_comes_back_from_nowhere_was_only_hidden():
    before = Position.of({6: 2, 5: 2}, {6: 4})
    assert judged(before, Roll(6, 5), Position.of({6: 2, 5: 2, 3: 1}, {6: 4})).verdict == UNSURE


EITHER = {f"p{p}": {"own": (1,) * n + (0.5,)} for p, n in {13: 3, 10: 0, 11: 1, 8: 3}.items()}


def test_two_plays_that_fit_equally_well_are_both_kept():
    verdict, result, decoder = judge(OPEN, Roll(3, 1), altered(after(OPEN, (6, 5)), **EITHER))
    plays = {after(OPEN, (6, 5), step) for step in ((13, 10), (11, 8))}
    assert verdict == UNSURE and result in plays
    assert set(decoder.other_results(decoder.entries[0])) == plays


def test_a_checker_that_may_lie_on_either_of_two_points_is_unclear_and_the_point_is_named():
    judgement = judge(OPEN, Roll(3, 1), altered(PLAYED, p5={"own": (1, 0.3)}, p4={"own": (0.7,)}))
    assert judgement[:2] == (UNSURE, PLAYED)
    assert judgement.prompt in ("Straighten the 4 point", "Straighten the 5 point")


def test_a_covered_point_that_the_play_does_not_need_is_no_doubt():
    reading = altered(PLAYED, p13={"covered": True})
    assert judge(OPEN, Roll(3, 1), reading, hidden_before=(13, 11))[:2] == (LEGAL, PLAYED)


def test_a_checker_that_was_unseen_before_a_turn_that_fits_no_play_is_not_written_off():
    unseen = without(OPEN, 11)
    judgement = judged(OPEN, Roll(3, 1), after(unseen, (8, 4), (6, 5)), unseen)
    assert judgement.verdict != LEGAL and judgement.result.mover[11] == 2


def test_a_doubt_about_the_sound_half_of_an_illegal_move_also_excuses_it():
    shown = after(OPEN, (24, 22), (6, 5))
    assert 6 not in find_fault(OPEN, shown, Roll(3, 1)).points
    assert judged(OPEN, Roll(3, 1), shown, without(OPEN, 6)).verdict == UNSURE


def test_a_covered_point_that_the_play_needs_is_to_be_uncovered():
    reading = altered(without(PLAYED, 5, 2), p5={"covered": True}, p8={}, p6={})
    judgement = judge(OPEN, Roll(3, 1), reading)
    assert (judgement.result, judgement.prompt) == (PLAYED, "Uncover the 5 point")


ON_BAR = Position.of({25: 1, 13: 4, 8: 3, 6: 4}, {24: 2, 13: 4, 11: 2, 8: 3, 6: 4})


@pytest.mark.parametrize(
    ("steps", "verdict"),
    [([(25, 22)], ILLEGAL), ([(13, 10), (6, 5)], UNSURE)],
    ids=["a die unplayed, whatever is on the bar", "legal if the bar was empty"],
)
def test_a_doubt_about_the_bar_excuses_only_what_it_could_explain(steps, verdict):
    shown, beside = after(ON_BAR, *steps), without(ON_BAR, 25)
    assert judged(ON_BAR, Roll(3, 1), shown).verdict == ILLEGAL
    unseen = without(shown, 25, shown.mover[25])
    assert judged(ON_BAR, Roll(3, 1), unseen, beside).verdict == verdict


def test_a_second_layer_does_not_excuse_checkers_that_have_plainly_left_its_point():
    before = Position.of({3: 6, 1: 6}, {6: 4})
    shown = after(before, (3, 0), (1, 0), (1, 0), (1, 0))
    assert judged(before, Roll(4, 4), shown, without(without(before, 3), 1)).verdict == ILLEGAL


@given(st.integers(5, 9), st.integers(6, 7), rolls, seeds)
def test_a_stack_that_the_record_has_miscounted_accuses_nobody(true, recorded, roll, seed):
    def with_stack(count):
        return Position.of({5: 2, 4: 2, 3: count, 2: 1}, {6: 4})

    result = Random(seed).choice(list(legal_results(with_stack(true), roll)))
    shown = without(result, 3, max(result.mover[3] - 5, 0))
    reading = altered(shown, with_stack(5), **touched(3) if result.mover[3] != true else {})
    assert judge(with_stack(recorded), roll, reading, with_stack(5)).verdict != ILLEGAL


def test_a_blot_that_is_hit_unseen_goes_to_the_bar():
    before, shown = Position.of({8: 2, 6: 4}, {20: 1, 6: 4}), {8: 1, 6: 3, 5: 2}
    assert judged(before, Roll(3, 1), Position.of(shown, {6: 4})).result.opponent[25] == 1


def test_a_checker_that_is_thought_to_lie_beside_the_board_never_improves_the_fit():
    before = Position.of({24: 2, 6: 4}, {25: 1, 7: 1, 6: 4})
    result, beside = after(before, (24, 18), (6, 5)), without(before.swapped(), 25).swapped()
    places = list(reading_of(result, SEAT, beside).places)
    places[BAR_PLACE] = replace(places[BAR_PLACE], chances=((), (1.0, 0.15)))
    hidden = judge(before, Roll(6, 1), Reading(tuple(places)), beside)
    in_view = judged(before, Roll(6, 1), result)
    assert hidden.decoder.ranked[0].cost >= in_view.decoder.ranked[0].cost


def test_an_opponents_checker_that_moved_is_flagged_whatever_is_in_doubt_elsewhere():
    reading = altered(after(PLAYED.swapped(), (24, 22)).swapped(), **touched(8, 9, 10))
    judgement = judge(OPEN, Roll(3, 1), reading, hidden_before=(8, 9, 10))
    assert (judgement.verdict, judgement.reason) == (ILLEGAL, "opponent-moved")


@pytest.mark.parametrize(
    ("roll", "hidden", "verdict"),
    [(Roll(5, 3), True, UNSURE), (Roll(5, 4), True, ILLEGAL), (Roll(5, 3), False, ILLEGAL)],
)
def test_a_checker_that_went_out_of_sight_may_be_waiting_to_enter(roll, hidden, verdict):
    """Nothing has moved, which is legal only if the roll could not have entered it."""
    before = Position.of({21: 1, 15: 1, 6: 4, 5: 4, 4: 4, 1: 1}, {6: 4, 5: 4, 3: 4, 2: 3})
    shown = without(before, 1) if hidden else before
    assert judged(before, roll, shown, shown).verdict == verdict


def test_a_checker_that_the_last_picture_lacked_may_have_entered_from_beside_the_board():
    rest = {24: 1, 8: 2, 7: 2, 5: 1, 4: 4}
    before = Position.of({23: 1, 6: 4, **rest}, {4: 4})
    shown = Position.of({19: 2, 6: 3, **rest}, {4: 4})
    assert judged(before, Roll(6, 4), shown, without(before, 6)).verdict == UNSURE


@pytest.mark.parametrize(("roll", "verdict"), [(Roll(3, 2), UNSURE), (Roll(6, 1), ILLEGAL)])
def test_a_checker_that_the_last_picture_lacked_may_be_unable_to_enter(roll, verdict):
    before = Position.of({10: 1, 7: 2, 6: 2}, {3: 2, 2: 2})
    shown = without(before, 6)
    assert judged(before, roll, shown, shown).verdict == verdict


def test_three_checkers_may_move_under_one_hand():
    before = Position.of({BAR: 1, 24: 2, 13: 6, 8: 3, 6: 3}, {24: 2, 13: 5, 8: 3, 6: 5})
    covered = {f"p{point}": {"covered": True} for point in (5, 6)}
    reading = altered(after(before, (BAR, 24)), before, **covered)
    assert judge(before, Roll(1, 1), reading).verdict == UNSURE


def test_nobody_is_accused_of_moving_a_checker_that_was_seen_where_the_record_has_none():
    before = Position.of({BAR: 1, 24: 2, 6: 4, 5: 4, 4: 4}, {6: 2, 5: 2, 4: 2, 13: 9})
    shown = after(before, (BAR, 23))
    assert judged(before, Roll(5, 4), after(shown, (23, 14)), shown).verdict == UNSURE
