"""Real dice: a second, smaller network looks closely wherever the first one suspects a die."""

from __future__ import annotations

import numpy as np

from calibration.geometry import Array, transform
from calibration.lattice import Lattice
from companion.referee.reading import Die, Lie
from companion.vision.close_ups import ANSWERS, FACES, NARROW, RAISED, TILTED, TOP, WIDE, Plane, run
from companion.vision.lens import Lens
from companion.vision.network import sigmoid

_DIE = 0.42  # a usual die, in points' widths
_MOST_SUSPECTS, _NEAREST, _SUSPICIOUS = 8, 0.16, 0.3
_IS_DIE, _MAY_BE_DIE, _TRACE, _SURE = 0.9, 0.4, 0.02, 0.9
_RAISED = 0.9
# A die needs something to lean on, and the less there is the plainer its tilt must be.
_TILTED_ON_WALL_OR_CHECKER, _TILTED_ON_DIE, _TILTED_ON_NOTHING = 0.55, 0.85, 0.99


def _chances(answers: Array) -> Array:
    """Of no die, and of each face."""
    odds = np.exp(answers[:, FACES] - answers[:, FACES].max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _beyond_doubt(answers: Array) -> bool:
    return bool((_chances(answers).max(axis=1) > 0.99).all()) and not _may_be_tilted(answers)


def _may_be_tilted(answers: Array) -> bool:
    return bool((sigmoid(answers[:, TILTED]) > 0.1).any())


def _distances(spots: Array, others: Array) -> Array:
    return np.asarray(np.linalg.norm(spots[:, None] - others, axis=-1))


def _apart(spots: Array) -> Array:
    """Which of them are not beside an earlier one."""
    return np.asarray(~np.triu(_distances(spots, spots) < _NEAREST, 1).any(axis=0))


class _Search:
    """Each top face that is glimpsed is examined once. `suspects` are in pixels, with strengths."""

    def __init__(self, plane: Plane, suspects: Array) -> None:
        self.plane, self._strengths = plane, suspects[:, 2]
        self.suspects = plane.spots_of(suspects[:, :2])
        self._examined, self._answers = np.empty((0, 2)), np.empty((0, ANSWERS))

    def near(self, spots: Array) -> None:
        patches = self.plane.cut(spots, WIDE)
        tops = patches.tops(run(patches)[0])
        for _ in range(2):  # a close look at one die may show its neighbour
            known, strongest = len(self._examined), tops[np.argsort(-tops[:, 2]), :2]
            new = strongest[_apart(np.r_[self._examined, strongest])[known:]][:_MOST_SUSPECTS]
            if not len(new):
                return
            tops = self.examine(new)

    def examine(self, spots: Array) -> Array:
        """A wide look sees what a die lies on, and a narrow one its tilt. Returns the tops seen."""
        wide, narrow = self.plane.cut(spots, WIDE), self.plane.cut(spots, NARROW)
        outputs = run(wide, narrow)
        afar, close_up = wide.answers(outputs[0]), narrow.answers(outputs[1])
        if not _beyond_doubt(afar) or not _beyond_doubt(close_up):
            mirrored = narrow.mirrored()
            close_up = (close_up + mirrored.answers(run(mirrored)[0])) / 2
        answers = (afar + close_up) / 2
        answers[:, RAISED], answers[:, TILTED] = afar[:, RAISED], close_up[:, TILTED]
        # Marquetry can pass for pips close up, so the whole board's suspicion has a say.
        close = _distances(spots, self.suspects) < _DIE * 1.5
        suspicion = np.clip((close * self._strengths).max(axis=1), 0.01, 0.5)
        answers[:, 0] += 2 * np.log(_SUSPICIOUS / suspicion)
        self._examined, self._answers = np.r_[self._examined, spots], np.r_[self._answers, answers]
        return wide.tops(outputs[0])

    def found(self, least: float) -> Array:
        """The likeliest first."""
        presence = 1 - _chances(self._answers)[:, 0]
        answers = self._answers[np.argsort(-presence)[: (presence > least).sum()]]
        return np.asarray(answers[_apart(answers[:, TOP])])


def _find(picture: Array, lattice: Lattice, suspects: Array, lens: Lens) -> tuple[Plane, Array]:
    search = _Search(Plane(picture, lattice, lens.focal), suspects)
    search.near(search.suspects)
    found, to_picture = search.found(_MAY_BE_DIE), search.plane.to_picture
    if len(found):
        tops = transform(to_picture, found[:, TOP])
        flattest = np.argsort(found[:, TILTED])
        dice = tops[flattest[_chances(found)[flattest, 0] < 1 - _IS_DIE]]
        if lens.learn(search.plane, dice) and _may_be_tilted(found):
            search = _Search(search.plane.refocused(lens.focal), suspects)
            search.examine(search.plane.spots_of(tops))
            found = search.found(_MAY_BE_DIE)
    if len(found) == 1:
        # Even a trace of the second die is a reason to ask, and not to call it off the board.
        search.near(search.plane.everywhere())
        found = search.found(_TRACE)[:2]
    elif len(found) == 3:  # from far to one side, a die's flank can pass for a third top
        surest = _chances(found)[:, 1:].max(axis=1)
        if np.sort(_distances(found[:, TOP], found[:, TOP])[surest.argmin()])[1] < _DIE:
            found = np.delete(found, surest.argmin(), axis=0)
    return search.plane, found


def read_dice(
    picture: Array, lattice: Lattice, suspects: Array, checkers: Array, lens: Lens | None = None
) -> tuple[Die, ...]:
    """`checkers` are spots in the picture; so are `suspects`, strongest first, with strengths."""
    if not len(suspects):
        return ()
    plane, found = _find(picture, lattice, suspects[:_MOST_SUSPECTS], lens or Lens())
    # Lower than a die's foot, and so nearer the truth for one that lies on top of a wall.
    feet = found[:, TOP] - plane.lean(found[:, TOP]) * _DIE * 1.35
    located = lattice.locate(transform(plane.to_picture, feet))
    to_checkers = _distances(found[:, TOP] * 0.3 + feet * 0.7, plane.spots_of(checkers))
    together = (_distances(feet, feet) < 0.7).sum(axis=1) > 1
    dice = []
    for index, (answer, chances, left, right) in enumerate(
        zip(found, _chances(found), *located, strict=True)
    ):
        x, y = (
            left if left[0] < 6 + (left[0] - 6 - right[0]) / 2 else right + np.array([7, 0])
        ).tolist()
        by_a_wall = not (0.75 < x % 7 < 5.25 and 0.06 < y < 0.94)
        plain = _TILTED_ON_DIE if together[index] else _TILTED_ON_NOTHING
        if by_a_wall or (to_checkers[index] < 1.2).any():
            plain = _TILTED_ON_WALL_OR_CHECKER
        # With all thirty checkers elsewhere, what is under it is only the board's pattern.
        all_elsewhere = (to_checkers[index] > 0.6).sum() >= 30
        lies = {
            Lie.ON_RIM: not (0.03 < x < 12.97 and 0.003 < y < 0.997),
            Lie.ON_BAR: left[0] > 5.97 and right[0] < 0.03,
            Lie.TILTED: sigmoid(answer[TILTED]) > plain,
            Lie.ON_CHECKER: sigmoid(answer[RAISED]) > _RAISED and not all_elsewhere,
        }
        face, presence = int(chances[1:].argmax()) + 1, 1 - chances[0]
        lie = next((lie for lie, holds in lies.items() if holds), Lie.FLAT)
        if presence > _IS_DIE or lie is Lie.FLAT:
            sure = bool(chances[face] > _SURE)
            dice.append(
                Die(face, sure, lie, round(x, 2), round(y * 12, 2), bool(presence > _IS_DIE))
            )
    return tuple(dice)
