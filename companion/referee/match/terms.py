"""The start of a match, and what its terms mean at the table. `MatchStarted` is a stored fact."""

from __future__ import annotations

from dataclasses import dataclass

from companion.rules.terms import Policy, Terms, points_to_play


@dataclass(frozen=True)
class TimeControl:
    """Seconds: for each move, and in reserve."""

    delay: float
    reserve: float


@dataclass(frozen=True)
class RealDice:
    """How thrown dice are followed. With these, A begins with the light checkers."""

    either_half: bool = False
    dice_on_checkers: bool = False
    recorded: bool = False


@dataclass(frozen=True)
class MatchStarted:
    """`commitment` is the hash of the dice's seed; empty for real dice, and in a draft or booking.

    A match that the club has called has its `ticket`, and one begun elsewhere its `score`, which
    may be `after_crawford`. Someone chose the names and terms of one that was `set_up_by_hand`.
    One that is `recorded` has nobody at the box.
    """

    names: tuple[str, str]
    terms: Terms
    commitment: str = ""
    tags: tuple[tuple[str, str], ...] = ()
    ticket: str = ""
    score: tuple[int, int] = (0, 0)
    after_crawford: bool = False
    set_up_by_hand: bool = False
    recorded: bool = False

    @property
    def policy(self) -> Policy:
        return self.terms.illegal_moves

    @property
    def time_control(self) -> TimeControl | None:
        terms = self.terms
        for_points = terms.reserve_per_point * points_to_play(terms.length, self.score)
        reserve = round(terms.reserve_per_match + for_points, 9)
        return TimeControl(terms.delay, reserve) if terms.clock else None

    @property
    def real_dice(self) -> RealDice | None:
        terms = self.terms
        dice = RealDice(terms.either_half, terms.dice_on_checkers, self.recorded)
        return dice if terms.dice == "real" else None
