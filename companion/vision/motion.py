"""A cheap look at small frames: has anything moved?"""

from __future__ import annotations

import cv2
import numpy as np

from calibration.geometry import Array, homography

_SIZE = (104, 96)  # eight pixels a point
_SAMPLED = np.array([[4, 4], [204, 4], [204, 188], [4, 188]], float)
_LEAST_CHANGE = 9  # grey levels


def thumbnail(picture: Array, corners: Array | None) -> Array:
    """The board, or the whole picture where the board is not known."""
    if corners is None:
        corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * picture.shape[1::-1]
    size = _SIZE[0] * 2, _SIZE[1] * 2
    sampled = cv2.warpPerspective(picture, homography(corners, _SAMPLED), size)
    return cv2.resize(sampled, _SIZE, interpolation=cv2.INTER_AREA)


def differs(one: Array, other: Array) -> bool:
    """True for a checker's worth of change; not for sensor noise, flicker or a soft shadow."""
    gain = sum(cv2.mean(one)) / (sum(cv2.mean(other)) + 1e-6)
    change = cv2.addWeighted(one, 1, other, -gain, 0, dtype=cv2.CV_32F)
    sharp = np.abs(cv2.blur(change, (3, 3)) - cv2.blur(change, (15, 15)))
    noise = sum(cv2.mean(sharp)) / 3
    return not 0.6 < gain < 1.7 or bool(sharp.max() > min(max(_LEAST_CHANGE, 7 * noise), 25))
