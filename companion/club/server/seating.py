"""Calling matches. Only those who are here are called, and nobody to two at once, in any events."""

from __future__ import annotations

import secrets
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from companion.club.messages import Booking, Report
from companion.club.server.presence import is_tonights, tonight
from companion.club.server.rows import NO_TABLE, ClubTable, Ticket
from companion.club.server.store import Store
from companion.club.tournament.draw import Draw
from companion.club.tournament.event import Fixture, Pair
from companion.club.tournament.plan import EventFormat
from companion.club.tournament.teams import people
from companion.settings import sections_of


class Waiting(NamedTuple):
    event: int
    draw: Draw
    fixture: Fixture
    pair: Pair


def _match_of(draws: Mapping[int, Draw], ticket: Ticket) -> Waiting | None:
    """None once its two players no longer meet there."""
    draw = draws.get(ticket.event)
    if draw and (fixture := draw.fixtures.get(ticket.key)) and fixture.is_between(ticket.pair):
        return Waiting(ticket.event, draw, fixture, ticket.pair)
    return None


def is_due(draws: Mapping[int, Draw], ticket: Ticket) -> bool:
    return (match := _match_of(draws, ticket)) is not None and match.draw.is_wanted(match.fixture)


def in_force(store: Store) -> list[Ticket]:
    """The matches that are called.

    A ticket that is held comes back into force with its fixture, so that clearing a result
    entered by mistake leaves the players where they are.
    """
    return [ticket for ticket in store.held_tickets() if is_due(store.draws(), ticket)]


def _playing_unknown(store: Store, reports: Mapping[int, Report]) -> set[int]:
    """Those at a box in a match that was called after the backup which has been restored."""
    lives = [r.live for r in reports.values() if r.live and not store.ticket(r.ticket)]
    names = {name for live in lives for name in live.names}
    return {number for number, name in store.names().items() if name in names} if names else set()


def busy_players(store: Store, reports: Mapping[int, Report]) -> frozenset[int]:
    called = (player for ticket in in_force(store) for player in ticket.people)
    return frozenset((*called, *_playing_unknown(store, reports)))


def _in_turn(store: Store) -> list[tuple[int, Draw]]:
    """Tonight's events, then friendly matches, then any other events by date, and leagues last."""
    dates = tonight(store)

    def turn(item: tuple[int, Draw]) -> tuple[object, ...]:
        draw, plan = item[1], item[1].plan
        kind = not is_tonights(draw, dates), not draw.is_friendly, plan.format is EventFormat.LEAGUE
        return *kind, -plan.date.toordinal()

    return sorted(store.open_draws().items(), key=turn)


def _playable(store: Store, free: set[int], offered: bool) -> Iterator[Waiting]:
    """Those whose players are `free`, in turn. A league's needs a yes, unless it is `offered`."""
    dates, now, claims = tonight(store), store.now, store.claims()
    in_doubt = {frozenset(note.players) for note in store.notes()}
    yes = {(reply.event, reply.key, reply.member) for reply in store.replies() if reply.yes}
    # Other events can wait for another week, and tonight's should not wait for them.
    wanted_tonight: set[int] = set()
    for number, draw in _in_turn(store):
        league = draw.plan.format is EventFormat.LEAGUE
        if is_tonights(draw, dates):
            wanted_tonight |= people(*draw.still_in)
        elif draw.plan.date > store.today or (draw.is_friendly and draw.plan.date not in dates):
            continue
        elif not draw.is_friendly:
            free -= wanted_tonight
        for fixture in draw.due if league or not offered else ():
            if not (pair := fixture.pair) or not free >= people(*pair):
                continue
            willing = offered or not league or all((number, fixture.key, p) in yes for p in pair)
            settled = frozenset(pair) in in_doubt or (number, fixture.key) in claims
            if willing and not settled and not draw.held_until(fixture, now):
                yield Waiting(number, draw, fixture, pair)


def queue(store: Store, busy: Collection[int]) -> Iterator[Waiting]:
    """The matches that want only a table, in turn."""
    for match in _playable(store, free := {*store.here()}.difference(busy), offered=False):
        free -= people(*match.pair)
        yield match


def offers(store: Store, busy: Collection[int]) -> Iterator[Waiting]:
    """The league matches that could be played now, if both sides said yes."""
    return _playable(store, {*store.here()}.difference(busy), offered=True)


def _booking(ticket: str, waiting: Waiting, names: Mapping[int, str]) -> Booking:
    draw, fixture = waiting.draw, waiting.fixture
    terms = sections_of(draw.terms(fixture).model_dump(mode="json", exclude_none=True))
    match, clock = terms["match"] | {"event": draw.full_title(fixture)}, terms["clock"]
    both = names[waiting.pair[0]], names[waiting.pair[1]]
    more = {"friendly": draw.is_friendly, "score": draw.head_start(fixture)}
    return Booking(ticket=ticket, names=both, match=match, clock=clock).model_copy(update=more)


def _make_way(store: Store, ticket: Ticket) -> None:
    for old in filter(ticket.clashes_with, store.held_tickets()):
        store.release(old.id)


def call(store: Store, table: int, waiting: Waiting, since: float | None = None) -> None:
    """Whatever the table or the two players were called to before is called off."""
    number = f"{store.club_id}-{secrets.token_hex(8)}"
    booking = _booking(number, waiting, store.names())
    match = waiting.event, waiting.fixture.key, waiting.pair
    ticket = Ticket(number, table, *match, False, booking, since or store.clock())
    _make_way(store, ticket)
    store.add_ticket(ticket)


def call_again(store: Store, ticket: Ticket) -> None:
    """As `call`, at its old table and on its old terms."""
    _make_way(store, ticket)
    store.hold_again(ticket.id)


def renew(store: Store, ticket: Ticket) -> None:
    """Call it again, if its terms or its players' names have been changed."""
    match = _match_of(store.draws(), ticket)
    if match and ticket.booking != _booking(ticket.id, match, store.names()):
        call(store, ticket.table, match, ticket.called_at)


def _is_taken(report: Report, ticket: Ticket) -> bool:
    """Whether something else is being played at the ticket's table."""
    playing = report.begun or not (report.free or report.ticket)
    return playing and ticket.id not in (report.ticket, *report.finished)


def can_take_a_match(table: ClubTable, report: Report | None) -> bool:
    """A box that is still calling players will drop them for the next match."""
    ready = report is not None and (report.free or bool(report.ticket and not report.begun))
    return table.open and (table.key is None or ready)


def _take_up_again(store: Store, reports: Mapping[int, Report]) -> None:
    """A match that is being played, and is wanted after all, comes before one only called."""
    held = {ticket.id for ticket in store.held_tickets()}
    for table, report in reports.items():
        ticket = store.ticket(report.ticket) if report.begun and report.ticket not in held else None
        if ticket and ticket.table == table and is_due(store.draws(), ticket):
            elsewhere = {player for t in in_force(store) if t.begun for player in t.people}
            if elsewhere.isdisjoint(ticket.people) and not store.has_record(ticket.id):
                call_again(store, ticket)


def _is_spent(store: Store, ticket: Ticket, available: frozenset[int]) -> bool:
    if (match := _match_of(store.draws(), ticket)) is None:
        return True
    if not match.draw.is_wanted(match.fixture):
        # It is held only for a result that may be cleared, and never to bring old terms back.
        same_length = match.draw.terms(match.fixture).length == ticket.length
        return not (match.fixture.outcome and ticket.table != NO_TABLE and same_length)
    claim = store.claims().get((ticket.event, ticket.key))
    in_doubt = (claim and claim.note) or any({*n.players} == {*ticket.pair} for n in store.notes())
    past = match.draw.is_friendly and match.draw.plan.date not in tonight(store)
    return not ticket.begun and (bool(in_doubt) or past or not available >= ticket.people)


def seat(store: Store, reports: Mapping[int, Report]) -> None:
    """`reports` are the last words of the boxes that can be reached."""
    tables, available = store.tables(), store.here() - _playing_unknown(store, reports)
    _take_up_again(store, {n: r for n, r in reports.items() if n in tables and tables[n].open})
    for ticket in store.held_tickets():
        table, report = tables.get(ticket.table), reports.get(ticket.table)
        lost = not table or not table.open or (report and _is_taken(report, ticket))
        if (lost and ticket.table != NO_TABLE) or _is_spent(store, ticket, available):
            store.release(ticket.id)
    for ticket in in_force(store):
        if ticket.table in reports and not ticket.begun:  # only a box that is heard can say so
            renew(store, ticket)
    calls, waiting = in_force(store), list(queue(store, busy_players(store, reports)))
    if not tables:
        for match in waiting:
            call(store, NO_TABLE, match)
        return
    taken = {ticket.table for ticket in calls}
    free = [
        t for t in tables.values() if t.id not in taken and can_take_a_match(t, reports.get(t.id))
    ]
    free.sort(key=lambda table: table.key is None)  # a box keeps a record
    # Those called before the club had any table are the first to get one.
    early = (t for t in calls if t.table == NO_TABLE and (t.event, t.key) not in store.claims())
    first = filter(None, (_match_of(store.draws(), ticket) for ticket in early))
    for table, match in zip(free, [*first, *waiting], strict=False):
        call(store, table.id, match)
