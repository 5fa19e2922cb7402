"""A new box on mock pins: its trial, its focus, and what it says of glare."""

import numpy as np
import pytest

from companion.box.rollers import ListedRoller
from companion.errors import DirectiveError
from companion.referee.match.state import Phase
from companion.rules import START
from companion.settings import Settings
from companion.simulation.rig import Rig
from tests.box.test_service import LEGAL, lights, show
from tests.support.frames import DrawnBoard


class Focusable(Rig):
    focused = 0

    def refocus(self):
        self.focused += 1


@pytest.fixture
def rig(archive):
    with Focusable(archive, Settings(), ListedRoller([3, 1, 6, 5])) as rig:
        yield rig


def test_in_a_trial_no_press_reaches_the_referee_and_the_page_works_the_lights(rig):
    show(rig, DrawnBoard().picture(START))
    for signal, lit in ("light_a", [True, False]), ("light_b", [False, True]):
        trial = rig.service.try_out(signal, rig.now)
        rig.press("play_a")
        assert lights(rig) == lit
    rig.set_button("pause", down=True)  # and stuck
    rig.wait(1)
    assert (trial.pressed, rig.service.screen.text) == (["play_a"], "PLAY A works")
    assert rig.table.opening == (None, None)
    rig.wait(8)  # the phone has been put away
    rig.press("play_a", "play_b")
    assert rig.table.phase is Phase.ROLLED
    with pytest.raises(DirectiveError, match="under way"):
        rig.service.try_out(None, rig.now)


def test_the_camera_focuses_once_for_each_start_position_and_never_in_play(rig):
    board = DrawnBoard()
    show(rig, board.picture(START))
    assert rig.focused == 1
    for hand in True, False:  # from which the board is learned once more
        show(rig, board.picture(START, hand=hand))
    rig.press("play_a", "play_b")
    show(rig, board.picture(LEGAL), 20)
    assert rig.focused == 1
    rig.service.start_match(Settings(), rig.now)
    show(rig, board.picture(START))
    assert rig.focused == 2


def test_the_camera_focuses_again_while_it_finds_no_board(rig):
    show(rig, np.full((720, 1280, 3), 120, np.uint8), 31)
    assert rig.focused == 2


@pytest.mark.parametrize("known", [False, True])
@pytest.mark.parametrize(("reach", "strength"), [(130, 500), (200, 400), (450, 400)])
def test_heavy_glare_is_called_glare_and_nothing_else(archive, profile, known, reach, strength):
    picture = DrawnBoard().picture(START)
    y, x = np.indices(picture.shape[:2])
    lamp = strength * np.exp(-((x - 700) ** 2 + (y - 330) ** 2) / 2 / reach**2)
    with Rig(archive, Settings(), ListedRoller([]), profile if known else None) as rig:
        show(rig, (picture + lamp[..., None]).clip(0, 255).astype(np.uint8), 12)
        screen = rig.service.screen
        assert (screen.title, screen.text[:5]) == ("Set up", "Glare")
        show(rig, picture, 6)
        assert rig.table.phase is Phase.OPENING
