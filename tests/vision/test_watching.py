"""The watcher through hands that never stop, black pictures, a knocked camera, and the cube."""

from dataclasses import replace
from itertools import count, islice
from random import Random

import cv2
import numpy as np
import pytest

from companion.referee.reading import BAR_PLACE, Colour, Place
from companion.rules import START
from companion.simulation.matches import SIZE, demo_scene
from companion.simulation.scene import SKINS, Arm, Thing
from companion.vision.reader import BoardReader
from companion.vision.watcher import Need, Watcher
from tests.rules.test_faults import after
from tests.support.frames import LIGHT, DrawnBoard
from tests.vision.test_reading import BUSY
from tests.vision.watched import Watched, covered, position_of

IVORY = (225, 235, 238)
SIX, FIVE = LIGHT.place(6), LIGHT.place(5)


def hand(x, y, side=1):
    return Arm(x, y, side, SKINS[0], (120, 60, 40), 0)


def drawn(board, position, things=(), arm=None):
    board.checkers.arrange(position, LIGHT)
    return board.scene.picture(board.checkers.all(), list(things), arm)


def test_a_still_board_is_read_once(profile):
    board, watcher, observations = DrawnBoard(), Watched(profile), []
    for _ in range(8):
        watcher.show(board.picture(START))
        observations.append(watcher.observation)
    assert observations[0] is None and observations[1] is not None
    assert all(seen is observations[1] for seen in observations[2:])


def test_a_long_still_board_is_only_sampled_and_yet_a_throw_is_read_in_its_second_frame(
    profile, monkeypatch
):
    board, watcher, views = DrawnBoard(), Watched(profile, reads_dice=True), []
    watcher.show(board.picture(START), 60)
    view_of = BoardReader.view_of
    monkeypatch.setattr(BoardReader, "view_of", lambda *given: views.append(1) or view_of(*given))
    assert not any(covered(watcher.show(board.picture(START))) for _ in range(25))
    assert 1 <= len(views) <= 2
    like_the_felt = tuple(level + 6 for level in board.scene.kit.felt)
    dice = [Thing(40 * face, 0, 16, like_the_felt, face, 0.3) for face in (2, 5)]
    assert sorted(die.face for die in watcher.show(drawn(board, START, dice), 2).dice) == [2, 5]


def test_a_place_that_differs_in_every_frame_is_never_read(profile):
    board, watcher = DrawnBoard(), Watched(profile)
    watcher.show(board.picture(START), 2)
    for position in [after(START, (6, 5)), START] * 4:
        assert {SIX, FIVE} <= covered(watcher.show(board.picture(position)))


def test_a_place_is_read_while_a_hand_moves_elsewhere_and_its_change_is_told_once(profile):
    board, watcher, moved = DrawnBoard(), Watched(profile), after(START, (6, 5))
    watcher.show(board.picture(START), 2)
    arms = (hand(150 + 25 * (n % 2), 90) for n in range(4))
    _, second, _, fourth = (watcher.show(drawn(board, moved, arm=arm)) for arm in arms)
    for reading, unchanged in (second, False), (fourth, True):
        places = reading.places[SIX], reading.places[FIVE]
        assert [place.count(Colour.LIGHT) for place in places] == [4, 1]
        assert [place.unchanged for place in places] == [unchanged] * 2
        assert covered(reading) and reading.hands == (False, True)


@pytest.mark.parametrize("sway", [0, 12], ids=["resting", "moving"])
def test_a_covered_place_says_nothing_and_is_later_compared_with_its_last_clear_view(profile, sway):
    board, watcher = DrawnBoard(), Watched(profile)
    watcher.show(board.picture(START), 2)
    x, y = board.scene.kit.column(SIX), board.scene.kit.along(SIX, 110)
    for n in range(6):
        reading = watcher.show(drawn(board, START, arm=hand(x + sway * (n % 2), y, side=-1)))
        assert reading.places[SIX] == Place(covered=True)
    assert not reading.places[LIGHT.place(13)].covered
    place = watcher.first_clear(board.picture(START), within=2).places[SIX]
    assert (place.count(Colour.LIGHT), place.unchanged) == (5, True)


def test_the_board_is_held_under_an_arm_that_lies_right_across_it(profile):
    board, watcher = DrawnBoard(), Watched(profile)
    watcher.show(board.picture(START), 2)
    corners, kit = watcher.observation.lattice.corners, board.scene.kit
    for n in range(40):
        arm = replace(hand(-kit.half_width / 2 + n // 10 * 20, -kit.depth / 3), lean=-0.9)
        reading = watcher.show(drawn(board, START, arm=arm))
        assert not (watcher.lost or watcher.searching)
        assert watcher.observation.lattice.distance(corners) < 0.1
    assert 4 < len(covered(reading)) < BAR_PLACE
    assert position_of(watcher.first_clear(board.picture(BUSY), within=2), profile) == BUSY


@pytest.mark.parametrize("level", [0, 16, 128])
def test_a_blank_picture_starts_no_search_and_the_board_is_read_at_once_after_it(profile, level):
    board, watcher = DrawnBoard(), Watched(profile)
    watcher.first_clear(picture := board.picture(START), within=2)
    blank = np.full_like(picture, level)
    for _ in range(40):
        assert len(covered(watcher.show(blank))) == BAR_PLACE + 1 and not watcher.searching
    assert position_of(watcher.first_clear(board.picture(BUSY), within=2), profile) == BUSY


def test_a_search_ends_even_if_the_picture_never_settles(profile):
    watcher, rng, searching = Watched(profile), np.random.default_rng(1), []
    for _ in range(200):
        watcher.show(cv2.resize(rng.integers(0, 256, (9, 16, 3), np.uint8), SIZE))
        searching.append(watcher.searching)
        if any(searching) and not watcher.searching:
            break
    assert any(searching) and not searching[-1]
    assert "no backgammon board" in watcher.advice


def test_a_knocked_camera_is_followed_while_play_goes_on(profile):
    board, watcher = DrawnBoard(), Watched(profile)
    watcher.show(board.picture(START), 2)
    knock = cv2.getRotationMatrix2D((300, 360), 17, 0.75)
    stills = [cv2.warpAffine(board.picture(position), knock, SIZE) for position in (START, BUSY)]
    readings = [watcher.show(stills[n // 10 % 2]) for n in range(40)]
    assert position_of(readings[-1], profile) == BUSY


def test_the_cube_is_followed_from_the_bar_to_the_surface_and_beside_the_board(profile):
    board, watcher = DrawnBoard(demo_scene(Random(1))), Watched(profile, reads_dice=True)
    kit = board.scene.kit
    beside = kit.half_width + 1.3 * kit.pitch
    for x, y, height, wanted in (
        (0, 0, kit.wall_height, (6.5, 6)),
        (kit.column(9), 0, 0, (10.5, 6)),
        (beside, -kit.depth / 4, 0, (14.3, 3)),
        (beside, kit.depth / 4, 0, (14.3, 9)),
    ):
        cube = Thing(x, y, kit.pitch * 0.7, IVORY, 0, 0.2, height)
        reading = watcher.show(drawn(board, START, [cube]), 2)
        (seen,) = reading.cubes
        assert (seen.x, seen.y) == pytest.approx(wanted, abs=0.4) and not reading.dice


@pytest.mark.parametrize("shift", [376, 388, 408, 420, 432, 548])
def test_a_board_that_was_cut_off_is_learned_once_the_camera_is_turned_to_it(shift):
    """The old lattice then fits the wrong points, or what lies under it passes for an arm."""
    picture, watcher = DrawnBoard().picture(START), Watcher(None)
    cut_off = np.pad(picture, ((0, 0), (0, shift), (0, 0)), "edge")[:, shift:].copy()
    watcher.reads_dice, times = True, count(0, 0.2)
    for shown, done in (
        (cut_off, lambda: "cut off" in (watcher.advice or "")),
        (cv2.GaussianBlur(picture, (0, 0), 2.6), lambda: watcher.profile),
    ):
        assert any(watcher.watch(shown, t, Need.SET_UP) and done() for t in islice(times, 80))
        for time in islice(times, 5):
            watcher.watch(shown, time, Need.SET_UP)
