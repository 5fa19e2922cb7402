"""An event as it is stored, and the fixtures that follow from it. Players are members' numbers."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

from companion.club.tournament.plan import Flight, Plan

BYE = 0
Pair: TypeAlias = tuple[int, int]


@dataclass(frozen=True)
class Outcome:
    """It counts in the draw only while these two meet in that fixture.

    `order` is its place among all the club's results, and `score` has the winner's first.
    """

    key: str
    winner: int
    loser: int
    length: int
    order: int = 0
    score: tuple[int, int] | None = None
    forfeit: bool = False


@dataclass(frozen=True)
class Event:
    """The stored format: add fields with defaults, and never rename one.

    `places` is the draw, with its byes; `pairings` are a Swiss event's rounds so far. The
    fixtures that are `put_off` get no table, and none does once the event has been `ended`.
    """

    plan: Plan
    entrants: tuple[int, ...] = ()
    places: tuple[int, ...] = ()
    pairings: tuple[tuple[Pair, ...], ...] = ()
    withdrawn: tuple[int, ...] = ()
    outcomes: tuple[Outcome, ...] = ()
    put_off: tuple[str, ...] = ()
    ended: bool = False

    @property
    def swiss_rounds(self) -> int:
        """Unless they are set, enough to leave at most one of the first field unbeaten."""
        field = 2 * len(self.pairings[0]) if self.pairings else len(self.places)
        return self.plan.rounds or max(field - 1, 1).bit_length()

    @cached_property
    def _outcomes(self) -> dict[tuple[str, int, int], Outcome]:
        return {(o.key, o.winner, o.loser): o for o in self.outcomes}

    def outcome(self, key: str, one: int, other: int) -> Outcome | None:
        return self._outcomes.get((key, one, other)) or self._outcomes.get((key, other, one))

    def lot(self, text: object) -> bytes:
        """Things are put in a chance order by sorting on this."""
        return hashlib.sha256(f"{self.plan.seed}/{text}".encode()).digest()


class Origin(NamedTuple):
    """Who comes to a fixture (None until that is known), and as whose winner or loser."""

    player: int | None
    key: str = ""
    lost: bool = False


@dataclass(frozen=True)
class Fixture:
    key: str
    flight: Flight
    round: int
    sources: tuple[Origin, Origin]
    winner: int | None = None
    outcome: Outcome | None = None

    @property
    def players(self) -> tuple[int | None, int | None]:
        return self.sources[0].player, self.sources[1].player

    @cached_property
    def pair(self) -> Pair | None:
        """The two players, once there are two."""
        one, other = self.players
        return (one, other) if one and other else None

    def is_between(self, pair: Pair) -> bool:
        return self.pair in (pair, pair[::-1])

    @property
    def is_bye(self) -> bool:
        return BYE in self.players

    @property
    def is_due(self) -> bool:
        return self.winner is None and self.pair is not None

    @property
    def how(self) -> str | None:
        """How it was decided."""
        if self.outcome:
            return "forfeit" if self.outcome.forfeit else "played"
        return None if self.winner is None else "bye" if self.is_bye else "walkover"

    @property
    def loser(self) -> int | None:
        if self.is_bye:
            return BYE
        return sum(self.pair) - self.winner if self.pair and self.winner else None


def meeting(
    event: Event, flight: Flight, number: int, index: int, sources: tuple[Origin, Origin]
) -> Fixture:
    key, one, other = f"{flight}.{number}.{index + 1}", sources[0].player, sources[1].player
    winner = outcome = None
    if BYE in (one, other):
        winner = other if one == BYE else one
    elif one and other:
        if outcome := event.outcome(key, one, other):
            winner = outcome.winner
        elif first_gone := next((p for p in event.withdrawn if p in (one, other)), None):
            # So a walkover stands even when its winner goes home later.
            winner = other if first_gone == one else one
    return Fixture(key, flight, number, sources, winner, outcome)


def paired(event: Event, rounds: tuple[tuple[Pair, ...], ...]) -> list[Fixture]:
    """The fixtures of rounds that do not depend on one another."""
    return [
        meeting(event, Flight.MAIN, number, index, (Origin(one), Origin(other)))
        for number, pairs in enumerate(rounds, 1)
        for index, (one, other) in enumerate(pairs)
    ]
