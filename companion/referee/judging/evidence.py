"""How well a reading fits each way that one side's fifteen checkers could stand.

The numbers are odds against a clean sighting. Checkers are conserved, so a single misread finds
no illegal move to agree with, unless a checker can have come from, or gone to, a hidden place.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.referee.reading import BAR_PLACE, MOST_GAINED, Colour, Place, Reading, Seating
from companion.rules.position import BAR, CHECKERS, HOME, OFF, Side

Odds = NDArray[np.float64]

FULL_ROW = 5  # from here on, players may stack a second layer
_MOST_UNCOUNTED = 3  # checkers that a stack may hold beyond the record's
_MOST_SENT_BACK = 4  # checkers that are hit during a bear-off
_PHANTOM, _PHANTOM_ON_BAR = 0.0002, 0.004
_LINGERED = 0.00005  # it has gone, and a phantom has taken its place
_UNSEEN, _UNSEEN_AGAIN = 0.02, 0.1
_VANISHED = 0.0025  # besides: it was seen last turn, and nobody had cause to touch its point
_HIDDEN = 0.3  # under a cup, or squarely under another checker
BESIDE_BOARD = 0.6  # a checker that belongs on the bar
NO_CAUSE_FOR_BAR = 0.05
_OFF_EARLY = 0.3
_OFF_FROM_BAR = 0.9  # under 1, so that a checker that is kept beside the board stays due to enter
_MOVED = 0.37  # for each checker more or fewer: of two readings, believe the smaller change
_MOVED_UNNOTICED = 0.0025  # although the point looks just as it did
_STACKED_UNNOTICED = 0.5  # the same for a full row, where only a shadow may change
# The least odds that a close look leaves. The first is too much to accuse over one checker.
_GAIN_MISCOUNTED, _GAIN_UNNOTICED = 0.04, 0.002
_COUNTS = np.arange(CHECKERS + 1)
_FEWER = _COUNTS[:, None] - _COUNTS
_FLOOR = 1e-12


def visible(reading: Reading, seating: Seating) -> Side:
    """The checkers in plain view; none is taken to be borne off."""
    return (0, *[reading.places[place].count(seating.colour) for place in seating.places])


class _Misreads(NamedTuple):
    """The odds of each way to miscount one place, which `held` checkers at the last turn."""

    unseen: float  # a new checker is missed
    phantom: float = _PHANTOM
    held: int = 0
    missing: float = 1  # one of those held is missed
    lingered: float = 1  # one of those held has left, and seems still there
    spare: int = 0  # so many of them were out of sight already
    still_hidden: float = 1


@lru_cache(maxsize=2048)
def _given_sighted(sighted: int, misreads: _Misreads) -> Odds:
    """The odds of each true count."""
    held = misreads.held >= _COUNTS
    missed = np.where(held, misreads.missing, misreads.unseen)
    missed[sighted + 1 : sighted + 1 + misreads.spare] = misreads.still_hidden
    missed[: sighted + 1] = 1
    false = np.where(held, misreads.lingered, misreads.phantom)
    false[sighted + 1 :] = 1
    return np.asarray(np.cumprod(missed) * np.r_[np.cumprod(false[:0:-1])[::-1], 1])


def _place_odds(place: Place, colour: Colour, misreads: _Misreads) -> Odds:
    sighted = [1.0]
    for chance in place.chances[colour]:
        sighted = [
            a * (1 - chance) + b * chance for a, b in zip([*sighted, 0], [0, *sighted], strict=True)
        ]
    odds = np.zeros(CHECKERS + 1)
    for count, chance in enumerate(sighted):
        if chance > 1e-6:
            odds += chance * _given_sighted(count, misreads)
    return odds


def _fits_gain(place: Place) -> Odds:
    """For each gain from -CHECKERS up. It rules one out only where the row looks untouched too."""
    odds: Odds = np.pad(place.gained, CHECKERS - MOST_GAINED)
    odds[CHECKERS] = max(odds[CHECKERS], _GAIN_MISCOUNTED)
    return odds.clip(_GAIN_UNNOTICED if place.unchanged else _GAIN_MISCOUNTED)


@lru_cache(maxsize=256)  # most points are empty, turn after turn
def _point_odds(place: Place, colour: Colour, held: int | None) -> Odds:
    seen = place.count(colour)
    screened = place.covered or seen >= FULL_ROW
    unseen = _HIDDEN if screened else _UNSEEN
    if held is None:
        return _place_odds(place, colour, _Misreads(unseen))
    if place.earlier is None:
        misreads = _Misreads(
            unseen, held=held, missing=1 if screened else unseen, lingered=_PHANTOM
        )
    else:
        spare = max(held - place.earlier[colour], 0)
        if place.rest_unchanged and not (place.unchanged or screened or spare):
            # A missed checker would have to lie just where the network saw one a turn ago.
            unseen *= _MOVED_UNNOTICED
        # Not seeing again what could not be seen before is no news, unless its stack has gone,
        # or all the checkers that it lay among.
        bared = place.earlier[colour] >= FULL_ROW or not seen
        again = _UNSEEN if bared else _UNSEEN_AGAIN
        misreads = _Misreads(
            unseen,
            # What was wrongly seen here last turn, a cup or a die, may well be here still.
            _HIDDEN if place.earlier[colour] > held else _PHANTOM,
            held=held,
            missing=unseen,
            lingered=_LINGERED,
            spare=spare,
            still_hidden=1 if screened or seen == place.earlier[colour] else again,
        )
    odds = _place_odds(place, colour, misreads)
    if place.earlier is not None and held <= place.earlier[colour] and not screened:
        odds[held] = _place_odds(place, colour, misreads._replace(missing=unseen * _VANISHED))[held]
    if place.unchanged:
        kept = max(odds[held], _HIDDEN)
        odds *= _STACKED_UNNOTICED if screened else _MOVED_UNNOTICED
        odds[held] = kept
    if place.gained and seen:
        odds *= _fits_gain(place)[_COUNTS - held + CHECKERS]
    return np.asarray(odds * _MOVED ** np.abs(_COUNTS - held))


def _bar_odds(place: Place, colour: Colour, held: int) -> Odds:
    spare = 0 if place.earlier is None else max(held - place.earlier[colour], 0)
    misreads = _Misreads(NO_CAUSE_FOR_BAR, _PHANTOM_ON_BAR, held, BESIDE_BOARD, _PHANTOM)
    odds = _place_odds(place, colour, misreads)
    # Those that lay beside the board a turn ago cost nothing more, but gain nothing either.
    still_beside = np.clip(_COUNTS - place.count(colour), 0, spare)
    odds = np.minimum(odds / BESIDE_BOARD**still_beside, odds.max())
    seen_before = place.earlier is not None and place.earlier[colour] > held
    if (place.unchanged or seen_before) and place.count(colour) > held:
        odds[: held + 1] *= _HIDDEN / _PHANTOM_ON_BAR  # a hinge or the cube, as last turn
    return np.asarray(odds)


@dataclass(frozen=True, eq=False)
class Evidence:
    """`odds[point, count]`, for the off tray, the 24 points and the bar."""

    odds: Odds

    @classmethod
    def after(cls, reading: Reading, seating: Seating, before: Side, moving: bool) -> Evidence:
        """For a side that stood as `before` at the last turn."""
        colour = seating.colour
        outside = sum(before[HOME + 1 :])
        if moving:
            bearing_off = _OFF_EARLY if outside > 3 else _OFF_FROM_BAR if before[BAR] else 1.0
        else:
            bearing_off = 0.005 if outside else 0.03
        gone = _COUNTS - before[OFF]
        rows = [np.where(gone > 0, bearing_off, 0.01) ** np.abs(gone)]
        places = zip(seating.places, before[1:BAR], strict=False)
        rows += [_point_odds(reading.places[place], colour, held) for place, held in places]
        rows += [_bar_odds(reading.places[BAR_PLACE], colour, before[BAR])]
        return cls(np.maximum(rows, _FLOOR))

    @classmethod
    def alone(cls, reading: Reading, seating: Seating) -> Evidence:
        """For a side of which nothing is known."""
        outside = sum(visible(reading, seating)[HOME + 1 :])
        # A side is seldom hit while it bears off, but if it was, any number may have gone.
        surprises = _COUNTS.clip(max=1) if outside <= _MOST_SENT_BACK else _COUNTS
        rows = [(0.01 if outside else 1.0) ** surprises]
        rows += [
            _point_odds(reading.places[seating.place(p)], seating.colour, None)
            for p in range(1, BAR)
        ]
        beside = 0.15 if outside else NO_CAUSE_FOR_BAR
        rows += [
            _place_odds(
                reading.places[BAR_PLACE], seating.colour, _Misreads(beside, _PHANTOM_ON_BAR)
            )
        ]
        return cls(np.maximum(rows, _FLOOR))

    def miscounted(
        self, reading: Reading, seating: Seating, before: Side, points: list[int]
    ) -> Evidence:
        """If the second layers on those points held more or fewer than `before` says."""
        odds = self.odds.copy()
        for point in points:
            place, recorded = reading.places[seating.place(point)], before[point]
            # The record does not have too many where the last picture showed them all.
            shown = place.earlier is not None and place.earlier[seating.colour] == recorded
            fewest = max(recorded * shown, FULL_ROW)
            for held in range(fewest, min(recorded + _MOST_UNCOUNTED, CHECKERS) + 1):
                true = _COUNTS + held - recorded
                row = _point_odds(place, seating.colour, held)[true.clip(0, CHECKERS)]
                odds[point] = np.maximum(odds[point], row * (true >= 0))
        return Evidence(odds)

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
        best, choices = np.where(_COUNTS == 0, 0, -np.inf), []
        for row in np.log(self.odds):
            options = np.where(_FEWER >= 0, best[_FEWER] + row, -np.inf)
            choices.append(options.argmax(axis=1))
            best = options.max(axis=1)
        side: list[int] = []
        for choice in reversed(choices):
            side.append(int(choice[CHECKERS - sum(side)]))
        return tuple(reversed(side))


def _running_totals(odds: Odds) -> list[Odds]:
    """Before each row and after the last: the odds of each number of checkers so far."""
    steps = np.where(_FEWER >= 0, odds[:, _FEWER], 0)
    none: Odds = (_COUNTS == 0).astype(np.float64)
    return list(accumulate(steps, lambda so_far, step: step @ so_far, initial=none))


def movement_odds(before: Side, sides: NDArray[np.intp]) -> Odds:
    """The part of each row's odds that only prefers a small change to a large one."""
    return np.asarray(_MOVED ** np.abs(sides[..., 1:BAR] - before[1:BAR]).sum(axis=-1))
