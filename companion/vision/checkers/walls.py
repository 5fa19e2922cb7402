"""Whether the bar or a wall hides a point from a camera that stands beside the table."""

from __future__ import annotations

import cv2
import numpy as np

from calibration.geometry import Array, homography
from companion.vision.board.plane import Plane
from companion.vision.checkers.change import Snapshot

BAR_HIDES = "the bar hides a point: move the camera up or towards the bar"
WALL_HIDES = "the near wall hides checkers: move the camera up or towards the board"

_STEEP = 0.4  # a lean under which even a deep wall hides little of a checker
_COLUMN, _ROWS = 24, 64  # pixels of a strip, for a point's width and its length
_HIDDEN = 0.15  # the share of a point's pattern that shows where a checker on it would hardly
_REPEATS = 0.6  # the correlation of two bare points, under which the pattern tells nothing
_OUTLINE = np.array([[0, 0], [6, 0], [6, 1], [0, 1]], float)


def _pattern(snapshot: Snapshot, length: float, column: int) -> Array:
    """Of both rows, without what runs straight along them, as the bar and its shadow do."""
    half, column = divmod(column, 6)
    strips = []
    for outline in _OUTLINE, _OUTLINE[::-1]:
        corners = (outline - (column, 0)) * (_COLUMN, _ROWS / length)
        onto = homography(snapshot.halves[half], corners)
        strip = cv2.warpPerspective(snapshot.view, onto, (_COLUMN, _ROWS))[_ROWS // 6 :]
        strips.append(strip - strip.mean(axis=0))
    return np.ravel(strips)


def _is_out_of_sight(snapshot: Snapshot, length: float, column: int, away: int) -> bool:
    """For the bar points, by the two bare pairs further `away` that are painted like them."""
    own, twin, other = (_pattern(snapshot, length, column + 2 * away * n) for n in range(3))
    repeats = twin @ other > _REPEATS * np.linalg.norm(twin) * np.linalg.norm(other)
    return bool(repeats and own @ twin < _HIDDEN * (twin @ other))


def what_hides(
    plane: Plane, snapshot: Snapshot, length: float, seen: Array, start: Array
) -> str | None:
    """From the checkers `seen` on each point of what may be that `start` position.

    One point that is short is more likely to have been set up wrongly.
    """
    across, down = plane.lean(plane.size / 2)
    seen, start = seen.reshape(2, 12), start.reshape(2, 12)
    short, behind = seen < start, np.zeros((2, 12), bool)
    only_short = short.sum() > 1 and (seen <= start).all()
    behind[int(down < 0)] = abs(down) > _STEEP
    if abs(across) > _STEEP:
        column, away, far = (6, 1, np.s_[:, 6:]) if across > 0 else (5, -1, np.s_[:, :6])
        # With a point out of sight, the far wall passes for one, and that half is found one out.
        slipped = np.roll(start[far] * (np.arange(12) != column)[far[1]], -away, axis=1)
        if (seen[far] == slipped).all() or (only_short and short[:, column].all()):
            return BAR_HIDES
        if (seen == start).all() and not start[:, column].any():
            return BAR_HIDES if _is_out_of_sight(snapshot, length, column, away) else None
        behind[:, 0 if across > 0 else 11] = True
    return WALL_HIDES if only_short and behind[short].all() else None
