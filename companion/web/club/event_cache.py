"""Keeps each finished event's part of an export, so that a season's costs only what has changed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from companion.club.server.snapshot import Snapshot
from companion.club.tournament.draw import Draw

_Part = TypeVar("_Part")


class EventCache(Generic[_Part]):
    """For what depends only on the draw, and on its players' names and federation numbers."""

    def __init__(self, make: Callable[[Snapshot, int], _Part]) -> None:
        self._make = make
        self._kept = WeakKeyDictionary[Draw, tuple[object, _Part]]()

    def __call__(self, club: Snapshot, number: int) -> _Part:
        if not (draw := club.draw(number)).finished:
            return self._make(club, number)  # a match that is called has a length of its own
        people = [(club.names[p], club.federation(p)) for p in draw.event.entrants]
        if (kept := self._kept.get(draw)) is None or kept[0] != people:
            kept = self._kept[draw] = people, self._make(club, number)
        return kept[1]
