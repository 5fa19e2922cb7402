"""Checkers that are put squarely on others, and taken off again."""

import math
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from companion.box.rollers import ListedRoller
from companion.referee.following.one_turn import decode_turn
from companion.referee.reading import BAR_PLACE, MOST_GAINED
from companion.rules import START, Position, Roll
from companion.rules.match import Standing
from companion.settings import Settings
from companion.simulation.camera import Camera
from companion.simulation.matches import SIZE, demo_scene
from companion.simulation.rig import Rig
from companion.simulation.scene import Scene
from companion.vision.calibrate import calibrate
from companion.vision.reader import BoardReader
from tests.rules.test_faults import after
from tests.support.frames import LIGHT, DrawnBoard


def with_upper(board, position, count):
    """With so many more checkers lying squarely on the six point's row."""
    board.checkers.arrange(position, LIGHT)
    kit, lying, six = board.scene.kit, board.checkers.all(), LIGHT.place(6)
    row = [c for c in lying if abs(c.x - kit.column(six)) < 9 and c.y * kit.along(six, 0) > 0]
    upper = [replace(c, x=c.x + 0.5, height=kit.thickness) for c in row[:count]]
    return board.scene.picture([*lying, *upper], [])


@pytest.mark.parametrize(("was", "now"), [(0, 0), (0, 1), (1, 0), (1, 1), (1, 2), (2, 0)])
@pytest.mark.parametrize("relit", [False, True])
def test_a_full_row_s_gain_is_counted(profile, was, now, relit):
    board, position = DrawnBoard(), after(START, (13, 0), (13, 0))
    reader = BoardReader.for_picture(first := with_upper(board, position, was), profile=profile)
    earlier = reader.glance(first)
    if relit:
        board.scene.change_light()
    seen = reader.glance(with_upper(board, position, now), thorough=True)
    reading = seen.compared_with(earlier, handled=range(BAR_PLACE))
    assert np.argmax(reading.places[LIGHT.place(6)].gained) - MOST_GAINED == now - was
    untouched = reading.places[LIGHT.swapped().place(13)].gained
    assert [gain for gain, odds in enumerate(untouched, -MOST_GAINED) if odds > 0.1] == [0]


@pytest.mark.parametrize("nudge", [0, 0.5, 1])
def test_a_checker_stacked_straight_under_the_camera_is_not_taken_for_borne_off(nudge):
    scene = demo_scene(Random(1))
    kit, ace = scene.kit, LIGHT.place(1)
    x, y = kit.column(ace), kit.along(ace, 1.5 * kit.diameter)
    tilt = math.asin(math.hypot(x, y) / np.linalg.norm(scene.camera.position))
    camera = Camera.over(kit, SIZE, tilt, math.atan2(y, x), 0, 0.75)
    board = DrawnBoard(Scene(kit, camera, Random(1)))
    profile = calibrate(board.picture(START))
    before = Position.of({4: 3, 2: 3, 1: 5}, {6: 5, 5: 5})
    reader = BoardReader.for_picture(first := board.picture(before), profile=profile)
    earlier = reader.glance(first)
    board.checkers.arrange(after(before, (4, 0), (4, 0)), LIGHT)
    under = min(lying := board.checkers.all(), key=lambda c: math.hypot(c.x - x, c.y - y))
    upper = replace(under, x=under.x + nudge, height=kit.thickness)
    seen = reader.glance(board.scene.picture([*lying, upper], []), thorough=True)
    reading = seen.compared_with(earlier, handled=range(BAR_PLACE))
    decoder = decode_turn(before, Roll(4, 3), earlier.reading, reading, LIGHT)
    (turn,) = decoder.entries
    assert turn.standing is not Standing.ILLEGAL
    assert decoder.positions_of(turn)[1] == after(before, (4, 0), (4, 1))


@pytest.mark.parametrize("stacked", [True, False])
def test_the_table_verifies_a_square_stack_and_flags_a_checker_that_vanished(
    archive, profile, stacked
):
    board = DrawnBoard()
    with Rig(archive, Settings(), ListedRoller([4, 3, 6, 5]), profile) as rig:
        rig.picture = board.picture(START)
        rig.wait(1)
        rig.press("play_a", "play_b")
        rig.picture = with_upper(board, after(START, (13, 0)), stacked)
        rig.wait(1)
        rig.press("play_a")
        rig.wait(1)
        played = [(turn.standing, turn.after) for turn in rig.table.game.turns]
        assert played == [(Standing.LEGAL, after(START, (13, 6)))] * stacked
        assert (rig.service.screen.title == "ILLEGAL") != stacked
