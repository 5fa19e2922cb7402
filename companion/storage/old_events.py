"""Events that journals and recordings held before version 3, read as the facts of today."""

from __future__ import annotations

from dataclasses import asdict, dataclass, replace

from pydantic import BaseModel

from companion.errors import HistoryError
from companion.referee.match import facts
from companion.referee.match.state import MatchState
from companion.referee.match.terms import MatchStarted, RealDice, TimeControl
from companion.rules.match import Rules, Standing, Turn
from companion.rules.plays import legal_results
from companion.rules.position import Position
from companion.rules.terms import Policy, Terms, points_to_play

_ONLY_TIME_PASSED = (
    "Agreed",
    "CameraChanged",
    "DiceSeen",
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


@dataclass(frozen=True)
class Corrected:
    """The true results of the last few turns.

    One that fits no legal play is recorded as unseen, unless it was flagged: the doubt may have
    lain in the position before it. A correction in a version 1 journal `accuses` all the same.
    """

    results: tuple[Position, ...]
    accuses: bool = True

    def today(self, state: MatchState) -> list[facts.Fact]:
        turns = [(n, turn) for n, turn in enumerate(state.game.entries) if isinstance(turn, Turn)]
        if not 0 < len(self.results) <= len(turns):
            raise HistoryError("a correction has no turns to correct")
        turns = turns[-len(self.results) :]
        before, revised = turns[0][1].before, list[facts.Fact]()
        for (index, turn), after in zip(turns, self.results, strict=True):
            if before is not None and after not in legal_results(before, turn.roll):
                flagged = self.accuses or turn.standing is Standing.ILLEGAL
                standing = Standing.ILLEGAL if flagged else Standing.UNSEEN
            else:
                legal = turn.standing is Standing.LEGAL
                standing = Standing.LEGAL if legal else Standing.UNVERIFIED
            turn = replace(turn, before=before, after=after, standing=standing)
            revised.append(facts.TurnRevised(index, turn))
            before = after.swapped()
        return revised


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
        same |= {"recorded": dice.recorded}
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
