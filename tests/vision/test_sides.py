"""Splitting checkers by their looks, where the looks alone are not enough."""

import numpy as np
import pytest

from companion.vision.checkers.sides import Sides

# Two points of three checkers in each of two home boards.
POINTS = np.repeat([8, 10, 20, 22], 3)
SPOTS = np.c_[POINTS % 12 * 26, np.where(POINTS < 12, 20, 260) + np.arange(12) % 3 * 25]
AT_THE_TOP, ON_THE_LEFT = POINTS < 12, POINTS % 12 == 8


@pytest.mark.parametrize(("grain", "sides"), [(4, AT_THE_TOP), (8, ON_THE_LEFT), (20, ON_THE_LEFT)])
def test_in_a_bear_off_each_home_board_holds_one_side_unless_the_looks_plainly_differ(grain, sides):
    looks = np.c_[AT_THE_TOP * 6.0, ON_THE_LEFT * grain]
    split = Sides(looks, np.zeros(12), SPOTS, POINTS, None).log_odds() > 0
    assert split.tolist() in (sides.tolist(), (~sides).tolist())
