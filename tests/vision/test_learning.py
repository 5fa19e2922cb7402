"""What the start position and verified turns teach about a board."""

import numpy as np

from calibration.profile import Profile
from companion.referee.reading import Colour
from companion.rules import START
from companion.simulation.checkers import Checker
from companion.simulation.scene import Thing
from companion.vision.calibrate import calibrate
from companion.vision.reader import BoardReader
from companion.vision.watcher import Need, Watcher
from tests.rules.test_faults import after
from tests.support.frames import LIGHT, DrawnBoard
from tests.vision.test_reading import position_in

MOVED = after(START, (8, 5), (6, 5))


def picture_of(board, position, checkers=(), things=()):
    board.checkers.arrange(position, LIGHT)
    return board.scene.picture([*board.checkers.all(), *checkers], list(things))


def test_a_boss_on_the_bar_is_ornament_but_a_checker_put_on_it_is_seen(tmp_path):
    board = DrawnBoard()
    boss, hit = (Checker(colour, 0, 0, board.scene.kit.wall_height) for colour in Colour)
    (tmp_path / "profile").write_text(calibrate(picture_of(board, START, [boss])).as_text())
    profile = Profile.load(tmp_path / "profile")

    def on_bar(checker, profile):
        picture = picture_of(board, MOVED, [checker])
        reader = BoardReader.for_picture(picture, board.scene.corners(), profile)
        return reader.glance(picture).counts()[24].tolist()

    assert (on_bar(boss, None), on_bar(boss, profile)) == ([1, 0], [0, 0])
    assert on_bar(hit, profile) == [0, 1]


def test_a_die_that_lies_through_three_verified_turns_is_ornament_and_not_before():
    board, watcher = DrawnBoard(), Watcher(None)
    watcher.reads_dice, inlay = True, [Thing(120, 0, 16, (235, 238, 240), 5, 0.3)]

    def seen_in(position, need=Need.CHANGES):
        picture = picture_of(board, position, things=inlay)
        looks = (watcher.watch(picture, need) for _ in range(20))
        return next(filter(None, looks)).observation

    assert len(seen_in(START, Need.SET_UP).dice) == 1
    for position in MOVED, START, MOVED:
        assert len((seen := seen_in(position)).dice) == 1
        assert not watcher.learn(seen, after(START, (24, 23)), LIGHT)  # not what it shows
        assert watcher.learn(seen, position, LIGHT)
    assert not seen_in(START).dice
    assert any(ornament.passes_for == "die" for ornament in watcher.profile.ornaments)


def test_verified_turns_teach_where_the_lamp_makes_dark_checkers_pale(profile):
    board, watcher = DrawnBoard(), Watcher(profile)
    y, x = np.indices((720, 1280))
    left, top = profile.lattice(profile.picture_size).place(0, np.array([0.5, 0.1]))
    sheen = 0.35 * np.exp(-((x - left) ** 2 + (y - top) ** 2) / 120**2)[..., None]
    picture = (board.picture(START) * (1 - sheen) + 255 * sheen).astype("u1")
    seen = next(filter(None, (watcher.watch(picture, Need.CHANGES) for _ in range(2)))).observation
    assert position_in(seen, profile) == START
    for _ in range(8):
        assert watcher.profile is profile
        watcher.learn(seen, START, LIGHT)

    def shift(known):
        return next(np.mean(shade.shift) for shade in known.shades if shade.place == 0)

    assert shift(watcher.profile) > shift(profile) + 0.02
