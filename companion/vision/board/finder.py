"""Finding the board in a picture, from nothing or from corners given by hand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import cv2
import numpy as np

from calibration.barrel import NO_BARREL, Barrel
from calibration.geometry import SURFACE, Array, homography, rectify, side_lengths, transform, warp
from calibration.lattice import Landmarks, Lattice
from companion.errors import BoardError
from companion.vision.board.search import (
    BAR_WIDTHS,
    CERTAIN,
    FOUND,
    in_picture,
    merit,
    outer_parts,
    search_in,
)
from companion.vision.board.straightening import straightened
from companion.vision.network import detect_landmarks

NO_BOARD = "no backgammon board found: get all of it in view"
NOT_BETWEEN = "no backgammon board between those corners"
_SOMETHING_THERE = 0.3
FLAWLESS = 0.95  # the merit of most boards in clear view; imagined ones have reached 0.93
_NARROW, _IF_NARROW = 0.7, 0.2  # a board is wider than deep, and seen aslant still 0.8 of it
_SHORT_SIDES = (400, 290, 560, 780)
_WIDE_LENS = 0.25  # the barrel of an action camera
# The picture's shorter side, its angle and its barrel: the likeliest first.
_VIEWS = [(side, angle, 0.0) for side in _SHORT_SIDES for angle in (0, 90)]
_VIEWS += [(side, angle, _WIDE_LENS) for side in _SHORT_SIDES[:2] for angle in (0, 90)]
_VIEWS += [(side, angle, 0.08) for side in _SHORT_SIDES for angle in (30, 120, 60, 150)]
_QUICK_VIEWS = 4  # the first ones, which find the large boards
_MARGIN = 56, 32  # view pixels
_MOST_PIXELS = 2_500_000
_OVERLAPS, _SAME_BOARD = 0.1, 0.7  # shares of a board's area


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


def _rough_lattices(
    picture: Array, short_side: int, angle: int, strength: float, several: bool
) -> list[Lattice]:
    """From one view of the whole picture: scaled, turned and straightened so. The best is first.

    The rows of `several` boards run together, so parts of the view are then searched too.
    """
    size = picture.shape[1], picture.shape[0]
    scale, barrel = short_side / min(size), Barrel(strength, size)
    if scale**2 * size[0] * size[1] > _MOST_PIXELS:
        return []
    to_view = np.r_[cv2.getRotationMatrix2D((0, 0), angle, scale), [[0, 0, 1]]]
    outline = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) - 0.5
    turned = transform(to_view, (outline * (1 + strength / 2) + 0.5) * size)
    to_view[:2, 2] = 16 - turned.min(axis=0)
    columns, rows = (int(side + 47) // 16 * 16 for side in np.ptp(turned, axis=0))
    view = warp(picture, to_view, (columns, rows), 1 / scale, barrel)
    landmarks = detect_landmarks(view)
    parts = [landmarks, *(outer_parts(landmarks) if several else ())]
    found = sorted(filter(None, (search_in(part, to_view) for part in parts)), key=merit)[::-1]
    return [replace(one, barrel=barrel) for one in found if one.fit >= _SOMETHING_THERE]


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
    return merit(best) >= FLAWLESS or sum(gap < best.pitch / 2 for gap in gaps) > 1


def overlap(one: Lattice, other: Lattice) -> bool:
    return max(one.shared_with(other), other.shared_with(one)) > _OVERLAPS


def _is_among(lattice: Lattice, boards: Sequence[Lattice]) -> bool:
    return any(lattice.shared_with(board) > _SAME_BOARD for board in boards)


def search_steps(
    picture: Array, near: Lattice | None = None, first: int = 0, others: Sequence[Lattice] = ()
) -> Iterator[Lattice | None]:
    """None after each run of the network; last of all the board, if there is one.

    It looks `near` where the board was, and then through all the views from the `first`.
    The `others` are boards in view that are not wanted.
    """
    best: Lattice | None = None
    found = [near] if near else []
    first %= len(_VIEWS)
    in_views = (_rough_lattices(picture, *v, bool(others)) for v in _VIEWS[first:] + _VIEWS[:first])
    views = (next((r for r in roughs if not _is_among(r, others)), None) for roughs in in_views)
    for rough in chain([near] if near else [], views):
        if rough is not near or not near:
            yield None
        if rough is None:
            continue
        for lattice in _settling(picture, rough):
            better = best is None or _worth(lattice) > _worth(best) - 0.01
            best = lattice if better and not _is_among(lattice, others) else best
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


def boards_in(picture: Array, thorough: bool) -> list[Lattice]:
    """Only a `thorough` search goes on to small and slanted boards once it has a plain one."""
    found: list[Lattice] = []
    for number, view in enumerate(_VIEWS):
        if not thorough and number >= _QUICK_VIEWS and any(_worth(b) >= CERTAIN for b in found):
            break
        for rough in _rough_lattices(picture, *view, several=True):
            if not any(merit(board) >= FLAWLESS and overlap(board, rough) for board in found):
                found.append(max(_settling(picture, rough), key=_worth))
    boards: list[Lattice] = []
    for board in sorted(found, key=_worth, reverse=True):
        if board.fit >= FOUND and not any(overlap(board, better) for better in boards):
            boards.append(board)
    return boards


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
    raise BoardError(NOT_BETWEEN)
