"""The part of the club's file that holds the floor: tables, calls, records, notes and reports."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import astuple

from pydantic import TypeAdapter

from companion.club.messages import Booking
from companion.club.server.remembering import Remembering
from companion.club.server.rows import Claim, ClubTable, Invitation, Note, Recorded, Reply, Ticket
from companion.club.tournament.event import Pair
from companion.errors import NotFoundError
from companion.rules.match import Match

_MATCH = TypeAdapter(Match)


class FloorStore(Remembering):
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
        return [Ticket(r[0], r[1], r[2], r[3], r[4:6], bool(r[6]), read(r[7]), r[9]) for r in rows]

    def held_tickets(self) -> Sequence[Ticket]:
        return self._kept("tickets", lambda: self._tickets("released = 0"))

    def ticket(self, ticket: str) -> Ticket | None:
        held = next((found for found in self.held_tickets() if found.id == ticket), None)
        return held or next(iter(self._tickets("ticket = ?", ticket)), None)

    def last_call(self, event: int, key: str, pair: Pair) -> Ticket | None:
        found = reversed(self._tickets("event = ? AND key = ?", event, key))
        return next((ticket for ticket in found if {*ticket.pair} == {*pair}), None)

    def add_ticket(self, ticket: Ticket) -> None:
        held = self.held_tickets()
        row = ticket.id, ticket.table, ticket.event, ticket.key, *ticket.pair, ticket.begun
        rest = ticket.booking.model_dump_json(), ticket.called_at
        self._rows("INSERT INTO tickets VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0, ?)", *row, *rest)
        self._memory["tickets"] = [*held, ticket]

    def last_ticket(self) -> int:
        return int(self._rows("SELECT ifnull(max(rowid), 0) FROM tickets")[0][0])

    def move_calls(self, seconds: float, after: int) -> None:
        """Those of the last day that came after that ticket."""
        query = "UPDATE tickets SET called_at = called_at + ? WHERE rowid > ? AND called_at > ?"
        self._change("tickets", query, seconds, after, self.clock() - 86_400)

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
        query = "REPLACE INTO claims VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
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

    def replies(self) -> Sequence[Reply]:
        query = "SELECT * FROM replies"
        return self._kept("replies", lambda: [Reply(*row) for row in self._rows(query)])

    def put_reply(self, reply: Reply) -> None:
        self._change("replies", "REPLACE INTO replies VALUES (?, ?, ?, ?)", *astuple(reply))

    def remove_reply(self, reply: Reply) -> None:
        query = "DELETE FROM replies WHERE (event, key, member) = (?, ?, ?)"
        self._change("replies", query, reply.event, reply.key, reply.member)
