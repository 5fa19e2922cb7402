"""The director's acts on events. One that would undo anything is first told, and then confirmed."""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace

from companion.club.server import members, seating
from companion.club.server.store import Store
from companion.club.tournament import acts
from companion.club.tournament.consequences import consequences
from companion.club.tournament.draw import Draw
from companion.club.tournament.event import Event, Outcome, Pair
from companion.club.tournament.plan import Plan
from companion.errors import ClubError


@dataclass(frozen=True)
class Proposal:
    """If it is not `done`, ask again with `changes` as what is confirmed."""

    done: bool
    changes: list[str]


class EventEditor:
    """One event, within one transaction. `confirmed` is what the director has read."""

    def __init__(self, store: Store, number: int, confirmed: Sequence[str] | None = None) -> None:
        self._store, self._number, self._confirmed = store, number, confirmed
        self._draw = store.draw(number)
        self._event = self._draw.event
        tables = store.tables()
        here = [ticket for ticket in seating.in_force(store).values() if ticket.event == number]
        self._tables = {ticket.key: tables[ticket.table].name for ticket in here}
        self._lengths = {ticket.key: ticket.length for ticket in here}
        self._begun = {ticket.key for ticket in here if ticket.begun}
        self._unwatched = {ticket.key for ticket in here if tables[ticket.table].key is None}

    def _propose(self, event: Event, ask: bool = True) -> Proposal:
        """What is confirmed must be what happens: a result may have come in meanwhile."""
        changes = []
        if ask:
            changes = consequences(self._draw, Draw(event), self._store.names(), self._tables)
        if done := not changes or changes == self._confirmed:
            self._store.put_event(self._number, event)
        return Proposal(done, changes)

    def plan(self, plan: Plan) -> Proposal:
        return self._propose(acts.replanned(self._event, plan))

    def check_in(self, players: Sequence[int], present: bool) -> Proposal:
        """After the draw this is a late entry or a return; or else a withdrawal."""
        event, names = self._event, self._store.names()
        for player in players:
            if player not in names:
                members.member(self._store, player)
            if present:
                event = acts.entered(event, player, self._begun, self._tables)
            else:
                event = acts.withdrawn(event, player)
        return self._propose(event)

    def draw(self) -> None:
        plan, store = self._event.plan, self._store
        plan = plan.model_copy(update={"seed": plan.seed or str(secrets.randbelow(10**6))})
        ratings = {number: rating.points for number, rating in members.ratings(store).items()}
        self._propose(
            acts.drawn(replace(self._event, plan=plan), store.names(), ratings), ask=False
        )

    def take_draw_back(self) -> Proposal:
        return self._propose(acts.undrawn(self._event))

    def remove(self) -> None:
        if self._event.places:
            raise ClubError("an event that has been drawn is kept: end it, or take the draw back")
        self._store.remove_event(self._number)

    def end(self, over: bool) -> Proposal:
        return self._propose(acts.ended(self._event, over))

    def put_off(self, key: str, off: bool) -> Proposal:
        return self._propose(acts.put_off(self._event, key, off), ask=key in self._begun)

    def _length(self, key: str, pair: Pair) -> int:
        """A match that has been played, or is under way, keeps the length that it had."""
        if earlier := self._event.outcome(key, *pair):
            return earlier.length
        fixture = self._draw.fixtures.get(key)
        return self._lengths.get(key) or (self._draw.terms(fixture).length if fixture else 1)

    def result(
        self,
        key: str,
        winner: int,
        loser: int,
        score: tuple[int, int] | None = None,
        forfeit: bool = False,
        length: int | None = None,
    ) -> Proposal:
        pair, fixture = (winner, loser), self._draw.fixtures.get(key)
        length = length or self._length(key, pair)
        outcome = Outcome(key, *pair, length, self._store.next_order(), score, forfeit)
        event = acts.with_result(self._event, key, pair, outcome, self._begun | self._unwatched)
        paired_afresh = event.pairings[: len(self._event.pairings)] != self._event.pairings
        return self._propose(event, ask=paired_afresh or not (fixture and fixture.is_due))

    def clear_result(self, key: str, pair: Pair) -> Proposal:
        under_way = self._begun | self._unwatched
        return self._propose(acts.with_result(self._event, key, pair, None, under_way))
