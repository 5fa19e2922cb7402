"""A cheap look at each frame: which parts of the board move, and which have changed and lie still.

Masks have a cell for every two by two pixels of the view, so a point is twelve cells wide.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.geometry import Array
from companion.vision.differences import changed_cells, halved, largest

_LEAST_MOTION, _MOST_NOISE = 9, 25  # grey levels
_FEATURELESS = 2.5  # the spread of grey levels under which a picture shows nothing
_LEAST_CELLS = 4  # fewer are noise: a die has about twenty
_LEAST_ARM = 250  # cells
_ALL_CHANGED = 0.4  # of the view: that is a knock or a lamp, and no arm
_LULL_AFTER, _LULL_LASTS = 5.0, 2.0  # seconds: of stillness, and between full looks
_NEAR, _JOINED, _SAME_HAND = (np.ones((side, side), np.uint8) for side in (3, 5, 25))


@dataclass(frozen=True, eq=False)
class Stir:
    """`busy` is whatever moves, with its shadow; `changed` is all that is not as last read.

    Some of that lies `settled`, apart from anything that moves. `arms` are large and stirring.
    """

    busy: Array
    changed: Array
    settled: bool
    arms: Array


def is_blank(picture: Array) -> bool:
    """Black, or any one colour: the lens is covered, or the camera sends no picture."""
    step = max(len(picture) // 25, 1)
    return bool(cv2.meanStdDev(picture[::step, ::step])[1].max() < _FEATURELESS)


def moving_cells(now: Array, was: Array) -> Array:
    """Of two small pictures. Noise, flicker and a hunting exposure are no motion."""
    gain = (sum(cv2.mean(now)) + 3) / (sum(cv2.mean(was)) + 3)
    change = largest(cv2.absdiff(now, cv2.convertScaleAbs(was, alpha=gain)))
    if change.max() <= _LEAST_MOTION:
        return np.zeros(change.shape, np.uint8)
    # The gain that suits most of the picture, which an arm coming into it does not sway.
    coarse_now, coarse_was = (picture[::6, ::6, 1] + 3.0 for picture in (now, was))
    gain = float(np.clip(np.median(coarse_now / coarse_was), 0.6, 1.7))
    change = largest(cv2.absdiff(now, cv2.convertScaleAbs(was, alpha=gain)))
    least = np.clip(5 * np.median(change[::6, ::6]), _LEAST_MOTION, _MOST_NOISE)
    return np.asarray(change > least).view(np.uint8)


class Lull:
    """On a board that has long been still, a rough sample of most frames is look enough.

    No hand escapes a sample, and anything fainter is found by the next full look.
    """

    def __init__(self) -> None:
        self._still_since = self._sampled_at = math.inf
        self._sample: Array | None = None

    def end(self, time: float) -> None:
        self._still_since, self._sample = time, None

    def goes_on(self, sample: Callable[[], Array], time: float) -> bool:
        if time - self._still_since < _LULL_AFTER:
            return False
        now, was = cv2.blur(sample(), (3, 3)), self._sample
        recent = time - self._sampled_at < _LULL_LASTS
        if recent and was is not None and not moving_cells(now, was).any():
            return True
        self._sample, self._sampled_at = now, time
        return False


class Motion:
    """Compares each view with the one before it, and with each part's look when last read."""

    def __init__(self, view: Array) -> None:
        self._now = self._read = halved(view)
        self._smooth = cv2.blur(self._now, (3, 3))

    def follow(self, view: Array) -> Stir:
        was, self._now = self._smooth, halved(view)
        self._smooth = cv2.blur(self._now, (3, 3))
        moving = cv2.dilate(moving_cells(self._smooth, was), _JOINED)
        changed = changed_cells(self._now, self._read)
        if not moving.any() and cv2.countNonZero(changed) < _LEAST_CELLS:
            return Stir(moving > 0, changed > 0, False, moving > 0)
        joined = cv2.max(cv2.dilate(changed, _NEAR), moving)
        count, labels, stats, _ = cv2.connectedComponentsWithStats(joined, ltype=cv2.CV_16U)
        blobs = labels.astype(np.intp)
        stirring = np.bincount(blobs[moving > 0], minlength=count) > 0
        busy = stirring[blobs] & (cv2.dilate(moving, _SAME_HAND) > 0)
        if joined.mean() > _ALL_CHANGED:
            return Stir(busy, changed > 0, busy.mean() < _ALL_CHANGED, np.zeros_like(busy))
        sizes = np.bincount(blobs[changed > 0], minlength=count)
        arms = (stirring & (stats[:, cv2.CC_STAT_AREA] >= _LEAST_ARM))[blobs]
        return Stir(busy, changed > 0, bool((sizes[~stirring] >= _LEAST_CELLS).any()), arms)

    def note_read(self, stir: Stir) -> None:
        """The newest view has been read, but for its busy parts."""
        self._read = cv2.copyTo(self._read, stir.busy.view(np.uint8), self._now.copy())
