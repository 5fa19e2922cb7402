"""Splitting the checkers of one picture into two sides.

Glare and shade can change a checker more than its side does, but they change smoothly across
the board. So looks are modelled as the side's own, plus a smooth field of light, plus noise, and
the split that explains them best is taken: a Gaussian process whose noise is integrated out.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from calibration.geometry import Array
from companion.rules.position import CHECKERS

_LIGHT_REACH = 130  # view pixels
# Variances, against that of one checker's own noise.
_LIGHT_FIELD, _SHARED_ON_POINT, _SIDES, _OVERALL = 1.5, 0.4, 50, 1000
_IN_DOUBTFUL_LIGHT = 30  # likewise, for each unit of doubt, squared
_NOISE_KNOWN_FROM = 8  # the looks' scales count as this many checkers' worth of evidence
# Logarithms of odds against.
_ONE_TOO_MANY, _ONE_SIDED, _STRAY = 4, 4, 1
# Both sides on one point: at a table, where it is a move to flag, and in a single photograph.
_MIXED_POINT, _MIXED_IN_PHOTOGRAPH = 4, 7
_OUT_OF_SIGHT = 2  # checkers of a side that may be stacked or mislaid, rather than borne off
SUREST = 9


class Sides:
    """A split is +1 or -1 for each checker. `groups` gives its point, or is negative.

    `looks` are in units of their usual noise, and `doubts` are as `Light` has them. `leanings` are
    each checker's prior log odds of +1; without them a split and its opposite are equally good.
    """

    def __init__(
        self, looks: Array, doubts: Array, spots: Array, groups: Array, leanings: Array | None
    ) -> None:
        noise = 1 + _IN_DOUBTFUL_LIGHT * doubts**2
        self._count, self._leanings = len(looks), None if leanings is None else leanings / noise
        self._members = (np.unique(groups)[:, None] == groups).astype(float)
        self._quarters = (groups[:, None] // 6 == np.arange(4)).astype(float)
        distances = ((spots[:, None] - spots) ** 2).sum(axis=-1)
        self._precision = np.linalg.inv(
            np.diag(noise)
            + _SHARED_ON_POINT * (groups[:, None] == groups)
            + _LIGHT_FIELD * np.exp(-distances / (2 * _LIGHT_REACH**2))
            + _OVERALL
        )
        self._looks = looks - looks.mean(axis=0)
        whitened = self._precision @ self._looks
        scatter = _NOISE_KNOWN_FROM * np.eye(looks.shape[1]) + self._looks.T @ whitened
        self._explained = whitened @ np.linalg.solve(scatter, whitened.T)
        # A step turns over one checker, or a whole point.
        self._steps = np.concatenate([np.eye(self._count), self._members])

    def _strays(self, side: Array) -> Array:
        """Checkers away from home, as far as the side's missing ones say that it is bearing off."""
        count = side.sum(axis=1)
        away = count - (side @ self._quarters).max(axis=1)
        return np.asarray(np.clip(CHECKERS - _OUT_OF_SIGHT - count, 0, away))

    def _scores(self, splits: Array) -> Array:
        size = ((splits @ self._precision) * splits).sum(axis=1) + 1 / _SIDES
        share = ((splits @ self._explained) * splits).sum(axis=1) / size
        larger = (self._count + np.abs(splits.sum(axis=1))) / 2
        mixed = np.abs(splits @ self._members.T) < self._members.sum(axis=1)
        return np.asarray(
            -(self._count + _NOISE_KNOWN_FROM) / 2 * np.log1p(-share)
            - np.log(size * _SIDES)
            - _ONE_TOO_MANY * np.maximum(larger - CHECKERS, 0)
            - (_MIXED_IN_PHOTOGRAPH if self._leanings is None else _MIXED_POINT) * mixed.sum(axis=1)
            + (
                -_ONE_SIDED * (larger == self._count)
                - _STRAY * (self._strays(splits > 0) + self._strays(splits < 0))
                if self._leanings is None
                else splits @ self._leanings / 2
            )
        )

    def _starts(self) -> Iterable[Array]:
        ways, leanings = np.linalg.eigh(self._explained)[1].T, self._leanings
        hints = [*ways[-3:], *self._looks.T] if leanings is None else ways[-2:]
        starts = [self._members @ hint @ self._members for hint in hints]
        if leanings is None:
            return starts
        # In a new light the learned colours can lead to a poor split that no one step betters.
        return [leanings, *(start if np.sign(start) @ leanings > 0 else -start for start in starts)]

    def _climb(self, split: Array) -> tuple[float, Array]:
        """The nearest best split's score, and each checker's log odds of +1 there."""
        while True:
            options = np.concatenate([[split], split * (1 - 2 * self._steps)])
            scores = self._scores(options)
            if scores.max() <= scores[0] + 1e-9:
                losses = np.where(self._steps > 0, scores[0] - scores[1:, None], SUREST)
                return float(scores[0]), split * losses.min(axis=0).clip(1e-3, SUREST)
            split = options[scores.argmax()]

    def log_odds(self) -> Array:
        climbed = (self._climb(np.where(start > 0, 1.0, -1.0)) for start in self._starts())
        return max(climbed, key=lambda found: found[0])[1]
