"""What was read, drawn over the picture."""

from __future__ import annotations

import cv2
import numpy as np

from calibration.geometry import Array, homography, transform
from companion.referee.reading import Lie
from companion.vision.observation import Observation

_GREEN, _AMBER, _RED = (90, 220, 60), (0, 190, 255), (60, 60, 255)
_WHITE, _BLACK = (255, 255, 255), (0, 0, 0)


def _pixel(spot: Array) -> tuple[int, int]:
    return round(float(spot[0])), round(float(spot[1]))


def _whole(points: Array) -> Array:
    return np.rint(points).astype(np.int32)


def draw_overlay(picture: Array, observation: Observation) -> Array:
    """Rings on checkers (amber if doubtful, wider on top), counts by the points, cover in red."""
    lattice, drawn = observation.lattice, picture.copy()
    pitch = lattice.pitch
    line, radius = max(1, round(pitch / 22)), round(pitch * 0.3)
    bent, found = lattice.barrel.bent, observation.peaks
    back = homography(observation.snapshot.halves[[0, 1, 1, 0], [0, 1, 2, 3]], lattice.corners)
    mask = observation.cover.mask.astype(np.uint8)
    outlines = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    red = drawn.copy()
    for outline in outlines:
        cv2.fillPoly(red, [_whole(bent(transform(back, outline * 2 + 0.5)))], _RED)
    drawn = cv2.addWeighted(drawn, 0.5, red, 0.5, 0)
    for half in lattice.halves:
        sides = np.linspace(half, np.roll(half, -1, axis=0), 12, axis=1).reshape(-1, 2)
        cv2.polylines(drawn, [_whole(bent(sides))], True, _GREEN, line, cv2.LINE_AA)
    chances = found.presence * observation.shares.max(axis=1)
    spots = bent(transform(back, found.tops))
    for spot, chance, light, layer in zip(
        spots, chances, observation.light, found.layers.tolist(), strict=True
    ):
        if chance > 0.2:
            ring = _GREEN if chance * max(light, 1 - light) > 0.9 else _AMBER
            cv2.circle(drawn, _pixel(spot), radius + layer * line * 2, ring, line, cv2.LINE_AA)
        if chance > 0.5:
            cv2.circle(
                drawn, _pixel(spot), radius // 2, _WHITE if light > 0.5 else _BLACK, -1, cv2.LINE_AA
            )

    def label(x: float, y: float, text: str, ink: tuple[int, int, int]) -> None:
        spot = bent(lattice.place(int(x > 6.5), np.array([x - 7 * (x > 6.5), y / 12])))
        corner = _pixel(spot + pitch * np.array([0.4, -0.3]))
        cv2.putText(drawn, text, corner, cv2.FONT_HERSHEY_SIMPLEX, pitch / 50, ink, line)

    for die in observation.dice:
        ink = _RED if die.lie is not Lie.FLAT else _GREEN if die.sure else _AMBER
        label(die.x, die.y, str(die.face) if die.sure else "?", ink)
    for cube in observation.cubes:
        label(cube.x, cube.y, f"x{cube.value or '?'}", _GREEN if cube.chance > 0.9 else _AMBER)
    for place, counts in enumerate(observation.counts()[:24]):
        if counts.any():
            depth = -0.04 if place < 12 else 1.04
            spot = lattice.place(place % 12 // 6, np.array([place % 6 + 0.5, depth]))
            spot = np.clip(bent(spot), radius, np.array(picture.shape[1::-1]) - radius)
            paper, ink = (_WHITE, _BLACK) if counts[0] >= counts[1] else (_BLACK, _WHITE)
            cv2.circle(drawn, _pixel(spot), radius, paper, -1, cv2.LINE_AA)
            text, font, scale = str(counts.max()), cv2.FONT_HERSHEY_SIMPLEX, pitch / 60
            (width, height), _ = cv2.getTextSize(text, font, scale, line)
            corner = _pixel(spot + np.array([-width, height]) / 2)
            cv2.putText(drawn, text, corner, font, scale, ink, line, cv2.LINE_AA)
    return drawn
