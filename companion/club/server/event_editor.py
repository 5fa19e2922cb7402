"""Acts on events. One that would undo anything is first told, and then confirmed."""

from __future__ import annotations

import datetime
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from statistics import mean

from companion.club.messages import Report
from companion.club.server import members, seating
from companion.club.server.presence import is_tonights, tonight
from companion.club.server.proposal import Proposal, propose
from companion.club.server.rows import Ticket
from companion.club.server.store import Store
from companion.club.server.undo import Reseating
from companion.club.tournament import acts, entries, re_entries
from companion.club.tournament.consequences import consequences, describe_outcome
from companion.club.tournament.draw import Draw
from companion.club.tournament.event import Event, Outcome, Pair
from companion.club.tournament.plan import EventFormat, Plan
from companion.club.tournament.ratings import Ratings
from companion.club.tournament.swaps import swapped
from companion.club.tournament.teams import people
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

    def _propose(self, event: Event, act: str, ask: bool = True, offer: str = "") -> Proposal:
        if (proposal := propose(self._changes(event) if ask else (), self._confirmed, offer)).done:
            self._carry_out(event, act)
        return proposal

    def _carry_out(self, event: Event, act: str) -> None:
        if event != self._event:
            self._store.remember_for_undo(self._number, act)
            self._store.put_event(self._number, event)

    def _changes(self, event: Event) -> list[str]:
        return consequences(self._draw, Draw(event), self._names, self._places)

    def undo(self) -> Proposal:
        store, number = self._store, self._number
        if (remembered := store.before_last_act(number)) is None:
            raise ClubError("there is nothing to undo")
        event, effects = remembered
        if not self._names.keys() >= people(*event.entrants):
            raise ClubError("that cannot be undone, since one of its players has been removed")
        reseating = Reseating(store, number, Draw(event), effects)
        lines = [f"Undo {store.last_acts()[number]}.", *self._changes(event), *reseating.lines()]
        if (proposal := propose(lines, self._confirmed)).done:
            store.forget_last_act(number)
            store.put_event(number, event)
            reseating.carry_out()
            if (event.plan, event.penalties) != (self._event.plan, self._event.penalties):
                # whatever has been called since has the new terms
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
            self._call_off_early_ones(Draw(event))
            if event == self._event and calls != seating.in_force(self._store):
                self._store.remember_for_undo(self._number, "the change to the called matches")
        return proposal

    def _call_off_early_ones(self, draw: Draw) -> None:
        """Those that have not begun, and whose start has just been put later."""
        for ticket in seating.in_force(self._store):
            if ticket.event == self._number and ticket.key not in self._begun:
                fixture = draw.fixtures[ticket.key]
                start = draw.start(fixture)
                if start and start > self._store.now and start != self._draw.start(fixture):
                    self._store.release(ticket.id)

    def _is_under_way(self) -> bool:
        """Whether being in this event means being at the club."""
        return self._draw.plan.format.is_one_sitting and self._draw.plan.date <= self._store.today

    def _without(self, players: Iterable[int]) -> Event:
        event = self._event
        for player in players:
            event = entries.withdrawn(event, player, self._begun, self._calls)
        return event

    def _who(self, players: Sequence[int]) -> str:
        members.require_all(self._store, people(*players))
        if self._draw.is_friendly:
            raise ClubError("friendly matches take no entries")
        return self._names[players[0]] if len(players) == 1 else f"{len(players)} players"

    def enter(self, players: Sequence[int]) -> Proposal:
        """After the draw this is a late entry or a return."""
        event, who = self._event, self._who(players)
        for player in players:
            event = entries.entered(event, player, self._begun, self._calls)
        if (proposal := self._propose(event, f"entering {who}")).done and self._is_under_way():
            if event == self._event and not self._store.here() >= people(*players):
                self._store.remember_for_undo(self._number, f"checking {who} in")
            self._store.set_presence(people(*players), True)
        return proposal

    def withdraw(self, players: Sequence[int], everywhere: bool = False) -> Proposal:
        """It offers to take them out of tonight's other events too, which `everywhere` does."""
        store, act, dates = self._store, f"withdrawing {self._who(players)}", tonight(self._store)
        lines, steps, others = self._changes(event := self._without(players)), [(self, event)], []
        for number, draw in store.open_draws().items() if self._event.places else ():
            theirs = [entrant for entrant in draw.still_in if people(entrant) & people(*players)]
            if theirs and number != self._number and is_tonights(draw, dates):
                others.append(name := draw.plan.name)
                if everywhere:
                    editor = EventEditor(store, number)
                    steps.append((editor, after := editor._without(theirs)))
                    gone = (f"{self._names[entrant]} leaves." for entrant in theirs)
                    lines += (f"{name}: {line}" for line in (*gone, *editor._changes(after)))
        offer = f"Take them out of {' and '.join(others)} too" * bool(others)
        if (proposal := propose(lines, self._confirmed, offer)).done:
            for editor, after in steps:
                editor._carry_out(after, act)
        return proposal

    def re_enter(self, player: int, again: bool) -> Proposal:
        """Or takes their re-entry back."""
        event, who = self._event, self._who([player])
        if not again:
            event = re_entries.taken_back(event, player, self._begun)
            return self._propose(event, f"taking back the re-entry of {who}")
        event = re_entries.re_entered(event, player, self._begun, self._calls)
        return self._propose(event, f"the re-entry of {who}")

    def close_re_entries(self) -> Proposal:
        return self._propose(acts.with_re_entries_closed(self._event), "closing the re-entries")

    def swap(self, one: int, other: int) -> Proposal:
        event = swapped(self._event, one, other, self._begun)
        return self._propose(event, f"swapping {self._names[one]} and {self._names[other]}")

    def penalise(self, key: str, late: int, points: int) -> None:
        event = acts.penalised(self._event, key, late, points)
        if key in self._begun:
            raise ClubError("that match has begun, so its starting score can no longer change")
        self._carry_out(event, f"the penalty for {self._names[late]}")
        self._renew_calls(lambda ticket: ticket.key == key)

    def move(self, player: int, group: int) -> Proposal:
        event = entries.moved(self._event, player, group, self._begun)
        in_play = any(player in ticket.pair for ticket in self._calls.values())
        return self._propose(event, f"moving {self._names[player]}", ask=in_play)

    def draw(self, ratings: Ratings) -> None:
        plan, store = self._event.plan, self._store
        plan = plan.model_copy(update={"seed": plan.seed or str(secrets.randbelow(10**6))})
        points = {
            entrant: mean(ratings.of(member).points for member in people(entrant))
            for entrant in self._event.entrants
        }
        event = acts.drawn(replace(self._event, plan=plan), self._names, points)
        self._propose(event, "the draw", ask=False)
        if self._is_under_way():
            store.set_presence(people(*event.entrants) - {*store.presence()}, True)

    def take_draw_back(self) -> Proposal:
        if self._draw.is_friendly:
            raise ClubError("friendly matches have no draw")
        return self._propose(acts.undrawn(self._event), "taking the draw back")

    def remove(self) -> None:
        if self._event.places:
            raise ClubError("an event that has been drawn is kept: end it, or take the draw back")
        if (desk := self._store.desks().get(self._number)) and any(desk.paid.values()):
            raise ClubError("its desk holds money: give that back, and untick the payments first")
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
        busy = seating.busy_players(store, reports) - {*(own.people if own else ())}
        for player in sorted(people(*fixture.pair)):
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

    def check_score(self, key: str, loser: int, points: int) -> None:
        """One that was typed. A box's is what was played, whatever the penalty."""
        if (fixture := self._draw.fixtures.get(key)) and loser in fixture.players:
            given = self._draw.head_start(fixture)[fixture.players.index(loser)]
            if points < given:
                raise ClubError(f"{self._names[loser]} began on {given}, by a late penalty")

    def date(self, key: str, pair: Pair, given: datetime.date | None) -> datetime.date:
        """On which the match was played, however much later its result comes."""
        store, plan = self._store, self._draw.plan
        if given:
            if given > store.today:
                raise ClubError(f"{given} is still to come")
            return given
        if (claim := store.claims().get((self._number, key))) and claim.outcome.date:
            return claim.outcome.date
        # A league match that was called and given up may well have been played since.
        ticket = self._calls.get(key) or store.last_call(self._number, key, pair)
        league = plan.format is EventFormat.LEAGUE
        if ticket and ticket.called_at and (key in self._calls or ticket.begun or not league):
            return datetime.date.fromtimestamp(ticket.called_at)
        if league or (key in self._calls and not self._draw.is_friendly):
            return store.today
        return self._draw.last_played or plan.date

    def _settle(
        self, key: str, pair: Pair, outcome: Outcome | None, act: str, pair_afresh: bool
    ) -> Proposal:
        """Only the director can say that the matches at plain boards have not begun."""
        kept = acts.with_result(self._event, key, pair, outcome, self._begun | self._unwatched)
        fixture, afresh = self._draw.fixtures.get(key), kept
        if corrects := not (outcome and fixture and fixture.is_due):
            afresh = acts.with_result(self._event, key, pair, outcome, self._begun)
        offer = "The matches that are called have not begun: pair them afresh" * (afresh != kept)
        event, was = afresh if pair_afresh else kept, self._event
        unpairs = event.pairings[: len(was.pairings)] != was.pairings
        unpairs |= event.meetings[: len(was.meetings)] != was.meetings
        return self._propose(event, act, corrects or unpairs, offer)

    def result(
        self,
        key: str,
        winner: int,
        loser: int,
        score: tuple[int, int] | None = None,
        forfeit: bool = False,
        length: int | None = None,
        date: datetime.date | None = None,
        pair_afresh: bool = False,
    ) -> Proposal:
        store, pair = self._store, (winner, loser)
        members.require_all(store, people(*pair))
        earlier = self._event.outcome(key, *pair)
        date = earlier.date if earlier and not date else self.date(key, pair, date)
        length = length or self.length(key, pair)
        outcome = Outcome(key, *pair, length, store.next_order(), score, forfeit, date)
        act = f"the result that {describe_outcome(outcome, self._names)}"
        proposal = self._settle(key, pair, outcome, act, pair_afresh)
        if proposal.done and key in self._calls:
            store.set_presence(store.here() & people(*pair), True)  # so that it does not lapse
        return proposal

    def agreed_result(self, outcome: Outcome) -> None:
        """From a box, or from both players. It overturns nothing, so nobody is asked."""
        pair = outcome.winner, outcome.loser
        date = outcome.date and min(outcome.date, self._store.today)  # the clock may have been set
        arguments = outcome.key, *pair, outcome.score, False, outcome.length
        if not (proposal := self.result(*arguments, date=date)).done:
            self._confirmed = proposal.changes
            self.result(*arguments, date=date)

    def clear_result(self, key: str, pair: Pair, pair_afresh: bool = False) -> Proposal:
        return self._settle(key, pair, None, "clearing a result", pair_afresh)
