"""Which cells of two small pictures differ, allowing for the light and a cell's slack."""

import cv2
import numpy as np

from calibration.geometry import Array

# For each grey level. A black checker on a black point changes it by very few.
_LEAST_CHANGE = (np.arange(256) // 8).clip(4, 8).astype(np.uint8)
_NEAR = np.ones((3, 3), np.uint8)
_LOG = np.rint(np.log((np.arange(256) + 4) / 4) * 60).astype(np.uint8)
_UNIT_GAIN = 100
_GAIN = np.rint(np.exp((np.arange(256) - 128) / 60) * _UNIT_GAIN).clip(0, 255).astype(np.uint8)


def halved(picture: Array) -> Array:
    return cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def largest(colours: Array) -> Array:
    blue, green, red = cv2.split(colours)
    return cv2.max(cv2.max(blue, green), red)


def _in_the_light_of(now: Array, was: Array) -> Array:
    """A median of the change over a wide patch follows lamps and shadows, but not checkers."""
    coarse_now, coarse_was = (cv2.LUT(halved(halved(p)), _LOG) for p in (now, was))
    change = cv2.addWeighted(coarse_now, 1, coarse_was, -1, 128)
    # Two small medians, one over every other cell, are much quicker than one wide one.
    wide = cv2.medianBlur(np.ascontiguousarray(cv2.medianBlur(change, 3)[::2, ::2]), 5)
    gain = cv2.resize(cv2.LUT(wide, _GAIN), now.shape[1::-1])
    return np.asarray(cv2.multiply(was, gain, scale=1 / _UNIT_GAIN))


def _beyond(one: Array, other: Array) -> Array:
    """With a cell's slack, since no lattice is exact."""
    above, below = cv2.dilate(other, _NEAR), cv2.erode(other, _NEAR)
    return cv2.max(cv2.subtract(one, above), cv2.subtract(below, one))


def changed_cells(now: Array, was: Array) -> Array:
    was = _in_the_light_of(now, was)
    change = largest(cv2.max(_beyond(now, was), _beyond(was, now)))
    return np.asarray(change > cv2.LUT(largest(now), _LEAST_CHANGE)).view(np.uint8)
