"""The data folder: the journal, its backup, the pictures, exports and the board profile."""

from __future__ import annotations

import logging
import shutil
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Self

from companion.errors import DamagedError, DiskFullError, StorageError
from companion.matchfiles.export import FORMATS, file_name
from companion.referee.facts import Fact
from companion.referee.table import Table
from companion.rules.match import Match
from companion.storage.database import check_whole
from companion.storage.files import PRIVATE, locked, move_aside, replacing, write_whole
from companion.storage.journal import Journal
from companion.storage.pictures import PictureStore

JOURNAL, BACKUP, PROFILE = "journal.sqlite3", "backup.sqlite3", "profile.json"
_RESERVE = 8_000_000  # given up when the disk fills: room for the evening's moves
_CHECKED_AT_ONCE = 4_000_000
_CHECK_DELAY = 20
_log = logging.getLogger(__name__)


def write_exports(folder: Path, number: int, match: Match, again: bool = False) -> None:
    """Those that are not there yet; or all of them `again`, after a correction."""
    for suffix, write in FORMATS.items() if match.games else ():
        path = folder / "matches" / f"{file_name(number, match)}.{suffix}"
        if again or not path.exists():
            write_whole(path, write(match))


class Archive:
    """For the one service that writes matches here. `warnings` wait to be shown to the players."""

    def __init__(self, folder: Path, picture_budget: float = 2e9) -> None:
        self.folder, self._picture_budget = folder, picture_budget
        self.warnings: list[str] = []
        self._pictures: PictureStore | None = None
        self._threads: list[threading.Thread] = []
        self._closing = threading.Event()
        self._journal: Journal | None = None
        self._short_of_space = False
        self._lock = ExitStack()
        refusal = f"another companion is already running on {folder}"
        self._lock.enter_context(locked(folder / "lock", refusal))

    @property
    def journal(self) -> Journal:
        assert self._journal is not None, "open() comes first"
        return self._journal

    def open(self) -> None:
        """Raises JournalDamaged once the damaged file has been set aside; `recover` comes next."""
        path, marker = self.folder / JOURNAL, self.folder / "damaged"
        try:
            size = path.stat().st_size if path.exists() else 0
            if marker.exists() or (not size and self.has_backup):
                raise DamagedError(f"{path} is damaged or missing")
            if 0 < size < _CHECKED_AT_ONCE:
                check_whole(path)
            self._journal = Journal(path)
            self._journal.table(self._journal.latest())
        except DamagedError:
            if self._journal:
                self._journal.close()
            self._set_aside(JOURNAL)
            marker.unlink(missing_ok=True)
            raise
        self._reserve_space()
        # A year of matches and pictures takes seconds to go through, so play does not wait.
        self._threads = [threading.Thread(target=self._list_pictures, daemon=True)]
        if size >= _CHECKED_AT_ONCE:
            self._threads.append(threading.Thread(target=self._check_later, daemon=True))
        for thread in self._threads:
            thread.start()
        self._threads[0].join(timeout=0.005)

    @property
    def has_backup(self) -> bool:
        return (self.folder / BACKUP).exists()

    def recover(self, from_backup: bool) -> None:
        if from_backup:
            Journal(self.folder / BACKUP).close()  # folds its write-ahead log in
            with replacing(self.folder / JOURNAL, PRIVATE) as unfinished:
                check_whole(shutil.copyfile(self.folder / BACKUP, unfinished))
        else:
            self._set_aside(BACKUP)
        # Match numbers will be used again, so the old ones' pictures move out of the way.
        self._set_aside("pictures")
        self.open()

    def _set_aside(self, name: str) -> None:
        paths = (self.folder / f"{name}.aside-{n}" for n in count(1))
        move_aside(self.folder / name, next(path for path in paths if not path.exists()))

    def _reserve_space(self) -> None:
        reserve = self.folder / "reserve"
        if not reserve.exists() and shutil.disk_usage(self.folder).free > 4 * _RESERVE:
            with suppress(OSError):
                reserve.write_bytes(bytes(_RESERVE))

    def _list_pictures(self) -> None:
        with suppress(OSError):
            self._pictures = PictureStore(self.folder / "pictures", self._picture_budget)

    def _check_later(self) -> None:
        if self._closing.wait(_CHECK_DELAY):
            return
        try:
            check_whole(self.folder / JOURNAL)
        except DamagedError as error:
            self._found_damage(error)
        except StorageError as error:
            _log.warning("%s", error)

    def _found_damage(self, error: DamagedError) -> None:
        _log.error("%s", error)
        with suppress(OSError):
            (self.folder / "damaged").touch()
        self.warnings.append("Journal damaged: restart the box")

    def append(
        self, match: int, at: float, facts: Sequence[Fact], after: Table, seed: str | None
    ) -> tuple[int, int]:
        """As `Journal.append`; on a full disk it makes room and tries again."""
        try:
            return self.journal.append(match, at, facts, after, seed)
        except DiskFullError:
            self._make_room()
            return self.journal.append(match, at, facts, after, seed)
        except DamagedError as error:
            self._found_damage(error)
            raise

    def _make_room(self) -> None:
        (self.folder / "reserve").unlink(missing_ok=True)
        if self._pictures:
            self._pictures.free(_RESERVE)
        if not self._short_of_space:
            self.warnings.append("Disk full: no more pictures kept")
        self._short_of_space = True

    def keep_picture(self, match: int, event: int, jpeg: bytes, disputed: bool) -> None:
        self._threads[0].join()
        if self._pictures and not self._short_of_space:
            try:
                self._pictures.keep(match, event, jpeg, disputed)
            except OSError:
                self._make_room()

    def wrap_up(self, number: int) -> None:
        """Export a match that has ended, and back the journal up. Doing it twice is harmless."""
        try:
            write_exports(self.folder, number, self.journal.match(number))
            try:
                self._back_up()
            except DamagedError:
                check_whole(self.journal.path)
                self._set_aside(BACKUP)
                self._back_up()
        except (OSError, StorageError) as error:
            _log.warning("%s", error)
            self.warnings.append("No export or backup: check the disk")

    def _back_up(self) -> None:
        with Journal(self.folder / BACKUP) as backup:
            backup.catch_up_with(self.journal.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        if self._threads:
            self._threads[0].join()
        if self._journal:
            self._journal.close()
        self._lock.close()


@contextmanager
def scratch_archive() -> Iterator[Archive]:
    with tempfile.TemporaryDirectory() as folder, Archive(Path(folder), 20e6) as archive:
        archive.open()
        yield archive
