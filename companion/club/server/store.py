"""The club's SQLite file. What has been read is kept in memory until it is changed."""

from __future__ import annotations

import datetime
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import astuple
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from companion.club.messages import Booking
from companion.club.names import distinct
from companion.club.server import schema
from companion.club.server.rows import (
    Claim,
    ClubTable,
    Invitation,
    Member,
    Note,
    Recorded,
    SideEffects,
    Ticket,
)
from companion.club.tournament.draw import Draw
from companion.club.tournament.event import Event, Pair
from companion.club.tournament.ratings import Rating
from companion.errors import DamagedError, NotFoundError
from companion.rules.match import Match
from companion.storage.database import Database, check_whole, scratch_copy

PRESENCE_LASTS = 12 * 3600  # seconds: longer than any evening, and over before the next
_MOST_UNDO = 1000  # acts, over all events
_EVENT, _MATCH, _SIDE_EFFECTS = TypeAdapter(Event), TypeAdapter(Match), TypeAdapter(SideEffects)
_Read = TypeVar("_Read")


class Store(Database):
    """What a method returns is never changed afterwards, so other threads may go on reading it."""

    DESCRIPTION = "a club's database"
    APPLICATION_ID = 0x42474363  # "BGCc"
    MIGRATIONS = schema.MIGRATIONS

    def __init__(
        self, path: Path, clock: Callable[[], float] = time.time, create: bool = True
    ) -> None:
        super().__init__(path, create)
        # Each change goes on into the file itself, so a log that is cut off takes nothing with it.
        self._rows("PRAGMA wal_autocheckpoint = 1")
        self.clock = clock
        self._memory: dict[str, Any] = {}

    @contextmanager
    def transaction(self) -> Iterator[None]:
        before = dict(self._memory)
        try:
            with super().transaction():
                yield
        except BaseException:
            self._memory = before
            raise

    def _kept(self, name: str, read: Callable[[], _Read]) -> _Read:
        if name not in self._memory:
            self._memory[name] = read()
        found: _Read = self._memory[name]
        return found

    def _change(self, name: str, query: str, *values: object) -> int:
        """`name` is that of what is kept, and is now out of date."""
        self._memory.pop(name, None)
        return self._insert(query, *values)

    @property
    def club_id(self) -> str:
        return self._kept("id", lambda: str(self._rows("SELECT id FROM club")[0][0]))

    @property
    def today(self) -> datetime.date:
        return datetime.date.fromtimestamp(self.clock())

    def check(self) -> None:
        """Reads every page and every event; raises DamagedError."""
        check_whole(self.path, indexes=True)
        try:
            self.members(), self.tables(), self.draws(), self.held_tickets(), self.notes()
        except ValidationError as error:
            raise DamagedError(f"{self.path} is damaged") from error

    def back_up_to(self, path: Path) -> None:
        """Raises DamagedError, leaving what is at the path, unless all of the copy can be read."""

        def check(unfinished: Path) -> None:
            with scratch_copy(unfinished, path.parent) as copy, Store(copy) as store:
                store.check()
                store._check_records()

        try:
            self.copy_to(path, check)
        except DamagedError as error:
            cause = str(error).replace(f"{path}.part", str(self.path))
            raise DamagedError(f"no backup was made: {cause}") from error

    def _check_records(self) -> None:
        try:
            for (data,) in self._db.execute("SELECT data FROM records"):
                zlib.decompress(data)  # which has a checksum
        except (zlib.error, TypeError) as error:
            raise DamagedError(f"{self.path} is damaged in a match's record") from error

    def take_over(self, other: Store) -> None:
        """Become a copy of the other, in one transaction."""
        with self.transaction():
            other._db.backup(self._db)
        self._memory = dict(other._memory)

    def next_order(self) -> int:
        self._rows("UPDATE club SET results = results + 1")
        return int(self._rows("SELECT results FROM club")[0][0])

    def _members(self) -> tuple[dict[int, Member], dict[int, str]]:
        found = {
            row[0]: Member(
                row[0], row[1], Rating(*row[2:4]), row[4], row[5], bool(row[6]), *row[7:]
            )
            for row in self._rows("SELECT * FROM members")
        }
        return found, distinct({number: (m.name, m.tag) for number, m in found.items()})

    def members(self) -> Mapping[int, Member]:
        return self._kept("members", self._members)[0]

    def names(self) -> Mapping[int, str]:
        """As they are shown: no two are alike."""
        return self._kept("members", self._members)[1]

    def put_member(self, member: Member) -> int:
        number, name, first, *rest = astuple(member)
        query = "REPLACE INTO members VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
        return self._change("members", query, number, name, *first, *rest)

    def remove_member(self, number: int) -> None:
        self._change("members", "DELETE FROM members WHERE id = ?", number)
        self._change("presence", "DELETE FROM presence WHERE member = ?", number)

    def presence(self) -> dict[int, bool]:
        """Who has checked in, or out, lately."""
        rows = self._kept("presence", lambda: self._rows("SELECT * FROM presence"))
        since = self.clock() - PRESENCE_LASTS
        return {member: bool(here) for member, here, at in rows if at > since}

    def here(self) -> frozenset[int]:
        return frozenset(member for member, here in self.presence().items() if here)

    def set_presence(self, members: Iterable[int], here: bool | None) -> None:
        """None is neither checked in nor out."""
        for member in members:
            query = "REPLACE INTO presence VALUES (?, ?, ?)"
            self._change("presence", query, member, bool(here), self.clock() * (here is not None))

    def draws(self) -> Mapping[int, Draw]:
        def read() -> dict[int, Draw]:
            rows = self._rows("SELECT id, data FROM events ORDER BY id")
            return {number: Draw(_EVENT.validate_json(data)) for number, data in rows}

        return self._kept("draws", read)

    def open_draws(self) -> Mapping[int, Draw]:
        def read() -> dict[int, Draw]:
            rows = self._rows("SELECT id FROM events WHERE NOT finished ORDER BY id")
            return {number: self.draws()[number] for (number,) in rows}

        return self._kept("open draws", read)

    def draw(self, number: int) -> Draw:
        if number not in self.draws():
            raise NotFoundError(f"there is no event {number}")
        return self.draws()[number]

    def put_event(self, number: int | None, event: Event) -> int:
        draws, draw, data = self.draws(), Draw(event), _EVENT.dump_json(event).decode()
        query = "REPLACE INTO events VALUES (?, ?, ?)"
        number = self._change("open draws", query, number, draw.finished, data)
        self._memory["draws"] = {**draws, number: draw}
        return number

    def remove_event(self, number: int) -> None:
        self._memory["draws"] = {n: draw for n, draw in self.draws().items() if n != number}
        self._change("open draws", "DELETE FROM events WHERE id = ?", number)
        self._change("acts", "DELETE FROM undo WHERE event = ?", number)

    def last_acts(self) -> Mapping[int, str]:
        """For each event, in words, what `undo` would take back."""
        query = "SELECT event, act FROM undo WHERE id IN (SELECT max(id) FROM undo GROUP BY event)"
        return self._kept("acts", lambda: dict(self._rows(query)))

    def remember_for_undo(self, number: int, act: str) -> None:
        """Call it before the act is stored."""
        data = zlib.compress(_EVENT.dump_json(self.draw(number).event), 1)
        query = "INSERT INTO undo (event, act, data) VALUES (?, ?, ?)"
        newest = self._change("acts", query, number, act, data)
        self._rows("DELETE FROM undo WHERE id <= ?", newest - _MOST_UNDO)
        self._memory["new acts"] = {**self._memory.get("new acts", {}), newest: number}

    def note_side_effects(self, of_event: Callable[[int], SideEffects]) -> None:
        """For the acts remembered since this was last called."""
        for act, event in self._memory.pop("new acts", {}).items():
            data = _SIDE_EFFECTS.dump_json(of_event(event)).decode()
            self._rows("UPDATE undo SET side_effects = ? WHERE id = ?", data, act)

    def before_last_act(self, number: int) -> tuple[Event, SideEffects] | None:
        query = "SELECT data, side_effects FROM undo WHERE event = ? ORDER BY id DESC LIMIT 1"
        for data, effects in self._rows(query, number):
            return _EVENT.validate_json(zlib.decompress(data)), _SIDE_EFFECTS.validate_json(effects)
        return None

    def forget_last_act(self, number: int) -> None:
        query = "DELETE FROM undo WHERE id = (SELECT max(id) FROM undo WHERE event = ?)"
        self._change("acts", query, number)

    def tables(self) -> Mapping[int, ClubTable]:
        def read() -> dict[int, ClubTable]:
            rows = self._rows("SELECT * FROM tables")
            return {row[0]: ClubTable(row[0], row[1], row[2], bool(row[3])) for row in rows}

        return self._kept("tables", read)

    def put_table(self, number: int | None, name: str, key: str | None, is_open: bool) -> int:
        query = "REPLACE INTO tables VALUES (?, ?, ?, ?)"
        return self._change("tables", query, number, name, key, is_open)

    def remove_table(self, number: int) -> None:
        self._change("tables", "DELETE FROM tables WHERE id = ?", number)

    def _tickets(self, where: str, *values: object) -> list[Ticket]:
        rows = self._rows(f"SELECT * FROM tickets WHERE {where} ORDER BY rowid", *values)
        read = Booking.model_validate_json
        return [Ticket(r[0], r[1], r[2], r[3], r[4:6], bool(r[6]), read(r[7])) for r in rows]

    def held_tickets(self) -> Sequence[Ticket]:
        return self._kept("tickets", lambda: self._tickets("released = 0"))

    def ticket(self, ticket: str) -> Ticket | None:
        held = next((found for found in self.held_tickets() if found.id == ticket), None)
        return held or next(iter(self._tickets("ticket = ?", ticket)), None)

    def add_ticket(self, ticket: Ticket) -> None:
        held = self.held_tickets()
        row = ticket.id, ticket.table, ticket.event, ticket.key, *ticket.pair, ticket.begun
        booking = ticket.booking.model_dump_json()
        self._rows("INSERT INTO tickets VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0)", *row, booking)
        self._memory["tickets"] = [*held, ticket]

    def mark_begun(self, ticket: str) -> None:
        self._change("tickets", "UPDATE tickets SET begun = 1 WHERE ticket = ?", ticket)

    def release(self, ticket: str) -> None:
        self._memory["tickets"] = [held for held in self.held_tickets() if held.id != ticket]
        self._rows("UPDATE tickets SET released = 1 WHERE ticket = ?", ticket)

    def hold_again(self, ticket: str) -> None:
        self._change("tickets", "UPDATE tickets SET released = 0 WHERE ticket = ?", ticket)

    def has_record(self, ticket: str) -> bool:
        return bool(self._rows("SELECT 1 FROM records WHERE ticket = ?", ticket))

    def add_record(self, ticket: str, match: Match) -> None:
        data = zlib.compress(_MATCH.dump_json(match))
        self._rows("INSERT INTO records VALUES (?, ?, ?)", ticket, len(match.games), data)
        if found := self.ticket(ticket):
            self.reread_recorded(found.event)

    def record(self, ticket: str) -> Match:
        if not (rows := self._rows("SELECT data FROM records WHERE ticket = ?", ticket)):
            raise NotFoundError("there is no such record")
        return _MATCH.validate_json(zlib.decompress(rows[0][0]))

    def _recorded(self, where: str, *values: object) -> dict[int, Recorded]:
        found: dict[int, Recorded] = {}
        for event, key, *pair, ticket in self._rows(
            "SELECT event, key, one, other, ticket FROM tickets JOIN records USING (ticket) "
            f"WHERE {where} AND games > 0 ORDER BY records.rowid",
            *values,
        ):
            found.setdefault(event, {})[key, frozenset(pair)] = ticket
        return found

    def records(self) -> Mapping[int, Recorded]:
        """By event."""
        return self._kept("records", lambda: self._recorded("1"))

    def recorded(self, event: int) -> Recorded:
        return self.records().get(event, {})

    def reread_recorded(self, event: int) -> None:
        self._memory["records"] = {**self.records(), **self._recorded("event = ?", event)}

    def notes(self) -> Sequence[Note]:
        def read() -> list[Note]:
            rows = self._rows("SELECT id, kind, text, ticket, one, other FROM notes WHERE open")
            return [Note(row[0], row[1], row[2], row[3], row[4:]) for row in rows]

        return self._kept("notes", read)

    def add_note(
        self, cause: str, kind: str, text: str, ticket: str = "", players: Pair = (0, 0)
    ) -> int:
        """One cause makes one note, however often it is told."""
        query = "INSERT OR IGNORE INTO notes VALUES (NULL, ?, ?, ?, ?, 1, ?, ?)"
        return self._change("notes", query, cause, kind, text, ticket, *players)

    def close_note(self, number: int) -> None:
        self._change("notes", "UPDATE notes SET open = 0 WHERE id = ?", number)

    def reopen_note(self, number: int) -> None:
        self._change("notes", "UPDATE notes SET open = 1 WHERE id = ?", number)

    def claims(self) -> Mapping[tuple[int, str], Claim]:
        """By event and fixture."""
        query = "SELECT * FROM claims"
        return self._kept("claims", lambda: {row[:2]: Claim(*row) for row in self._rows(query)})

    def put_claim(self, claim: Claim) -> None:
        query = "REPLACE INTO claims VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        self._change("claims", query, *astuple(claim))

    def remove_claim(self, claim: Claim) -> None:
        query = "DELETE FROM claims WHERE event = ? AND key = ?"
        self._change("claims", query, claim.event, claim.key)
        if claim.note:
            self.close_note(claim.note)

    def invitations(self) -> Sequence[Invitation]:
        query = "SELECT * FROM invitations"
        return self._kept("invitations", lambda: [Invitation(*row) for row in self._rows(query)])

    def put_invitation(self, invitation: Invitation) -> None:
        query = "REPLACE INTO invitations VALUES (?, ?, ?)"
        self._change("invitations", query, *astuple(invitation))

    def remove_invitation(self, member: int) -> None:
        self._change("invitations", "DELETE FROM invitations WHERE member = ?", member)
