"""Recognising the start position, in any of its four arrangements."""

from __future__ import annotations

from dataclasses import dataclass

from companion.referee.judging.evidence import visible
from companion.referee.judging.sighting import difference, read_position
from companion.referee.reading import Reading, Seating
from companion.rules.position import BAR, START


@dataclass(frozen=True)
class SetUp:
    """`problem` is None for the start position. `near` is false if it is not even an attempt."""

    light_home_corner: int
    problem: str | None = None
    near: bool = True


def _named(point: int) -> str:
    return "bar" if point == BAR else f"{point} point"


def check_set_up(reading: Reading) -> SetUp:
    def misplaced(corner: int) -> int:
        light = Seating(corner)
        return sum(
            difference(visible(reading, seat), START.mover) for seat in (light, light.swapped())
        )

    corner = min(range(4), key=misplaced)
    light = Seating(corner)
    if misplaced(corner) > 20:
        return SetUp(corner, "Set up the start position", near=False)
    if read_position(reading, light)[0] == START and misplaced(corner) <= 2:
        return SetUp(corner)
    # Name a point that lacks checkers before one that has too many: it says where they go.
    wrong = [
        (seen > due, f"{seat.colour.name.title()}'s {_named(point)} has {seen}, needs {due}")
        for seat in (light, light.swapped())
        for point, (seen, due) in enumerate(zip(visible(reading, seat), START.mover, strict=True))
        if seen != due
    ]
    return SetUp(corner, min(wrong)[1] if wrong else "Straighten the checkers")
