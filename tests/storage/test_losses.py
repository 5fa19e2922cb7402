"""Whatever happens to the journal or its backups is noticed, and no good copy is written over."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random
from unittest.mock import Mock

import pytest

from companion.box import recovery
from companion.box.service import Devices
from companion.errors import CutShortError, DamagedError, DiskFullError
from companion.storage import backups, database
from companion.storage.archive import BACKUP, JOURNAL, Archive
from companion.storage.backups import GENERATIONS
from companion.storage.journal import Journal
from hardware.buttons import Edge
from tests.storage.test_archive import ONE_POINT, play
from tests.support.served_desk import ServedDesk


def end_matches(archive, count):
    service = ServedDesk(archive, ONE_POINT).service
    archive.chores.wait()  # or those of its start might back up the first match as well
    for _ in range(count):
        service.start_match(ONE_POINT, 1e4)
        archive.chores.wait()


def ended_in(path):
    with Journal(path, create=False) as journal:
        return len(journal.recently_ended(99))


@pytest.fixture(scope="module")
def as_the_power_went(tmp_path_factory):
    """Four matches have ended, and a fifth is under way. Everything is still in the log."""
    folder = tmp_path_factory.mktemp("box")
    with Archive(folder / "live") as archive:
        archive.open()
        end_matches(archive, 4)
        play(archive, 20)
        shutil.copytree(archive.folder, folder / "cut", ignore=shutil.ignore_patterns("reserve"))
        return folder / "cut", archive.journal.last_event()


@pytest.fixture
def folder(as_the_power_went, tmp_path):
    return shutil.copytree(as_the_power_went[0], tmp_path / "box")


def cut_log(folder, share):
    log = folder / f"{JOURNAL}-wal"
    os.truncate(log, int(log.stat().st_size * share))


def scramble(path, old, new):
    data = path.read_bytes()
    assert old in data
    path.write_bytes(data.replace(old, new))


def test_three_generations_are_kept(folder):
    assert [ended_in(folder / name) for name in GENERATIONS] == [4, 3, 2]


@pytest.mark.parametrize("share", [0, *(Random(n).random() for n in range(8)), 0.98])
def test_a_log_cut_anywhere_is_noticed_and_costs_no_finished_match(share, folder):
    cut_log(folder, share)
    with Archive(folder) as archive:
        with pytest.raises(DamagedError) as noticed:
            archive.open()
        archive.accept_loss() if noticed.type is CutShortError else archive.recover(True)
        assert len(archive.journal.recently_ended(99)) == 4
        end_matches(archive, 2)  # the backup may be from before the fifth began
        assert ended_in(folder / BACKUP) == ended_in(folder / JOURNAL) > 4 and not archive.warnings


def test_a_whole_log_raises_no_alarm(folder, as_the_power_went):
    with Archive(folder) as archive:
        archive.open()
        assert archive.journal.last_event() == as_the_power_went[1]


def test_a_loss_is_told_at_each_start_until_it_is_accepted(folder, as_the_power_went, companion):
    cut_log(folder, 0.9)
    for event in 1, as_the_power_went[1]:
        (folder / f"pictures/00005-{event:08}.jpg").write_bytes(b"-")
    refused = companion(
        "import", Path(__file__).parents[1] / "stored/2/match.mat", "--data", folder
    )
    assert refused.status == 2 and "has lost its last" in refused.err
    for _ in range(2):
        with Archive(folder) as archive, pytest.raises(CutShortError):
            archive.open()
    assert answer_with_play(folder) == {"Journal cut short"}
    assert answer_with_play(folder) == set()
    assert [path.name for path in folder.glob("pictures/*.jpg")] == ["00005-00000001.jpg"]
    assert len(list(folder.glob("pictures.aside-1/*.jpg"))) == 1


def answer_with_play(folder, wait=lambda: None):
    """The titles that the page was given."""
    buttons = Mock(edges=lambda: [Edge("play_a", True, 1), Edge("play_a", False, 1.1)])
    screens, display = [], ServedDesk.__new__(ServedDesk)
    display.show = Mock()
    with Archive(folder) as archive:
        recovery.open_archive(archive, Devices(None, buttons, display), wait, screens.append)
    return {screen.title for screen in screens}


@pytest.mark.parametrize("backed_up", [True, False])
@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_bytes(b"")])
def test_no_command_takes_a_lost_journal_for_a_new_one(lose, backed_up, folder, companion):
    lose(folder / JOURNAL)
    for name in () if backed_up else GENERATIONS:
        (folder / name).unlink()
    sample = Path(__file__).parents[1] / "stored/2/match.mat"
    for command in ["matches"], ["export"], ["import", sample]:
        done = companion(*command, "--data", folder)
        assert done.status == 2 and f"`companion run --data {folder}` offers" in done.err
    assert (folder / f"{JOURNAL}-wal").stat().st_size
    assert answer_with_play(folder) == {"Journal damaged"}
    assert ended_in(folder / JOURNAL) == 4 * backed_up


def test_starting_empty_keeps_every_backup(folder):
    (folder / JOURNAL).write_bytes(b"")
    with Archive(folder) as archive:
        with pytest.raises(DamagedError):
            archive.open()
        archive.recover(from_backup=False)
        end_matches(archive, 4)
    assert [ended_in(folder / f"{name}.aside-1") for name in GENERATIONS] == [4, 3, 2]


def test_a_bad_backup_gives_way_to_the_one_before_it(folder):
    (folder / JOURNAL).write_bytes(b"")
    scramble(folder / BACKUP, b'{"seed"', b'\0"seed"')
    answer_with_play(folder)
    assert ended_in(folder / JOURNAL) == 3 and (folder / f"{BACKUP}.aside-1").exists()


def test_a_backup_that_differs_from_the_journal_is_kept_aside(folder):
    scramble(folder / GENERATIONS[-1], b'["A","B"]', b'["A","C"]')
    with Archive(folder) as archive:
        archive.open()
        end_matches(archive, 1)
        assert archive.warnings == ["A backup was bad: check the disk"]
    kept = [*GENERATIONS, f"{BACKUP}.aside-1"]
    assert [ended_in(folder / name) for name in kept] == [5, 4, 3, 2]


def test_damage_in_the_journal_never_reaches_a_backup(folder):
    before = [(folder / name).read_bytes() for name in GENERATIONS]
    with Archive(folder) as archive:
        archive.open()
        with closing(sqlite3.connect(folder / JOURNAL)) as db, db:
            db.execute("INSERT INTO events VALUES (NULL, 1, 0, 0, 'Rolled', '{')")
        end_matches(archive, 1)
        assert "Journal damaged: restart the box" in archive.warnings
    assert [(folder / name).read_bytes() for name in GENERATIONS] == before


def test_a_copy_that_fails_its_check_replaces_nothing(folder, monkeypatch):
    with Archive(folder) as archive:
        archive.open()
        monkeypatch.setattr(backups, "check_whole", Mock(side_effect=DamagedError("bad sector")))
        end_matches(archive, 1)
        assert archive.warnings == ["No export or backup: check the disk"]
    assert [ended_in(folder / name) for name in GENERATIONS[:2]] == [4, 3]


def refuse_to_open(monkeypatch, where, code):
    """As SQLite does when it cannot make the file that its readers share."""
    connect, error = database._connect, sqlite3.OperationalError("cannot")
    error.sqlite_errorcode = code

    def refusing(path):
        if where(path):
            raise error
        return connect(path)

    monkeypatch.setattr(database, "_connect", refusing)


def test_a_start_on_a_full_disk_uses_the_reserve_and_then_waits_for_room(folder, monkeypatch):
    (reserve := folder / "reserve").touch()
    refuse_to_open(monkeypatch, lambda _: reserve.exists(), sqlite3.SQLITE_IOERR_SHMSIZE)
    assert answer_with_play(folder) == set()
    (junk := folder / "junk").touch()
    monkeypatch.undo()
    refuse_to_open(monkeypatch, lambda _: junk.exists(), sqlite3.SQLITE_FULL)
    monkeypatch.setattr(recovery, "_TRY_AGAIN", 0.05)
    with Archive(folder) as archive, pytest.raises(DiskFullError):
        archive.open()
    assert answer_with_play(folder, lambda: junk.unlink(missing_ok=True)) == {"DISK FULL"}


def test_a_read_only_folder_is_exported_with_what_is_in_its_log(folder, companion, monkeypatch):
    refuse_to_open(monkeypatch, lambda path: path.parent == folder, sqlite3.SQLITE_CANTOPEN)
    before = {path: path.stat().st_mtime_ns for path in folder.rglob("*")}
    assert len(companion("matches", "--data", folder, "--json").answers) == 5
    assert companion("export", "--data", folder, "--json").answers[0]["games"]
    assert {path: path.stat().st_mtime_ns for path in folder.rglob("*")} == before
