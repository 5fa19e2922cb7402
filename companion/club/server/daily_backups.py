"""A checked copy of the club for each of the last days on which it changed.

As a program it makes today's, since reading years of events would hold up the server's pages.
"""

from __future__ import annotations

import logging
import subprocess
import sys
from pathlib import Path

from companion.club.server.running_club import DATABASE, RunningClub, daily_copies, daily_copy
from companion.club.server.store import Store
from companion.errors import StorageError
from companion.processes import follow_parent, start_child

DAYS_KEPT = 10
_FIRST_AFTER, _EVERY = 60, 900  # seconds
_FAILED = "The club's own backup has failed: its disk is full, or its file is damaged. See the log."
_log = logging.getLogger(__name__)


def back_up(folder: Path, day: str) -> None:
    with Store(folder / DATABASE, create=False) as store:
        store.back_up_to(made := daily_copy(folder, day))
    # A clock that is wrong must not cost the copy that has just been made.
    for old in [path for path in daily_copies(folder) if path != made][DAYS_KEPT - 1 :]:
        old.unlink()


class DailyBackups:
    """Call `poll` often, with the monotonic time."""

    def __init__(self, club: RunningClub, now: float) -> None:
        self._club, self._due, self._revision = club, now + _FIRST_AFTER, 0
        self.child: subprocess.Popen[bytes] | None = None

    def poll(self, now: float) -> None:
        snapshot = self._club.snapshot
        if self.child is None and now >= self._due and snapshot.revision != self._revision:
            self._due, self._revision = now + _EVERY, snapshot.revision
            self.child = start_child(__name__, self._club.folder, snapshot.today)
        elif self.child and (status := self.child.poll()) is not None:
            self.close()
            if status:
                self._revision = 0
                self._tell_director()

    def _tell_director(self) -> None:
        try:
            with self._club.changing() as store:
                store.add_note(f"backup {store.today}", "notice", _FAILED)
        except StorageError as error:
            _log.error("%s", error)

    def close(self) -> None:
        if self.child:
            self.child.kill()
            self.child.wait()
        self.child = None


if __name__ == "__main__":
    follow_parent()
    try:
        back_up(Path(sys.argv[1]), sys.argv[2])
    except (OSError, StorageError) as error:
        sys.exit(f"companion: {error}")
