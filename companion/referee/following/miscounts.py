"""How well one place's view fits each number of one side's checkers being there."""

from __future__ import annotations

from enum import IntEnum
from functools import lru_cache, reduce
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from companion.referee.following.views import View
from companion.referee.reading import FULL_ROW, MOST_GAINED, Colour
from companion.rules.position import CHECKERS

Costs: TypeAlias = NDArray[np.float64]

# The odds of each way to miscount a place. They are several times the rates measured on real
# photographs, so that a worse board accuses nobody.
_MISSED, _PHANTOM, _PHANTOM_ON_BAR = 0.02, 0.0002, 0.004
_HIDDEN, _ONE_MORE_HIDDEN = 0.3, 0.6  # squarely under another, on a full row
_BESIDE_BOARD = 0.6  # a checker that belongs on the bar
_TAKEN_FROM_BAR = 0.05  # besides, for one that was seen there
_SAME_MISREAD = 0.15  # as in the view before, although the place has changed
_IN_OTHER_COLOUR, _OF_OTHER_COLOUR = 0.2, 0.03  # it shows as the opponent's; the reverse
_MISSED_UNNOTICED = 0.01  # besides, where the checkers that are seen explain every changed pixel
_UNNOTICED = 0.0025  # a checker came or went, and no pixel shows it
_GAIN_MISCOUNTED = 0.07  # by a close look at a row that has changed
_GAIN_UNNOTICED = 0.005, 0.0015  # on a row that looks the same: with no close look, and with one
_UNDER_COVER = 0.3  # for each checker that came or went since the place was last in view

COUNTS = np.arange(CHECKERS + 1)
MORE = COUNTS - COUNTS[:, None]  # the column's count less the row's
_FLOOR = 1e-12


class Kind(IntEnum):
    MOVING = 0  # a point of the side that is moving
    WAITING = 1  # or of the other
    BAR = 2
    PILE = 3  # an outer point on which borne-off checkers may have been piled in this turn
    BY_PILE = 4  # or in an earlier one


_PHANTOMS, _PILE_GREW = {Kind.PILE: 1, Kind.BY_PILE: 0.02}, 0.2


class _Since(NamedTuple):
    """An earlier view's counts of the side and of its opponent, and what has happened since.

    `gains` are by each step between, if the row was compared closely at all of them.
    """

    was: int
    others: int
    unchanged: bool
    rest_unchanged: bool
    gains: tuple[tuple[float, ...], ...] | None
    compared: bool


class _Sight(NamedTuple):
    """A view as one side has it. Most places look like many others, and so share their odds."""

    chances: tuple[float, ...]
    seen: int
    others: int
    since: _Since | None = None
    disputed: _Sight | None = None


def _sight(view: View, earlier: View | None, colour: Colour) -> _Sight:
    since, other = None, 1 - colour
    if earlier:
        steps = view.steps - earlier.steps
        gains = view.gains[len(view.gains) - steps :]
        since = _Since(
            earlier.counts[colour],
            earlier.counts[other],
            view.changes == earlier.changes,
            view.other_changes == earlier.other_changes,
            gains if 0 <= steps <= len(view.gains) and all(gains) else None,
            bool(view.place.gained),
        )
    disputed = _sight(View(view.disputed), None, colour) if view.disputed else None
    return _Sight(
        view.place.chances[colour], view.counts[colour], view.counts[other], since, disputed
    )


@lru_cache(maxsize=32)
def _given_sighted(missed: float, more_missed: float, phantom: float) -> Costs:
    """The odds of each true count, in a row for each number sighted."""
    too_few = missed * more_missed ** (MORE - 1.0).clip(0)
    return np.asarray(np.where(MORE > 0, too_few, phantom ** (-MORE * 1.0).clip(0)))


def _by_sight(chances: tuple[float, ...], *miscounts: float) -> Costs:
    sighted = reduce(np.convolve, [(1 - c, c) for c in chances[:CHECKERS]], np.ones(1))
    return np.asarray(sighted / sighted.max() @ _given_sighted(*miscounts)[: len(sighted)])


def _gain_odds(gains: tuple[tuple[float, ...], ...], compared: bool) -> Costs:
    """For each gain from -CHECKERS up."""
    odds: Costs = np.zeros(2 * CHECKERS + 1)
    odds[CHECKERS] = 1
    for gained in gains:
        odds = np.convolve(odds, gained)[MOST_GAINED:-MOST_GAINED]
    odds /= max(odds.max(), _FLOOR)
    return odds.clip(_GAIN_MISCOUNTED if gains else _GAIN_UNNOTICED[compared])


def _odds(sight: _Sight, held: int, kind: Kind) -> Costs:
    chances, seen, others, since, disputed = sight
    was, unchanged = (since.was, since.unchanged) if since else (held, False)
    missed, more, phantom = _MISSED, _MISSED, _PHANTOMS.get(kind, _PHANTOM)
    if kind is Kind.BY_PILE and was > held:
        phantom = _PILE_GREW
    if kind is Kind.BAR:
        missed = more = _BESIDE_BOARD
        phantom = _PHANTOM_ON_BAR
    elif seen >= FULL_ROW:
        missed, more = _HIDDEN, _ONE_MORE_HIDDEN
    elif since and since.rest_unchanged and held == was != seen:
        missed *= _MISSED_UNNOTICED
    odds = _by_sight(chances, missed, more, phantom)
    if disputed:
        odds = np.maximum(odds, _odds(disputed, 0, kind))
    if kind is not Kind.BAR and not unchanged:
        had = since.others if since else CHECKERS
        if others and seen + others <= CHECKERS:
            odds[seen + others] = max(odds[seen + others], _IN_OTHER_COLOUR)
        # The opponent's row, which grows only while they move; or the checker that has hit a blot.
        theirs = not was and had >= (seen + others if kind is not Kind.WAITING else 1)
        if theirs or (kind is Kind.WAITING and was == 1 and not others):
            odds[0] = max(odds[0], _OF_OTHER_COLOUR)
    if since is None:
        return odds
    if held != was:
        # What could not be seen before may well stay unseen, unless its whole row has gone.
        stays = unchanged or (seen >= FULL_ROW if held > was else kind >= Kind.PILE)
        low, high = sorted((seen, min(max(seen + held - was, 0), CHECKERS)))
        between = _given_sighted(missed, more, 1)[high] * phantom ** (low - COUNTS).clip(0)
        odds = np.maximum(odds, between * (1 if stays else _SAME_MISREAD * (seen > 0)))
    if kind is Kind.BAR:
        odds[seen + 1 :] *= _TAKEN_FROM_BAR if seen < was == held else 1
        return odds
    full = min(seen, was) >= FULL_ROW - 1 and max(seen, was) >= FULL_ROW
    if full and kind < Kind.PILE and since.gains is not None:
        return np.asarray(odds * _gain_odds(since.gains, since.compared)[COUNTS - held + CHECKERS])
    if unchanged:
        return np.where(held == COUNTS, max(odds[held], _HIDDEN), odds * _UNNOTICED)
    return odds


@lru_cache(maxsize=1024)
def _costs(sight: _Sight, covered: bool, held: int, kind: Kind) -> tuple[float, ...]:
    odds = _odds(sight, held, kind)
    if covered:
        odds = (odds[:, None] * _UNDER_COVER ** np.abs(MORE)).max(axis=0)
    return tuple((-np.log(odds.clip(_FLOOR, 1))).tolist())


@lru_cache(maxsize=4096)
def count_costs(
    view: View, covered: bool, earlier: View | None, held: int, kind: Kind, colour: Colour
) -> tuple[float, ...]:
    """The cost of each count, for a place that truly `held` so many in the `earlier` view."""
    return _costs(_sight(view, earlier, colour), covered, held, kind)
