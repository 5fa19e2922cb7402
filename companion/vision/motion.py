"""A cheap look at small frames: has anything moved?"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.geometry import Array, homography

_SURFACE = np.array([[0, 0], [100, 0], [100, 92], [0, 92]])  # eight pixels a point
_EDGE, _BESIDE = 2, 20  # pixels round it: always, and where the cube is kept
_SAMPLING = cv2.INTER_NEAREST  # the four samples in each pixel smooth it enough
_LEAST_CHANGE = 9  # grey levels
_FEATURELESS = 2.5  # the spread of grey levels under which a picture shows nothing


@dataclass(frozen=True, eq=False)
class Thumbnail:
    pixels: Array
    margin: int

    @classmethod
    def of(cls, picture: Array, corners: Array | None, wide: bool = False) -> Thumbnail:
        """The board, and if `wide` what is beside it; or the whole picture if it is not known."""
        if corners is None:
            corners, wide = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * picture.shape[1::-1], False
        margin = _BESIDE if wide else _EDGE
        width, height = (_SURFACE[2] + 2 * margin).tolist()
        matrix = homography(corners, (_SURFACE + margin) * 2)
        sampled = cv2.warpPerspective(picture, matrix, (width * 2, height * 2), flags=_SAMPLING)
        return cls(cv2.resize(sampled, (width, height), interpolation=cv2.INTER_AREA), margin)

    def _on_board(self, pixels: Array) -> Array:
        inset = self.margin - _EDGE
        return pixels[inset : len(pixels) - inset, inset : pixels.shape[1] - inset]

    @property
    def blank(self) -> bool:
        """Black, or any one colour: the lens is covered, or the camera sends no picture."""
        inside = self.pixels[self.margin + 2 : -self.margin - 2, self.margin + 2 : -self.margin - 2]
        return bool(cv2.meanStdDev(inside)[1].max() < _FEATURELESS)

    def changes(self, other: Thumbnail | None) -> tuple[bool, bool]:
        """On the board, and anywhere: a die's worth, but not noise, flicker or a soft shadow."""
        if other is None or other.margin != self.margin:
            return True, True
        now, was = (sum(cv2.mean(self._on_board(t.pixels))) + 3 for t in (self, other))
        if not 0.6 < now / was < 1.7:
            return True, True
        change = cv2.addWeighted(self.pixels, 1, other.pixels, -now / was, 0, dtype=cv2.CV_32F)
        sharp = cv2.absdiff(cv2.blur(change, (3, 3)), cv2.blur(change, (15, 15)))
        on_board = self._on_board(sharp)
        least = min(max(_LEAST_CHANGE, 7 * sum(cv2.mean(on_board)) / 3), 25)
        return bool(on_board.max() > least), bool(sharp.max() > least)
