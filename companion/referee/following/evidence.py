"""How well the views of the board fit each way that one side's fifteen checkers could stand.

A cost is the logarithm of the odds against a clean sighting. Checkers are conserved, so a single
misread finds no illegal move to agree with, unless a checker can have gone to a hidden place.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from operator import getitem
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.referee.following.miscounts import COUNTS, MORE, Costs, Kind, count_costs
from companion.referee.following.views import Board, View
from companion.referee.reading import FULL_ROW, Place, Seating
from companion.rules.position import BAR, CHECKERS, HOME, OFF, Position, Side

# Costs for a reading that ignores the rules: of two, it believes the smaller change.
_MOVED, _OFF_EARLY, _OFF_BY_OPPONENT, _BACK_FROM_OFF, _ON_BAR_UNSEEN = 1.0, 1.2, 5.0, 4.6, 2.5
MOST_BROUGHT_HOME = 3  # in the turn in which a side begins to bear off

_POINTS = np.arange(BAR + 1)


class Anchor(NamedTuple):
    """For each of a side's points and its bar: a view of it, and how many it truly `held` then.

    The side was last moved by that `time`.
    """

    views: tuple[View | None, ...]
    held: tuple[int, ...]
    time: float = math.inf

    @classmethod
    def at(cls, board: Board, seat: Seating, side: Side, time: float, on_board: bool) -> Anchor:
        """For a side that is known from elsewhere."""
        shown = []
        for place, count in zip(seat.places, side[1:], strict=True):
            view = board.views[place]
            shows = min(count, FULL_ROW) == min(view.counts[seat.colour], FULL_ROW)
            shown.append(view if not board.covered[place] and (shows or on_board) else None)
        return cls(tuple(shown), side[1:], time)

    def moved_to(self, board: Board, seat: Seating, side: Side, time: float) -> Anchor:
        """The side stands so now. A covered place keeps its earlier view."""
        pairs = [
            (view, held) if board.covered[place] else (board.views[place], count)
            for place, view, held, count in zip(seat.places, *self[:2], side[1:], strict=True)
        ]
        views, held = zip(*pairs, strict=True)
        return Anchor(views, held, time)


def visible(places: Sequence[Place], seat: Seating) -> Side:
    """The checkers in plain view; none is taken to be borne off."""
    return (0, *[places[place].count(seat.colour) for place in seat.places])


@dataclass(frozen=True, eq=False)
class Evidence:
    """`rows[point][count]` is a cost, for the off tray, the 24 points and the bar.

    Where checkers may just have been borne off and piled on the board, the evidence for a side that
    has no more than `was_off` is `unpiled`.
    """

    rows: tuple[tuple[float, ...], ...]
    unpiled: Evidence | None = None
    was_off: int = 0

    @cached_property
    def array(self) -> Costs:
        return np.array(self.rows)

    def rows_for(self, side: Side) -> tuple[tuple[float, ...], ...]:
        return self.unpiled.rows if self.unpiled and side[OFF] <= self.was_off else self.rows

    def of(self, side: Side) -> float:
        return float(sum(map(getitem, self.rows_for(side), side)))

    def of_each(self, sides: NDArray[np.intp]) -> Costs:
        costs: Costs = self.array[_POINTS, sides].sum(axis=-1)
        if self.unpiled:
            return np.where(sides[:, OFF] > self.was_off, costs, self.unpiled.of_each(sides))
        return costs

    def in_view(self, board: Board, seat: Seating) -> Evidence:
        """With nothing said of the places that are covered."""
        hidden = [False, *[board.covered[place] for place in seat.places]]
        rows = tuple([_ANY if c else row for c, row in zip(hidden, self.rows, strict=True)])
        return Evidence(rows, self.unpiled and self.unpiled.in_view(board, seat), self.was_off)

    def if_hit(self, points: Sequence[int]) -> Evidence:
        """A blot on any of those points may have gone to the bar since."""
        rows = list(self.rows)
        for point in points:
            rows[point] = rows[point][0], min(rows[point][:2]), *rows[point][2:]
        rows[BAR] = tuple(accumulate(rows[BAR][::-1], min))[::-1]
        return Evidence(tuple(rows), self.unpiled and self.unpiled.if_hit(points), self.was_off)

    def of_or_hit(self, side: Side) -> float:
        """As `of`, but any blot may have been hit."""
        points = zip(self.rows_for(side)[1:BAR], side[1:BAR], strict=True)
        return sum([min(row[:2]) if n == 1 else row[n] for row, n in points]) + min(
            self.rows[BAR][side[BAR] :]
        )

    @lru_cache(maxsize=32)  # noqa: B019
    def without_rules(self, before: Side, moving: bool) -> Evidence:
        """With the cost of checkers that leave the board, or come back, against the rules."""
        costs, gone = self.array.copy(), COUNTS - before[OFF]
        early = _OFF_EARLY * (sum(before[HOME + 1 :]) > MOST_BROUGHT_HOME or before[BAR] > 0)
        costs[OFF] = (
            np.where(gone > 0, early if moving else _OFF_BY_OPPONENT, -_BACK_FROM_OFF) * gone
        )
        costs[BAR] += _ON_BAR_UNSEEN * (COUNTS - max(before[BAR], costs[BAR].argmin())).clip(0)
        unpiled = self.unpiled and self.unpiled.without_rules(before, moving)
        return Evidence(tuple(costs), unpiled, self.was_off)

    def likeliest(self, before: Side | None = None) -> Side:
        """The best reading of fifteen checkers; of two as good, the nearer to `before`."""
        if self.unpiled:
            found = Evidence(self.rows).likeliest(before), self.unpiled.likeliest(before)
            return min(found, key=self.of)
        costs = self.array
        if before:
            costs = costs + _MOVED / 2 * np.abs(MORE[list(before)]) * (_POINTS > OFF)[:, None]
        side: list[int] = costs.argmin(axis=1).tolist()
        if (off := CHECKERS - sum(side[1:])) >= 0 and costs[OFF, off] == costs[OFF].min():
            return (off, *side[1:])
        best, choices = np.where(COUNTS == 0, 0, np.inf), []
        for row in costs:
            options = np.where(MORE <= 0, best[-MORE] + row, np.inf)
            choices.append(options.argmin(axis=1))
            best = options.min(axis=1)
        side = []
        for choice in reversed(choices):
            side.append(int(choice[CHECKERS - sum(side)]))
        return tuple(reversed(side))

    def near(self, side: Side, within: float, most: int) -> list[tuple[float, Side]]:
        """The likeliest sides with one checker elsewhere, and how much more each costs."""
        padded = np.pad(self.rows_for(side), ((0, 0), (1, 1)), constant_values=np.inf)
        counts = np.array(side)
        fewer, same, more = (padded[_POINTS, counts + step] for step in range(3))
        extra = (fewer - same)[:, None] + (more - same)
        np.fill_diagonal(extra, np.inf)
        starts, ends = np.divmod(extra.argsort(axis=None)[:most], BAR + 1)
        return [
            (float(extra[start, end]), carried_to(side, start, end))
            for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
            if extra[start, end] < within
        ]


def carried_to(side: Side, start: int, end: int) -> Side:
    return tuple([count - (point == start) + (point == end) for point, count in enumerate(side)])


_ANY = (0.0,) * (CHECKERS + 1)
NO_ANCHOR = Anchor((None,) * BAR, (0,) * BAR)


@lru_cache(maxsize=128)
def evidence(
    board: Board, seat: Seating, anchor: Anchor, before: Side | None, moving: bool = True
) -> Evidence:
    """For a side that stood as `before` when its turn began, where that is known."""
    views, covered = board.views, board.covered

    def rows(outer: Kind) -> tuple[tuple[float, ...], ...]:
        kinds = [usual] * HOME + [outer] * 2 * HOME + [usual] * HOME + [Kind.BAR]
        each = zip(seat.places, *anchor[:2], kinds, strict=True)
        return _ANY, *[count_costs(views[n], covered[n], *rest, seat.colour) for n, *rest in each]

    usual = Kind.MOVING if moving else Kind.WAITING
    off = before[OFF] if before else 0
    unpiled = Evidence(rows(Kind.BY_PILE if off else usual))
    if before and moving and (off or sum(before[HOME + 1 :]) <= MOST_BROUGHT_HOME):
        return Evidence(rows(Kind.PILE), unpiled, off)
    return unpiled


def on_sight(board: Board, seat: Seating) -> Evidence:
    """For a side of which nothing is known. One that is not nearly home has borne none off."""
    outside = sum(visible([view.place for view in board.views], seat)[HOME + 1 :])
    # A side is seldom hit while it bears off, but if it was, any number may have gone.
    surprises = COUNTS.clip(max=1) if outside <= MOST_BROUGHT_HOME + 1 else COUNTS
    _, *points, bar = evidence(board, seat, NO_ANCHOR, None).rows
    unseen = _ON_BAR_UNSEEN * (COUNTS - bar.index(min(bar))).clip(0)
    off = surprises * _BACK_FROM_OFF * bool(outside)
    return Evidence((tuple(off), *points, tuple(bar + unseen / (1 + bool(outside)))))


def before_turn(board: Board, seat: Seating, side: Side) -> Evidence:
    """What the camera alone made of a side."""
    _, *points, bar = evidence(board, seat, NO_ANCHOR, side).in_view(board, seat).rows_for(side)
    early = _OFF_BY_OPPONENT * any(side[HOME + 1 :]) * (COUNTS - side[OFF]).clip(0)
    unseen = _ON_BAR_UNSEEN * (COUNTS - max(side[BAR], bar.index(min(bar)))).clip(0)
    return Evidence((tuple(early), *points, tuple(bar + unseen)))


def likeliest_alone(places: Sequence[Place], seat: Seating) -> tuple[Position, float]:
    """The position on a board of which nothing is known, and how much more the next best costs."""
    board = Board.of(places)
    both = on_sight(board, seat), on_sight(board, seat.swapped())
    sides = [found.likeliest() for found in both]
    others = (found.near(side, np.inf, 1) for found, side in zip(both, sides, strict=True))
    return Position(*sides), min(near[0][0] for near in others)
