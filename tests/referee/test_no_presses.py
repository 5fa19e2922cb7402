"""Whole games with nobody at the buttons. A is light, sits at the top, and throws in half 0."""

from dataclasses import replace
from random import Random

import pytest

from companion.referee import inputs
from companion.referee.following.plays import carried
from companion.referee.machine import step
from companion.referee.match import facts
from companion.referee.match.fold import fold
from companion.referee.match.state import Phase
from companion.referee.match.terms import RealDice
from companion.referee.reading import CubeSeen, Lie, Seating
from companion.referee.table import Table
from companion.rules import START, Position, Roll
from companion.rules.match import CubeAction, Ending, Placement, Player, Result, Rules, Standing
from companion.screens.screen import describe
from companion.simulation.habits import Habits
from companion.simulation.matches import Options, simulate_match
from companion.simulation.noise import Noise
from companion.simulation.onlooker import Onlooker
from companion.storage.codec import decode, encode
from tests.referee.test_real_dice import OPENING, PATIENT, by_b, thrown
from tests.referee.test_turns import LEGAL, standings
from tests.rules.test_faults import after
from tests.support.desk import SEATING_OF_A, Desk, reading_of

A, B = Player
CENTRE, OFFERED, BY_A, BY_B = (
    CubeSeen(-0.5, 6),
    CubeSeen(3, 6),
    CubeSeen(-0.5, 1),
    CubeSeen(-0.5, 11),
)
EMPTY = Position.of({}, {})
GAMMON = Position.of({2: 2, 1: 2}, {13: 5, 8: 5, 6: 5})
SINGLE = Position.of({2: 2, 1: 2}, {6: 5, 5: 5})


def see(desk, position, dice=(), cube=CENTRE, hidden=0, seating=SEATING_OF_A, seconds=PATIENT):
    """The board is `hidden` for so many seconds, and then shows that."""
    cubes = (cube,) if cube else ()
    reading = replace(reading_of(position, seating), dice=tuple(dice), cubes=cubes)
    return desk.hide(hidden) + desk.see(reading, seconds)


def b_to_roll(rules=None, **dice):
    desk = Desk(rules, real_dice=RealDice(**dice))
    for position, lying in (START, ()), (START, OPENING), (LEGAL, ()):
        see(desk, position, lying)
    return desk


def near_the_end(position, rules=None, **dice):
    """A, who is well ahead, has just played 2-1 to reach this position."""
    desk, before = Desk(rules, real_dice=RealDice(**dice)), after(position, (2, 4), (2, 3))
    desk.start_from(before)
    see(desk, before, thrown(2, 1, x=2))
    see(desk, position)
    return desk


def calls(desk):
    entries = desk.table.game.entries
    return [(e.player, e.call, e.value) for e in entries if isinstance(e, CubeAction)]


def test_a_missed_throw_costs_that_turn_and_the_players_are_not_swapped():
    desk, moved = b_to_roll(), by_b((24, 13))
    see(desk, moved, hidden=5)
    see(desk, moved, thrown(2, 1, x=2))
    assert standings(desk) == [Standing.LEGAL, Standing.INFERRED]
    assert (desk.table.game.turns[1].roll, desk.table.player, desk.table.roll) == (
        Roll(6, 5),
        A,
        Roll(2, 1),
    )


@pytest.mark.parametrize("throw_seen", [False, True])
def test_two_hidden_turns_are_inferred_and_accuse_nobody(throw_seen):
    desk = b_to_roll()
    position = after(by_b((24, 13)), (13, 9), (13, 11))
    if throw_seen:
        see(desk, LEGAL, thrown(6, 5))
        position = by_b((13, 10), (13, 9), before=position)
    said = see(desk, position, hidden=15)
    assert not any(isinstance(fact, facts.Flagged) for fact in said)
    assert standings(desk)[-2:] == [Standing.INFERRED] * 2
    assert desk.table.shown_position == position


@pytest.mark.parametrize("hidden", [2, 6])
def test_the_same_roll_again_after_a_hidden_turn_is_no_nudge(hidden):
    desk, first = b_to_roll(), by_b((24, 13))
    answered = after(first, (13, 9), (13, 11))
    second = by_b((24, 13), before=answered)
    see(desk, LEGAL, thrown(6, 5))
    see(desk, first, thrown(6, 5))
    see(desk, answered, thrown(6, 5, y=7), hidden=hidden)
    said = see(desk, second, thrown(6, 5, y=7)) + see(desk, second)
    assert not any(isinstance(fact, facts.Flagged) for fact in said)
    assert standings(desk)[1:] == [Standing.LEGAL, Standing.INFERRED, Standing.LEGAL]


@pytest.mark.parametrize(("steps", "moved"), [([(8, 25)], 0), ([(6, 25), (5, 25)], 2)])
def test_only_a_blot_can_have_gone_to_the_bar_by_being_hit(steps, moved):
    before = Position.of({8: 1, 6: 3, 5: 2}, {6: 4})
    assert carried(before.mover, after(before, *steps).mover) == moved


def test_an_early_throw_counts_although_one_die_lands_against_an_old_one():
    desk, moved, old = b_to_roll(either_half=True), by_b((24, 13)), thrown(6, 5, x=2)
    new = replace(old[0], face=3, x=old[0].x - 0.4), replace(old[0], face=2, y=7)
    see(desk, LEGAL, old)
    see(desk, moved, old)
    see(desk, moved, (*old, *new))
    assert (desk.table.player, desk.table.roll) == (A, Roll(3, 2))


@pytest.mark.parametrize("halves", [(2, 9), (9, 2)])
def test_of_two_throws_that_cannot_be_played_the_one_on_the_right_counts(halves):
    closed = Position.of({6: 2, 3: 2, 1: 2, 2: 2, 8: 7}, {25: 1, 6: 14})
    desk = near_the_end(closed, either_half=True)
    for x in halves:
        see(desk, closed, thrown(3 if x == 9 else 6, 1, x=x))
        see(desk, closed)
    see(desk, closed, thrown(5, 4, x=2))
    see(desk, after(closed, (8, 3), (8, 4)))
    assert [turn.roll for turn in desk.table.game.turns] == [Roll(2, 1), Roll(3, 1), Roll(5, 4)]


def test_a_die_that_is_missed_does_not_take_the_face_of_one_that_it_touches():
    desk, (first, second) = b_to_roll(), thrown(2, 1, sure=False)
    see(desk, LEGAL, (first, replace(second, x=first.x + 0.2)))
    see(desk, by_b((13, 11)), (first,))
    assert desk.table.faces_read == (2,)


def test_after_a_long_gap_play_is_followed_from_the_board():
    desk, later = (
        b_to_roll(),
        Position.of({20: 2, 9: 3, 6: 4, 5: 3, 4: 3}, {23: 2, 7: 4, 6: 3, 2: 3, 1: 3}),
    )
    for turn, steps in enumerate([[(9, 3), (9, 4)], [(7, 1), (7, 2)]]):
        see(desk, later, thrown(6, 5, x=2 + 7 * turn), hidden=100 if turn == 0 else 1)
        later = by_b(*steps, before=later) if turn else after(later, *steps)
        see(desk, later)
    assert (desk.table.shown_position, desk.table.player, standings(desk)[-1]) == (
        later,
        A,
        "legal",
    )
    assert Standing.ILLEGAL not in standings(desk) and desk.table.game.result is None


def test_a_sure_illegal_move_is_flagged_kept_and_played_on_from():
    desk, slip = b_to_roll(), by_b((24, 18), (13, 9))
    see(desk, LEGAL, thrown(6, 5))
    see(desk, slip)
    assert describe(desk.table).title == "ILLEGAL"
    see(desk, slip, thrown(2, 1, x=2))
    see(desk, after(slip, (13, 10)))
    assert standings(desk) == ["legal", "illegal", "legal"]


def test_nobody_is_accused_after_the_board_was_long_out_of_sight():
    desk = b_to_roll()
    see(desk, LEGAL, thrown(6, 5))
    see(desk, by_b((24, 18), (13, 9)), hidden=30)
    assert desk.table.flag is None and Standing.ILLEGAL not in standings(desk)


def test_nobody_is_accused_unless_the_position_was_seen_when_the_dice_came():
    desk, dice = b_to_roll(), thrown(6, 5)
    see(desk, by_b((24, 18)), dice, hidden=12)
    see(desk, by_b((24, 18), (13, 9)), dice)
    see(desk, by_b((24, 18), (13, 9)))
    assert desk.table.flag is None and Standing.ILLEGAL not in standings(desk)


def test_nobody_is_accused_in_a_game_whose_first_turn_came_before_the_first_picture():
    desk, first = Desk(real_dice=RealDice()), after(START, (24, 18), (24, 21))
    second = after(first.swapped(), (13, 7), (6, 4)).swapped()
    for position, dice in (first, thrown(6, 2)), (second, thrown(6, 2)), (second, ()):
        see(desk, position, dice)
    assert desk.table.flag is None and Standing.ILLEGAL not in standings(desk)
    for position, dice in (
        (second, thrown(2, 1, x=2)),
        (third := after(second, (25, 23), (25, 24)), ()),
    ):
        see(desk, position, dice)
    assert (desk.table.shown_position, standings(desk)[-2:]) == (third, [Standing.LEGAL] * 2)


def test_nobody_is_accused_over_a_checker_that_a_die_lies_on():
    desk, first = b_to_roll(), thrown(6, 5)
    see(desk, LEGAL, first)
    flat, other = thrown(2, 1, x=2)
    see(desk, by_b((24, 18), (13, 9)), (flat, replace(other, lie=Lie.ON_CHECKER)))
    assert desk.table.flag is None and Standing.ILLEGAL not in standings(desk)
    see(desk, by_b((24, 18), (13, 8)), thrown(4, 3, x=4))
    assert standings(desk) == [Standing.LEGAL] * 2


def test_nobody_is_accused_over_a_throw_that_was_called_cocked():
    desk, dice = b_to_roll(), thrown(6, 5, x=2)
    for position, lying in (LEGAL, dice), *[(by_b((24, 18), (13, 9)), d) for d in (dice, ())]:
        see(desk, position, lying)
    assert desk.table.flag is None and Standing.ILLEGAL not in standings(desk)


@pytest.mark.parametrize(
    ("recorded", "hidden", "flagged"), [(False, 1, True), (False, 4, False), (True, 1, False)]
)
def test_moving_both_colours_is_flagged_only_where_no_turn_can_have_been_missed(
    recorded, hidden, flagged
):
    desk = b_to_roll(recorded=recorded)
    see(desk, LEGAL, thrown(6, 5))
    see(desk, after(by_b((24, 13)), (13, 8)), hidden=hidden)
    assert (desk.table.flag is not None) == flagged


def test_nobody_is_accused_across_a_pause_in_the_recording():
    desk = b_to_roll(recorded=True)
    see(desk, LEGAL, thrown(6, 5))
    later = by_b((13, 10), (13, 9), before=after(by_b((24, 13)), (13, 9), (13, 11)))
    see(desk, later)
    see(desk, later, thrown(2, 1, x=2))
    see(desk, shown := after(later, (9, 7), (8, 7)))
    assert (Standing.ILLEGAL in standings(desk), desk.table.shown_position) == (False, shown)


def test_an_illegal_trial_is_no_accusation_when_the_end_of_the_turn_was_hidden():
    desk, dice, trial = b_to_roll(), thrown(6, 5), by_b((24, 18), (13, 9))
    for position in LEGAL, trial:
        see(desk, position, dice)
    said = see(desk, after(trial, (13, 7), (8, 7)), thrown(2, 1, y=7), hidden=20)
    assert not any(isinstance(fact, facts.Flagged) for fact in said)
    assert Standing.ILLEGAL not in standings(desk)


def test_an_illegal_trial_that_is_taken_back_before_the_pick_up_is_never_flagged():
    desk, dice = b_to_roll(), thrown(6, 5)
    shown = LEGAL, by_b((24, 20)), by_b((24, 18), (13, 9)), LEGAL, by_b((24, 13))
    said = [fact for position in shown for fact in see(desk, position, dice)]
    assert not any(isinstance(fact, facts.Flagged) for fact in said + see(desk, shown[-1]))
    assert standings(desk) == [Standing.LEGAL] * 2


@pytest.mark.parametrize("taken_to", [BY_A, None, OFFERED])
def test_a_double_is_shown_and_is_taken_wherever_the_cube_then_lies(taken_to):
    desk = b_to_roll()
    see(desk, LEGAL, cube=OFFERED)
    assert describe(desk.table).title == "Doubled to 2"
    see(desk, LEGAL, cube=taken_to)
    assert (desk.table.phase is Phase.TO_ROLL) == (taken_to is BY_A)
    see(desk, LEGAL, thrown(6, 5), taken_to)
    assert (calls(desk), desk.table.roll) == ([(B, "double", 2), (A, "take", 2)], Roll(6, 5))


def test_a_redouble_that_is_passed_ends_the_game_and_the_start_position_begins_the_next():
    desk, moved = b_to_roll(), by_b((24, 13))
    for scene in (
        (LEGAL, (), OFFERED),
        (LEGAL, (), BY_A),
        (LEGAL, thrown(6, 5), BY_A),
        (moved, (), OFFERED),
    ):
        see(desk, *scene)
    see(desk, START)
    assert desk.table.match.games[0].result == Result(A, 2, Ending.PASSED)
    assert (len(desk.table.match.games), desk.table.phase) == (2, Phase.OPENING)


def test_a_beaver_shows_on_the_top_face():
    desk = b_to_roll(Rules(0, beaver=True))
    see(desk, LEGAL, cube=replace(OFFERED, value=2))
    see(desk, LEGAL, cube=replace(BY_A, value=4))
    assert calls(desk) == [(B, "double", 2), (A, "beaver", 4), (B, "take", 4)]


@pytest.mark.parametrize("places", [[OFFERED, CENTRE], [None, CENTRE], [BY_A], [BY_B, None]])
def test_a_cube_that_is_fiddled_with_or_out_of_view_does_no_harm(places):
    desk = b_to_roll()
    for cube in places:
        see(desk, LEGAL, cube=cube)
    see(desk, LEGAL, thrown(6, 5), places[-1])
    assert (calls(desk), desk.table.roll) == ([], Roll(6, 5))


def test_a_double_that_the_rules_forbid_is_flagged():
    crawford = Desk(Rules(3), real_dice=RealDice())
    crawford.tell(replace(crawford.table.start, score=(2, 0)))
    for position, lying in (START, ()), (START, OPENING), (LEGAL, ()):
        see(crawford, position, lying)
    see(crawford, LEGAL, cube=OFFERED)
    rolled, owned = b_to_roll(), b_to_roll()
    see(rolled, LEGAL, thrown(6, 5))
    see(rolled, LEGAL, thrown(6, 5), OFFERED)
    moved = after(by_b((24, 13)), (13, 10))
    for scene in (
        (LEGAL, (), OFFERED),
        (LEGAL, thrown(6, 5), BY_A),
        (by_b((24, 13)), thrown(2, 1, x=2), BY_A),
        (moved, (), BY_A),
        (moved, (), OFFERED),
    ):
        see(owned, *scene)
    shown = [describe(desk.table) for desk in (crawford, rolled, owned)]
    assert [(screen.title, screen.text) for screen in shown] == [
        ("NO DOUBLE", "Crawford game: no cube"),
        ("NO DOUBLE", "Not after rolling"),
        ("NO DOUBLE", "Your opponent owns the cube"),
    ]


def test_a_top_face_that_disagrees_with_the_record_is_pointed_out():
    desk = b_to_roll()
    see(desk, LEGAL, cube=OFFERED)
    see(desk, LEGAL, cube=replace(BY_A, value=8))
    assert describe(desk.table).text == "It shows 8, and is worth 2"


def test_the_buttons_outrank_the_camera():
    desk = b_to_roll()
    see(desk, LEGAL, cube=OFFERED)
    desk.pause()
    desk.choose("Undo")
    desk.play(B)
    see(desk, LEGAL, cube=OFFERED)
    assert calls(desk) == []
    desk.cube(B, 2)
    desk.play(A)
    see(desk, LEGAL, thrown(6, 5), CENTRE)
    assert (calls(desk), desk.table.roll) == ([(B, "double", 2), (A, "take", 2)], Roll(6, 5))


@pytest.mark.parametrize(("position", "points"), [(SINGLE, 1), (GAMMON, 2)])
def test_a_concession_is_inferred_and_stays_on_show_until_play_goes_on(position, points):
    desk = near_the_end(position)
    see(desk, START)
    assert desk.table.game.result == Result(A, points, Ending.RESIGNED, inferred=True)
    assert describe(desk.table).title == f"Ann wins {points}?"
    see(desk, START, OPENING)
    assert (desk.table.game.score, desk.table.roll) == ((points, 0), Roll(3, 1))


def test_a_press_corrects_an_inferred_result():
    desk = near_the_end(SINGLE)
    see(desk, START)
    desk.cube(B)
    desk.choose("Ann: gammon")
    see(desk, START, OPENING)
    assert desk.table.match.games[0].result == Result(A, 2, Ending.RESIGNED)
    assert desk.table.roll == Roll(3, 1)


@pytest.mark.parametrize(("length", "points"), [(7, 1), (1, 2)])
def test_where_any_win_takes_the_match_the_largest_possible_is_recorded(length, points):
    desk = near_the_end(Position.of({2: 3, 1: 3}, {10: 1, 9: 1, 6: 6, 1: 7}), Rules(length))
    see(desk, START)
    assert desk.table.match.score == (points, 0)


def test_playing_on_shows_that_a_concession_was_no_gammon():
    desk = near_the_end(Position.of({2: 4, 1: 2}, {10: 2, 8: 3, 6: 10}), Rules(2))
    see(desk, START)
    assert desk.table.match.winner is A
    see(desk, START, OPENING)
    assert (desk.table.game.score, desk.table.roll) == ((1, 0), Roll(3, 1))


def test_a_cleared_board_ends_the_match_by_itself_and_a_start_position_asks_for_the_next():
    desk = near_the_end(SINGLE, Rules(1))
    see(desk, EMPTY, seconds=1)
    assert desk.table.game.result is None
    see(desk, EMPTY)
    desk.wait(121)
    assert (desk.table.phase, desk.table.match.winner) == (Phase.MATCH_OVER, A)
    desk.tell(facts.SeedRevealed(""))
    assert facts.MatchRequested(1) in see(desk, START)


@pytest.mark.parametrize("presses", [[], [A], [A, B]])
def test_a_match_that_ends_on_a_concession_is_a_guess_unless_both_confirm_it(presses):
    desk = near_the_end(SINGLE, Rules(1))
    see(desk, START)
    assert "Both PLAY: confirm" in describe(desk.table).text
    for player in presses:
        desk.play(player)
    desk.wait(121)
    assert (desk.table.phase, desk.table.match.winner) == (Phase.MATCH_OVER, A)
    assert desk.table.match.rests_on_a_guess == (len(presses) < 2)


def test_one_player_alone_cannot_change_the_result_of_a_clubs_match():
    desk = Desk(Rules(1), real_dice=RealDice(), ticket="t")
    guess = Result(A, 1, Ending.RESIGNED, inferred=True)
    desk.table = desk.table.after(facts.GameEnded(guess), desk.now)
    desk.cube(B)
    desk.choose("Bob: single game", B)
    assert desk.table.game.result == guess
    desk.play(A)
    assert desk.table.game.result == Result(B, 1, Ending.RESIGNED)


def test_a_guess_in_an_earlier_game_is_asked_about_at_the_end_of_a_clubs_match():
    desk = Desk(Rules(2), real_dice=RealDice(), ticket="t")
    conceded, won = Result(A, 1, Ending.RESIGNED, inferred=True), Result(A, 1, Ending.BORNE_OFF)
    for fact in facts.GameEnded(conceded), facts.NextGame(), facts.GameEnded(won):
        desk.table = desk.table.after(fact, desk.now)
    desk.wait(60)
    screen = describe(desk.table)
    assert (screen.text, screen.footer) == ("Is the score right?", "Both PLAY: confirm")
    desk.both(inputs.Key.PLAY)
    assert (desk.table.phase, desk.table.match.rests_on_a_guess) == (Phase.MATCH_OVER, False)


def test_a_question_that_nobody_answers_does_not_keep_the_match_from_ending():
    desk = near_the_end(SINGLE, Rules(1))
    see(desk, SINGLE, thrown(6, 5))
    see(desk, position := by_b((6, 0), (5, 0), before=SINGLE))
    see(desk, position, thrown(6, 5, x=2, sure=False))
    see(desk, after(position, (2, 0), (2, 0)))
    assert desk.table.question.title == "The last roll?"
    see(desk, EMPTY)
    see(desk, EMPTY)
    desk.wait(121)
    assert (desk.table.phase, desk.table.match.winner) == (Phase.MATCH_OVER, A)


def test_a_cleared_board_is_not_taken_for_an_unseen_double_that_wins():
    desk = near_the_end(Position.of({2: 2}, {1: 2, 5: 1}), Rules(1))
    see(desk, EMPTY, hidden=4)
    see(desk, EMPTY)
    assert desk.table.game.result == Result(A, 1, Ending.RESIGNED, inferred=True)


def test_a_board_that_only_looked_cleared_ends_no_game():
    desk = b_to_roll()
    for position, dice in (EMPTY, ()), (EMPTY, ()), (LEGAL, ()), (LEGAL, thrown(6, 5)):
        see(desk, position, dice, hidden=4)
    assert (desk.table.game.result, desk.table.roll, standings(desk)) == (
        None,
        Roll(6, 5),
        ["legal"],
    )


def test_a_roll_that_wins_need_not_be_played_out():
    desk = near_the_end(Position.of({2: 2}, {6: 5, 5: 5}))
    see(desk, position := desk.table.shown_position, thrown(6, 5))
    see(desk, position := by_b((6, 0), (5, 0), before=position), thrown(4, 3, x=2))
    see(desk, START)
    assert desk.table.match.games[0].result == Result(A, 1, Ending.BORNE_OFF)


def test_a_recording_that_stops_gets_a_result_only_if_the_game_is_decided():
    decided, open_game = near_the_end(SINGLE, recorded=True), b_to_roll(recorded=True)
    for desk in decided, open_game:
        desk.tell(inputs.RecordingEnded())
    assert (decided.table.match.score, open_game.table.game.result) == ((1, 0), None)


def test_the_next_game_may_run_the_other_way_and_with_the_colours_swapped():
    desk, turned = near_the_end(SINGLE), Seating(2)
    for position, dice in (START, ()), (START, OPENING), (LEGAL, ()):
        see(desk, position, dice, seating=turned)
    see(desk, LEGAL, thrown(6, 5, x=2), seating=turned)
    see(desk, by_b((24, 13)), seating=turned)
    assert [(t.player, t.standing) for t in desk.table.game.turns] == [(B, "legal"), (A, "legal")]
    assert (desk.table.game.score, desk.table.light_player) == ((1, 0), B)


def test_a_game_is_joined_in_its_middle_once_two_turns_have_shown_which_way_it_runs():
    desk, seating = Desk(real_dice=RealDice(either_half=True)), Seating(3)
    first = position = Position.of({20: 2, 9: 3, 6: 4, 5: 3, 4: 3}, {22: 2, 8: 4, 6: 3, 2: 3, 1: 3})
    for turn in range(4):
        see(desk, position, thrown(2, 1, y=4.5 + turn), BY_A, seating=seating)
        position = (
            after(position, (9, 7), (5, 4)) if turn % 2 else by_b((8, 6), (8, 7), before=position)
        )
        see(desk, position, cube=BY_A, seating=seating)
    assert desk.table.game.entries[0] == Placement(B, first.swapped(), (2, B))
    assert (standings(desk), desk.table.seating) == (["legal"] * 4, seating)


def test_a_restart_in_mid_turn_loses_nothing():
    desk = b_to_roll()
    see(desk, LEGAL, thrown(6, 5))
    desk.table = Table.resumed(fold(desk.history))
    see(desk, by_b((24, 13)), thrown(6, 5))
    see(desk, by_b((24, 13)))
    assert (standings(desk), desk.table.player) == (["legal"] * 2, A)


class Journal(Onlooker):
    """The facts that a second referee decides on the same inputs."""

    def __init__(self):
        self.table, self.history = Table(), []

    def told(self, event, at, table):
        self.table, decided = step(self.table, event, at, dice=None)
        self.history += [(at, fact) for fact in decided if isinstance(fact, facts.Fact)]


@pytest.mark.parametrize("seed", range(3))
def test_a_whole_match_is_scored_with_no_press_and_no_false_alarm(seed):
    journal = Journal()
    played = simulate_match(Options(seed, 2, 0.03, real_dice=True, pictures=False), 1, [journal])
    counts = [played.counts[name] for name in ("false_alarms", "presses", "matches_scored")]
    assert counts == [0, 0, 1], played.mishaps
    stored = ((at, decode(*encode(fact))) for at, fact in journal.history)
    assert fold(stored) == journal.table.state


@pytest.mark.parametrize(
    ("seed", "habit"),
    [
        (141, {"early_throw": 0.3, "one_pair": False, "baffle_box": False, "left_lying": 0}),
        (165, {}),
        (199, {"hit_beside_board": 1, "hit_in_hand": 0}),
    ],
    ids=["an early throw", "a side face", "a checker beside the board"],
)
def test_dice_that_are_missed_or_counted_twice_accuse_nobody(seed, habit):
    habits = replace(Habits.at_random(Random(seed)), **habit)
    noise = replace(
        Noise.at_random(Random(seed)), missed_die=0.025, called_tilted=0.025, side_face=0.025
    )
    options = Options(seed, 1, 0.1, real_dice=True, pictures=False)
    played = simulate_match(options, 1, habits=habits, noise=noise)
    assert played.counts["caught"] and not played.counts["false_alarms"], played.mishaps


@pytest.mark.parametrize(
    ("between", "then", "doubled"),
    [
        (None, BY_A, True),
        (None, BY_B, False),
        (None, replace(BY_A, value=64), False),
        (CENTRE, BY_A, False),
    ],
    ids=["to the taker", "to the doubler", "still showing 64", "slid along"],
)
def test_a_cube_that_is_lost_from_sight_and_comes_back_by_the_taker_was_a_double(
    between, then, doubled
):
    desk = b_to_roll()
    see(desk, LEGAL, cube=between)
    see(desk, LEGAL, cube=then)
    see(desk, LEGAL, thrown(6, 5), cube=then)
    see(desk, by_b((24, 13)), cube=then)
    assert calls(desk) == [(B, "double", 2), (A, "take", 2)] * doubled
    inferred = [e.inferred for e in desk.table.game.entries if isinstance(e, CubeAction)]
    assert inferred == [True, False] * doubled
