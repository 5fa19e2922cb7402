"""A doubles team plays as one entrant, whose number is made of its two members' numbers."""

from __future__ import annotations

from companion.errors import ClubError

_ABOVE_ANY_MEMBER = 1 << 24


def team_of(one: int, other: int) -> int:
    if one == other:
        raise ClubError("a team needs two different players")
    return min(one, other) * _ABOVE_ANY_MEMBER + max(one, other)


def is_team(entrant: int) -> bool:
    return entrant >= _ABOVE_ANY_MEMBER


def people(*entrants: int) -> frozenset[int]:
    """The members who play as those entrants."""
    return frozenset(p for entrant in entrants for p in divmod(entrant, _ABOVE_ANY_MEMBER) if p)
