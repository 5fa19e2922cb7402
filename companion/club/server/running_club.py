"""The running club: its file, one change at a time, and what it has heard from the tables."""

from __future__ import annotations

import secrets
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from companion.club.messages import Report
from companion.club.server import seating
from companion.club.server.store import ClubTable, Store, Ticket
from companion.storage.files import locked

DATABASE = "club.sqlite3"


@dataclass(frozen=True)
class Assignments:
    """As the last change left it. It is read without waiting for the next."""

    revision: int = 0
    boxes: dict[str, ClubTable] = field(default_factory=dict)
    seated: dict[int, Ticket] = field(default_factory=dict)


def sole_use(folder: Path) -> AbstractContextManager[None]:
    refusal = f"the club is running on {folder}: use its page, or stop it"
    return locked(folder / "club-lock", refusal)


class RunningClub:
    """`reports` are from the boxes that can be reached, and are not stored."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._lock = folder, threading.Lock()
        self.run, self.assignments = secrets.token_hex(4), Assignments()
        self.reports: dict[int, Report] = {}
        with ExitStack() as stack:
            stack.enter_context(sole_use(folder))
            self._store = stack.enter_context(Store(folder / DATABASE))
            self._store.check()
            self.refresh()
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._stack.close()

    @property
    def busy(self) -> bool:
        return self._lock.locked()

    @contextmanager
    def reading(self) -> Iterator[Store]:
        with self._lock, self._store.transaction():
            yield self._store

    @contextmanager
    def changing(self) -> Iterator[Store]:
        """One transaction, with the seating that follows. Nobody hears of it until it is stored."""
        with self._lock:
            with self._store.transaction():
                yield self._store
                seated = seating.seat(self._store, dict(self.reports))
                boxes = {table.key: table for table in self._store.tables().values() if table.key}
            self.assignments = Assignments(self.assignments.revision + 1, boxes, seated)

    def refresh(self) -> None:
        with self.changing():
            pass

    def replace_with(self, other: Store, keep_in: Path) -> None:
        """The new `run` makes the tables offer their results again."""
        with self.changing() as store:
            store.copy_to(keep_in)
            store.take_over(other)
            self.reports.clear()
        self.run = secrets.token_hex(4)
