"""Restoring the club from a copy. What is replaced is kept beside it."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from companion.club.server import revocations
from companion.club.server.running_club import DATABASE, RunningClub, sole_use
from companion.club.server.store import Store
from companion.errors import ClubError, StorageError
from companion.storage.files import move_aside

LARGEST_BACKUP = 500_000_000


@contextmanager
def _checked(backup: Path, folder: Path) -> Iterator[Store]:
    """A copy is opened, since opening may write."""
    if not 0 < backup.stat().st_size <= LARGEST_BACKUP:
        raise ClubError(f"the backup is empty, or over the limit of {LARGEST_BACKUP // 10**6} MB")
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        copy = Path(shutil.copyfile(backup, Path(scratch) / DATABASE))
        try:
            with Store(copy) as store:
                store.check()
                yield store
        except StorageError as error:
            raise ClubError(str(error).replace(str(copy), "the backup")) from error


def _aside(folder: Path) -> Path:
    paths = (folder / f"club.replaced-{number}.sqlite3" for number in count(1))
    return next(path for path in paths if not path.exists())


def restore(club: RunningClub, backup: Path) -> Path:
    """Returns where the club as it was is kept."""
    with _checked(backup, club.folder) as store:
        club.replace_with(store, kept := _aside(club.folder))
    return kept


def restore_stopped(folder: Path, backup: Path) -> tuple[Path | None, str | None]:
    """For a club that is not running, whose own file may be damaged.

    Returns where that file is kept, and any news for the director.
    """
    with sole_use(folder), _checked(backup, folder) as store:
        with ExitStack() as stack:
            replaced = None
            with suppress(StorageError):
                (opened := stack.enter_context(Store.to_read(folder / DATABASE))).check()
                replaced = opened
            news = revocations.carry_over(replaced, store)
        store.copy_to(ready := folder / "club.restoring")
        move_aside(folder / DATABASE, kept := _aside(folder))
        ready.replace(folder / DATABASE)
    return kept if kept.exists() else None, news
