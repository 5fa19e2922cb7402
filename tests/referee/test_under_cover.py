"""Real dice, with a cup or a hand over part of the board. A is light, and throws in half 0."""

from dataclasses import replace

import pytest

from companion.referee.match import facts
from companion.referee.match.terms import RealDice
from companion.referee.reading import Place
from companion.rules import START, Position, Roll
from companion.rules.match import Standing
from companion.rules.position import BAR, OFF, opposite
from tests.referee.test_no_presses import CENTRE, EMPTY, b_to_roll, see
from tests.referee.test_real_dice import PATIENT, by_b, thrown
from tests.referee.test_turns import LEGAL, standings
from tests.rules.test_faults import after
from tests.support.desk import SEATING_OF_A, Desk, reading_of


def see_around(desk, covered, position, dice=(), seconds=PATIENT):
    """Those of A's points are covered."""
    reading, hidden = reading_of(position, SEATING_OF_A), set(map(SEATING_OF_A.place, covered))
    places = [Place(covered=True) if n in hidden else p for n, p in enumerate(reading.places)]
    reading = replace(reading, places=tuple(places), dice=tuple(dice), cubes=(CENTRE,))
    return desk.see(reading, seconds)


def a_to_roll(position):
    desk = Desk(real_dice=RealDice())
    desk.start_from(position)
    return desk


def accused(desk):
    flagged = any(isinstance(fact, facts.Flagged) for _, fact in desk.history)
    return flagged or Standing.ILLEGAL in standings(desk)


def test_a_blot_that_is_hit_under_a_hand_and_kept_in_the_hand_may_enter():
    before = Position.of({24: 2, 13: 5, 8: 3, 6: 5}, {21: 1, 13: 6, 8: 3, 6: 5})
    hit, desk = after(before, (6, 4), (4, 3)), a_to_roll(before)
    in_hand = Position(hit.mover, (1, *hit.opponent[1:BAR], 0))
    see(desk, before, thrown(2, 1, x=2))
    see_around(desk, [opposite(21)], in_hand)
    see_around(desk, [opposite(21)], in_hand, thrown(5, 1))
    see(desk, in_hand, thrown(5, 1))
    see(desk, entered := by_b((BAR, 24), (13, 8), before=hit))
    assert [turn.after for turn in desk.table.game.turns] == [hit, entered.swapped()]
    assert not accused(desk)


def test_nobody_is_accused_over_points_that_were_not_seen_since_the_turn_before():
    desk, hidden = a_to_roll(START), [4, 6]
    see(desk, START, thrown(2, 1, x=2))
    slipped = after(START, (13, 11), (24, 23), (6, 4))  # the last of them out of sight
    see_around(desk, hidden, slipped)
    see_around(desk, hidden, slipped, thrown(6, 5))
    see_around(desk, hidden, answered := by_b((24, 13), before=slipped))
    see_around(desk, hidden, answered, thrown(5, 4, x=2))
    see(desk, after(answered, (13, 9), (13, 8)))
    assert not any(isinstance(fact, facts.Flagged) for _, fact in desk.history)


def test_a_hidden_turn_is_inferred_although_it_ends_under_a_cup():
    desk, moved = b_to_roll(), by_b((13, 9), (13, 10))
    desk.hide(5)
    see_around(desk, [opposite(10)], moved)
    see_around(desk, [opposite(10)], moved, thrown(2, 1, x=2))
    assert (standings(desk)[1:], desk.table.roll) in [
        ([standing], Roll(2, 1)) for standing in (Standing.INFERRED, Standing.UNVERIFIED)
    ]
    assert desk.table.game.turns[1].after.mover[9] == 1


def test_a_hidden_turn_may_bring_the_last_checker_to_where_others_would_be_piled():
    before = Position.of({13: 1, 6: 5, 5: 5, 4: 4}, {8: 5, 6: 5, 5: 5})
    desk, moved = a_to_roll(before), after(before, (13, 10))
    see(desk, moved, hidden=5)
    see(desk, moved, thrown(6, 5))
    assert [(turn.roll, turn.after) for turn in desk.table.game.turns] == [(Roll(2, 1), moved)]


def test_a_hidden_turn_is_kept_when_the_game_ends_on_it():
    desk, moved = b_to_roll(), by_b((24, 13))
    see(desk, moved, hidden=5)
    see(desk, EMPTY)
    assert desk.table.game.result is not None
    assert [turn.after for turn in desk.table.game.turns] == [LEGAL, moved.swapped()]


def test_dice_that_are_lifted_between_two_checkers_borne_off_onto_the_board_accuse_nobody():
    before = Position.of({6: 3, 5: 3, 4: 3, 3: 3, 2: 2}, {6: 5, 5: 5, 4: 5})
    desk = a_to_roll(before)
    see(desk, before, thrown(6, 4, x=2))
    see(desk, after(before, (6, 11)), seconds=1.75)
    see(desk, after(before, (6, 11), (4, 11)))
    assert not accused(desk)
    assert desk.table.game.turns[0].after == after(before, (6, OFF), (4, OFF))


@pytest.mark.parametrize(("x", "flagged"), [(8, False), (2, True)])
def test_unclear_dice_in_the_same_half_may_be_the_same_ones_pushed_aside(x, flagged):
    desk, trial = b_to_roll(), by_b((24, 18), (13, 9))
    see(desk, LEGAL, thrown(6, 5))
    see(desk, trial, thrown(6, 5))
    see(desk, trial, thrown(6, 2, x=x, y=7, sure=False, faces=(0, 0.88, 0.12, 0, 0, 0)))
    assert accused(desk) == flagged


def test_a_move_with_the_other_players_checkers_that_fits_the_dice_is_no_accusation():
    before = Position.of({24: 2, 13: 5, 8: 3, 6: 4, 3: 1}, {24: 2, 13: 5, 8: 3, 6: 5})
    desk, hit = a_to_roll(before), after(before.swapped(), (24, 22), (22, 18)).swapped()
    for position, dice in (before, thrown(4, 2, x=2)), (hit, thrown(4, 2, x=2)), (hit, ()):
        see(desk, position, dice)
    see(desk, hit, thrown(5, 4))
    assert not accused(desk)


def test_a_turn_is_not_plainly_legal_if_the_next_thrower_has_a_checker_astray():
    desk, played = b_to_roll(), by_b((24, 13))
    see(desk, LEGAL, thrown(6, 5))
    see(desk, played)
    see(desk, astray := after(played, (13, 15)))
    see(desk, astray, thrown(4, 3, x=2))
    see(desk, after(astray, (8, 4), (8, 5)))
    assert standings(desk)[1] is not Standing.LEGAL


def test_a_die_whose_partner_was_never_seen_is_no_part_of_the_opponents_early_throw():
    desk, lone, theirs, played = b_to_roll(), thrown(6, 5)[:1], thrown(2, 1, x=2), by_b((24, 13))
    see(desk, LEGAL, lone)
    see(desk, played, lone)
    see(desk, played, (*lone, theirs[0]), seconds=0.25)
    see(desk, played, (*lone, *theirs))
    see(desk, played, theirs)
    see(desk, answered := after(played, (13, 11), (24, 23)))
    assert [turn.after for turn in desk.table.game.turns[1:]] == [played.swapped(), answered]


def test_a_die_that_is_pushed_as_soon_as_it_lands_is_not_counted_twice():
    desk, (four, one) = b_to_roll(), thrown(4, 1)
    see(desk, LEGAL, [four], seconds=0.5)
    see(desk, LEGAL, [four, one], seconds=1.25)
    see(desk, LEGAL, [four, replace(one, covered=True), pushed := replace(one, y=7)], seconds=0.5)
    see(desk, played := by_b((24, 23), (13, 9)), [four, pushed])
    see(desk, played)
    assert (desk.table.game.turns[1].roll, standings(desk)[1]) == (Roll(4, 1), Standing.LEGAL)


def test_a_side_face_is_no_sure_partner_for_a_die_that_was_pushed():
    desk, (two, three) = b_to_roll(), thrown(2, 3)
    side, pushed = replace(two, face=4, x=two.x + 0.35), replace(three, y=7)
    see(desk, LEGAL, [two, three])
    see(desk, LEGAL, [two, side, pushed])
    see(desk, played := by_b((13, 8)), [two, side, pushed])
    see(desk, played)
    see(desk, played, thrown(6, 5, x=2))
    assert (accused(desk), desk.table.game.turns[1].roll) == (False, Roll(3, 2))


def test_a_piled_checker_that_the_record_has_in_play_gets_its_player_accused_only_once():
    before = Position.of({24: 1, 10: 1, 5: 1, 4: 3, 3: 4, 2: 5}, {6: 5, 5: 2, 4: 2, 3: 2, 2: 4})
    desk, position = a_to_roll(before), before
    for dice, step in ((5, 3), (5, 2)), ((4, 3), (4, 1)):  # with no checker on 10, both are forced
        see(desk, position, thrown(*dice, x=2))
        see(desk, position := after(position, step))
        see(desk, position, thrown(2, 1))
        see(desk, position := by_b((6, 4), (6, 5), before=position))
    assert standings(desk).count(Standing.ILLEGAL) == 1
