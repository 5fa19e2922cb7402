"""Dice as things that land, rest, are covered, are pushed, and leave."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.referee.reading import Die, Lie
from companion.rules import START
from companion.simulation.scene import Thing
from companion.vision.resting import voted
from tests.support.frames import DrawnBoard
from tests.vision.test_watching import IVORY, drawn, hand
from tests.vision.watched import Watched

PAIR = Thing(90, 0, 18, IVORY, 5, 0.3), Thing(170, 10, 18, IVORY, 2, 1.1)


@pytest.fixture
def table(profile):
    board, watcher = DrawnBoard(), Watched(profile, reads_dice=True)
    watcher.show(board.picture(START), 2)

    def show(things, frames=1, arm=None, spoil=lambda picture: picture):
        """The dice that are read, from left to right."""
        reading = watcher.show(spoil(drawn(board, START, things, arm)), frames)
        return sorted(reading.dice, key=lambda die: die.x)

    return show


def faces(dice):
    return [die.face if die.sure else None for die in dice]


def test_rolling_dice_are_not_read_and_resting_ones_are_in_their_second_frame(table):
    for step in 3, 2, 1:
        assert not table([replace(d, x=d.x - 12 * step, y=20 * step, face=step) for d in PAIR])
    assert not table(PAIR)
    assert faces(table(PAIR)) == [5, 2]


def test_dice_are_read_while_a_hand_moves_in_the_other_half(table):
    assert not table(PAIR, arm=hand(-170, 60))
    assert faces(table(PAIR, arm=hand(-150, 40))) == [5, 2]


@pytest.mark.parametrize("taken", [False, True])
def test_covered_dice_lie_as_they_did_until_their_spot_is_seen_again(table, taken):
    lying, left = table(PAIR, 2), () if taken else PAIR
    for frames in 1, 5:
        dice = table(left, frames, hand(130, 0))
        assert dice == [replace(die, covered=True) for die in lying]
    dice = table(left, 2)
    assert [(d.face, d.x, d.covered) for d in dice] == [(d.face, d.x, False) for d in lying] * (
        not taken
    )


def test_a_die_that_is_pushed_aside_is_found_there_and_its_partner_stays(table):
    first, second = table(PAIR, 2)
    dice = table([PAIR[0], replace(PAIR[1], x=215)], 2)
    assert faces(dice) == [5, 2]
    assert dice[0].x == first.x and dice[1].x > second.x + 0.5


def test_a_die_that_is_thrown_onto_the_same_spot_shows_its_new_face(table):
    table(PAIR, 2)
    assert faces(table([replace(PAIR[0], face=6), PAIR[1]], 2)) == [6, 2]


def test_later_frames_settle_a_face_that_was_washed_out_at_first(table):
    def glare(picture):
        spot = DrawnBoard().scene.camera.project(np.array([[PAIR[0].x, PAIR[0].y]]), PAIR[0].size)
        return cv2.circle(picture, spot[0].round().astype(int).tolist(), 11, IVORY, -1)

    assert faces(table(PAIR, 6, spoil=glare)) == [None, 2]
    assert faces(table(PAIR, 4)) == [5, 2]


def look(face, chance, lie=Lie.FLAT):
    chances = tuple(chance if n == face else (1 - chance) / 5 for n in range(1, 7))
    return Die(face, chance > 0.9, lie, 9, 6, faces=chances)


@pytest.mark.parametrize(
    ("looks", "face"),
    [
        ([look(3, 0.4), look(5, 0.99), look(5, 0.99)], 5),
        ([look(5, 0.6), look(5, 0.6), look(5, 0.6)], None),
        ([look(3, 0.91), *[look(5, 0.997)] * 5], None),
    ],
    ids=["a doubt is outvoted", "doubts do not add up", "a clear look disagrees"],
)
def test_the_looks_at_a_die_vote_on_its_face(looks, face):
    assert faces([voted(looks)]) == [face]


def test_they_vote_on_its_lie_too_and_the_later_look_breaks_a_tie():
    flat, tilted = look(5, 0.99), look(5, 0.99, Lie.TILTED)
    assert [voted(looks).lie for looks in ([flat, flat, tilted], [flat, tilted])] == [
        Lie.FLAT,
        Lie.TILTED,
    ]
