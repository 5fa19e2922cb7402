"""A long match resumes from a checkpoint, to the table that its whole history gives."""

import shutil
from dataclasses import replace
from random import Random
from unittest.mock import Mock

import pytest

from companion.matchfiles.check import check_file
from companion.settings import Settings, make_settings
from companion.storage import journal
from companion.storage.archive import Archive
from tests.support.long_session import fill
from tests.support.random_match import RandomPlayers
from tests.support.served_desk import ServedDesk


@pytest.fixture(autouse=True)
def every_match_is_long(monkeypatch):
    monkeypatch.setattr(journal, "_LONG", 1)


def without_earlier_turns(table):
    *earlier, last = table.match.games
    games = (*(replace(game, entries=()) for game in earlier), last)
    undo = table.undo and without_earlier_turns(table.undo)
    return replace(table, match=replace(table.match, games=games), undo=undo)


@pytest.mark.parametrize("seed", range(2))
def test_a_checkpoint_made_at_any_moment_resumes_the_same_table(seed, archive):
    settings = make_settings({"match": {"preset": "money"}, "clock": {"enabled": bool(seed)}})
    rng = Random(seed)
    players = RandomPlayers(desk := ServedDesk(archive, settings), rng, gaps=True)
    while len(desk.table.match.games) < 4:
        players.act()
        if rng.random() < 0.3:
            archive.chores.wait()
            archive.journal.keep_checkpoint(1)
            resumed = archive.journal.resume(1)
            assert without_earlier_turns(resumed) == without_earlier_turns(desk.table.state)
    assert resumed.match.games[0].entries == () != archive.journal.match(1).games[0].entries


def test_a_start_and_a_listing_read_no_more_at_game_6_than_at_game_2(tmp_path, monkeypatch):
    counts = []
    for games in 2, 6:
        with Archive(tmp_path / str(games)) as archive:
            archive.open()
            table = fill(archive, games)
        with Archive(archive.folder) as archive, monkeypatch.context() as patched:
            patched.setattr(journal, "decode", decode := Mock(wraps=journal.decode))
            archive.open()
            ServedDesk(archive, Settings())
            assert archive.journal.summaries()[0].score == table.match.score
            counts.append(decode.call_count)
    assert 0 < counts[1] <= counts[0] < 50


def test_a_checkpoint_that_is_damaged_or_of_another_journal_is_passed_over(archive, tmp_path):
    table = fill(archive, 2)
    archive.chores.wait()
    kept = archive.folder / "checkpoints/00001"
    with Archive(tmp_path / "other") as other:
        other.open()
        fill(other, 2)
    shutil.copy(other.folder / "checkpoints/00001", tmp_path / "foreign")
    assert archive.journal.resume(1) != table
    for data in b"", kept.read_bytes().replace(b"Ann", b"Amn"), (tmp_path / "foreign").read_bytes():
        kept.write_bytes(data)
        assert archive.journal.resume(1) == table


def test_a_long_match_is_exported_whole_by_another_process(archive):
    table = fill(archive, 2)
    ServedDesk(archive, Settings()).service.start_match(Settings(), 1e4)
    archive.chores.wait()
    [exported] = archive.folder.glob("matches/*.mat")
    assert check_file(exported).match.games == table.match.games[:2] and not archive.warnings
