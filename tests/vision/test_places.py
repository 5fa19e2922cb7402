"""Which of a column's two points a checker in mid-field belongs to."""

import numpy as np
import pytest

from companion.vision.checkers.places import _rows

SIZE, LENGTH = 0.08, 0.41


def shares_of_stray(at, colours, upside_down):
    """Two checkers at the top, a stray, and a row of six from the bottom."""
    depths = np.r_[0.04, 0.12, at, 0.96 - SIZE * np.arange(6)[::-1]]
    is_light = np.repeat(colours, (2, 1, 6))
    if upside_down:
        return _rows(1 - depths[::-1], is_light[::-1], SIZE, LENGTH)[-3, ::-1]
    return _rows(depths, is_light, SIZE, LENGTH)[2]


@pytest.mark.parametrize("upside_down", [False, True])
@pytest.mark.parametrize("light", [False, True])
def test_a_long_row_takes_in_a_stray_unless_that_has_the_colour_of_the_point_opposite(
    light, upside_down
):
    top, bottom = shares_of_stray(0.45, (light, light, not light), upside_down)
    assert top > 0.7 > 0.25 > bottom
    for colours in (light, not light, not light), (light, not light, light):
        assert shares_of_stray(0.45, colours, upside_down).tolist() == [0, 1]
