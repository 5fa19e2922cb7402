"""What users stored with each format version opens whole. Those files are never regenerated."""

import json
import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from pydantic_core import to_jsonable_python

from calibration.profile import Profile
from companion import box
from companion.box.delay import stored_delay
from companion.box.kept_terms import TERMS, KeptTerms
from companion.box.recording import Recording
from companion.club.server.running_club import DATABASE, RunningClub
from companion.library import puzzles
from companion.library.catalogue import Catalogue
from companion.library.store import Store
from companion.library.videos import Videos
from companion.matchfiles.check import check_file
from companion.matchfiles.formats.mat_writer import write_mat
from companion.offline.replay import replay
from companion.referee.match.facts import TurnRevised
from companion.referee.match.terms import RealDice, TimeControl
from companion.rules.match import Rules
from companion.rules.plays import legal_results
from companion.settings import Settings, make_settings, read_settings
from companion.storage.archive import Archive
from companion.storage.corrected_file import CorrectedFile
from companion.storage.journal import Journal
from companion.storage.wall_clock import WallClock
from companion.web.club.app import ClubServer
from tests.support.club_process import Director
from tests.support.served_desk import ServedDesk

STORED = Path(__file__).parents[1] / "stored/1"


def holds(whole, part):
    """Later releases may add keys."""
    if isinstance(part, dict):
        return all(holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def test_the_journal(tmp_path, companion):
    shutil.copy(STORED / "journal.sqlite3", tmp_path)
    expected = json.loads((STORED / "matches.json").read_text(encoding="utf-8"))
    listed = companion("matches", "--data", tmp_path, "--json").answers
    found = [companion("export", m["id"], "--data", tmp_path, "--json").answers[0] for m in listed]
    assert holds(found, expected)


@pytest.mark.parametrize("sample", ["2/killed", "3"])
def test_a_match_left_in_mid_turn_with_a_menu_open_resumes(sample, tmp_path):
    """That of version 2 is as a kill left it, with its events still in the write-ahead log."""
    shutil.copytree(STORED.parent / sample, tmp_path, dirs_exist_ok=True)
    with Archive(tmp_path) as archive:
        archive.open()
        desk = ServedDesk(archive, Settings())
        desk.wait(60)
        table = desk.table
        assert json.loads((tmp_path / "table.json").read_text()) == {
            "player": table.player.name,
            "roll": str(table.roll),
            "position": [list(table.position.mover), list(table.position.opponent)],
            "turns": len(table.game.turns),
            "dice_drawn": table.dice_drawn,
            "delay": table.clock.delay,
            "reserves": list(table.clock.reserves),
        }
        assert desk.service.screen.title == "Paused"
        desk.pause()
        desk.move(next(iter(legal_results(table.position, table.roll))))
        assert desk.table.game.turns[-1].standing == "legal"
        assert desk.table.clock.reserves[table.player] < table.clock.reserves[table.player]
        assert archive.journal.state(1) == desk.table.state


@pytest.mark.parametrize(
    ("version", "kinds"), [("1", {"DiceSeen", "Corrected"}), ("3", {"TurnRevised"})]
)
def test_a_turn_that_a_later_picture_settled(version, kinds, tmp_path):
    path = Path(shutil.copy(STORED.with_name(version) / "journal.sqlite3", tmp_path))
    with closing(sqlite3.connect(path)) as stored:
        matches = dict(stored.execute("SELECT kind, match FROM events"))
    assert kinds <= matches.keys()
    with Journal(path) as journal:
        history = [fact for kind in kinds for _, fact in journal.history(matches[kind])]
        assert any(isinstance(fact, TurnRevised) for fact in history)
        assert all(journal.resume(matches[kind]) == journal.state(matches[kind]) for kind in kinds)


def test_the_profile():
    stored = json.loads((STORED / "profile.json").read_text())
    assert holds(Profile.load(STORED / "profile.json").model_dump(mode="json"), stored)


@pytest.mark.parametrize("version", ["2", "3"])
def test_a_profile_with_what_the_table_has_learned(version):
    path = STORED.with_name(version) / "profile.json"
    assert holds(Profile.load(path).model_dump(mode="json"), json.loads(path.read_text()))


def test_the_settings():
    stored = read_settings(STORED / "settings.toml")
    assert holds(make_settings(stored).model_dump(mode="json"), stored)


def test_the_club(tmp_path):
    shutil.copy(STORED / DATABASE, tmp_path)
    expected = json.loads((STORED / "club.json").read_text(encoding="utf-8"))
    with RunningClub(tmp_path) as club, ClubServer(club, "123456", "127.0.0.1:0") as server:
        director = Director(server.web.url, "123456")
        assert holds({path: director.get(path) for path in expected}, expected)
        tables = director.get("state")["club"]["tables"]
    assert [(table["box"], bool(table["match"])) for table in tables] == [
        (True, True),
        (False, True),
    ]


def test_corrections_in_a_journal_and_beside_a_file(tmp_path):
    shutil.copytree(STORED.with_name("2"), tmp_path, dirs_exist_ok=True)
    expected = check_file(tmp_path / "match.corrected.mat").match
    with Journal(tmp_path / "journal.sqlite3") as journal:
        assert journal.as_played(1) == check_file(tmp_path / "match.mat").match != expected
        records = journal.record(1), CorrectedFile(tmp_path / "match.mat").record
    assert [(r.match, r.version, len(r.standing)) for r in records] == [(expected, 3, 1)] * 2


def test_a_library_with_a_video_an_analysis_and_regrouped_games(tmp_path):
    shutil.copytree(STORED.with_name("4"), tmp_path, dirs_exist_ok=True)
    stored = json.loads((tmp_path / "library.json").read_text(encoding="utf-8"))
    file = CorrectedFile(tmp_path / "match.mat")
    with Catalogue.of(tmp_path) as catalogue, Store.of(tmp_path) as store:
        videos, journal = Videos(store), catalogue.journal
        for _ in "as it was stored", "read again":
            catalogue.catch_up()
            found = {"listed": catalogue.search("", 0, 9)[0], "videos": videos.all()}
            assert holds(to_jsonable_python(found), stored)
            store.change("UPDATE listed SET entry = NULL")
        assert journal.match(1) == file.record.match
        assert journal.record(2).own_analysis.engine == "eXtreme Gammon"
        assert videos.film(1, journal.began(1)).turns == file.video.turns
    assert file.export.read_text(encoding="utf-8") == write_mat(file.record.match)
    assert (file.record.match.games[1].turns[0].time, file.video.board[0]) == (19, 0.1)


@contextmanager
def stored_club(sample, folder):
    """Its director, at the time when it was stored; and what was noted of it then."""
    shutil.copy(STORED.with_name(sample) / DATABASE, folder)
    stored = json.loads((STORED.with_name(sample) / "club.json").read_text(encoding="utf-8"))
    with (
        RunningClub(folder, WallClock(folder, lambda: stored["time"], lambda: 0)) as club,
        ClubServer(club, "123456", "127.0.0.1:0") as server,
    ):
        yield Director(server.web.url, "123456"), stored


def test_the_club_of_version_2(tmp_path):
    with stored_club("2", tmp_path) as (director, stored):
        expected = stored["answers"]
        director.post("me/login", link=stored["link"])
        assert holds({path: director.get(path) for path in expected}, expected)
        assert director.confirm("events/1/undo") and not director.get("events/1")["finished"]


def test_the_club_of_version_3(tmp_path):
    with stored_club("3", tmp_path) as (director, stored):
        expected = stored["answers"]
        for event in (answer for answer in expected.values() if "summary" in answer):
            event["summary"] = event["summary"].replace("2027-01-02", "2 January 2027")
        assert holds({path: director.get(path) for path in expected}, expected)
        assert " play at South, to 7." in director.confirm("events/2/undo")[-1]


def test_the_club_of_version_4(tmp_path):
    with stored_club("5", tmp_path) as (director, stored):
        expected = stored["answers"]
        assert holds({path: director.get(path) for path in expected}, expected)
        assert director.get("state")["club"]["name"] == "Harbour Club"
        assert director.confirm("events/1/undo") and not director.get("events/1")["finished"]


@pytest.mark.parametrize(
    ("version", "rolls_unasked"), [("1", False), ("2", True), ("3", True), ("6", False)]
)
def test_a_recording_rolls_as_it_did(version, rolls_unasked, tmp_path):
    shutil.copytree(Path(box.__file__).with_name("samples"), tmp_path, dirs_exist_ok=True)
    shutil.copy(STORED.with_name(version) / "recording.jsonl", tmp_path)
    table = replay(Recording.load(tmp_path), None)
    assert [turn.standing for turn in table.game.turns] == ["legal"]
    assert (table.roll is not None) == rolls_unasked


def replayed(name, folder):
    shutil.copy(STORED.with_name("2") / name, folder / "recording.jsonl")
    return replay(Recording.load(folder), None)


def test_a_recorded_own_match_takes_its_other_terms_from_the_settings(tmp_path):
    table = replayed("own-match.jsonl", tmp_path)
    assert (table.match.names, table.match.score) == (("North", "South"), (1, 2))
    assert table.match.rules == Rules(5, holland=True, cube=False)
    assert (table.policy, table.clock.control) == ("silent", TimeControl(8, 210))


def test_a_recorded_booking(tmp_path):
    booking = replayed("booking.jsonl", tmp_path).booking
    assert (booking.names, booking.ticket, booking.terms.rules) == (("Cy", "Di"), "t", Rules(9))
    assert booking.real_dice == RealDice(either_half=True)
    assert booking.time_control == TimeControl(12, 900)


def test_the_terms_that_were_last_chosen(archive):
    shutil.copy(STORED.with_name("2") / TERMS, archive.folder)
    configured = make_settings({"match": {"illegal_moves": "silent", "holland": True}})
    terms = KeptTerms(archive, configured).settings.terms
    chosen = {"length": 5, "cube": False, "clock": True, "delay": 8, "reserve_per_point": 60}
    assert terms == configured.terms.but(chosen)


def test_a_library_keeps_when_its_puzzles_are_due(tmp_path):
    shutil.copytree(STORED.with_name("5"), tmp_path, dirs_exist_ok=True)
    with Catalogue.of(tmp_path) as catalogue, Store.of(tmp_path) as store:
        catalogue.catch_up()
        soon, later = (puzzles.due(store, "Ann", 1e9 + days * 86_400) for days in (1, 4))
    assert (soon, later) == (
        (puzzles.Puzzle(1, 1, 0, False), 2),
        (puzzles.Puzzle(1, 1, 4, True), 3),
    )


def test_a_match_keeps_its_true_date_and_a_table_its_clock_and_delay(tmp_path):
    shutil.copytree(STORED.with_name("6"), tmp_path, dirs_exist_ok=True)
    with Journal(tmp_path / "journal.sqlite3") as journal:
        assert journal.summaries()[0].began.timestamp() == 1_800_014_400
        assert [turn.standing for turn in journal.match(1).games[0].turns] == ["legal"]
    assert (WallClock(tmp_path, lambda: 100).now(), stored_delay(tmp_path)) == (604_900, 45)
