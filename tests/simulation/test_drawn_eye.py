"""Frames that are drawn in parts, and the box that is shown them."""

from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from companion.referee.inputs import Tick
from companion.referee.reading import Seating
from companion.rules.position import START, Position
from companion.simulation.camera import Camera
from companion.simulation.canvas import Canvas
from companion.simulation.checkers import Checkers
from companion.simulation.equipment import Equipment
from companion.simulation.habits import Habits
from companion.simulation.matches import SIZE, Options, simulate_match
from companion.simulation.onlooker import Onlooker
from companion.simulation.scene import Arm, Scene, Thing

STACKED = Position.of({25: 1, 13: 4, 6: 8, 5: 2}, {24: 2, 13: 5, 8: 3, 6: 5})


def apart(one, other):
    """The greatest difference, once the sensor's noise is averaged out."""
    return np.abs(cv2.blur(one.astype(np.float32) - other, (7, 7))).max()


@pytest.mark.parametrize("seed", range(4))
def test_a_frame_that_is_drawn_in_parts_is_the_whole_picture(seed):
    rng = Random(seed)
    kit = Equipment.at_random(rng)
    scene, checkers = (
        Scene(kit, Camera.at_random(kit, SIZE, rng), rng),
        Checkers(kit, Habits(), rng),
    )
    canvas, die = Canvas(scene), Thing(100, 0, 16, (240, 240, 240), 5, tilt=0.5, height=3)
    cup, given = Thing(-120, 0, 60, (30, 30, 170), None), []
    for position, things in (START, [die]), (STACKED, [cup]), (START, [replace(die, x=-60)]):
        checkers.arrange(position, Seating(0))
        arm = Arm.at_random(kit, rng.choice([-1, 1]), rng)
        frame = canvas.frame([*checkers.all(), *things], [arm])
        assert apart(frame, scene.picture(checkers.all(), things, arm)) < 6
        assert canvas.frame([*checkers.all(), *things], [arm]) is frame
        given.append((frame, frame.copy()))
    assert all(np.array_equal(*pair) for pair in given)


class SeenEnough(Exception):
    pass


def test_an_onlooker_hears_every_input_and_sees_only_frames_that_differ():
    ticks, frames = [], []

    class Watching(Onlooker):
        def told(self, event, at, table):
            ticks.extend([at] * isinstance(event, Tick))
            if table.game.turns or at > 60:
                raise SeenEnough

        def drawn(self, picture, at):
            frames.append(picture[::4, ::4].tobytes())

    with pytest.raises(SeenEnough):
        simulate_match(Options(), 1, [Watching()], Habits())
    assert len(ticks) > len(frames) == len(set(frames)) > 20


@pytest.mark.parametrize("seed", [1, 2, 3, 4])
def test_tidy_players_get_an_exact_record_with_hardly_a_doubt(seed):
    counts = simulate_match(Options(seed, length=1), 1, habits=Habits()).counts
    assert (counts["false_alarms"], counts["matches_exact"]) == (0, 1)
    assert counts["unsure"] + counts["illegal_turns"] - counts["caught"] <= 1 < counts["caught"]
