"""Editing a draw: two players change places."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from companion.club.tournament.draw import Draw
from companion.club.tournament.entries import upsets
from companion.club.tournament.event import Event, Meeting
from companion.errors import ClubError


def swapped(event: Event, one: int, other: int, begun: Collection[str]) -> Event:
    """In a Swiss, they change opponents in the matches that they have next."""
    if one == other or not {one, other} <= {*event.places} & {*event.entrants}:
        raise ClubError("choose two different players of the draw")
    if max(map(event.places.count, (one, other))) > 1:
        raise ClubError("someone who has re-entered keeps their place")
    before, exchange = Draw(event), {one: other, other: one}

    def turned(players: Iterable[int]) -> tuple[int, ...]:
        return tuple(exchange.get(player, player) for player in players)

    if event.meetings:
        due = {key for key, fixture in before.fixtures.items() if fixture.is_due}
        rounds = {p: m.round for m in event.meetings if m.key in due for p in m[1:]}
        if one not in rounds or rounds[one] != rounds.get(other):
            raise ClubError("both must have a match to play, in the same round")
        meetings = (Meeting(m.round, *turned(m[1:])) if m.key in due else m for m in event.meetings)
        after = replace(event, meetings=tuple(meetings))
    elif event.pairings:
        *earlier, pairs = event.pairings
        newest = tuple((first, second) for first, second in map(turned, pairs))
        after = replace(event, pairings=(*earlier, newest))
    else:
        after = replace(event, places=turned(event.places), groups=(*map(turned, event.groups),))
    if upsets(before, after, begun):
        raise ClubError("that would undo a match that has been played or has begun")
    return replace(after, edited=True, penalties=(*_following(after),))


def _following(event: Event) -> Iterator[tuple[str, int, int]]:
    """A penalty goes with the late player to their new match."""
    fixtures = Draw(event).fixtures
    to_play = (fixture for fixture in reversed(fixtures.values()) if fixture.winner is None)
    coming = {player: fixture.key for fixture in to_play for player in fixture.players}
    for key, late, points in event.penalties:
        stays = key in fixtures and late in fixtures[key].players
        yield key if stays else coming.get(late, key), late, points
