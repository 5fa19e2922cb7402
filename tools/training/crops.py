"""Random crops of drawn scenes, with the maps that the network should give for them."""

from __future__ import annotations

import cv2
import numpy as np

from tools.training.model import CHECKER, COLOUR, COVER, DIE, LANDMARKS, LIGHTER, MAPS
from tools.training.paint import Array, Rng
from tools.training.scene import Scene


def _recolouring(rng: Rng) -> Array:
    """A look-up table for exposure, white balance, contrast and haze."""
    levels = np.linspace(0, 1, 256)[:, None]
    gain = np.exp(rng.normal(-0.03, 0.17) + rng.normal(0, 0.06, 3))
    if rng.random() < 0.08:
        gain *= rng.uniform(0.35, 0.7)
    curve = levels ** np.exp(rng.normal(0, 0.22)) * gain
    haze = rng.uniform(0, 0.4) if rng.random() < 0.2 else 0
    return np.clip(curve * (1 - haze) + haze * 0.8, 0, 1).astype(np.float32)


def _bumps(points: Array, size: int, spread: tuple[float, float]) -> Array:
    """One Gaussian for each point, at half the picture's size."""
    cells = np.arange(size // 2, dtype=np.float32) * 2 + 0.5
    points = points.astype(np.float32)
    across = np.exp(-0.5 * ((cells - points[:, :1]) / spread[0]) ** 2)
    down = np.exp(-0.5 * ((cells - points[:, 1:2]) / spread[1]) ** 2)
    return (across * (across > 1e-3))[:, None, :] * (down * (down > 1e-3))[:, :, None]


def crop(rng: Rng, scene: Scene, size: int) -> tuple[Array, Array]:
    height, width = scene.picture.shape[:2]
    left, top = (2 * int(rng.integers(0, (side - size) // 2 + 1)) for side in (width, height))

    def inside(points: Array) -> Array:
        moved = points[:, :2] - (left, top)
        return np.c_[moved, points[:, 2:]][(np.abs(moved - size / 2) < size / 2 + 6).all(axis=1)]

    table = _recolouring(rng)
    patch = scene.picture[top : top + size, left : left + size]
    patch = cv2.LUT(patch, table[:, None])
    picture = patch.transpose(2, 0, 1) * 2 - 1
    maps = np.zeros((MAPS, size // 2, size // 2), np.float32)
    maps[COVER] = scene.cover[top // 2 : (top + size) // 2, left // 2 : (left + size) // 2] / 255
    checkers = inside(scene.checkers)
    if len(checkers):
        bumps = _bumps(checkers, size, (2.8, 2.8))
        nearest = bumps.argmax(axis=0)
        maps[CHECKER], maps[LIGHTER] = bumps.max(axis=0), checkers[nearest, 2]
        colours = table[np.clip(checkers[:, 3:] * 255, 0, 255).astype(int), [0, 1, 2]]
        seen = [
            cv2.getRectSubPix(patch[..., c], (11, 11), (float(x), float(y))).mean()
            for x, y in checkers[:, :2].clip(0, size - 1)
            for c in range(3)
        ]
        maps[COLOUR] = (colours - np.reshape(seen, (-1, 3))).T[:, nearest]
    maps[DIE] = _bumps(inside(scene.dice), size, (2.5, 2.5)).max(axis=0, initial=0)
    for row, points in enumerate(scene.landmarks):
        spread = (2.5, 3.0) if row % 2 else (2.5, 4.5)
        maps[LANDMARKS][row] = _bumps(inside(points), size, spread).max(axis=0, initial=0)
    if rng.random() < 0.5:
        picture, maps = picture[:, :, ::-1], maps[:, :, ::-1]
    if rng.random() < 0.5:
        picture, maps = picture[:, ::-1], maps[:, ::-1].copy()
        maps[LANDMARKS] = maps[LANDMARKS][[2, 3, 0, 1]]
    if rng.random() < 0.12:
        picture, maps = picture[::-1], maps.copy()
        maps[COLOUR] = maps[COLOUR][::-1].copy()
    return picture, maps


def batch(rng: Rng, scenes: list[Scene], count: int, size: int) -> tuple[Array, Array]:
    crops = [crop(rng, scenes[index], size) for index in rng.integers(0, len(scenes), count)]
    return np.stack([picture for picture, _ in crops]), np.stack([maps for _, maps in crops])
