import json

import numpy as np
import pytest

from companion.rules import START
from companion.simulation.scene import Thing
from companion.vision.pictures import save_picture
from tests.support.frames import DrawnBoard
from tools.check_reading import Mark, by_figure, marks, small_dice_marks
from tools.training.compare import verdict

ROW = [5, 0, 0, 0, -3, 0, -5, 0, 0, 0, 0, 2]
TRUTH = {"top": ROW, "bottom": [-n for n in ROW], "bar": [0, 0], "dice": [5, 2], "cube": False}


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    board, folder = DrawnBoard(), tmp_path_factory.mktemp("photographs")
    save_picture(folder / "start.png", board.picture(START))
    dice = [Thing(x, 0, 17, (235, 238, 240), face, 0.3) for x, face in ((-120, 5), (-70, 2))]
    save_picture(folder / "a.png", board.scene.picture(board.checkers.all(), dice))
    frame = {"file": "a.png", "start_file": "start.png", "hand": False, **TRUTH}
    frame["corners"] = np.asarray(board.scene.corners()).tolist()

    def with_label(**changes):
        (folder / "labels.json").write_text(json.dumps({"frames": [frame | changes]}))
        return folder

    return with_label


@pytest.mark.parametrize(
    ("changes", "wrong"),
    [
        ({}, set()),
        ({"top": [None, *ROW[1:]], "dice": None}, set()),
        ({"bar": [1, 0]}, {"boards"}),
        ({"dice": [5, 3]}, {"rolls", "rolls not misread"}),
        ({"dice": []}, {"no dice"}),
        ({"cube": [10, 10], "cube_value": 2}, {"cubes", "cubes read"}),
        ({"hand": True}, {"hands"}),
    ],
)
def test_a_reading_is_marked_wrong_just_where_it_differs_from_the_label(labelled, changes, wrong):
    assert {mark.figure for mark in marks(labelled(**changes)) if not mark.right} == wrong


def test_one_wrong_point_costs_that_point_and_the_board(labelled):
    figures = by_figure(marks(labelled(top=[4, *ROW[1:]]), calibrated=True))
    assert (sum(figures["points"]), figures["boards"]) == (23, [False])


def test_a_roll_is_made_small_and_stretched_each_way(labelled):
    assert by_figure(small_dice_marks(labelled(), 0.2))["rolls"] == [True, True]
    assert by_figure(small_dice_marks(labelled(), 1.2))["rolls"] == [False, False]


def changed(**figures):
    """For each figure, how many pictures a candidate mends and how many it breaks."""
    now = [
        Mark(name.replace("_", " "), str(n), n < mended)
        for name, (mended, broken) in figures.items()
        for n in range(mended + broken)
    ]
    return [mark._replace(right=not mark.right) for mark in now], now


@pytest.mark.parametrize(
    ("real", "rendered", "said"),
    [
        ({"rolls": (2, 1)}, {"cubes": (20, 4)}, "Better"),
        ({}, {"cubes": (5, 3)}, "No plain difference"),
        ({}, {"points": (90, 0)}, "No plain difference"),
        ({"rolls": (0, 1)}, {"cubes": (20, 0)}, "Not better"),
        ({}, {"cubes": (40, 0), "rolls_not_misread": (0, 1)}, "Worse"),
        ({}, {"cubes": (40, 0), "boards": (1, 9)}, "Worse"),
    ],
)
def test_a_candidate_is_better_only_by_a_plain_lead_that_costs_nothing_grave(real, rendered, said):
    better, words = verdict({"labelled": changed(**real), "rendered": changed(**rendered)})
    assert (better, words.split(":")[0]) == (said == "Better", said)
