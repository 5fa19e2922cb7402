"""What the position before a turn may have been, where the record of it is in doubt."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from companion.referee.judging.evidence import FULL_ROW
from companion.referee.judging.sighting import Sighting
from companion.referee.reading import BAR_PLACE, Seating
from companion.rules.plays import legal_results
from companion.rules.position import BAR, CHECKERS, HOME, OFF, Position, Roll, Side

_MISPLACED = 1, -1, 2, -2  # checkers more than the record has


def full_rows(sighting: Sighting, before: Position) -> set[int]:
    """The places where the record has room for a second layer."""
    sides = zip(sighting.seatings, (before.mover, before.opponent), strict=True)
    return {seat.place(p) for seat, side in sides for p in range(1, BAR) if side[p] >= FULL_ROW}


def _last_counts(sighting: Sighting, before: Position) -> Iterator[tuple[int, int, int | None]]:
    """Each side's points: the place, the record's count, and the last turn's picture's, if any."""
    for seat, side in zip(sighting.seatings, (before.mover, before.opponent), strict=True):
        for place, count in zip(seat.places[:-1], side[1:BAR], strict=True):
            earlier = sighting.reading.places[place].earlier
            yield place, count, None if earlier is None else earlier[seat.colour]


def contradicted(sighting: Sighting, before: Position) -> set[int]:
    """The points that the last turn's picture did not show as the record has them."""
    return {place for place, count, shown in _last_counts(sighting, before) if shown != count}


def unsighted(sighting: Sighting, before: Position) -> set[int]:
    """The short rows in which the record has a checker that the last turn's picture lacked."""
    return {
        place
        for place, count, shown in _last_counts(sighting, before)
        if shown is not None and shown < min(count, FULL_ROW)
    }


def waiting_to_enter(
    sighting: Sighting, before: Position, roll: Roll, doubtful: frozenset[int]
) -> Position | None:
    """With a checker that is out of sight on the bar instead, if it then cannot move.

    The record may have it on a doubtful point, or borne off too early.
    """
    own, shown = before.mover, sighting.visible[0]
    starts = [
        p for p in range(1, BAR) if shown[p] < own[p] and sighting.seating.place(p) in doubtful
    ]
    starts += [OFF] if doubtful and own[OFF] and any(own[HOME + 1 :]) else []
    waiting = (
        Position(tuple(n + (p == BAR) - (p == start) for p, n in enumerate(own)), before.opponent)
        for start in starts
    )
    return next((p for p in waiting if p in legal_results(p, roll)), None)


def _other_sides(
    side: Side, seat: Seating, tried: frozenset[int], mistakable: frozenset[int]
) -> Iterator[Side]:
    points = [p for p in range(1, BAR + 1) if seat.place(p) in tried]
    others = [OFF, *(p for p in range(1, BAR + 1) if seat.place(p) in mistakable)]
    for point, other, more in product(points, others, _MISPLACED):
        found = tuple(n + more * ((p == point) - (p == other)) for p, n in enumerate(side))
        if min(found) >= 0 and found[OFF] < CHECKERS:
            yield found


def other_positions(
    sighting: Sighting,
    before: Position,
    seen: Position,
    tried: frozenset[int],
    doubtful: frozenset[int],
) -> list[Position]:
    """With a checker or two carried between a `tried` place and one where they could be mistaken.

    The opponent's checkers may also have stood as they are `seen` now, if only such places differ.
    """
    own, other = sighting.seatings
    mistakable = doubtful | full_rows(sighting, before) | {BAR_PLACE}
    moved = sighting.differing(before, Position(before.mover, seen.opponent))
    opponents = [
        before.opponent,
        *([seen.opponent] if moved & tried and moved <= mistakable else []),
    ]
    found = {
        *product((before.mover, *_other_sides(before.mover, own, tried, mistakable)), opponents),
        *product([before.mover], _other_sides(before.opponent, other, tried, mistakable)),
    }
    positions = (Position(*sides) for sides in sorted(found))
    return [p for p in positions if p != before and not p.shared_points()]
