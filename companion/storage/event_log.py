"""The journal's file: its tables, to which events are only ever added."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from companion.errors import (
    CutShortError,
    DamagedError,
    HistoryError,
)
from companion.matchfiles.review.revisions import Analysed, Revision
from companion.referee.match.facts import Fact, MatchEnded
from companion.referee.match.state import MatchState
from companion.referee.match.terms import MatchStarted
from companion.rules.match import Match
from companion.rules.terms import Policy
from companion.storage.codec import Dated, Event, Imported, decode, encode
from companion.storage.database import Database, check_whole
from companion.storage.files import PRIVATE
from companion.storage.wall_clock import WallClock

_SCHEMA = """
CREATE TABLE matches (
    id INTEGER PRIMARY KEY, began REAL NOT NULL, seed TEXT, imported INTEGER NOT NULL
);
CREATE TABLE events (
    seq INTEGER PRIMARY KEY, match INTEGER NOT NULL, at REAL NOT NULL, wall REAL NOT NULL,
    kind TEXT NOT NULL, data TEXT NOT NULL
);
CREATE INDEX events_by_match ON events (match, seq);
CREATE TABLE results (
    id INTEGER PRIMARY KEY, match INTEGER NOT NULL UNIQUE, name_a TEXT, name_b TEXT,
    length INTEGER, score_a INTEGER, score_b INTEGER
);
"""
TABLES = {"matches": "id", "events": "seq", "results": "id"}
_APPEND_ONLY = "".join(
    f"CREATE TRIGGER no_{change}_{table} BEFORE {change} ON {table} "
    "BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;"
    for table in TABLES
    for change in ("update", "delete")
)
REVISION = "kind IN ('Revised', 'RevisionUndone', 'Regrouped', 'Relabelled')"
ADDITION = "kind IN ('Revised', 'RevisionUndone', 'Regrouped', 'Relabelled', 'Analysed')"
# An earlier release would take new kinds of event for damage, so they make a new version.
_LATER_VERSIONS = (
    "CREATE INDEX corrected_matches ON events (match) WHERE kind IN ('Revised', 'RevisionUndone');",
    "/* Version 3 has new kinds of fact, and no menus or notices. No table changes. */",
    "DROP INDEX corrected_matches;"
    f"CREATE INDEX corrected_matches ON events (match) WHERE {ADDITION};",
    "CREATE INDEX dated_matches ON events (match) WHERE kind = 'Dated';",
)
DATE = (
    "ifnull((SELECT json_extract(data, '$.began') FROM events INDEXED BY dated_matches "
    "WHERE match = matches.id AND kind = 'Dated' ORDER BY seq DESC LIMIT 1), began)"
)


def mark_of(journal: Path) -> Path:
    return Path(f"{journal}-mark")


def marked(journal: Path) -> int:
    """The number of the last event that is known to have been stored; 0 if none is."""
    try:
        return int(mark_of(journal).read_bytes()[:20])
    except (OSError, ValueError):
        return 0


class EventLog(Database):
    """Each `append` is one transaction, and is on disk when it returns.

    SQLite takes a write-ahead log that has been cut off for a shorter one. So each write is
    followed by a mark in a file of its own, which a power cut can leave behind but never ahead.
    """

    DESCRIPTION = "a journal"
    APPLICATION_ID = 0x4247436A  # "BGCj"
    MIGRATIONS = (_SCHEMA + _APPEND_ONLY, *_LATER_VERSIONS)

    def latest(self, imported_too: bool = False) -> int:
        """The newest match's number; 0 if there is none."""
        query = "SELECT id FROM matches WHERE imported <= ? ORDER BY id DESC LIMIT 1"
        return next((int(row[0]) for row in self._rows(query, imported_too)), 0)

    def last_event(self, match: int | None = None) -> int:
        """Its number, which grows with every change to that match, or to any."""
        where, values = ("", ()) if match is None else ("WHERE match = ?", (match,))
        return int(self._rows(f"SELECT ifnull(max(seq), 0) FROM events {where}", *values)[0][0])

    def last_fact(self, match: int) -> int:
        """As `last_event`, passing over corrections."""
        query = f"SELECT seq FROM events WHERE match = ? AND NOT {ADDITION} ORDER BY seq DESC"
        return next((seq for (seq,) in self._rows(f"{query} LIMIT 1", match)), 0)

    def changed_since(self, event: int) -> list[int]:
        query = "SELECT DISTINCT match FROM events NOT INDEXED WHERE seq > ?"
        return [match for (match,) in self._rows(query, event)]

    def recently_ended(self, most: int) -> list[int]:
        """Of the matches played here, the latest first."""
        query = (
            "SELECT match FROM results JOIN matches ON matches.id = match "
            "WHERE NOT imported ORDER BY results.id DESC LIMIT ?"
        )
        return [match for (match,) in self._rows(query, most)]

    def _mark(self, event: int) -> None:
        with suppress(OSError):
            file = os.open(mark_of(self.path), os.O_WRONLY | os.O_CREAT, PRIVATE)
            try:
                os.write(file, b"%19d\n" % event)  # in place, so that it needs no room
            finally:
                os.close(file)

    def check_complete(self) -> None:
        if (lost := marked(self.path) - self.last_event()) > 0:
            raise CutShortError(f"{self.path} has lost its last {lost} event(s)")

    def check(self) -> None:
        """Reads every page and every event; raises DamagedError."""
        check_whole(self.path)
        self.check_complete()
        if found := self._rows("SELECT match FROM events WHERE NOT json_valid(data) LIMIT 1"):
            raise DamagedError(f"{self.path} is damaged in match {found[0][0]}")

    def has_ended(self, match: int) -> bool:
        return bool(self._rows("SELECT 1 FROM results WHERE match = ?", match))

    def seed(self, match: int) -> str | None:
        return next(
            (row[0] for row in self._rows("SELECT seed FROM matches WHERE id = ?", match)), None
        )

    def append(
        self,
        match: int,
        at: float,
        facts: Sequence[Fact],
        after: MatchState,
        seed: str | None = None,
    ) -> tuple[int, int]:
        """Returns the match's number, which is new if the facts start one, and the last event's."""
        seq = 0
        with self.transaction():
            for fact in facts:
                if isinstance(fact, MatchStarted):
                    match = self._new_match(seed, imported=False)
                seq = self._add_event(match, at, fact)
                if isinstance(fact, MatchEnded):
                    self._note_result(match, after.match)
        self._mark(seq)
        return match, seq

    def store(self, match: Match, revisions: Sequence[Revision] = ()) -> int:
        """Keep a match from a file; returns its number."""
        self.check_complete()
        with self.transaction():
            number = self._new_match(None, imported=True)
            for event in Imported(match), *revisions:
                seq = self._add_event(number, 0, event)
            self._note_result(number, match)
        self._mark(seq)
        return number

    def add_note(self, number: int, note: Analysed | Dated) -> None:
        self.check_complete()
        with self.transaction():
            seq = self._add_event(number, 0, note)
        self._mark(seq)

    def stored_at(self, event: int) -> float | None:
        """It tells an event from another with its number, which a restored journal uses again."""
        return next(
            (w for (w,) in self._rows("SELECT wall FROM events WHERE seq = ?", event)), None
        )

    def date(self, match: int) -> float:
        return float(self._rows(f"SELECT {DATE} FROM matches WHERE id = ?", match)[0][0])

    def began(self, match: int) -> float | None:
        """As it was first stored, which never changes."""
        rows = self._rows("SELECT began FROM matches WHERE id = ?", min(match, 2**62))
        return next((began for (began,) in rows), None)

    def _new_match(self, seed: str | None, imported: bool) -> int:
        query = "INSERT INTO matches VALUES (NULL, ?, ?, ?)"
        return self._insert(query, WallClock(self.path.parent).now(), seed, imported)

    def _add_event(self, match: int, at: float, event: Event) -> int:
        row = match, at, time.time(), *encode(event)
        return self._insert("INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?)", *row)

    def _note_result(self, number: int, match: Match) -> None:
        # Only so that listing a year of matches need not replay them.
        row = number, *match.names, match.rules.length, *match.score
        self._insert("INSERT INTO results VALUES (NULL, ?, ?, ?, ?, ?, ?)", *row)

    def _events(self, match: int, kinds: str = "1", by: str = "") -> list[tuple[float, Event]]:
        query = (
            f"SELECT ifnull(at, 0) + 0.0, kind, data FROM events {by} "
            f"WHERE match = ?1 AND {kinds} ORDER BY seq"
        )
        try:
            return [(at, decode(kind, data)) for at, kind, data in self._rows(query, match)]
        except HistoryError as error:
            raise DamagedError(f"{self.path} is damaged in match {match}") from error

    def event_numbers(self, match: int) -> list[int]:
        query = f"SELECT seq FROM events WHERE match = ? AND NOT {ADDITION} ORDER BY seq"
        return [seq for (seq,) in self._rows(query, match)]

    def additions(self, number: int) -> list[Revision | Analysed]:
        events = self._events(number, ADDITION, "INDEXED BY corrected_matches")
        return [event for _, event in events if isinstance(event, Revision | Analysed)]

    def finished_tickets(self) -> dict[str, int]:
        """The number of each club match that has ended, by its ticket; the oldest first."""
        first_event = "SELECT data FROM events WHERE match = results.match ORDER BY seq LIMIT 1"
        rows = self._rows(
            f"SELECT json_extract(({first_event}), '$.ticket'), match FROM results "
            "JOIN matches ON matches.id = match WHERE NOT imported ORDER BY match"
        )
        return {ticket: number for ticket, number in rows if ticket}

    def policy(self, match: int) -> Policy | None:
        """What is done about illegal moves; None for a match from a file."""
        first = "seq = (SELECT min(seq) FROM events WHERE match = ?1)"
        starts = (event for _, event in self._events(match, first))
        return next((start.policy for start in starts if isinstance(start, MatchStarted)), None)

    def recent_names(self, most: int) -> list[str]:
        """Of those who have played here, the latest first."""
        rows = self._rows(
            "SELECT name_a, name_b FROM results JOIN matches ON matches.id = match "
            "WHERE NOT imported ORDER BY results.id DESC LIMIT 200"
        )
        return list(dict.fromkeys(name for row in rows for name in row))[:most]

    def catch_up_with(self, live: Path) -> None:
        """Bring this backup up to date. Nothing ever changes, so only new rows are copied.

        Raises DamagedError, having copied nothing, unless each row here is as the journal has it.
        """
        self._rows("ATTACH ? AS live", f"{live.absolute().as_uri()}?mode=rw")
        with self.transaction():
            self._rows("BEGIN")
            for table, key in TABLES.items():
                columns = self._rows("SELECT name FROM pragma_table_info(?)", table)
                differs = " OR ".join(f"a.{name} IS NOT b.{name}" for (name,) in columns)
                both = f"main.{table} a LEFT JOIN live.{table} b ON a.{key} = b.{key}"
                if self._rows(f"SELECT 1 FROM {both} WHERE {differs} LIMIT 1"):
                    raise DamagedError(f"{self.path} differs from the journal")
                newest = f"SELECT coalesce(max({key}), 0) FROM main.{table}"
                new_rows = f"SELECT * FROM live.{table} WHERE {key} > ({newest})"
                self._rows(f"INSERT INTO main.{table} {new_rows}")
