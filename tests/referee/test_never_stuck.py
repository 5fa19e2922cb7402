"""After any act of the director or the pause menu, any way of ending the turn works."""

from contextlib import suppress
from dataclasses import replace
from itertools import count
from random import Random

import pytest

from companion.errors import DirectiveError
from companion.referee import inputs
from companion.referee.match import facts
from companion.referee.match.fold import fold
from companion.referee.match.state import Phase
from companion.referee.match.terms import RealDice, TimeControl
from companion.referee.table import Table
from companion.rules import START, Roll
from companion.rules.match import Player, Standing
from companion.rules.plays import legal_results
from companion.simulation.tactics import sensible_play
from tests.referee.test_real_dice import OPENING, thrown
from tests.support.desk import SEATING_OF_A, Desk, reading_of

LIFT, NEXT_THROW, PRESS = ENDINGS = "the dice are lifted", "the opponent throws", "a press"


class Players:
    """They play legally, and make the board agree with whatever the table has been told."""

    def __init__(self, rng, real, clock=False):
        control = TimeControl(12, 6000) if clock else None
        self.desk = Desk(
            real_dice=RealDice() if real else None, time_control=control, seed=str(rng.random())
        )
        self.rng, self.real, self.spots = rng, real, count()
        self.board, self.dice = START, ()  # the board is from A's side
        self.show()
        if real:
            self.show(OPENING)
        else:
            self.desk.open_game()

    def show(self, dice=None, seconds=1):
        self.dice = self.dice if dice is None else tuple(dice)
        self.desk.see(replace(reading_of(self.board, SEATING_OF_A), dice=self.dice), seconds)

    def lay(self, position, player):
        self.desk.hide(0.5)
        self.board = position.swapped() if player else position
        self.show()

    def throw(self, player, roll=None):
        roll = roll or Roll(self.rng.randint(1, 6), self.rng.randint(1, 6))
        spot = next(self.spots)
        self.show(thrown(roll.high, roll.low, 1.5 + 7 * player + spot % 2, 5 + spot % 3), 2)
        return roll

    def roll(self):
        table = self.desk.table
        if table.roll is None and self.real:
            self.show(())
            roll = self.throw(table.player)
            assert (self.desk.table.player, self.desk.table.roll) == (table.player, roll)
        elif table.roll is None:
            self.desk.play(table.player)

    def play(self, ending):
        """A whole turn, or what is left of it. It must come into the record as it was played."""
        self.roll()
        desk, table = self.desk, self.desk.table
        player, number = table.player, len(table.game.turns)
        before = self.board.swapped() if player else self.board
        self.lay(result := sensible_play(before, table.roll, self.rng), player)
        if not self.real or ending == PRESS:
            desk.play(player)
            desk.verdict()
        elif ending == LIFT and not table.clock:
            if not self.dice:
                self.throw(player, table.roll)  # they are laid out to show the roll
            self.show((), 6)
        else:
            self.throw(player.other)
            self.show(seconds=3)
        turns = desk.table.game.turns[number:]
        assert [(t.player, t.roll, t.after) for t in turns] == [(player, table.roll, result)]
        assert turns[0].standing is not Standing.ILLEGAL

    def choose(self, label):
        desk = self.desk
        desk.pause()
        if label in [choice.label for choice in desk.table.question.choices]:
            desk.choose(label, Player.A)
            desk.play(Player.B)
        else:
            desk.pause()

    def restart(self):
        self.desk.table = Table.resumed(fold(self.desk.history))
        self.desk.tell(inputs.Restarted())

    def set_position(self):
        position = self.board
        for _ in range(2):
            position = sensible_play(position, Roll(2, 1), self.rng).swapped()
        self.desk.tell(inputs.SetPosition(position))

    def act(self):
        desk, rng = self.desk, self.rng
        acts = [
            lambda: desk.tell(inputs.Rewind(rng.randint(1, len(desk.table.game.turns) or 1))),
            lambda: desk.tell(inputs.SetRoll(*rng.sample(range(1, 7), 2))),
            lambda: desk.tell(inputs.SetClock(rng.choice(list(Player)), 6000)),
            lambda: self.choose("Undo"),
            lambda: self.choose("Set board: to move" if desk.table.roll else "Set board"),
            lambda: self.choose("Cocked: roll again") if desk.table.game.turns else None,
            self.set_position,
            self.restart,
        ]
        with suppress(DirectiveError):
            rng.choice(acts)()
        self.put_back(rng.choice(["left", "lifted", "laid out"]))

    def put_back(self, dice):
        """The dice that lie are `left`, or `lifted`, or `laid out` to show the roll that is due."""
        table = self.desk.table
        if dice != "left":
            self.show(())
        if table.position:
            self.lay(table.position, table.player)
        if dice == "laid out" and self.real and table.roll:
            self.throw(table.player, table.roll)
        if self.desk.table.question:
            self.desk.pause()
        self.show()


def nobody_was_accused(desk):
    return not any(isinstance(fact, facts.Flagged) for _, fact in desk.history)


@pytest.mark.parametrize("dice", ["left", "lifted", "laid out"])
@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("back", [1, 2, 3])
def test_a_turn_with_real_dice_is_played_again(back, ending, dice):
    players = Players(Random(back), real=True)
    for _ in range(4):
        players.play(NEXT_THROW)
    players.desk.tell(inputs.Rewind(5 - back))
    players.put_back(dice)
    players.play(ending)
    players.play(LIFT)
    standings = {turn.standing for turn in players.desk.table.game.turns}
    assert standings == {Standing.LEGAL} and nobody_was_accused(players.desk)


@pytest.mark.parametrize("real", [False, True], ids=["buttons", "real dice"])
@pytest.mark.parametrize("seed", range(16))
def test_play_goes_on_after_any_act(seed, real):
    rng = Random(seed)
    players = Players(rng, real, clock=seed % 4 == 3)
    for _ in range(8):
        players.play(rng.choice(ENDINGS))
        if rng.random() < 0.5:
            players.roll()
        players.act()
    assert nobody_was_accused(players.desk)
    assert fold(players.desk.history) == players.desk.table.state


@pytest.mark.parametrize("stands", [False, True])
@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("real", [False, True], ids=["buttons", "real dice"])
def test_play_goes_on_after_a_flagged_move_is_settled(real, ending, stands):
    players = Players(Random(1), real)
    desk = players.desk
    players.play(LIFT)
    players.roll()
    table = desk.table
    other_roll = Roll(2, 1) if sum(table.roll.dice) > 5 else Roll(6, 4)
    players.lay(next(iter(legal_results(table.position, other_roll))), table.player)
    if not real:
        desk.play(table.player)
    players.show((), 6)
    assert desk.table.phase is Phase.FLAGGED
    desk.tell(inputs.Settle(stands))
    players.put_back("lifted")
    players.play(ending)
    ruled = Standing.ILLEGAL if stands else Standing.UNVERIFIED
    assert [turn.standing for turn in desk.table.game.turns] == ["legal", ruled, "legal"]
