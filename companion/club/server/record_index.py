"""What a player's page needs of each record, so that years of them need not be read every time."""

from __future__ import annotations

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from companion.club.server.running_club import RunningClub
from companion.matchfiles.analysis.summary import REFINED
from companion.storage.analyses import Analyses, key_of


class Indexed(NamedTuple):
    """`members` are in the order of the record's columns; none if it cannot count for them.

    `figures` has each one's PR and decisions, from the analysis of that depth, if there is one.
    """

    ticket: str
    key: str
    members: tuple[int, ...]
    plies: int | None = None
    figures: tuple[tuple[float, int], ...] = ()

    @property
    def refined(self) -> bool:
        return (self.plies or 0) >= REFINED


_LINE = TypeAdapter(Indexed)


class RecordIndex:
    """It is kept beside the analyses, a line for each change. What is lost is worked out again."""

    def __init__(self, club: RunningClub, analyses: Analyses) -> None:
        self._club, self._analyses, self._lock = club, analyses, threading.Lock()
        self._path = analyses.folder / "club-records.v2.jsonl"
        self._entries: dict[str, Indexed] = {}
        with suppress(OSError), self._path.open("rb") as lines:
            for line in lines:
                with suppress(ValidationError):
                    entry = _LINE.validate_json(line)
                    self._entries[entry.ticket] = entry

    def look_up(self, tickets: Sequence[str], seconds: float) -> list[Indexed]:
        """Leaves out the earliest of those that there was no time to read, but reads one."""
        until, depths = time.monotonic() + seconds, self._analyses.depths()
        found, in_time = [], True
        for ticket in reversed(tickets):
            entry = self._entries.get(ticket)
            if entry and entry.plies == depths.get(entry.key):
                found.append(entry)
            elif in_time:
                entry = entry or self._read_record(ticket)
                found.append(self._keep(self._with_figures(entry, entry.key in depths)))
                in_time = time.monotonic() < until
        return found[::-1]

    def _read_record(self, ticket: str) -> Indexed:
        with self._club.reading() as store:
            match, booked = store.record(ticket), store.ticket(ticket)
        members = dict(zip(booked.booking.names, booked.pair, strict=True)) if booked else {}
        known = members.keys() == {*match.names} and any(game.turns for game in match.games)
        return Indexed(ticket, key_of(match), tuple(members[n] for n in match.names if known))

    def _with_figures(self, entry: Indexed, analysed: bool) -> Indexed:
        if not (analysis := analysed and self._analyses.kept_as(entry.key)):
            return entry._replace(plies=None, figures=())
        figures = tuple((player.pr, player.decisions) for player in analysis.players)
        return entry._replace(plies=analysis.plies, figures=figures)

    def _keep(self, entry: Indexed) -> Indexed:
        with self._lock, suppress(OSError):
            self._entries[entry.ticket] = entry
            self._path.parent.mkdir(exist_ok=True)
            with self._path.open("ab") as lines:
                lines.write(b"\n" + _LINE.dump_json(entry))  # the last line may have been cut off
        return entry
