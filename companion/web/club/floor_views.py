"""Who is playing where, and who is waiting, as the pages want it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import islice

from companion.club.messages import Report
from companion.club.server.presence import is_tonights
from companion.club.server.rows import NO_TABLE, ClubTable, Ticket
from companion.club.server.snapshot import Snapshot
from companion.club.tournament.consequences import describe_outcome
from companion.web.club import models

_MOST_WAITING = 256


def pairing(club: Snapshot, number: int, key: str) -> models.Pairing:
    draw, claim = club.draws[number], club.claims.get((number, key))
    fixture, ticket = draw.fixtures[key], club.called.get((number, key))
    players = fixture.pair or ()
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
        "away": [club.names[player] for player in players if player not in club.here],
        "reported": describe_outcome(claim.outcome, club.names) if claim else None,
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


def _held(club: Snapshot) -> Iterator[tuple[int, str]]:
    """A league is not waiting for anyone, and of a round robin only one match each is listed."""
    yield from (match for match in club.claims if match not in club.called)
    listed: set[int] = set()
    for number, draw in club.open_draws.items():
        for fixture in draw.due if is_tonights(draw, club.tonight) or draw.is_friendly else ():
            match, pair = (number, fixture.key), {*(fixture.pair or ())}
            if match not in club.called and match not in club.claims and pair - club.here - listed:
                listed |= pair
                yield match


def overview(club: Snapshot, reports: Mapping[int, Report], revision: str) -> models.Overview:
    waiting = [(t.event, t.key) for t in club.calls if t.table == NO_TABLE]
    waiting += [(match.event, match.fixture.key) for match in club.queue]
    playing = {ticket.event for ticket in club.calls}
    tables = sorted(club.tables.values(), key=lambda table: table.id)
    return {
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
        "next": [pairing(club, *match) for match in waiting[:_MOST_WAITING]],
        "put_off": [
            pairing(club, number, key) | {"put_off": True}
            for number, draw in club.open_draws.items()
            for key in draw.event.put_off
            if key in draw.fixtures and draw.fixtures[key].is_due
        ],
        "held": [pairing(club, *match) for match in islice(_held(club), _MOST_WAITING)],
        "here": club.here_by_name,
        "today": club.today,
        "notes": len(club.notes),
        "revision": revision,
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
