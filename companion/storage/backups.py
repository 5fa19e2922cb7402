"""Three generations of the journal's backup.

The oldest is brought up to date under another name, and checked, before it becomes the newest.
A copy that holds anything which the journal does not is never written to: it is set aside.
"""

from __future__ import annotations

import logging
import shutil
from itertools import pairwise
from pathlib import Path

from companion.errors import DamagedError, DiskFullError, StorageError
from companion.storage.database import check_whole
from companion.storage.files import aside, move_aside
from companion.storage.journal import Journal

GENERATIONS = "backup.sqlite3", "backup.2.sqlite3", "backup.3.sqlite3"
_NEXT = "backup.next.sqlite3"
_log = logging.getLogger(__name__)


class Backups:
    def __init__(self, journal: Path) -> None:
        self._journal, self._next = journal, journal.with_name(_NEXT)
        self._generations = [journal.with_name(name) for name in GENERATIONS]

    @property
    def kept(self) -> list[Path]:
        """The newest first."""
        return [path for path in self._generations if path.exists()]

    def reach(self) -> tuple[int, list[int]]:
        """The last event of the newest one that opens, and its last finished match if any."""
        for path in self.kept:
            try:
                with Journal(path, create=False) as backup:
                    return backup.last_event(), backup.recently_ended(1)
            except StorageError as error:
                _log.warning("%s", error)
        return 0, []

    def make(self, leave_free: int) -> bool:
        """False if an earlier copy had to be set aside. DamagedError is about the journal."""
        with Journal(self._journal, create=False) as journal:
            journal.check()
            if journal.last_event() < self.reach()[0]:
                raise DamagedError(f"{self._journal} holds less than its backup")
        oldest, sound = self._generations[-1], True
        if oldest.exists() and not self._next.exists():
            move_aside(oldest, self._next)
        try:
            self._prepare_next(leave_free)
        except DamagedError as error:
            move_aside(self._next, kept := aside(self._generations[0]))
            _log.warning("%s; it is kept as %s", error, kept.name)
            sound = False
            try:
                self._prepare_next(leave_free)
            except DamagedError as again:
                self._next.unlink()
                raise StorageError(f"a new backup failed its check: {again}") from again
        # Each moves one place down, as far as the first place that is free.
        places = [self._next, *self._generations]
        free = next((n for n, path in enumerate(places) if not path.exists()), len(places) - 1)
        for newer, older in reversed(list(pairwise(places[: free + 1]))):
            move_aside(newer, older)
        return sound

    def _prepare_next(self, leave_free: int) -> None:
        held = self._next.stat().st_size if self._next.exists() else 0
        needed = 2 * max(self._journal.stat().st_size - held, 0)  # it passes through a log
        if shutil.disk_usage(self._journal.parent).free < needed + leave_free:
            raise DiskFullError("the disk has no room for a backup")
        with Journal(self._next) as backup:
            backup.catch_up_with(self._journal)
        check_whole(self._next)

    def restore(self) -> None:
        """From the newest that is sound; those newer than it are set aside."""
        for path in self.kept:
            try:
                with Journal(path, create=False) as backup:
                    backup.check()
                    backup.resume(backup.latest())
                    backup.copy_to(self._journal, check_whole)
                return
            except DamagedError as error:
                _log.error("%s", error)
                move_aside(path, aside(path))
        raise DamagedError("no backup is sound")

    def set_aside(self) -> None:
        for path in *self._generations, self._next:
            move_aside(path, aside(path))
