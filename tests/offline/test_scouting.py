"""Which board a transcription follows, and videos that have none."""

from random import Random

import av
import cv2
import numpy as np
import pytest

from companion.offline import scouting, videos
from companion.offline.footage import Footage
from companion.rules import START
from companion.simulation.matches import demo_scene
from companion.vision.board import finder
from companion.vision.pictures import save_picture
from tests.offline.films import PLAYS, film
from tests.support.frames import DrawnBoard
from tests.vision.test_reading import BUSY

SIZE = 1920, 1080
CASE = np.s_[20:700, 220:1060]  # of a drawn picture
# The played board's left, top and scale, and then the idle one's.
LAYOUTS = {
    "in line": ((40, 200, 1), (900, 200, 1)),
    "larger": ((1300, 300, 0.7), (60, 40, 1.4)),
    "in the middle": ((0, 20, 0.7), (590, 200, 1)),
    "above": ((600, 560, 0.75), (600, 20, 0.75)),
}


def table_with(*boards):
    """Each is a drawn picture and its place."""
    table = np.full((*SIZE[::-1], 3), demo_scene(Random(1)).kit.table, np.uint8)
    for picture, (left, top, scale) in boards:
        case = cv2.resize(picture[CASE], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        table[top : top + case.shape[0], left : left + case.shape[1]] = case
    return table


def corners_at(left, top, scale):
    corners = (demo_scene(Random(1)).corners() - (CASE[1].start, CASE[0].start)) * scale
    return "--corners=" + ",".join(f"{n:.0f}" for n in (corners + np.array([left, top])).ravel())


def clutter(count, size=(640, 360)):
    rng = np.random.default_rng(1)
    return [cv2.resize(rng.integers(0, 256, (9, 16, 3), np.uint8), size) for _ in range(count)]


@pytest.mark.parametrize(
    ("layout", "position"),
    [("in line", START), ("larger", START), ("in the middle", BUSY), ("above", BUSY)],
)
def test_the_board_with_play_is_followed_and_not_an_idle_one(
    layout, position, scenes, tmp_path, transcribe
):
    (here, there), idle = LAYOUTS[layout], DrawnBoard().picture(position)
    pictures = [table_with((picture, here), (idle, there)) for picture in scenes]
    done = transcribe(film(tmp_path / "a.mp4", pictures, [0, 1]))
    assert done.plays == PLAYS and "doubtful" not in dict(done.remarks)


@pytest.mark.parametrize("idle_board", [False, True])
def test_a_board_that_is_brought_later_is_followed(idle_board, scenes, tmp_path, transcribe):
    here, there = LAYOUTS["larger"]
    idle = [(scenes[0], there)] * idle_board
    pictures = [table_with(*idle)] * 8 + [table_with((p, here), *idle) for p in scenes]
    assert transcribe(film(tmp_path / "a.mp4", pictures, [0, 1])).plays == PLAYS


def test_a_board_that_is_pushed_away_is_not_given_up_for_an_idle_one(scenes, tmp_path, transcribe):
    idle = scenes[0], LAYOUTS["larger"][1]
    places = [(1300, 20, 0.7)] * 3 + [(1320, 580, 0.7)] * 6
    pictures = [table_with(board, idle) for board in zip(scenes, places, strict=True)]
    assert transcribe(film(tmp_path / "a.mp4", pictures, [0, 1])).plays == PLAYS


def test_of_two_boards_in_play_the_larger_is_followed_unless_corners_are_given(
    scenes, tmp_path, transcribe, monkeypatch
):
    small, large = LAYOUTS["larger"]
    one_turn = scenes[:3] + scenes[2:3] * 6
    pictures = [table_with((a, small), (b, large)) for a, b in zip(scenes, one_turn, strict=True)]
    done = transcribe(video := film(tmp_path / "a.mp4", pictures, [0, 1]))
    assert done.plays == PLAYS[:1] and "--corners" in done.answers[0]["remarks"][0]["text"]
    monkeypatch.setattr(videos, "_LONGEST_SIDE", 1800)  # corners are in the video's own pixels
    done = transcribe(video, corners_at(*small))
    assert done.plays == PLAYS and "doubtful" not in dict(done.remarks)


def test_a_folder_s_idle_board_is_let_be_too(scenes, tmp_path, transcribe):
    here, there = LAYOUTS["larger"]
    (folder := tmp_path / "pictures").mkdir()
    for number, picture in enumerate(scenes):
        save_picture(folder / f"{number}.jpg", table_with((picture, here), (scenes[0], there)))
    assert transcribe(folder).plays == PLAYS


@pytest.mark.parametrize(
    ("corners", "said"),
    [
        ("1,2,3", "eight numbers"),
        ("0,0,500,500,500,0,0,500", "without crossing"),
        ("0,0,200,0,200,200,0,200", "no backgammon board between those corners"),
        ("5000,0,5900,0,5900,900,5000,900", "no backgammon board between those corners"),
    ],
)
def test_bad_corners_get_one_line(corners, said, scenes, tmp_path, companion):
    video = film(tmp_path / "a.mp4", scenes[:2], [0])
    done = companion("transcribe", video, "--corners", corners, "--out", tmp_path / "a.mat")
    assert (done.status, done.err.count("\n")) == (2, 1) and said in done.err


@pytest.mark.parametrize(("seconds", "most_searches"), [(4, 2), (38, 5), (600, 26)])
def test_a_video_with_no_board_is_refused_after_a_few_searches_and_is_not_read_through(
    seconds, most_searches, tmp_path, companion, monkeypatch
):
    searched = []

    def boards_in(picture, thorough):
        searched.append(picture)
        return finder.boards_in(picture, thorough) if len(searched) == 1 else []

    monkeypatch.setattr(scouting, "boards_in", boards_in)
    monkeypatch.delattr(Footage, "frames")
    video = film(tmp_path / "a.mp4", clutter(seconds // 2, (320, 180)), [0, 1])
    done = companion("transcribe", video, "--out", tmp_path / "a.mat")
    assert (done.status, done.err.count("\n")) == (2, 1) and "no backgammon board" in done.err
    assert 1 <= len(searched) <= most_searches


def test_a_dark_video_is_called_dark(scenes, tmp_path, companion):
    video = film(tmp_path / "a.mp4", [scenes[0] // 60] * 2)
    assert "too dark" in companion("transcribe", video, "--out", tmp_path / "a.mat").err


@pytest.mark.parametrize("key_frames_apart", [1, 40, 10_000])
def test_glimpses_cover_a_video_however_few_its_key_frames(key_frames_apart, tmp_path):
    with av.open(str(tmp_path / "a.mp4"), "w") as video:
        options = {"g": str(key_frames_apart), "sc_threshold": "0"}
        stream = video.add_stream("libx264", 5, options=options, width=160, height=120)
        for number in range(500):
            grey = np.full((120, 160, 3), number // 2, np.uint8)
            video.mux(stream.encode(av.VideoFrame.from_ndarray(grey, "bgr24")))
        video.mux(stream.encode())
    glimpses = list(Footage([tmp_path / "a.mp4"]).glimpses())
    times = [glimpse.time for glimpse in glimpses]
    assert np.diff(times).min() >= 5 and np.diff([0, *times, 100]).max() <= 10
    assert [g.picture.mean() for g in glimpses] == pytest.approx(np.array(times) * 2.5, abs=4)
