"""What the director chooses for an event. These fields are stored: add to them, with defaults."""

from __future__ import annotations

import datetime
from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, Field, ValidationError, model_validator

from companion.rules.terms import Terms
from companion.settings import Name
from companion.text import one_line

MOST_ROUNDS, MOST_GROUPS = 30, 26


class EventFormat(StrEnum):
    KNOCKOUT = "knockout"
    DOUBLE = "double"
    SWISS = "swiss"
    ROUND_ROBIN = "round-robin"
    LEAGUE = "league"
    GROUPS = "groups"
    FRIENDLY = "friendly"  # one day's friendly matches, which the club gathers by itself

    @property
    def has_bracket(self) -> bool:
        return self in (EventFormat.KNOCKOUT, EventFormat.DOUBLE, EventFormat.GROUPS)

    @property
    def has_groups(self) -> bool:
        """A league's divisions are groups too."""
        return self in (EventFormat.LEAGUE, EventFormat.GROUPS)

    @property
    def is_one_sitting(self) -> bool:
        """Whether its players are expected to be there from its draw to its end."""
        return self not in (EventFormat.LEAGUE, EventFormat.FRIENDLY)

    @property
    def most_entrants(self) -> int:
        return 128 if self is EventFormat.ROUND_ROBIN or self.has_groups else 512


class Flight(StrEnum):
    """In the order in which a player can come to them."""

    GROUP = "group"
    MAIN = "main"
    CONSOLATION = "consolation"
    LAST_CHANCE = "last-chance"
    LOSERS = "losers"
    FINAL = "final"

    @property
    def label(self) -> str:
        return self.replace("-", " ").capitalize()


_SHORTER_BY = {Flight.CONSOLATION: 2, Flight.LAST_CHANCE: 4}


class Choices(BaseModel, extra="forbid", frozen=True, allow_inf_nan=False):
    pass


class EventTerms(Terms, frozen=True):
    """A club plays matches, so the options of money play have no effect."""

    length: int = Field(default=7, ge=1, le=99)


class Variation(Choices, frozen=True):
    """Other terms for a flight, a round or both. Round -1 is a flight's last."""

    flight: Flight | None = None
    round: int | None = Field(default=None, ge=-128, le=128)
    terms: dict[str, Any]

    @model_validator(mode="after")
    def _usable(self) -> Self:
        try:
            EventTerms().but(self.terms)
        except ValidationError as error:
            first = error.errors()[0]
            raise ValueError(": ".join(map(str, (*first["loc"], first["msg"])))) from error
        return self


class Plan(Choices, frozen=True):
    """An empty `seed` is chosen at the draw.

    `groups` counts the groups, or a league's divisions; `qualifiers` go on from each group.
    """

    name: Name
    format: EventFormat = EventFormat.KNOCKOUT
    date: datetime.date = Field(default_factory=datetime.date.today)
    season: Annotated[str, Field(max_length=40), AfterValidator(one_line)] = ""
    consolation: bool = True
    last_chance: bool = False
    rounds: int | None = Field(default=None, ge=1, le=MOST_ROUNDS)
    groups: int | None = Field(default=None, ge=1, le=MOST_GROUPS)
    qualifiers: int = Field(default=2, ge=1, le=8)
    seeded: bool = False
    seed: Annotated[str, Field(max_length=40), AfterValidator(one_line)] = ""
    terms: EventTerms = EventTerms()
    variations: Annotated[tuple[Variation, ...], Field(max_length=50)] = ()

    @model_validator(mode="after")
    def _flights_follow_on(self) -> Self:
        if self.format is EventFormat.KNOCKOUT and self.last_chance and not self.consolation:
            raise ValueError("a last chance needs a consolation")
        return self

    @property
    def season_name(self) -> str:
        return self.season or str(self.date.year)

    def terms_for(self, flight: Flight, number: int, rounds: int) -> EventTerms:
        """The narrower of two variations has the last word."""
        changes: dict[str, Any] = {}
        if flight in _SHORTER_BY:
            changes["length"] = max(self.terms.length - _SHORTER_BY[flight], 1)
        for variation in sorted(self.variations, key=lambda v: (bool(v.round), bool(v.flight))):
            in_round = not variation.round or variation.round in (number, number - rounds - 1)
            # A double elimination's final is a flight of its own, but is nobody's round 1.
            early = flight is Flight.FINAL and (variation.round or 0) > 0
            # And a longer last round means the knock-out's final, not the groups' last matches.
            named_only = early or (flight is Flight.GROUP and bool(variation.round))
            if in_round and variation.flight in ((flight,) if named_only else (None, flight)):
                changes |= variation.terms
        return self.terms.but(changes)
