"""What the director chooses for an event. These fields are stored: add to them, with defaults."""

from __future__ import annotations

import datetime
from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    Field,
    NaiveDatetime,
    ValidationError,
    model_validator,
)

from companion.rules.terms import Terms
from companion.settings import Name
from companion.text import one_line

MOST_ROUNDS, MOST_GROUPS, MOST_LIVES = 30, 26, 5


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
    THIRD_PLACE = "third-place"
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


class Stage(Choices, frozen=True):
    """A flight, a round or both; with neither, the whole event. Round -1 is a flight's last."""

    flight: Flight | None = None
    round: int | None = Field(default=None, ge=-128, le=128)

    def holds(self, flight: Flight, number: int, rounds: int) -> bool:
        in_round = not self.round or self.round in (number, number - rounds - 1)
        # A double elimination's final is a flight of its own, but is nobody's round 1.
        early = flight is Flight.FINAL and (self.round or 0) > 0
        # And a longer last round means the knock-out's final, and no other flight's only round.
        named_only = early or (flight in (Flight.GROUP, Flight.THIRD_PLACE) and bool(self.round))
        return in_round and self.flight in ((flight,) if named_only else (None, flight))


class Start(Stage, frozen=True):
    """No match of that stage is called earlier, by the server's clock."""

    at: NaiveDatetime


class Break(Choices, frozen=True):
    """No match is called meanwhile."""

    begins: NaiveDatetime
    ends: NaiveDatetime

    @model_validator(mode="after")
    def _lasts(self) -> Self:
        if self.ends <= self.begins:
            raise ValueError("a break must end after it begins")
        return self


class Variation(Stage, frozen=True):
    """Other terms for that stage."""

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
    A knock-out keeps so many places for `re_entries`. Where places are `shared`, no tie is broken.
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
    lives: int | None = Field(default=None, ge=1, le=MOST_LIVES)
    re_entries: int = Field(default=0, ge=0, le=128)
    third_place: bool = False
    shared: bool = False
    rated: bool = True
    doubles: bool = False
    starts: Annotated[tuple[Start, ...], Field(max_length=50)] = ()
    breaks: Annotated[tuple[Break, ...], Field(max_length=50)] = ()

    @model_validator(mode="after")
    def _flights_follow_on(self) -> Self:
        if self.format is EventFormat.KNOCKOUT and self.last_chance and not self.consolation:
            raise ValueError("a last chance needs a consolation")
        return self

    @model_validator(mode="after")
    def _suits_its_format(self) -> Self:
        if self.lives and (self.format is not EventFormat.SWISS or self.rounds):
            raise ValueError("lives are for a Swiss, in place of a number of rounds")
        if self.re_entries and self.format is not EventFormat.KNOCKOUT:
            raise ValueError("only a knock-out keeps places for re-entries")
        if self.third_place and self.format not in (EventFormat.KNOCKOUT, EventFormat.GROUPS):
            raise ValueError("a match for third place needs a knock-out")
        if any(time.date() < self.date for time in self.times):
            raise ValueError("a start time or a break is before the event's date")
        return self

    @property
    def by_rounds(self) -> bool:
        """Whether it is a Swiss that is paired a whole round at a time."""
        return self.format is EventFormat.SWISS and not self.lives

    @property
    def is_rated(self) -> bool:
        return self.rated and not self.doubles

    @property
    def times(self) -> list[datetime.datetime]:
        """Those at which calling starts or stops."""
        around = (time for pause in self.breaks for time in (pause.begins, pause.ends))
        return [*(start.at for start in self.starts), *around]

    @property
    def last_day(self) -> datetime.date:
        return max((time.date() for time in self.times), default=self.date)

    def break_at(self, now: datetime.datetime) -> Break | None:
        return next((pause for pause in self.breaks if pause.begins <= now < pause.ends), None)

    @property
    def season_name(self) -> str:
        return self.season or str(self.date.year)

    def terms_for(self, flight: Flight, number: int, rounds: int) -> EventTerms:
        """The narrower of two variations has the last word."""
        changes: dict[str, Any] = {}
        if flight in _SHORTER_BY:
            changes["length"] = max(self.terms.length - _SHORTER_BY[flight], 1)
        for variation in sorted(self.variations, key=lambda v: (bool(v.round), bool(v.flight))):
            if variation.holds(flight, number, rounds):
                changes |= variation.terms
        return self.terms.but(changes)
