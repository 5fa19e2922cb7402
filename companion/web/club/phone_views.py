"""What one member's phone shows: above all, where to go or whom they are waiting for."""

from __future__ import annotations

from typing import Literal

from companion.club.server.presence import is_awaited, takes_entries
from companion.club.server.rows import THE_BOX
from companion.club.server.snapshot import Snapshot
from companion.club.tournament.draw import Draw
from companion.club.tournament.event import OPEN, Fixture
from companion.club.tournament.teams import people
from companion.web.club import models
from companion.web.club.floor_views import pairing
from companion.web.club.words import time_words


def _entrant(draw: Draw, member: int) -> int | None:
    """The member, or their team."""
    if not draw.plan.doubles:
        return member if member in draw.event.entrants else None
    return next((team for team in draw.event.entrants if member in people(team)), None)


def _offer(
    club: Snapshot, member: int, number: int, key: str
) -> Literal["open", "invited", "accepted", "declined"] | None:
    if (number, key) not in club.offered:
        return None
    said = {r.member: r.yes for r in club.replies if (r.event, r.key) == (number, key)}
    if not all(said.values()):
        return "declined"
    return "accepted" if member in said else "invited" if said else "open"


def _match(club: Snapshot, member: int, number: int, fixture: Fixture) -> models.OwnMatch:
    claim, ticket = club.claims.get((number, fixture.key)), club.called.get((number, fixture.key))
    table = club.tables.get(ticket.table) if ticket else None
    return {
        **pairing(club, number, fixture.key),
        "put_off": fixture.key in club.draws[number].event.put_off,
        "offer": _offer(club, member, number, fixture.key),
        "date": club.draws[number].plan.date,
        "opponent": club.names[sum(fixture.pair or ()) - member],
        "at_box": bool(table and table.key),
        "claim": {
            "mine": claim.member == member,
            "won": claim.winner == member,
            "points": claim.points,
            "disputed": bool(claim.note),
            "guessed": claim.member == THE_BOX,
        }
        if claim
        else None,
    }


def _matches(club: Snapshot, member: int) -> list[models.OwnMatch]:
    queued = {(match.event, match.fixture.key) for match in club.queue}

    def urgency(match: models.OwnMatch) -> tuple[bool, ...]:
        draw, waits = club.draws[match["event"]], (match["event"], match["key"]) in queued
        offer = (match["offer"] == state for state in ("invited", "accepted", "open"))
        pressing = match["called"], waits, bool(match["claim"]), is_awaited(draw, club.tonight)
        return *pressing, *offer, not match["away"]

    found = (
        _match(club, own, number, fixture)
        for number, draw in club.open_draws.items()
        if (own := _entrant(draw, member))
        for fixture in draw.fixtures.values()
        if fixture.is_due and own in fixture.players
    )
    return sorted(found, key=urgency, reverse=True)


def _awaited(club: Snapshot, draw: Draw, member: int) -> str:
    """For someone who is still in an event, and has no opponent yet."""

    def both(fixture: Fixture) -> str:
        return " v ".join(club.names[player] for player in fixture.pair or ())

    if not draw.event.places:
        return "Waiting for the draw"
    own = (f for f in draw.fixtures.values() if f.winner is None and member in f.players)
    for source in (s for fixture in own for s in fixture.sources if s.player is None and s.key):
        while (earlier := draw.fixtures[source.key]).is_bye:
            source = next(s for s in earlier.sources if s.player is None)
            if not source.key:
                return f"Waiting for the {source.place}"
        who = both(earlier) or f"the {draw.title(earlier).lower()}"
        return f"Waiting for the {'loser' if source.lost else 'winner'} of {who}"
    due = [fixture for fixture in draw.fixtures.values() if fixture.is_due]
    if draw.plan.lives:
        return "Waiting for an opponent to come free"
    if OPEN in draw.event.places:
        return "Waiting for a re-entry"
    return (
        f"Waiting for {both(due[0])}" if len(due) == 1 else f"Waiting for {len(due)} matches to end"
    )


def _state_of(club: Snapshot, match: models.OwnMatch) -> str | None:
    """None for a match that nobody is waiting for, as most of a league's."""
    draw, opponent, claim = club.draws[match["event"]], match["opponent"], match["claim"]
    against = f"against {opponent}, to {match['length']}"
    if any(start := match["head_start"]):
        against += ", from {}\u2013{}".format(*start[:: -1 if match["names"][0] == opponent else 1])
    if claim and claim["disputed"]:
        return "Waiting for the director"
    if claim:
        return f"Waiting for {opponent} to confirm" if claim["mine"] else "Is this result right?"
    ticket = club.called.get((match["event"], match["key"]))
    if ticket and (ticket.table in club.tables or not club.tables):
        return f"{club.tables[ticket.table].name if club.tables else 'Any board'}, {against}"
    if ticket or any(
        (w.event, w.fixture.key) == (match["event"], match["key"]) for w in club.queue
    ):
        return f"Waiting for a table, {against}"
    if match["offer"] == "accepted":
        return f"Waiting for {opponent} to say yes"
    if match["offer"] in ("open", "invited"):
        return f"Play {opponent} now?"
    if not is_awaited(draw, club.tonight):
        return None
    if until := match["until"]:
        return f"At {time_words(until, club.today)}, {against}"
    if match.get("put_off"):
        return f"Your match with {opponent} is put off"
    return f"Waiting for {opponent}, who {'is not here' if match['away'] else 'has another match'}"


def _headline(club: Snapshot, member: int, matches: list[models.OwnMatch]) -> tuple[str, str]:
    if member not in club.here and not (matches and matches[0]["called"]):
        return "You are not checked in", "Only those who are here are called to play."
    if matches and (state := _state_of(club, matches[0])):
        return state, f"{matches[0]['event_name']} · {matches[0]['title']}"
    own = [(draw, entrant) for draw in club.tonights_draws if (entrant := _entrant(draw, member))]
    for draw, entrant in own:
        if entrant in draw.still_in:
            return _awaited(club, draw, entrant), draw.plan.name
    won = [f"{t} of {d.plan.name}" for d, me in own for t, p in d.honours.items() if p == me]
    won += (f"Joint winner of {d.plan.name}" for d, entrant in own if entrant in d.joint_winners)
    return "No match for you now", " · ".join(won).replace(
        "Consolation of", "Consolation winner of"
    )


def own_page(club: Snapshot, member: int) -> models.OwnPage:
    matches = _matches(club, member)
    headline, detail = _headline(club, member, matches)
    others = [player for player in club.here_by_name if player != member]
    return {
        "id": member,
        "name": club.names[member],
        "here": member in club.here,
        "headline": headline,
        "detail": detail,
        "matches": matches,
        "entries": [
            {"id": number, "name": draw.plan.name, "entered": member in draw.event.entrants}
            for number, draw in club.open_draws.items()
            if takes_entries(draw, club.tonight)
        ],
        "invitations": [
            {"id": other, "name": club.names[other], "length": i.length, "mine": i.member == member}
            for i in club.invitations
            for other in {i.member, i.opponent} - {member}
            if member in (i.member, i.opponent)
        ],
        "opponents": [{"id": player, "name": club.names[player]} for player in others],
        "events": [
            {"id": number, "name": draw.plan.name}
            for number, draw in club.open_draws.items()
            if not draw.is_friendly and draw.event.places and _entrant(draw, member)
        ],
    }
