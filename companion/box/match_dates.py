"""Keeps the dates of a table's matches true, when its clock is put right or a match has waited."""

from __future__ import annotations

from companion.box.service import Service
from companion.referee.match.state import BETWEEN_MATCHES
from companion.storage.archive import Archive
from companion.storage.wall_clock import SAME_TIME, WallClock

_WAITED = 1800  # seconds: a match that was set up longer ago is dated from its first roll


class MatchDates:
    """Of the matches begun since the start. Call `poll` often."""

    def __init__(self, service: Service, archive: Archive, clock: WallClock) -> None:
        self._service, self._archive, self._clock = service, archive, clock
        self._began: dict[int, float] = {}  # in the clock's running time
        self._booted_at, self._looked_at = clock.booted_at(), clock.running()
        self._waiting = 0

    def poll(self, now: float) -> None:
        running, journal = self._clock.running(), self._archive.journal
        match, table = self._service.match, self._service.table
        if table.idle and table.phase not in BETWEEN_MATCHES:
            self._waiting = match
        elif self._waiting == match:
            self._waiting, self._began[match] = 0, running
            if abs(self._clock.now() - journal.date(match)) > _WAITED:
                self._date(match)
        if running - self._looked_at >= 1:
            self._looked_at, booted_at = running, self._clock.booted_at()
            if abs(booted_at - self._booted_at) > SAME_TIME:
                self._booted_at = booted_at
                for number in self._began:
                    self._date(number)

    def _date(self, match: int) -> None:
        self._archive.chores.redate(match, self._clock.booted_at() + self._began[match])
