"""Real dice: a second, smaller network looks closely wherever the first one suspects a die."""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np

from calibration.geometry import Array, homography, transform, warp
from calibration.lattice import Lattice
from companion.referee.reading import Die, Lie
from companion.vision.network import load_network, sigmoid

_SIDE, _SPAN = 48, 1.15  # a patch, in pixels and in points' widths
_FOCAL = 0.8  # of the picture's longer side: a guess that suits most cameras
_DIE = 0.42  # a usual die, in points' widths
_MOST_SUSPECTS, _NEAREST, _SUSPICIOUS = 8, 0.22, 0.3
_IS_DIE, _MAY_BE_DIE, _SURE, _COCKED = 0.9, 0.4, 0.9, 0.8
_TRACE = 0.02
_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float)
_AROUND = np.array([(np.cos(a), np.sin(a)) for a in np.arange(8) * np.pi / 4]) * _DIE * 0.95


@cache
def _network() -> cv2.dnn.Net:
    return load_network("dice.onnx")


class _Plane:
    """The playing surface in points' widths, and where the camera hangs over it."""

    def __init__(self, picture: Array, lattice: Lattice) -> None:
        height, width = picture.shape[:2]
        focal, self._picture, self._pitch = _FOCAL * max(width, height), picture, lattice.pitch
        to_rays = np.linalg.inv([[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]])
        unit = homography(_SQUARE, lattice.corners)
        across = 12 / np.ptp(transform(np.linalg.inv(unit), lattice.halves)[..., 0], axis=1).sum()
        sides = np.linalg.norm((to_rays @ unit)[:, :2], axis=0)
        self.to_picture = unit @ np.diag([1 / across, sides[0] / sides[1] / across, 1])
        first, second, origin = (to_rays @ self.to_picture).T * across / sides[0]
        self._camera = np.linalg.solve(np.c_[first, second, np.cross(first, second)], -origin)

    def lean(self, spots: Array) -> Array:
        """How far each unit of height shifts a thing there."""
        return np.asarray((spots - self._camera[:2]) / abs(self._camera[2]))

    def examine(self, spots: Array, twice: bool = False) -> Array:
        """The network's answers, whose last two are made the top face's place on the plane."""
        leans = self.lean(spots)
        angles, scale = np.arctan2(leans[:, 1], leans[:, 0]), _SPAN / _SIDE
        turns = np.array([[np.cos(angles), -np.sin(angles)], [np.sin(angles), np.cos(angles)]])
        turns = turns.transpose(2, 0, 1) * scale
        patches = np.empty((len(spots), 4, _SIDE, _SIDE), np.float32)
        for patch, spot, turn, lean in zip(patches, spots, turns, leans, strict=True):
            onto = np.r_[np.c_[turn, spot - turn.sum(axis=1) * (_SIDE - 1) / 2], [[0, 0, 1]]]
            matrix = np.linalg.inv(self.to_picture @ onto)
            cut = warp(self._picture, matrix, (_SIDE, _SIDE), min(self._pitch * scale, 2.5))
            patch[:3] = cut.transpose(2, 0, 1)
            patch[:3] = (patch[:3] - patch[:3].mean()) / (patch[:3].std() + 12)
            patch[3] = min(np.hypot(*lean), 1) * 2
        _network().setInput(np.concatenate([patches, patches[:, :, ::-1]]) if twice else patches)
        answers = _network().forward().reshape(-1, len(spots), 11).astype(float)
        answers[1:, :, 10] *= -1
        mean = answers.mean(axis=0)
        mean[:, 9:] = spots + np.einsum("nij,nj->ni", turns, mean[:, 9:] * 2)
        return np.asarray(mean)


def _chances(answers: Array) -> Array:
    """Of no die, and of each face."""
    odds = np.exp(answers[:, :7] - answers[:, :7].max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _distinct(answers: Array, least: float) -> Array:
    presence = 1 - _chances(answers)[:, 0]
    answers = answers[[index for index in np.argsort(-presence) if presence[index] > least]]
    apart = np.linalg.norm(answers[:, None, 9:] - answers[:, 9:], axis=-1)
    return np.asarray(answers[~np.triu(apart < _NEAREST, 1).any(axis=0)])


def _looked_at(plane: _Plane, spots: Array, suspects: Array, least: float) -> Array:
    """A rough look finds the middle of each top face, and a careful one reads it there."""
    if not len(rough := _distinct(plane.examine(spots), least / 3)):
        return rough
    careful = plane.examine(rough[:, 9:], twice=True)
    # Marquetry can pass for pips close up, so the wider view's suspicion has a say.
    near = np.linalg.norm(careful[:, None, 9:] - suspects[:, :2], axis=-1) < _DIE * 1.5
    careful[:, 0] += 2 * np.log(
        _SUSPICIOUS / np.clip((near * suspects[:, 2]).max(axis=1), 0.01, 0.5)
    )
    return _distinct(careful, least)


def read_dice(
    picture: Array, lattice: Lattice, suspects: Array, checkers: Array
) -> tuple[Die, ...]:
    """`checkers` are spots in the picture; so are `suspects`, strongest first, with strengths."""
    if not len(suspects):
        return ()
    plane = _Plane(picture, lattice)
    from_picture = np.linalg.inv(plane.to_picture)
    suspects = np.c_[transform(from_picture, suspects[:, :2]), suspects[:, 2]][:_MOST_SUSPECTS]
    found = _looked_at(plane, suspects[:, :2], suspects, _MAY_BE_DIE)
    if len(found) == 1:  # two that touch may have made one peak
        # Even a trace of the second is a reason to ask, and not to call the first one cocked.
        spots = np.r_[found[0, 9:] + _AROUND, suspects[:3, :2]]
        found = _distinct(np.r_[found, _looked_at(plane, spots, suspects, _TRACE)], _TRACE)[:2]
    # Lower than a die's foot, and so nearer the truth for one that lies on top of a wall.
    feet = found[:, 9:] - plane.lean(found[:, 9:]) * _DIE * 1.35
    located = lattice.locate(transform(plane.to_picture, feet))
    checkers = transform(from_picture, checkers)
    dice = []
    for answer, chances, foot, left, right in zip(
        found, _chances(found), feet, *located, strict=True
    ):
        x, y = (
            left if left[0] < 6 + (left[0] - 6 - right[0]) / 2 else right + np.array([7, 0])
        ).tolist()
        tilted, raised = sigmoid(answer[7:9])
        # With all thirty checkers elsewhere, what is under it is only the board's pattern.
        all_elsewhere = (np.linalg.norm(checkers - foot, axis=1) > 0.6).sum() >= 30
        lies = {
            Lie.ON_RIM: not (0.03 < x < 12.97 and 0.003 < y < 0.997),
            Lie.ON_BAR: left[0] > 5.97 and right[0] < 0.03,
            Lie.TILTED: tilted > _COCKED,
            Lie.ON_CHECKER: raised > _COCKED and not all_elsewhere,
        }
        face, presence = int(chances[1:].argmax()) + 1, 1 - chances[0]
        lie = next((lie for lie, holds in lies.items() if holds), Lie.FLAT)
        if presence > _IS_DIE or lie is Lie.FLAT:
            sure = bool(chances[face] > _SURE)
            dice.append(
                Die(face, sure, lie, round(x, 2), round(y * 12, 2), bool(presence > _IS_DIE))
            )
    return tuple(dice)
