"""What the start position and verified turns teach about a board."""

import numpy as np

from calibration.profile import Profile
from companion.box.rollers import ListedRoller
from companion.referee.reading import Colour
from companion.rules import START
from companion.rules.match import Standing
from companion.rules.position import Position, Roll
from companion.settings import make_settings
from companion.simulation.checkers import Checker
from companion.simulation.rig import Rig
from companion.simulation.scene import Thing
from companion.vision.calibrate import calibrate
from companion.vision.dice import colours as dice_colours
from companion.vision.dice.faces import KnownFaces
from companion.vision.reader import BoardReader
from companion.vision.watcher import Need
from tests.rules.test_faults import after
from tests.support.frames import LIGHT, DrawnBoard
from tests.vision.test_reading import position_in
from tests.vision.watched import Watched, covered, position_of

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
    board, watcher = DrawnBoard(), Watched(None, reads_dice=True)
    inlay = [Thing(120, 0, 16, (235, 238, 240), 5, 0.3)]

    def seen_in(position, need=Need.CHANGES):
        return watcher.first_clear(picture_of(board, position, things=inlay), 20, need)

    assert len(seen_in(START, Need.SET_UP).dice) == 1
    watcher.show(picture_of(board, START, things=inlay), 2)  # in which it is learned
    for position in MOVED, START, MOVED:
        assert len(seen_in(position).dice) == 1
        seen = watcher.observation
        assert not watcher.learn(seen, after(START, (24, 23)), LIGHT)  # not what it shows
        assert watcher.learn(seen, position, LIGHT)
    assert not seen_in(START).dice
    assert any(ornament.passes_for == "die" for ornament in watcher.profile.ornaments)


def test_a_start_position_that_was_clear_for_one_reading_is_learned_while_play_goes_on():
    board, watcher = DrawnBoard(), Watched(None)
    watcher.first_clear(board.picture(START), 20, Need.SET_UP)
    assert watcher.profile is None
    assert covered(watcher.show(board.picture(MOVED)))
    reading = watcher.show(board.picture(MOVED), 3)
    assert not covered(reading) and position_of(reading, watcher.profile) == MOVED


def test_verified_turns_teach_where_the_lamp_makes_dark_checkers_pale(profile):
    board, watcher = DrawnBoard(), Watched(profile)
    y, x = np.indices((720, 1280))
    left, top = profile.lattice(profile.picture_size).place(0, np.array([0.5, 0.1]))
    sheen = 0.35 * np.exp(-((x - left) ** 2 + (y - top) ** 2) / 120**2)[..., None]
    picture = (board.picture(START) * (1 - sheen) + 255 * sheen).astype("u1")
    watcher.show(picture, 2)
    seen = watcher.observation
    assert position_in(seen, profile) == START
    for _ in range(8):
        assert watcher.profile is profile
        watcher.learn(seen, START, LIGHT)

    def shift(known):
        return next(np.mean(shade.shift) for shade in known.shades if shade.place == 0)

    assert shift(watcher.profile) > shift(profile) + 0.02


def test_only_a_verified_turn_teaches_the_dice(archive, profile):
    board, red, blue = DrawnBoard(), (35, 30, 175), (170, 70, 30)
    settings = make_settings({"match": {"dice": "real", "illegal_moves": "silent"}})

    def turn(before, result, paint, *dice):
        thrown = [Thing(x, 0, 18, paint, face, 0.3) for x, face in dice]
        for position, things in (before, thrown), (result, thrown), (result, []):
            rig.picture = picture_of(board, position, things=things)
            rig.wait(1)

    with Rig(archive, settings, ListedRoller([]), profile) as rig:
        rig.picture = board.picture(START)
        rig.wait(1)
        turn(START, MOVED, red, (-120, 3), (120, 1))
        illegal = after(MOVED.swapped(), (13, 8), (13, 10)).swapped()
        turn(MOVED, illegal, blue, (80, 5), (170, 2))
        turn(illegal, after(illegal, (13, 7), (8, 7)), red, (-80, 6), (-170, 1))
        standings = [turn.standing for turn in rig.table.game.turns]
        assert standings[:2] == [Standing.LEGAL, Standing.ILLEGAL]
        [(b, g, r)] = rig.service.camera.watcher.profile.dice
    assert r > 3 * max(b, g)


def test_a_move_teaches_the_faces_of_its_own_throw_unless_it_bears_off(profile, monkeypatch):
    taught = []
    monkeypatch.setattr(KnownFaces, "learn", lambda _, pair, pips: taught.append((pair, pips)))
    board, watcher = DrawnBoard(), Watched(profile, reads_dice=True)
    thrown = [Thing(x, 0, 18, (35, 30, 175), face, 0.3) for x, face in ((80, 3), (170, 1))]
    watcher.first_clear(picture_of(board, START, things=thrown), 20)
    dice, last_two = watcher.observation.dice_looks, Position.of({3: 1, 4: 1}, {6: 2})
    watcher.learn_dice(dice, Roll(3, 1), last_two, Position.of({3: 1}, {6: 2}))
    watcher.learn_dice(dice, Roll(3, 1), START, MOVED)
    [(pair, pips)] = taught
    assert pips == 4 and sorted(die.faces.argmax() + 1 for die in pair) == [1, 3]


def test_each_pair_of_dice_is_remembered_and_other_colours_count_against_a_die():
    red, white, brass = np.array([[0.1, 0.1, 0.7], [0.9, 0.9, 0.9], [0.2, 0.55, 0.7]])
    known = dice_colours.updated((), [red, red * 0.9, white, white])
    assert len(known) == 2
    assert np.sign(dice_colours.odds_of_dice([red, white * 0.9, brass], known)).tolist() == [
        1,
        1,
        -1,
    ]
    assert not dice_colours.odds_of_dice([red, brass], ()).any()
