import pytest

from companion.errors import StorageError
from companion.storage.database import Database
from companion.storage.files import locked, replacing


class First(Database):
    DESCRIPTION, APPLICATION_ID = "a list", 7
    MIGRATIONS = ("CREATE TABLE list (a); INSERT INTO list VALUES (1);",)


def test_an_older_file_is_migrated_once_and_keeps_its_rows(tmp_path):
    class Second(First):
        MIGRATIONS = (*First.MIGRATIONS, "ALTER TABLE list ADD b DEFAULT 2;")

    First(tmp_path / "db").close()
    for _ in range(2):
        with Second(tmp_path / "db") as db:
            assert db._rows("SELECT * FROM list") == [(1, 2)]


def test_a_migration_that_fails_changes_nothing(tmp_path):
    class Broken(First):
        MIGRATIONS = (*First.MIGRATIONS, "DELETE FROM list; ALTER TABLE absent ADD b;")

    First(tmp_path / "db").close()
    with pytest.raises(StorageError):
        Broken(tmp_path / "db")
    with First(tmp_path / "db") as db:
        assert db._rows("SELECT * FROM list") == [(1,)]


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(tmp_path):
    (path := tmp_path / "kept").write_text("old")
    with pytest.raises(OSError, match="full"), replacing(path) as unfinished:
        unfinished.write_text("half")
        raise OSError("full")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_lock_refuses_a_second_holder_until_it_is_given_up(tmp_path):
    path = tmp_path / "lock"
    with locked(path, ""), pytest.raises(StorageError, match="busy"), locked(path, "busy"):
        pass
    with locked(path, ""):
        assert path.exists()
