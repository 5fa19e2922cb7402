"""The camera comes and goes while two honest players play on."""

from random import Random

import pytest

from companion.referee.inputs import CameraReport
from companion.referee.match.state import Phase
from companion.rules import START
from companion.rules.match import Rules, Standing
from companion.simulation.tactics import sensible_play
from tests.support.desk import Desk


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
