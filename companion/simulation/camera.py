"""A pinhole camera over the table, and solids painted through it from far to near.

This shares no code with the training pictures, so a score here is not a score on those.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from calibration.geometry import Array
from companion.simulation.equipment import Equipment, Paint

_CIRCLE = np.array(
    [(math.cos(a), math.sin(a)) for a in np.linspace(0, 2 * math.pi, 28, endpoint=False)]
)


def circle(x: float, y: float, radius: float) -> Array:
    return np.asarray(_CIRCLE * radius + (x, y))


def box(left: float, top: float, right: float, bottom: float) -> Array:
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])


def turned(points: Array, angle: float) -> Array:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.asarray(points @ np.array([[cos, sin], [-sin, cos]]))


def shaded(paint: Paint, gain: float, lift: float = 0) -> Paint:
    blue, green, red = (min(value * gain + lift, 255) for value in paint)
    return blue, green, red


@dataclass(frozen=True)
class Camera:
    """Angles are in radians; `tilt` is from the vertical, towards `bearing`."""

    size: tuple[int, int]
    matrix: Array
    position: Array

    @classmethod
    def over(
        cls,
        kit: Equipment,
        size: tuple[int, int],
        tilt: float,
        bearing: float,
        roll: float,
        fill: float,
    ) -> Camera:
        """The surface takes up `fill` of the picture's width or height, whichever is tighter."""
        outward = np.array(
            [math.sin(tilt) * math.cos(bearing), math.sin(tilt) * math.sin(bearing), math.cos(tilt)]
        )
        across = np.array([math.cos(roll), math.sin(roll), 0])
        across -= outward * (across @ outward)
        across /= np.linalg.norm(across)
        axes = np.array([across, np.cross(outward, across), -outward])
        position = outward * kit.half_width * 2.9
        matrix = np.c_[axes, -axes @ position]
        seen = cls(size, matrix, position).project(
            box(-kit.half_width, -kit.depth / 2, kit.half_width, kit.depth / 2), 0
        )
        focal = fill * float((size / np.ptp(seen, axis=0)).min())
        x, y = np.array(size) / 2 - focal * (seen.min(axis=0) + seen.max(axis=0)) / 2
        return cls(size, np.array([[focal, 0, x], [0, focal, y], [0, 0, 1]]) @ matrix, position)

    @classmethod
    def at_random(cls, kit: Equipment, size: tuple[int, int], rng: Random) -> Camera:
        tilt = math.radians(35 * rng.random() ** 1.5)
        roll = (
            rng.uniform(0, 2 * math.pi)
            if rng.random() < 0.5
            else rng.randrange(4) * math.pi / 2 + rng.gauss(0, 0.05)
        )
        return cls.over(kit, size, tilt, rng.uniform(0, 2 * math.pi), roll, rng.uniform(0.68, 0.8))

    def project(self, points: Array, height: float | Array) -> Array:
        seen = points @ self.matrix[:, :2].T + self.matrix[:, 2] * height + self.matrix[:, 3]
        nearest = self.matrix[2, 3] / 10  # a sleeve may reach behind a low camera
        return np.asarray(seen[:, :2] / seen[:, 2:].clip(nearest))

    def flat(self, picture: Array, outline: Array, height: float, paint: Paint) -> None:
        _fill(picture, self.project(outline, height), paint)

    def flanks(
        self, picture: Array, outline: Array, low: float | Array, high: float | Array, paint: Paint
    ) -> None:
        """The silhouette of a convex outline drawn out between two heights."""
        both = np.concatenate([self.project(outline, low), self.project(outline, high)])
        fill_round(picture, both, paint)


def fill_round(picture: Array, pixels: Array, paint: Paint) -> None:
    """Paint the convex hull of the pixels."""
    _fill(picture, cv2.convexHull(pixels.astype(np.float32))[:, 0], paint)


def _fill(picture: Array, pixels: Array, paint: Paint) -> None:
    cv2.fillConvexPoly(picture, np.rint(pixels * 16).astype(np.int32), paint, cv2.LINE_AA, 4)
