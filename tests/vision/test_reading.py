import math
from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from companion.errors import BoardError
from companion.referee.reading import SEATINGS
from companion.rules import START, Position
from companion.simulation.camera import Camera
from companion.simulation.equipment import Equipment
from companion.simulation.matches import SIZE, demo_scene
from companion.simulation.scene import Scene, Thing
from companion.vision.calibrate import calibrate
from companion.vision.checkers.change import Snapshot, unchanged_places
from companion.vision.reader import BoardReader
from tests.rules.test_faults import after
from tests.support.frames import LIGHT, DrawnBoard, drawn_start
from tests.vision.watched import Watched, position_of

BUSY = Position.of({25: 2, 20: 1, 8: 3, 6: 5, 5: 2, 1: 2}, {25: 1, 13: 4, 7: 2, 6: 5, 4: 3})


def position_in(seen, profile):
    return position_of(seen.reading, profile)


@pytest.mark.parametrize(
    ("tilt", "roll"),
    [(0, 0), (20, 90), (35, 40), (35, 205), (10, 290), (45, 2), (45, 130), (45, 322)],
)
def test_a_board_is_learned_at_any_rotation_and_tilt(tilt, roll):
    rng = Random(roll)
    kit = Equipment.at_random(rng)
    camera = Camera.over(kit, SIZE, math.radians(tilt), roll, math.radians(roll), 0.75)
    board, seating = DrawnBoard(Scene(kit, camera, rng)), rng.choice(SEATINGS[:4])
    profile = calibrate(board.picture(START, seating))
    picture = board.picture(BUSY, seating)
    seen = BoardReader.for_picture(picture, profile=profile).read(picture)
    assert (position_in(seen, profile), seen.clear) == (BUSY, True)


def test_a_hand_is_noticed(profile):
    picture = DrawnBoard().picture(START, hand=True)
    assert BoardReader.for_picture(picture, profile=profile).read(picture).cover.hand


def test_bumps_and_changing_light_are_followed_in_one_glance(profile):
    board = DrawnBoard()
    reader = BoardReader.for_picture(board.picture(START), profile=profile)
    for index in range(12):
        board.scene.bump(hard=index % 2)
        board.scene.change_light()
        assert position_in(reader.glance(board.picture(BUSY)), profile) == BUSY


@pytest.mark.parametrize("seed", [18, 40])
def test_a_bump_is_followed_though_a_cup_hides_some_of_the_board(seed):
    rng = Random(seed)
    kit = Equipment.at_random(rng)
    tilt, side, roll = math.radians(rng.uniform(0, 35)), rng.uniform(0, 6), rng.uniform(0, 6)
    board = DrawnBoard(Scene(kit, Camera.over(kit, SIZE, tilt, side, roll, 0.75), rng))
    start = board.picture(START)
    profile = calibrate(start)
    reader = BoardReader.for_picture(start, profile=profile)
    cup = Thing(kit.half_width / 2, 0, 58, (40, 60, 110), None)
    for _ in range(12):
        board.scene.bump(hard=True)
        seen = reader.read(board.scene.picture(board.checkers.all(), [cup], None), thorough=False)
        assert position_in(seen, profile) == START


def test_after_a_big_knock_the_board_is_found_again(profile):
    turn = cv2.getRotationMatrix2D((640, 360), 35, 0.8)
    turn[0, 2] += 200
    picture = cv2.warpAffine(DrawnBoard().picture(BUSY), turn, SIZE)
    assert position_of(Watched(profile).first_clear(picture, within=40), profile) == BUSY


def test_only_the_points_of_a_move_look_changed_and_only_they_need_reading(profile):
    board, moved = DrawnBoard(), after(START, (13, 9), (24, 21))
    reader = BoardReader.for_picture(board.picture(START), profile=profile)
    earlier = reader.glance(board.picture(START))
    seen = reader.glance(board.picture(moved))
    places = seen.compared_with(earlier).places
    changed = {p for p in range(1, 25) if not places[LIGHT.place(p)].unchanged}
    assert changed >= {13, 9, 24, 21} and len(changed) <= 5  # noise may err on the safe side
    assert position_in(seen, profile) == moved
    dimmed = reader.glance(
        (board.picture(moved) * np.linspace(0.6, 1, 1280)[:, None]).astype(np.uint8)
    )
    assert all(place.unchanged for place in dimmed.compared_with(seen).places)


@pytest.mark.parametrize(("slid", "fitted"), [(0, 3), (5, 5)], ids=["misfitted", "nudged"])
def test_an_untouched_board_looks_unchanged_wherever_it_is_fitted(profile, slid, fitted):
    picture = DrawnBoard().picture(START)
    seen = BoardReader.for_picture(picture, profile=profile).glance(picture)
    view, halves, offset = seen.snapshot.view, seen.snapshot.halves, np.array([fitted, 0])
    earlier = replace(seen, snapshot=Snapshot(np.roll(view, slid, axis=1), halves + offset))
    assert all(place.unchanged for place in seen.compared_with(earlier).places)


@pytest.mark.parametrize(("came", "explained"), [(True, True), (False, False)])
def test_only_a_checker_that_plainly_came_accounts_for_a_shadow_beside_it(came, explained):
    halves, spot = np.zeros((2, 4, 2)), (90, 60)
    before = np.full((336, 368, 3), 120, np.uint8)
    after = cv2.circle(before.copy(), (90, 68), 11, (70, 70, 70), -1)
    for view in [after] if came else [before, after]:
        cv2.circle(view, spot, 11, (240, 240, 240), -1)
    places, cups = np.zeros((168, 184), np.uint8), np.zeros((168, 184), bool)
    snapshots = Snapshot(after, halves), Snapshot(before, halves)
    unchanged = unchanged_places(*snapshots, places, np.array([spot]), cups)
    assert unchanged[0].tolist() == [False, explained]


def test_a_dark_checker_under_glare_is_still_dark():
    picture = drawn_start().astype(float)
    y, x = np.indices(picture.shape[:2])
    glare = 0.6 * np.exp(-((x - 400) ** 2 + (y - 150) ** 2) / 250**2)[..., None]
    picture = (picture * (1 - glare) + 255 * glare).astype(np.uint8)
    assert BoardReader.for_picture(picture).read(picture).counts().sum(axis=0).tolist() == [15, 15]


def with_glare(picture):
    return cv2.circle(picture, (610, 200), 110, (255, 255, 255), -1)


def alike(_):
    scene = demo_scene(Random(1))
    scene.kit = replace(scene.kit, checkers=((228, 236, 240), (224, 232, 238)))
    return DrawnBoard(scene).picture(START)


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [
        (lambda picture: picture // 9, "too dark"),
        (lambda picture: picture[:, 375:], "cut off"),
        (with_glare, "glare near the bar"),
        (alike, "too alike"),
        (lambda _: DrawnBoard().picture(after(START, (6, 5))), "6 point has 4, needs 5"),
        (lambda picture: np.full_like(picture, 128), "no backgammon board"),
    ],
)
def test_calibration_says_what_to_change(spoil, advice):
    with pytest.raises(BoardError, match=advice):
        calibrate(spoil(drawn_start()))


@pytest.mark.parametrize(
    ("side", "doubted"),
    [({13: 4, 8: 3, 6: 5, 5: 3}, False), ({13: 4, 8: 3, 6: 5}, True), ({6: 5, 5: 3}, False)],
    ids=["all there", "three missing", "bearing off"],
)
def test_no_count_is_sure_while_checkers_that_ought_to_be_there_are_missing(profile, side, doubted):
    picture = DrawnBoard().picture(Position.of(side, {6: 4, 5: 4, 4: 4, 3: 3}))
    confidences = BoardReader.for_picture(picture, profile=profile).read(picture).confidences()
    assert (max(confidences) < 0.99, confidences[LIGHT.place(6)] < 0.5) == (doubted, doubted)
