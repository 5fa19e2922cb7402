"""Recognising the start position, in any of its four arrangements."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import sub

from companion.referee.following.evidence import on_sight, visible
from companion.referee.following.views import Board
from companion.referee.reading import BAR_PLACE, Colour, Place, Seating
from companion.rules.position import BAR, START, Position

# Checkers more or fewer than at the start: from a misread, about two turns, and no attempt at it.
_MISREAD, NEAR_START, _NO_ATTEMPT = 2, 10, 20
_AS_LIKELY = 1.0  # a cost
_STARTS = [
    [
        START.mover[Seating(corner, colour).places.index(place) + 1]
        for colour in Colour
        for place in range(BAR_PLACE)
    ]
    for corner in range(4)
]


@dataclass(frozen=True)
class SetUp:
    """`problem` is None for the start position. It is `wrong_by` so many checkers more or fewer."""

    light_home_corner: int
    wrong_by: int
    problem: str | None = None


def misplaced(places: Sequence[Place], seating: Seating, position: Position) -> int:
    """Checkers more or fewer than the position has, summed over the points."""
    sides = (seating, position.mover), (seating.swapped(), position.opponent)
    return sum(
        abs(seen - due)
        for seat, side in sides
        for seen, due in zip(visible(places, seat)[1:BAR], side[1:BAR], strict=True)
    )


def _odds_against_start(places: Sequence[Place], light: Seating) -> float:
    both = (on_sight(Board.of(places), seat) for seat in (light, light.swapped()))
    return sum(found.of(START.mover) - found.of(found.likeliest()) for found in both)


def _named(point: int) -> str:
    return "bar" if point == BAR else f"{point} point"


@lru_cache(maxsize=2)
def check_set_up(places: tuple[Place, ...]) -> SetUp:
    counts = [place.count(colour) for colour in Colour for place in places[:BAR_PLACE]]
    wrong_by, corner = min(
        (sum(map(abs, map(sub, counts, due))), c) for c, due in enumerate(_STARTS)
    )
    light = Seating(corner)
    if wrong_by > _NO_ATTEMPT:
        return SetUp(corner, wrong_by, "Set up the start position")
    if wrong_by <= _MISREAD and _odds_against_start(places, light) < _AS_LIKELY:
        return SetUp(corner, wrong_by)
    # Name a point that lacks checkers before one that has too many: it says where they go.
    wrong = [
        (seen > due, f"{seat.colour.name.title()}'s {_named(point)} has {seen}, needs {due}")
        for seat in (light, light.swapped())
        for point, (seen, due) in enumerate(zip(visible(places, seat), START.mover, strict=True))
        if seen != due
    ]
    return SetUp(corner, wrong_by, min(wrong)[1] if wrong else "Straighten the checkers")
