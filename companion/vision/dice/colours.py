"""The colours of this table's dice, which tell them from ornament, hinges and the cube."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from calibration.geometry import Array
from calibration.profile import MOST_DICE_COLOURS, Bgr
from companion.vision.checkers.colours import contrast

_ALIKE, _UNLIKE = 0.15, 0.45  # as `contrast` has it
# Log odds. They are mild, since checkers may be of the dice's colour and glare hides any colour.
_IF_ALIKE, _IF_UNLIKE = 1, -1.5
_NEWEST = 0.3  # the share of a new sighting in what is remembered


def _contrasts(colour: Array, known: Sequence[Bgr]) -> list[float]:
    return [contrast(np.array([colour, other])) for other in known]


def odds_of_dice(colours: Array, known: Sequence[Bgr]) -> Array:
    """How far each colour speaks for its being a die's. Until dice are known, not at all."""
    if not known:
        return np.zeros(len(colours))
    nearest = [min(_contrasts(colour, known)) for colour in colours]
    return np.asarray(np.interp(nearest, (_ALIKE, _UNLIKE), (_IF_ALIKE, _IF_UNLIKE)))


def updated(known: Sequence[Bgr], colours: Iterable[Array]) -> tuple[Bgr, ...]:
    """The newest first. There is room for several, since each player may bring a pair."""
    kept = list(known)
    for colour in colours:
        apart = _contrasts(colour, kept)
        if min(apart, default=_ALIKE) < _ALIKE:
            was = np.array(kept.pop(int(np.argmin(apart))))
            colour = was + (colour - was) * _NEWEST
        kept.insert(0, tuple(colour.round(3).tolist()))
    return tuple(kept[:MOST_DICE_COLOURS])
