"""How blurred a board is in a picture."""

from __future__ import annotations

import cv2
import numpy as np

from calibration.geometry import Array, homography, warp
from calibration.lattice import Lattice

_PITCH = 48  # pixels to a point's width
_SIZE = 13 * _PITCH, 12 * _PITCH
_MORE_BLUR = 2.0  # pixels
_STRONGEST = 99  # the percentile of slopes from which they count as edges


def blur_of(picture: Array, lattice: Lattice) -> float:
    """The spread of its edges, in points' widths. More blur flattens a sharp edge the most."""
    outline = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * _SIZE
    onto = homography(lattice.corners, outline)
    view = warp(picture, onto, _SIZE, lattice.pitch / _PITCH, lattice.barrel)
    grey = cv2.GaussianBlur(cv2.cvtColor(view, cv2.COLOR_BGR2GRAY).astype(np.float32), (0, 0), 0.5)
    as_seen, softer = (
        cv2.magnitude(cv2.Scharr(each, -1, 1, 0), cv2.Scharr(each, -1, 0, 1))
        for each in (grey, cv2.GaussianBlur(grey, (0, 0), _MORE_BLUR))
    )
    edges = softer >= np.percentile(softer, _STRONGEST)
    ratio = np.median(as_seen[edges] / (softer[edges] + 1e-3))
    return float(_MORE_BLUR / np.sqrt(max(ratio**2 - 1, 1e-3)) / _PITCH)
