"""Acts on events. One that would undo anything is first told, and then confirmed."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from companion.club.messages import Report
from companion.club.server import members, seating
from companion.club.server.proposal import Proposal, propose
from companion.club.server.rows import Ticket
from companion.club.server.store import Store
from companion.club.server.undo import Reseating
from companion.club.tournament import acts, entries
from companion.club.tournament.consequences import consequences, describe_outcome
from companion.club.tournament.draw import Draw
from companion.club.tournament.event import Event, Outcome, Pair
from companion.club.tournament.plan import EventFormat, Plan
from companion.club.tournament.ratings import Ratings
from companion.errors import ClubError, NotFoundError


def create_event(store: Store, plan: Plan) -> int:
    if plan.format is EventFormat.FRIENDLY:
        raise ClubError("members start friendly matches themselves, from a phone or a box")
    return store.put_event(None, Event(plan))


class EventEditor:
    """One act on one event, within one transaction. `confirmed` is what the director has read."""

    def __init__(self, store: Store, number: int, confirmed: Sequence[str] | None = None) -> None:
        self._store, self._number, self._confirmed = store, number, confirmed
        self._draw, self._names = store.draw(number), store.names()
        self._event = self._draw.event
        tables = store.tables()
        self._calls = {t.key: t for t in seating.in_force(store) if t.event == number}
        at = {key: tables.get(ticket.table) for key, ticket in self._calls.items()}
        self._places = {key: table.name if table else "" for key, table in at.items()}
        reported = {key for event, key in store.claims() if event == number}
        self._begun = reported | {key for key, ticket in self._calls.items() if ticket.begun}
        # Nothing says whether a match at a plain board has begun.
        self._unwatched = {key for key, table in at.items() if table and table.key is None}

    def _propose(self, event: Event, act: str, ask: bool = True) -> Proposal:
        proposal = propose(self._changes(event) if ask else (), self._confirmed)
        if proposal.done and event != self._event:
            self._store.remember_for_undo(self._number, act)
            self._store.put_event(self._number, event)
        return proposal

    def _changes(self, event: Event) -> list[str]:
        return consequences(self._draw, Draw(event), self._names, self._places)

    def undo(self) -> Proposal:
        store, number = self._store, self._number
        if (remembered := store.before_last_act(number)) is None:
            raise ClubError("there is nothing to undo")
        event, effects = remembered
        if not self._names.keys() >= {*event.entrants}:
            raise ClubError("that cannot be undone, since one of its players has been removed")
        reseating = Reseating(store, number, Draw(event), effects)
        lines = [f"Undo {store.last_acts()[number]}.", *self._changes(event), *reseating.lines()]
        if (proposal := propose(lines, self._confirmed)).done:
            store.forget_last_act(number)
            store.put_event(number, event)
            reseating.carry_out()
            if event.plan != self._event.plan:  # whatever has been called since has the new terms
                self._renew_calls(lambda ticket: ticket.id not in effects.calls_before)
        return proposal

    def _renew_calls(self, wanted: Callable[[Ticket], bool]) -> None:
        for ticket in filter(wanted, seating.in_force(self._store)):
            unbegun = ticket.event == self._number and ticket.key not in self._begun
            table = self._store.tables().get(ticket.table)
            if unbegun and not (table and table.key):  # a box says so for itself
                seating.renew(self._store, ticket)

    def plan(self, plan: Plan, called_too: bool | None = None) -> Proposal:
        """`called_too` says whether the new terms hold for the matches that are called and have no
        box. By default they do, except at a table."""
        if (plan.format is EventFormat.FRIENDLY) != self._draw.is_friendly:
            raise ClubError("friendly matches and events cannot be changed into each other")
        event, calls = acts.replanned(self._event, plan), seating.in_force(self._store)
        if (proposal := self._propose(event, "the change to the event")).done:
            self._renew_calls(
                lambda t: t.key not in self._unwatched if called_too is None else called_too
            )
            if event == self._event and calls != seating.in_force(self._store):
                self._store.remember_for_undo(self._number, "the change to the called matches")
        return proposal

    def _is_under_way(self) -> bool:
        """Whether being in this event means being at the club."""
        return self._draw.plan.format.is_one_sitting and self._draw.plan.date <= self._store.today

    def check_in(self, players: Sequence[int], present: bool) -> Proposal:
        """After the draw this is a late entry or a return; or else a withdrawal."""
        if self._draw.is_friendly:
            raise ClubError("friendly matches take no entries")
        event = self._event
        for player in players:
            members.member(self._store, player)
            if present:
                event = entries.entered(event, player, self._begun, self._calls)
            else:
                event = entries.withdrawn(event, player, self._begun, self._calls)
        who = self._names[players[0]] if len(players) == 1 else f"{len(players)} players"
        proposal = self._propose(event, f"{'entering' if present else 'withdrawing'} {who}")
        if proposal.done and present and self._is_under_way():
            if event == self._event and not self._store.here().issuperset(players):
                self._store.remember_for_undo(self._number, f"checking {who} in")
            self._store.set_presence(players, True)
        return proposal

    def move(self, player: int, group: int) -> Proposal:
        event = entries.moved(self._event, player, group, self._begun)
        in_play = any(player in ticket.pair for ticket in self._calls.values())
        return self._propose(event, f"moving {self._names[player]}", ask=in_play)

    def draw(self, ratings: Ratings) -> None:
        plan, store = self._event.plan, self._store
        plan = plan.model_copy(update={"seed": plan.seed or str(secrets.randbelow(10**6))})
        points = {player: ratings.of(player).points for player in self._event.entrants}
        event = acts.drawn(replace(self._event, plan=plan), self._names, points)
        self._propose(event, "the draw", ask=False)
        if self._is_under_way():
            store.set_presence({*event.entrants} - {*store.presence()}, True)

    def take_draw_back(self) -> Proposal:
        if self._draw.is_friendly:
            raise ClubError("friendly matches have no draw")
        return self._propose(acts.undrawn(self._event), "taking the draw back")

    def remove(self) -> None:
        if self._event.places:
            raise ClubError("an event that has been drawn is kept: end it, or take the draw back")
        self._store.remove_event(self._number)

    def end(self, over: bool) -> Proposal:
        act = "ending the event" if over else "taking the event up again"
        return self._propose(acts.ended(self._event, over), act)

    def put_off(self, key: str, off: bool) -> Proposal:
        act = "putting a match off" if off else "calling a match again"
        return self._propose(acts.put_off(self._event, key, off), act, ask=key in self._begun)

    def seat(self, key: str, number: int, reports: Mapping[int, Report]) -> Proposal:
        """Puts a match on the table of that number, ahead of any that is called there."""
        store, names, fixture = self._store, self._names, self._draw.fixtures.get(key)
        if (table := store.tables().get(number)) is None:
            raise NotFoundError(f"there is no table {number}")
        if not (fixture and fixture.pair and fixture.is_due) or self._event.ended:
            raise ClubError("that match is not due")
        if (own := self._calls.get(key)) and own.table == number:
            return Proposal(True, [])
        if key in self._begun:
            raise ClubError("that match has begun: close its table, if it must be played elsewhere")
        busy = seating.busy_players(store, reports) - {*(own.pair if own else ())}
        for player in fixture.pair:
            if player in busy or player not in store.here():
                state = "is called to another match" if player in busy else "is not checked in"
                raise ClubError(f"{names[player]} {state}")
        if not seating.can_take_a_match(table, reports.get(number)):
            raise ClubError(f"{table.name} is closed, in use or out of reach")
        lines = [
            "{} v {} is called off at {}.".format(*ticket.booking.names, table.name)
            for ticket in seating.in_force(store)
            if ticket.table == number
        ]
        if (proposal := propose(lines, self._confirmed)).done:
            both = " v ".join(names[player] for player in fixture.pair)
            store.remember_for_undo(self._number, f"putting {both} on {table.name}")
            store.put_event(self._number, acts.put_off(self._event, key, False))
            waiting = seating.Waiting(self._number, store.draw(self._number), fixture, fixture.pair)
            seating.call(store, number, waiting)
        return proposal

    def length(self, key: str, pair: Pair) -> int:
        """A match that has been played, or is under way, keeps the length that it had."""
        if earlier := self._event.outcome(key, *pair):
            return earlier.length
        if key in self._calls:
            return self._calls[key].length
        fixture = self._draw.fixtures.get(key)
        return self._draw.terms(fixture).length if fixture else 1

    def result(
        self,
        key: str,
        winner: int,
        loser: int,
        score: tuple[int, int] | None = None,
        forfeit: bool = False,
        length: int | None = None,
    ) -> Proposal:
        store, pair, fixture = self._store, (winner, loser), self._draw.fixtures.get(key)
        length = length or self.length(key, pair)
        # A result that is entered the morning after still belongs to its evening.
        at_once = key in self._calls or not self._draw.plan.format.is_one_sitting
        date = store.today if at_once else self._draw.last_played or self._draw.plan.date
        outcome = Outcome(key, *pair, length, store.next_order(), score, forfeit, date)
        event = acts.with_result(self._event, key, pair, outcome, self._begun | self._unwatched)
        paired_afresh = event.pairings[: len(self._event.pairings)] != self._event.pairings
        ask = paired_afresh or not (fixture and fixture.is_due)
        act = f"the result that {describe_outcome(outcome, self._names)}"
        if (proposal := self._propose(event, act, ask)).done and key in self._calls:
            store.set_presence(store.here().intersection(pair), True)  # so it does not lapse
        return proposal

    def agreed_result(self, outcome: Outcome) -> None:
        """From a box, or from both players. It overturns nothing, so nobody is asked."""
        arguments = outcome.key, outcome.winner, outcome.loser, outcome.score, False, outcome.length
        if not (proposal := self.result(*arguments)).done:
            self._confirmed = proposal.changes
            self.result(*arguments)

    def clear_result(self, key: str, pair: Pair) -> Proposal:
        event = acts.with_result(self._event, key, pair, None, self._begun | self._unwatched)
        return self._propose(event, "clearing a result")
