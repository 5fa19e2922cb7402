"""What sets the cube apart from a die: it comes in many sizes, and has its own places."""

from __future__ import annotations

import numpy as np

from calibration.geometry import Array
from companion.vision.board.plane import Plane
from companion.vision.dice.close_ups import (
    CUBE,
    CUBE_VALUES,
    FOOT,
    MAY_BE_THERE,
    SURE,
    TOP,
    faces_of,
    kinds_of,
    look,
)

_ZOOMS = np.geomspace(0.6, 1.85, 7)
# In points' widths: from the middle line, beside the playing surface, and of a usual cube.
_MIDDLE, _POCKETS, _HEIGHT = 1.5, (1.2, 1.8), 0.8
_ASTRAY = 3.0  # the log odds against a cube that is off the middle line and has not been turned
_TURNED = slice(CUBE_VALUES.index(64))


def at_best_size(plane: Plane, tops: Array) -> Array:
    """Each answer is the mean of two looks of nearly one size, of which one is mirrored."""
    looks = np.array([look(plane, tops, z, n % 2 == 1).answers for n, z in enumerate(_ZOOMS)])
    sizes = (looks[1:] + looks[:-1]) / 2
    plain = kinds_of(sizes)[..., CUBE] * (1 + faces_of(sizes, CUBE).max(axis=-1))
    return np.asarray(sizes[plain.argmax(axis=0), np.arange(len(tops))])


def odds_of_cube(plane: Plane, answers: Array) -> Array:
    """As a logarithm, by where each thing lies and what it shows."""
    astray = np.abs(answers[:, FOOT][:, 1] - plane.size[1] / 2) > _MIDDLE
    return np.asarray(_ASTRAY * astray * (faces_of(answers, CUBE)[:, _TURNED].sum(axis=1) - 1))


def in_pockets(plane: Plane) -> Array:
    """A case may keep it half way along a tray, which is past the edge of the board's maps."""
    width, depth = plane.size
    feet = np.array([(x, depth / 2) for far in _POCKETS for x in (-far, width + far)])
    found = at_best_size(plane, feet + plane.lean(feet) * _HEIGHT)
    best = found[[kinds_of(found)[:, CUBE].argmax()]]
    if kinds_of(best)[0, CUBE] > MAY_BE_THERE:
        best = at_best_size(plane, best[:, TOP])
    return np.asarray(best[kinds_of(best)[:, CUBE] > SURE])
