from random import Random

import pytest

from companion.referee import inputs
from companion.referee.match import facts
from companion.referee.match.fold import fold
from companion.referee.match.state import Phase
from companion.referee.match.terms import MatchStarted, TimeControl
from companion.rules.match import Player
from companion.rules.terms import Terms
from companion.screens.drawing import draw
from companion.screens.screen import describe
from companion.storage.codec import decode, encode
from tests.referee.test_any_events import anything
from tests.support.desk import Desk

BOOKING = MatchStarted(("Cy", "Di"), Terms(length=5), ticket="t")


def booked():
    desk = Desk(time_control=TimeControl(12, 60))
    desk.tell(inputs.EndMatch())
    desk.tell(facts.Booked(BOOKING))
    return desk


@pytest.mark.parametrize("first", Player)
def test_the_player_named_first_sits_where_the_first_press_comes_from(first):
    desk = booked()
    desk.play(first.other)
    desk.cube(first)  # that was the wrong player
    desk.play(first)
    desk.play(first.other)
    assert (desk.table.phase, desk.table.booking.names[first]) == (Phase.STARTING, "Cy")


def test_a_stray_press_is_forgotten():
    desk = booked()
    desk.play(Player.A)
    desk.wait(16)
    desk.play(Player.B)
    assert desk.table.phase is Phase.SEATING


@pytest.mark.parametrize("seed", range(40))
def test_whatever_happens_a_booking_is_kept_until_both_have_sat_down(seed):
    desk, rng = booked(), Random(seed)
    while desk.table.phase is Phase.SEATING:
        assert (desk.table.ticket, desk.table.dice_drawn) == ("t", 0)
        assert draw(describe(desk.table)).getbbox()
        anything(desk, rng)
    assert desk.table.phase is Phase.STARTING and {*desk.table.booking.names} == {"Cy", "Di"}
    assert sum(isinstance(fact, facts.MatchEnded) for _, fact in desk.history) == 1
    resumed = fold((at, decode(*encode(fact))) for at, fact in desk.history)
    assert resumed.booking == desk.table.booking
