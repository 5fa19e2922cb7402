"""What rolls that the move confirmed teach about the faces of one table's dice."""

import numpy as np
import pytest

from companion.vision.dice.close_ups import SURE
from companion.vision.dice.faces import KnownFaces, Looks

TRAITS = np.eye(8)


def looks(traits, *faces):
    return Looks(np.zeros(3), np.array(faces) / sum(faces), TRAITS[traits])


TWO = looks(0, 1, 1000, 1, 1, 1, 1)
FOUR_OR_FIVE = looks(1, 0, 0, 0, 4, 6, 0)
BLANK = looks(2, 1, 1, 1, 1, 1, 1)


def taught(*throws):
    known = KnownFaces()
    for *pair, pips in throws:
        known.learn(pair, pips)
    return known


def test_a_face_that_is_always_doubted_alike_becomes_sure_and_no_other_changes():
    known = taught(*[(TWO, FOUR_OR_FIVE, 7)] * 7)
    assert known.chances(FOUR_OR_FIVE)[4] > SURE
    assert known.chances(BLANK) == pytest.approx(BLANK.faces)


def test_a_look_that_has_meant_two_faces_stays_in_doubt():
    known = taught(*[(TWO, FOUR_OR_FIVE, 7)] * 12, *[(FOUR_OR_FIVE, TWO, 6)] * 3)
    assert known.chances(FOUR_OR_FIVE).max() < SURE


def test_a_washed_out_face_is_not_sure_even_after_a_run_of_one_number():
    assert taught(*[(TWO, BLANK, 8)] * 10).chances(BLANK).max() < SURE


@pytest.mark.parametrize(
    "throw",
    [(FOUR_OR_FIVE, FOUR_OR_FIVE, 9), (TWO, FOUR_OR_FIVE, 11)],
    ids=["either die may be the five", "the dice were another throw's"],
)
def test_a_move_that_does_not_settle_each_face_teaches_nothing(throw):
    assert taught(*[throw] * 9).chances(FOUR_OR_FIVE) == pytest.approx(FOUR_OR_FIVE.faces)
