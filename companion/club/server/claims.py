"""Results that players report. One counts when the opponent agrees; a dispute is the director's."""

from __future__ import annotations

import datetime
import secrets
from dataclasses import replace

from companion.club.server.event_editor import EventEditor
from companion.club.server.rows import THE_BOX, Claim
from companion.club.server.store import Store
from companion.club.tournament.consequences import describe_outcome
from companion.club.tournament.event import Pair
from companion.club.tournament.teams import people
from companion.errors import ClubError, NotYoursError


def _sides(store: Store, member: int, event: int, key: str) -> Pair:
    """The member, or their team; and the opponent."""
    draw = store.draw(event)
    fixture = draw.fixtures.get(key)
    if not (fixture and fixture.pair and member in people(*fixture.pair)):
        raise NotYoursError("that is not your match")
    if not fixture.is_due or draw.event.ended:
        raise ClubError("that match is settled already: tell the director if it is wrong")
    return fixture.pair if member in people(fixture.pair[0]) else fixture.pair[::-1]


def report(
    store: Store,
    member: int,
    event: int,
    key: str,
    won: bool,
    points: int | None,
    date: datetime.date | None = None,
) -> None:
    """The second of two reports confirms the first, or else disputes it."""
    side, opponent = _sides(store, member, event, key)
    pair = (side, opponent) if won else (opponent, side)
    editor, held = EventEditor(store, event), store.claims().get((event, key))
    length = held.length if held else editor.length(key, pair)
    if points is not None and points >= length:
        raise ClubError(f"the loser of a match to {length} has at most {length - 1} points")
    if points is not None:
        editor.check_score(key, pair[1], points)
    day = editor.date(key, pair, date).toordinal()
    claim = Claim(event, key, side, *pair, length, points, day=day)
    if held is None or held.member in (side, THE_BOX):
        if held:
            store.remove_claim(held)
        store.put_claim(claim)
    elif held.winner == claim.winner and (None in (points, held.points) or points == held.points):
        editor.agreed_result((claim if held.points is None else held).outcome)
    else:
        _send_to_director(store, held, f"that {describe_outcome(claim.outcome, store.names())}")


def object_to(store: Store, member: int, event: int, key: str) -> None:
    """Takes back one's own report, or disputes the opponent's."""
    side, _ = _sides(store, member, event, key)
    if (held := store.claims().get((event, key))) is None or held.member == THE_BOX:
        raise ClubError("nobody has reported that match")
    if held.member == side:
        store.remove_claim(held)
    else:
        _send_to_director(store, held, "that this is wrong")


def _send_to_director(store: Store, held: Claim, objection: str) -> None:
    names, draw = store.names(), store.draw(held.event)
    objector = held.winner + held.loser - held.member
    text = (
        f"{draw.full_title(draw.fixtures[held.key])}: {names[held.member]} says that "
        f"{describe_outcome(held.outcome, names)}, and {names[objector]} says {objection}."
    )
    store.remove_claim(held)
    store.put_claim(replace(held, note=store.add_note(secrets.token_hex(8), "dispute", text)))


def drop_settled(store: Store) -> None:
    """Those whose match has a result or has gone, and those that the director has dismissed."""
    for claim in store.claims().values():
        draw = store.draws().get(claim.event)
        fixture = draw.fixtures.get(claim.key) if draw and not draw.event.ended else None
        due = fixture and fixture.is_due and fixture.is_between((claim.winner, claim.loser))
        if not due or (claim.note and all(note.id != claim.note for note in store.notes())):
            store.remove_claim(claim)
