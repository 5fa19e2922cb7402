"""The club's SQLite file. What has been read is kept in memory until it is changed."""

from __future__ import annotations

import datetime
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from companion.club.server import schema
from companion.storage.database import Database

_Read = TypeVar("_Read")


class Remembering(Database):
    """What a method returns is never changed afterwards, so other threads may go on reading it."""

    DESCRIPTION = "a club's database"
    APPLICATION_ID = 0x42474363  # "BGCc"
    MIGRATIONS = schema.MIGRATIONS

    def __init__(
        self, path: Path, clock: Callable[[], float] = time.time, create: bool = True
    ) -> None:
        super().__init__(path, create)
        # Each change goes on into the file itself, so a log that is cut off takes nothing with it.
        self._rows("PRAGMA wal_autocheckpoint = 1")
        self.clock = clock
        self._memory: dict[str, Any] = {}

    @contextmanager
    def transaction(self) -> Iterator[None]:
        before = dict(self._memory)
        try:
            with super().transaction():
                yield
        except BaseException:
            self._memory = before
            raise

    def _kept(self, name: str, read: Callable[[], _Read]) -> _Read:
        if name not in self._memory:
            self._memory[name] = read()
        found: _Read = self._memory[name]
        return found

    def _change(self, name: str, query: str, *values: object) -> int:
        """`name` is that of what is kept, and is now out of date."""
        self._memory.pop(name, None)
        return self._insert(query, *values)

    @property
    def club_id(self) -> str:
        return self._kept("id", lambda: str(self._rows("SELECT id FROM club")[0][0]))

    @property
    def today(self) -> datetime.date:
        return datetime.date.fromtimestamp(self.clock())

    @property
    def now(self) -> datetime.datetime:
        return datetime.datetime.fromtimestamp(self.clock())
