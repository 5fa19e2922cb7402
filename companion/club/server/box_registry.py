"""The club's end of the link: boxes that ask to join, and the reports of those that have."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Callable, Sequence

from companion.club.messages import Answer, Delivery, Report
from companion.club.names import same_name
from companion.club.server import deliveries, friendlies, seating
from companion.club.server.applicants import Applicants
from companion.club.server.proposal import Proposal, propose
from companion.club.server.revocations import has_box
from companion.club.server.rows import ClubTable
from companion.club.server.running_club import RunningClub
from companion.club.server.store import Store
from companion.errors import ClubError, CompanionError, NotFoundError

MOST_TABLES = 256
_SILENCE = 8.0  # seconds since the last report


def _hashed(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def put_table(store: Store, number: int | None, name: str, is_open: bool) -> int:
    """Adds a table with no box, or changes any table."""
    tables = store.tables()
    if number is not None and number not in tables:
        raise NotFoundError(f"there is no table {number}")
    if any(same_name(t.name) == same_name(name) and t.id != number for t in tables.values()):
        raise ClubError(f"there is a table called {name} already")
    if number is None and len(tables) >= MOST_TABLES:
        raise ClubError(f"a club has at most {MOST_TABLES} tables")
    return store.put_table(number, name, tables[number].key if number else None, is_open)


def _losses(store: Store, table: ClubTable) -> list[str]:
    """What giving that table a new box would put an end to."""
    lines = [f"{table.name} has a box already, which will leave the club."] * has_box(table.key)
    for ticket in seating.in_force(store):
        if ticket.table == table.id:
            lines.append("The match of {} and {} there starts again.".format(*ticket.booking.names))
    return lines


class BoxRegistry:
    """A box is known by a key of its own, of which the club keeps only the hash."""

    def __init__(self, club: RunningClub, clock: Callable[[], float] = time.monotonic) -> None:
        self._club, self._clock, self._applicants = club, clock, Applicants(clock)
        self._reported_at: dict[int, float] = {}

    def table(self, key: str) -> ClubTable | None:
        return self._club.snapshot.boxes.get(_hashed(key))

    def approve(self, code: str, name: str, confirmed: Sequence[str] | None = None) -> Proposal:
        """A name that is in use gives that table this box, once any loss has been confirmed."""
        if (key := self._applicants.key_of(code.strip())) is None:
            raise ClubError("no box is showing that code")
        with self._club.changing() as store:
            known = (t for t in store.tables().values() if same_name(t.name) == same_name(name))
            table = next(known, None)
            proposal = propose(_losses(store, table) if table else (), confirmed)
            if not proposal.done:
                return proposal
            number = table.id if table else put_table(store, None, name, True)
            store.put_table(number, table.name if table else name, key, True)
            self._club.reports.pop(number, None)
            for ticket in store.held_tickets():
                if ticket.table == number:
                    store.release(ticket.id)
        self._applicants.forget(key)
        return proposal

    def answer_at_once(self, key: str, report: Report, address: str = "") -> Answer | None:
        """None if the report has news that must be stored, which `answer` does."""
        club, table = self._club, self.table(key)
        if table is None:
            return self._answer_stranger(key, report, address)
        self._reported_at[table.id], last = self._clock(), club.reports.get(table.id)
        news = report.finished or report.friendly
        if news or last is None or report.model_copy(update={"live": last.live}) != last:
            return None
        club.reports[table.id] = report
        return self._answer(table, report, club.run)

    def answer(self, key: str, report: Report, address: str = "") -> Answer:
        club, run = self._club, self._club.run
        if (table := self.table(key)) is None:
            return self._answer_stranger(key, report, address)
        self._reported_at[table.id] = self._clock()
        try:
            with club.changing() as store:
                club.reports[table.id], refusal = report, ""
                ticket = store.ticket(report.ticket)
                if ticket and ticket.table == table.id and report.begun and not ticket.begun:
                    store.mark_begun(ticket.id)
                if report.call:
                    cause = f"{table.id}/{report.ticket}/{report.call}"
                    store.add_note(cause, "call", f"{table.name} calls the director.")
                if report.friendly:
                    try:
                        friendlies.from_box(store, table.id, report.friendly, dict(club.reports))
                    except ClubError as error:
                        refusal = str(error)
                wanted = tuple(t for t in report.finished if deliveries.is_wanted(store, table, t))
        except CompanionError:
            club.reports.pop(table.id, None)  # so that it is news again next time
            raise
        answer = self._answer(table, report, run)
        return answer.model_copy(update={"wanted": wanted, "refusal": refusal})

    def _answer(self, table: ClubTable, report: Report, run: str) -> Answer:
        now = self._club.snapshot
        booking = now.seated[table.id].booking if table.id in now.seated else None
        members = now.free_members if report.free and table.open else None
        return Answer(
            run=run, table=table.name, booking=booking, members=members, time=self._club.true_time
        )

    def _answer_stranger(self, key: str, report: Report, address: str) -> Answer:
        """A box that was removed while calling players must first hear that it has no match."""
        calling = report.ticket and not report.begun
        code = "" if calling else self._applicants.code(_hashed(key), address)
        return Answer(run=self._club.run, code=code)

    def deliver(self, table: ClubTable, delivery: Delivery) -> None:
        with self._club.changing() as store:
            deliveries.deliver(store, table, delivery)

    def forget_silent_boxes(self) -> None:
        """A silent table keeps its match, since it may be playing on, but gets no new one."""
        reports, now = self._club.reports, self._clock()
        for number in list(reports):
            if now - self._reported_at.get(number, now) > _SILENCE:
                reports.pop(number, None)
