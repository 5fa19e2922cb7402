"""What follows a game or a match, done where the players do not wait for it."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from companion.errors import BUG, DamagedError, StorageError
from companion.processes import start_child
from companion.storage import exports
from companion.storage.backups import Backups
from companion.storage.codec import Dated
from companion.storage.journal import Journal

_GAMES_TO_A_BACKUP = 20  # in a session that goes on and on
_LOOK_BACK = 30  # matches: a weekend's play, on a disk that had no room for their files
_log = logging.getLogger(__name__)


class Chores:
    """One at a time, in a thread. Whatever a stop leaves undone, `catch_up` does."""

    def __init__(
        self,
        journal: Path,
        leave_free: int,
        warn: Callable[[str], None],
        found_damage: Callable[[DamagedError], None],
    ) -> None:
        self._journal, self._leave_free = journal, leave_free
        self._warn, self._found_damage = warn, found_damage
        self._thread, self._closing = ThreadPoolExecutor(1), threading.Event()

    def after_game(self, match: int, games: int) -> None:
        self._do(lambda journal: self._keep_checkpoint(journal, match))
        if games % _GAMES_TO_A_BACKUP == 0:
            self._do(self._back_up)

    def after_match(self, match: int) -> None:
        self._do(self._back_up)
        self._do(lambda journal: self._export(journal, match))

    def redate(self, match: int, began: float) -> None:
        """The files of one that has ended have its date in their names, and are written anew."""

        def redate(journal: Journal) -> None:
            if not journal.has_ended(match):
                journal.add_note(match, Dated(began))
                return
            misdated = exports.export_paths(journal, match, journal.match(match))
            journal.add_note(match, Dated(began))
            for path in misdated.values():
                path.unlink(missing_ok=True)
            self._export(journal, match)

        self._do(redate)

    def catch_up(self, still_open: int | None) -> None:
        def back_up(journal: Journal) -> None:
            if journal.recently_ended(1) not in ([], Backups(self._journal).reach()[1]):
                self._back_up(journal)

        def export(journal: Journal) -> None:
            for match in reversed(journal.recently_ended(_LOOK_BACK)):  # or the oldest may starve
                if match != still_open and not exports.is_exported(self._journal.parent, match):
                    self._export(journal, match)

        self._do(back_up)
        self._do(export)

    def wait(self) -> None:
        self._thread.submit(lambda: None).result()

    def close(self) -> None:
        """Waits for all but the export of a long match."""
        self._closing.set()
        self._thread.shutdown()

    def _do(self, chore: Callable[[Journal], None]) -> None:
        def attempt() -> None:
            try:
                with Journal(self._journal, create=False) as journal:
                    chore(journal)
            except (OSError, StorageError) as error:
                _log.warning("%s", error)
                self._warn("No export or backup: check the disk")
            except Exception:  # nobody waits for the result, so it would be lost
                _log.exception(BUG)

        self._thread.submit(attempt)

    def _keep_checkpoint(self, journal: Journal, match: int) -> None:
        if journal.is_long(match):
            journal.keep_checkpoint(match)

    def _back_up(self, journal: Journal) -> None:
        try:
            if not Backups(journal.path).make(self._leave_free):
                self._warn("A backup was bad: check the disk")
        except DamagedError as error:
            self._found_damage(error)

    def _export(self, journal: Journal, match: int) -> None:
        if not journal.is_long(match):
            exports.write_exports(journal, match)
            return
        with start_child(exports.__name__, journal.path, match) as child:
            while child.poll() is None:
                if self._closing.wait(0.1):
                    child.kill()
                    return
            if child.returncode:
                raise StorageError(f"match {match} could not be exported")
