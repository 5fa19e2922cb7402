"""Finding the board in a picture, from nothing or from corners given by hand."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import cv2
import numpy as np

from calibration.barrel import NO_BARREL, Barrel
from calibration.geometry import SURFACE, Array, homography, rectify, side_lengths, transform, warp
from calibration.lattice import Landmarks, Lattice
from calibration.search import (
    BAR_WIDTHS,
    CERTAIN,
    FOUND,
    in_picture,
    merit,
    search_in,
)
from calibration.straightening import straightened
from companion.errors import BoardError
from companion.vision.network import detect_landmarks

NO_BOARD = "no backgammon board found: get all of it in view"
_SOMETHING_THERE = 0.3
_FLAWLESS = 0.95  # the merit of most boards in clear view; imagined ones have reached 0.93
_NARROW, _IF_NARROW = 0.7, 0.2  # a board is wider than deep, and seen aslant still 0.8 of it
_SHORT_SIDES = (400, 290, 560, 780)
_WIDE_LENS = 0.25  # the barrel of an action camera
# The picture's shorter side, its angle and its barrel: the likeliest first.
_VIEWS = [(side, angle, 0.0) for side in _SHORT_SIDES for angle in (0, 90)]
_VIEWS += [(side, angle, _WIDE_LENS) for side in _SHORT_SIDES[:2] for angle in (0, 90)]
_VIEWS += [(side, angle, 0.08) for side in _SHORT_SIDES for angle in (30, 120, 60, 150)]
_MARGIN = 56, 32  # view pixels
_MOST_PIXELS = 2_500_000


def _look_around(picture: Array, corners: Array, barrel: Barrel) -> tuple[Landmarks, Array]:
    """Landmarks in the rectified board and a wide margin, and the way to that view."""
    view = rectify(picture, corners, barrel, _MARGIN)
    return detect_landmarks(view), homography(corners, SURFACE + _MARGIN)


def _settling(picture: Array, lattice: Lattice) -> Iterator[Lattice]:
    """Rectify by a rough lattice and fit again, until it and its barrel stay as they are."""
    for _ in range(5):
        landmarks, to_view = _look_around(picture, lattice.corners, lattice.barrel)
        seen, anew = in_picture(landmarks, to_view), search_in(landmarks, to_view)
        better = lattice.fitted(seen)
        if anew and merit(anew) > merit(better) + 0.01:
            better = replace(anew, barrel=lattice.barrel)
        moved = better.distance(lattice.corners)
        lattice = straightened(better, seen, (picture.shape[1], picture.shape[0]))
        yield better
        if (moved < 0.3 and lattice is better) or better.fit < _SOMETHING_THERE:
            return


def _rough_lattice(picture: Array, short_side: int, angle: int, strength: float) -> Lattice | None:
    """From one view of the whole picture: scaled, turned and straightened so."""
    size = picture.shape[1], picture.shape[0]
    scale, barrel = short_side / min(size), Barrel(strength, size)
    if scale**2 * size[0] * size[1] > _MOST_PIXELS:
        return None
    to_view = np.r_[cv2.getRotationMatrix2D((0, 0), angle, scale), [[0, 0, 1]]]
    outline = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) - 0.5
    turned = transform(to_view, (outline * (1 + strength / 2) + 0.5) * size)
    to_view[:2, 2] = 16 - turned.min(axis=0)
    columns, rows = (int(side + 47) // 16 * 16 for side in np.ptp(turned, axis=0))
    view = warp(picture, to_view, (columns, rows), 1 / scale, barrel)
    found = search_in(detect_landmarks(view), to_view)
    return replace(found, barrel=barrel) if found and found.fit >= _SOMETHING_THERE else None


def _worth(lattice: Lattice) -> float:
    """Half a board, stretched, can pass for a whole one, which gives it a shape that few have."""
    top, right, bottom, left = side_lengths(lattice.corners)
    return merit(lattice) - _IF_NARROW * bool(top + bottom < _NARROW * (left + right))


def _confirmed(best: Lattice, found: list[Lattice]) -> bool:
    """At the wrong scale the network may imagine most of a lattice, but seldom the same twice."""
    either_way = best.picture_corners, best.picture_corners[[2, 3, 0, 1]]
    gaps = (
        np.abs(other.picture_corners - corners).max() for other in found for corners in either_way
    )
    return merit(best) >= _FLAWLESS or sum(gap < best.pitch / 2 for gap in gaps) > 1


def search_steps(
    picture: Array, near: Lattice | None = None, first: int = 0
) -> Iterator[Lattice | None]:
    """None after each run of the network; last of all the board, if there is one.

    It looks `near` where the board was, and then through all the views from the `first`.
    """
    best: Lattice | None = None
    found = [near] if near else []
    first %= len(_VIEWS)
    views = (_rough_lattice(picture, *view) for view in _VIEWS[first:] + _VIEWS[:first])
    for rough in chain([near] if near else [], views):
        if rough is not near or not near:
            yield None
        if rough is None:
            continue
        for lattice in _settling(picture, rough):
            best = lattice if best is None or _worth(lattice) > _worth(best) - 0.01 else best
            yield None
        found.append(lattice)
        if best and _worth(best) >= CERTAIN and _confirmed(best, found):
            break
    if best is not None and best.fit >= FOUND:
        yield best if best.corners[0].sum() <= best.corners[2].sum() else best.turned()


def find_board(picture: Array) -> Lattice:
    """The board at any rotation, starting from whichever end lies nearer the top left."""
    found = next(filter(None, search_steps(picture)), None)
    if found is None:
        raise BoardError(NO_BOARD)
    return found


def _between(picture: Array, corners: Array, barrel: Barrel) -> tuple[Lattice, Landmarks]:
    corners = barrel.straightened(corners)
    landmarks, to_view = _look_around(picture, corners, barrel)
    seen, anew = in_picture(landmarks, to_view), search_in(landmarks, to_view)
    even = (Lattice.within(corners, bar) for bar in BAR_WIDTHS[1::2])
    guesses = [guess.with_length_of(seen).fitted(seen) for guess in even]
    guesses += [anew] if anew and anew.distance(corners) < 1.5 else []
    # Among equals, as when an arm hides the end of a row, believe the corners.
    best = max(guesses, key=lambda guess: merit(guess) - 0.04 * guess.distance(corners))
    return replace(best, barrel=barrel), seen


def board_at(picture: Array, corners: Array) -> Lattice:
    """The board whose corners are roughly these. Corner 0 stays where a row of points begins."""
    size = picture.shape[1], picture.shape[0]
    for start in corners, np.roll(corners, -1, axis=0):
        best, seen = _between(picture, start, NO_BARREL)
        if merit(best) < CERTAIN:
            wide = _between(picture, start, Barrel(_WIDE_LENS, size))
            best, seen = wide if merit(wide[0]) > merit(best) + 0.05 else (best, seen)
        if best.fit >= _SOMETHING_THERE:
            return straightened(best, seen, size)
    raise BoardError("no backgammon board between those corners")
