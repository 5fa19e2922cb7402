import io
import json
import sys
from pathlib import Path

import numpy as np
import pytest

from companion.rules import START
from companion.simulation.scene import Thing
from companion.vision.pictures import load_picture, save_picture
from tests.matchfiles.test_check import MATCH
from tests.rules.test_faults import after
from tests.soaks.round_trip import gnubg_reading
from tests.storage.test_archive import play
from tests.support.frames import DrawnBoard


@pytest.fixture
def files(tmp_path, monkeypatch, profile):
    monkeypatch.chdir(tmp_path)
    board = DrawnBoard()
    save_picture(Path("start.jpg"), board.picture(START))
    save_picture(Path("moved.jpg"), board.picture(after(START, (8, 5), (6, 5))))
    save_picture(Path("blank.png"), np.full((300, 400, 3), 128, np.uint8))
    Path("profile.json").write_text(profile.as_text())
    Path("match.mat").write_text(MATCH, encoding="utf-8")
    Path("notes.txt").write_text("nothing to see")
    Path("bad.toml").write_text("[match]\nlength = -3")
    with Path("huge.mat").open("wb") as file:
        file.truncate(10_000_001)
    return board


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("read notes.txt", "not a picture"),
        ("read missing.jpg", "No such file"),
        ("read .", "directory"),
        ("read blank.png", "no backgammon board"),
        ("read start.jpg --corners=1,2,3", "eight numbers"),
        ("read start.jpg --profile notes.txt", "not a board profile"),
        ("calibrate moved.jpg --out p.json", "not the start position"),
        ("judge start.jpg moved.jpg --profile profile.json --mover red --dice 31", "--mover"),
        ("plays nonsense 31", "not a Position ID"),
        ("plays 4HPwATDgc/ABMA 71", "not a roll"),
        ("run --settings bad.toml", "match.length"),
        ("run --camera nowhere", "no camera"),
        ("run", "picamera2 is not installed"),
        ("run --camera .", "no GPIO pins"),
        ("check notes.txt", "line 1"),
        ("check huge.mat", "10 MB"),
        ("export", "no matches yet"),
        ("audit match.mat", "not rolled by the box"),
        ("replay .", "not a recording"),
        ("frobnicate", "No such command"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(command, cause, files, companion):
    done = companion(*command.split())
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert cause in done.err


def test_plays_answers_each_line_of_its_input(companion, monkeypatch):
    lines = b"4HPwATDgc/ABMA 31\r\n\r\n/j8AAwD/PwAAIA 65\r\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines)))
    first, second = companion("plays", "--json").answers
    assert {"play": "8/5 6/5", "position_id": "sGfwATDgc/ABMA"} in first["plays"]
    assert [play["play"] for play in second["plays"]] == ["24/18"]


def test_read_gives_counts_with_or_without_corners(files, companion):
    corners = ",".join(map(str, files.scene.corners().round().ravel()))
    for options in [], [f"--corners={corners}"], ["--profile", "profile.json"]:
        (seen,) = companion("read", "start.jpg", *options, "--overlay", "o.png", "--json").answers
        assert seen["top"] == [-2, 0, 0, 0, 0, 5, 0, 3, 0, 0, 0, -5]
        assert (seen["bottom"], seen["bar"], seen["clear"]) == (
            [-n for n in seen["top"]],
            [0, 0],
            True,
        )
    assert load_picture(Path("o.png")).shape == (720, 1280, 3)


@pytest.mark.parametrize(
    ("faces", "cocked"), [([], None), ([5, 3], None), ([5], "A die is off the board")]
)
def test_read_gives_the_dice_and_at_most_one_reason_why_they_are_cocked(
    faces, cocked, files, companion
):
    dice = [Thing(40 * face, 0, 18, (235, 238, 240), face, 0.3) for face in faces]
    save_picture(Path("dice.png"), files.scene.picture(files.checkers.all(), dice))
    (seen,) = companion("read", "dice.png", "--json").answers
    assert (seen["dice"], seen["cocked"]) == (faces, cocked)


@pytest.mark.parametrize(
    ("picture", "dice", "verdict", "status"),
    [
        ("moved.jpg", 31, "legal", 0),
        ("moved.jpg", 32, "illegal", 1),
        ("start.jpg", 31, "unsure", 0),
    ],
)
def test_judge_gives_three_verdicts(picture, dice, verdict, status, files, companion):
    companion("calibrate", "start.jpg", "--out", "own.json")
    options = "--profile", "own.json", "--mover", "light", "--dice", dice, "--json"
    done = companion("judge", "start.jpg", picture, *options)
    assert (done.status, done.answers[0]["verdict"]) == (status, verdict)


def test_an_imported_match_is_listed_and_exported(files, companion):
    companion("import", "match.mat")
    (listed,) = companion("matches", "--json").answers
    assert (listed["names"], listed["score"]) == (["Zoë", "Bob"], [2, 1])
    companion("export", 1, "--out", "copy.sgf")
    copy, original = companion("check", "copy.sgf", "match.mat", "--json").answers
    assert copy == original | {"file": "copy.sgf"}
    assert companion("export", "--turn", "1.1").out.startswith(f"{START.id}:")


def test_the_seed_is_secret_until_the_end_and_then_bears_out_every_roll(
    archive, companion, tmp_path
):
    play(archive, 5)
    assert companion("audit").status == 2
    assert archive.journal.seed(1) not in companion("export", "--json").out
    play(archive)
    assert companion("audit", "--json").answers[0]["seed"] == archive.journal.seed(1)
    record = json.loads(companion("export", "--json").out)
    first = record["games"][0]["entries"][0]["dice"]
    forged = companion("export").out.replace(f" {first}:", " 66:", 1)
    (tmp_path / "forged.mat").write_text(forged, encoding="utf-8")
    assert (companion("audit").status, companion("audit", tmp_path / "forged.mat").status) == (0, 1)


def test_a_match_in_play_is_not_analysed_but_an_abandoned_file_is(archive, files, companion, gnubg):
    play(archive, 6)
    assert "not finished" in companion("analyse", 1).err
    assert "Zoë: PR" in companion("analyse", "match.mat").out


def test_without_gnubg_analyse_says_how_to_get_it(archive, companion, monkeypatch):
    play(archive)
    monkeypatch.setattr("companion.matchfiles.analysis.gnubg.find_gnubg", lambda: None)
    assert "apt install gnubg" in companion("analyse").err


def test_the_demo_flags_its_faults_and_gnubg_imports_it(companion, tmp_path, gnubg):
    done = companion("demo", "--out", tmp_path, "--json")
    events = [answer["event"] for answer in done.answers]
    assert (done.status, events.count("illegal"), events.count("bad-press")) == (0, 3, 1)
    score = tuple(json.loads(companion("export", tmp_path / "demo.mat", "--json").out)["score"])
    assert max(score) >= 1
    assert gnubg_reading(tmp_path / "demo.mat") == (score, [])


def test_simulated_matches_have_no_false_alarm_and_resume(companion, tmp_path):
    command = "simulate", "--matches", 2, "--seed", 1, "--length", 1, "--out", tmp_path, "--json"
    (counts,) = companion(*command).answers
    assert counts["legal_turns"] > 60 and counts["illegal_turns"] > 3
    assert (counts["false_alarms"], counts["matches_stuck"]) == (0, 0)
    written = {path: path.stat().st_mtime_ns for path in tmp_path.glob("*.mat")}
    assert companion(*command).answers == [counts]
    assert "other options" in companion(*command, "--illegal-rate", 0.5).err
    assert [path.stat().st_mtime_ns for path in written] == list(written.values())
