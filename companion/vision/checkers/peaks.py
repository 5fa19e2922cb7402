"""The checkers in a view's maps: where each may be, in which layer, and how likely it is."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from calibration.geometry import SURFACE, Array
from companion.referee.reading import BAR_PLACE
from companion.vision.network import FOOT, FOOT_UNIT, LAYERS, Maps, peaks, sigmoid

_FAINTEST, _TRACE = (0.08, 0.25, 0.3), (0.12, 0, 0)
# For each layer: the peak height at which a checker is as likely as not, and how fast that changes.
_EVEN_ODDS, _STEEPNESS = (0.5, 0.46, 0.5), (5.5, 3.2, 4)
_NEAREST = 9  # view pixels: two peaks of one layer closer than this are one checker
_RESTS_WITHIN = 17  # view pixels from a checker to the one that it lies on
_STACKED_FROM, _STACKED_EARLY = 4, 0.2  # checkers in a row, and the odds of a stack on fewer
_STRAY = 0.01  # the odds of a checker in mid-field, where emblems are, against one on a point
_MOST_PEAKS = 100


@dataclass(frozen=True, eq=False)
class Peaks:
    """In the view's pixels: `tops` are where they appear, and `feet` the spots under them."""

    tops: Array
    feet: Array
    layers: Array
    presence: Array

    @classmethod
    def of(cls, maps: Maps) -> Peaks:
        found: list[Array] = []
        for layer in LAYERS:
            these = peaks(maps.values[layer], _FAINTEST[layer])
            if layer and not len(these):
                break
            these = _distinct(these)
            these[:, 2] = _presence(these[:, 2], layer)
            if layer:  # it is no likelier than what it lies on
                near = (
                    np.linalg.norm(these[:, None, :2] - found[-1][:, :2], axis=-1) < _RESTS_WITHIN
                )
                these[:, 2] *= (near * found[-1][:, 2]).max(axis=1, initial=0)
            found.append(these)
        rows = np.concatenate(found)
        layers, tops = np.repeat(LAYERS[: len(found)], [len(these) for these in found]), rows[:, :2]
        return cls(tops, tops + maps.at(FOOT, tops) * FOOT_UNIT, layers, rows[:, 2])

    def by_custom(self, places: Array, point_length: float) -> Peaks:
        """Less likely where players seldom put one: alone in mid-field, or on a short row."""
        row = np.bincount(places, self.presence * (self.layers == 0), minlength=1)[places]
        early = (self.layers > 0) & (row < _STACKED_FROM - 0.5)
        (_, top), (_, bottom) = SURFACE[[0, 2]]
        depths = np.minimum(self.feet[:, 1] - top, bottom - self.feet[:, 1]) / (bottom - top)
        stray = (depths > point_length) & (row < 1.5) & (places != BAR_PLACE)
        odds = self.presence * np.where(early, _STACKED_EARLY, np.where(stray, _STRAY, 1))
        return replace(self, presence=odds / (odds + 1 - self.presence))

    def without(self, unwanted: Array) -> Peaks:
        kept = ~unwanted
        return Peaks(self.tops[kept], self.feet[kept], self.layers[kept], self.presence[kept])


def _distinct(found: Array) -> Array:
    if len(found) < 2:
        return found
    found = found[np.argsort(-found[:, 2])[:_MOST_PEAKS]]
    apart = np.hypot(found[:, :1] - found[:, 0], found[:, 1:2] - found[:, 1])
    # A faint peak beside a tall one is its shoulder.
    reach = np.where(found[:, 2] > 0.5, _NEAREST, _NEAREST * 1.4)
    return np.asarray(found[(apart < reach).argmax(axis=0) == np.arange(len(found))])


def _presence(heights: Array, layer: int) -> Array:
    """The probability that a peak is a checker. Even a trace is a reason not to accuse."""
    heights, even = np.clip(heights, 0.01, 0.99), _EVEN_ODDS[layer]
    odds = heights / (1 - heights) * (1 - even) / even
    return np.asarray(
        np.maximum(sigmoid(_STEEPNESS[layer] * np.log(odds)), heights * _TRACE[layer])
    )
