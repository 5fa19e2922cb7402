"""A league match is offered to two who are free, and is called once both have said yes."""

from __future__ import annotations

from collections.abc import Collection

from companion.club.server import seating
from companion.club.server.rows import Reply
from companion.club.server.store import Store
from companion.club.tournament.plan import EventFormat
from companion.club.tournament.teams import people
from companion.errors import ClubError, NotYoursError


def reply(store: Store, member: int | None, event: int, key: str, yes: bool) -> None:
    """With no member, the director answers for both. A no also ends a call that has not begun."""
    draw = store.draw(event)
    fixture = draw.fixtures.get(key)
    if not (draw.plan.format is EventFormat.LEAGUE and fixture and draw.is_wanted(fixture)):
        raise ClubError("there is no such league match to play")
    pair = fixture.pair or ()
    if not (sides := [side for side in pair if member is None or member in people(side)]):
        raise NotYoursError("that is not your match")
    if yes and (away := people(*pair) - store.here()):
        raise ClubError(f"{store.names()[min(away)]} is not checked in")
    call = next((t for t in seating.in_force(store) if (t.event, t.key) == (event, key)), None)
    if call and not yes:
        if call.begun:
            raise ClubError("that match has begun: ask the director")
        store.release(call.id)
    for earlier in store.replies():  # whatever was said before, the other side is asked afresh
        if (earlier.event, earlier.key) == (event, key) and not (yes and earlier.yes):
            store.remove_reply(earlier)
    for side in sides:
        store.put_reply(Reply(event, key, side, yes))


def give_way(store: Store, members: Collection[int]) -> None:
    """They have agreed to play something else, so a league match that has no table waits."""
    for earlier in store.replies():
        if earlier.yes and people(earlier.member).intersection(members):
            store.remove_reply(earlier)


def drop_lapsed(store: Store) -> None:
    for earlier in store.replies():
        draw = store.draws().get(earlier.event)
        fixture = draw.fixtures.get(earlier.key) if draw else None
        if not (fixture and store.here() >= people(*fixture.pair or ())):
            store.remove_reply(earlier)
