"""The club's SQLite file."""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from functools import lru_cache

from pydantic import TypeAdapter, ValidationError

from companion.club.messages import Booking
from companion.club.tournament.draw import Draw
from companion.club.tournament.event import Event, Pair
from companion.club.tournament.ratings import Rating
from companion.errors import DamagedError, NotFoundError
from companion.rules.match import Match
from companion.storage.database import Database, check_whole

_SCHEMA = """
CREATE TABLE club (id TEXT NOT NULL, results INTEGER NOT NULL);
CREATE TABLE members (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, rating REAL NOT NULL,
    experience INTEGER NOT NULL
);
CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT, finished INTEGER NOT NULL, data TEXT NOT NULL
);
CREATE TABLE tables (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, key TEXT UNIQUE, open INTEGER NOT NULL
);
CREATE TABLE tickets (
    ticket TEXT PRIMARY KEY, at_table INTEGER NOT NULL, event INTEGER NOT NULL, key TEXT NOT NULL,
    one INTEGER NOT NULL, other INTEGER NOT NULL, begun INTEGER NOT NULL, booking TEXT NOT NULL,
    released INTEGER NOT NULL
);
CREATE INDEX tickets_held ON tickets (released);
CREATE INDEX tickets_by_event ON tickets (event);
CREATE TABLE records (ticket TEXT PRIMARY KEY, games INTEGER NOT NULL, data BLOB NOT NULL);
CREATE TABLE notes (
    id INTEGER PRIMARY KEY, cause TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, text TEXT NOT NULL,
    ticket TEXT NOT NULL, open INTEGER NOT NULL
);
INSERT INTO club VALUES (lower(hex(randomblob(4))), 0);
"""
_EVENT, _MATCH = TypeAdapter(Event), TypeAdapter(Match)


@dataclass(frozen=True)
class Member:
    """`first` is the rating before any of the club's results."""

    id: int
    name: str
    first: Rating


@dataclass(frozen=True)
class ClubTable:
    """`key` is the hash of its box's key; None where it has no box."""

    id: int
    name: str
    key: str | None
    open: bool


@dataclass(frozen=True)
class Ticket:
    """A fixture given to a table."""

    id: str
    table: int
    event: int
    key: str
    pair: Pair
    begun: bool
    booking: Booking

    @property
    def length(self) -> int:
        return int(self.booking.match["length"])


@dataclass(frozen=True)
class Note:
    """Something for the director: a `call`, a `conflict` or a `notice`."""

    id: int
    kind: str
    text: str
    ticket: str


@lru_cache(maxsize=16)
def _draw(data: str) -> Draw:
    return Draw(_EVENT.validate_json(data))


class Store(Database):
    DESCRIPTION = "a club's database"
    APPLICATION_ID = 0x42474363  # "BGCc"
    MIGRATIONS = (_SCHEMA,)

    @property
    def club_id(self) -> str:
        return str(self._rows("SELECT id FROM club")[0][0])

    def check(self) -> None:
        """Reads every page and every event; raises DamagedError."""
        check_whole(self.path)
        try:
            self.members(), self.tables(), self.draws(), self.held_tickets(), self.notes()
        except ValidationError as error:
            raise DamagedError(f"{self.path} is damaged") from error

    def take_over(self, other: Store) -> None:
        """Become a copy of the other, in one transaction."""
        with self.transaction():
            other._db.backup(self._db)

    def next_order(self) -> int:
        self._rows("UPDATE club SET results = results + 1")
        return int(self._rows("SELECT results FROM club")[0][0])

    def members(self) -> dict[int, Member]:
        rows = self._rows("SELECT * FROM members")
        return {number: Member(number, name, Rating(*first)) for number, name, *first in rows}

    def names(self) -> dict[int, str]:
        return dict(self._rows("SELECT id, name FROM members"))

    def put_member(self, number: int | None, name: str, first: Rating) -> int:
        row = number, name, first.points, first.experience
        return self._insert("REPLACE INTO members VALUES (?, ?, ?, ?)", *row)

    def remove_member(self, number: int) -> None:
        self._rows("DELETE FROM members WHERE id = ?", number)

    def draws(self, finished_too: bool = True) -> dict[int, Draw]:
        rows = self._rows("SELECT id, data FROM events WHERE finished <= ?", finished_too)
        return {number: _draw(data) for number, data in rows}

    def event_list(self) -> list[tuple[int, str, str, bool]]:
        """Each one's number, name and date, and whether it is finished; the newest first."""
        return self._rows(
            "SELECT id, json_extract(data, '$.plan.name'), json_extract(data, '$.plan.date'), "
            "finished FROM events ORDER BY id DESC"
        )

    def draw(self, number: int) -> Draw:
        if not (rows := self._rows("SELECT data FROM events WHERE id = ?", number)):
            raise NotFoundError(f"there is no event {number}")
        return _draw(rows[0][0])

    def put_event(self, number: int | None, event: Event) -> int:
        data = _EVENT.dump_json(event).decode()
        return self._insert(
            "REPLACE INTO events VALUES (?, ?, ?)", number, _draw(data).finished, data
        )

    def remove_event(self, number: int) -> None:
        self._rows("DELETE FROM events WHERE id = ?", number)

    def tables(self) -> dict[int, ClubTable]:
        return {
            row[0]: ClubTable(row[0], row[1], row[2], bool(row[3]))
            for row in self._rows("SELECT * FROM tables")
        }

    def put_table(self, number: int | None, name: str, key: str | None, is_open: bool) -> int:
        return self._insert("REPLACE INTO tables VALUES (?, ?, ?, ?)", number, name, key, is_open)

    def remove_table(self, number: int) -> None:
        self._rows("DELETE FROM tables WHERE id = ?", number)

    def _tickets(self, where: str, *values: object) -> list[Ticket]:
        return [
            Ticket(
                row[0],
                row[1],
                row[2],
                row[3],
                row[4:6],
                bool(row[6]),
                Booking.model_validate_json(row[7]),
            )
            for row in self._rows(f"SELECT * FROM tickets WHERE {where} ORDER BY rowid", *values)
        ]

    def held_tickets(self) -> list[Ticket]:
        return self._tickets("released = 0")

    def ticket(self, ticket: str) -> Ticket | None:
        return next(iter(self._tickets("ticket = ?", ticket)), None)

    def add_ticket(self, ticket: Ticket) -> None:
        row = ticket.id, ticket.table, ticket.event, ticket.key, *ticket.pair
        booking = ticket.booking.model_dump_json()
        self._rows("INSERT INTO tickets VALUES (?, ?, ?, ?, ?, ?, 0, ?, 0)", *row, booking)

    def mark_begun(self, ticket: str) -> None:
        self._rows("UPDATE tickets SET begun = 1 WHERE ticket = ?", ticket)

    def release(self, ticket: str, released: bool = True) -> None:
        self._rows("UPDATE tickets SET released = ? WHERE ticket = ?", released, ticket)

    def has_record(self, ticket: str) -> bool:
        return bool(self._rows("SELECT 1 FROM records WHERE ticket = ?", ticket))

    def add_record(self, ticket: str, match: Match) -> None:
        data = zlib.compress(_MATCH.dump_json(match))
        self._rows("INSERT INTO records VALUES (?, ?, ?)", ticket, len(match.games), data)

    def record(self, ticket: str) -> Match:
        if not (rows := self._rows("SELECT data FROM records WHERE ticket = ?", ticket)):
            raise NotFoundError("there is no such record")
        return _MATCH.validate_json(zlib.decompress(rows[0][0]))

    def recorded(self, event: int) -> dict[tuple[str, frozenset[int]], str]:
        """For each fixture and its players, the ticket of the record that came last."""
        rows = self._rows(
            "SELECT key, one, other, ticket FROM tickets JOIN records USING (ticket) "
            "WHERE event = ? AND games > 0 ORDER BY records.rowid",
            event,
        )
        return {(key, frozenset(pair)): ticket for key, *pair, ticket in rows}

    def notes(self) -> list[Note]:
        return [
            Note(*row) for row in self._rows("SELECT id, kind, text, ticket FROM notes WHERE open")
        ]

    def add_note(self, cause: str, kind: str, text: str, ticket: str = "") -> None:
        """One cause makes one note, however often it is told."""
        self._rows(
            "INSERT OR IGNORE INTO notes VALUES (NULL, ?, ?, ?, ?, 1)", cause, kind, text, ticket
        )

    def close_note(self, number: int) -> None:
        self._rows("UPDATE notes SET open = 0 WHERE id = ?", number)
