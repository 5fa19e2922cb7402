"""An event as the pages, the printout and the exports want it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict
from typing import cast

from companion.club.names import shortened
from companion.club.server.snapshot import Snapshot
from companion.club.tournament.draw import Draw
from companion.club.tournament.event import OPEN, Fixture
from companion.club.tournament.formats import groups
from companion.club.tournament.plan import EventFormat
from companion.club.tournament.re_entries import may_re_enter
from companion.club.tournament.teams import people
from companion.web.club import models
from companion.web.club.words import date_words

_LETTERS = 15  # that fit a line of the bracket
_FORMATS = {
    EventFormat.KNOCKOUT: "Knock-out",
    EventFormat.DOUBLE: "Double elimination",
    EventFormat.SWISS: "Swiss",
    EventFormat.ROUND_ROBIN: "Round robin",
    EventFormat.LEAGUE: "League",
    EventFormat.GROUPS: "Groups and a knock-out",
    EventFormat.FRIENDLY: "Rated",
}


def _told(fixture: Fixture, unplayed: bool, names: Mapping[int, str]) -> str:
    if fixture.winner and fixture.is_bye:
        return f"{names[fixture.winner]} has a bye"
    if not (fixture.winner and fixture.loser):
        both = " v ".join(names[player] if player else "?" for player in fixture.players)
        return both + (": both left" if fixture.how == "void" else ": not played" * unplayed)
    winner, loser = names[fixture.winner], names[fixture.loser]
    if not fixture.was_played:
        return f"{loser} ({fixture.how}) lost to {winner}"
    score = fixture.outcome.score if fixture.outcome else None
    return f"{winner} beat {loser}" + (" {}\u2013{}".format(*score) if score else "")


def length_of(club: Snapshot, number: int, fixture: Fixture) -> int:
    called = club.called.get((number, fixture.key))
    return (fixture.outcome or called or club.draws[number].terms(fixture)).length


def _fixture(club: Snapshot, number: int, fixture: Fixture) -> models.FixtureView:
    draw, outcome, key = club.draws[number], fixture.outcome, fixture.key
    unplayed = draw.event.ended and fixture.winner is None and not fixture.is_bye
    return {
        "key": key,
        "flight": fixture.flight,
        "round": fixture.round,
        "round_name": draw.round_name(fixture),
        "title": draw.title(fixture),
        "players": fixture.players,
        "sources": [{"key": s.key, "lost": s.lost, "place": s.place} for s in fixture.sources],
        "winner": fixture.winner,
        "score": outcome.score if outcome else None,
        "how": fixture.how,
        "put_off": key in draw.event.put_off,
        "length": length_of(club, number, fixture),
        "record": club.record(number, key, fixture.pair),
        "group": fixture.group,
        "given_by": fixture.loser if fixture.how in ("forfeit", "walkover") else None,
        "unplayed": unplayed,
        "date": draw.date_of(outcome) if outcome else None,
        "told": _told(fixture, unplayed, club.names),
        "head_start": draw.head_start(fixture),
        "start": draw.start(fixture),
    }


def _summary(draw: Draw, fixtures: list[models.FixtureView]) -> str:
    """Its lengths are those that its matches had, or will have."""
    event, plan = draw.event, draw.plan
    real = (f for f in fixtures if f["how"] == "played" or not (f["how"] or f["unplayed"]))
    *others, last = sorted({f["length"] for f in real if 0 not in f["players"]}) or [
        plan.terms.length
    ]
    facts = [_FORMATS[plan.format], *["doubles"] * plan.doubles]
    if plan.lives:
        facts.append(f"{plan.lives} lives" if plan.lives > 1 else "1 life")
    if event.pairings:
        short = draw.finished and len(event.pairings) < event.swiss_rounds
        plural = "s" * (event.swiss_rounds > 1)
        facts.append(f"{len(event.pairings)} of " * short + f"{event.swiss_rounds} round{plural}")
    facts += [
        "to " + f"{', '.join(map(str, others))} and " * bool(others) + str(last),
        " to ".join(map(date_words, sorted({plan.date, plan.last_day}))),
        *["unrated"] * (not plan.is_rated),
    ]
    if event.places and not draw.is_friendly:
        facts.append(f"{'seeded ' * plan.seeded}draw {plan.seed}{', edited' * event.edited}")
    facts += ["ended early"] * event.ended
    if event.evened and event.pairings and any(fixture["unplayed"] for fixture in fixtures):
        facts.append(f"only the losses of round {len(event.pairings)} count")
    return " · ".join(facts)


def event(club: Snapshot, number: int) -> models.EventView:
    draw = club.draw(number)
    names = {player: club.names[player] for player in draw.event.entrants}
    fixtures = [_fixture(club, number, fixture) for fixture in draw.fixtures.values()]
    counted = {fixture.outcome for fixture in draw.fixtures.values()}
    titles = (groups.name(draw.plan, n) for n in range(1, len(draw.event.groups) + 1))
    return {
        "id": number,
        "plan": draw.plan,
        "names": names,
        "withdrawn": draw.event.withdrawn,
        "drawn": bool(draw.event.places) or draw.is_friendly,
        "finished": draw.finished,
        "ended": draw.event.ended,
        "rounds": draw.event.swiss_rounds if draw.event.pairings else None,
        "winner": draw.winner,
        "honours": draw.honours,
        "standings": draw.standings,
        "fixtures": fixtures,
        "set_aside": [
            cast(
                models.SetAside,
                asdict(o) | {"record": club.record(number, o.key, (o.winner, o.loser))},
            )
            for o in sorted(draw.event.outcomes, key=lambda outcome: outcome.order)
            if o not in counted
        ],
        "short_names": shortened(names, _LETTERS),
        "groups": [title[0].upper() + title[1:] for title in titles],
        "summary": _summary(draw, fixtures),
        "undo": club.last_acts.get(number),
        "joint_winners": draw.joint_winners,
        "places": [
            {"flight": flight, "first": first, "last": last, "players": players}
            for flight, placed in draw.places.items()
            for first, last, players in placed
        ],
        "still_in": sorted(draw.still_in),
        "people": sorted(people(*draw.event.entrants)),
        "people_in": sorted(people(*draw.still_in)),
        "re_entries": [player for player, _ in draw.event.re_entries],
        "may_re_enter": [*may_re_enter(draw)],
        "open_places": draw.event.places.count(OPEN),
    }
