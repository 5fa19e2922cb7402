"""Reading only what has changed gives what reading everything would."""

from dataclasses import replace
from random import Random

import pytest

from companion.rules import START
from companion.rules.plays import moved
from companion.simulation.matches import demo_scene
from companion.simulation.scene import Scene
from companion.vision.calibrate import calibrate
from companion.vision.learning import counts_of
from companion.vision.reader import BoardReader
from tests.support.frames import LIGHT, DrawnBoard


@pytest.mark.parametrize("point", [11, 9, 3])
def test_a_black_checker_is_seen_to_come_to_a_black_point_and_to_leave_it(point):
    usual, black = demo_scene(Random(1)), (22, 16, 18)
    kit = replace(
        usual.kit,
        pitch=46.6,
        diameter=39.9,
        thickness=4,
        dished=False,
        felt=(38, 41, 129),
        points=((31, 154, 220), black),
        checkers=((58, 64, 206), black),
    )
    board, dark = DrawnBoard(Scene(kit, usual.camera, Random(1))), LIGHT.swapped()
    start = board.picture(START, dark)
    reader = BoardReader.for_picture(start, profile=calibrate(start))
    seen = reader.glance(start)
    for position in moved(START, 13, point)[0], START:
        earlier, seen = seen, reader.glance(board.picture(position, dark))
        assert (seen.counts() == counts_of(position, dark)).all()
        assert not seen.compared_with(earlier).places[dark.place(point)].unchanged
