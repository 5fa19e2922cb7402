"""The board as each of its places was last seen, and what has happened to each over time."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import NamedTuple

from companion.referee.reading import BAR_PLACE, MOST_GAINED, Colour, Place, Reading

_PLACES = BAR_PLACE + 1
_GAINS_REMEMBERED = 12
_NOTABLE_GAIN = 0.05
_UNDER_A_HAND, _OUT_OF_SIGHT = 4, 22  # covered places
_TIME_FOR_A_TURN = 2.0  # seconds


@dataclass(frozen=True, eq=False)
class View:
    """One place for as long as it looks the same.

    It has changed so many times, of which `other_changes` were elsewhere than at its pieces.
    `gains` are the latest of the `steps` by which its row may have grown, as `Place.gained`.
    `disputed` is an earlier reading of the same pixels, which counted otherwise.
    """

    place: Place
    changes: int = 0
    other_changes: int = 0
    steps: int = 0
    gains: tuple[tuple[float, ...], ...] = ()
    disputed: Place | None = None

    @cached_property
    def counts(self) -> tuple[int, int]:
        return self.place.count(Colour.LIGHT), self.place.count(Colour.DARK)

    def followed_by(self, place: Place) -> View:
        gains = place.gained[:MOST_GAINED] + place.gained[MOST_GAINED + 1 :]
        stepped = not place.unchanged or max(gains, default=0) > _NOTABLE_GAIN
        alike = place.chances == self.place.chances and bool(place.gained) <= bool(
            self.place.gained
        )
        if alike and not stepped and self is not _NEVER_SEEN:
            return self
        recounted = self.counts != (place.count(Colour.LIGHT), place.count(Colour.DARK))
        disputed = self.place if recounted else self.disputed
        return View(
            place,
            self.changes + (not place.unchanged),
            self.other_changes + (not (place.unchanged or place.rest_unchanged)),
            self.steps + stepped,
            (*self.gains, place.gained)[-_GAINS_REMEMBERED:] if stepped else self.gains,
            disputed if place.unchanged else None,
        )


_NEVER_SEEN = View(Place())


class Board(NamedTuple):
    """The board at some moment: each place's last view, and whether it may have changed since."""

    views: tuple[View, ...]
    covered: tuple[bool, ...]

    @classmethod
    def of(cls, places: Sequence[Place]) -> Board:
        return cls(tuple(map(View, places)), tuple(place.covered for place in places))


@dataclass(frozen=True, eq=False)
class Views:
    """A new object whenever a place changes, is covered or comes clear.

    For each colour, `moved_after` is a time before which its last change had not begun.
    `blind_until` is the end of the last time in which a whole turn could have passed unseen.
    """

    views: tuple[View, ...] = (_NEVER_SEEN,) * _PLACES
    covered: tuple[bool, ...] = (True,) * _PLACES
    moved_after: tuple[float, float] = (-math.inf, -math.inf)
    moved_by: tuple[float, float] = (-math.inf, -math.inf)
    blind_until: float = -math.inf
    covered_since: tuple[float, ...] = field(default=(-math.inf,) * _PLACES, repr=False)

    @cached_property
    def places(self) -> tuple[Place, ...]:
        return tuple(view.place for view in self.views)

    @cached_property
    def blind(self) -> bool:
        return sum(self.covered) >= _OUT_OF_SIGHT

    @cached_property
    def in_view(self) -> bool:
        """But for what a hand on the rim may hide."""
        return sum(self.covered) <= _UNDER_A_HAND and _NEVER_SEEN not in self.views

    def as_of(self, time: float) -> Board:
        """For checkers that have not moved since that time, so that later cover hides nothing."""
        if self._last_covered <= time:
            return Board(self.views, self.covered)
        pairs = zip(self.covered, self.covered_since, strict=True)
        return Board(self.views, tuple([covered and since <= time for covered, since in pairs]))

    def covered_between(self, first: float, last: float) -> bool:
        """Whether a place that went out of view then has not been seen since."""
        return any(first <= time <= last for time in compress(self.covered_since, self.covered))

    @cached_property
    def _last_covered(self) -> float:
        return max(compress(self.covered_since, self.covered), default=-math.inf)

    def after(self, reading: Reading, time: float) -> Views:
        covered = tuple([place.covered for place in reading.places])
        pairs = zip(self.views, reading.places, strict=True)
        views = tuple([was if now.covered else was.followed_by(now) for was, now in pairs])
        if (views, covered) == (self.views, self.covered):
            return self
        # For a place in view, the last sight stands for all the time until this one.
        since = tuple(
            [
                began if was else time
                for began, was in zip(self.covered_since, self.covered, strict=True)
            ]
        )
        after, by = list(self.moved_after), list(self.moved_by)
        for was, now, began in zip(self.views, views, since, strict=True):
            for colour in Colour if was is not now else ():
                if was.counts[colour] != now.counts[colour]:
                    after[colour], by[colour] = max(after[colour], began), time
        was_blind = self.blind and time - sorted(since)[_OUT_OF_SIGHT - 1] >= _TIME_FOR_A_TURN
        blind_until = time if was_blind else self.blind_until
        return Views(views, covered, (after[0], after[1]), (by[0], by[1]), blind_until, since)
