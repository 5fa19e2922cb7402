import pytest

from companion.rules.match import Player
from companion.rules.position import Roll
from companion.simulation.free_play import TrueTurn
from companion.simulation.free_play_tally import Accusation

TURNS = [
    TrueTurn(10, Player.A, Roll(3, 1)),
    TrueTurn(20, Player.B, Roll(6, 5)),
    TrueTurn(30, Player.A, Roll(3, 1)),
]


@pytest.mark.parametrize(
    ("at", "player", "roll", "turn"),
    [
        (12, Player.A, Roll(3, 1), TURNS[0]),
        (25, Player.A, Roll(3, 1), TURNS[0]),  # first seen with the opponent's dice
        (32, Player.A, Roll(3, 1), TURNS[2]),
        (32, Player.A, Roll(6, 5), None),
        (12, Player.B, Roll(6, 5), None),
    ],
)
def test_an_accusation_is_about_that_players_latest_turn(at, player, roll, turn):
    assert Accusation(at, player, roll).turn_among(TURNS) == turn
