"""The lattice of the 24 points' tips and bases, fitted to where they were seen."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import cv2
import numpy as np

from calibration.barrel import NO_BARREL, Barrel
from calibration.geometry import SURFACE, Array, homography, is_clockwise, transform

# Rows of x, y and strength in the picture, for top tips, top bases, bottom tips, bottom bases.
Landmarks: TypeAlias = list[Array]
TOP_TIPS, TOP_BASES, BOTTOM_TIPS, BOTTOM_BASES = range(4)

_WIDTH, _HEIGHT = SURFACE[2] - SURFACE[0]
_ACROSS = (np.arange(6) + 0.5) / 6
_HALF = np.array([[0, 0], [6, 0], [6, 1], [0, 1]], np.float64)
_CLEAR_PEAK = 0.5
_SHORTEST, _LONGEST = 0.22, 0.49  # a point's share of the board's height
# In points' widths. Real halves on a loose hinge stay under the first; a row that has slipped by
# a point is well past the second.
_USUAL_MISSHAPE, _WORST_MISSHAPE = 0.35, 0.9


@dataclass(frozen=True, eq=False)
class Lattice:
    """Each half has four corners of its own, since a case's halves can shift apart.

    `length` is a point's share of the board's height; `found` says how well each of the 4 x 12
    nodes was seen, and `strays` counts clear landmarks that are on no node. All places are in
    the pixels of the picture as it would be without the lens's `barrel`.
    """

    halves: Array
    length: float = 0.4
    found: Array | None = None
    strays: int = 0
    barrel: Barrel = NO_BARREL

    @classmethod
    def within(cls, corners: Array, bar: float) -> Lattice:
        """An even lattice whose bar is `bar` points wide."""
        width = 12 + bar
        whole = homography(_HALF * (width / 6, 1), corners)
        return cls(transform(whole, np.array([_HALF, _HALF + np.array([6 + bar, 0])])))

    @cached_property
    def corners(self) -> Array:
        return np.asarray(self.halves[[0, 1, 1, 0], [0, 1, 2, 3]])

    @property
    def picture_corners(self) -> Array:
        return self.barrel.bent(self.corners)

    @cached_property
    def _widths(self) -> Array:
        """Along the top and the bottom: the left half's, the bar's and the right half's."""
        across = transform(homography(self.corners, _HALF), self.halves)[..., 0]
        widths = np.diff([across[:, :2].ravel(), across[:, [3, 2]].ravel()])
        return np.asarray(widths * 6 / widths[:, ::2].mean())

    @property
    def bar(self) -> float:
        """In points' widths."""
        return float(self._widths[:, 1].mean())

    @cached_property
    def misshape(self) -> float:
        """How far this is from two equal halves side by side, in points' widths."""
        return float(max(np.ptp(self._widths[:, ::2]), np.ptp(self._widths[:, 1]), -self.bar))

    @cached_property
    def fit(self) -> float:
        """From 0, nothing of a board seen, to 1. A shape that no board has halves it."""
        shapely = np.interp(self.misshape, (_USUAL_MISSHAPE, _WORST_MISSHAPE), (1, 0.5))
        return 0 if self.found is None else float(self.found.mean() * shapely)

    @cached_property
    def pitch(self) -> float:
        """A point's width in the picture's pixels."""
        edges = self.halves[:, [1, 2]] - self.halves[:, [0, 3]]
        return float(np.linalg.norm(edges, axis=-1).mean() / 6)

    def turned(self) -> Lattice:
        """The same board, starting from the opposite corner."""
        found = None if self.found is None else self.found[[2, 3, 0, 1], ::-1]
        return replace(self, halves=self.halves[::-1, [2, 3, 0, 1]], found=found)

    def distance(self, corners: Array) -> float:
        """How far the furthest corner is from those, in points' widths."""
        return float(np.linalg.norm(self.corners - corners, axis=1).max() / self.pitch)

    @property
    def area(self) -> float:
        return float(cv2.contourArea(self.picture_corners.astype(np.float32)))

    def shared_with(self, other: Lattice) -> float:
        """The share of this board's area in the picture that is the other's too."""
        own, its = (board.picture_corners.astype(np.float32) for board in (self, other))
        return float(cv2.intersectConvexConvex(own, its)[0] / max(self.area, 1))

    def locate(self, points: Array) -> Array:
        """For each half, each point's column (0 to 6) and depth (0 at the top to 1)."""
        return np.array([transform(homography(half, _HALF), points) for half in self.halves])

    def place(self, half: int, spots: Array) -> Array:
        """The reverse of `locate`."""
        return transform(homography(_HALF, self.halves[half]), spots)

    def nodes(self) -> Array:
        spots = np.array([[(x, v) for x in _ACROSS * 6] for v in _depths(self.length)])
        return np.concatenate([self.place(half, spots) for half in (0, 1)], axis=1)

    def matches(self, landmarks: Landmarks) -> tuple[Array, Array]:
        """For each of the 4 x 12 nodes, the landmark that goes with it and how well it does."""
        to_view = homography(self.corners, SURFACE)
        nodes = transform(to_view, self.nodes())
        offsets, found, _ = _paired(nodes, landmarks, to_view)
        return transform(np.linalg.inv(to_view), nodes + offsets), found

    def with_length_of(self, landmarks: Landmarks) -> Lattice:
        """With points as long as the tips say. Fitting reaches only tips that are near already."""
        to_unit = homography(self.corners, _HALF)
        tips = landmarks[TOP_TIPS], landmarks[BOTTOM_TIPS]
        top, bottom = (transform(to_unit, peaks[:, :2])[:, 1] for peaks in tips)
        lengths = np.r_[top, 1 - bottom]
        lengths = lengths[(lengths > _SHORTEST) & (lengths < _LONGEST)]
        return replace(self, length=float(np.median(lengths))) if len(lengths) >= 6 else self

    def fitted(self, landmarks: Landmarks, rounds: int = 3) -> Lattice:
        """The nearest lattice that lies on the landmarks."""
        lattice = self
        for _ in range(rounds):
            lattice = _improve(lattice, landmarks)
        return lattice


def _depths(length: float) -> Array:
    return np.array([length, 0, 1 - length, 1])


def _paired(nodes: Array, landmarks: Landmarks, to_view: Array) -> tuple[Array, Array, int]:
    """Each node's offset to its landmark in the view, how well it was seen, and the strays."""
    offsets, found, strays = np.zeros((4, 12, 2)), np.zeros((4, 12)), 0
    for kind, peaks in enumerate(landmarks):
        if not len(peaks):
            continue
        gaps = transform(to_view, peaks[:, :2])[None] - nodes[kind][:, None]
        reach = np.hypot(
            gaps[..., 0] / (_WIDTH / 30), gaps[..., 1] / (_HEIGHT / (18 if kind % 2 else 9))
        )
        merit = np.minimum(peaks[:, 2] / _CLEAR_PEAK, 1) * np.clip(2 - 2 * reach, 0, 1)
        found[kind] = merit.max(axis=1)
        offsets[kind] = gaps[np.arange(12), (merit - reach / 100).argmax(axis=1)]
        strays += int(((reach.min(axis=0) > 1) & (peaks[:, 2] > _CLEAR_PEAK * 0.8)).sum())
    return offsets, found, strays


def _improve(lattice: Lattice, landmarks: Landmarks) -> Lattice:
    """Pair nodes with landmarks, then move each half's corners by least squares."""
    to_view = homography(lattice.corners, SURFACE)
    halves = transform(to_view, lattice.halves)
    nodes = transform(to_view, lattice.nodes())
    offsets, found, strays = _paired(nodes, landmarks, to_view)
    length = lattice.length
    stretch = np.r_[offsets[0, found[0] > 0.2, 1], -offsets[2, found[2] > 0.2, 1]]
    if len(stretch):
        longer = float(np.median(stretch))
        length = float(np.clip(length + longer / _HEIGHT, _SHORTEST, _LONGEST))
        offsets[[0, 2], :, 1] -= np.array([[longer], [-longer]])

    across, down = (grid.ravel() for grid in np.meshgrid(_ACROSS, _depths(length)))
    shares = np.c_[
        (1 - across) * (1 - down), across * (1 - down), across * down, (1 - across) * down
    ]
    for half in 0, 1:
        columns = np.s_[:, half * 6 : half * 6 + 6]
        for axis in 0, 1:
            # A long thin tip says little about height.
            weights = (found[columns] * np.array([[0.15], [1], [0.15], [1]]) ** axis).ravel()
            normal = shares.T * weights @ shares + 0.1 * np.eye(4)
            pull = shares.T @ (weights * offsets[columns][..., axis].ravel())
            halves[half, :, axis] += np.linalg.solve(normal, pull)
    moved = Lattice(
        transform(np.linalg.inv(to_view), halves), length, found, strays, lattice.barrel
    )
    sound = all(map(is_clockwise, (moved.corners, *moved.halves)))
    return moved if sound else replace(lattice, found=None, strays=0)
