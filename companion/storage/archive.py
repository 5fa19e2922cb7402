"""The data folder: the journal, its backup, the pictures, exports and the board profile."""

from __future__ import annotations

import logging
import shutil
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

from companion.errors import CutShortError, DamagedError, DiskFullError, StorageError
from companion.referee.match.facts import ClockStarted, ClockStopped, Fact, NextGame
from companion.referee.match.state import MatchState
from companion.storage.backups import GENERATIONS, Backups
from companion.storage.chores import Chores
from companion.storage.database import check_whole
from companion.storage.event_log import mark_of, marked
from companion.storage.files import aside, locked, move_aside
from companion.storage.journal import Journal
from companion.storage.pictures import PictureStore, move_pictures

JOURNAL, BACKUP, PROFILE = "journal.sqlite3", GENERATIONS[0], "profile.json"
_RESERVE = 8_000_000  # given up when the disk fills: room for the evening's moves
_CHECKED_AT_ONCE = 4_000_000
_CHECK_DELAY = 20
_log = logging.getLogger(__name__)


def has_held_matches(folder: Path) -> bool:
    """If so, a journal that is not there has been lost."""
    path = folder / JOURNAL
    return path.exists() or bool(marked(path) or Backups(path).kept)


class Archive:
    """For the one service that writes matches here. `warnings` wait to be shown to the players."""

    def __init__(self, folder: Path, picture_budget: float = 2e9) -> None:
        self.folder, self._picture_budget = folder, picture_budget
        self._path, self._backups = folder / JOURNAL, Backups(folder / JOURNAL)
        self.warnings: list[str] = []
        self._pictures: PictureStore | None = None
        self._listing: threading.Thread | None = None
        self._closing = threading.Event()
        self._journal: Journal | None = None
        self._resumed = 0, MatchState()
        self._unwritten: list[tuple[int, float, Sequence[Fact], MatchState]] = []
        self._short_of_space = False
        self._lock = ExitStack()
        refusal = f"another companion is already running on {folder}"
        self._lock.enter_context(locked(folder / "lock", refusal))
        self.chores = Chores(self._path, _RESERVE, self._warn, self._found_damage)

    @property
    def journal(self) -> Journal:
        assert self._journal is not None, "open() comes first"
        return self._journal

    def open(self) -> None:
        """After CutShortError, `accept_loss` comes next. After any other DamagedError the file
        has been set aside, and `recover` does. After DiskFullError it can be tried again.
        """
        if self._listing is None:
            # A year of pictures takes seconds to go through, so play does not wait.
            self._listing = threading.Thread(target=self._list_pictures, daemon=True)
            self._listing.start()
        try:
            self._open_journal()
        except DiskFullError:
            self._make_room()
            self._open_journal()
        self._reserve_space()
        if self._path.stat().st_size >= _CHECKED_AT_ONCE:
            threading.Thread(target=self._check_later, daemon=True).start()

    def _open_journal(self) -> None:
        path, marker = self._path, self.folder / "damaged"
        try:
            with ExitStack() as stack:
                if marker.exists():
                    raise DamagedError(f"{path} is damaged")
                journal = stack.enter_context(Journal(path, not has_held_matches(self.folder)))
                last, latest = journal.last_event(), journal.latest()
                if last < self._backups.reach()[0]:
                    raise DamagedError(f"{path} holds less than its backup")
                if path.stat().st_size < _CHECKED_AT_ONCE or last < marked(path):
                    check_whole(path)
                if journal.is_long(latest):
                    journal.keep_checkpoint(latest)
                self._resumed = last, journal.resume(latest)
                journal.check_complete()
                stack.pop_all()
        except CutShortError:
            raise
        except DamagedError:
            move_aside(path, aside(path))
            marker.unlink(missing_ok=True)
            raise
        self._journal = journal

    def resume(self) -> MatchState:
        """That of the latest match, which `open` has folded already to check it."""
        event, state = self._resumed
        journal = self.journal
        return state if event == journal.last_event() else journal.resume(journal.latest())

    @property
    def has_backup(self) -> bool:
        return bool(self._backups.kept)

    def recover(self, from_backup: bool) -> None:
        if from_backup:
            try:
                self._backups.restore()
            except DiskFullError:
                self._make_room()
                self._backups.restore()
        else:
            self._backups.set_aside()
        self.accept_loss()

    def accept_loss(self) -> None:
        """Open the journal as it now is. Event numbers will be used again, so pictures move."""
        with Journal(self._path) as journal:
            last, pictures = journal.last_event(), self.folder / "pictures"
        _log.warning("going on from event %d, of %d that were stored", last, marked(self._path))
        self._listed_pictures()
        move_pictures(pictures, last, aside(pictures))
        self._listing = None
        mark_of(self._path).unlink(missing_ok=True)
        self.open()

    def _reserve_space(self) -> None:
        reserve = self.folder / "reserve"
        if not reserve.exists() and shutil.disk_usage(self.folder).free > 4 * _RESERVE:
            with suppress(OSError):
                reserve.write_bytes(bytes(_RESERVE))
                self._short_of_space = False

    def _list_pictures(self) -> None:
        with suppress(OSError):
            self._pictures = PictureStore(self.folder / "pictures", self._picture_budget)

    def _listed_pictures(self) -> PictureStore | None:
        if self._listing:
            self._listing.join()
        return self._pictures

    def _check_later(self) -> None:
        if self._closing.wait(_CHECK_DELAY):
            return
        try:
            check_whole(self.folder / JOURNAL)
        except DamagedError as error:
            self._found_damage(error)
        except StorageError as error:
            _log.warning("%s", error)

    def _warn(self, text: str) -> None:
        if text not in self.warnings:
            self.warnings.append(text)

    def _found_damage(self, error: DamagedError) -> None:
        _log.error("%s", error)
        with suppress(OSError):
            (self.folder / "damaged").touch()
        self._warn("Journal damaged: restart the box")

    def append(
        self, match: int, at: float, facts: Sequence[Fact], after: MatchState, seed: str | None
    ) -> tuple[int, int]:
        """As `Journal.append`; on a full disk it makes room and tries again.

        A stop or a start of the clock can wait for room, so that a menu opens all the same.
        """
        try:
            while self._unwritten:
                self._append(*self._unwritten[0], seed=None)
                del self._unwritten[0]
            return self._append(match, at, facts, after, seed)
        except DiskFullError:
            if not all(isinstance(fact, ClockStopped | ClockStarted) for fact in facts):
                raise
            self._unwritten.append((match, at, facts, after))
            return match, 0

    def _append(
        self, match: int, at: float, facts: Sequence[Fact], after: MatchState, seed: str | None
    ) -> tuple[int, int]:
        try:
            match, event = self.journal.append(match, at, facts, after, seed)
        except DiskFullError:
            self._make_room()
            match, event = self.journal.append(match, at, facts, after, seed)
        except DamagedError as error:
            self._found_damage(error)
            raise
        if any(isinstance(fact, NextGame) for fact in facts):
            self.chores.after_game(match, len(after.match.games) - 1)
        return match, event

    def _make_room(self) -> None:
        # A failing disk gives the same errors, and deleting pictures would not cure it.
        if shutil.disk_usage(self.folder).free < _RESERVE and (kept := self._listed_pictures()):
            kept.free(_RESERVE)
        (self.folder / "reserve").unlink(missing_ok=True)
        if not self._short_of_space:
            self._warn("Disk full: no more pictures kept")
        self._short_of_space = True

    def keep_picture(self, match: int, event: int, jpeg: bytes, disputed: bool) -> None:
        if (pictures := self._listed_pictures()) and not self._short_of_space:
            try:
                pictures.keep(match, event, jpeg, disputed)
            except OSError:
                self._make_room()

    def wrap_up(self, number: int) -> None:
        """Have the journal backed up, and a match that has ended exported."""
        self._reserve_space()
        self.chores.after_match(number)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._listed_pictures()
        self.chores.close()
        if self._journal:
            self._journal.close()
        self._lock.close()


@contextmanager
def scratch_archive() -> Iterator[Archive]:
    with tempfile.TemporaryDirectory() as folder, Archive(Path(folder), 20e6) as archive:
        archive.open()
        yield archive
