"""Rolling, moving and being judged, through the referee's state machine."""

from dataclasses import replace

import pytest

from companion.referee.dialogue.events import BadPress
from companion.referee.inputs import CameraReport, Key, Press, Resign, Sight, Stuck
from companion.referee.match import facts
from companion.referee.match.state import Phase
from companion.referee.reading import NOTHING_SEEN, SEATINGS, Reading
from companion.rules import START, Position, Roll, legal_plays
from companion.rules.match import Player, Standing
from companion.rules.terms import Policy
from companion.screens.screen import describe
from tests.rules.test_faults import after
from tests.support.desk import SEATING_OF_A, Desk, reading_of

A, B = Player
FACES = [3, 1, 6, 5, 4, 2, 2, 1, 5, 3]
LEGAL, ILLEGAL = after(START, (8, 5), (6, 5)), after(START, (8, 4), (6, 5))


def opened(policy=Policy.CORRECT):
    """A is to play 3-1."""
    desk = Desk(policy=policy, faces=FACES)
    desk.open_game()
    return desk


def standings(desk):
    return [turn.standing for turn in desk.table.game.turns]


def test_a_legal_move_passes_the_turn():
    desk = opened()
    desk.move(LEGAL)
    assert (desk.table.waiting_for, describe(desk.table).text) == (B, "Legal: 8/5 6/5")
    assert desk.play(B) == [facts.Rolled(6, 5)]


def test_a_wrong_set_up_is_named_and_holds_the_opening():
    desk = Desk(faces=FACES)
    desk.see(reading_of(after(START, (6, 5)), SEATING_OF_A))
    desk.play(A)
    assert desk.table.dialogue.prompt.text == "Light's 6 point has 4, needs 5"
    assert desk.table.dice_drawn == 0


@pytest.mark.parametrize("seating", SEATINGS)
def test_players_may_sit_anywhere_with_either_colour(seating):
    desk = Desk(faces=FACES)
    desk.see(reading_of(START, seating))
    desk.both(Key.PLAY)
    desk.see(reading_of(LEGAL, seating))
    desk.play(A)
    desk.verdict()
    assert (desk.table.seating, standings(desk)) == (seating, [Standing.LEGAL])


def test_a_tied_opening_is_rolled_again():
    desk = Desk(faces=[4, 4, 2, 6])
    desk.open_game()
    assert (desk.table.player, desk.table.roll) == (B, Roll(6, 2))


def test_trial_moves_are_not_judged():
    assert opened().lay(ILLEGAL) == []


def test_only_a_view_of_the_board_from_after_the_press_is_judged():
    desk = opened()
    desk.play(A)
    reading = reading_of(LEGAL, SEATING_OF_A)
    desk.tell(Sight(reading, taken=desk.now - 0.1), 0.1)
    desk.hide(1)
    assert desk.table.phase is Phase.JUDGING


def test_one_bad_frame_is_no_accusation():
    desk = opened()
    desk.play(A)
    desk.tell(Sight(reading_of(ILLEGAL, SEATING_OF_A), desk.now), 0.1)
    desk.lay(LEGAL)
    assert not any(isinstance(fact, facts.Flagged) for _, fact in desk.history)
    assert standings(desk) == [Standing.LEGAL]


def test_an_untouched_board_gets_a_reminder():
    desk = opened()
    desk.move(START)
    assert (desk.table.phase, describe(desk.table).text) == (Phase.ROLLED, "Move not made yet")


def test_an_illegal_move_holds_the_roll_until_it_is_corrected():
    desk = opened()
    desk.move(ILLEGAL)
    desk.play(B)
    desk.play(B, held=True)
    assert (describe(desk.table).title, desk.table.dice_drawn) == ("ILLEGAL", 2)
    desk.move(LEGAL)
    assert standings(desk) == [Standing.LEGAL]


def test_the_opponent_may_let_it_stand_where_the_rules_allow():
    desk = opened(Policy.OPPONENT)
    desk.move(ILLEGAL)
    desk.play(B, held=True)
    assert (standings(desk), desk.table.position) == ([Standing.ILLEGAL], ILLEGAL.swapped())


def test_the_silent_policy_records_and_says_nothing():
    desk = opened(Policy.SILENT)
    desk.move(ILLEGAL)
    assert (standings(desk), describe(desk.table).text) == ([Standing.ILLEGAL], "Recorded")


def test_it_takes_both_players_to_overrule_the_box():
    desk = opened()
    desk.move(ILLEGAL)
    desk.cube(A, times=2)
    assert desk.table.phase is Phase.FLAGGED
    desk.cube(B)
    assert (desk.table.waiting_for, standings(desk)) == (B, [Standing.UNVERIFIED])


@pytest.mark.parametrize(("result", "roll"), [(LEGAL, Roll(6, 5)), (ILLEGAL, Roll(3, 1))])
def test_an_early_press_rolls_only_once_the_move_is_found_legal(result, roll):
    desk = opened()
    desk.hide(1)
    desk.play(A)
    desk.play(B)
    assert desk.table.dice_drawn == 2
    desk.lay(result)
    assert desk.table.roll == roll


@pytest.mark.parametrize(
    ("moved", "press", "kind"),
    [
        (False, lambda desk: desk.play(B), BadPress.TOO_EARLY),
        (True, lambda desk: desk.play(A), BadPress.OUT_OF_TURN),
        (True, lambda desk: desk.both(Key.PLAY), BadPress.BOTH_AT_ONCE),
        (True, lambda desk: desk.tell(Stuck(Key.PLAY, B)), BadPress.STUCK),
    ],
)
def test_a_bad_press_is_flagged_and_draws_no_dice(moved, press, kind):
    desk = opened()
    if moved:
        desk.move(LEGAL)
    assert [fact.bad_press for fact in press(desk)] == [kind]
    assert (describe(desk.table).title, desk.table.dice_drawn) == ("NO ROLL", 2)


def test_a_board_that_stays_covered_can_be_played_past():
    desk = opened()
    desk.play(A)
    desk.wait(3)
    assert describe(desk.table).text == "Clear the board"
    desk.play(A, held=True)
    assert (desk.table.waiting_for, standings(desk)) == (B, [Standing.UNSEEN])


def play_first(desk, position):
    result = legal_plays(position, desk.table.roll)[0].result
    desk.move(result)
    return result.swapped()


@pytest.mark.parametrize("blind_turns", [1, 2])
def test_play_goes_on_without_the_camera_and_picks_up_from_the_board(blind_turns):
    desk = opened()
    position = play_first(desk, START)
    desk.tell(CameraReport(working=False))
    for _ in range(blind_turns):
        desk.play(desk.table.player)
        position = legal_plays(position, desk.table.roll)[0].result.swapped()
        desk.play(desk.table.player)
    assert standings(desk)[1:] == [Standing.UNSEEN] * blind_turns
    desk.tell(CameraReport(working=True))
    for _ in range(2):
        desk.play(desk.table.player)
        position = play_first(desk, position)
    assert (desk.table.position, standings(desk)[-1]) == (position, Standing.LEGAL)
    assert standings(desk)[1] is (Standing.LEGAL if blind_turns == 1 else Standing.UNSEEN)


def test_a_later_turn_corrects_a_doubtful_one():
    desk = opened()
    plays = {after(START, (24, 21), (24, 23)), after(START, (24, 20))}
    blurred = list(reading_of(after(START, (24, 0)), SEATING_OF_A).places)
    for point, chance in (24, 0.55), (20, 0.55), (21, 0.65), (23, 0.65):
        place = SEATING_OF_A.place(point)
        blurred[place] = replace(blurred[place], chances=((chance,), ()))
    desk.see(Reading(tuple(blurred)))
    desk.play(A)
    desk.play(B)
    desk.verdict()
    assert standings(desk) == [Standing.UNVERIFIED]
    (truth,) = plays - {desk.table.game.turns[0].after}
    desk.move(after(truth.swapped(), (24, 13)))
    assert desk.table.game.turns[0].after == truth
    assert standings(desk) == [Standing.LEGAL] * 2


def test_a_closed_out_player_need_not_roll():
    desk = Desk(faces=FACES)
    desk.start_from(Position.of({25: 1, 6: 14}, dict.fromkeys(range(1, 7), 2) | {13: 3}))
    desk.play(B)
    assert (desk.table.player, desk.table.roll) == (B, Roll(6, 5))
    assert standings(desk) == [Standing.LEGAL]


def test_a_turn_that_is_played_past_with_a_roll_waiting_brings_that_roll_once():
    desk = opened()
    desk.move(LEGAL)
    desk.play(B)
    desk.hide(1)
    desk.play(B)
    desk.play(A)
    desk.hide(3)
    desk.play(B, held=True)
    ran = after(LEGAL.swapped(), (24, 13))
    desk.move(after(ran.swapped(), (8, 4), (6, 4)))
    assert standings(desk) == [Standing.LEGAL] * 3 and desk.table.game.turns[1].after == ran


@pytest.mark.parametrize("lag", [1.5, 3, 6])
@pytest.mark.parametrize("policy", Policy)
@pytest.mark.parametrize(
    "stale", [START, after(START, (8, 5)), ILLEGAL], ids=["none", "half", "trial"]
)
def test_nobody_is_accused_on_a_picture_that_may_be_older_than_the_press(stale, policy, lag):
    desk = opened(policy)
    desk.lag = lag
    desk.lay(stale)
    said = desk.play(A) + desk.watch(lag) + desk.lay(LEGAL)
    assert not any(isinstance(fact, facts.Flagged | facts.NotMoved) for fact in said)
    assert [(turn.after, turn.standing) for turn in desk.table.game.turns] == [(LEGAL, "legal")]


def test_an_illegal_move_is_still_flagged_when_the_stream_lags():
    desk = opened()
    desk.lag = 1.5
    desk.move(ILLEGAL)
    assert desk.table.phase is Phase.FLAGGED


@pytest.mark.parametrize(("result", "phase"), [(LEGAL, Phase.TO_ROLL), (ILLEGAL, Phase.FLAGGED)])
@pytest.mark.parametrize("hands", [(True, False), (False, True), (True, True)])
def test_a_hand_on_the_rim_holds_up_no_verdict(hands, result, phase):
    desk, places = opened(), list(reading_of(result, SEATING_OF_A).places)
    for point in (1, 2) * hands[0] + (23, 24) * hands[1]:
        places[SEATING_OF_A.place(point)] = NOTHING_SEEN.places[0]
    desk.see(Reading(tuple(places), hands=hands), 1)
    desk.play(A)
    desk.watch(0.25 if result is LEGAL else 2.25)
    assert desk.table.phase is phase


def test_players_who_swap_colours_between_games_keep_their_buttons_and_their_points():
    desk = Desk(faces=[3, 1] * 2)
    for seating in SEATING_OF_A, SEATING_OF_A.swapped():
        desk.open_game()
        desk.see(reading_of(LEGAL, seating))
        desk.play(A)
        desk.verdict()
        assert (desk.table.seating, standings(desk)) == (seating, [Standing.LEGAL])
        desk.tell(Resign(B, 1))
        desk.both(Key.PLAY)
    assert desk.table.match.score == (2, 0)


@pytest.mark.parametrize(("delay", "answered"), [(0.1, False), (0.9, False), (1.5, True)])
def test_a_press_that_was_already_on_its_way_does_not_answer_a_question(delay, answered):
    desk = opened()
    desk.see(reading_of(Position.of({}, {}), SEATING_OF_A))
    while desk.table.question is None and desk.now < 60:
        desk.watch(0.25)
    desk.tell(Press(Key.PLAY, A), delay)
    assert (desk.table.game.result is not None, desk.table.question is None) == (answered, answered)


def test_a_question_that_a_press_has_brought_can_be_answered_at_once():
    desk = opened()
    desk.pause()
    desk.tell(Press(Key.PLAY, A), 0.2)
    assert desk.table.question is None
