"""What is kept after a doubt with button dice, and how a later turn settles it."""

import pytest

from companion.referee.inputs import CameraReport
from companion.referee.match.fold import fold
from companion.referee.match.state import Phase
from companion.rules import START, Position
from companion.rules.match import Player, Standing
from companion.rules.terms import Policy
from tests.referee.following.test_one_turn import EITHER, OPEN, altered, without
from tests.referee.test_turns import standings
from tests.rules.test_faults import after
from tests.support.desk import SEATING_OF_A, Desk, reading_of

A, B = Player
PLAYS = [after(OPEN, (6, 5), step) for step in ((13, 10), (11, 8))]


def a_has_rolled(position=OPEN, faces=(3, 1, 6, 5, 6, 5)):
    desk = Desk(policy=Policy.OPPONENT, faces=faces)
    desk.start_from(position)
    desk.play(A)
    return desk


def after_a_doubt():
    """A's 3-1 was either of two plays, and B has 6-5. Gives the one recorded, then the other."""
    desk = a_has_rolled()
    desk.see(altered(after(OPEN, (6, 5)), **EITHER))
    desk.play(A)
    desk.play(B)
    desk.watch(3)
    assert standings(desk) == [Standing.UNVERIFIED]
    return desk, *sorted(PLAYS, key=lambda play: play != desk.table.game.turns[0].after)


def after_an_unseen_turn(*position_and_faces):
    desk = a_has_rolled(*position_and_faces)
    desk.tell(CameraReport(working=False))
    desk.play(A)
    desk.tell(CameraReport(working=True))
    desk.play(B)
    return desk


def results(desk):
    assert fold(desk.history) == desk.table.state
    return [turn.after for turn in desk.table.game.turns]


@pytest.mark.parametrize("was_right", [True, False])
def test_the_next_turn_settles_a_doubt(was_right):
    desk, recorded, rival = after_a_doubt()
    truth = recorded if was_right else rival
    desk.move(ran := after(truth.swapped(), (24, 13)))
    assert (results(desk), standings(desk)[1]) == ([truth, ran], Standing.LEGAL)


def test_a_turn_that_went_unseen_is_found_from_where_its_checkers_stand():
    desk = after_an_unseen_turn()
    desk.move(ran := after(PLAYS[1].swapped(), (24, 13)))
    assert results(desk) == [PLAYS[1], ran]


def test_a_player_who_was_hit_in_a_turn_that_went_unseen_is_not_accused_of_entering():
    before = Position.of({24: 2, 13: 5, 8: 3, 6: 5}, {20: 1, 13: 6, 8: 3, 6: 5})
    desk, hit = after_an_unseen_turn(before, (3, 1, 2, 5)), after(before, (8, 5), (6, 5))
    desk.move(entered := after(hit.swapped(), (25, 23), (13, 8)))
    assert (desk.table.flag, results(desk)) == (None, [hit, entered])


def test_an_illegal_move_after_a_turn_that_went_unseen_is_not_taken_for_legal():
    desk = after_an_unseen_turn()
    desk.move(after(PLAYS[1].swapped(), (24, 15)))
    assert (results(desk), desk.table.flag.fault.reason) == ([PLAYS[1]], "wrong-distance")


@pytest.mark.parametrize("was_right", [True, False])
def test_an_illegal_move_after_a_doubt_stands_as_seen_and_the_doubt_is_settled(was_right):
    desk, recorded, rival = after_a_doubt()
    truth = recorded if was_right else rival
    desk.move(slip := after(truth.swapped(), (24, 16)))
    assert desk.table.phase is Phase.FLAGGED
    desk.play(A, held=True)
    desk.play(A)
    desk.move(ran := after(slip.swapped(), (24, 13)))
    assert (results(desk), standings(desk)[1:]) == ([truth, slip, ran], ["illegal", "legal"])


def test_an_illegal_move_does_not_correct_the_record_to_a_history_that_needs_a_misread():
    desk = a_has_rolled(Position.of({6: 4}, {12: 2, 2: 2}))
    desk.move(played := after(desk.table.position, (6, 3), (6, 5)))
    desk.play(B)
    desk.move(slip := after(played.swapped(), (12, 1), (12, 1)))
    assert (results(desk), desk.table.flag.seen) == ([played], slip)


def test_a_checker_that_only_the_record_has_accuses_nobody_and_costs_no_game():
    recorded = Position.of({1: 3}, {6: 4})
    desk = Desk(faces=(2, 1))
    desk.start_from(recorded)
    desk.lay(without(recorded, 1))
    desk.play(A)
    desk.move(without(recorded, 1, 3))
    desk.watch(8)
    assert desk.table.flag is None and Standing.ILLEGAL not in standings(desk)
    desk.see(reading_of(Position.of({}, {}), SEATING_OF_A), 4)
    desk.play(A)
    assert desk.table.game.result.winner is A


def test_a_move_that_stood_is_not_rewritten_because_another_history_needs_no_hit():
    before = Position.of({25: 2, 13: 9, 6: 4}, {13: 2, 8: 9, 6: 4})
    desk = a_has_rolled(before, faces=(6, 2, 6, 5))
    desk.move(stood := after(before, (25, 23), (25, 18)))
    desk.play(B, held=True)
    desk.play(B)
    hit = after(stood.swapped(), (13, 7), (13, 8))
    desk.move(without(hit.swapped(), 25).swapped())  # the checker is kept beside the board
    assert results(desk) == [stood, hit]
    assert desk.table.dialogue.prompt.text == "Put the hit checker on the bar"


def test_a_second_layer_stays_in_doubt_for_the_next_turn():
    """The checker that left the 13 point was stacked on the 6, and later comes off it."""
    desk, stacked = a_has_rolled(START, faces=(4, 3, 6, 5, 2, 1)), after(START, (13, 6))
    desk.move(without(stacked, 6))
    desk.play(B)
    desk.move(after(without(stacked, 6).swapped(), (24, 13)))
    desk.play(A)
    last = after(after(stacked.swapped(), (24, 13)).swapped(), (6, 4), (6, 5))
    desk.move(last)
    assert (desk.table.flag, results(desk)[::2]) == (None, [stacked, last])
