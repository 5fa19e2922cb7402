"""The cube, the score, the pause menu and the clock."""

import pytest

from companion.referee.dialogue import events
from companion.referee.inputs import Key, Restarted
from companion.referee.match.state import Phase
from companion.referee.match.terms import TimeControl
from companion.rules import START, Position, Roll, legal_plays
from companion.rules.cube import Cube, Refusal
from companion.rules.match import Ending, Player, Result, Rules, Standing
from companion.screens.screen import describe
from tests.rules.test_faults import after
from tests.support.desk import Desk

A, B = Player
FACES = [3, 1] * 40
MONEY = Rules(0, crawford=False, jacoby=True, beaver=True)


def take_turn(desk):
    if desk.table.phase is Phase.TO_ROLL:
        desk.play(desk.table.player)
    desk.move(legal_plays(desk.table.position, desk.table.roll)[0].result)


def b_to_roll(rules=None, **options):
    desk = Desk(rules, faces=FACES, **options)
    desk.open_game()
    take_turn(desk)
    return desk


def resign(desk, player, size="Single game"):
    desk.pause()
    desk.choose("Resign", player)
    desk.choose(size, player)


def next_game(desk, loser, size="Single game"):
    resign(desk, loser, size)
    desk.play(loser.other)
    desk.both(Key.PLAY)
    desk.open_game()
    take_turn(desk)


def refusal(desk):
    (said,) = [fact for fact in desk.cube(desk.table.player) if fact != events.NoticeExpired()]
    assert describe(desk.table).title == "NO DOUBLE"
    return said.text


def test_a_double_needs_a_second_press_and_the_taker_owns_the_cube():
    desk = b_to_roll()
    desk.cube(B)
    assert (desk.table.phase, desk.table.cube.face) == (Phase.TO_ROLL, 64)
    desk.cube(B)
    desk.play(A)
    assert desk.table.cube == Cube(2, A, turned=True)
    assert refusal(desk) == Refusal.NOT_OWNER


def test_a_pass_loses_the_stake_before_the_double():
    desk = b_to_roll()
    desk.cube(B, times=2)
    desk.cube(A, times=2)
    assert desk.table.game.result == Result(B, 1, Ending.PASSED)


def test_crawford_then_holland_then_the_dead_cube():
    desk = b_to_roll(Rules(3, holland=True))
    next_game(desk, A, "Gammon")
    assert refusal(desk) == Refusal.CRAWFORD
    next_game(desk, B)
    assert refusal(desk) == Refusal.DEAD
    take_turn(desk)
    assert refusal(desk) == Refusal.HOLLAND
    take_turn(desk)
    take_turn(desk)
    desk.cube(A, times=2)
    assert desk.table.phase is Phase.DOUBLED


def test_without_the_crawford_rule_the_trailer_may_double_at_once():
    desk = b_to_roll(Rules(2, crawford=False))
    next_game(desk, B)
    desk.cube(B, times=2)
    assert desk.table.phase is Phase.DOUBLED


@pytest.mark.parametrize(("doubled", "points"), [(False, 1), (True, 4)])
def test_under_jacoby_a_gammon_counts_once_the_cube_is_turned(doubled, points):
    desk = b_to_roll(MONEY)
    if doubled:
        desk.cube(B, times=2)
        desk.play(A)
    resign(desk, A, "Gammon")
    desk.play(B)
    assert desk.table.match.score == (0, points)


def beavered(rules):
    desk = b_to_roll(rules)
    desk.cube(B, times=2)
    desk.play(A, held=True)
    return desk


def test_the_beaverer_keeps_the_cube():
    desk = beavered(MONEY)
    desk.play(B)
    assert (desk.table.cube.value, desk.table.cube.owner) == (4, A)


def test_a_refused_beaver_loses_the_doubled_stake():
    desk = beavered(MONEY)
    desk.cube(B, times=2)
    assert desk.table.game.result == Result(A, 2, Ending.PASSED)


def test_a_raccoon_doubles_once_more_where_it_is_allowed():
    desk = beavered(Rules(0, beaver=True, raccoon=True))
    desk.play(B, held=True)
    desk.play(A)
    assert (desk.table.cube.value, desk.table.cube.owner) == (8, A)
    assert beavered(MONEY).play(B, held=True)[0].text == "No more redoubles in this game"


def test_automatic_doubles_stop_at_their_limit():
    desk = Desk(Rules(0, automatic_doubles=2), faces=[1, 1, 2, 2, 3, 3, 6, 1])
    desk.open_game()
    assert desk.table.cube == Cube(4)


def test_the_opening_is_rerolled_once_with_both_players_consent():
    desk = Desk(Rules(opening_reroll=True), faces=[3, 1, 6, 6])
    desk.open_game()
    desk.pause()
    desk.choose("Reroll opening", A)
    assert desk.table.roll == Roll(3, 1)
    desk.play(B)
    desk.pause()
    assert (desk.table.player, desk.table.roll) == (A, Roll(6, 6))
    assert "Reroll opening" not in [choice.label for choice in desk.table.question.choices]


def test_a_refused_resignation_plays_on():
    desk = b_to_roll()
    resign(desk, A)
    desk.cube(B)
    assert (desk.table.game.result, desk.table.waiting_for) == (None, B)


def test_bearing_off_ends_the_game_and_both_confirm_the_match():
    desk = Desk(Rules(3), faces=FACES)
    desk.start_from(Position.of({1: 2}, {24: 0, 20: 1, 6: 14}))
    take_turn(desk)
    assert desk.table.game.result == Result(A, 3, Ending.BORNE_OFF)
    desk.play(A)
    assert desk.table.phase is Phase.GAME_OVER
    desk.play(B)
    assert (desk.table.phase, desk.table.match.winner) == (Phase.MATCH_OVER, A)


def test_a_board_swept_without_a_press_asks_who_won():
    desk = b_to_roll()
    desk.lay(Position.of({}, {}))
    desk.watch(4)
    desk.choose("Bob: gammon")
    assert desk.table.match.score == (0, 2)


def test_undo_needs_both_keeps_the_roll_and_stops_at_a_roll_that_was_seen():
    desk = b_to_roll()
    desk.pause()
    desk.choose("Undo", A)
    assert desk.table.player is B
    desk.play(B)
    assert (desk.table.player, desk.table.roll, desk.table.position) == (A, Roll(3, 1), START)
    take_turn(desk)
    desk.play(B)
    desk.pause()
    assert "Undo" not in [choice.label for choice in desk.table.question.choices]


def test_the_position_can_be_taken_from_the_board():
    desk, placed = b_to_roll(), after(START, (13, 2), (8, 7))
    desk.pause()
    desk.choose("Set board", A)
    desk.play(B)
    desk.lay(placed)
    take_turn(desk)
    turn = desk.table.game.turns[-1]
    assert (turn.before, turn.standing) == (placed, Standing.LEGAL)


def clocked():
    desk = Desk(faces=FACES, time_control=TimeControl(12, 100))
    desk.open_game()
    return desk


def test_the_delay_runs_first_and_the_clock_stops_while_the_box_has_the_word():
    desk = clocked()
    desk.wait(18.9)
    desk.play(A)
    desk.wait(50)
    desk.lay(after(START, (8, 5), (6, 5)))
    assert desk.table.clock.face == (12, 92, 100)


def flagged_for_50_seconds():
    desk = clocked()
    desk.wait(18.9)
    desk.move(after(START, (8, 4), (6, 5)))
    desk.wait(50)
    assert (desk.table.phase, desk.table.clock.face) == (Phase.FLAGGED, (0, 42, 100))
    return desk


def test_an_illegal_move_buys_no_time():
    desk = flagged_for_50_seconds()
    desk.move(after(START, (8, 5), (6, 5)))
    assert desk.table.clock.face == (12, 41, 100)
    desk = flagged_for_50_seconds()
    desk.wait(43)
    assert desk.table.game.result == Result(B, 7, Ending.TIME)


def test_a_player_whom_the_box_accused_wrongly_gets_the_time_back():
    desk = flagged_for_50_seconds()
    desk.both(Key.CUBE)
    assert desk.table.clock.face == (12, 92, 100)


def test_an_empty_reserve_loses_the_match():
    desk = clocked()
    desk.wait(113)
    assert desk.table.game.result == Result(B, 7, Ending.TIME)


def test_with_no_reserve_the_delay_is_all_there_is():
    desk = Desk(faces=FACES, time_control=TimeControl(12, 0))
    desk.open_game()
    desk.wait(11)
    assert (desk.table.game.result, desk.table.clock.face) == (None, (1, 0, 0))
    desk.wait(2)
    assert desk.table.game.result == Result(B, 7, Ending.TIME)


def test_after_a_restart_the_clock_waits_for_the_players():
    desk = clocked()
    desk.tell(Restarted(), 0)
    desk.wait(500)
    assert (desk.table.question.title, desk.table.clock.face) == ("Paused", (12, 100, 100))
