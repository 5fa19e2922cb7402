import datetime
import os
import shlex
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from companion.club.server.daily_backups import DAYS_KEPT, DailyBackups, back_up
from companion.club.server.running_club import DATABASE, RunningClub, daily_copies
from companion.errors import DamagedError

STORED = Path(__file__).parents[2] / "stored/2" / DATABASE


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "data").mkdir()
    return Path(shutil.copy(STORED, tmp_path / "data")).parent


def change(query):
    def damage(path):
        with closing(sqlite3.connect(path)) as db, db:
            db.execute(query)

    return damage


def overwrite_pages(path):
    with path.open("r+b") as file:
        file.seek(8192)
        file.write(b"x" * 8192)


DAMAGE = [
    lambda path: path.write_bytes(b""),
    overwrite_pages,
    change("UPDATE events SET data = '{}'"),
    change("INSERT INTO records VALUES ('t', 1, x'00')"),
]


@pytest.mark.parametrize("damage", DAMAGE)
def test_no_backup_is_made_of_a_damaged_club(damage, folder, tmp_path, companion):
    back_up(folder, "2025-01-01")
    good = daily_copies(folder)[0].read_bytes()
    damage(folder / DATABASE)
    done = companion("club", "backup", tmp_path / "copy")
    assert (done.status, done.out) == (2, "") and f"{folder / DATABASE} is " in done.err
    with pytest.raises(DamagedError):
        back_up(folder, "2025-01-01")
    assert not list(tmp_path.glob("copy*"))
    assert [path.read_bytes() for path in (folder / "club-backups").iterdir()] == [good]


@pytest.mark.parametrize("lose", [Path.unlink, DAMAGE[0]])
def test_a_lost_club_does_not_start_empty_and_names_its_backup(lose, folder, companion):
    with RunningClub(folder):
        elsewhere = shutil.copytree(folder, folder.with_name("the other club"))
    back_up(elsewhere, "2025-01-01")
    lose(elsewhere / DATABASE)
    refused = companion("club", "--listen", "127.0.0.1:0", "--data", elsewhere)
    usual, [copy] = (folder / DATABASE).read_bytes(), daily_copies(elsewhere)
    assert "say which" in companion("club", "restore", copy).err
    done = companion(*shlex.split(refused.err.split("`")[1])[1:])
    assert (refused.status, done.status, (folder / DATABASE).read_bytes()) == (2, 0, usual)
    assert f"The club in {elsewhere} is restored" in done.out
    with RunningClub(elsewhere) as club:
        assert club.snapshot.members


def test_a_log_that_is_cut_off_takes_nothing_with_it(folder, tmp_path):
    with RunningClub(folder) as club:
        for name in "North", "South":
            with club.changing() as store:
                store.put_table(None, name, None, True)
        for share in 0, 0.5:
            cut = shutil.copytree(folder, tmp_path / str(share))
            os.truncate(log := cut / f"{DATABASE}-wal", int(log.stat().st_size * share))
            with RunningClub(cut) as again:
                assert again.snapshot.tables == club.snapshot.tables


def test_the_last_days_are_kept_even_if_the_clock_goes_back(folder):
    for day in *(f"2025-01-{n:02}" for n in range(1, DAYS_KEPT + 2)), "1970-01-01":
        back_up(folder, day)
    days = [path.stem[5:] for path in daily_copies(folder)]
    assert (len(days), days[0], days[-1]) == (DAYS_KEPT, f"2025-01-{DAYS_KEPT + 1}", "1970-01-01")


def test_the_server_backs_itself_up_after_a_change_and_says_when_it_cannot(folder):
    def run_at(now):
        backups.poll(now)
        if started := backups.child:
            started.wait(120)
            backups.poll(now)
        return bool(started)

    with RunningClub(folder) as club:
        backups, notes = DailyBackups(club, 0), len(club.snapshot.notes)
        assert [run_at(now) for now in (1, 100, 5000)] == [False, True, False]
        assert [path.stem for path in daily_copies(folder)] == [f"club-{datetime.date.today()}"]
        DAMAGE[-1](folder / DATABASE)
        club.refresh()
        assert run_at(5000) and "backup has failed" in club.snapshot.notes[notes].text
