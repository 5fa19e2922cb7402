import sqlite3
from contextlib import closing
from random import Random
from unittest.mock import Mock

import pytest

from companion.errors import DamagedError, DiskFullError, StorageError
from companion.referee.inputs import CameraReport
from companion.referee.match import facts
from companion.referee.match.state import Phase
from companion.rules.match import Player
from companion.settings import Settings, make_settings
from companion.storage import journal
from companion.storage.archive import BACKUP, JOURNAL, Archive
from companion.storage.exports import is_exported
from companion.storage.pictures import PictureStore
from tests.soaks.kill_soak import soak
from tests.support.random_match import RandomPlayers
from tests.support.served_desk import ServedDesk

ONE_POINT = make_settings({"match": {"length": 1}})


def play(archive, actions=1000):
    players = RandomPlayers(ServedDesk(archive, ONE_POINT), Random(1))
    for _ in range(actions):
        if players.desk.table.phase is not Phase.MATCH_OVER:
            players.act()
    archive.chores.wait()
    return players


def test_a_killed_service_resumes_with_nothing_lost(tmp_path):
    assert soak(tmp_path, kills=20)["screens"] > 0


def test_a_finished_match_is_exported_and_backed_up(archive):
    play(archive)
    assert sorted(p.suffix for p in (archive.folder / "matches").iterdir()) == [
        ".json",
        ".mat",
        ".sgf",
    ]
    assert archive.has_backup


def test_what_a_stop_left_undone_after_a_match_is_done_at_the_next_start(tmp_path):
    with Archive(tmp_path) as archive:
        archive.open()
        archive.wrap_up = Mock()
        play(archive).desk.service.start_match(ONE_POINT, 1e4)
    assert not (archive.has_backup or is_exported(tmp_path, 1))
    with Archive(tmp_path) as archive:
        archive.open()
        ServedDesk(archive, ONE_POINT)
    assert archive.has_backup and is_exported(tmp_path, 1)


def test_an_evening_of_matches_whose_files_could_not_be_written_is_exported_later(tmp_path):
    with Archive(tmp_path) as archive:
        archive.open()
        archive.wrap_up = Mock()
        players = RandomPlayers(ServedDesk(archive, ONE_POINT), Random(1))
        while archive.journal.latest() < 8:
            players.act()
    with Archive(tmp_path) as archive:
        archive.open()
        ServedDesk(archive, ONE_POINT)
    assert [is_exported(tmp_path, number) for number in range(1, 9)] == [True] * 7 + [False]


def test_the_journal_refuses_changes(archive):
    play(archive, 3)
    with closing(sqlite3.connect(archive.folder / JOURNAL)) as db:
        for change in "DELETE FROM events", "UPDATE events SET at = 0":
            with pytest.raises(sqlite3.IntegrityError, match="append-only"):
                db.execute(change)


def test_two_services_cannot_share_a_folder(archive):
    with pytest.raises(StorageError, match="already running"):
        Archive(archive.folder)


def test_a_full_disk_warns_shows_nothing_unstored_and_recovers(archive):
    players = play(archive, 4)
    service, db = players.desk.service, archive.journal._db
    db.execute("PRAGMA max_page_count = 1")  # SQLite now reports a full disk
    for _ in range(1000):  # each press that counts is stored, until the last page is full
        service.tell(CameraReport(working=False), players.desk.now)  # a turn then ends at once
        table = service.table
        players.desk.play(table.player if table.waiting_for is None else table.waiting_for)
        if service.screen.title == "DISK FULL":
            break
    assert service.screen.title == "DISK FULL"
    assert service.table.state == archive.journal.state(service.match)
    with pytest.raises(DiskFullError, match="not started"):
        while True:  # small events may still fit into the last page
            settings = service.terms.settings
            service.start_match(make_settings({}), players.desk.now)
    assert service.terms.settings is settings
    db.execute("PRAGMA max_page_count = 100000")
    players.desk.pause()
    assert service.screen.title != "DISK FULL"
    assert archive.warnings == ["Disk full: no more pictures kept"]


def mid_turn(archive, clock):
    desk = ServedDesk(archive, make_settings({"clock": {"enabled": clock}}))
    desk.open_game()
    return desk


def test_menus_notices_and_bad_presses_are_not_journalled(archive):
    desk = mid_turn(archive, clock=False)
    stored = archive.journal.last_event()
    desk.play(desk.table.player.other)
    assert desk.service.screen.title == "NO ROLL"
    desk.tell(CameraReport(working=False))
    desk.pause()
    desk.choose("Resign")
    desk.choose("Gammon")
    assert desk.table.dialogue.resignation and archive.journal.last_event() == stored


@pytest.mark.parametrize("clock", [False, True])
def test_a_menu_works_on_a_full_disk_and_its_time_is_charged_to_nobody(clock, archive, monkeypatch):
    desk = mid_turn(archive, clock)
    service, before = desk.service, desk.table
    with monkeypatch.context() as patched:
        patched.setattr(archive.journal, "append", Mock(side_effect=DiskFullError("full")))
        desk.play(before.player)
        assert service.screen.title == "DISK FULL"
        desk.pause()
        desk.wait(100)
        desk.choose("New match")
        assert (service.screen.text, service.screen.footer) == ("> New match", "B: PLAY to agree")
        desk.play(Player.B)
        assert service.screen.title == "DISK FULL"
        desk.pause()
        assert (desk.table.question, desk.table.phase) == (None, Phase.ROLLED)
    desk.play(before.player)
    assert desk.table.state == archive.journal.state(service.match)
    assert not clock or desk.table.clock.reserves == before.clock.reserves
    stops = [fact for _, fact in archive.journal.history(1) if fact == facts.ClockStopped()]
    assert len(stops) == clock


@pytest.mark.parametrize(
    "damage", [lambda data: b"junk" + data[4:], lambda data: data[:9000], lambda _: b""]
)
def test_a_damaged_journal_is_set_aside_and_the_backup_restores(damage, tmp_path):
    with Archive(tmp_path) as archive:
        archive.open()
        table = play(archive).desk.table
    damaged = damage((tmp_path / JOURNAL).read_bytes())
    (tmp_path / JOURNAL).write_bytes(damaged)
    with Archive(tmp_path) as archive:
        with pytest.raises(DamagedError):
            archive.open()
        archive.recover(from_backup=True)
        assert archive.journal.state(1) == table.state
    assert (tmp_path / f"{JOURNAL}.aside-1").read_bytes() == damaged
    assert (tmp_path / BACKUP).exists()


@pytest.mark.parametrize("bug", [ValueError, TypeError, AssertionError, KeyError])
@pytest.mark.parametrize("where", ["decode", "apply"])
def test_a_bug_of_ours_never_gets_a_healthy_journal_set_aside(bug, where, tmp_path, monkeypatch):
    with Archive(tmp_path) as archive:
        archive.open()
        ServedDesk(archive, Settings())
    monkeypatch.setattr(journal, where, Mock(side_effect=bug))
    with Archive(tmp_path) as archive, pytest.raises(bug):
        archive.open()
    assert (tmp_path / JOURNAL).exists() and not list(tmp_path.glob("*aside*"))


@pytest.mark.parametrize(("kind", "data"), [("Rolled", "{"), ("Rewound", '{"turn": 9}'), ("X", "")])
def test_an_event_that_cannot_be_read_or_cannot_follow_is_damage(kind, data, tmp_path):
    with Archive(tmp_path) as archive:
        archive.open()
        ServedDesk(archive, Settings())
        with archive.journal._db as db:
            db.execute("INSERT INTO events VALUES (NULL, 1, 0, 0, ?, ?)", (kind, data))
    with Archive(tmp_path) as archive, pytest.raises(DamagedError, match="in match 1"):
        archive.open()


def test_a_newer_journal_is_refused_and_left_alone(tmp_path):
    with Archive(tmp_path) as archive:
        archive.open()
        archive.journal._db.execute("PRAGMA user_version = 99")
    with Archive(tmp_path) as archive, pytest.raises(StorageError, match="newer release"):
        archive.open()
    assert (tmp_path / JOURNAL).exists()


def test_a_disputed_picture_and_the_one_before_it_outlast_the_rest(tmp_path):
    store = PictureStore(tmp_path, budget=400)
    for event in range(1, 10):
        store.keep(1, event, bytes(100), disputed=event == 3)
    assert sorted(int(path.stem[-1]) for path in tmp_path.rglob("*.jpg")) == [2, 3, 8, 9]
