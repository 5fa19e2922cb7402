"""`companion read --on-roll`."""

import pytest

from companion.matchfiles.formats.identifiers import read_pasted
from companion.rules import Roll
from companion.vision.pictures import save_picture
from tests.offline.films import LEGAL, dice, drawn


@pytest.fixture(scope="module")
def photograph(tmp_path_factory):
    save_picture(
        path := tmp_path_factory.mktemp("photo") / "a.jpg", drawn([(LEGAL, dice(6, 5))])[0]
    )
    return path


@pytest.mark.parametrize(
    ("options", "position", "roll", "best"),
    [
        ("--on-roll dark", LEGAL.swapped(), Roll(6, 5), "24/13"),
        ("--on-roll light --dice 61", LEGAL, Roll(6, 1), "13/7 8/7"),
    ],
)
def test_both_ids_hold_the_position(options, position, roll, best, photograph, companion, gnubg):
    [answer] = companion("read", photograph, *options.split(), "--json").answers
    for pasted in answer["xgid"], f"{answer['position_id']}:{answer['match_id']}":
        assert read_pasted(pasted) == (position, roll)
    assert (answer["best_play"], answer["doubtful"]) == (best, False)


def test_the_cube_and_the_score_reach_the_xgid(photograph, companion):
    options = "--on-roll light --cube 4-light --length 7 --score 2-5 --json"
    [answer] = companion("read", photograph, *options.split()).answers
    _, cube, owner, turn, _, first, second, _, length, _ = answer["xgid"].split(":")
    score = (first, second) if turn == "1" else (second, first)
    assert (cube, owner, score, length) == ("2", turn, ("2", "5"), "7")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--dice 31", "add --on-roll"),
        ("--on-roll dark --cube 3-dark", "--cube is '3-dark'"),
        ("--on-roll dark --length 3 --score 3-0", "is over at that score"),
    ],
)
def test_what_cannot_be_is_refused(options, cause, photograph, companion):
    done = companion("read", photograph, *options.split())
    assert done.status == 2 and cause in done.err
