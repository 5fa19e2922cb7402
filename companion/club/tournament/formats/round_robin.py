"""Everyone meets everyone, by the circle method."""

from __future__ import annotations

from collections.abc import Sequence

from companion.club.tournament.event import BYE, Event, Fixture, Pair, paired


def places(ranked: Sequence[int]) -> tuple[int, ...]:
    return (*ranked, *[BYE] * (len(ranked) % 2))


def rounds(field: Sequence[int]) -> tuple[tuple[Pair, ...], ...]:
    """Of an even field. The first two in it meet in the last round."""
    first, *circle = field
    found = []
    for _ in range(len(circle)):
        seats = [first, *circle]
        found.append(tuple((seats[i], seats[-1 - i]) for i in range(len(seats) // 2)))
        circle = [circle[-1], *circle[:-1]]
    return tuple(found)


def fixtures(event: Event) -> list[Fixture]:
    return paired(event, rounds(event.places))
