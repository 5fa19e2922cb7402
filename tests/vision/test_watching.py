"""The watcher through black pictures, a knocked camera, and a cube moved by no visible hand."""

from random import Random

import cv2
import numpy as np
import pytest

from companion.rules import START
from companion.simulation.matches import SIZE, demo_scene
from companion.simulation.scene import Thing
from companion.vision.watcher import Need, Watcher
from tests.support.frames import DrawnBoard
from tests.vision.test_reading import BUSY, position_in

IVORY = (225, 235, 238)


def first_look(watcher, picture, frames=60):
    return next(filter(None, (watcher.watch(picture, Need.CHANGES) for _ in range(frames))))


@pytest.mark.parametrize("level", [0, 16, 128])
def test_a_blank_picture_starts_no_search_and_the_board_is_read_at_once_after_it(profile, level):
    board, watcher = DrawnBoard(), Watcher(profile)
    blank = np.full_like(first_look(watcher, board.picture(START)).picture, level)
    for _ in range(40):
        assert watcher.watch(blank, Need.VERDICT) is None and not watcher.searching
    assert position_in(first_look(watcher, board.picture(BUSY), 2).observation, profile) == BUSY


def test_a_search_ends_even_if_the_picture_never_settles(profile):
    watcher, rng = Watcher(profile), np.random.default_rng(1)
    clutter = [cv2.resize(rng.integers(0, 256, (9, 16, 3), np.uint8), SIZE) for _ in range(2)]
    for _ in range(2):
        watcher.watch(clutter[0], Need.CHANGES)
    assert watcher.searching
    watcher.watch(clutter[1], Need.CHANGES)
    assert not watcher.searching


def test_a_knocked_camera_is_followed_while_play_goes_on(profile):
    board, watcher = DrawnBoard(), Watcher(profile)
    first_look(watcher, board.picture(START))
    knock = cv2.getRotationMatrix2D((300, 360), 17, 0.75)
    stills = [cv2.warpAffine(board.picture(position), knock, SIZE) for position in (START, BUSY)]
    looks = [watcher.watch(stills[n // 10 % 2], Need.CHANGES) for n in range(40)]
    assert position_in(looks[-1].observation, profile) == BUSY


def test_the_cube_is_followed_from_the_bar_to_the_surface_and_beside_the_board(profile):
    board, watcher = DrawnBoard(demo_scene(Random(1))), Watcher(profile)
    board.picture(START)
    watcher.reads_dice, kit = True, board.scene.kit
    beside = kit.half_width + 1.3 * kit.pitch
    for x, y, height, wanted in (
        (0, 0, kit.wall_height, (6.5, 6)),
        (kit.column(9), 0, 0, (10.5, 6)),
        (beside, -kit.depth / 4, 0, (14.3, 3)),
        (beside, kit.depth / 4, 0, (14.3, 9)),
    ):
        cube = Thing(x, y, kit.pitch * 0.7, IVORY, 0, 0.2, height)
        picture = board.scene.picture(board.checkers.all(), [cube])
        looks = [watcher.watch(picture, Need.CHANGES) for _ in range(2)]
        assert looks[1].fresh and not looks[1].observation.dice
        (seen,) = looks[1].observation.reading.cubes
        assert (seen.x, seen.y) == pytest.approx(wanted, abs=0.4)
