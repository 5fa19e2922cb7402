"""Recognising the start position, in any of its four arrangements."""

from __future__ import annotations

from dataclasses import dataclass

from companion.referee.judging.evidence import visible
from companion.referee.judging.sighting import difference, read_position
from companion.referee.reading import Reading, Seating
from companion.rules.position import BAR, START, Position


@dataclass(frozen=True)
class SetUp:
    """`problem` is None for the start position. `near` is false if it is not even an attempt."""

    light_home_corner: int
    problem: str | None = None
    near: bool = True


def _named(point: int) -> str:
    return "bar" if point == BAR else f"{point} point"


def misplaced(reading: Reading, seating: Seating, position: Position) -> int:
    """Checkers more or fewer than the position has, summed over the points."""
    sides = (seating, position.mover), (seating.swapped(), position.opponent)
    return sum(difference(visible(reading, seat), side) for seat, side in sides)


def check_set_up(reading: Reading) -> SetUp:
    wrong_by, corner = min((misplaced(reading, Seating(c), START), c) for c in range(4))
    light = Seating(corner)
    if wrong_by > 20:
        return SetUp(corner, "Set up the start position", near=False)
    if wrong_by <= 2 and read_position(reading, light)[0] == START:
        return SetUp(corner)
    # Name a point that lacks checkers before one that has too many: it says where they go.
    wrong = [
        (seen > due, f"{seat.colour.name.title()}'s {_named(point)} has {seen}, needs {due}")
        for seat in (light, light.swapped())
        for point, (seen, due) in enumerate(zip(visible(reading, seat), START.mover, strict=True))
        if seen != due
    ]
    return SetUp(corner, min(wrong)[1] if wrong else "Straighten the checkers")
