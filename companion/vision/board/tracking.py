"""Following a board that is bumped, or whose halves shift."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from calibration.geometry import VIEW_SIZE, Array, transform
from calibration.lattice import Landmarks, Lattice
from companion.vision.board.search import FOUND, in_picture, merit, search_in

_CELL, _BORDER = 4, 160  # view pixels
_MIDDLE = np.array(VIEW_SIZE) / 2
_TURNS = np.arange(-6, 7) * 0.04
_ACROSS, _DOWN = (grid.ravel() for grid in np.mgrid[-14:15, -10:11])  # in cells
_WORTH_MOVING = 0.02  # a whole column of landmarks is worth 0.08


def follow(lattice: Lattice, landmarks: Landmarks, to_view: Array) -> Lattice:
    """Where the board is now, from the landmarks of a view rectified by where it was."""
    seen = in_picture(landmarks, to_view)
    near = lattice.fitted(seen, rounds=1)
    # After a slip of a whole point most nodes still fit; the column left over gives it away.
    if near.strays < 2 and near.fit >= 0.9 and near.distance(lattice.corners) < 0.15:
        return near
    best = _slid(lattice, landmarks, to_view).fitted(seen)
    if best.distance(near.corners) > 0.5:
        # A wall can pass for a thirteenth point, and then a slip fits as well as staying does.
        stayed = near.fitted(seen)
        best = stayed if merit(stayed) > merit(best) - _WORTH_MOVING else best
    astray = best.strays >= 2 or best.fit < FOUND
    anew = search_in(landmarks, to_view, thorough=False) if astray else None
    if anew and anew.fit >= FOUND and merit(anew) > merit(best) + 0.05:
        return replace(anew, barrel=lattice.barrel)
    return best


def _slid(lattice: Lattice, landmarks: Landmarks, to_view: Array) -> Lattice:
    """The best place for the board moved as one piece, so that no row can slip against another."""
    width, height = ((side + 2 * _BORDER) // _CELL for side in VIEW_SIZE)
    maps = np.zeros((4, height, width), np.float32)
    for kind, peaks in enumerate(landmarks):
        x, y = np.rint((peaks[:, :2] + _BORDER) / _CELL).astype(int).T
        maps[kind, y, x] = np.minimum(peaks[:, 2], 0.5)
        maps[kind] = cv2.GaussianBlur(maps[kind], (0, 0), 1.1, sigmaY=2)
    nodes, best = transform(to_view, lattice.nodes()), (0.0, np.eye(3))
    for turn in _TURNS:
        move = np.r_[cv2.getRotationMatrix2D(tuple(_MIDDLE), np.degrees(turn), 1), [[0, 0, 1]]]
        x, y = np.rint((transform(move, nodes) + _BORDER) / _CELL).astype(int).transpose(2, 0, 1)
        cells = ((np.arange(4)[:, None] * height + y) * width + x).reshape(-1, 1)
        scores = maps.take(cells + _DOWN * width + _ACROSS, mode="clip").sum(axis=0)
        scores *= 1 - np.hypot(_ACROSS, _DOWN) / 300 - abs(turn) / 10  # among equals, stay
        if (score := float(scores.max())) > best[0]:
            move[:2, 2] += np.array([_ACROSS, _DOWN])[:, scores.argmax()] * _CELL
            best = score, move
    in_the_picture = np.linalg.inv(to_view) @ best[1] @ to_view
    return replace(lattice, halves=transform(in_the_picture, lattice.halves))


def facing_as_before(found: Lattice, earlier: Lattice) -> Lattice:
    """A board found after a big knock, taken to have turned by less than a quarter."""
    was, now = (board.corners[1] - board.corners[0] for board in (earlier, found))
    return found if was @ now >= 0 else found.turned()
