"""What an act does beside changing its event, so that Undo puts the whole room back."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from companion.club.server import seating
from companion.club.server.rows import NO_TABLE, Claim, SideEffects, Ticket
from companion.club.server.store import Store
from companion.club.tournament.draw import Draw


@dataclass(frozen=True)
class Room:
    """As it is at one moment."""

    calls: Mapping[str, Ticket]
    claims: Mapping[tuple[int, str], Claim]
    notes: frozenset[int]
    presence: Mapping[int, bool]

    @classmethod
    def of(cls, store: Store) -> Room:
        calls = {ticket.id: ticket for ticket in seating.in_force(store)}
        return cls(calls, store.claims(), frozenset(n.id for n in store.notes()), store.presence())


def side_effects(event: int, before: Room, after: Room) -> SideEffects:
    """The event's own calls are all listed, since a later act elsewhere may take their tables."""
    return SideEffects(
        calls_before=tuple(
            t.id for t in before.calls.values() if t.event == event or t.id not in after.calls
        ),
        calls_made=tuple(ticket for ticket in after.calls if ticket not in before.calls),
        claims_dropped=tuple(c for match, c in before.claims.items() if match not in after.claims),
        notes_closed=tuple(sorted(before.notes - after.notes)),
        arrivals=tuple(
            (player, before.presence.get(player))
            for player, here in after.presence.items()
            if here and not before.presence.get(player)
        ),
    )


class Reseating:
    """The calls that come back and those that go, once that event is as it was before the act.

    A match that a box is playing, or that has been reported, keeps its place.
    """

    def __init__(self, store: Store, number: int, draw: Draw, effects: SideEffects) -> None:
        self._store, self._effects, self._draws = store, effects, {**store.draws(), number: draw}
        staying = [
            ticket for ticket in seating.in_force(store) if seating.is_due(self._draws, ticket)
        ]
        fixed = [t for t in staying if t.begun or (t.event, t.key) in store.claims()]
        earlier = (t for t in map(store.ticket, effects.calls_before) if t and t not in staying)
        self.back = [
            ticket
            for ticket in earlier
            if self._can_come_back(ticket) and not any(ticket.clashes_with(t) for t in fixed)
        ]
        self.off = [
            ticket
            for ticket in staying
            if ticket not in fixed
            if ticket.id in effects.calls_made or any(map(ticket.clashes_with, self.back))
        ]

    def _can_come_back(self, ticket: Ticket) -> bool:
        store, table = self._store, self._store.tables().get(ticket.table)
        is_open = table.open if table else ticket.table == NO_TABLE
        unplayed = seating.is_due(self._draws, ticket) and not store.has_record(ticket.id)
        return is_open and unplayed and store.here().issuperset(ticket.people)

    def lines(self) -> Iterator[str]:
        tables = self._store.tables()

        def at(ticket: Ticket) -> str:
            return f" at {tables[ticket.table].name}" if ticket.table in tables else ""

        for ticket in self.off:
            if not any({*ticket.pair} == {*other.pair} for other in self.back):
                yield "{} v {}{} is called off.".format(*ticket.booking.names, at(ticket))
        for ticket in self.back:
            yield "{} v {} play{}, to {}.".format(*ticket.booking.names, at(ticket), ticket.length)

    def carry_out(self) -> None:
        store, effects = self._store, self._effects
        for ticket in self.off:
            store.release(ticket.id)
        for ticket in self.back:
            seating.call_again(store, ticket)
        for note in effects.notes_closed:
            store.reopen_note(note)
        for claim in effects.claims_dropped:
            store.put_claim(claim)
        playing = {player for ticket in seating.in_force(store) for player in ticket.people}
        for player, was in effects.arrivals:
            if player not in playing:
                store.set_presence([player], was)
