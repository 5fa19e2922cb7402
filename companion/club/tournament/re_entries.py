"""Buying a loss back. Each act returns a new event, or raises ClubError.

In a knock-out the player takes a free place in round one, and not the one in the consolation.
In a Swiss with lives, a player who is out comes back with one.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from companion.club.tournament.acts import advanced, without_meetings_of
from companion.club.tournament.draw import Draw
from companion.club.tournament.entries import gentlest, into_free_places, upsets, vacated
from companion.club.tournament.event import OPEN, Event
from companion.club.tournament.plan import EventFormat, Flight
from companion.errors import ClubError


def _has_room(draw: Draw) -> bool:
    """The places that were kept; or where none were, a bye from which nobody has played on."""
    if draw.plan.re_entries:
        return OPEN in draw.event.places
    main = [fixture for fixture in draw.fixtures.values() if fixture.flight is Flight.MAIN]
    used = {source.key for fixture in main if fixture.outcome for source in fixture.sources}
    return any(f.round == 1 and f.is_bye and f.key not in used for f in main)


def may_re_enter(draw: Draw) -> dict[int, str]:
    """Those who are out, each with the key of the match that they would buy back."""
    event, fixtures = draw.event, draw.fixtures.values()
    room = draw.plan.format is EventFormat.KNOCKOUT and _has_room(draw)
    if draw.finished or not (room or draw.plan.lives):
        return {}
    played_on = (
        p for f in fixtures if f.outcome and f.flight is not Flight.MAIN for p in f.players
    )
    barred = {*event.withdrawn, *(draw.still_in if draw.plan.lives else played_on)}
    lost = ((f.loser, f.key) for f in fixtures if f.flight is Flight.MAIN and f.loser)
    return {p: key for p, key in lost if p not in barred and (p, key) not in event.re_entries}


def re_entered(event: Event, player: int, begun: Collection[str], seated: Collection[str]) -> Event:
    if (lost := may_re_enter(before := Draw(event)).get(player)) is None:
        raise ClubError("a re-entry needs a free place, and a player who has just gone out")
    again = replace(event, re_entries=(*event.re_entries, (player, lost)))
    if event.plan.lives:
        return advanced(again)
    refusal = "no place is left for a re-entry, or the consolation has gone on too far"
    return gentlest(before, into_free_places(again, player), begun, seated, refusal)


def taken_back(event: Event, player: int, begun: Collection[str]) -> Event:
    """Their latest re-entry."""
    if not (own := [entry for entry in event.re_entries if entry[0] == player]):
        raise ClubError("that player has not re-entered")
    before = Draw(event)
    after = replace(event, re_entries=tuple(e for e in event.re_entries if e != own[-1]))
    if event.plan.lives:
        after = without_meetings_of(after, [player], begun)
        *_, latest = (meeting for meeting in after.meetings if player in meeting[1:])
        ways = [advanced(after)] * (latest.key == own[-1][1])
    else:
        places = (at for at, holder in enumerate(event.places) if holder == player)
        ways = [replace(after, places=vacated(event, at)) for at in places]
    for way in ways:
        if not upsets(before, way, begun):
            return way
    raise ClubError("that would undo a match that has been played or has begun")
