"""Scenes to render, the views of them that the networks get, and their labels."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from tools.training import checkers, paint, records
from tools.training.board import BOTTOM, TOP
from tools.training.checkers import Checkers
from tools.training.cover import add_cover
from tools.training.dice import Dice
from tools.training.furniture import add_furniture
from tools.training.paint import Array
from tools.training.scene import Scene, turned
from tools.training.textures import Textures

BOARD_SIZE, _SURFACE = (464, 384), np.array([156, 144])  # as `calibration.geometry` has it
PATCH_SIDE, PATCH_PITCH = 80, 54  # pixels, and pixels to a point's width
PATCHES_PER_SCENE, _MOST_DICE, _DICE_IN_PATCH = 28, 18, 4
NOWHERE = 1000
# A mark's kind is the map that has a peak for it.
MARKS = checkers.MOST + _MOST_DICE + 48
_DIE, _CUBE, _LANDMARKS = 3, 4, 5
EVERYTHING = (-99, -99, 99, 99)
_STRETCHED, _MOST_STRETCH = 0.3, 0.26  # a share of the patches, and each side's logarithm

Sample = tuple[tuple[object, ...], Array]  # a view, and its labels


@dataclass(frozen=True)
class Samples:
    scenes: Array
    views: Array
    labels: Array


def _corners(half: Array) -> Array:
    return paint.rectangle(-half[0], -half[1], half[0], half[1])


def _board_view(scene: Scene) -> tuple[Array, float]:
    """Mostly a good rectification; sometimes the rough view that the board finder starts from."""
    rng = scene.rng
    rough = rng.random() < 0.2
    if rough:
        scale = np.exp(rng.uniform(-0.28, 0.28) + rng.normal(0, 0.1, 2))
        turn, slack, barrel = rng.uniform(-0.3, 0.3), 14, rng.uniform(0, 0.12)
    else:
        scale, turn, slack = rng.normal(1, 0.025, 2), rng.normal(0, 0.012), 2.5
        barrel = rng.uniform(0, 0.1) * (rng.random() < 0.15)
    pixels = _corners(_SURFACE) * scale @ turned(turn)[:2, :2] + rng.normal(0, slack, (4, 2))
    floor = _corners(np.array([scene.half_width, scene.depth / 2]))
    return cv2.getPerspectiveTransform(np.float32(pixels), np.float32(floor)), barrel / 200**2


def in_view(spots: Array, to_floor: Array, barrel: float) -> Array:
    """In pixels from the view's middle."""
    straight = pixels = cv2.perspectiveTransform(spots[None], np.linalg.inv(to_floor))[0]
    for _ in range(8):
        pixels = straight / (1 + barrel * (pixels**2).sum(axis=1, keepdims=True))
    return pixels


def _board_samples(scene: Scene) -> list[Sample]:
    """Labels are rows of x, y, kind, the foot's x and y, whether it is light, and B, G, R."""
    rng, pieces = scene.rng, Checkers(scene)
    pieces.scatter()
    add_furniture(scene)
    dice = Dice(scene, pieces)
    for _ in range(rng.choice([0, 1, 2, 2, 3])):
        dice.throw(rng.integers(1, 5))
    for _ in range(rng.choice([0, 1, 2, 3])):
        dice.throw(rng.integers(1, 3), is_cube=True)
    for _ in range(rng.choice([0, 1, 2], p=[0.55, 0.33, 0.12])):
        add_cover(scene)
    rows = [(*c.top, c.layer, *c.top[:2], 1 - c.side, *c.colour) for c in pieces.placed]
    rows += [(*d.top, _CUBE if d.is_cube else _DIE, *d.foot[:2], 0, 0, 0, 0) for d in dice.placed]
    length, end = scene.board.length / (BOTTOM - TOP) * scene.depth, scene.depth / 2
    for kind, y in enumerate((length - end, -end, end - length, end), _LANDMARKS):
        rows += [(scene.column(index), y, 0, kind, 0, 0, 0, 0, 0, 0) for index in range(12)]
    marks, (to_floor, barrel) = np.array(rows), _board_view(scene)
    spots, frame = scene.seen_at(marks[:, :3]), np.array(EVERYTHING, float)
    if rng.random() < 0.15:  # the photograph ends close to the board
        edges = np.array([scene.half_width, end] * 2) + rng.uniform(-0.15, 1.5, 4)
        frame = np.where(rng.random(4) < 0.6, edges * (-1, -1, 1, 1), frame)
    labels = np.full((MARKS, 9), NOWHERE, np.float32)
    tops, feet = (in_view(points.copy(), to_floor, barrel) for points in (spots, marks[:, 4:6]))
    tops[((spots < frame[:2] - 0.2) | (spots > frame[2:] + 0.2)).any(axis=1)] = NOWHERE
    labels[: len(marks)] = np.c_[tops, marks[:, 3], feet, marks[:, 6:]]
    return [((to_floor, barrel, frame), labels)]


def _decoy(scene: Scene, pieces: Checkers) -> Array:
    """A spot where something may pass for a die: a checker, the bar's fittings, ornament."""
    rng, kind = scene.rng, scene.rng.random()
    if kind < 0.3 and pieces.placed:  # its highlight, or the gap beside it
        top = pieces.placed[rng.integers(len(pieces.placed))].top
        reach = scene.diameter * rng.uniform(0, 0.65)
        return scene.seen_at(np.array(top)) + turned(rng.uniform(0, 7))[0, :2] * reach
    if kind < 0.42:
        hinge = rng.choice([-1, 1]) * scene.board.hinges / scene.to_texture[1]
        y = rng.choice([hinge + rng.normal(0, 0.4), rng.uniform(-0.45, 0.45) * scene.depth])
        return scene.seen_at(np.array([rng.normal(0, 0.15), y, scene.wall]))
    if kind < 0.72:
        return np.array([rng.choice([-1, 1]) * (scene.half_width - 3), 0]) + rng.normal(0, 0.9, 2)
    if kind < 0.88:
        depth = rng.choice([-1, 1]) * rng.uniform(0.2, 0.5) * scene.depth
        return np.array([scene.column(rng.integers(12)) + rng.normal(0, 0.15), depth])
    return rng.uniform(-1, 1, 2) * (scene.record["outline"] + 1.5)


def _patch_samples(scene: Scene) -> list[Sample]:
    """Each patch is turned so that, by an imperfect guess, height shifts things to the right.

    Labels are a row for each of the nearest dice: the top's x and y, the foot's, the face,
    whether it is the cube, the tilt, whether it is on a checker and whether on a wall; and then
    the guessed lean, and the true one's x and y.
    """
    rng, pieces = scene.rng, Checkers(scene)
    pieces.scatter()
    furniture, dice = add_furniture(scene), Dice(scene, pieces)
    for _ in range(5):
        dice.throw(3)
    for _ in range(3):
        dice.throw(1, is_cube=True)
    if rng.random() < 0.3:
        add_cover(scene)
    rows = [
        (*scene.seen_at(d.top), *d.foot[:2], d.face, d.is_cube, d.tilt, d.on_checker, d.on_wall)
        for d in dice.placed
    ]
    marks = np.array(rows + [(NOWHERE, NOWHERE, *[0] * 7)] * _DICE_IN_PATCH)
    samples = []
    for index in range(PATCHES_PER_SCENE):
        aimed = index < min(len(rows), _MOST_DICE)
        mark = marks[len(rows) - 1 - index] if aimed else None
        slack = rng.choice([0.03, 0.12], p=[0.7, 0.3])
        if mark is not None:
            spot = mark[:2] + rng.normal(0, slack * (1 + mark[5]), 2)
        else:
            on_furniture = furniture and rng.random() < 0.4
            spot = scene.seen_at(furniture.pop()) if on_furniture else _decoy(scene, pieces)
        lean = (spot - scene.camera[:2]) / scene.camera[2]
        error = 1 if rng.random() < 0.9 else 2.5  # a cropped photograph misleads the guess
        guess = lean * np.exp(rng.normal(0, 0.2 * error)) + rng.normal(0, 0.05 * error, 2)
        stretch = rng.normal(0, 0.045 * error)
        if rng.random() < _STRETCHED:
            stretch = rng.uniform(-_MOST_STRETCH, _MOST_STRETCH)
        stretch = np.exp(stretch * np.array([1, -1]))
        zoom = rng.uniform(1, 1.7) if mark is None or mark[5] else rng.uniform(0.85, 1.3)
        turn = turned(np.arctan2(guess[1], guess[0]))[:2, :2]
        to_floor = np.eye(3)
        to_floor[:2] = np.c_[turn.T * stretch[:, None] * zoom / PATCH_PITCH, spot]
        near = marks[np.argsort(np.hypot(*(marks[:, :2] - spot).T))[:_DICE_IN_PATCH]]
        pixels = (near[:, :4].reshape(-1, 2) - spot) @ np.linalg.inv(to_floor[:2, :2]).T
        leans = np.tile(np.r_[np.hypot(*guess), turn @ lean], (_DICE_IN_PATCH, 1))
        labels = np.c_[pixels.reshape(-1, 4), near[:, 4:], leans].astype(np.float32)
        samples.append(((to_floor, 0, EVERYTHING), labels))
    return samples


def _lay_out(
    sampled: Callable[[Scene], list[Sample]],
    stream: int,
    most_hidden: float,
    textures: Textures,
    numbers: range,
) -> Samples:
    """Each scene follows from its number."""
    scenes, views, labels = np.zeros(len(numbers), records.SCENE), [], []
    for index, number in enumerate(numbers):
        scene = Scene(
            np.random.default_rng([textures.seed, number, stream]),
            textures,
            most_hidden=most_hidden,
        )
        for view, label in sampled(scene):
            views.append((*view, index))
            labels.append(label)
        scenes[index] = scene.finished()
    return Samples(scenes, np.array(views, records.VIEW), np.array(labels))


lay_out_boards = partial(_lay_out, _board_samples, 2, 1.2)
lay_out_patches = partial(_lay_out, _patch_samples, 3, 0.55)
