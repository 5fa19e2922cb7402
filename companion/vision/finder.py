"""Finding the board in a picture, from nothing or from corners given by hand."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

from calibration.geometry import (
    SURFACE,
    VIEW_SIZE,
    Array,
    homography,
    side_lengths,
    transform,
    warp,
)
from calibration.lattice import Landmarks, Lattice
from calibration.search import (
    BAR_WIDTHS,
    CERTAIN,
    FOUND,
    in_picture,
    merit,
    search_in,
)
from companion.errors import BoardError
from companion.vision.network import detect_landmarks

NO_BOARD = "no backgammon board found: get all of it in view"
_SOMETHING_THERE = 0.3
_SHORT_SIDES = (400, 290, 560, 780)
_ANGLES = (0, 90, 30, 120, 60, 150)
_MOST_PIXELS = 2_500_000


def _look_around(picture: Array, corners: Array) -> tuple[Landmarks, Array]:
    """Landmarks in the rectified board and a wide margin, and the way to that view."""
    margin = np.array([56, 32])
    to_view = homography(corners, SURFACE + margin)
    size = VIEW_SIZE[0] + 2 * int(margin[0]), VIEW_SIZE[1] + 2 * int(margin[1])
    shrink = float(side_lengths(corners).sum() / side_lengths(SURFACE).sum())
    return detect_landmarks(warp(picture, to_view, size, shrink)), to_view


def settle(picture: Array, lattice: Lattice) -> Lattice:
    """Rectify by a rough lattice and fit again, until it stays where it is."""
    for _ in range(4):
        landmarks, to_view = _look_around(picture, lattice.corners)
        near, anew = lattice.fitted(in_picture(landmarks, to_view)), search_in(landmarks, to_view)
        better = anew if anew and merit(anew) > merit(near) + 0.01 else near
        moved, lattice = better.distance(lattice.corners), better
        if moved < 0.3 or lattice.fit < _SOMETHING_THERE:
            break
    return lattice


def _views(picture: Array) -> Iterator[tuple[Array, Array]]:
    height, width = picture.shape[:2]
    for angles in _ANGLES[:2], _ANGLES[2:]:
        for short_side in _SHORT_SIDES:
            scale = short_side / min(height, width)
            if scale**2 * height * width > _MOST_PIXELS:
                continue
            small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            outline = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * small.shape[1::-1]
            for angle in angles:
                turn = np.r_[cv2.getRotationMatrix2D((0, 0), angle, 1), [[0, 0, 1]]]
                turned = transform(turn, outline)
                turn[:2, 2] = 16 - turned.min(axis=0)
                columns, rows = (int(side + 47) // 16 * 16 for side in np.ptp(turned, axis=0))
                yield (
                    cv2.warpAffine(small, turn[:2], (columns, rows)),
                    turn @ np.diag([scale, scale, 1]),
                )


def search_steps(picture: Array) -> Iterator[Lattice | None]:
    """None after each view that settles nothing; last of all the board, if there is one."""
    best: Lattice | None = None
    for view, to_view in _views(picture):
        rough = search_in(detect_landmarks(view), to_view)
        if rough is not None and rough.fit >= _SOMETHING_THERE:
            lattice = settle(picture, rough)
            best = lattice if best is None or merit(lattice) > merit(best) else best
            if merit(best) >= CERTAIN:
                break
        yield None
    if best is not None and best.fit >= FOUND:
        yield best if best.corners[0].sum() <= best.corners[2].sum() else best.turned()


def find_board(picture: Array) -> Lattice:
    """The board at any rotation, starting from whichever end lies nearer the top left."""
    found = next(filter(None, search_steps(picture)), None)
    if found is None:
        raise BoardError(NO_BOARD)
    return found


def board_at(picture: Array, corners: Array) -> Lattice:
    """The board whose corners are roughly these. Corner 0 stays where a row of points begins."""
    for start in corners, np.roll(corners, -1, axis=0):
        landmarks, to_view = _look_around(picture, start)
        seen = in_picture(landmarks, to_view)
        guesses = [Lattice.within(start, bar).fitted(seen) for bar in BAR_WIDTHS[1::2]]
        anew = search_in(landmarks, to_view)
        guesses += [anew] if anew and anew.distance(start) < 1.5 else []
        # Among equals, as when an arm hides the end of a row, believe the corners.
        best = guesses[
            np.argmax([merit(guess) - 0.02 * guess.distance(start) for guess in guesses])
        ]
        if best.fit >= _SOMETHING_THERE:
            return best
    raise BoardError("no backgammon board between those corners")
