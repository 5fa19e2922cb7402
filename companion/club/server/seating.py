"""Giving the next matches to free tables. Nobody has two matches at once, in any events."""

from __future__ import annotations

import secrets
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from companion.club.messages import Booking, Report
from companion.club.server.store import Store, Ticket
from companion.club.tournament.draw import Draw
from companion.club.tournament.event import Fixture, Pair


class Waiting(NamedTuple):
    event: int
    draw: Draw
    fixture: Fixture
    pair: Pair


def _is_due(ticket: Ticket, draws: Mapping[int, Draw]) -> bool:
    draw = draws.get(ticket.event)
    fixture = draw.fixtures.get(ticket.key) if draw else None
    return bool(draw and fixture and draw.is_wanted(fixture) and fixture.is_between(ticket.pair))


def in_force(store: Store) -> dict[int, Ticket]:
    """Each table's match.

    A ticket that is held comes back into force with its fixture, so that clearing a result
    entered by mistake leaves the players where they are.
    """
    draws = store.draws(finished_too=False)
    return {ticket.table: ticket for ticket in store.held_tickets() if _is_due(ticket, draws)}


def queue(store: Store, seated: Mapping[int, Ticket]) -> Iterator[Waiting]:
    """The matches that want only a table, in turn. Tonight's come before any left over."""
    busy = {player for ticket in seated.values() for player in ticket.pair}
    draws = store.draws(finished_too=False).items()
    for number, draw in sorted(draws, key=lambda item: item[1].plan.date, reverse=True):
        for fixture in draw.due:
            if fixture.pair and busy.isdisjoint(fixture.pair):
                busy.update(fixture.pair)
                yield Waiting(number, draw, fixture, fixture.pair)


def _booking(ticket: str, waiting: Waiting, names: Mapping[int, str]) -> Booking:
    draw, fixture = waiting.draw, waiting.fixture
    match = draw.terms(fixture).model_dump(mode="json", exclude_none=True)
    clock = {key: match.pop(key) for key in ("delay", "reserve_per_point")}
    clock["enabled"] = match.pop("clock")
    match["event"] = draw.full_title(fixture)
    one, other = waiting.pair
    return Booking(ticket=ticket, names=(names[one], names[other]), match=match, clock=clock)


def _make_way(store: Store, table: int, pair: Pair) -> None:
    for old in store.held_tickets():
        if old.table == table or {*old.pair} & {*pair}:
            store.release(old.id)


def _issue(store: Store, table: int, waiting: Waiting) -> Ticket:
    _make_way(store, table, waiting.pair)
    number = f"{store.club_id}-{secrets.token_hex(8)}"
    booking = _booking(number, waiting, store.names())
    ticket = Ticket(number, table, waiting.event, waiting.fixture.key, waiting.pair, False, booking)
    store.add_ticket(ticket)
    return ticket


def _is_taken(report: Report, ticket: Ticket) -> bool:
    """Whether something else is being played at the ticket's table."""
    playing = report.begun or not (report.free or report.ticket)
    return playing and ticket.id not in (report.ticket, *report.finished)


def _take_up_again(store: Store, reports: Mapping[int, Report]) -> None:
    """A match that is being played, and is wanted after all, comes before one only called."""
    seated, draws = in_force(store), store.draws(finished_too=False)
    for table, report in reports.items():
        if not report.begun or (table in seated and seated[table].id == report.ticket):
            continue
        ticket = store.ticket(report.ticket)
        if ticket and ticket.table == table and _is_due(ticket, draws):
            elsewhere = {player for t in seated.values() if t.begun for player in t.pair}
            if elsewhere.isdisjoint(ticket.pair) and not store.has_record(ticket.id):
                _make_way(store, table, ticket.pair)
                store.release(ticket.id, False)
                seated = in_force(store)


def seat(store: Store, reports: Mapping[int, Report]) -> dict[int, Ticket]:
    """`reports` are the last words of the boxes that can be reached. Returns each table's match."""
    tables = store.tables()
    _take_up_again(store, {n: r for n, r in reports.items() if n in tables and tables[n].open})
    for ticket in store.held_tickets():
        table, report = tables.get(ticket.table), reports.get(ticket.table)
        if not table or not table.open or (report and _is_taken(report, ticket)):
            store.release(ticket.id)
    seated, draws, names = in_force(store), store.draws(finished_too=False), store.names()
    for number, ticket in seated.items():
        draw = draws[ticket.event]
        waiting = Waiting(ticket.event, draw, draw.fixtures[ticket.key], ticket.pair)
        unbegun = number in reports and not ticket.begun  # only a box that is heard can say so
        if unbegun and ticket.booking != _booking(ticket.id, waiting, names):
            seated[number] = _issue(store, number, waiting)  # its terms have been changed
    free = [
        table
        for table in tables.values()
        if table.open and table.id not in seated
        if table.key is None or (table.id in reports and reports[table.id].free)
    ]
    free.sort(key=lambda table: table.key is None)  # a box keeps a record
    for table, waiting in zip(free, queue(store, seated), strict=False):
        seated[table.id] = _issue(store, table.id, waiting)
    return seated
