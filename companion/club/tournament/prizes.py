"""An event's money, in hundredths of the club's currency. `Desk` is stored: add, with defaults.

Only what has been paid is shared out, so the prizes always add up to what is in the cash box.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from operator import mul
from typing import Annotated, Self

from pydantic import Field, model_validator

from companion.club.tournament.draw import Draw
from companion.club.tournament.event import Event
from companion.club.tournament.places import Placed, in_order
from companion.club.tournament.plan import Choices, Flight
from companion.settings import Name

MOST_POOLS = 10
RoundTo = Annotated[int, Field(ge=1, le=10**6)]
Money = Annotated[int, Field(ge=0, le=10**10)]
_Percent = Annotated[float, Field(ge=0, le=100)]
_FLIGHTS = Flight.MAIN, Flight.CONSOLATION, Flight.LAST_CHANCE


class Pool(Choices, frozen=True):
    """Everyone owes the `fee`, unless the pool is `optional`. A sponsor may have `added` to it.

    `shares` are the percentages for each flight's places in turn, and the club keeps the rest.
    """

    id: int = Field(ge=1, le=1000)
    name: Name
    fee: Money
    re_entry: Money = 0
    added: Money = 0
    optional: bool = False
    shares: dict[Flight, Annotated[tuple[_Percent, ...], Field(max_length=32)]]

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if not self.shares.keys() <= {*_FLIGHTS}:
            raise ValueError("prizes are for the main flight, the consolation and the last chance")
        if not 0 < (total := sum(map(sum, self.shares.values()))) <= 100.001:
            raise ValueError(f"the prizes of {self.name} come to {total:g}%: make it at most 100")
        return self

    def price(self, event: Event, player: int) -> int:
        if player not in event.entrants:
            return 0
        return self.fee + self.re_entry * sum(entry[0] == player for entry in event.re_entries)


class Desk(Choices, frozen=True):
    """`paid` is by pool, and then by player. Prizes are in whole units of `round_to`."""

    pools: tuple[Pool, ...] = ()
    round_to: RoundTo = 100
    paid: dict[int, dict[int, Money]] = Field(default_factory=dict)


@dataclass(frozen=True)
class Prize:
    """Until its flight is over, it has no `player`."""

    flight: Flight
    first: int
    last: int
    player: int | None
    amount: int


@dataclass(frozen=True)
class Account:
    """What was `taken` and `added` is the `prizes`, the `refunds` and the club's `kept` share."""

    taken: int
    added: int
    kept: int
    prizes: list[Prize]
    refunds: dict[int, int]
    owed: dict[int, int]


def _holders(draw: Draw, pool: Pool, paid: Mapping[int, int], flight: Flight) -> list[Placed]:
    """A side pool goes to the best placed of those who are in it."""
    if flight in draw.places:
        placed = ((p, equals.first) for equals in draw.places[flight] for p in equals.players)
        return in_order({p: (-first,) for p, first in placed if p in paid or not pool.optional})
    to_come = flight is Flight.MAIN or flight in draw.last_fixtures or not draw.event.places
    return [Placed(n, n, ()) for n in range(1, len(pool.shares[flight]) + 1) if to_come]


def _claims(
    draw: Draw, pool: Pool, paid: Mapping[int, int]
) -> Iterator[tuple[Flight, Placed, Fraction]]:
    for flight in (flight for flight in _FLIGHTS if flight in pool.shares):
        for equals in _holders(draw, pool, paid, flight):
            if shares := pool.shares[flight][equals.first - 1 : equals.last]:
                yield flight, equals, sum((Fraction(str(s)) for s in shares), Fraction())


def _prizes(draw: Draw, pool: Pool, paid: Mapping[int, int], fund: int, unit: int) -> list[Prize]:
    """A share that nobody holds goes to the others.

    The units that rounding leaves go to those who lost most by it, and the rest to the first.
    """
    claims = [claim for claim in _claims(draw, pool, paid) if claim[2]]
    whole = sum(share for _, _, share in claims)
    heads = [max(len(placed.players), 1) for _, placed, _ in claims]
    exact = [fund * claim[2] / whole / count for claim, count in zip(claims, heads, strict=True)]
    amounts = [each // unit * unit for each in exact]
    left = fund - sum(map(mul, amounts, heads))
    for at in sorted(range(len(claims)), key=lambda at: amounts[at] - exact[at]):
        if left < unit * heads[at]:
            break
        amounts[at], left = amounts[at] + unit, left - unit * heads[at]
    found = []
    for (flight, (first, last, players), _), amount in zip(claims, amounts, strict=True):
        (each, odd), left = divmod(left, len(players) or 1), 0
        for at, player in enumerate(players or [None]):
            found.append(Prize(flight, first, last, player, amount + each + (at < odd)))
    return found


def account(draw: Draw, desk: Desk, pool: Pool) -> Account:
    paid = desk.paid.get(pool.id, {})
    payers = paid.keys() | (() if pool.optional else draw.event.entrants)
    short = {player: pool.price(draw.event, player) - paid.get(player, 0) for player in payers}
    refunds = {player: -amount for player, amount in short.items() if amount < 0}
    fees = sum(paid.values()) - sum(refunds.values())
    percent = min(sum(Fraction(str(s)) for shares in pool.shares.values() for s in shares), 100)
    fund = fees - fees * (100 - percent) / 100 // desk.round_to * desk.round_to + pool.added
    prizes = _prizes(draw, pool, paid, int(fund), desk.round_to)
    kept = fees + pool.added - sum(prize.amount for prize in prizes)
    owed = {player: amount for player, amount in short.items() if amount > 0}
    return Account(sum(paid.values()), pool.added, kept, prizes, refunds, owed)
