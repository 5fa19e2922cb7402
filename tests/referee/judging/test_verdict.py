from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.referee.judging.verdict import Doubt, Verdict, judge
from companion.referee.reading import BAR_PLACE, MOST_GAINED, Reading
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
def test_an_illegal_play_in_plain_view_is_accused_unless_a_stack_could_hide_it(
    position, roll, seed
):
    if slip := illegal_play(position, roll, Random(seed)):
        shown, reason = slip
        judgement = judged(position, roll, shown)
        assert judgement.verdict is not Verdict.LEGAL
        sides = position.mover, position.opponent, shown.mover, shown.opponent
        # A checker that seems borne off might be unseen on a point that the play touched.
        vanished = shown.mover[0] > position.mover[0] and judgement.doubt is Doubt.UNCLEAR
        if max(count for side in sides for count in side[1:]) < 5 and not vanished:
            assert (judgement.verdict, judgement.seen) == (Verdict.ILLEGAL, shown)
            assert (judgement.fault.reason, judgement.doubt) == (reason, None)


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


@given(positions(), rolls, seeds)
def test_one_checker_that_is_taken_for_the_other_colour_is_no_accusation(position, roll, seed):
    rng = Random(seed)
    result = rng.choice(list(legal_results(position, roll)))
    places = list(reading_of(result, SEAT, position).places)
    for index in [i for i, place in enumerate(places[:BAR_PLACE]) if any(place.chances)][:4]:
        light, dark = places[index].chances
        chances = (light[1:], (1.0,)) if light else ((1.0,), dark[1:])
        wrong = replace(places[index], chances=chances, unchanged=False, rest_unchanged=True)
        reading = Reading((*places[:index], wrong, *places[index + 1 :]))
        assert judge(position, roll, reading, SEAT).verdict is not Verdict.ILLEGAL


def test_two_rows_whose_colours_a_shadow_exchanges_are_no_accusation():
    # After 8/5 6/5, with each side's back checkers in the other's colour.
    exchanged = Position.of({13: 5, 8: 2, 6: 4, 5: 2, 1: 2}, {13: 5, 8: 3, 6: 5, 1: 2})
    assert judged(START, Roll(3, 1), exchanged).verdict is Verdict.UNSURE


@pytest.mark.parametrize(("touched", "verdict"), [(False, "illegal"), (True, "unsure")])
def test_a_blot_passes_for_the_checker_that_hit_it_only_if_its_point_was_touched(touched, verdict):
    before = Position.of({23: 2, 13: 2, 5: 3}, {24: 1, 6: 4})
    shown = after(before, (13, 8), (5, 0))  # 5/1* would be legal
    places = list(reading_of(shown, SEAT, before).places)
    places[SEAT.place(1)] = replace(
        places[SEAT.place(1)], unchanged=not touched, rest_unchanged=True
    )
    assert judge(before, Roll(5, 4), Reading(tuple(places)), SEAT).verdict == verdict


def test_a_checker_put_on_a_second_layer_is_unsure_with_no_prompt():
    result = after(START, (13, 6))
    judgement = judged(START, Roll(4, 3), without(result, 6))
    assert (judgement.doubt, judgement.result) == (Doubt.STACK, result)


def compared(shown, shown_before, gains):
    """With a close look at the full rows on those points, which is wrong one time in 10,000."""
    places = list(reading_of(shown, SEAT, shown_before).places)
    for point, gain in gains.items():
        gained = tuple(1 if n == gain else 0.0001 for n in range(-MOST_GAINED, MOST_GAINED + 1))
        places[SEAT.place(point)] = replace(places[SEAT.place(point)], gained=gained)
    return Reading(tuple(places))


@pytest.mark.parametrize("gain", [0, 1])
def test_a_close_look_tells_a_checker_that_was_stacked_from_one_that_has_gone(gain):
    result = after(START, (13, 6))
    judgement = judge(START, Roll(4, 3), compared(without(result, 6), START, {6: gain}), SEAT)
    expected = (Verdict.LEGAL, result) if gain else (Verdict.ILLEGAL, without(result, 6))
    assert (judgement.verdict, judgement.seen) == expected


def test_a_close_look_alone_does_not_accuse_over_a_row_that_was_touched():
    places = list(compared(without(START, 13), START, {6: 0}).places)
    places[SEAT.place(6)] = replace(places[SEAT.place(6)], unchanged=False)
    assert judge(START, Roll(4, 3), Reading(tuple(places)), SEAT).verdict is Verdict.UNSURE


def test_a_row_that_became_full_may_hide_a_checker_whatever_a_close_look_says():
    before = Position.of({6: 2, 5: 2, 4: 3, 2: 3, 1: 4}, {25: 2, 5: 2, 4: 3, 3: 4})
    result = after(before, (6, 1), (6, 1), (5, 0), (5, 0))
    places = list(compared(without(result, 1), before, {1: 1}).places)
    places[BAR_PLACE] = replace(places[BAR_PLACE], chances=((), (1, 1, 0.2, 0.1)))
    judgement = judge(before, Roll(5, 5), Reading(tuple(places)), SEAT)
    assert (judgement.doubt, judgement.result) == (Doubt.STACK, result)


@pytest.mark.parametrize("unchanged", [False, True])
@pytest.mark.parametrize("start", [1, 2], ids=["taken from it", "put on it"])
def test_a_touched_stack_may_hide_all_four_moves_of_a_double(start, unchanged):
    before = Position.of({1: 9, 2: 4 * (start - 1)}, {6: 15})
    places = list(reading_of(Position.of({1: 5}, {6: 15}), SEAT, without(before, 1, 4)).places)
    gained = (0.08,) * 4 + (1,) + (0.08,) * 4
    places[SEAT.place(1)] = replace(places[SEAT.place(1)], unchanged=unchanged, gained=gained)
    judgement = judge(before, Roll(1, 1), Reading(tuple(places)), SEAT)
    assert judgement.verdict is Verdict.UNSURE


def test_a_stack_that_lost_checkers_however_many_does_not_verify_a_play_elsewhere():
    before = Position.of({17: 2, 7: 2, 6: 2, 4: 3, 3: 6}, {6: 15})
    lost = {"rest_unchanged": True, "gained": (0, 0.4, 1, 0.5, 0.08, 0, 0, 0, 0)}
    reading = altered(without(after(before, (17, 7)), 3), before, p3=lost)
    assert judge(before, Roll(6, 4), reading, SEAT).verdict is not Verdict.LEGAL


def test_a_stack_that_shrank_does_not_verify_a_play_that_leaves_it_alone():
    before = Position.of({24: 2, 13: 2, 8: 2, 6: 6}, {6: 15})
    result, shown_before = after(before, (13, 8), (24, 18)), without(before, 6)
    lost = {"rest_unchanged": True, "gained": (0.08,) * 3 + (1,) + (0.08,) * 5}
    judgement = judge(before, Roll(6, 5), altered(without(result, 6), shown_before, p6=lost), SEAT)
    assert (judgement.doubt, judgement.seen) == (Doubt.STACK, without(result, 6))


def test_a_row_that_was_only_touched_does_not_verify_a_move_onto_it():
    touched = {"rest_unchanged": True, "gained": (0, 0, 0, 0.1, 1, 0.2, 0, 0, 0)}
    reading = altered(without(START, 13), START, p6=touched)
    assert judge(START, Roll(4, 3), reading, SEAT).doubt is Doubt.STACK


def test_a_checker_that_seems_borne_off_but_was_stacked_is_not_legal():
    before = Position.of({6: 2, 5: 2, 1: 8}, {6: 15})
    shown = without(after(before, (6, 0), (5, 0)), 1, 3)
    reading = compared(shown, without(before, 1, 3), {1: 1})
    assert judge(before, Roll(6, 5), reading, SEAT).verdict is not Verdict.LEGAL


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


def test_a_checker_beside_the_board_is_still_due_to_enter_after_an_illegal_move():
    before = Position.of({25: 1, 14: 1, 2: 2}, {6: 4})
    shown_before, slip = without(before, 25), after(before, (14, 13), (2, 0))
    judgement = judged(before, Roll(3, 1), without(slip, 25), shown_before)
    assert (judgement.verdict, judgement.seen) == (Verdict.ILLEGAL, slip)


def test_a_hit_checker_left_on_its_point_is_illegal():
    shown = Position(after(BLOT, (13, 8), (6, 5)).mover, BLOT.opponent)
    assert judged(BLOT, Roll(5, 1), shown).fault.reason is Reason.HIT_LEFT


def test_a_checker_taken_off_early_is_illegal_when_its_landing_places_look_untouched():
    before = Position.of({13: 1, 6: 2, 3: 2}, {6: 4})
    judgement = judged(before, Roll(6, 3), after(before, (13, 7), (3, 0)))
    assert (judgement.verdict, judgement.fault.reason) == (Verdict.ILLEGAL, Reason.OFF_TOO_EARLY)


OPEN = Position.of({24: 2, 13: 4, 11: 2, 8: 3, 6: 4}, {24: 2, 13: 4, 11: 2, 8: 3, 6: 4})
PLAYED, SLIPPED = after(OPEN, (8, 5), (6, 5)), after(OPEN, (8, 4), (6, 5))


def altered(shown, before=OPEN, **points):
    """`p5={"covered": True}` alters the mover's 5 point; `own` gives the mover's chances there."""
    places = list(reading_of(shown, SEAT, before).places)
    for name, changes in points.items():
        index = SEAT.place(int(name[1:]))
        chances = changes.pop("own", places[index].chances[0]), places[index].chances[1]
        places[index] = replace(places[index], chances=chances, unchanged=False, **changes)
    return Reading(tuple(places))


def test_a_hand_is_a_doubt_whatever_lies_under_it():
    judgement = judge(OPEN, Roll(3, 1), replace(altered(SLIPPED), hand=True), SEAT)
    assert (judgement.verdict, judgement.doubt, judgement.seen) == ("unsure", Doubt.HAND, OPEN)


def test_an_untouched_board_is_a_move_not_made_and_no_accusation():
    judgement = judged(OPEN, Roll(3, 1), OPEN)
    assert (judgement.verdict, judgement.doubt, judgement.seen) == ("unsure", Doubt.NOT_MOVED, OPEN)
    assert judgement.fault.reason is Reason.DIE_UNPLAYED


def test_a_board_set_up_anew_is_jumbled_and_no_accusation():
    race = Position.of({6: 4, 5: 4, 4: 3}, {6: 4, 5: 4, 4: 3})
    judgement = judged(race, Roll(3, 1), START)
    assert (judgement.verdict, judgement.doubt, judgement.seen) == ("unsure", Doubt.JUMBLED, START)


@pytest.mark.parametrize(("roll", "wins"), [(Roll(6, 5), True), (Roll(2, 1), False)])
def test_an_emptied_board_is_a_win_only_if_the_roll_could_win(roll, wins):
    judgement = judged(Position.of({4: 2}, {6: 4}), roll, Position.of({}, {}))
    assert (judgement.verdict, bool(judgement.result.win)) == ("unsure", wins)
    assert judgement.doubt is (Doubt.STACK if wins else Doubt.JUMBLED)


@pytest.mark.parametrize(
    ("points", "verdict"),
    [((8, 7), "unsure"), ((8, 6, 4), "unsure"), ((8,), "illegal"), ((24, 23), "illegal")],
    ids=["7/4 is legal", "too many to try", "no count there is legal", "elsewhere"],
)
def test_a_doubt_about_the_position_before_excuses_only_what_it_could_explain(points, verdict):
    reading = altered(SLIPPED, **{f"p{point}": {} for point in points})
    doubtful = frozenset(map(SEAT.place, points))
    assert judge(OPEN, Roll(3, 1), reading, SEAT, doubtful).verdict == verdict


def test_nobody_is_accused_over_a_point_that_the_last_picture_showed_otherwise():
    reading = altered(SLIPPED, without(OPEN, 8))
    assert judge(OPEN, Roll(3, 1), reading, SEAT, frozenset({SEAT.place(8)})).doubt is Doubt.EARLIER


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
    reading = altered(result, recorded, **{f"p{point}": {} for point in points})
    judgement = judge(recorded, roll, reading, SEAT, frozenset(map(SEAT.place, points)))
    assert judgement.verdict is not Verdict.ILLEGAL


def test_a_checker_that_comes_back_from_nowhere_was_only_hidden():
    before = Position.of({6: 2, 5: 2}, {6: 4})
    judgement = judged(before, Roll(6, 5), Position.of({6: 2, 5: 2, 3: 1}, {6: 4}))
    assert (judgement.verdict, judgement.doubt) == ("unsure", Doubt.EARLIER)


def test_two_plays_that_fit_equally_well_are_a_tie():
    blurred = {f"p{p}": {"own": (1,) * n + (0.5,)} for p, n in {13: 3, 10: 0, 11: 1, 8: 3}.items()}
    judgement = judge(OPEN, Roll(3, 1), altered(after(OPEN, (6, 5)), **blurred), SEAT)
    assert (judgement.verdict, judgement.doubt) == ("unsure", Doubt.TIE)
    plays = {after(OPEN, (6, 5), step) for step in ((13, 10), (11, 8))}
    assert {judgement.result, judgement.rivals[0][0]} == plays
    assert 0 < len(judgement.rivals) <= 4
    assert all(rival in legal_results(OPEN, Roll(3, 1)) for rival, _ in judgement.rivals)


def test_a_checker_that_may_lie_on_either_of_two_points_is_unclear_and_the_point_is_named():
    reading = altered(PLAYED, p5={"own": (1, 0.3)}, p4={"own": (0.7,)})
    judgement = judge(OPEN, Roll(3, 1), reading, SEAT)
    assert (judgement.verdict, judgement.doubt) == ("unsure", Doubt.UNCLEAR)
    assert (judgement.result, judgement.seen) == (PLAYED, SLIPPED)
    assert judgement.reason == "Straighten the 5 point"
    assert judgement.doubtful == {SEAT.place(4), SEAT.place(5)}


def test_a_doubt_is_dropped_once_its_point_is_plainly_seen_and_kept_until_then():
    doubtful = frozenset({SEAT.place(13), SEAT.place(11)})
    judgement = judge(OPEN, Roll(3, 1), altered(PLAYED, p13={"covered": True}), SEAT, doubtful)
    assert (judgement.verdict, judgement.doubtful) == ("legal", {SEAT.place(13)})


def test_a_doubt_over_a_checker_that_is_not_seen_outlasts_a_turn_that_fits_no_play():
    unseen = without(OPEN, 11)
    reading = reading_of(after(unseen, (8, 4), (6, 5)), SEAT, unseen)
    judgement = judge(OPEN, Roll(3, 1), reading, SEAT, frozenset(map(SEAT.place, (11, 8))))
    assert (judgement.doubt, judgement.seen.mover[11]) == (Doubt.EARLIER, 2)
    assert judgement.doubtful == {SEAT.place(11)}


def test_a_doubt_about_the_sound_half_of_an_illegal_move_also_excuses_it():
    shown = after(OPEN, (24, 22), (6, 5))
    reading = altered(shown, without(OPEN, 6))
    judgement = judge(OPEN, Roll(3, 1), reading, SEAT, frozenset({SEAT.place(6)}))
    assert 6 not in judged(OPEN, Roll(3, 1), shown).fault.points
    assert judgement.doubt is Doubt.EARLIER


def test_a_second_layer_stays_in_doubt_for_the_next_turn():
    judgement = judged(START, Roll(4, 3), without(after(START, (13, 6)), 6))
    assert SEAT.place(6) in judgement.doubtful


def test_a_covered_point_that_the_play_needs_is_to_be_uncovered():
    reading = altered(without(PLAYED, 5, 2), p5={"covered": True}, p8={}, p6={})
    judgement = judge(OPEN, Roll(3, 1), reading, SEAT)
    assert (judgement.result, judgement.reason) == (PLAYED, "Uncover the 5 point")


ON_BAR = Position.of({25: 1, 13: 4, 8: 3, 6: 4}, {24: 2, 13: 4, 11: 2, 8: 3, 6: 4})


@pytest.mark.parametrize(
    ("steps", "verdict"),
    [([(25, 22)], "illegal"), ([(13, 10), (6, 5)], "unsure")],
    ids=["a die unplayed, whatever is on the bar", "legal if the bar was empty"],
)
def test_a_doubt_about_the_bar_excuses_only_what_it_could_explain(steps, verdict):
    shown, beside = after(ON_BAR, *steps), without(ON_BAR, 25)
    reading = reading_of(without(shown, 25, shown.mover[25]), SEAT, beside)
    assert judge(ON_BAR, Roll(3, 1), reading, SEAT).verdict == "illegal"
    assert judge(ON_BAR, Roll(3, 1), reading, SEAT, frozenset({SEAT.place(25)})).verdict == verdict


def test_a_second_layer_does_not_excuse_checkers_that_have_plainly_left_its_point():
    before = Position.of({3: 6, 1: 6}, {6: 4})
    shown = after(before, (3, 0), (1, 0), (1, 0), (1, 0))
    judgement = judged(before, Roll(4, 4), shown, without(without(before, 3), 1))
    assert judgement.verdict is Verdict.ILLEGAL


@given(st.integers(5, 9), st.integers(6, 7), rolls, seeds)
def test_a_stack_that_the_record_has_miscounted_accuses_nobody(true, recorded, roll, seed):
    def with_stack(count):
        return Position.of({5: 2, 4: 2, 3: count, 2: 1}, {6: 4})

    result = Random(seed).choice(list(legal_results(with_stack(true), roll)))
    shown = without(result, 3, max(result.mover[3] - 5, 0))
    judgement = judged(with_stack(recorded), roll, shown, with_stack(5))
    assert judgement.verdict is not Verdict.ILLEGAL


@pytest.mark.parametrize("blot_in_doubt", [True, False])
def test_the_doubt_about_a_blot_that_is_hit_unseen_goes_with_it_to_the_bar(blot_in_doubt):
    before = Position.of({8: 2, 6: 4}, {20: 1, 6: 4})
    shown = Position.of({8: 1, 6: 3, 5: 2}, {6: 4})
    doubtful = frozenset({SEAT.place(5)} if blot_in_doubt else ())
    judgement = judge(before, Roll(3, 1), reading_of(shown, SEAT, before), SEAT, doubtful)
    assert (judgement.result.opponent[25], SEAT.place(25) in judgement.doubtful) == (
        1,
        blot_in_doubt,
    )


def test_a_checker_that_is_thought_to_lie_beside_the_board_never_improves_the_fit():
    before = Position.of({24: 2, 6: 4}, {25: 1, 7: 1, 6: 4})
    result, beside = after(before, (24, 18), (6, 5)), without(before.swapped(), 25).swapped()
    places = list(reading_of(result, SEAT, beside).places)
    places[BAR_PLACE] = replace(places[BAR_PLACE], chances=((), (1.0, 0.15)))
    in_view = judged(before, Roll(6, 1), result)
    assert judge(before, Roll(6, 1), Reading(tuple(places)), SEAT).misfit >= in_view.misfit


def test_an_opponents_checker_that_moved_is_flagged_whatever_is_in_doubt_elsewhere():
    shown = after(PLAYED.swapped(), (24, 22)).swapped()
    doubtful = frozenset(map(SEAT.place, (8, 9, 10)))
    assert judge(OPEN, Roll(3, 1), altered(shown), SEAT, doubtful).fault.reason == "opponent-moved"


@pytest.mark.parametrize(
    ("roll", "doubtful", "doubt", "on_bar"),
    [
        (Roll(5, 3), {1}, Doubt.EARLIER, 1),
        (Roll(5, 4), {1}, Doubt.NOT_MOVED, 0),
        (Roll(5, 3), set(), Doubt.NOT_MOVED, 0),
    ],
)
def test_a_checker_that_went_out_of_sight_may_be_waiting_to_enter(roll, doubtful, doubt, on_bar):
    before = Position.of({21: 1, 15: 1, 6: 4, 5: 4, 4: 4}, {6: 4, 5: 4, 3: 4, 2: 3})
    reading, places = reading_of(before, SEAT, before), frozenset(map(SEAT.place, doubtful))
    judgement = judge(before, roll, reading, SEAT, places)
    assert (judgement.doubt, judgement.seen.mover[-1]) == (doubt, on_bar)


def test_a_checker_that_the_last_picture_lacked_may_have_entered_from_beside_the_board():
    rest = {24: 1, 8: 2, 7: 2, 5: 1, 4: 4}
    before = Position.of({23: 1, 6: 4, **rest}, {4: 4})
    shown = Position.of({19: 2, 6: 3, **rest}, {4: 4})
    judgement = judged(before, Roll(6, 4), shown, without(before, 6))
    assert (judgement.verdict, judgement.doubt) == (Verdict.UNSURE, Doubt.EARLIER)


@pytest.mark.parametrize(
    ("roll", "doubt"), [(Roll(3, 2), Doubt.EARLIER), (Roll(6, 1), Doubt.NOT_MOVED)]
)
def test_a_checker_that_the_last_picture_lacked_may_be_unable_to_enter(roll, doubt):
    before = Position.of({10: 1, 7: 2, 6: 2}, {3: 2, 2: 2})
    shown = without(before, 6)
    assert judged(before, roll, shown, shown).doubt is doubt
