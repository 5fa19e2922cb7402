"""The append-only journal: the only truth about every match."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Self

from companion.records.codec import Imported, decode, encode
from companion.referee.facts import Fact, MatchEnded, MatchStarted
from companion.referee.fold import fold
from companion.referee.table import Table
from companion.rules.match import Match

VERSION = 1
_APPLICATION = 0x4247436A  # "BGCj"
_SCHEMA = f"""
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
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {VERSION};
"""
TABLES = {"matches": "id", "events": "seq", "results": "id"}
_APPEND_ONLY = "".join(
    f"CREATE TRIGGER no_{change}_{table} BEFORE {change} ON {table} "
    "BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;"
    for table in TABLES
    for change in ("update", "delete")
)


class JournalError(ValueError):
    """The journal cannot give or take what was asked."""


class JournalDamaged(JournalError):
    pass


class JournalFull(JournalError):
    """Nothing of the attempted write was stored."""


@dataclass(frozen=True)
class Summary:
    id: int
    began: datetime
    names: tuple[str, str]
    length: int
    score: tuple[int, int]
    finished: bool
    imported: bool


@contextmanager
def translated(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise JournalFull(f"{path} cannot be written: the disk is full or failing") from error
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
            raise JournalDamaged(f"{path} is damaged ({error})") from error
        raise JournalError(f"{path} cannot be used ({error})") from error


class Journal:
    """Each `append` is one transaction, and is on disk when it returns."""

    def __init__(self, path: Path) -> None:
        self.path = path
        path.touch(mode=0o600)  # it holds the seed of the match in play
        self._db = sqlite3.connect(path)
        try:
            with translated(path):
                self._prepare()
        except JournalError:
            self._db.close()
            raise

    def _prepare(self) -> None:
        application, version, tables = self._db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and application != _APPLICATION:
            raise JournalDamaged(f"{self.path} is not a journal")
        if version > VERSION:
            raise JournalError(f"{self.path} is from a newer release: upgrade to open it")
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")
        if not tables:
            self._db.executescript(f"BEGIN; {_SCHEMA} {_APPEND_ONLY} COMMIT;")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    def _rows(self, query: str, *values: object) -> list[tuple]:  # type: ignore[type-arg]
        with translated(self.path):
            return self._db.execute(query, values).fetchall()

    def latest(self, imported_too: bool = False) -> int:
        """The newest match's number; 0 if there is none."""
        query = "SELECT id FROM matches WHERE imported <= ? ORDER BY id DESC LIMIT 1"
        return next((int(row[0]) for row in self._rows(query, imported_too)), 0)

    def seed(self, match: int) -> str | None:
        return next(
            (row[0] for row in self._rows("SELECT seed FROM matches WHERE id = ?", match)), None
        )

    def append(
        self, match: int, at: float, facts: Sequence[Fact], after: Table, seed: str | None = None
    ) -> tuple[int, int]:
        """Returns the match's number, which is new if the facts start one, and the last event's."""
        seq = 0
        with translated(self.path), self._db:
            for fact in facts:
                if isinstance(fact, MatchStarted):
                    match = self._new_match(seed, imported=False)
                seq = self._insert(match, at, fact)
                if isinstance(fact, MatchEnded):
                    self._note_result(match, after.match)
        return match, seq

    def store(self, match: Match) -> int:
        """Keep a match from a file; returns its number."""
        with translated(self.path), self._db:
            number = self._new_match(None, imported=True)
            self._insert(number, 0, Imported(match))
            self._note_result(number, match)
        return number

    def _new_match(self, seed: str | None, imported: bool) -> int:
        return (
            self._db.execute(
                "INSERT INTO matches VALUES (NULL, ?, ?, ?)", (time.time(), seed, imported)
            ).lastrowid
            or 0
        )

    def _insert(self, match: int, at: float, event: Fact | Imported) -> int:
        row = match, at, time.time(), *encode(event)
        return (
            self._db.execute("INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid or 0
        )

    def _note_result(self, number: int, match: Match) -> None:
        # Only so that listing a year of matches need not replay them.
        row = number, *match.names, match.rules.length, *match.score
        self._db.execute("INSERT INTO results VALUES (NULL, ?, ?, ?, ?, ?, ?)", row)

    def _events(self, match: int) -> list[tuple[float, Fact | Imported]]:
        rows = self._rows("SELECT at, kind, data FROM events WHERE match = ? ORDER BY seq", match)
        try:
            return [(float(at), decode(kind, data)) for at, kind, data in rows]
        except (ValueError, TypeError) as error:
            raise JournalDamaged(f"{self.path} is damaged in match {match}") from error

    def history(self, match: int) -> list[tuple[float, Fact]]:
        return [(at, event) for at, event in self._events(match) if not isinstance(event, Imported)]

    def event_numbers(self, match: int) -> list[int]:
        """Those of the match's `history`, by which its pictures are named."""
        rows = self._rows("SELECT seq FROM events WHERE match = ? ORDER BY seq", match)
        return [seq for (seq,) in rows]

    def table(self, match: int) -> Table:
        try:
            return fold(self.history(match))
        except (AssertionError, LookupError) as error:
            raise JournalDamaged(f"{self.path} is damaged in match {match}") from error

    def match(self, number: int) -> Match:
        """The record, with its date and the dice's hash. The seed is there once it has ended."""
        found = self._rows("SELECT began, imported FROM matches WHERE id = ?", min(number, 2**62))
        if not found:
            raise JournalError(f"there is no match {number}: `companion matches` lists them")
        if found[0][1]:
            return next(
                event.match for _, event in self._events(number) if isinstance(event, Imported)
            )
        table, began = self.table(number), datetime.fromtimestamp(found[0][0])
        tags = {
            "Match ID": str(number),
            "EventDate": f"{began:%Y.%m.%d}",
            "EventTime": f"{began:%H.%M}",
            "Transcriber": "Backgammon Companion",
            "DiceHash": table.start.commitment if table.start else "",
            "DiceSeed": table.seed or "",
        }
        games = tuple(game for game in table.match.games if game.entries or game.result)
        return replace(
            table.match,
            games=games,
            tags=(*table.match.tags, *((k, v) for k, v in tags.items() if v)),
        )

    def finished_tickets(self) -> dict[str, int]:
        """The number of each club match that has ended, by its ticket; the oldest first."""
        first_event = "SELECT data FROM events WHERE match = results.match ORDER BY seq LIMIT 1"
        rows = self._rows(
            f"SELECT json_extract(({first_event}), '$.ticket'), match FROM results "
            "JOIN matches ON matches.id = match WHERE NOT imported ORDER BY match"
        )
        return {ticket: number for ticket, number in rows if ticket}

    def summaries(self, only: int | None = None) -> list[Summary]:
        query = (
            "SELECT matches.id, began, imported, name_a, name_b, length, score_a, score_b "
            "FROM matches LEFT JOIN results ON match = matches.id "
            "WHERE coalesce(matches.id = ?, 1) ORDER BY matches.id"
        )
        summaries = []
        for number, began, imported, name_a, name_b, length, *score in self._rows(query, only):
            names, finished = (name_a, name_b), length is not None
            if not finished:
                match = self.table(number).match
                names, length, score = match.names, match.rules.length, list(match.score)
            when = datetime.fromtimestamp(began)
            summaries.append(
                Summary(number, when, names, length, (score[0], score[1]), finished, bool(imported))
            )
        return summaries

    def copy_to(self, backup: Path) -> None:
        """Bring a backup up to date. Nothing ever changes, so only new rows are copied."""
        Journal(backup).close()
        with translated(backup), closing(sqlite3.connect(backup)) as db:
            db.execute("ATTACH ? AS live", (str(self.path),))
            with db:
                for table, key in TABLES.items():
                    newest = f"SELECT coalesce(max({key}), 0) FROM main.{table}"
                    new_rows = f"SELECT * FROM live.{table} WHERE {key} > ({newest})"
                    db.execute(f"INSERT INTO main.{table} {new_rows}")


def check_whole(path: Path) -> None:
    """Read every page; raises JournalDamaged. Takes seconds for a year of matches."""
    with translated(path), closing(sqlite3.connect(path)) as db:
        if (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise JournalDamaged(f"{path} is damaged ({verdict.splitlines()[-1]})")
