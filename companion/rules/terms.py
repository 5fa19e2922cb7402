"""The one model of a match's terms, for the settings, the pages, the journal and the club.

These fields are stored. Add to them, with defaults; never rename them.
"""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import BaseModel, Field, model_validator

from companion.rules.match import Rules

Length = Annotated[int, Field(ge=0, le=999)]
DiceKind: TypeAlias = Literal["buttons", "real"]


class Policy(StrEnum):
    """What happens to an illegal move."""

    CORRECT = "correct"
    OPPONENT = "opponent"
    SILENT = "silent"


class Options(BaseModel, extra="forbid", frozen=True):
    """A club leaves those that are None to each table."""

    auto_roll: bool | None = None
    cube: bool = True
    crawford: bool = True
    holland: bool = False
    jacoby: bool = True
    beaver: bool = True
    raccoon: bool = False
    automatic_doubles: int = Field(default=0, ge=0, le=6)
    opening_reroll: bool = False
    dice: DiceKind | None = None
    either_half: bool = False
    dice_on_checkers: bool = False


class ClockTimes(BaseModel, extra="forbid", frozen=True, allow_inf_nan=False):
    """In seconds."""

    delay: float = Field(default=12, ge=0, le=600)
    reserve_per_point: float = Field(default=120, ge=0, le=3600)
    reserve_per_match: float = Field(default=0, ge=0, le=36_000)

    @model_validator(mode="after")
    def _gives_time(self) -> Self:
        if not (self.delay or self.reserve_per_point or self.reserve_per_match):
            raise ValueError("a clock needs a delay or a reserve")
        return self


class Terms(ClockTimes, Options, frozen=True):
    """As they were chosen. A length of 0 is money play."""

    length: Length = 7
    illegal_moves: Policy = Policy.CORRECT
    clock: bool = False

    def but(self, changes: Mapping[str, object]) -> Self:
        return self.model_validate({**self.model_dump(), **changes}) if changes else self

    @property
    def rules(self) -> Rules:
        """Those in force: an option that does not apply to this kind of play is off."""
        money = self.length == 0
        crawford, money_cube = self.crawford and not money, self.cube and money
        return Rules(
            self.length,
            crawford=crawford,
            holland=self.holland and crawford,
            jacoby=self.jacoby and money_cube,
            beaver=self.beaver and money_cube,
            raccoon=self.raccoon and self.beaver and money_cube,
            automatic_doubles=self.automatic_doubles * money_cube,
            opening_reroll=self.opening_reroll,
            cube=self.cube,
        )


def points_to_play(length: int, score: tuple[int, int]) -> float:
    """For the clock's reserve: the mean of what the two players need, and 1 in money play."""
    return max(length - sum(score) / 2, 1)
