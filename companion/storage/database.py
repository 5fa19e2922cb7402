"""An SQLite file: opening, migrating, checking and copying it, and what its errors mean."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, ClassVar, Self

from companion.errors import DamagedError, DiskFullError, StorageError
from companion.storage.files import PRIVATE, replacing


@contextmanager
def _translated(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.ProgrammingError:
        raise  # our own misuse, which says nothing of the file
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        # Text that cannot be decoded comes with no code.
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise DiskFullError("the disk is full or failing, so nothing was changed") from error
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
            raise DamagedError(f"{path} is damaged ({error})") from error
        raise StorageError(f"{path} cannot be used ({error})") from error


class Database:
    """For one thread at a time. Changes are on disk when their `transaction` ends.

    Each script in MIGRATIONS makes the next version of the format, the first from nothing.
    """

    DESCRIPTION: ClassVar[str]
    APPLICATION_ID: ClassVar[int]
    MIGRATIONS: ClassVar[tuple[str, ...]]

    def __init__(self, path: Path) -> None:
        self.path = path
        path.touch(PRIVATE)
        self._db = sqlite3.connect(path, check_same_thread=False)
        try:
            with _translated(path):
                self._migrate()
        except StorageError:
            self.close()
            raise

    def _migrate(self) -> None:
        [(application, version, tables)] = self._rows(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        )
        if tables and application != self.APPLICATION_ID:
            raise DamagedError(f"{self.path} is not {self.DESCRIPTION}")
        if version > len(self.MIGRATIONS):
            raise StorageError(f"{self.path} is from a newer release: upgrade to open it")
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")
        if due := self.MIGRATIONS[version:]:
            self._db.executescript(
                f"BEGIN; {''.join(due)} PRAGMA application_id = {self.APPLICATION_ID}; "
                f"PRAGMA user_version = {len(self.MIGRATIONS)}; COMMIT;"
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with _translated(self.path), self._db:
            yield

    def _rows(self, query: str, *values: object) -> list[Any]:
        with _translated(self.path):
            return self._db.execute(query, values).fetchall()

    def _insert(self, query: str, *values: object) -> int:
        with _translated(self.path):
            return self._db.execute(query, values).lastrowid or 0

    def copy_to(self, path: Path) -> None:
        """As one file, which is whole or else not there."""
        with (
            replacing(path, PRIVATE) as unfinished,
            self.transaction(),
            closing(sqlite3.connect(unfinished)) as copy,
        ):
            self._db.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")


def check_whole(path: Path) -> None:
    """Read every page; raises DamagedError. Takes seconds for a year of matches."""
    with _translated(path), closing(sqlite3.connect(path)) as db:
        if (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise DamagedError(f"{path} is damaged ({verdict.splitlines()[-1]})")
