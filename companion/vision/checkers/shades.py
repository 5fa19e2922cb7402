"""How the lamp changes the checkers' colours from place to place on one board."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from calibration.geometry import SURFACE, Array
from calibration.profile import Shade

_REACH = 40  # view pixels: how far what was seen on one point speaks for its neighbours
_UNSHADED = 0.3  # the weight of no shift at all, against 1 for a shade seen just there
_NEWEST = 0.4  # the share of a new sighting in what is remembered
_ACROSS = np.r_[np.tile((np.arange(12) + 0.5) / 12, 2), 0.5]
_DOWN = np.r_[np.repeat([0.15, 0.85], 12), 0.5]
_PLACES = SURFACE[0] + (SURFACE[2] - SURFACE[0]) * np.c_[_ACROSS, _DOWN]


def shifts_at(shades: Sequence[Shade], spots: Array) -> Array:
    """For each spot of the view, what to add to the light side's colour and to the dark side's."""
    if not shades:
        return np.zeros((len(spots), 2, 3))
    gaps = spots[:, None] - _PLACES[[shade.place for shade in shades]]
    sides = np.array([(shade.light, not shade.light) for shade in shades]).T
    weights = np.exp(-(gaps**2).sum(axis=-1) / (2 * _REACH**2))[:, None] * sides
    total = weights @ np.array([shade.shift for shade in shades])
    return np.asarray(total / (weights.sum(axis=-1, keepdims=True) + _UNSHADED))


def updated(
    shades: Sequence[Shade], spots: Array, places: Array, colours: Array, is_light: Array
) -> tuple[Shade, ...]:
    """With what these checkers, whose sides are known, show."""
    known = {(shade.place, shade.light): np.array(shade.shift) for shade in shades}
    expected = shifts_at(shades, spots)
    for side, light in enumerate((True, False)):
        own = is_light == light
        if own.sum() < 5:  # too few to say what is usual
            continue
        usual = np.median((colours - expected[:, side])[own], axis=0)
        for place in np.unique(places[own]).tolist():
            shift = colours[own & (places == place)].mean(axis=0) - usual
            was = known.get((place, light), shift)
            known[place, light] = was + (shift - was) * _NEWEST
    return tuple(
        Shade(place=place, light=light, shift=shift.round(3).tolist())
        for (place, light), shift in sorted(known.items())
    )
