"""What the dice and the cube that were found show, and how each die lies."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from calibration.geometry import Array, transform
from calibration.lattice import Lattice
from calibration.profile import Bgr
from companion.referee.reading import CubeSeen, Die, Lie
from companion.vision.board.plane import Plane
from companion.vision.dice.close_ups import (
    CUBE,
    CUBE_VALUES,
    DIE,
    FOOT,
    IS_THERE,
    MAY_BE_THERE,
    NOTHING,
    ON_CHECKER,
    ON_WALL,
    SURE,
    TILTED,
    TOP,
    TRACE,
    TRAITS,
    colours_at,
    faces_of,
    kinds_of,
)
from companion.vision.dice.cubes import in_pockets
from companion.vision.dice.faces import KnownFaces, Looks
from companion.vision.dice.lens import Lens
from companion.vision.dice.search import distances, examine
from companion.vision.network import sigmoid

_MOST_SUSPECTS = 10
_PLAIN_VALUE = 0.97
_ANY_FACE = 0.0005  # no face is ever ruled out
_RAISED = 0.5
# A die needs something to lean on, and the less there is the plainer its tilt must be.
_TILTED_ON_WALL_OR_CHECKER, _TILTED_ON_DIE, _TILTED_ON_NOTHING = 0.6, 0.95, 0.99


def _on_board(plane: Plane, lattice: Lattice, feet: Array) -> Array:
    """As `Die` has it: the halves are 0 to 6 and 7 to 13 whatever the bar's width."""
    left, right = lattice.locate(transform(plane.to_picture, feet))
    past_left, short_of_right = left[:, 0] - 6, -right[:, 0]
    on_bar = 6 + past_left / np.maximum(past_left + short_of_right, 1e-3)
    x = np.where(past_left < 0, left[:, 0], np.where(short_of_right < 0, right[:, 0] + 7, on_bar))
    return np.asarray(np.c_[x, np.where(x < 6.5, left[:, 1], right[:, 1]) * 12])


def _lie(answer: Array, x: float, y: float, to_checkers: Array, by_a_die: bool) -> Lie:
    # Near a wall, its height tells more than its place does.
    margin = np.interp(answer[ON_WALL], (-3, 0, 3), (-0.12, 0, 0.2))
    if not (margin < x < 13 - margin and margin < y < 12 - margin):
        return Lie.ON_RIM
    if 6 - margin < x < 7 + margin:
        return Lie.ON_BAR
    in_the_open = 0.75 < x % 7 < 5.25 and 0.75 < y < 11.25 and not (to_checkers < 1.2).any()
    plain = _TILTED_ON_NOTHING if in_the_open else _TILTED_ON_WALL_OR_CHECKER
    # Two flat dice that touch look a little like one that leans on the other.
    if sigmoid(answer[TILTED]) > (_TILTED_ON_DIE if by_a_die else plain):
        return Lie.TILTED
    # With all thirty checkers elsewhere, what is under it is only the board's pattern.
    all_elsewhere = (to_checkers > 0.7).sum() >= 30
    raised = sigmoid(answer[ON_CHECKER]) > (_RAISED if (to_checkers < 0.7).any() else 0.99)
    return Lie.ON_CHECKER if raised and not all_elsewhere else Lie.FLAT


def _cube(answer: Array, x: float, y: float) -> CubeSeen:
    values, chance = faces_of(answer, CUBE), kinds_of(answer)[CUBE]
    value = CUBE_VALUES[values.argmax()] if values.max() > _PLAIN_VALUE else None
    return CubeSeen(x, y, value, round(float(chance), 3))


def _die(answer: Array, faces: Array, x: float, y: float, lie: Lie) -> Die:
    faces = faces * (1 - 6 * _ANY_FACE) + _ANY_FACE
    presence = kinds_of(answer)[DIE]
    sure, certain = bool(faces.max() > SURE and presence > IS_THERE), presence > IS_THERE
    chances = tuple(faces.round(4).tolist())
    return Die(int(faces.argmax()) + 1, sure, lie, x, y, bool(certain), chances)


class Pieces(NamedTuple):
    """Each die with its looks, the cubes, and where the tops of all of them are in the picture."""

    dice: dict[Die, Looks]
    cubes: tuple[CubeSeen, ...]
    tops: Array


def read_dice(
    picture: Array,
    lattice: Lattice,
    suspects: Array,
    checkers: Array,
    lens: Lens,
    thorough: bool,
    known_colours: Sequence[Bgr],
    known_faces: KnownFaces,
    pockets: bool,
) -> Pieces:
    """`checkers` are their feet in the picture; `suspects` are tops there, with strengths.

    With `pockets`, a cube that is not among them is looked for in the case's trays.
    """
    if not (len(suspects) or pockets):
        return Pieces({}, (), np.empty((0, 2)))
    suspects = suspects[np.argsort(-suspects[:, 2])[:_MOST_SUSPECTS]]
    plane = Plane(picture, lattice, lens.focal)
    found = np.empty((0, TRAITS.stop))
    if len(suspects):
        found = examine(plane, suspects, thorough, known_colours)
    if pockets and not (kinds_of(found)[:, CUBE] > MAY_BE_THERE).any():
        found = np.r_[found, in_pockets(plane)]
    kinds = kinds_of(found)
    lens.learn(plane, found[(kinds[:, NOTHING] < 0.01) & (found[:, TILTED] < -2)])
    is_cube = kinds[:, CUBE] > np.maximum(kinds[:, DIE], MAY_BE_THERE)
    is_die = ~is_cube & (kinds[:, DIE] > MAY_BE_THERE)
    if is_die.sum() == 1:  # even a trace of the second is a reason not to call it off the board
        is_die[np.flatnonzero(~is_cube & ~is_die & (kinds[:, DIE] > TRACE))[:1]] = True
    places = _on_board(plane, lattice, found[:, FOOT]).round(2).tolist()
    to_checkers = distances(found[:, FOOT], plane.spots_of(checkers))
    together = (distances(found[:, FOOT], found[:, FOOT]) < 0.7).sum(axis=1) > 1
    looks = [*map(Looks, colours_at(plane, found[:, TOP]), faces_of(found), found[:, TRAITS])]
    dice: dict[Die, int] = {}
    cubes: dict[CubeSeen, int] = {}
    for index, (answer, (x, y)) in enumerate(zip(found, places, strict=True)):
        if is_cube[index]:
            cubes[_cube(answer, x, y)] = index
        elif is_die[index]:
            lie = _lie(answer, x, y, to_checkers[index], together[index])
            dice[_die(answer, known_faces.chances(looks[index]), x, y, lie)] = index
    # Hinges and ornament pass for dice that are not flat, so a glimpse needs a partner there.
    lies = {Lie.FLAT} | (
        {Lie.ON_BAR} if [d.lie for d in dice if d.certain] == [Lie.ON_BAR] else set()
    )
    dice = {die: index for die, index in dice.items() if die.certain or die.lie in lies}
    tops = transform(plane.to_picture, found[[*dice.values(), *cubes.values()], TOP])
    return Pieces({die: looks[index] for die, index in dice.items()}, tuple(cubes), tops)
