"""Finding the dice and the cube: a network looks closely wherever the board's maps suspect one."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from calibration.geometry import Array
from calibration.profile import Bgr
from companion.vision.board.plane import Plane
from companion.vision.dice.close_ups import (
    CUBE,
    DIE,
    FACE,
    IS_THERE,
    MAY_BE_THERE,
    NOTHING,
    ON_CHECKER,
    ON_WALL,
    SURE,
    TILTED,
    TOP,
    TRACE,
    VALUE,
    chances,
    colours_at,
    faces_of,
    kinds_of,
    look,
)
from companion.vision.dice.colours import odds_of_dice
from companion.vision.dice.cubes import at_best_size, odds_of_cube

_SUSPICIOUS = 0.5  # a peak of this height in the board's maps speaks neither for nor against
_PARTNER = 5.0  # the log odds for a die with a plain face, if just one other is certain
_ALONE = 1.5  # and those against a die that has no partner at all
# In points' widths.
_SAME_DIE, _NEAREST_TOPS, _TOUCHING, _SAME_CUBE, _IN_REACH = 0.17, 0.24, 0.3, 0.4, 0.6
_BESIDE = 1.5  # a plain cube is taken for the second die only so near the first
_AROUND = np.array([(np.cos(turn), np.sin(turn)) for turn in np.arange(6) * np.pi / 3])
# Each is a zoom, and whether it is mirrored.
_FURTHER_LOOKS = (0.9, True), (1.1, False), (1.0, True)
_WIDE_LOOKS = (1.2, True), (1.3, False), (1.4, True), (1.4, False)
_RINGS = (0.36, 1.0, False), (_TOUCHING, 0.9, True)  # each with its radius first
_TO_ONE_SIDE = (0.33, 0.8, False), (0.38, 0.9, True)  # likewise


def distances(spots: Array, others: Array) -> Array:
    return np.asarray(np.linalg.norm(spots[:, None] - others, axis=-1))


def _apart(spots: Array, reach: Array | float = _SAME_DIE) -> Array:
    """Which of them are not within the reach of an earlier one."""
    return np.asarray(~np.triu(distances(spots, spots) < np.c_[reach], 1).any(axis=0))


def _in_doubt(answers: Array) -> Array:
    plain_face = chances(answers[:, FACE]).max(axis=1) > 0.998
    lies_plainly = (np.abs(answers[:, [TILTED, ON_CHECKER, ON_WALL]]) > 3).all(axis=1)
    plain_value = chances(answers[:, VALUE]).max(axis=1) > 0.998
    plain = np.c_[np.ones(len(answers)), plain_face & lies_plainly, plain_value]
    return np.asarray((kinds_of(answers) * plain).max(axis=1) < 0.99)


def _plainly_dice(answers: Array) -> Array:
    is_die = kinds_of(answers)[:, DIE] > IS_THERE
    return np.asarray(is_die & (faces_of(answers).max(axis=1) > SURE))


def _first_looks(plane: Plane, spots: Array) -> Array:
    first = look(plane, spots[_apart(spots)])
    # A close look at one die may show a neighbour that the whole board's view ran together with it.
    # An answer that falls between two tops is about neither.
    to_tops = distances(first.answers[:, TOP], first.tops)
    between = ((to_tops < _TOUCHING).sum(axis=1) > 1) & (to_tops > _SAME_DIE / 2).all(axis=1)
    answers = first.answers[~between]
    claimed = answers[kinds_of(answers)[:, NOTHING] < 0.5, TOP]
    neighbours = first.tops[_apart(np.r_[claimed, first.tops])[len(claimed) :]][:4]
    return (
        np.concatenate([answers, look(plane, neighbours).answers]) if len(neighbours) else answers
    )


def _round_a_lone_die(plane: Plane, answers: Array) -> Array:
    """Two dice that touch can show as one, so a die with no partner is looked at from all sides."""
    tops = answers[kinds_of(answers)[:, DIE] > MAY_BE_THERE, TOP]
    if _apart(tops).sum() != 1:
        return answers[:0]
    rings = (look(plane, tops[0] + _AROUND * far, zoom, flip) for far, zoom, flip in _RINGS)
    around = np.concatenate([ring.answers for ring in rings])
    # An answer that falls short of a second top still tells on which side to look for one.
    offsets = around[kinds_of(around)[:, DIE] > MAY_BE_THERE, TOP] - tops[0]
    lengths = np.linalg.norm(offsets, axis=1)
    if len(lengths) and lengths.max() > _SAME_DIE:
        side = offsets[lengths.argmax()] / lengths.max()
        further = (
            look(plane, tops[:1] + side * far, zoom, flip) for far, zoom, flip in _TO_ONE_SIDE
        )
        around = np.concatenate([around, *(each.answers for each in further)])
    elsewhere = np.linalg.norm(around[:, TOP] - tops[0], axis=1) > _NEAREST_TOPS
    return np.asarray(around[elsewhere & _plainly_dice(around)])


def _look_again(plane: Plane, answers: Array, thorough: bool) -> None:
    wanted = _in_doubt(answers) | thorough
    if (again := wanted & (answers[:, DIE] >= answers[:, CUBE])).any():
        looks = _FURTHER_LOOKS[: 3 if thorough else 1]
        more = [look(plane, answers[again, TOP], *how).answers for how in looks]
        answers[again] = np.mean([answers[again], *more], axis=0)
    if (again := wanted & (answers[:, CUBE] > answers[:, DIE])).any():
        answers[again] = at_best_size(plane, answers[again, TOP])


def _try_as_large_dice(plane: Plane, answers: Array) -> None:
    """The network knows few dice as wide as a checker, so doubtful ones are shown to it smaller."""
    doubtful = np.flatnonzero((kinds_of(answers)[:, DIE] > TRACE) & ~_plainly_dice(answers))
    if len(doubtful):
        tops = answers[doubtful, TOP]
        looks = np.array([look(plane, tops, *how).answers for how in _WIDE_LOOKS])
        faces, mean = looks[..., FACE].argmax(axis=-1), looks.mean(axis=0)
        stayed = np.linalg.norm(mean[:, TOP] - tops, axis=1) < _SAME_DIE
        plain = stayed & (faces == faces[0]).all(axis=0) & _plainly_dice(mean)
        answers[doubtful[plain]] = mean[plain]


def _each_once(answers: Array) -> Array:
    """The likeliest first. Of three, a blank one that touches another is its side, or itself."""
    found = answers[np.argsort(kinds_of(answers)[:, NOTHING])]
    reach = np.where(kinds_of(found)[:, CUBE] > 0.5, _SAME_CUBE, _SAME_DIE)
    found = found[_apart(found[:, TOP], reach)]
    is_die = kinds_of(found)[:, DIE] > MAY_BE_THERE
    blank = is_die & (faces_of(found).max(axis=1) < SURE)
    touching = (distances(found[:, TOP], found[:, TOP]) < _TOUCHING) & blank
    twice = np.triu(touching & blank[:, None], 1).any(axis=0) & (is_die.sum() > 2)
    plain = _plainly_dice(found)
    side = touching[plain].any(axis=0) & (plain.sum() >= 2)
    return np.asarray(found[~(twice | side)])


def _favour_a_pair(found: Array) -> None:
    _, presence, cube = kinds_of(found).T
    certain = presence > IS_THERE
    if certain.sum() == 1:
        beside = distances(found[:, TOP], found[certain, TOP])[:, 0] < _BESIDE
        plain = (chances(found[:, FACE]).max(axis=1) > SURE) & ~certain & (beside | (cube < 0.9))
        found[(presence * plain).argmax(), DIE] += _PARTNER * plain.any()
        found[certain, DIE] -= _ALONE * ((presence > MAY_BE_THERE).sum() == 1 and not plain.any())


def examine(plane: Plane, suspects: Array, thorough: bool, known: Sequence[Bgr]) -> Array:
    """The network's answers for everything at or beside the suspects, the likeliest first.

    `known` are the colours of the dice that have been played with.
    """
    spots, strengths = plane.spots_of(suspects[:, :2]), suspects[:, 2]
    answers = _first_looks(plane, spots)
    if thorough:
        answers = np.r_[answers, _round_a_lone_die(plane, answers)]
    answers = answers[kinds_of(answers)[:, NOTHING] < 0.995]
    _look_again(plane, answers, thorough)
    _try_as_large_dice(plane, answers)
    # Marquetry can pass for pips close up, so the whole board's suspicion has a say.
    close = distances(answers[:, TOP], spots) < _IN_REACH
    suspicion = np.clip((close * strengths).max(axis=1), 0.01, 0.7)
    answers[:, NOTHING] += 4 * np.log(_SUSPICIOUS / suspicion)
    answers[:, DIE] += odds_of_dice(colours_at(plane, answers[:, TOP]), known)
    answers[:, CUBE] += odds_of_cube(plane, answers)
    found = _each_once(answers)
    _favour_a_pair(found)
    return found
