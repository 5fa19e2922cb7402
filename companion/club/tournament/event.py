"""An event as it is stored, and the fixtures that follow from it. Players are members' numbers."""

from __future__ import annotations

import datetime
import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

from companion.club.tournament.plan import Flight, Plan

BYE, OPEN = 0, -1  # the second is a place that is kept for a re-entry
Pair: TypeAlias = tuple[int, int]
_STAGES = {flight.value: stage for stage, flight in enumerate(Flight)}


@dataclass(frozen=True)
class Outcome:
    """It counts in the draw only while these two meet in that fixture.

    `order` is its place among all the club's results, and `score` has the winner's first. One with
    no `date` is from before results had them, and takes its event's.
    """

    key: str
    winner: int
    loser: int
    length: int
    order: int = 0
    score: tuple[int, int] | None = None
    forfeit: bool = False
    date: datetime.date | None = None


@dataclass(frozen=True)
class Friendly:
    """`request` names what asked for it, so that a box which asks twice gets one match."""

    request: str
    pair: Pair
    length: int

    @property
    def key(self) -> str:
        return f"main.1.{self.request}"


class Meeting(NamedTuple):
    """In a Swiss with lives."""

    round: int
    one: int
    other: int

    @property
    def key(self) -> str:
        return f"main.{self.round}.{self.one}-{self.other}"


@dataclass(frozen=True)
class Event:
    """The stored format: add fields with defaults, and never rename one.

    `places` is the draw, with its byes; `pairings` are a Swiss event's rounds so far. The
    fixtures that are `put_off` get no table, and none does once the event has been `ended`.
    `late` has each late entrant, with the number of Swiss rounds that were paired by then.
    `conceded` has the key and the giver of each walkover that stands whoever comes or goes;
    a void match has two givers. The places of an event that was ended are `evened`, so that an
    extra match is no help; without that they are as a club of version 2 announced them.
    `meetings` are those of a Swiss with lives. `re_entries` have the player and the fixture whose
    loss was bought back; `penalties` the fixture, the late player and the opponent's points.
    """

    plan: Plan
    entrants: tuple[int, ...] = ()
    places: tuple[int, ...] = ()
    pairings: tuple[tuple[Pair, ...], ...] = ()
    withdrawn: tuple[int, ...] = ()
    outcomes: tuple[Outcome, ...] = ()
    put_off: tuple[str, ...] = ()
    ended: bool = False
    groups: tuple[tuple[int, ...], ...] = ()
    late: tuple[tuple[int, int], ...] = ()
    conceded: tuple[tuple[str, int], ...] = ()
    friendlies: tuple[Friendly, ...] = ()
    evened: bool = False
    meetings: tuple[Meeting, ...] = ()
    re_entries: tuple[tuple[int, str], ...] = ()
    penalties: tuple[tuple[str, int, int], ...] = ()
    edited: bool = False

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

    def has_result(self, player: int) -> bool:
        return any(player in (outcome.winner, outcome.loser) for outcome in self.outcomes)

    def went_on(self, player: int, flight: Flight, number: int) -> bool:
        """Whether the player was still there after that round, as a later match shows."""
        if self.plan.by_rounds:
            # A walkover may end its round, and so being paired in the next one shows nothing.
            if any(player in pair for pairs in self.pairings[number + 1 :] for pair in pairs):
                return True
        elif not self.plan.format.has_bracket or flight is Flight.GROUP:
            return False  # its matches have no order
        own = (o.key.split(".") for o in self.outcomes if player in (o.winner, o.loser))
        return any((_STAGES[name], int(n)) > (_STAGES[flight], number) for name, n, _ in own)

    def lot(self, text: object) -> bytes:
        """Things are put in a chance order by sorting on this."""
        return hashlib.sha256(f"{self.plan.seed}/{text}".encode()).digest()


class Origin(NamedTuple):
    """Who comes to a fixture (None until that is known), and as whose winner or loser."""

    player: int | None
    key: str = ""
    lost: bool = False
    place: str = ""  # in a group, as "1st in group A"


@dataclass(frozen=True)
class Fixture:
    """The `winner` is BYE where nobody goes on. Groups count from 1."""

    key: str
    flight: Flight
    round: int
    sources: tuple[Origin, Origin]
    winner: int | None = None
    outcome: Outcome | None = None
    group: int = 0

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
        if self.winner is None:
            return None
        return "bye" if self.is_bye else "walkover" if self.winner else "void"

    @property
    def was_played(self) -> bool:
        return self.outcome is not None and not self.outcome.forfeit

    @property
    def loser(self) -> int | None:
        if self.is_bye or self.winner == BYE:
            return BYE
        return sum(self.pair) - self.winner if self.pair and self.winner else None


def _without_play(event: Event, key: str, flight: Flight, number: int, pair: Pair) -> int | None:
    """The winner of a walkover, or BYE where both players have gone."""
    if conceded := [p for p in pair if (key, p) in event.conceded]:
        return sum(pair) - sum(conceded)
    gone = [p for p in event.withdrawn if p in pair]
    if len(gone) < 2:
        return sum(pair) - gone[0] if gone else None
    return gone[1] if event.went_on(gone[1], flight, number) else BYE


def meeting(
    event: Event, flight: Flight, number: int, name: object, sources: tuple[Origin, Origin]
) -> Fixture:
    key, one, other = f"{flight}.{number}.{name}", sources[0].player, sources[1].player
    winner = outcome = None
    if BYE in (one, other):
        winner = other if one == BYE else one
    elif one and other:
        if outcome := event.outcome(key, one, other):
            winner = outcome.winner
        elif event.withdrawn or event.conceded:
            winner = _without_play(event, key, flight, number, (one, other))
    return Fixture(key, flight, number, sources, winner, outcome)


def paired(event: Event, rounds: tuple[tuple[Pair, ...], ...]) -> list[Fixture]:
    """The fixtures of rounds that do not depend on one another."""
    return [
        meeting(event, Flight.MAIN, number, index, (Origin(one), Origin(other)))
        for number, pairs in enumerate(rounds, 1)
        for index, (one, other) in enumerate(pairs, 1)
    ]
