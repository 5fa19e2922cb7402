"""The box rolls for a player who cannot double."""

import pytest

from companion.referee.inputs import CameraReport, Key
from companion.referee.match.state import Phase
from companion.rules import Position, Roll
from companion.rules.match import Player, Rules
from companion.rules.terms import Policy
from companion.screens.screen import describe
from tests.referee.test_match_play import take_turn
from tests.referee.test_turns import FACES, ILLEGAL, LEGAL
from tests.support.desk import Desk

A, B = Player
NO_CUBE = Rules(cube=False)


def opened(rules=NO_CUBE, **terms):
    """A is to play 3-1."""
    desk = Desk(rules, faces=FACES, **{"auto_roll": True} | terms)
    desk.open_game()
    return desk


@pytest.mark.parametrize(
    ("rules", "terms", "rolls"),
    [
        (NO_CUBE, {}, True),
        (Rules(1), {}, True),
        (Rules(7), {"score": (6, 2)}, True),
        (Rules(7), {"score": (2, 6), "after_crawford": True}, True),
        (Rules(7), {"score": (6, 2), "after_crawford": True}, False),
        (Rules(7), {}, False),
        (NO_CUBE, {"auto_roll": False}, False),
        (NO_CUBE, {"policy": Policy.SILENT}, False),
    ],
)
def test_a_legal_move_brings_the_roll_only_where_no_double_could(rules, terms, rolls):
    desk = opened(rules, **terms)
    desk.move(LEGAL)
    assert (desk.table.player, desk.table.roll) == (B, Roll(6, 5) if rolls else None)


def test_only_the_cubes_owner_presses_to_roll():
    desk = opened(Rules(7))
    desk.move(LEGAL)
    desk.cube(B, times=2)
    desk.play(A)
    take_turn(desk)
    assert (desk.table.player, desk.table.phase) == (A, Phase.TO_ROLL)
    take_turn(desk)
    assert (desk.table.player, desk.table.phase) == (B, Phase.ROLLED)


def test_a_move_that_was_not_found_legal_brings_no_roll():
    overruled, unseen = opened(), opened()
    overruled.move(ILLEGAL)
    overruled.both(Key.CUBE)
    unseen.tell(CameraReport(working=False))
    unseen.play(A)
    assert [desk.table.phase for desk in (overruled, unseen)] == [Phase.TO_ROLL] * 2


def test_a_press_from_habit_neither_rolls_again_nor_ends_the_turn():
    early, late = opened(), opened()
    early.play(A)
    early.play(B)
    early.lay(LEGAL)
    late.move(LEGAL)
    late.play(B)
    for desk in early, late:
        assert (desk.table.phase, describe(desk.table).dice) == (Phase.ROLLED, (6, 5))


def test_a_closed_out_player_who_cannot_double_is_passed_over():
    desk = Desk(NO_CUBE, faces=FACES, auto_roll=True)
    desk.start_from(Position.of(dict.fromkeys(range(1, 7), 2) | {13: 3}, {25: 1, 6: 14}))
    desk.play(A)
    desk.move(Position.of(dict.fromkeys(range(1, 7), 2) | {13: 2, 9: 1}, {25: 1, 6: 14}))
    assert (desk.table.player, desk.table.roll, len(desk.table.game.turns)) == (A, Roll(4, 2), 2)
