"""Learning the faces of this table's dice from the rolls that the move confirmed.

Where the network doubts a face of these dice under this lamp, it tends to doubt it in the same way
each time. So each such doubt is remembered with its answer, and votes on those that look like it.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from calibration.geometry import Array
from companion.rules.position import Roll

_REMEMBERED = 64
_PLAIN = 0.97  # a face that the network read so surely teaches it nothing
_UNLIKE, _ALIKE = 0.8, 0.95  # cosines of traits; two clear looks at one face give about 0.95
# The network's own votes. A blank face then needs fifteen like it, all with one answer, to be sure.
_OWN_VOTES = 2
_CONFIRMED = 0.95
_CREDIBLE = 0.03  # if the dice gave the move's pips less chance, they were another throw's
_FACES = range(1, 7)
_PIPS = np.array([[sum(Roll(first, second).dice) for second in _FACES] for first in _FACES])


class Looks(NamedTuple):
    """A die's colour, the network's own chance for each face, and the traits that it judged by."""

    colour: Array
    faces: Array
    traits: Array


def _direction(traits: Array) -> Array:
    return np.asarray(traits / (np.linalg.norm(traits) + 1e-9))


class KnownFaces:
    """They last until a restart, since traits mean nothing to another release's network."""

    def __init__(self) -> None:
        self._examples: deque[tuple[Array, int]] = deque(maxlen=_REMEMBERED)

    def learn(self, pair: Sequence[Looks], pips: int) -> None:
        """From two dice whose move went so many pips, if that leaves no doubt of their faces."""
        both = np.outer(pair[0].faces, pair[1].faces) * (pips == _PIPS)
        if both.sum() < _CREDIBLE:
            return
        for die, odds in zip(pair, (both.sum(axis=1), both.sum(axis=0)), strict=True):
            face = int(odds.argmax())
            if odds[face] > _CONFIRMED * odds.sum() and die.faces[face] < _PLAIN:
                self._examples.append((_direction(die.traits), face))

    def chances(self, die: Looks) -> Array:
        """Of each face."""
        votes, direction = die.faces * _OWN_VOTES, _direction(die.traits)
        for example, face in self._examples:
            votes[face] += np.interp(example @ direction, (_UNLIKE, _ALIKE), (0, 1))
        return np.asarray(votes / votes.sum())
