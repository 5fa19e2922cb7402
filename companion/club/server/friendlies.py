"""Rated matches that two members agree to play. Each day's are kept together, as an event."""

from __future__ import annotations

import datetime
import secrets
from collections.abc import Mapping
from dataclasses import replace

from companion.club.messages import FriendlyRequest, Report
from companion.club.server import members, offers, seating
from companion.club.server.rows import Invitation
from companion.club.server.store import Store
from companion.club.tournament.entries import with_friendlies
from companion.club.tournament.event import Event, Friendly, Pair
from companion.club.tournament.plan import EventFormat, Plan
from companion.errors import ClubError, NotYoursError

_REPORTED_WITHIN = datetime.timedelta(days=14)


def _require_here(store: Store, pair: Pair) -> None:
    if pair[0] == pair[1]:
        raise ClubError("a match needs two different players")
    for player in pair:
        members.member(store, player)
        if player not in store.here():
            raise ClubError(f"{store.names()[player]} is not checked in")


def _todays(store: Store) -> tuple[int | None, Event]:
    for number, draw in store.draws().items():
        if draw.is_friendly and draw.plan.date == store.today and not draw.event.ended:
            return number, draw.event
    return None, Event(Plan(name="Friendly matches", format=EventFormat.FRIENDLY, date=store.today))


def _change(store: Store, number: int | None, event: Event, act: str) -> int:
    if number:
        store.remember_for_undo(number, act)
    return store.put_event(number, event)


def _start(store: Store, friendly: Friendly) -> int:
    _require_here(store, friendly.pair)
    number, event = _todays(store)
    for fixture in store.draw(number).due if number else ():
        if waiting := {*fixture.players} & {*friendly.pair}:
            raise ClubError(f"{store.names()[waiting.pop() or 0]} has a friendly match to play")
    offers.give_way(store, friendly.pair)
    event = with_friendlies(event, (*event.friendlies, friendly))
    return _change(store, number, event, "starting a match")


def invite(store: Store, member: int, opponent: int, length: int) -> None:
    """An invitation to play someone who has made the same one accepts theirs."""
    _require_here(store, (member, opponent))
    if Invitation(opponent, member, length) in store.invitations():
        _start(store, Friendly(secrets.token_hex(4), (opponent, member), length))
        for player in member, opponent:
            store.remove_invitation(player)
    else:
        store.put_invitation(Invitation(member, opponent, length))


def accept(store: Store, member: int, other: int) -> None:
    """It never invites, and so may be sent twice."""
    sent = {(each.member, each.opponent): each.length for each in store.invitations()}
    number, _ = _todays(store)
    if length := sent.get((other, member)):
        invite(store, member, other, length)
    elif not (number and any(f.is_between((member, other)) for f in store.draw(number).due)):
        raise ClubError("that invitation has been taken back")


def decline(store: Store, member: int, other: int) -> None:
    """Drops any invitation between the two."""
    for invitation in store.invitations():
        if {invitation.member, invitation.opponent} == {member, other}:
            store.remove_invitation(invitation.member)


def drop(store: Store, number: int, key: str) -> None:
    """Leaves alone a match that is no friendly one, or that has a result."""
    draw = store.draws().get(number)
    if draw and draw.is_friendly and key in draw.fixtures and draw.fixtures[key].is_due:
        kept = [friendly for friendly in draw.event.friendlies if friendly.key != key]
        _change(store, number, with_friendlies(draw.event, kept), "cancelling a match")


def cancel(store: Store, member: int | None, number: int, key: str) -> None:
    """For one of its players; or with no member, for the director."""
    draw = store.draw(number)
    fixture = draw.fixtures.get(key)
    if not (draw.is_friendly and fixture and fixture.is_due):
        raise ClubError("there is no such friendly match to cancel")
    if member is not None:
        if member not in fixture.players:
            raise NotYoursError("that is not your match")
        begun = any(t.begun and (t.event, t.key) == (number, key) for t in store.held_tickets())
        if begun or (number, key) in store.claims():
            raise ClubError("that match has begun: ask the director")
    drop(store, number, key)


def from_box(
    store: Store, table: int, request: FriendlyRequest, reports: Mapping[int, Report]
) -> None:
    """Both players then agree to it at the box, by taking their seats."""
    held = next((ticket for ticket in seating.in_force(store) if ticket.table == table), None)
    if request.players is None:
        if held and not held.begun and held.id == reports[table].ticket:
            drop(store, held.event, held.key)
        return
    friendly = Friendly(request.id, request.players, request.length)
    if any(other.request == request.id for other in _todays(store)[1].friendlies):
        return
    if held or not store.tables()[table].open:
        raise ClubError("this table is closed or taken")
    if busy := seating.busy_players(store, reports).intersection(friendly.pair):
        raise ClubError(f"{store.names()[min(busy)]} is called to a match")
    draw = store.draw(number := _start(store, friendly))
    fixture = draw.fixtures[friendly.key]
    seating.call(store, table, seating.Waiting(number, draw, fixture, friendly.pair))


def drop_lapsed(store: Store) -> None:
    """Invitations end when either player leaves, and matches that nobody reports in two weeks."""
    here, oldest = store.here(), store.today - _REPORTED_WITHIN
    for invitation in store.invitations():
        if not here.issuperset((invitation.member, invitation.opponent)):
            store.remove_invitation(invitation.member)
    awaited = {event for event, _ in store.claims()}
    awaited |= {ticket.event for ticket in store.held_tickets() if ticket.begun}
    for number, draw in store.open_draws().items():
        if draw.is_friendly and draw.plan.date < oldest and number not in awaited:
            store.put_event(number, replace(draw.event, ended=True))
