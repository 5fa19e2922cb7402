"""An SQLite file: opening, migrating, checking and copying it, and what its errors mean."""

import errno
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, ClassVar, Self

from companion.errors import DamagedError, DiskFullError, StorageError
from companion.storage.files import PRIVATE, replacing

_FULL = "the disk is full or failing, so nothing was changed"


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
            raise DiskFullError(_FULL) from error
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
            raise DamagedError(f"{path} is damaged ({error})") from error
        raise StorageError(f"{path} cannot be used ({error})") from error
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise DiskFullError(_FULL) from error
        raise


def _connect(path: Path) -> sqlite3.Connection:
    """SQLite itself would take a missing or empty file for a new one, and delete its log."""
    if not path.exists():
        raise DamagedError(f"{path} is missing")
    if not path.stat().st_size:
        raise DamagedError(f"{path} is empty")
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True, check_same_thread=False)


class Database:
    """For one thread at a time. Changes are on disk when their `transaction` ends.

    Each script in MIGRATIONS makes the next version of the format, the first from nothing. A new
    file appears whole or not at all, so an empty one has always lost something.
    """

    DESCRIPTION: ClassVar[str]
    APPLICATION_ID: ClassVar[int]
    MIGRATIONS: ClassVar[tuple[str, ...]]

    def __init__(self, path: Path, create: bool = True) -> None:
        self.path = path
        with _translated(path):
            if create and not (path.exists() or Path(f"{path}-wal").exists()):
                with replacing(path, PRIVATE) as new, closing(sqlite3.connect(new)) as db:
                    db.executescript(f"PRAGMA journal_mode = OFF; {self._script(0)}")
            self._db = _connect(path)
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
        if not tables:
            raise DamagedError(f"{self.path} is empty")
        if application != self.APPLICATION_ID:
            raise DamagedError(f"{self.path} is not {self.DESCRIPTION}")
        if version > len(self.MIGRATIONS):
            raise StorageError(f"{self.path} is from a newer release: upgrade to open it")
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")
        if version < len(self.MIGRATIONS):
            self._db.executescript(self._script(version))

    def _script(self, version: int) -> str:
        return (
            f"BEGIN; {''.join(self.MIGRATIONS[version:])} "
            f"PRAGMA application_id = {self.APPLICATION_ID}; "
            f"PRAGMA user_version = {len(self.MIGRATIONS)}; COMMIT;"
        )

    @classmethod
    @contextmanager
    def to_read(cls, path: Path) -> Iterator[Self]:
        """SQLite writes even to read, so on a read-only or full disk this opens a copy."""
        with ExitStack() as stack:
            try:
                opened = cls(path, create=False)
            except DamagedError:
                raise
            except StorageError:
                opened = cls(stack.enter_context(scratch_copy(path)), create=False)
            stack.callback(opened.close)
            yield opened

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

    def copy_to(self, path: Path, check: Callable[[Path], object] = lambda copy: None) -> None:
        """As one file, which takes the path's place only when it is whole and has passed."""
        with replacing(path, PRIVATE) as unfinished:
            with self.transaction(), closing(sqlite3.connect(unfinished)) as copy:
                copy.execute("PRAGMA journal_mode = OFF")
                self._db.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
            check(unfinished)


@contextmanager
def scratch_copy(path: Path, within: Path | None = None) -> Iterator[Path]:
    """Of a database and the files that go with it. Errors about the copy name the original."""
    with tempfile.TemporaryDirectory(dir=within) as scratch:
        copy = Path(shutil.copyfile(path, Path(scratch) / path.name))
        for suffix in "-wal", "-mark":
            if Path(f"{path}{suffix}").exists():
                shutil.copyfile(f"{path}{suffix}", f"{copy}{suffix}")
        try:
            yield copy
        except StorageError as error:
            raise type(error)(str(error).replace(str(copy), str(path))) from error


def check_whole(path: Path, indexes: bool = False) -> None:
    """Read every page; raises DamagedError. Takes seconds for a year of matches."""
    check = "integrity_check" if indexes else "quick_check"
    with _translated(path), closing(_connect(path)) as db:
        if (verdict := db.execute(f"PRAGMA {check}(1)").fetchone()[0]) != "ok":
            raise DamagedError(f"{path} is damaged ({verdict.splitlines()[-1]})")
