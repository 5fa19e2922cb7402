"""The delay that the director sets for spectators, and what there is to show them so late."""

from __future__ import annotations

import logging
import math
from bisect import bisect_right
from pathlib import Path
from typing import Generic, TypeVar

from companion.storage.files import write_whole

LONGEST_DELAY = 600  # seconds
_FILE = "delay"
_Item = TypeVar("_Item")
_log = logging.getLogger(__name__)


def stored_delay(folder: Path) -> int:
    """One that cannot be read is the longest, which gives nothing away."""
    try:
        return min(max(int((folder / _FILE).read_bytes()), 0), LONGEST_DELAY)
    except FileNotFoundError:
        return 0
    except (OSError, ValueError):
        _log.warning("%s cannot be read: set the spectators' delay again", folder / _FILE)
        return LONGEST_DELAY


def store_delay(folder: Path, seconds: int) -> None:
    write_whole(folder / _FILE, f"{seconds}\n")


class Past(Generic[_Item]):
    """How something has been, as far back as any delay reaches. Other threads may read it."""

    def __init__(self) -> None:
        self._items: tuple[tuple[float, _Item], ...] = ()

    def add(self, time: float, item: _Item) -> None:
        self._items = (*self._from(time - LONGEST_DELAY), (time, item))

    def _from(self, time: float) -> tuple[tuple[float, _Item], ...]:
        items = self._items
        return items[max(bisect_right(items, time, key=lambda item: item[0]) - 1, 0) :]

    def at(self, time: float) -> _Item | None:
        """None before the first."""
        return next((item for when, item in self._from(time)[:1] if when <= time), None)

    def since(self, time: float) -> list[_Item]:
        return [item for _, item in self._from(time)]

    def next_change(self, time: float) -> float:
        return next((when for when, _ in self._from(time) if when > time), math.inf)
