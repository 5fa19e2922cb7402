"""Readings from an eye that never errs, for play that needs no pictures."""

from __future__ import annotations

from companion.referee.reading import BAR_PLACE, Place, Reading, Seating
from companion.rules.position import BAR, Position


def reading_of(position: Position, seating: Seating, before: Position | None = None) -> Reading:
    """With `before`, as the service gives it: compared with the last view, which showed that."""

    def counts(shown: Position) -> list[list[int]]:
        places = [[0, 0] for _ in range(BAR_PLACE + 1)]
        for seat, side in (seating, shown.mover), (seating.swapped(), shown.opponent):
            for point in range(1, BAR + 1):
                places[seat.place(point)][seat.colour] = side[point]
        return places

    def place(seen: list[int], was: list[int]) -> Place:
        chances = (1.0,) * seen[0], (1.0,) * seen[1]
        return Place(chances, False, seen == was, True) if before else Place(chances)

    return Reading(tuple(map(place, counts(position), counts(before or position))))
