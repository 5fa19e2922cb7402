import json

import cv2
import pytest

from companion.rules import START
from companion.simulation.scene import Thing
from tests.referee.test_turns import LEGAL
from tests.rules.test_faults import after
from tests.support.frames import DrawnBoard

SLIP = after(LEGAL.swapped(), (24, 18), (13, 9)).swapped()


def dice(first, second, y=0, **second_die):
    paint = 235, 238, 240
    return [
        Thing(-120, y, 17, paint, first, 0.3),
        Thing(90, y + 10, 17, paint, second, 1.1, **second_die),
    ]


@pytest.fixture
def video(tmp_path):
    """Two seconds a scene: light opens with 3-1; dark throws cocked, then plays 6-5 as 6-4."""
    board, path = DrawnBoard(), tmp_path / "match.avi"
    scenes = [(START, []), (START, dice(3, 1)), (LEGAL, []), (LEGAL, [])]
    scenes += [(LEGAL, dice(2, 2)[:1]), (LEGAL, dice(2, 2)[:1]), (LEGAL, dice(6, 5, -25))]
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 8, (1280, 720))
    for position, things in [*scenes, (SLIP, []), (SLIP, [])]:
        board.picture(position)
        picture = board.scene.picture(board.checkers.all(), things)
        for _ in range(16):
            writer.write(picture)
    writer.release()
    return path


def test_a_video_and_its_side_file_become_a_match_and_remarks(video, tmp_path, companion):
    (tmp_path / "calls.txt").write_text(
        "0:07 Dark doubles\n0:07 light takes\n0:17 dark resigns gammon\n"
    )
    options = "--calls", tmp_path / "calls.txt", "--out", tmp_path / "out.mat", "--light", "Ann"
    done = companion("transcribe", video, *options, "--json")
    kinds = [(remark["kind"], int(remark["time"])) for remark in done.answers[0]["remarks"]]
    assert kinds == [
        ("not-seen", 7),
        ("not-seen", 7),
        ("cocked", 9),
        ("illegal", 15),
        ("not-seen", 17),
    ]
    record = json.loads(companion("export", tmp_path / "out.mat", "--json").out)
    plays = [entry.get("play", entry["kind"]) for entry in record["games"][0]["entries"]]
    assert plays == ["8/5 6/5", "double", "take", "24/18 13/9"]
    assert (done.status, record["players"], record["score"]) == (1, ["Ann", "Dark"], [4, 0])
    assert "0:15, game 1, illegal" in (tmp_path / "out.remarks.txt").read_text()


def test_bad_footage_and_bad_calls_are_named(tmp_path, companion):
    (tmp_path / "calls.txt").write_text("\nsoon light doubles")
    assert "not a video" in companion("transcribe", tmp_path / "calls.txt").err
    assert "line 2" in companion("transcribe", tmp_path, "--calls", tmp_path / "calls.txt").err


def test_a_simulated_game_with_real_dice(tmp_path, companion):
    options = "--dice", "real", "--length", 1, "--seed", 1, "--out", tmp_path, "--json"
    (counts,) = companion("simulate", *options).answers
    assert counts["throws"] > 15
    assert (counts["wrong_rolls"], counts["false_alarms"], counts["matches_exact"]) == (0, 0, 1)
