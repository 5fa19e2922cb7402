"""What was read, drawn over the picture."""

from __future__ import annotations

import cv2
import numpy as np

from calibration.geometry import SURFACE, Array, homography
from companion.referee.reading import Lie
from companion.vision.observation import Observation

_GREEN, _AMBER, _RED = (90, 220, 60), (0, 190, 255), (60, 60, 255)
_WHITE, _BLACK = (255, 255, 255), (0, 0, 0)


def _pixel(spot: Array) -> tuple[int, int]:
    return round(float(spot[0])), round(float(spot[1]))


def draw_overlay(picture: Array, observation: Observation) -> Array:
    """Rings on checkers (amber if doubtful), counts beside the points, and cover in red."""
    lattice, drawn = observation.lattice, picture.copy()
    pitch = lattice.pitch
    line, radius = max(1, round(pitch / 22)), round(pitch * 0.3)
    back = homography(SURFACE / 2, lattice.corners)
    cover = cv2.warpPerspective(observation.cover.mask.astype(np.uint8), back, picture.shape[1::-1])
    drawn[cover > 0] = drawn[cover > 0] // 2 + np.array(_RED, np.uint8) // 2
    cv2.polylines(
        drawn, list(np.rint(lattice.halves).astype(np.int32)), True, _GREEN, line, cv2.LINE_AA
    )
    chances = observation.presence * observation.shares.max(axis=1)
    for spot, chance, light in zip(observation.spots, chances, observation.light, strict=True):
        if chance > 0.2:
            ring = _GREEN if chance * max(light, 1 - light) > 0.9 else _AMBER
            cv2.circle(drawn, _pixel(spot), radius, ring, line, cv2.LINE_AA)
        if chance > 0.5:
            cv2.circle(
                drawn, _pixel(spot), radius // 2, _WHITE if light > 0.5 else _BLACK, -1, cv2.LINE_AA
            )
    for die in observation.dice:
        spot = lattice.place(die.half, np.array([die.x - 7 * die.half, die.y / 12]))
        ink = _RED if die.lie is not Lie.FLAT else _GREEN if die.sure else _AMBER
        corner = _pixel(spot + pitch * np.array([0.4, -0.3]))
        cv2.putText(drawn, str(die.face), corner, cv2.FONT_HERSHEY_SIMPLEX, pitch / 50, ink, line)
    for place, counts in enumerate(observation.counts()[:24]):
        if counts.any():
            depth = -0.04 if place < 12 else 1.04
            spot = lattice.place(place % 12 // 6, np.array([place % 6 + 0.5, depth]))
            spot = np.clip(spot, radius, np.array(picture.shape[1::-1]) - radius)
            paper, ink = (_WHITE, _BLACK) if counts[0] >= counts[1] else (_BLACK, _WHITE)
            cv2.circle(drawn, _pixel(spot), radius, paper, -1, cv2.LINE_AA)
            text, font, scale = str(counts.max()), cv2.FONT_HERSHEY_SIMPLEX, pitch / 60
            (width, height), _ = cv2.getTextSize(text, font, scale, line)
            corner = _pixel(spot + np.array([-width, height]) / 2)
            cv2.putText(drawn, text, corner, font, scale, ink, line, cv2.LINE_AA)
    return drawn
