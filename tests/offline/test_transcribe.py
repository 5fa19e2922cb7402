import os
import signal
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import pytest

from companion.errors import DeviceError
from companion.offline.footage import Footage
from companion.offline.videos import picture_at
from companion.storage.video_index import load_index
from companion.vision.pictures import save_picture
from hardware.cameras import STREAM_LAG, CameraOptions, open_source
from hardware.feed import LiveFeed
from tests.hardware.test_devices import eventually
from tests.offline.films import PLAYS, film


def test_a_video_and_its_side_file_become_a_match_and_remarks(scenes, tmp_path, transcribe):
    (calls := tmp_path / "calls.txt").write_text(
        "0:07 Dark doubles\n0:07 light takes\n0:17 dark resigns gammon\n"
    )
    done = transcribe(film(tmp_path / "a.mp4", scenes), "--calls", calls, "--light", "Ann")
    assert [remark for remark in done.remarks if remark[0] != "cube"] == [
        ("not-seen", 7),
        ("not-seen", 7),
        ("cocked", 8),
        ("illegal", 14),
        ("not-seen", 17),
    ]
    assert done.plays == ["8/5 6/5", "double", "take", "24/18 13/9"]
    assert (done.status, done.record["players"], done.record["score"]) == (
        1,
        ["Ann", "Dark"],
        [4, 0],
    )
    assert "0:14, game 1, illegal" in (tmp_path / "out.remarks.txt").read_text()


def test_live_remarks_are_what_the_display_said_and_when(scenes, tmp_path, transcribe):
    done = transcribe(film(tmp_path / "a.mp4", scenes), "--live")
    # The dice are lifted at 14 s, and the box gives a last checker a second to follow.
    assert (done.remarks, done.plays) == ([("cocked", 10), ("illegal", 15)], PLAYS)


def test_parts_from_a_phone_keep_their_times_their_date_and_their_way_up(
    scenes, tmp_path, transcribe
):
    uneven, tags = (0, 0.03, 0.06, 0.3, 1.7, 1.85), {"creation_time": "2021-03-14T12:00:00Z"}
    parts = [film(tmp_path / f"{n}.mp4", scenes[n : n + 6], uneven, 90, **tags) for n in (0, 6)]
    done = transcribe(*parts, "--score", "2-1")
    assert (done.plays, done.remarks[-1]) == (PLAYS, ("illegal", 14))
    assert (done.record["tags"]["EventDate"], done.record["score"]) == ("2021.03.14", [2, 1])
    index = load_index(tmp_path / "out.mat")
    for moment, scene in zip(dict(index.turns[0][1]).values(), (2, 7), strict=True):
        part = index.part_at(moment)
        assert (
            np.abs(picture_at(part.path, moment - part.start) - scenes[scene].astype(int)).max()
            < 90
        )


def test_a_time_lapse_is_read_at_a_frame_a_second(scenes, tmp_path, transcribe):
    assert transcribe(film(tmp_path / "a.mp4", scenes, [0])).plays == PLAYS


def test_a_cut_off_video_keeps_what_was_read_and_says_where_it_stopped(
    scenes, tmp_path, transcribe
):
    whole = film(tmp_path / "a.mp4", scenes).read_bytes()
    (tmp_path / "a.mp4").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "b.mp4").write_bytes(whole[:20])
    done = transcribe(tmp_path / "a.mp4", tmp_path / "b.mp4")
    said = [r["text"] for r in done.answers[0]["remarks"] if r["kind"] == "damaged"]
    assert done.plays == PLAYS[:1]
    assert "a.mp4 is cut off here" in said[-2] and "b.mp4 is not a video" in said[-1]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_one_that_is_stopped_keeps_what_was_read_beside_any_whole_one(
    stop, scenes, tmp_path, companion, monkeypatch
):
    def frames(footage, *span, whole=Footage.frames):
        for moment, picture in whole(footage, *span):
            if moment > 11:
                os.kill(os.getpid(), stop)
            yield moment, picture

    command = "transcribe", film(tmp_path / "a.mp4", scenes), "--out", tmp_path / "m.sgf", "--json"
    whole = companion(*command).answers[0]
    kept = (tmp_path / "m.sgf").read_text()
    monkeypatch.setattr(Footage, "frames", frames)
    done = companion(*command)
    (said,), written = done.answers, tmp_path / "m-2.sgf"
    assert (done.status, said["file"], said["cut_short"]) == (128 + stop, str(written), True)
    assert (said["remarks"][-1]["kind"], whole["cut_short"]) == ("cut-short", False)
    (record,) = companion("export", written, "--json").answers
    assert [entry["play"] for entry in record["games"][0]["entries"]] == PLAYS[:1]
    assert (record["tags"]["CutShort"], record["games"][0]["result"]) == ("stopped at 0:10", None)
    assert kept.startswith("(;") and (tmp_path / "m.sgf").read_text() == kept


def test_a_folder_is_read_past_an_empty_picture_and_hidden_files_into_a_new_file_each_time(
    scenes, tmp_path, companion, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    for number, picture in enumerate(scenes, 1):
        save_picture(tmp_path / f"IMG_{number:03}.jpg", picture)
    (tmp_path / "._IMG_001.jpg").write_bytes(b"\0\5\x16\7")
    (tmp_path / "IMG_004.jpg").write_bytes(b"")
    first, second = (companion("transcribe", tmp_path, "--json").answers[0] for _ in range(2))
    assert (first["file"], second["file"]) == ("match.mat", "match-2.mat")
    assert [r["time"] for r in first["remarks"] if r["kind"] == "damaged"] == [4]
    (record,) = companion("export", "match.mat", "--json").answers
    assert [entry["play"] for entry in record["games"][0]["entries"]] == PLAYS


@pytest.mark.parametrize(
    ("options", "doubled", "length", "crawford"),
    [
        (["--score", "6-2"], True, 0, False),
        (["--score", "8-2"], True, 0, False),
        (["--score", "6-2", "--length", 7], True, 7, False),
        (["--score", "6-2", "--length", 7], False, 7, True),
    ],
)
def test_no_double_is_dropped_for_a_length_or_a_crawford_game_that_is_not_known(
    options, doubled, length, crawford, scenes, tmp_path, transcribe, companion
):
    (calls := tmp_path / "calls.txt").write_text("0:07 dark doubles\n0:07 light takes\n" * doubled)
    done = transcribe(film(tmp_path / "a.mp4", scenes), "--calls", calls, *options)
    assert done.plays == [PLAYS[0], *["double", "take"] * doubled, PLAYS[1]]
    assert (done.record["rules"]["length"], done.record["rules"]["jacoby"]) == (length, False)
    assert done.record["games"][0]["crawford"] == crawford
    findings = companion("check", tmp_path / "out.mat", "--json").answers[0]["findings"]
    assert [finding["kind"] for finding in findings] == ["illegal-play"]


def test_a_match_of_unknown_length_is_analysed_once_its_length_is_put_in(
    scenes, tmp_path, transcribe, companion, gnubg
):
    transcribe(film(tmp_path / "a.mp4", scenes))
    out = tmp_path / "out.mat"
    assert "length was not given" in companion("analyse", out).err
    out.write_text(out.read_text().replace("0 point match", "9 point match"))
    assert companion("analyse", out).status == 0


def test_a_stream_can_be_the_camera_and_its_frames_carry_their_lag(scenes):
    class Phone(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            jpeg = cv2.imencode(".jpg", scenes[0])[1].tobytes()
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
            with suppress(OSError):
                while True:
                    self.wfile.write(head.encode() + jpeg + b"\r\n")
                    time.sleep(0.02)

    with ThreadingHTTPServer(("127.0.0.1", 0), Phone) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        url = f"http://me:secret@127.0.0.1:{server.server_port}/video"
        with LiveFeed(lambda: open_source(url, 1, CameraOptions()), threading.Event()) as feed:
            frame = eventually(feed.latest)
    assert np.abs(frame.picture - scenes[0].astype(int)).mean() < 5
    assert frame.lag == STREAM_LAG > 1.5
    with pytest.raises(DeviceError, match=r"the stream at 127\.0\.0\.1:\d+ cannot be opened"):
        open_source(url, 1, CameraOptions())


def test_bad_footage_and_bad_calls_are_named(tmp_path, companion):
    (tmp_path / "calls.txt").write_text("\nsoon light doubles")
    assert "not a video" in companion("transcribe", tmp_path / "calls.txt").err
    assert "as 2-1" in companion("transcribe", tmp_path, "--score", "two").err
    assert "is over at" in companion("transcribe", tmp_path, "--score", "7-0", "--length", 7).err
    assert "line 2" in companion("transcribe", tmp_path, "--calls", tmp_path / "calls.txt").err


def test_a_simulated_game_with_real_dice(tmp_path, companion):
    options = "--dice", "real", "--length", 1, "--seed", 1, "--out", tmp_path, "--json"
    (counts,) = companion("simulate", *options).answers
    assert counts["throws"] > 15
    assert (counts["wrong_rolls"], counts["false_alarms"], counts["matches_scored"]) == (0, 0, 1)
