"""Set-up with a camera beside the table."""

import math
from dataclasses import replace
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from companion.errors import BoardError
from companion.referee.reading import SEATINGS
from companion.rules import START
from companion.simulation.camera import Camera
from companion.simulation.equipment import Equipment
from companion.simulation.matches import SIZE
from companion.simulation.scene import Scene
from companion.vision.calibrate import calibrate
from companion.vision.checkers.walls import BAR_HIDES, WALL_HIDES, what_hides
from tests.support.frames import DrawnBoard


def advice(seed, wall, tilt):
    """From the end of a board whose walls are that many checkers' widths high."""
    rng = Random(seed)
    kit = Equipment.at_random(rng)
    kit = replace(kit, wall_height=kit.diameter * wall)
    camera = Camera.over(kit, SIZE, math.radians(tilt), 0, 0, 0.75)
    try:
        calibrate(DrawnBoard(Scene(kit, camera, rng)).picture(START, SEATINGS[seed]))
    except BoardError as error:
        return str(error)


def test_a_high_bar_is_mostly_named_and_never_passed_until_the_camera_is_raised():
    said = [advice(seed, wall=1.1, tilt=45) for seed in range(4)]
    assert all(said) and said.count(BAR_HIDES) > 2
    assert [advice(1, wall=1.1, tilt=10), advice(1, wall=0.4, tilt=45)] == [None, None]


@pytest.mark.parametrize(
    ("lean", "short", "said"),
    [
        (0.8, [0, 4, 6], WALL_HIDES),
        (-0.8, [12, 16], WALL_HIDES),
        (0.8, [12, 16], None),
        (0.8, [4], None),
        (0.1, [0, 4, 6], None),
    ],
)
def test_the_wall_is_blamed_only_for_several_short_points_behind_it(lean, short, said):
    plane = SimpleNamespace(size=np.ones(2), lean=lambda _: (0, lean))
    seen = (start := np.tile([5, 0, 0, 0, 3, 0, 5, 0, 0, 0, 0, 2], 2)).copy()
    seen[short] -= 1
    assert what_hides(plane, None, 5, seen, start) == said
