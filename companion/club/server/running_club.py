"""The running club: its file, one change at a time, and what it has heard from the tables."""

from __future__ import annotations

import secrets
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Self

from companion.club.messages import Report
from companion.club.server import claims, deliveries, friendlies, offers, revocations, seating
from companion.club.server.presence import tonight
from companion.club.server.redating import Earlier, redate
from companion.club.server.snapshot import RatingCache, Snapshot
from companion.club.server.store import Store
from companion.club.server.undo import Room, side_effects
from companion.errors import DamagedError
from companion.settings import command_for
from companion.storage.files import locked
from companion.storage.wall_clock import SAME_TIME, WallClock

DATABASE, DAILY_COPIES = "club.sqlite3", "club-backups"


def sole_use(folder: Path) -> AbstractContextManager[None]:
    refusal = f"the club is running on {folder}: use its page, or stop it"
    return locked(folder / "club-lock", refusal)


def daily_copy(folder: Path, day: str) -> Path:
    return folder / DAILY_COPIES / f"club-{day}.sqlite3"


def daily_copies(folder: Path) -> list[Path]:
    """The newest first."""
    pattern = daily_copy(folder, "*")
    return sorted(pattern.parent.glob(pattern.name), reverse=True)


class RunningClub:
    """`reports` are from the boxes that can be reached, and are not stored.

    The store's time runs evenly, and follows a jump of the `clock` only together with its dates.
    """

    snapshot: Snapshot

    def __init__(self, folder: Path, clock: WallClock | None = None) -> None:
        self.clock = clock or WallClock(folder)
        self._booted_at, self._trusted = self.clock.booted_at(), self.clock.trusted
        self.folder, self._lock = folder, threading.Lock()
        self.run, self._revision, self._ratings = secrets.token_hex(4), 0, RatingCache()
        self.reports: dict[int, Report] = {}
        with ExitStack() as stack:
            stack.enter_context(sole_use(folder))
            copies = daily_copies(folder)
            try:
                self._store = stack.enter_context(Store(folder / DATABASE, self._now, not copies))
                self._store.check()
            except DamagedError as error:
                cure = command_for(
                    folder, "club", "restore", copies[0].absolute() if copies else "BACKUP"
                )
                raise DamagedError(f"{error}: put a backup in its place with {cure}") from error
            self._earlier = Earlier() if self._trusted else Earlier.of(self._store)
            self.refresh()
            self._stack = stack.pop_all()

    @property
    def true_time(self) -> float | None:
        return self._now() if self._trusted else None

    def _now(self) -> float:
        return self._booted_at + self.clock.running()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._stack.close()

    @contextmanager
    def reading(self) -> Iterator[Store]:
        """For what the snapshot does not hold. No change is made meanwhile."""
        with self._lock, self._store.transaction():
            yield self._store

    @contextmanager
    def changing(self) -> Iterator[Store]:
        """One transaction, with the seating that follows. Nobody hears of it until it is stored."""
        with self._lock, self._transaction() as store:
            yield store

    @contextmanager
    def _transaction(self) -> Iterator[Store]:
        with (store := self._store).transaction():
            before = Room.of(store)
            yield store
            claims.drop_settled(store)
            deliveries.follow_guesses(store)
            friendlies.drop_lapsed(store)
            offers.drop_lapsed(store)
            seating.seat(store, reports := dict(self.reports))
            store.note_side_effects(lambda event: side_effects(event, before, Room.of(store)))
            self._revision += 1
            snapshot = Snapshot(store, reports, self._revision, self._ratings)
        self.snapshot = snapshot

    def refresh(self) -> None:
        with self.changing():
            pass

    def tell_time(self, true_time: float) -> None:
        self.clock.tell(true_time)
        self._follow_a_jump(vouched_for=True)

    def _follow_a_jump(self, vouched_for: bool) -> None:
        """Only the first true time can show that the machine has been off for a week."""
        with self._lock:
            booted_at = self.clock.booted_at()
            if abs(jump := booted_at - self._booted_at) > SAME_TIME:
                with self._store.transaction():
                    redate(self._store, jump, self._earlier)
                self._booted_at, self._earlier = booted_at, Earlier()
                with self._transaction():
                    pass
            elif vouched_for:
                self._earlier = Earlier()
            self._trusted = self.clock.trusted

    def follow_the_clock(self) -> None:
        """Check-ins lapse, breaks and the evening end, with no change being made."""
        if self._lock.locked():
            return
        self._follow_a_jump(vouched_for=self.clock.synchronised)
        with self.reading() as store:
            stale = (store.here(), tonight(store)) != (self.snapshot.here, self.snapshot.tonight)
            stale |= store.now >= self.snapshot.lasts_until
        if stale:
            self.refresh()

    def replace_with(self, other: Store, keep_in: Path) -> None:
        """The new `run` makes the tables offer their results again."""
        with self._lock:
            store = self._store
            tables = store.tables()
            revocations.carry_over(store, other)
            store.copy_to(keep_in)
            store.take_over(other)
            # What the boxes last said still shows who is playing, so that nobody is called twice.
            said = {tables[n].key: report for n, report in self.reports.items() if n in tables}
            self.reports.clear()
            self.reports |= {n: said[t.key] for n, t in store.tables().items() if t.key in said}
            self.run = secrets.token_hex(4)
            with self._transaction():
                pass
