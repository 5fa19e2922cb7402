"""Drawn throws at the Pi camera's size, through a lens much wider than the usual one."""

import math
from dataclasses import replace
from random import Random

import pytest

from companion.referee.following.throws import NoRoll, pair_among, why_cocked
from companion.rules import START
from companion.simulation.camera import Camera
from companion.simulation.matches import PI_CAMERA, demo_scene
from companion.simulation.scene import Scene, Thing
from companion.vision.reader import BoardReader
from tests.support.frames import DrawnBoard

SIZE, RED = 16, (35, 30, 175)


@pytest.fixture(scope="module")
def table():
    kit = demo_scene(Random(1)).kit
    board = DrawnBoard(Scene(kit, Camera.over(kit, PI_CAMERA, 0.4, 2, 0.6, 0.75), Random(1)))
    reader = BoardReader.for_picture(board.picture(START), board.scene.corners())
    reader.reads_dice = True

    def read(*dice):
        """As the table does, which takes a second look at a lone die."""
        picture = board.scene.picture(board.checkers.all(), list(dice))
        found = reader.glance(picture).dice
        return pair_among(reader.glance(picture, thorough=True).dice if len(found) == 1 else found)

    rng = Random(2)
    for _ in range(12):
        spots = [(side * rng.uniform(40, 240), rng.uniform(-30, 30)) for side in (1, -1)]
        read(*(Thing(*at, SIZE, RED, rng.randint(1, 6), rng.uniform(0, 7)) for at in spots))
    return read, kit, reader.lens, board.scene.camera


def faces(throw):
    return sorted(die.face for die in throw)


def cocked(throw):
    return why_cocked(throw, half=None, on_checkers=False)


def test_the_lens_is_learned_from_dice_that_lie_flat(table):
    *_, lens, camera = table
    inner = camera.matrix[:, :3] @ camera.matrix[:, :3].T
    true = math.sqrt(inner[0, 0] - inner[0, 2] ** 2) / PI_CAMERA[0]
    assert true < 0.55 and lens.focal == pytest.approx(true, rel=0.2)


@pytest.mark.parametrize("pair", [(6, 6), (2, 2), (1, 3), (4, 5)])
@pytest.mark.parametrize("angle", [0, 1.1, 2.3])
def test_dice_that_lie_face_to_face_are_two(table, pair, angle):
    one = Thing(130, 0, SIZE, RED, pair[0], angle)
    other = replace(one, x=130 + 16.3 * math.cos(angle), y=16.3 * math.sin(angle), face=pair[1])
    throw = table[0](one, other)
    assert (faces(throw), cocked(throw)) == (list(pair), [])


def test_a_die_against_a_wall_is_cocked_only_if_it_leans_on_it(table):
    read, kit, *_ = table
    flat, by_the_wall = (
        Thing(90, 5, SIZE, RED, 2, 0.4),
        Thing(kit.half_width - 10.5, 0, SIZE, RED, 5),
    )
    assert (faces(throw := read(flat, by_the_wall)), cocked(throw)) == ([2, 5], [])
    assert cocked(read(flat, replace(by_the_wall, tilt=0.5, height=3))) == [NoRoll.TILTED]
    assert cocked(read(flat)) == [NoRoll.OFF_THE_BOARD]


@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize("size", [0.6, 1.1])
def test_a_photograph_shows_a_cube_of_any_size_in_its_pocket(side, size):
    kit = demo_scene(Random(1)).kit
    board = DrawnBoard(Scene(kit, Camera.over(kit, (1600, 1200), 0.1, 2, 0, 0.6), Random(1)))
    cube = Thing(side * (kit.half_width + 1.8 * kit.pitch), 0, size * kit.pitch, (235,) * 3, 0)
    reader = BoardReader.for_picture(board.picture(START), board.scene.corners())
    reader.reads_dice = True
    assert not reader.read(board.picture(START)).cubes
    (seen,) = reader.read(board.scene.picture(board.checkers.all(), [cube])).cubes
    assert (abs(seen.x - 6.5), seen.y) == pytest.approx((8.3, 6), abs=0.6)
