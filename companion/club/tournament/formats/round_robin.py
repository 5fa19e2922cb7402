"""Everyone meets everyone, by the circle method."""

from __future__ import annotations

from collections.abc import Sequence

from companion.club.tournament.event import BYE, Event, Fixture, paired


def places(ranked: Sequence[int]) -> tuple[int, ...]:
    return (*ranked, *[BYE] * (len(ranked) % 2))


def fixtures(event: Event) -> list[Fixture]:
    """The first two in the draw meet in the last round."""
    first, *circle = event.places
    rounds = []
    for _ in range(len(circle)):
        seats = [first, *circle]
        rounds.append(tuple((seats[i], seats[-1 - i]) for i in range(len(seats) // 2)))
        circle = [circle[-1], *circle[:-1]]
    return paired(event, tuple(rounds))
