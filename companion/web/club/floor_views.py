"""Who is playing where, and who is waiting, as the pages want it."""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice

from companion.club.messages import Report
from companion.club.server.presence import is_awaited, is_tonights
from companion.club.server.rows import NO_TABLE, ClubTable, Ticket
from companion.club.server.snapshot import Snapshot
from companion.club.tournament.consequences import describe_outcome
from companion.club.tournament.hold_ups import hold_ups
from companion.club.tournament.plan import EventFormat
from companion.club.tournament.teams import people
from companion.web.club import models

_MOST_WAITING, _MOST_HOLD_UPS = 256, 12


def pairing(club: Snapshot, number: int, key: str) -> models.Pairing:
    draw, claim = club.draws[number], club.claims.get((number, key))
    fixture, ticket = draw.fixtures[key], club.called.get((number, key))
    players, since = fixture.pair or (), ticket and ticket.called_at
    return {
        "event": number,
        "event_name": draw.plan.name,
        "key": key,
        "title": draw.title(fixture),
        "players": fixture.players,
        "names": [club.names[player] for player in players],
        "length": claim.length if claim else (ticket or draw.terms(fixture)).length,
        "friendly": draw.is_friendly,
        "called": ticket is not None,
        "away": [club.names[player] for player in players if not club.here >= people(player)],
        "reported": describe_outcome(claim.outcome, club.names) if claim else None,
        "league": draw.plan.format is EventFormat.LEAGUE,
        "head_start": draw.head_start(fixture),
        "since": datetime.datetime.fromtimestamp(int(since)) if since else None,
        "until": None if ticket else draw.held_until(fixture, club.now),
    }


def _state(table: ClubTable, ticket: Ticket | None, report: Report | None) -> str:
    if not table.open:
        return "closed"
    if table.key and report is None:
        return "offline"
    if ticket:
        return "called" if table.key and not ticket.begun else "playing"
    return "in use" if report and not report.free else "free"


def _table(club: Snapshot, table: ClubTable, report: Report | None) -> models.TableView:
    ticket = club.seated.get(table.id)
    return {
        "id": table.id,
        "name": table.name,
        "box": table.key is not None,
        "state": _state(table, ticket, report),
        "match": pairing(club, ticket.event, ticket.key) if ticket else None,
    }


def _uncalled(club: Snapshot, later: bool) -> Iterator[tuple[int, str]]:
    """Those that wait for their time, or else for a player; of a round robin, one each."""
    listed: set[int] = set()
    for number, draw in club.open_draws.items():
        for fixture in draw.due if is_awaited(draw, club.tonight) else ():
            match, playing = (number, fixture.key), people(*fixture.pair or ())
            awaited = playing if later else playing - club.here
            waits = match not in club.called and match not in club.claims
            if waits and awaited - listed and later == bool(draw.held_until(fixture, club.now)):
                listed |= playing
                yield match


def _offered(club: Snapshot) -> Iterator[tuple[int, str]]:
    """One for each player, beginning with those to which someone has said yes."""
    said = {(reply.event, reply.key): reply.yes for reply in club.replies}
    listed: set[int] = set()
    for offer in sorted(
        club.offers, key=lambda offer: (offer.event, offer.fixture.key) not in said
    ):
        match = offer.event, offer.fixture.key
        if said.get(match, True) and listed.isdisjoint(offer.pair):
            listed.update(offer.pair)
            yield match


def _holding_up(club: Snapshot) -> list[models.HoldUp]:
    """Those for which most are waiting first."""
    found = [
        (waiting, number, key)
        for number, draw in club.open_draws.items()
        if is_tonights(draw, club.tonight)
        for key, waiting in hold_ups(draw).items()
        if not (key and draw.held_until(draw.fixtures[key], club.now))
    ]
    return [
        {
            "event": number,
            "event_name": club.draws[number].plan.name,
            "match": pairing(club, number, key) if key else None,
            "waiting": waiting,
        }
        for waiting, number, key in sorted(found, key=lambda each: -each[0])[:_MOST_HOLD_UPS]
    ]


def _pairings(club: Snapshot, matches: Iterable[tuple[int, str]]) -> list[models.Pairing]:
    return [pairing(club, *match) for match in islice(matches, _MOST_WAITING)]


def overview(
    club: Snapshot, reports: Mapping[int, Report], revision: str, network: models.Network
) -> models.Overview:
    waiting = [(t.event, t.key) for t in club.calls if t.table == NO_TABLE]
    waiting += [(match.event, match.fixture.key) for match in club.queue]
    playing = {ticket.event for ticket in club.calls}
    tables = sorted(club.tables.values(), key=lambda table: table.id)
    reported = (match for match in club.claims if match not in club.called)
    return {
        "name": club.badge.name,
        "colour": club.badge.colour,
        "events": [
            {
                "id": number,
                "name": draw.plan.name,
                "date": str(draw.plan.date),
                "finished": number not in club.open_draws,
                "format": draw.plan.format,
                "tonight": number in playing
                or draw.last_played in club.tonight
                or is_tonights(draw, club.tonight),
            }
            for number, draw in reversed([*club.draws.items()])
        ],
        "tables": [_table(club, table, reports.get(table.id)) for table in tables],
        "next": _pairings(club, waiting),
        "put_off": [
            pairing(club, number, key) | {"put_off": True}
            for number, draw in club.open_draws.items()
            for key in draw.event.put_off
            if key in draw.fixtures and draw.fixtures[key].is_due
        ],
        "held": _pairings(club, chain(reported, _uncalled(club, later=False))),
        "later": _pairings(club, _uncalled(club, later=True)),
        "offered": _pairings(club, _offered(club)),
        "holding_up": _holding_up(club),
        "here": club.here_by_name,
        "today": club.today,
        "notes": len(club.notes),
        "revision": revision,
        "network": network,
    }


def notes(club: Snapshot) -> list[models.NoteView]:
    disputed = {claim.note: match for match, claim in club.claims.items()}
    reported = {frozenset((c.winner, c.loser)): match for match, c in club.claims.items()}
    guesses = (note for note in club.notes if note.kind == "guess")
    disputed |= {
        n.id: reported[pair] for n in guesses if (pair := frozenset(n.players)) in reported
    }
    return [
        {
            "id": note.id,
            "kind": note.kind,
            "text": note.text,
            "ticket": note.ticket,
            "match": pairing(club, *disputed[note.id]) if note.id in disputed else None,
        }
        for note in club.notes
    ]
