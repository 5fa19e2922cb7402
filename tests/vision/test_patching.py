"""Reading only what has changed gives what reading everything would."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from calibration.geometry import rectify
from companion.rules import START
from companion.rules.plays import moved
from companion.simulation.matches import demo_scene
from companion.simulation.scene import Arm, Scene
from companion.vision.calibrate import calibrate
from companion.vision.checkers.peaks import Peaks
from companion.vision.learning import counts_of
from companion.vision.network import COVER, run_network
from companion.vision.patching import Mapped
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


def _views(*positions):
    board = DrawnBoard(demo_scene(Random(1)))
    return [rectify(board.picture(position), board.scene.corners()) for position in positions]


@pytest.mark.parametrize("move", [(24, 23), (13, 12), (13, 7), (6, 1), (8, 0)])
def test_tiles_find_each_checker_where_the_whole_view_does(move):
    before, after = _views(START, moved(START, *move)[0])
    mapped = Mapped.of(before, run_network(before)).brought_up_to(after)
    assert mapped.redone < 0.15
    patched, whole = (Peaks.of(maps) for maps in (mapped.maps, run_network(after)))
    patched, whole = (found.tops[found.presence > 0.5] for found in (patched, whole))
    assert len(patched) == len(whole) == 30 - (move[1] == 0)
    assert np.linalg.norm(patched[:, None] - whole, axis=-1).min(axis=0).max() < 1.5


def test_a_hand_that_has_gone_leaves_nothing_in_the_maps():
    scene = demo_scene(Random(1))
    clear, reaching = (
        rectify(scene.picture([], [], arm), scene.corners())
        for arm in (None, Arm.at_random(scene.kit, 1, Random(1)))
    )
    with_hand = Mapped.of(clear, run_network(clear)).brought_up_to(reaching)
    assert with_hand.redone < 1
    assert with_hand.maps.values[COVER].max() > 0
    now, before = with_hand.brought_up_to(clear).maps, run_network(clear)
    assert now.values[COVER].max() < 0 and not (Peaks.of(now).presence > 0.1).any()
    for found, wanted in zip(now.landmarks(), before.landmarks(), strict=True):
        assert np.linalg.norm(found[:, None, :2] - wanted[:, :2], axis=-1).min(axis=0).max() < 1.5
