"""Each turn's picture, kept within a disk budget. They live apart so that backups stay small."""

from __future__ import annotations

import os
from collections import deque
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class _Kept:
    path: Path
    size: int


class PictureStore:
    """Files are named `MATCH-EVENT.jpg`. The oldest go first, and those in `disputed/` last."""

    def __init__(self, folder: Path, budget: float) -> None:
        self._folder, self._budget = folder, budget
        (folder / "disputed").mkdir(parents=True, exist_ok=True)
        self._plain, self._disputed = _pictures_in(folder), _pictures_in(folder / "disputed")
        self._used = sum(kept.size for kept in (*self._plain, *self._disputed))

    def keep(self, match: int, event: int, jpeg: bytes, disputed: bool) -> None:
        """A disputed picture takes the one before it along, since a dispute needs both."""
        name, previous = _name(match, event), self._plain[-1] if self._plain else None
        if (
            disputed
            and previous
            and not (self._disputed and self._disputed[-1].path.name > previous.path.name)
        ):
            self._plain.pop()
            if previous.path.exists():
                moved = previous.path.replace(self._folder / "disputed" / previous.path.name)
                self._disputed.append(_Kept(moved, previous.size))
        path = self._folder / "disputed" / name if disputed else self._folder / name
        try:
            path.write_bytes(jpeg)
        except OSError:
            path.unlink(missing_ok=True)
            raise
        (self._disputed if disputed else self._plain).append(_Kept(path, len(jpeg)))
        self._used += len(jpeg)
        self.free(self._used - self._budget)

    def free(self, size: float) -> None:
        while size > 0 and (pile := self._plain or self._disputed):
            kept = pile.popleft()
            kept.path.unlink(missing_ok=True)
            self._used -= kept.size
            size -= kept.size


def _name(match: int, event: int) -> str:
    return f"{match:05}-{event:08}.jpg"


def find_picture(folder: Path, match: int, event: int) -> Path | None:
    paths = (place / _name(match, event) for place in (folder, folder / "disputed"))
    return next((path for path in paths if path.exists()), None)


def pictured_events(folder: Path, match: int) -> set[int]:
    paths = (*folder.glob(f"{match:05}-*.jpg"), *folder.glob(f"disputed/{match:05}-*.jpg"))
    return {int(event) for path in paths if (event := path.stem.partition("-")[2]).isdecimal()}


def move_pictures(folder: Path, after_event: int, to: Path) -> None:
    for path in (*folder.glob("*-*.jpg"), *folder.glob("disputed/*-*.jpg")):
        if (event := path.stem.partition("-")[2]).isdecimal() and int(event) > after_event:
            (moved := to / path.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
            path.rename(moved)


def _pictures_in(folder: Path) -> deque[_Kept]:
    with os.scandir(folder) as entries:
        found = sorted(
            (entry.name, entry.stat().st_size) for entry in entries if entry.name.endswith(".jpg")
        )
    return deque(_Kept(folder / name, size) for name, size in found)
