"""The camera comes and goes while two honest players play on."""

from random import Random

import pytest

from companion.referee.inputs import CameraReport, Key
from companion.referee.match.state import Phase
from companion.rules import START, Roll
from companion.rules.match import Rules, Standing
from companion.simulation.tactics import sensible_play
from tests.support.desk import SEATING_OF_A, Desk, reading_of


@pytest.mark.parametrize("seed", [*range(12), 20, 39, 43, 66, 92, 232])
def test_nobody_is_accused_after_the_camera_has_been_away(seed):
    rng, desk = Random(seed), Desk(Rules(1), seed=str(seed), auto_roll=bool(seed % 2))
    desk.open_game()
    position, working = START, True
    while not (desk.table.question or desk.table.phase is Phase.GAME_OVER):
        if desk.table.phase is Phase.TO_ROLL:
            desk.play(desk.table.waiting_for)
        if rng.random() < (0.2 if working else 0.6):
            desk.tell(CameraReport(working := not working))
        desk.wait(3)
        result = sensible_play(position, desk.table.roll, rng)
        if result.win or result.closed_out or result.swapped().closed_out:
            break
        desk.play(desk.table.player)
        if working:
            desk.lay(result)
            assert desk.table.phase is not Phase.FLAGGED and not desk.table.reminded_to_move
            desk.wait(5)
        position = result.swapped()
    standings = {turn.standing for turn in desk.table.game.turns}
    assert Standing.LEGAL in standings and Standing.ILLEGAL not in standings


def show(desk, position):
    desk.lay(position)
    desk.watch(5)
    if desk.table.question:  # whether the board has been cleared, which takes a press back
        ended = desk.table.phase is Phase.JUDGING
        desk.choose("Play on")
        if ended:
            desk.play(desk.table.player)
        desk.watch(5)


def play_turn(desk, position, rng, seen):
    """Returns the next player's position. The camera works only if the turn is `seen`."""
    if desk.table.phase is Phase.TO_ROLL:
        desk.play(desk.table.waiting_for)
    if seen != desk.table.camera_working:
        desk.tell(CameraReport(seen))
    if seen:
        show(desk, position)
    desk.wait(3)
    result = sensible_play(position, desk.table.roll, rng)
    desk.play(desk.table.player)
    if seen:
        show(desk, result)
    return result.swapped()


@pytest.mark.parametrize("set_up_seen", [True, False])
@pytest.mark.parametrize("seed", range(8))
def test_whose_checkers_are_whose_is_not_guessed_from_a_glimpse(seed, set_up_seen):
    rng, desk = Random(seed), Desk(Rules(1), seed=str(seed))
    if set_up_seen:
        desk.see(reading_of(START, SEATING_OF_A))
    desk.tell(CameraReport(working=False))
    if not set_up_seen:
        desk.both(Key.CUBE)
    while desk.table.phase is Phase.OPENING:
        desk.both(Key.PLAY)
    position, glimpse = START, [False] * (2 + seed % 2) + [True] * (1 + seed // 4) + [False] * 2
    for seen in glimpse + [True] * 5:
        position = play_turn(desk, position, rng, seen)
        assert desk.table.seating in (None, SEATING_OF_A)
    assert (desk.table.position, desk.table.game.turns[-1].standing) == (position, Standing.LEGAL)


@pytest.mark.parametrize("missed", [4, 6])
@pytest.mark.parametrize("seed", range(6))
def test_a_clear_board_that_no_play_explains_holds_nobody_up(seed, missed):
    rng, desk = Random(seed), Desk(Rules(1))
    desk.open_game()
    position = play_turn(desk, START, rng, seen=True)
    for _ in range(missed):  # as if they had played on while the box was off
        position = sensible_play(position, Roll(6, 5), rng).swapped()
    for _ in range(7):
        position = play_turn(desk, position, rng, seen=True)
        assert desk.table.phase is Phase.TO_ROLL
    assert (desk.table.position, desk.table.game.turns[-1].standing) == (position, Standing.LEGAL)
