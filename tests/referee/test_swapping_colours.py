"""With real dice, the side of the table from which a colour is moved says whose it is."""

from dataclasses import replace
from random import Random

import pytest

from companion.referee.inputs import Resign
from companion.referee.match.terms import RealDice
from companion.referee.reading import Colour, Seating
from companion.rules import START, Roll
from companion.rules.match import Player, Standing
from companion.simulation.tactics import sensible_play
from tests.referee.test_real_dice import OPENING, thrown
from tests.support.desk import Desk, reading_of

A, B = Player


def play_game(desk, seating_of_a, turns):
    """A sits at the top row, and begins. Each player's hand comes over their own row."""
    rng, position = Random(1), START

    def show(player, dice=(), hand=False):
        seat = seating_of_a.swapped() if player else seating_of_a
        hands = hand and player is A, hand and player is B
        desk.see(replace(reading_of(position, seat), dice=tuple(dice), hands=hands), 1)

    for _ in range(5):
        show(A)
    for number in range(turns):
        player = Player(number % 2)
        roll = Roll(*rng.sample(range(1, 7), 2)) if number else Roll(3, 1)
        dice = thrown(*roll.dice, 2 + 7 * player, 5 + number % 3) if number else OPENING
        show(player, dice)
        position = sensible_play(position, roll, rng)
        show(player, dice, hand=True)
        show(player)
        position = position.swapped()


@pytest.mark.parametrize("turns", [12, 4], ids=["a long game", "a quick one"])
@pytest.mark.parametrize("swapped", [False, True])
def test_the_next_game_goes_to_the_player_who_played_it(swapped, turns):
    desk = Desk(real_dice=RealDice())
    play_game(desk, Seating(0), 12)
    desk.tell(Resign(B, 1))
    play_game(desk, Seating(3, Colour.DARK) if swapped else Seating(0), turns)
    played = [(turn.player, turn.standing) for turn in desk.table.game.turns]
    assert played == [(A, Standing.LEGAL), (B, Standing.LEGAL)] * (turns // 2)
    assert (desk.table.light_player, desk.table.match.score) == (B if swapped else A, (1, 0))
