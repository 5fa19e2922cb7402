"""A player leans over a board whose two sides are near in colour."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from companion.rules import START
from companion.simulation.matches import SIZE, demo_scene
from companion.vision.calibrate import calibrate
from companion.vision.checkers.shadows import light_on
from companion.vision.learning import counts_of
from companion.vision.reader import BoardReader
from tests.support.frames import LIGHT, DrawnBoard
from tests.vision.test_reading import BUSY

DOWN, ACROSS = np.indices(SIZE[::-1])
SHADOWS = {
    "left": ACROSS < 640,
    "top": DOWN < 360,
    "aslant": ACROSS - 640 > (DOWN - 360) * 0.8,
    "band": np.abs(DOWN - 180) < 70,
}


def shaded(picture, where):
    return np.where(SHADOWS[where][..., None], picture // 2, picture)


@pytest.fixture(scope="module")
def maple_and_walnut():
    scene = demo_scene(Random(1))
    scene.kit = replace(scene.kit, checkers=((160, 200, 225), (95, 125, 150)))
    board = DrawnBoard(scene)
    return calibrate(board.picture(START)), board.picture(BUSY)


@pytest.mark.parametrize("where", SHADOWS)
@pytest.mark.parametrize("learned", [False, True], ids=["a photograph", "at the table"])
def test_a_hard_shadow_changes_no_checker_s_side(maple_and_walnut, where, learned):
    profile, picture = maple_and_walnut
    reader = BoardReader(profile.lattice(SIZE), profile if learned else None)
    seen = reader.glance(shaded(picture, where), thorough=not learned)
    seating = replace(LIGHT, light_home_corner=profile.light_home_corner)
    assert seen.counts().tolist() == counts_of(BUSY, seating).tolist()


def test_a_row_along_a_shadow_s_edge_is_right_or_not_sure(maple_and_walnut):
    profile, picture = maple_and_walnut
    picture = np.where((np.abs(ACROSS - 800) < 110)[..., None], picture // 2, picture)
    seen = BoardReader(profile.lattice(SIZE)).read(picture)
    seating = replace(LIGHT, light_home_corner=profile.light_home_corner)
    wrong = (seen.counts() != counts_of(BUSY, seating)).any(axis=1)
    assert wrong.sum() <= 2 and (np.array(seen.confidences())[wrong] < 0.99).all()


def test_the_bare_board_tells_how_deep_a_shadow_is(maple_and_walnut):
    profile, picture = maple_and_walnut
    reader = BoardReader(profile.lattice(SIZE), profile)
    plain, dimmed = reader.glance(picture), reader.glance(shaded(picture, "top"))
    spots = plain.peaks.tops[plain.solid]
    before, after = (light_on(s.snapshot, s.cover.mask, spots).gains for s in (plain, dimmed))
    upper, lower = ((after / before)[rows] for rows in (spots[:, 1] < 130, spots[:, 1] > 200))
    assert np.median(upper) / np.median(lower) == pytest.approx(0.55, abs=0.08)


def test_a_board_that_is_covered_all_over_tells_nothing(maple_and_walnut):
    profile, picture = maple_and_walnut
    seen = BoardReader(profile.lattice(SIZE), profile).glance(picture)
    assert (light_on(seen.snapshot, ~seen.cover.mask, seen.peaks.tops).gains == 1).all()
