"""How well a reading fits each way that one side's fifteen checkers could stand.

The numbers are odds against a clean sighting. They are set so that no single misread can look
like an illegal move: that takes a checker missing here and another one seen there.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from companion.referee.reading import BAR_PLACE, Colour, Place, Reading, Seating
from companion.rules.position import BAR, CHECKERS, HOME, OFF, Side

Odds = NDArray[np.float64]

FULL_ROW = 5  # from here on, players may stack a second layer
_PHANTOM = 0.004
_UNSEEN = 0.005
_UNSEEN_ON_FOUR = 0.03
_VANISHED = 0.0001  # it was seen last turn, and now there is no trace of it
_HIDDEN = 0.3  # under a second layer or a cup
BESIDE_BOARD = 0.6  # a checker that belongs on the bar
NO_CAUSE_FOR_BAR = 0.05
_MOVED = 0.37  # for each checker more or fewer: of two readings, believe the smaller change
_MOVED_UNNOTICED = 0.05  # although the point looks just as it did
_COUNTS = np.arange(CHECKERS + 1)
_FLOOR = 1e-12


def visible(reading: Reading, seating: Seating) -> Side:
    """The checkers in plain view; none is taken to be borne off."""
    places = (reading.places[seating.place(point)] for point in range(1, BAR + 1))
    return (0, *(place.count(seating.colour) for place in places))


@lru_cache(maxsize=2048)
def _given_sighted(sighted: int, spare: int, unseen: float, held: int, missing: float) -> Odds:
    """The odds of each true count. `spare` were hidden before; up to `held` were there before."""
    each = np.where(held >= _COUNTS, missing, unseen)
    each[sighted + 1 : sighted + 1 + spare] = max(_HIDDEN, missing)
    each[: sighted + 1] = 1
    return np.asarray(np.cumprod(each) * _PHANTOM ** np.maximum(sighted - _COUNTS, 0))


def _place_odds(
    place: Place, colour: Colour, spare: int, unseen: float, held: int, missing: float
) -> Odds:
    sighted = [1.0]
    for chance in place.chances[colour]:
        sighted = [
            a * (1 - chance) + b * chance for a, b in zip([*sighted, 0], [0, *sighted], strict=True)
        ]
    odds = np.zeros(CHECKERS + 1)
    for count, chance in enumerate(sighted):
        if chance > 1e-6:
            odds += chance * _given_sighted(count, spare, unseen, held, missing)
    return odds


def _point_odds(place: Place, colour: Colour, held: int | None) -> Odds:
    seen = place.count(colour)
    unseen = (
        _HIDDEN if place.covered or seen >= FULL_ROW else _UNSEEN_ON_FOUR if seen == 4 else _UNSEEN
    )
    if held is None:
        return _place_odds(place, colour, 0, unseen, 0, unseen)
    earlier = None if place.earlier is None else place.earlier[colour]
    spare = 0 if earlier is None else max(held - earlier, 0)
    all_seen_before = earlier is not None and not spare and unseen < _HIDDEN
    odds = _place_odds(place, colour, spare, unseen, held, _VANISHED if all_seen_before else unseen)
    if place.unchanged:
        kept = max(odds[held], _HIDDEN)
        odds *= 1 if seen >= FULL_ROW else _MOVED_UNNOTICED
        odds[held] = kept
    return np.asarray(odds * _MOVED ** np.abs(_COUNTS - held))


def _bar_odds(place: Place, colour: Colour, held: int) -> Odds:
    odds = _place_odds(place, colour, 0, NO_CAUSE_FOR_BAR, held, BESIDE_BOARD)
    if place.unchanged and place.count(colour) > held:  # a hinge or the cube, as last turn
        odds[held] = max(odds[held], _HIDDEN)
    return odds


@dataclass(frozen=True, eq=False)
class Evidence:
    """`odds[point, count]`, for the off tray, the 24 points and the bar."""

    odds: Odds

    @classmethod
    def after(cls, reading: Reading, seating: Seating, before: Side, moving: bool) -> Evidence:
        """For a side that stood as `before` at the last turn."""
        colour = seating.colour
        outside = sum(before[HOME + 1 :])
        bearing_off = 1.0 if moving and outside <= 3 else 0.03 if moving or not outside else 0.005
        gone = _COUNTS - before[OFF]
        rows = [np.where(gone > 0, bearing_off, 0.01) ** np.abs(gone)]
        rows += [
            _point_odds(reading.places[seating.place(p)], colour, before[p]) for p in range(1, BAR)
        ]
        rows += [_bar_odds(reading.places[BAR_PLACE], colour, before[BAR])]
        return cls(np.maximum(rows, _FLOOR))

    @classmethod
    def alone(cls, reading: Reading, seating: Seating) -> Evidence:
        """For a side of which nothing is known."""
        all_home = not any(visible(reading, seating)[HOME + 1 :])
        rows = [(1.0 if all_home else 0.01) ** _COUNTS]
        rows += [
            _point_odds(reading.places[seating.place(p)], seating.colour, None)
            for p in range(1, BAR)
        ]
        beside = NO_CAUSE_FOR_BAR if all_home else 0.15
        rows += [_place_odds(reading.places[BAR_PLACE], seating.colour, 0, beside, 0, beside)]
        return cls(np.maximum(rows, _FLOOR))

    def of(self, sides: NDArray[np.intp]) -> Odds:
        """The odds of each row of counts."""
        return np.asarray(self.odds[np.arange(BAR + 1), sides].prod(axis=-1))

    @cached_property
    def _running(self) -> list[Odds]:
        return _running_totals(self.odds)

    @property
    def total(self) -> float:
        """The odds of all the ways to place fifteen checkers, together."""
        return float(self._running[-1][CHECKERS])

    def certainty(self, side: Side) -> list[float]:
        """For each point, the probability that it holds what `side` says."""
        ahead = _running_totals(self.odds[::-1])[::-1]
        return [
            float(
                self.odds[point, count]
                * np.convolve(self._running[point], ahead[point + 1])[CHECKERS - count]
            )
            / self.total
            for point, count in enumerate(side)
        ]

    @cached_property
    def likeliest(self) -> Side:
        """The best reading of fifteen checkers, whatever the rules say."""
        earlier = _COUNTS[:, None] - _COUNTS
        best, choices = np.where(_COUNTS == 0, 0, -np.inf), []
        for row in np.log(self.odds):
            options = np.where(earlier >= 0, best[earlier] + row, -np.inf)
            choices.append(options.argmax(axis=1))
            best = options.max(axis=1)
        side: list[int] = []
        for choice in reversed(choices):
            side.append(int(choice[CHECKERS - sum(side)]))
        return tuple(reversed(side))


def _running_totals(odds: Odds) -> list[Odds]:
    """Before each row and after the last: the odds of each number of checkers so far."""
    none: Odds = (_COUNTS == 0).astype(np.float64)
    return list(
        accumulate(
            odds, lambda a, b: np.convolve(a, b)[: CHECKERS + 1].astype(np.float64), initial=none
        )
    )
