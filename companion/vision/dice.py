"""Real dice and the cube: a network looks closely wherever the board's network suspects one."""

from __future__ import annotations

import numpy as np

from calibration.geometry import Array, transform
from calibration.lattice import Lattice
from companion.referee.reading import CubeSeen, Die, Lie
from companion.vision.close_ups import (
    FACE,
    FOOT,
    KIND,
    ON_CHECKER,
    ON_WALL,
    TILTED,
    TOP,
    VALUE,
    Plane,
)
from companion.vision.lens import Lens
from companion.vision.network import sigmoid

_NOTHING, _DIE, _CUBE = range(3)
_MOST_SUSPECTS = 10
_SAME_DIE, _TOUCHING, _SAME_CUBE, _IN_REACH = 0.17, 0.3, 0.4, 0.6  # in points' widths
_SUSPICIOUS = 0.5  # a peak of this height in the board's maps speaks neither for nor against
_IS_THERE, _MAY_BE_THERE, _TRACE = 0.97, 0.4, 0.05
_PARTNER = 4.5  # the log odds for a die with a plain face, if just one other is certain
_SURE, _PLAIN_VALUE = 0.9, 0.97
_OVERCONFIDENCE = 1.2  # the log odds of faces are divided by this
_ANY_FACE = 0.0005  # no face is ever ruled out
_RAISED = 0.8
# A die needs something to lean on, and the less there is the plainer its tilt must be.
_TILTED_ON_WALL_OR_CHECKER, _TILTED_ON_DIE, _TILTED_ON_NOTHING = 0.6, 0.8, 0.99
_FURTHER_LOOKS = (0.9, True), (1.1, False), (1.0, True)  # zoom, and whether mirrored
_CUBE_ZOOM = 1.25


def _chances(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def _in_doubt(answers: Array) -> Array:
    kinds = _chances(answers[:, KIND])
    plain_face = _chances(answers[:, FACE]).max(axis=1) > 0.998
    lies_plainly = (np.abs(answers[:, [TILTED, ON_CHECKER, ON_WALL]]) > 3).all(axis=1)
    plain_value = _chances(answers[:, VALUE]).max(axis=1) > 0.998
    plain = np.c_[np.ones(len(kinds)), plain_face & lies_plainly, plain_value]
    return np.asarray((kinds * plain).max(axis=1) < 0.99)


def _distances(spots: Array, others: Array) -> Array:
    return np.asarray(np.linalg.norm(spots[:, None] - others, axis=-1))


def _apart(spots: Array, reach: Array | float = _SAME_DIE) -> Array:
    """Which of them are not within the reach of an earlier one."""
    return np.asarray(~np.triu(_distances(spots, spots) < np.c_[reach], 1).any(axis=0))


def _examine(plane: Plane, suspects: Array, thorough: bool) -> Array:
    """The answers for everything at or beside the suspects, the likeliest first."""
    spots, strengths = plane.spots_of(suspects[:, :2]), suspects[:, 2]
    first = plane.look(spots[_apart(spots)])
    answers = first.answers
    # A close look at one die may show a neighbour that the whole board's view ran together with it.
    # An answer that falls between two tops is about neither.
    to_tops = _distances(answers[:, TOP], first.tops)
    between = ((to_tops < _TOUCHING).sum(axis=1) > 1) & (to_tops > _SAME_DIE / 2).all(axis=1)
    answers = answers[~between]
    claimed = answers[_chances(answers[:, KIND])[:, _NOTHING] < 0.5, TOP]
    neighbours = first.tops[_apart(np.r_[claimed, first.tops])[len(claimed) :]][:4]
    if len(neighbours):
        answers = np.r_[answers, plane.look(neighbours).answers]
    answers = answers[_chances(answers[:, KIND])[:, _NOTHING] < 0.995]
    for kind, zoom in (_DIE, 1), (_CUBE, _CUBE_ZOOM):
        likelier = 1 + answers[:, KIND][:, 1:].argmax(axis=1)
        again = (likelier == kind) & (_in_doubt(answers) | thorough)
        if again.any():
            looks = _FURTHER_LOOKS[: 3 if thorough else 1]
            more = [plane.look(answers[again, TOP], zoom * z, flip).answers for z, flip in looks]
            answers[again] = np.mean([answers[again], *more], axis=0)
    # Marquetry can pass for pips close up, so the whole board's suspicion has a say.
    close = _distances(answers[:, TOP], spots) < _IN_REACH
    suspicion = np.clip((close * strengths).max(axis=1), 0.01, 0.7)
    answers[:, _NOTHING] += 4 * np.log(_SUSPICIOUS / suspicion)
    kinds = _chances(answers[:, KIND])
    order = np.argsort(kinds[:, _NOTHING])
    reach = np.where(kinds[order, _CUBE] > 0.5, _SAME_CUBE, _SAME_DIE)
    return np.asarray(answers[order][_apart(answers[order, TOP], reach)])


def _favour_a_pair(found: Array) -> None:
    presence = _chances(found[:, KIND])[:, _DIE]
    plain = (_chances(found[:, FACE]).max(axis=1) > _SURE) & (presence <= _IS_THERE)
    if (presence > _IS_THERE).sum() == 1 and plain.any():
        found[(presence * plain).argmax(), _DIE] += _PARTNER


def _on_board(plane: Plane, lattice: Lattice, feet: Array) -> Array:
    """As `Die` has it: the halves are 0 to 6 and 7 to 13 whatever the bar's width."""
    left, right = lattice.locate(transform(plane.to_picture, feet))
    past_left, short_of_right = left[:, 0] - 6, -right[:, 0]
    on_bar = 6 + past_left / np.maximum(past_left + short_of_right, 1e-3)
    x = np.where(past_left < 0, left[:, 0], np.where(short_of_right < 0, right[:, 0] + 7, on_bar))
    return np.asarray(np.c_[x, np.where(x < 6.5, left[:, 1], right[:, 1]) * 12])


def _lie(answer: Array, x: float, y: float, to_checkers: Array, by_a_die: bool) -> Lie:
    # Near a wall, its height tells more than its place does.
    margin = np.interp(answer[ON_WALL], (-3, 0, 3), (-0.35, 0, 0.35))
    if not (margin < x < 13 - margin and margin < y < 12 - margin):
        return Lie.ON_RIM
    if 6 - margin < x < 7 + margin:
        return Lie.ON_BAR
    plain = _TILTED_ON_DIE if by_a_die else _TILTED_ON_NOTHING
    if not (0.75 < x % 7 < 5.25 and 0.75 < y < 11.25) or (to_checkers < 1.2).any():
        plain = _TILTED_ON_WALL_OR_CHECKER
    if sigmoid(answer[TILTED]) > plain:
        return Lie.TILTED
    # With all thirty checkers elsewhere, what is under it is only the board's pattern.
    all_elsewhere = (to_checkers > 0.7).sum() >= 30
    raised = sigmoid(answer[ON_CHECKER]) > (_RAISED if (to_checkers < 0.7).any() else 0.99)
    return Lie.ON_CHECKER if raised and not all_elsewhere else Lie.FLAT


def _cube(answer: Array, x: float, y: float) -> CubeSeen:
    values, chance = _chances(answer[VALUE] / _OVERCONFIDENCE), _chances(answer[KIND])[_CUBE]
    value = 2 << int(values.argmax()) if values.max() > _PLAIN_VALUE else None
    return CubeSeen(x, y, value, round(float(chance), 3))


def _die(answer: Array, x: float, y: float, lie: Lie) -> Die:
    faces = _chances(answer[FACE] / _OVERCONFIDENCE) * (1 - 6 * _ANY_FACE) + _ANY_FACE
    presence = _chances(answer[KIND])[_DIE]
    sure, certain = bool(faces.max() > _SURE and presence > _IS_THERE), presence > _IS_THERE
    chances = tuple(faces.round(4).tolist())
    return Die(int(faces.argmax()) + 1, sure, lie, x, y, bool(certain), chances)


def read_dice(
    picture: Array, lattice: Lattice, suspects: Array, checkers: Array, lens: Lens, thorough: bool
) -> tuple[tuple[Die, ...], tuple[CubeSeen, ...]]:
    """`checkers` are their feet in the picture; `suspects` are tops there, with strengths."""
    if not len(suspects):
        return (), ()
    suspects = suspects[np.argsort(-suspects[:, 2])[:_MOST_SUSPECTS]]
    plane = Plane(picture, lattice, lens.focal)
    found = _examine(plane, suspects, thorough)
    _favour_a_pair(found)
    kinds = _chances(found[:, KIND])
    lens.learn(plane, found[(kinds[:, _NOTHING] < 0.01) & (found[:, TILTED] < -2)])
    is_cube = kinds[:, _CUBE] > np.maximum(kinds[:, _DIE], _MAY_BE_THERE)
    is_die = ~is_cube & (kinds[:, _DIE] > _MAY_BE_THERE)
    if is_die.sum() == 1:  # even a trace of the second is a reason not to call it off the board
        is_die[np.flatnonzero(~is_cube & ~is_die & (kinds[:, _DIE] > _TRACE))[:1]] = True
    places = _on_board(plane, lattice, found[:, FOOT]).round(2).tolist()
    to_checkers = _distances(found[:, FOOT], plane.spots_of(checkers))
    together = (_distances(found[:, FOOT], found[:, FOOT]) < 0.8).sum(axis=1) > 1
    dice, cubes = [], []
    for index, (answer, (x, y)) in enumerate(zip(found, places, strict=True)):
        if is_cube[index]:
            cubes.append(_cube(answer, x, y))
        elif is_die[index]:
            lie = _lie(answer, x, y, to_checkers[index], together[index])
            dice.append(_die(answer, x, y, lie))
    # Hinges and ornament pass for dice that are not flat, so a glimpse needs a partner there.
    lies = {Lie.FLAT} | (
        {Lie.ON_BAR} if [d.lie for d in dice if d.certain] == [Lie.ON_BAR] else set()
    )
    return tuple(die for die in dice if die.certain or die.lie in lies), tuple(cubes)
