"""Patches of a picture as the dice network wants them, and what it makes of them."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.geometry import Array, transform, warp
from companion.vision.board.plane import Plane
from companion.vision.network import infer, peaks

# The network's answers about the thing in the middle. KIND is nothing, a die or the cube; VALUE is
# the cube's. TOP is where its top appears, FOOT is the spot under it, and LEAN is as `Plane.lean`.
KIND, FACE, VALUE, LIES = slice(0, 3), slice(3, 9), slice(9, 17), slice(17, 20)
TILTED, ON_CHECKER, ON_WALL = range(LIES.start, LIES.stop)
TOP, FOOT, LEAN, ANSWERS = slice(20, 22), slice(22, 24), slice(24, 26), 26
# Then come the TRAITS from which it worked those out, and a map of all the TOPS in the patch.
TRAITS, TOPS = slice(ANSWERS, 154), slice(154, None)
CUBE_VALUES = 2, 4, 8, 16, 32, 64, 1, None  # the last is a logo
NOTHING, DIE, CUBE = range(3)
# Probabilities: of a thing's being there, and of a face.
IS_THERE, MAY_BE_THERE, TRACE = 0.97, 0.4, 0.05
SURE = 0.9
_OVERCONFIDENCE = 1.2  # the log odds of faces are divided by this
_SIDE, _PITCH, _UNIT = 64, 54, 8  # pixels: a patch's side, a point's width, an offset's unit
_FAINTEST_TOP = 0.25
_ON_A_TOP = (np.indices((7, 7)).reshape(2, -1).T - 3) * 0.045  # in points' widths
_SAME_COLOUR = 0.1


@dataclass(frozen=True, eq=False)
class CloseUps:
    """A row of answers for each patch, and the middle of every top that shows in any of them."""

    answers: Array
    tops: Array


def chances(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def kinds_of(answers: Array) -> Array:
    """The probability of NOTHING, a DIE and the CUBE."""
    return chances(answers[..., KIND])


def faces_of(answers: Array, kind: int = DIE) -> Array:
    return chances(answers[..., FACE if kind == DIE else VALUE] / _OVERCONFIDENCE)


def colours_at(plane: Plane, tops: Array) -> Array:
    """Of the dice whose tops are there, from 0 to 1. The commonest is not a pip's."""
    pixels = plane.barrel.bent(transform(plane.to_picture, tops[:, None] + _ON_A_TOP))
    x, y = np.rint(pixels).astype(int).clip(0, np.array(plane.picture.shape[1::-1]) - 1).T
    samples = plane.picture[y.T, x.T] / np.float32(255)
    gaps = np.abs(samples[:, :, None] - samples[:, None]).sum(axis=-1)
    commonest = np.exp(-gaps / _SAME_COLOUR).sum(axis=-1).argmax(axis=1)
    return np.asarray(samples[np.arange(len(tops)), commonest], float)


def look(plane: Plane, spots: Array, zoom: float = 1, mirrored: bool = False) -> CloseUps:
    """Each patch is turned so that height shifts things to the right. Zoom widens it."""
    leans, scale = plane.lean(spots), zoom / _PITCH
    angles = np.arctan2(leans[:, 1], leans[:, 0])
    turns = np.array([[np.cos(angles), -np.sin(angles)], [np.sin(angles), np.cos(angles)]])
    turns = turns.transpose(2, 0, 1) * (1, -1 if mirrored else 1)
    patches, onto = np.empty((len(spots), 4, _SIDE, _SIDE), np.float32), np.eye(3)
    for patch, spot, turn, lean in zip(patches, spots, turns * scale, leans, strict=True):
        onto[:2, :2], onto[:2, 2] = turn, spot - turn.sum(axis=1) * (_SIDE - 1) / 2
        matrix, shrink = np.linalg.inv(plane.to_picture @ onto), plane.pitch * scale
        cut = warp(plane.picture, matrix, (_SIDE, _SIDE), shrink, plane.barrel)
        mean, spread = cv2.meanStdDev(cut.reshape(_SIDE, -1))
        patch[:3] = (cut.transpose(2, 0, 1) - np.float32(mean.item())) / (spread.item() + 12)
        patch[3] = min(np.hypot(*lean), 1.2) * 2
    outputs = infer("dice", patches).astype(float)
    answers = outputs[:, : TRAITS.stop]
    top, foot, error = (np.einsum("nij,nj->ni", turns, answers[:, s]) for s in (TOP, FOOT, LEAN))
    answers[:, TOP] = spots + top * _UNIT * scale
    answers[:, FOOT], answers[:, LEAN] = answers[:, TOP] + foot * _UNIT * scale, leans + error
    tops = [np.empty((0, 2))]
    for spot, turn, logits in zip(spots, turns * scale, outputs[:, TOPS], strict=True):
        cells = np.pad(logits.reshape(_SIDE // 4, -1), 1, constant_values=-9)
        pixels = (peaks(cells, _FAINTEST_TOP, reach=1)[:, :2] - 0.5) * 2 - 2 - _SIDE / 2
        tops.append(spot + pixels @ turn.T)
    return CloseUps(answers, np.concatenate(tops))
