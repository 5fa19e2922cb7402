"""Which point, or the bar, each checker stands on."""

from __future__ import annotations

from itertools import pairwise
from statistics import median

import numpy as np

from calibration.geometry import Array
from companion.referee.reading import BAR_PLACE
from companion.vision.checkers.peaks import Peaks
from companion.vision.network import sigmoid

USUAL_CHECKER_SIZE = 0.077
_EDGE = 0.14  # a checker this near a border, in points' widths, may be meant for either side
_OVERHANG = 0.18  # a checker by the outer wall can only be on its point, and not in the wall
_BORDERS = np.array([[[-_OVERHANG, 1, 2, 3, 4, 5, 6]], [[0, 1, 2, 3, 4, 5, 6 + _OVERHANG]]])


def _beyond(distance: Array) -> Array:
    """From 0 well short of a border to 1 well past it."""
    return np.asarray(0.5 + np.sin(np.clip(distance / _EDGE, -1, 1) * np.pi / 2) / 2)


def _columns(across: Array) -> Array:
    """Each checker's share in the 12 columns and the bar, from its place in either half."""
    left, right = across
    # A checker on a thin bar overhangs both halves; one on a point cannot come so near a wall.
    inset = (0.24 - (left - 6 - right) / 4).clip(0.08, 0.24)
    past = across[..., None] - _BORDERS
    past[0, :, 6] += inset
    past[1, :, 0] -= inset
    beyond = _beyond(past)
    on_bar = beyond[0, :, 6:] * (1 - beyond[1, :, :1])
    return np.concatenate([*(beyond[..., :6] - beyond[..., 1:]), on_bar], axis=1)


def checker_size(depths: Array, columns: Array) -> float | None:
    """A checker's share of the board's height, from the spacing of those that touch."""
    in_order = sorted((columns * 2 + depths).tolist())  # which sets the columns well apart
    gaps = [far - near for near, far in pairwise(in_order) if 0.045 < far - near < 0.11]
    return median(gaps) if len(gaps) >= 3 else None


def _row_length(depths: Array, size: float, within: float) -> int:
    """How many of these checkers, sorted from a wall, lie on its point or in a row from it."""
    reach = within
    for index, depth in enumerate(depths):
        if depth > reach:
            return index
        reach = max(reach, depth + size * 1.6) if index or depth < size * 2 else reach
    return len(depths)


def _strays(depths: Array, is_light: Array, in_row: int, length: float) -> int:
    """How many at the end of a row, past its point's tip, have the colour of the row opposite."""
    if in_row == len(depths) or is_light[0] == is_light[-1]:
        return 0
    like_opposite = (depths[:in_row] > length) & (is_light[:in_row] == is_light[-1])
    return int(np.cumprod(like_opposite[::-1]).sum())


def _rows(depths: Array, is_light: Array, size: float, length: float) -> Array:
    """For one column's checkers, sorted from the top, each one's share in the top and bottom."""
    count = len(depths)
    from_top = _row_length(depths, size, length)
    from_bottom = _row_length(1 - depths[::-1], size, length)
    if from_top + from_bottom > count:
        # The rows meet: part them where the colour changes, or else at the widest gap.
        gaps = np.diff(np.r_[-size / 2, depths, 1 + size / 2]) / size
        gaps[1:-1] += (is_light[1:] != is_light[:-1]) * 1.0
        gaps -= np.abs(np.r_[0, (depths[1:] + depths[:-1]) / 2, 1] - 0.5) * 0.5
        first = count - from_bottom
        from_top = first + int(gaps[first : from_top + 1].argmax())
        from_bottom = count - from_top
    from_top, from_bottom = (
        from_top - _strays(depths, is_light, from_top, length),
        from_bottom - _strays(1 - depths[::-1], is_light[::-1], from_bottom, length),
    )
    # One left in mid-field may be meant for either point, or for none.
    nearer_top = sigmoid((0.5 - depths) / 0.04)
    shares: Array = np.c_[nearer_top, 1 - nearer_top] * 0.95
    shares[:from_top] = 1, 0
    shares[count - from_bottom :] = 0, 1
    return shares


def place_shares(
    located: Array, found: Peaks, is_light: Array, size: float | None, length: float
) -> tuple[Array, float | None]:
    """For checkers whose feet are `located` there, the probability of each of the 25 places.

    Also returns the checker size measured here, if enough of them touch.
    """
    columns = _columns(located[..., 0])
    column = columns.argmax(axis=1)
    depths = np.where(column < 6, located[0, :, 1], located[1, :, 1])
    columns *= ((depths > -0.015) & (depths < 1.015))[:, None]
    on_board = (columns.sum(axis=1) > 0.5) & (column < 12)
    solid = on_board & (found.presence > 0.5)
    lowest = solid & (found.layers == 0)
    measured = checker_size(depths[lowest], column[lowest])
    rows = np.array([depths < 0.5, depths >= 0.5], float).T
    # Only a column with a checker far from both walls leaves any doubt about its rows.
    for index in set(column[solid & (np.abs(depths - 0.5) < max(0.5 - length, 0.1))].tolist()):
        members = np.flatnonzero(solid & (column == index))
        members = members[depths[members].argsort()]
        spacing = size or measured or USUAL_CHECKER_SIZE
        rows[members] = _rows(depths[members], is_light[members], spacing, length)
    shares = np.empty((len(depths), BAR_PLACE + 1))
    shares[:, :12], shares[:, 12:24] = columns[:, :12] * rows[:, :1], columns[:, :12] * rows[:, 1:]
    shares[:, BAR_PLACE] = columns[:, 12]
    return shares, measured
