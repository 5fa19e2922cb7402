"""Inlay and painting that pass for pieces: noting how they look, and knowing them again."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

import cv2
import numpy as np

from calibration.geometry import SURFACE, Array
from calibration.profile import LOOK_SIDE, Ornament

_SPANS = {"checker": 24, "die": 12}  # view pixels
_NEAR = 7  # view pixels
_ALIKE = 0.09  # the greatest mean difference of two looks, as a share of their brightness
_SIDES = SURFACE[2] - SURFACE[0]


def _look(view: Array, spot: Array, passes_for: str) -> Array:
    patch = cv2.getRectSubPix(view, (_SPANS[passes_for],) * 2, tuple(spot.tolist()))
    return cv2.resize(patch, (LOOK_SIDE, LOOK_SIDE), interpolation=cv2.INTER_AREA).ravel()


def _spot(ornament: Ornament) -> Array:
    return np.asarray(SURFACE[0] + _SIDES * (ornament.x, ornament.y))


def note(view: Array, spot: Array, passes_for: Literal["checker", "die"]) -> Ornament:
    x, y = ((spot - SURFACE[0]) / _SIDES).round(4).tolist()
    return Ornament(passes_for=passes_for, x=x, y=y, look=_look(view, spot, passes_for).tolist())


def shows(view: Array, ornament: Ornament, spot: Array | None = None) -> bool:
    """Whether it looks as it did, in any light: so, whether no piece lies on it."""
    now = _look(view, _spot(ornament) if spot is None else spot, ornament.passes_for) + 10.0
    was = np.array(ornament.look) + 10.0
    gain = np.clip(was.mean() / now.mean(), 0.6, 1.7)
    return bool(np.abs(now * gain - was).mean() < _ALIKE * was.mean())


def which_are(view: Array, spots: Array, known: Sequence[Ornament], passes_for: str) -> Array:
    """For each spot, whether what is there is a known ornament."""
    found = np.zeros(len(spots), bool)
    for ornament in known:
        if ornament.passes_for == passes_for:
            for index in np.flatnonzero(np.hypot(*(spots[:, :2] - _spot(ornament)).T) < _NEAR):
                found[index] |= shows(view, ornament, spots[index, :2]) or shows(view, ornament)
    return found
