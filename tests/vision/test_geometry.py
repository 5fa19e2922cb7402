"""The lattice's shape, and the lens's barrel."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from calibration.barrel import Barrel
from calibration.geometry import SURFACE, homography, transform
from calibration.lattice import BOTTOM_BASES, TOP_BASES, Lattice
from companion.rules import START
from companion.simulation.matches import SIZE
from companion.vision.board.search import FOUND, search_lattice
from companion.vision.board.tracking import follow
from companion.vision.calibrate import calibrate
from companion.vision.pictures import load_picture
from companion.vision.reader import BoardReader
from tests.support.frames import DrawnBoard
from tests.vision.test_reading import BUSY, position_in

SLANTED = np.array([[130.0, 60], [800, 90], [900, 640], [60, 700]])


@pytest.mark.parametrize("half", [0, 1])
@pytest.mark.parametrize("corners", [[0, 1], [2, 3], [0], [2]])
@pytest.mark.parametrize("way", [-1, 1])
def test_a_half_sheared_or_stretched_by_a_point_fits_badly_whatever_is_seen(half, corners, way):
    true = replace(Lattice.within(SLANTED, bar=0.8), found=np.ones((4, 12)))
    spots, halves = np.array([[0.0, 0], [6, 0], [6, 1], [0, 1]]), true.halves.copy()
    spots[corners, 0] += way
    halves[half] = true.place(half, spots)
    assert true.fit == 1 and replace(true, halves=halves).fit < FOUND + 0.1


@pytest.mark.parametrize("wall", [False, True], ids=["bumped by a point", "a wall like a point"])
def test_a_board_with_no_bar_is_not_followed_to_the_wrong_point(wall):
    rng, was = np.random.default_rng(1), Lattice.within(SLANTED, bar=0)
    to_view, pitch = homography(SLANTED, SURFACE), 26
    for way in rng.choice([-1, 1], 40):
        corners = SURFACE + rng.uniform(-5, 5, (4, 2))
        corners[:, 0] += way * pitch * (not wall)
        nodes = Lattice.within(corners, bar=0).nodes()
        if wall:
            ends = nodes[:, ::way]
            nodes = np.concatenate([nodes, 2 * ends[:, -1:] - ends[:, -2:-1]], axis=1)
        now = follow(was, [np.c_[row, np.full(len(row), 0.8)] for row in nodes], to_view)
        assert np.abs(transform(to_view, now.corners) - corners).max() < pitch / 4


@pytest.mark.parametrize("length", [0.24, 0.28, 0.38, 0.48])
def test_the_lattice_is_found_however_short_the_points_are(length):
    nodes = replace(Lattice.within(SURFACE, bar=0.8), length=length).nodes()
    found = search_lattice([np.c_[row, np.full(12, 0.8)] for row in nodes])
    assert found.fit > 0.99 and found.distance(SURFACE) < 0.1
    assert found.length == pytest.approx(length, abs=0.01)


@pytest.mark.parametrize("hidden", [TOP_BASES, BOTTOM_BASES])
@pytest.mark.parametrize("narrower", [0, 25])
def test_the_lattice_is_found_with_an_arm_along_one_row_s_bases(hidden, narrower):
    corners = SURFACE + narrower * np.array([[1, 0], [-1, 0], [0, 0], [0, 0]])
    landmarks = [np.c_[row, np.full(12, 0.8)] for row in Lattice.within(corners, bar=0.8).nodes()]
    landmarks[hidden] = landmarks[hidden][:2]
    assert search_lattice(landmarks).distance(corners) < 0.1


# Rendered by the ray tracer in `tools.training`. A row of five or more is written as 5.
@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("five-points-as-six", "000100053000 100004101550"),
        ("half-at-double-scale", "001005000004 134005020000"),
        ("half-through-a-wide-lens", "310050400000 033100040020"),
    ],
)
def test_a_lattice_that_the_network_imagines_is_not_taken_for_the_board(name, rows):
    picture = load_picture(Path(__file__).with_name("pictures") / f"{name}.jpg")
    counts = BoardReader.for_picture(picture).read(picture).counts()[:24].sum(axis=1).clip(max=5)
    assert "".join(map(str, counts)) == rows.replace(" ", "")


def test_bending_undoes_straightening():
    barrel, pixels = Barrel(0.3, SIZE), np.array([[0.0, 0], [640, 360], [1100, 200]])
    assert barrel.straightened(pixels)[0, 0] < -200
    assert barrel.bent(barrel.straightened(pixels)) == pytest.approx(pixels)


def through_wide_lens(picture, k1):
    """By the usual polynomial, with the radius in half widths; not the model that is fitted."""
    offsets = (np.indices(SIZE).T - np.array(SIZE) / 2) / (SIZE[0] / 2)
    sources = offsets * (1 + k1 * (offsets**2).sum(axis=2, keepdims=True)) / (1 + k1 / 2)
    sources = np.ascontiguousarray(sources * SIZE[0] / 2 + np.array(SIZE) / 2, np.float32)
    return cv2.remap(picture, sources, None, cv2.INTER_LINEAR)


@pytest.mark.parametrize("k1", [0, 0.15, 0.3])
def test_a_wide_lens_is_measured_from_the_board_and_read_through(k1):
    board = DrawnBoard()
    profile = calibrate(through_wide_lens(board.picture(START), k1))
    assert profile.barrel == pytest.approx(k1 * 1.15, abs=0.05)
    picture = through_wide_lens(board.picture(BUSY), k1)
    seen = BoardReader.for_picture(picture, profile=profile).glance(picture)
    assert position_in(seen, profile) == BUSY and seen.lattice.fit > 0.95
