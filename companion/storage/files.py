"""Writing a file whole or not at all, and keeping a folder to one process."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import filelock

from companion.errors import StorageError

PRIVATE = 0o600


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[Path]:
    """Gives an empty file to fill, which takes the path's place once it is on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f"{path.name}.part")
    unfinished.unlink(missing_ok=True)
    try:
        unfinished.touch(mode)
        with suppress(OSError):  # a file that was private stays so
            unfinished.chmod(path.stat().st_mode & mode | PRIVATE)
        yield unfinished
        _sync(unfinished, os.O_RDWR)
        unfinished.replace(path)
        with suppress(PermissionError):  # Windows opens no folder
            _sync(path.parent, os.O_RDONLY)
    finally:
        unfinished.unlink(missing_ok=True)


def _sync(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_whole(path: Path, text: str, mode: int = 0o666) -> None:
    with replacing(path, mode) as unfinished:
        unfinished.write_text(text, encoding="utf-8", newline="")


def move_aside(path: Path, kept: Path) -> None:
    """A database's write-ahead log goes with it. A path that is not there is passed over."""
    for suffix in "-wal", "-shm", "":
        with suppress(FileNotFoundError):
            Path(f"{path}{suffix}").rename(f"{kept}{suffix}")


def aside(path: Path) -> Path:
    """A free name for what is at the path."""
    paths = (Path(f"{path}.aside-{number}") for number in count(1))
    return next(kept for kept in paths if not (kept.exists() or Path(f"{kept}-wal").exists()))


@contextmanager
def locked(path: Path, refusal: str | None) -> Iterator[None]:
    """With no `refusal` it waits for its turn."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(path, blocking=refusal is None, thread_local=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise StorageError(refusal) from None
    try:
        yield
    finally:
        lock.release()
