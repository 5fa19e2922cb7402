"""Real dice, through the state machine. A has the light checkers, and throws in half 0."""

from dataclasses import replace
from random import Random

import pytest

from companion.referee import inputs
from companion.referee.dialogue import events
from companion.referee.dialogue.events import BadPress
from companion.referee.inputs import CameraReport, Key
from companion.referee.match import facts
from companion.referee.match.fold import fold
from companion.referee.match.state import Phase
from companion.referee.match.terms import RealDice, TimeControl
from companion.referee.reading import Die, Lie
from companion.rules import START, Position, Roll
from companion.rules.match import Player, Standing
from companion.rules.plays import moved
from companion.rules.position import BAR, OFF
from companion.rules.terms import Policy
from companion.screens.drawing import draw
from companion.screens.screen import describe
from companion.storage.codec import decode, encode
from tests.referee.test_any_events import anything, some_reading
from tests.referee.test_turns import ILLEGAL, LEGAL, standings
from tests.rules.test_faults import after
from tests.support.desk import SEATING_OF_A, Desk, reading_of

A, B = Player
PATIENT = 5  # seconds for which the players leave each thing to be seen
OPENING = Die(3, True, Lie.FLAT, 3, 6), Die(1, True, Lie.FLAT, 10, 6)


def thrown(first, second, x=9, y=5, **changes):
    return Die(first, True, Lie.FLAT, x, y), replace(
        Die(second, True, Lie.FLAT, x + 2, y), **changes
    )


def show(desk, position, dice=(), seconds=PATIENT):
    """The position is from A's side."""
    reading = replace(reading_of(position, SEATING_OF_A), dice=tuple(dice))
    return desk.see(reading, seconds)


def opened(rules=None, **options):
    desk = Desk(real_dice=rules or RealDice(), **options)
    show(desk, START)
    show(desk, START, OPENING)
    return desk


def b_to_roll(rules=None):
    desk = opened(rules)
    show(desk, LEGAL)
    return desk


def test_a_throw_begins_the_turn_and_picking_up_ends_it():
    desk = opened()
    show(desk, LEGAL, OPENING)
    assert (desk.table.phase, desk.table.player, desk.table.roll) == (Phase.ROLLED, A, Roll(3, 1))
    show(desk, LEGAL)
    show(desk, LEGAL, thrown(6, 5))
    assert (standings(desk), desk.table.player, desk.table.roll) == (
        [Standing.LEGAL],
        B,
        Roll(6, 5),
    )


def test_the_opening_move_shows_who_starts():
    desk = opened()
    show(desk, LEGAL.swapped())
    assert ([t.player for t in desk.table.game.turns], desk.table.player) == ([B], A)


@pytest.mark.parametrize(
    ("dice", "reason"),
    [
        (thrown(6, 5, lie=Lie.TILTED), "tilted"),
        ((*thrown(6, 5, lie=Lie.TILTED), thrown(6, 4, lie=Lie.TILTED)[1]), "tilted"),
        (thrown(6, 5, lie=Lie.ON_CHECKER), "on a checker"),
        (thrown(6, 5, x=10.5, y=1.5), "on a checker"),  # it looks flat, but a row stands there
        (thrown(6, 5, lie=Lie.ON_BAR), "on the bar"),
        (thrown(6, 5, lie=Lie.ON_RIM), "on the rim"),
        (thrown(6, 5, x=5), "in the wrong half"),
        (thrown(6, 5)[:1], "off the board"),
    ],
)
def test_a_cocked_throw_is_named_and_never_played(dice, reason):
    desk = b_to_roll()
    for _ in range(4):
        show(desk, LEGAL, dice)
    assert (describe(desk.table).text, desk.table.roll) == (f"A die is {reason}\nRoll again", None)
    show(desk, LEGAL, thrown(2, 1, y=8))
    assert desk.table.roll == Roll(2, 1)


@pytest.mark.parametrize("dice", [thrown(6, 5, lie=Lie.ON_CHECKER), thrown(6, 5, x=2)])
def test_the_clubs_options_let_a_throw_count(dice):
    desk = b_to_roll(RealDice(either_half=True, dice_on_checkers=True))
    show(desk, LEGAL, dice)
    assert desk.table.roll == Roll(6, 5)


def test_the_other_players_dice_on_the_rim_are_not_the_roll():
    desk, resting = b_to_roll(), [replace(die, lie=Lie.ON_RIM, y=-0.4) for die in thrown(1, 1)]
    assert show(desk, LEGAL, resting) == []
    show(desk, LEGAL, [*resting, *thrown(6, 5)])
    assert desk.table.roll == Roll(6, 5)


def test_putting_one_cocked_die_straight_is_no_new_throw():
    desk = b_to_roll()
    show(desk, LEGAL, thrown(6, 5, lie=Lie.TILTED))
    show(desk, LEGAL, thrown(6, 3))
    assert desk.table.cocked and desk.table.roll is None


BLANK = {"sure": False, "faces": (1 / 6,) * 6}


def by_b(*steps, before=LEGAL):
    return after(before.swapped(), *steps).swapped()


@pytest.mark.parametrize("doubt", [BLANK, {"sure": False, "certain": False}])
def test_an_unreadable_face_is_shown_blank_and_settled_by_the_move(doubt):
    desk = b_to_roll()
    show(desk, LEGAL, thrown(6, 5, **doubt))
    assert (describe(desk.table).dice, desk.table.cocked) == ((6, 0), None)
    show(desk, by_b((24, 18), (13, 9)))
    turn = desk.table.game.turns[-1]
    assert (turn.roll, turn.standing, desk.table.question) == (Roll(6, 4), "inferred", None)


def test_a_later_picture_settles_an_unreadable_face():
    desk = b_to_roll()
    show(desk, LEGAL, thrown(6, 1, **BLANK))
    show(desk, LEGAL, thrown(6, 4))
    assert describe(desk.table).dice == (6, 4)


def test_a_face_read_clearly_in_two_ways_accuses_nobody():
    desk = b_to_roll()
    show(desk, LEGAL, thrown(6, 5))
    show(desk, LEGAL, thrown(6, 4))
    show(desk, by_b((24, 18), (13, 10)))
    assert (desk.table.flag, standings(desk)[-1]) == (None, Standing.INFERRED)


@pytest.mark.parametrize("answered", [True, False])
def test_the_roll_is_asked_for_only_if_the_move_leaves_it_open_and_nobody_need_answer(answered):
    desk, moved = b_to_roll(), by_b((13, 8))
    show(desk, LEGAL, [replace(die, **BLANK) for die in thrown(1, 1)])
    show(desk, moved)
    assert {choice.label for choice in desk.table.question.choices} == {"4-1", "3-2"}
    if answered:
        desk.choose("3-2")
        assert desk.table.game.turns[-1].roll == Roll(3, 2)
    show(desk, moved, thrown(2, 1, x=2))
    assert (desk.table.question, desk.table.player, desk.table.roll) == (None, A, Roll(2, 1))


def test_both_players_can_overrule_a_cocked_call_correct_a_roll_and_declare_one_cocked():
    desk = b_to_roll()
    show(desk, LEGAL, thrown(6, 5, lie=Lie.TILTED))
    desk.both(Key.CUBE)
    desk.play(B)
    assert desk.table.roll == Roll(6, 5)
    desk.pause()
    desk.choose("Correct the roll", A)
    desk.play(B)
    desk.choose("4-4")
    assert desk.table.roll == Roll(4, 4)
    desk.tell(inputs.SetRoll(2, 1))
    assert desk.table.roll == Roll(2, 1)
    desk.pause()
    desk.choose("Cocked: roll again", A)
    desk.play(B)
    assert (desk.table.roll, desk.table.waiting_for) == (None, B)


def test_a_nudged_die_is_no_new_roll_but_the_same_numbers_thrown_again_are():
    desk = opened()
    show(desk, LEGAL, [replace(OPENING[0], x=4, face=5), OPENING[1]])
    show(desk, LEGAL, OPENING)
    assert (desk.table.roll, standings(desk)) == (Roll(3, 1), [])
    show(desk, LEGAL, thrown(3, 1, y=4))
    assert (desk.table.player, desk.table.roll) == (B, Roll(3, 1))
    show(desk, by_b((8, 5), (6, 5)))
    assert standings(desk) == [Standing.LEGAL] * 2


@pytest.mark.parametrize(("x", "accused"), [(9, False), (2, True)])
def test_the_same_numbers_in_the_opponents_half_may_be_their_throw_so_nobody_is_accused(x, accused):
    desk = b_to_roll()
    show(desk, LEGAL, thrown(6, 5))
    before = after(LEGAL.swapped(), (24, 13)).swapped()
    show(desk, before)
    show(desk, before, thrown(4, 2, x=1))
    show(desk, after(before, (8, 4), (6, 4)), thrown(4, 2, x=1))
    show(desk, after(before, (8, 4), (6, 4)), thrown(4, 2, x=x, y=7))
    said = show(desk, after(before, (8, 3), (6, 4)), thrown(4, 2, x=x, y=7))
    said += show(desk, after(before, (8, 3), (6, 4)))
    assert any(isinstance(fact, facts.Flagged) for fact in said) == accused


@pytest.mark.parametrize(("x", "accused"), [(2, False), (9, True)])
def test_dice_that_cross_to_the_opponents_half_before_the_move_accuse_nobody(x, accused):
    desk = b_to_roll()
    show(desk, LEGAL, thrown(4, 2))
    show(desk, LEGAL, thrown(4, 2, x=x, y=7))
    too_far = after(LEGAL.swapped(), (8, 3), (6, 4)).swapped()
    said = show(desk, too_far, thrown(4, 2, x=x, y=7)) + show(desk, too_far)
    assert any(isinstance(fact, facts.Flagged) for fact in said) == accused


@pytest.mark.parametrize("kept_on", [BAR, OFF], ids=["the bar", "the table"])
def test_a_mover_who_has_been_hit_in_a_turn_too_quick_to_see_is_not_accused(kept_on):
    desk = b_to_roll()
    show(desk, LEGAL, thrown(4, 1))
    split = after(LEGAL.swapped(), (24, 23), (13, 9)).swapped()
    hit = moved(moved(split, 24, 16)[0].swapped(), BAR, kept_on)[0].swapped()
    said = desk.hide(1.5) + show(desk, hit) + show(desk, hit, thrown(5, 3))
    assert not any(isinstance(fact, facts.Flagged) for fact in said)
    assert desk.table.game.turns[1].after == split.swapped()
    assert standings(desk)[2:] == [Standing.INFERRED]


def after_b_has_split():
    """B has played 4-1 and picked the dice up."""
    desk = b_to_roll()
    show(desk, LEGAL, thrown(4, 1))
    split = after(LEGAL.swapped(), (24, 23), (13, 9)).swapped()
    show(desk, split, thrown(4, 1))
    show(desk, split)
    return desk, split


def test_a_finished_turn_is_not_blamed_for_a_move_made_after_the_next_throw():
    desk, split = after_b_has_split()
    cocked = thrown(5, 5, x=1, lie=Lie.TILTED)
    show(desk, split, cocked)
    miscounted = split
    for start, end in (24, 18), (13, 8), (13, 8), (8, 3):
        miscounted = moved(miscounted, start, end)[0]
    said = show(desk, miscounted, cocked) + show(desk, miscounted)
    assert not any(isinstance(fact, facts.Flagged) for fact in said)
    assert standings(desk)[:2] == [Standing.LEGAL] * 2


def test_a_finished_turn_is_not_blamed_for_a_move_whose_throw_was_missed():
    desk, position = after_b_has_split()
    position = moved(moved(position, 24, 18)[0], 13, 8)[0]
    position = moved(position, 8, 3)[0]
    said = show(desk, position) + show(desk, position, [Die(2, False, Lie.ON_RIM, -0.3, 5)])
    assert not any(isinstance(fact, facts.Flagged) for fact in said)
    assert standings(desk)[:2] == [Standing.LEGAL] * 2


@pytest.mark.parametrize("lie", [Lie.FLAT, Lie.TILTED])
def test_a_move_first_seen_with_the_next_one_begun_is_not_illegal(lie):
    desk = b_to_roll()
    show(desk, LEGAL, thrown(4, 1))
    begun = moved(after(LEGAL.swapped(), (24, 23), (13, 9)).swapped(), 13, 8)[0]
    desk.hide(1.5)
    show(desk, begun, thrown(5, 3, x=1, lie=lie))
    show(desk, begun)
    assert standings(desk)[:2] == [Standing.LEGAL] * 2 and desk.table.flag is None


def test_a_finished_turn_is_not_blamed_for_its_player_s_next_move():
    desk, position = after_b_has_split()
    show(desk, position, thrown(5, 5, x=1, lie=Lie.TILTED))
    further = moved(position.swapped(), 9, 8)[0].swapped()
    said = show(desk, further) + show(desk, further, [Die(2, False, Lie.ON_RIM, -0.3, 5)])
    assert not any(isinstance(fact, facts.Flagged) for fact in said)
    assert Standing.ILLEGAL not in standings(desk)


def test_a_lone_die_that_lands_where_another_lay_is_no_double():
    desk = b_to_roll()
    first = thrown(3, 2, lie=Lie.TILTED)
    show(desk, LEGAL, first)
    show(desk, LEGAL, [replace(first[0], face=5, lie=Lie.FLAT, x=first[0].x + 0.2)])
    assert desk.table.roll is None and desk.table.cocked


@pytest.mark.parametrize("side_face", [1, 4])
def test_a_throw_counts_though_a_side_face_passes_for_a_third_die(side_face):
    desk, (six, two) = b_to_roll(), thrown(6, 2)
    dice = [six, two, replace(two, face=side_face, x=two.x + 0.3)]
    played = after(LEGAL.swapped(), (13, 5)).swapped()  # as 5-3 could
    for position, lying in (LEGAL, dice), (played, dice), (played, ()):
        show(desk, position, lying)
    turn = desk.table.game.turns[1]
    assert (turn.roll, turn.after, turn.standing) == (Roll(6, 2), played.swapped(), "inferred")


def test_two_pairs_that_come_to_light_together_are_not_called_cocked():
    desk = b_to_roll()
    show(desk, LEGAL, [*thrown(6, 2), *thrown(4, 3, x=2)])
    assert (desk.table.cocked, desk.table.flag) == (None, None)


def test_a_throw_before_the_dice_are_picked_up_counts_once_the_move_is_made():
    desk = opened()
    show(desk, LEGAL, [*OPENING, *thrown(6, 5, y=7)])
    assert (standings(desk), desk.table.player, desk.table.roll) == (["legal"], B, Roll(6, 5))


def test_a_throw_in_the_middle_of_the_move_is_premature_and_accuses_nobody():
    desk = opened()
    said = show(desk, after(START, (8, 5)), [*OPENING, *thrown(6, 5, y=7)])
    assert said[-1].bad_press is BadPress.TOO_EARLY
    assert (desk.table.player, desk.table.roll) == (A, Roll(3, 1))
    show(desk, LEGAL, thrown(6, 5, y=7))
    show(desk, by_b((24, 13)))  # they play it all the same
    assert [(t.roll, t.standing) for t in desk.table.game.turns] == [
        (Roll(3, 1), "legal"),
        (Roll(6, 5), "legal"),
    ]


def test_an_illegal_move_is_judged_again_when_it_has_been_put_right():
    desk = opened()
    show(desk, ILLEGAL)
    assert desk.table.phase is Phase.FLAGGED
    show(desk, LEGAL)
    assert standings(desk) == [Standing.LEGAL]


def test_an_illegal_move_stands_once_the_opponent_has_thrown():
    desk = opened(policy=Policy.CORRECT)
    show(desk, ILLEGAL, thrown(6, 5, y=7))
    assert (standings(desk), desk.table.roll) == ([Standing.ILLEGAL], Roll(6, 5))


def test_a_flagged_move_stands_once_even_if_the_opponents_throw_is_cocked():
    desk = opened()
    said = show(desk, ILLEGAL) + show(desk, ILLEGAL, thrown(6, 5, lie=Lie.TILTED))
    assert (standings(desk), desk.table.cocked) == ([Standing.ILLEGAL], "A die is tilted")
    assert not any(isinstance(fact, events.Noticed) for fact in said)


def test_with_a_clock_the_press_ends_the_turn():
    desk = opened(time_control=TimeControl(12, 600))
    show(desk, LEGAL)
    assert standings(desk) == []
    desk.play(A)
    show(desk, LEGAL, OPENING)
    assert (standings(desk), desk.table.roll) == ([Standing.LEGAL], None)


def test_a_closed_out_player_need_not_throw():
    desk = Desk(real_dice=RealDice())
    position = Position.of({25: 1, 6: 14}, dict.fromkeys(range(1, 7), 2) | {13: 3})
    desk.start_from(position)
    show(desk, position, thrown(4, 2))
    show(desk, after(position.swapped(), (13, 7)).swapped())
    assert [(t.player, t.standing) for t in desk.table.game.turns] == [(A, "legal"), (B, "legal")]


def test_without_the_camera_rolls_are_entered():
    desk = b_to_roll()
    desk.tell(CameraReport(working=False))
    desk.play(B)
    desk.choose("5-2", B)
    desk.play(B)
    assert (desk.table.game.turns[-1].roll, desk.table.waiting_for) == (Roll(5, 2), A)


@pytest.mark.parametrize("seed", range(20))
def test_any_dice_and_presses_leave_the_table_sound(seed):
    rng = Random(seed)
    desk = opened(RealDice(rng.random() < 0.7), policy=rng.choice(list(Policy)))
    for _ in range(120):
        lies = rng.choices(list(Lie), [12, 1, 1, 1, 1], k=rng.choice([0, 0, 1, 2, 2, 2, 4]))
        dice = [
            Die(rng.randint(1, 6), rng.random() < 0.9, lie, rng.uniform(0, 13), rng.uniform(0, 12))
            for lie in lies
        ]
        desk.see(replace(some_reading(desk, rng), dice=tuple(dice)), rng.choice([0.25, 1, 3]))
        anything(desk, rng)
        assert draw(describe(desk.table)).getbbox()
    assert fold((at, decode(*encode(fact))) for at, fact in desk.history) == desk.table.state


def test_a_lone_die_is_not_called_cocked_while_its_partner_may_still_be_found():
    desk, pair = b_to_roll(), thrown(6, 5)
    said = show(desk, LEGAL, pair[:1], seconds=1) + show(desk, LEGAL, pair)
    assert not any(isinstance(fact, facts.Cocked) for fact in said)
    assert describe(desk.table).dice == (6, 5)
