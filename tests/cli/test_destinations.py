"""No command writes over an input, a data folder's file, or a match that was not named."""

import json
import os
import shutil
from pathlib import Path

import pytest

from companion.matchfiles.check import check_file
from companion.matchfiles.review.corrections import Confirm
from companion.rules import START
from companion.storage.corrected_file import CorrectedFile
from companion.vision.pictures import save_picture
from tests.matchfiles.test_check import MATCH
from tests.support.frames import DrawnBoard

CLUB = Path(__file__).parents[1] / "stored/2/club.sqlite3"


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def files(tmp_path, monkeypatch, companion):
    monkeypatch.chdir(tmp_path)
    save_picture(Path("p.jpg"), DrawnBoard().picture(START))
    for name in "p-1.jpg", "00001.jpg":
        shutil.copy("p.jpg", name)
    os.link("p.jpg", "same.jpg")
    for name in "game.mp4", "other.mp4", "camera.lrv":
        Path(name).write_bytes(b"\0film")
    for name in "match.mat", "worked-on.mat", "calls.txt", "taken.sgf", "match-0001.mat":
        Path(name).write_text(MATCH, encoding="utf-8")
    for name in "taken.remarks.txt", "night.1", "night.remarks.txt":
        Path(name).write_text("of another match")
    Path("loop.mat").symlink_to("loop.mat")
    Path("worked-on.mat.corrections.json").write_text("{}")
    for folder in "data", "elsewhere":
        companion("import", "match.mat", "--data", folder)
        Path(folder, "matches").mkdir()
        Path(folder, "matches/00001.mat").write_text(MATCH, encoding="utf-8")
        Path(folder, "profile.json").write_text("{}")
    shutil.copy(CLUB, "data")
    Path("link.mat").symlink_to("elsewhere/journal.sqlite3")
    for folder in "one", "two":
        Path(folder).mkdir()
        Path(folder, "recording.jsonl").write_text('{"version": 2}')


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("transcribe game.mp4 --out game.mp4", "what this command reads"),
        ("transcribe game.mp4 --out other.mp4", "another kind of file"),
        ("transcribe game.mp4 --out new.xg", ".mat, .txt, .sgf or .json"),
        ("transcribe game.mp4 --out camera.lrv", "another kind of file"),
        ("transcribe game.mp4 --out .", "a folder"),
        ("transcribe game.mp4 --out /dev/null", "no file"),
        ("transcribe game.mp4 --out p.jpg/match.mat", "nothing can be written"),
        ("transcribe game.mp4 --calls calls.txt --out calls.txt", "what this command reads"),
        ("transcribe game.mp4 --out taken.mat", "belongs to taken.sgf"),
        ("transcribe game.mp4 --out worked-on.mat", "has corrections"),
        ("export 1 --out data/journal.sqlite3", "data folder"),
        ("transcribe game.mp4 --out night.2", "belongs to night.1"),
        ("export match.mat --out match.mat.corrections.json", "what this command reads"),
        ("export 1 --out data/terms.json", "data folder"),
        ("export 1 --out loop.mat", "leads nowhere"),
        ("export 1 --out data/pin", "data folder"),
        ("export 1 --out elsewhere/matches/00001.mat", "data folder"),
        ("export 1 --out link.mat", "data folder"),
        ("export match.mat --out match.mat", "what this command reads"),
        ("export 1 --format sgf --out new.mat", ".txt or .sgf"),
        ("read p.jpg --overlay p.jpg", "what this command reads"),
        ("read p.jpg --overlay same.jpg", "what this command reads"),
        ("read p.jpg p-1.jpg --overlay p.jpg", "what this command reads"),
        ("read p.jpg --overlay seen.gif", ".png or .jpg"),
        ("calibrate p.jpg --out p.jpg", "what this command reads"),
        ("calibrate p.jpg --out elsewhere/profile.json", "data folder"),
        ("simulate --out .", "other options"),
        ("run --record .", "would write over"),
        ("run --record data", "would write over"),
        ("club backup data/club.sqlite3-journal", "data folder"),
        ("demo --out p.jpg", "nothing can be written"),
    ],
)
def test_a_harmful_destination_is_refused_and_nothing_changes(command, cause, files, companion):
    before, done = everything(), companion(*command.split())
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert cause in done.err and everything() == before


@pytest.mark.parametrize(
    ("name", "start"), [("a.SGF", "(;"), ("new/a.json", "{"), ("a.txt", "; ["), ("a", "; [")]
)
def test_the_ending_names_the_format_and_a_named_file_is_replaced(name, start, files, companion):
    for _ in range(2):
        assert companion("export", 1, "--out", name).status == 0
    assert Path(name).read_text(encoding="utf-8").startswith(start)


def test_a_replay_replaces_only_its_own_match(files, companion):
    assert [companion("replay", r, "--out", "out").status for r in ("one", "one")] == [0, 0]
    before = everything()
    assert "not of this recording" in companion("replay", "two", "--out", "out").err
    assert everything() == before


def test_the_demo_replaces_only_a_demo(files, companion):
    shutil.copy("match.mat", "demo.mat")
    written = [companion("demo", "--out", ".", "--json").answers[-1]["file"] for _ in range(2)]
    assert written == ["demo-2.mat"] * 2 and Path("demo.mat").read_text(encoding="utf-8") == MATCH


def test_two_files_of_one_name_keep_their_corrected_matches_apart(files, companion):
    Path("match.txt").write_text(MATCH.replace("Bob", "Rob"), encoding="utf-8")
    for name in ("match.mat", "match.txt") * 2:
        record = (file := CorrectedFile(Path(name))).record
        file.revise(record.version, record.revise(Confirm(game=1, step=0, action="confirm")))
    found = [
        check_file(path).match.names[1] for path in sorted(Path().glob("match.corrected*.mat"))
    ]
    assert found == ["Rob", "Bob"]


def test_a_new_match_file_may_go_beside_a_journal(files, companion):
    done = companion("export", 1, "--out", "data/mine.mat", "--json")
    assert json.loads(done.out) == {"file": "data/mine.mat"}


def test_a_private_file_that_is_replaced_stays_private(files, companion):
    Path("match.mat").chmod(0o600)
    assert companion("export", 1, "--out", "match.mat").status == 0
    assert Path("match.mat").stat().st_mode & 0o777 == 0o600


def test_a_json_export_is_named_as_what_cannot_be_read_back(files, companion):
    companion("export", 1, "--out", "m.json")
    assert "JSON" in companion("check", "m.json").err
