"""Events that journals and recordings held before version 3, read as the facts of today."""

from __future__ import annotations

from dataclasses import asdict

from pydantic import BaseModel

from companion.referee.match import facts
from companion.referee.match.terms import MatchStarted, RealDice, TimeControl
from companion.rules.match import Rules
from companion.rules.terms import Policy, Terms, points_to_play

_ONLY_TIME_PASSED = (
    "Agreed",
    "CameraChanged",
    "Drafted",
    "NextChoice",
    "NoticeExpired",
    "Noticed",
    "PositionShown",
    "Prompted",
    "RollQueued",
)
# The dialogue's events, as what each did to the match. None is left out, since pictures are named
# by the events' numbers.
OLD_KINDS: dict[str, facts.Fact] = {
    **dict.fromkeys(("Asked", "ResignationOffered"), facts.ClockStopped()),
    **dict.fromkeys(("Dismissed", "ChosenForClub", "ShutDown"), facts.ClockStarted()),
    **dict.fromkeys(_ONLY_TIME_PASSED, facts.ClockTicked()),
    "SetUpWrong": facts.SetUpLost(),
}


class _Start(BaseModel):
    names: tuple[str, str]
    rules: Rules
    commitment: str
    policy: Policy = Policy.CORRECT
    time_control: TimeControl | None = None
    tags: tuple[tuple[str, str], ...] = ()
    real_dice: RealDice | None = None
    ticket: str = ""
    score: tuple[int, int] = (0, 0)
    after_crawford: bool = False
    auto_roll: bool = False
    set_up_by_hand: bool = False

    def today(self) -> MatchStarted:
        dice = self.real_dice or RealDice()
        terms = asdict(self.rules) | {
            "illegal_moves": self.policy,
            "auto_roll": self.auto_roll,
            "dice": "real" if self.real_dice else "buttons",
            "either_half": dice.either_half,
            "dice_on_checkers": dice.dice_on_checkers,
        }
        if control := self.time_control:
            per_point = control.reserve / points_to_play(self.rules.length, self.score)
            terms |= {"clock": True, "delay": control.delay, "reserve_per_point": per_point}
        same = self.model_dump(
            exclude={"rules", "policy", "time_control", "real_dice", "auto_roll"}
        )
        same |= {"recorded": dice.recorded, "looks_ahead": dice.looks_ahead}
        return MatchStarted(terms=Terms.model_validate(terms), **same)


class _Draft(BaseModel):
    """The terms that it lacks stay unstated, so that the table's settings give them."""

    names: tuple[str, str] = ("A", "B")
    length: int = 7
    clock: bool = False
    real_dice: bool = False
    cube: bool = True
    score: tuple[int, int] = (0, 0)
    after_crawford: bool = False
    times: tuple[float, float] | None = None

    def today(self) -> MatchStarted:
        terms = self.model_dump(include={"length", "clock", "cube"})
        terms["dice"] = "real" if self.real_dice else "buttons"
        if self.times:
            terms["delay"], terms["reserve_per_point"] = self.times
        return MatchStarted(
            self.names, Terms(**terms), score=self.score, after_crawford=self.after_crawford
        )


def _start(values: object) -> object:
    if not isinstance(values, dict) or "terms" in values:
        return values
    old: type[_Start | _Draft] = _Start if "rules" in values else _Draft
    return old.model_validate(values).today()


def with_todays_terms(values: object) -> object:
    """The fields of a start, or of what holds a start or a draft. Raises ValueError."""
    if not isinstance(values, dict):
        return values
    if "rules" in values:
        return _start(values)
    return values | {key: _start(values[key]) for key in values.keys() & {"start", "draft"}}
