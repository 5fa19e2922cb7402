"""Finding the lattice among landmarks when only its rough direction is known."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

import numpy as np

from calibration.geometry import (
    Array,
    homography,
    is_clockwise,
    transform,
)
from calibration.lattice import BOTTOM_BASES, BOTTOM_TIPS, TOP_BASES, TOP_TIPS, Landmarks, Lattice

FOUND, CERTAIN = 0.5, 0.85  # a lattice's fit from which it is a board, and beyond doubt
BAR_WIDTHS = np.arange(0, 2.3, 0.15)
_APART = 300  # two lines of landmarks, once they are levelled
_OF_ONE_BOARD, _IMAGINED = 48, 6  # landmarks: a board's own, and those that its walls may add
_CLEAR = 0.3  # a landmark's strength
_COLUMNS = np.arange(12) + 0.5
_RIGHT_HALF = np.arange(12) >= 6


def _best_line(peaks: Array) -> tuple[Array, Array] | None:
    """The straightest row among the peaks: its (slope, height) and its members."""
    peaks = peaks[np.argsort(-peaks[:, 2])[:30]]
    first, second = np.nonzero(peaks[None, :, 0] - peaks[:, None, 0] > 40)
    if not len(first):
        return None
    run = peaks[second] - peaks[first]
    slopes = run[:, 1] / run[:, 0]
    heights = peaks[first, 1] - slopes * peaks[first, 0]
    near = np.abs(slopes[:, None] * peaks[:, 0] + heights[:, None] - peaks[:, 1]) < 5
    members = peaks[near[((near @ peaks[:, 2]) * (np.abs(slopes) < 0.7)).argmax()]]
    if len(members) < 4:
        return None
    return np.polyfit(members[:, 0], members[:, 1], 1), members


def _row_guesses(along: Array, strengths: Array) -> list[tuple[float, float, float]]:
    """The likeliest (left end, right end, bar width) for a row of landmarks at these places."""
    gaps = np.diff(np.sort(along))
    if not (gaps > 8).any():
        return []
    usual = float(np.percentile(gaps[gaps > 8], 35))
    pitch, bar, centre = np.meshgrid(
        usual * np.linspace(0.92, 1.1, 8),
        BAR_WIDTHS,
        np.median(along) + usual * np.arange(-4, 4.1, 0.125),
        indexing="ij",
    )
    left = centre - pitch * (6 + bar / 2)
    nodes = left[..., None] + pitch[..., None] * (_COLUMNS + bar[..., None] * _RIGHT_HALF)
    axis = np.arange(nodes.min(), nodes.max() + 2)
    profile = (np.exp(-(((axis[:, None] - along) / (usual * 0.25)) ** 2)) * strengths).max(axis=1)
    scores = profile[np.rint(nodes - axis[0]).astype(int)].sum(axis=-1)
    right, guesses = 2 * centre - left, []
    for _ in range(3):
        best = np.unravel_index(scores.argmax(), scores.shape)
        guesses.append((float(left[best]), float(right[best]), float(bar[best])))
        scores[np.abs(left - left[best]) + np.abs(right - right[best]) < usual * 0.8] = 0
    return guesses


def merit(lattice: Lattice) -> float:
    return lattice.fit - lattice.strays / 200


def _point_length(level: Array, tips: Array, bases_at: float) -> float:
    """In the levelled view, of the points whose bases are at that height."""
    lengths = np.abs(transform(level, tips[:, :2])[:, 1] - bases_at) if len(tips) else np.empty(0)
    lengths = lengths[lengths < _APART]
    return float(np.median(lengths)) if len(lengths) else 0


def _lattices_on(landmarks: Landmarks, top_kind: int, bottom_kind: int) -> Iterator[Lattice]:
    """From a line of the top row's landmarks and one of the bottom row's. One may be of tips."""
    top, bottom = (_best_line(landmarks[kind]) for kind in (top_kind, bottom_kind))
    if top is None or bottom is None:
        return
    xs = np.r_[top[1][:, 0], bottom[1][:, 0]]
    ends = np.array([xs.min(), xs.max()])
    above, below = (np.c_[ends, np.polyval(line, ends)] for line, _ in (top, bottom))
    if (below - above)[:, 1].min() < 100:
        return
    # With the two rows made parallel, the points along each are evenly spaced.
    level = homography(np.r_[above, below], np.c_[np.r_[ends, ends], [0, 0, _APART, _APART]])
    guesses = [
        _row_guesses(transform(level, members[:, :2])[:, 0], members[:, 2])
        for _, members in (top, bottom)
    ]
    over = _point_length(level, landmarks[BOTTOM_TIPS], _APART) if top_kind == TOP_TIPS else 0
    under = _point_length(level, landmarks[TOP_TIPS], 0) if bottom_kind == BOTTOM_TIPS else 0
    beyond = np.array([[over], [over], [under], [under]]) / _APART
    for upper, lower in product(*guesses):
        levelled = np.c_[[upper[0], upper[1], lower[1], lower[0]], [0, 0, _APART, _APART]]
        corners = transform(np.linalg.inv(level), levelled + (levelled - levelled[::-1]) * beyond)
        if is_clockwise(corners):
            guess = Lattice.within(corners, (upper[2] + lower[2]) / 2)
            yield guess.with_length_of(landmarks).fitted(landmarks)


def search_lattice(landmarks: Landmarks, thorough: bool = True) -> Lattice | None:
    """The best lattice in a view where the rows run roughly across, at the network's scale.

    A `thorough` search allows for an arm that lies along one row's bases, and uses its tips.
    """
    lattices = list(_lattices_on(landmarks, TOP_BASES, BOTTOM_BASES))
    if thorough and all(lattice.fit < CERTAIN for lattice in lattices):
        top, bottom = (landmarks[kind][:, 2].sum() for kind in (TOP_BASES, BOTTOM_BASES))
        kinds = (TOP_BASES, BOTTOM_TIPS) if top > bottom else (TOP_TIPS, BOTTOM_BASES)
        lattices += _lattices_on(landmarks, *kinds)
    return max(lattices, key=merit, default=None)


def outer_parts(landmarks: Landmarks) -> Iterator[Landmarks]:
    """If there are too many for one board: as many as one has, from each side of the view."""
    clear = np.concatenate([peaks[peaks[:, 2] > _CLEAR] for peaks in landmarks])
    if len(clear) > _OF_ONE_BOARD + _IMAGINED:
        for axis, way in product((0, 1), (1, -1)):
            edge = np.sort(clear[:, axis] * way)[_OF_ONE_BOARD - 1]
            yield [peaks[peaks[:, axis] * way <= edge] for peaks in landmarks]


def in_picture(landmarks: Landmarks, to_view: Array) -> Landmarks:
    back = np.linalg.inv(to_view)
    return [np.c_[transform(back, peaks[:, :2]), peaks[:, 2]] for peaks in landmarks]


def search_in(landmarks: Landmarks, to_view: Array, thorough: bool = True) -> Lattice | None:
    """Search a view's landmarks, and answer in the picture's pixels."""
    found = search_lattice(landmarks, thorough)
    if found is None:
        return None
    halves = transform(np.linalg.inv(to_view), found.halves)
    return Lattice(halves, found.length, found.found, found.strays)
