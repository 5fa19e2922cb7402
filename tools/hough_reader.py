"""The plain reader that ours is measured against: rectify, find circles, split by brightness."""

from __future__ import annotations

import cv2
import numpy as np

from calibration.geometry import SURFACE, VIEW_SIZE, Array, homography

_SCALE = 2  # 48 pixels a point
_BAR = 0.9  # in points' widths


def read_by_circles(picture: Array, corners: Array) -> Array:
    """The 24 points' counts: positive for light, negative for dark."""
    size = VIEW_SIZE[0] * _SCALE, VIEW_SIZE[1] * _SCALE
    view = cv2.warpPerspective(picture, homography(corners, SURFACE * _SCALE), size)
    grey = cv2.medianBlur(cv2.cvtColor(view, cv2.COLOR_BGR2GRAY), 5)
    circles = cv2.HoughCircles(
        grey, cv2.HOUGH_GRADIENT, 1.2, 34, param1=50, param2=24, minRadius=17, maxRadius=26
    )
    counts = np.zeros(24, int)
    if circles is None:
        return counts
    spots = circles[0, :, :2]
    across, down = ((spots / _SCALE - SURFACE[0]) / (SURFACE[2] - SURFACE[0])).T
    across = across * (12 + _BAR)
    on_point = (abs(across - 6 - _BAR / 2) > _BAR / 2) & (abs(down - 0.5) < 0.5)
    on_point &= (across > 0) & (across < 12 + _BAR)
    places = np.where(across < 6, across, across - _BAR).astype(int) + 12 * (down > 0.5)
    levels = np.array([cv2.getRectSubPix(grey, (15, 15), (x, y)).mean() for x, y in spots.tolist()])
    np.add.at(
        counts,
        places[on_point],
        np.where(levels > np.ptp(levels) / 2 + levels.min(), 1, -1)[on_point],
    )
    return counts
