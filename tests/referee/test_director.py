from dataclasses import replace

import pytest

from companion.errors import DirectiveError
from companion.matchfiles.audit import audit
from companion.referee import inputs
from companion.referee.dialogue import events
from companion.referee.match import facts
from companion.referee.match.fold import fold
from companion.rules import START, Roll
from companion.rules.match import Player, Standing
from companion.screens.screen import describe
from companion.web.table.rulings import rulings
from tests.referee.test_match_play import clocked, refusal, take_turn
from tests.referee.test_turns import ILLEGAL, opened, standings
from tests.support.desk import Desk


@pytest.mark.parametrize(
    ("stands", "standing"), [(True, Standing.ILLEGAL), (False, Standing.UNVERIFIED)]
)
def test_a_flagged_move_is_settled_whatever_the_policy(stands, standing):
    desk = opened()
    desk.move(ILLEGAL)
    assert isinstance(desk.tell(inputs.Settle(stands))[0], facts.Directed)
    assert standings(desk) == [standing]


def test_after_a_rewind_the_same_dice_follow_and_nobody_doubles_before_them():
    desk = Desk(seed="rewind")
    desk.open_game()
    for _ in range(4):
        take_turn(desk)
    desk.play(desk.table.player)
    turns, last_roll = desk.table.game.turns, desk.table.roll
    desk.tell(inputs.Rewind(2))
    assert (desk.table.position, desk.table.roll) == (turns[1].before, turns[1].roll)
    for _ in range(3):
        take_turn(desk)
        assert refusal(desk) == "The next roll has been seen"
    take_turn(desk)
    assert [turn.roll for turn in desk.table.game.turns] == [*(t.roll for t in turns), last_roll]
    assert desk.cube(desk.table.player) == [events.Agreed(desk.table.player)]
    tags = ("DiceHash", desk.table.start.commitment), ("DiceSeed", "rewind")
    assert audit(replace(desk.table.match, tags=tags)).problem is None
    assert fold(desk.history) == desk.table.state
    listed = [r["turn"] for r in rulings(enumerate(desk.history)) if r["can_rewind"]]
    assert listed == [1, 2, 3, 4, 5]


def test_a_double_that_a_rewind_takes_back_is_announced_and_may_be_made_again_there():
    desk = Desk(seed="rewind")
    desk.open_game()
    for _ in range(3):
        take_turn(desk)
    doubler = desk.table.player
    desk.cube(doubler, 2)
    desk.play(doubler.other)
    for _ in range(2):
        take_turn(desk)
    said = desk.tell(inputs.Rewind(2))
    assert said[0] == facts.Directed("rewound to turn 2, and the cube to 1")
    assert (describe(desk.table).title, desk.table.cube.value) == ("CUBE", 1)
    take_turn(desk)
    assert refusal(desk) == "The next roll has been seen"
    take_turn(desk)
    desk.cube(doubler, 2)
    desk.play(doubler.other)
    assert (desk.table.cube.value, desk.table.cube.owner) == (2, doubler.other)
    assert fold(desk.history) == desk.table.state


def test_a_position_set_under_a_flag_gives_the_turn_back():
    desk = opened()
    desk.move(ILLEGAL)
    desk.tell(inputs.SetPosition(ILLEGAL))
    assert (desk.table.position, desk.table.roll, desk.table.waiting_for) == (
        ILLEGAL,
        Roll(3, 1),
        Player.A,
    )


def test_a_clock_is_set():
    desk = clocked()
    desk.tell(inputs.SetClock(Player.B, 300))
    assert desk.table.clock.reserves == (100, 300)


@pytest.mark.parametrize(
    "directive", [inputs.Settle(True), inputs.Rewind(1), inputs.SetPosition(START)]
)
def test_before_a_game_there_is_nothing_to_direct(directive):
    with pytest.raises(DirectiveError):
        Desk().tell(directive)
