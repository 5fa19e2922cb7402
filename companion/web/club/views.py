"""The club as the pages want it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict
from itertools import islice
from typing import cast

from companion.club.messages import Report
from companion.club.server import history, members, seating
from companion.club.server.store import ClubTable, Store, Ticket
from companion.club.tournament.draw import Draw
from companion.club.tournament.event import Fixture
from companion.web.club import models

_MOST_WAITING = 64


def _pairing(number: int, draw: Draw, fixture: Fixture, names: Mapping[int, str]) -> models.Pairing:
    return {
        "event": number,
        "event_name": draw.plan.name,
        "key": fixture.key,
        "title": draw.title(fixture),
        "players": fixture.players,
        "names": [names[player] for player in fixture.players if player],
        "length": draw.terms(fixture).length,
    }


def _state(table: ClubTable, ticket: Ticket | None, report: Report | None) -> str:
    if not table.open:
        return "closed"
    if table.key and report is None:
        return "offline"
    if ticket:
        return "called" if table.key and not ticket.begun else "playing"
    return "in use" if report and not report.free else "free"


def overview(
    store: Store, seated: Mapping[int, Ticket], reports: Mapping[int, Report], revision: str
) -> models.Overview:
    names, draws = store.names(), store.draws(finished_too=False)
    tables: list[models.TableView] = []
    for table in store.tables().values():
        match = None
        if ticket := seated.get(table.id):
            draw = draws[ticket.event]
            match = _pairing(ticket.event, draw, draw.fixtures[ticket.key], names)
            match["length"] = ticket.length
        state = _state(table, ticket, reports.get(table.id))
        box = table.key is not None
        tables.append(
            {"id": table.id, "name": table.name, "box": box, "state": state, "match": match}
        )
    waiting = islice(seating.queue(store, seated), _MOST_WAITING)
    return {
        "events": [
            {"id": number, "name": name, "date": date, "finished": bool(finished)}
            for number, name, date, finished in store.event_list()
        ],
        "tables": tables,
        "next": [_pairing(w.event, w.draw, w.fixture, names) for w in waiting],
        "put_off": [
            _pairing(number, draw, fixture, names) | {"put_off": True}
            for number, draw in draws.items()
            for fixture in map(draw.fixtures.get, draw.event.put_off)
            if fixture and fixture.is_due
        ],
        "notes": len(store.notes()),
        "revision": revision,
    }


def _fixture(
    draw: Draw, fixture: Fixture, ticket: Ticket | None, record: str | None
) -> models.FixtureView:
    outcome, length = fixture.outcome, ticket.length if ticket else draw.terms(fixture).length
    return {
        "key": fixture.key,
        "flight": fixture.flight,
        "round": fixture.round,
        "round_name": draw.round_name(fixture),
        "title": draw.title(fixture),
        "players": fixture.players,
        "sources": [{"key": source.key, "lost": source.lost} for source in fixture.sources],
        "winner": fixture.winner,
        "score": outcome.score if outcome else None,
        "how": fixture.how,
        "put_off": fixture.key in draw.event.put_off,
        "length": outcome.length if outcome else length,
        "record": record,
    }


def event(store: Store, number: int) -> models.EventView:
    draw, names, records = store.draw(number), store.names(), store.recorded(number)
    seated = {t.key: t for t in seating.in_force(store).values() if t.event == number}
    return {
        "id": number,
        "plan": draw.plan,
        "names": {player: names[player] for player in draw.event.entrants},
        "withdrawn": draw.event.withdrawn,
        "drawn": bool(draw.event.places),
        "finished": draw.finished,
        "ended": draw.event.ended,
        "rounds": draw.event.swiss_rounds if draw.event.pairings else None,
        "winner": draw.winner,
        "honours": draw.honours,
        "standings": draw.standings,
        "fixtures": [
            _fixture(draw, f, seated.get(f.key), records.get((f.key, frozenset(f.pair or ()))))
            for f in draw.fixtures.values()
        ],
        "set_aside": [
            cast(models.SetAside, asdict(played.outcome) | {"record": played.record})
            for played in history.results(store, number, draw)
            if played.title is None
        ],
    }


def member_list(store: Store) -> list[models.MemberView]:
    ratings = members.ratings(store)
    return [
        {
            "id": number,
            "name": name,
            "rating": round(ratings[number].points, 2),
            "experience": ratings[number].experience,
        }
        for number, name in sorted(store.names().items(), key=lambda item: item[1].casefold())
    ]


def player(store: Store, number: int) -> models.PlayerView:
    member, names = members.member(store, number), store.names()
    ratings = members.rating_histories(store)[number]
    matches: dict[int, models.PlayerMatch] = {}
    for event_number, draw in store.draws().items():
        if number not in draw.event.entrants:
            continue
        for played in history.results(store, event_number, draw):
            outcome = played.outcome
            if number in (outcome.winner, outcome.loser):
                opponent, after = (
                    outcome.winner + outcome.loser - number,
                    ratings.get(outcome.order),
                )
                matches[outcome.order] = {
                    "event": event_number,
                    "event_name": draw.plan.name,
                    "date": str(draw.plan.date),
                    "title": played.title,
                    "opponent": opponent,
                    "opponent_name": names[opponent],
                    "won": outcome.winner == number,
                    "score": outcome.score,
                    "length": outcome.length,
                    "forfeit": outcome.forfeit,
                    "rating": round(after.points, 2) if after else None,
                    "record": played.record,
                }
    now = ratings[max(ratings)]
    return {
        "id": number,
        "name": member.name,
        "first": {"rating": member.first.points, "experience": member.first.experience},
        "rating": round(now.points, 2),
        "experience": now.experience,
        "matches": [matches[order] for order in sorted(matches)],
    }


def season(store: Store, name: str | None) -> models.Season:
    """With no name, that of the newest event."""
    draws, names = list(store.draws().values()), store.names()
    seasons = list(dict.fromkeys(draw.plan.season_name for draw in reversed(draws)))
    name = name or next(iter(seasons), "")
    rows = history.season_table([draw for draw in draws if draw.plan.season_name == name])
    table = [cast(models.SeasonPlace, asdict(row) | {"name": names[row.player]}) for row in rows]
    return {"season": name, "seasons": seasons, "table": table}
