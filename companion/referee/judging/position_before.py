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


def contradicted(sighting: Sighting, before: Position) -> set[int]:
    """The points that the last turn's picture did not show as the record has them."""
    places = sighting.reading.places
    return {
        place
        for seat, side in zip(sighting.seatings, (before.mover, before.opponent), strict=True)
        for place, count in zip(seat.places[:-1], side[1:BAR], strict=True)
        if (earlier := places[place].earlier) is None or earlier[seat.colour] != count
    }


def waiting_to_enter(before: Position, roll: Roll) -> Position | None:
    """With a checker on the bar that seemed borne off too early, if it then cannot move."""
    if not (before.mover[OFF] and any(before.mover[HOME + 1 :])):
        return None
    side = tuple(count + (p == BAR) - (p == OFF) for p, count in enumerate(before.mover))
    waiting = Position(side, before.opponent)
    return waiting if waiting in legal_results(waiting, roll) else None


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
