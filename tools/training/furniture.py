"""What passes for a cube: clocks, scoreboards and cups beside a board, and badges on it."""

from __future__ import annotations

import numpy as np

from tools.training import paint, records
from tools.training.paint import Array
from tools.training.scene import Scene, polish, turned
from tools.training.textures import SIXTH_FACES


def _panel(scene: Scene, edge: Array, outward: Array) -> list[Array]:
    rng, long = scene.rng, scene.rng.uniform(1.2, 3)
    deep, high = long * rng.uniform(0.3, 0.6), scene.wall + rng.uniform(0.05, 0.8)
    heading = np.arctan2(outward[1], outward[0]) + rng.choice([-1, 1]) * np.pi / 2
    axes = turned(heading + rng.normal(0, 0.15))
    centre = np.r_[edge + outward * (deep + rng.exponential(0.5)), high / 2]
    texture = scene.textures.any(rng, "panel")
    finish = scene.finish(pattern=records.CUT_OUT, texture=texture, bevel=0.08, **polish(rng, 0.3))
    scene.add(records.BOX, finish, (0.2,) * 3, centre, (long, deep, high / 2), axes)
    scene.taken += [(*(centre + axes[0] * at)[:2], deep) for at in (deep - long, 0, long - deep)]
    on_top = np.c_[rng.uniform(-0.9, 0.9, (3, 2)) * (long, deep * 0.6), [high / 2] * 3]
    return list(centre + on_top @ axes)


def _cup(scene: Scene, edge: Array, outward: Array) -> list[Array]:
    rng, colour = scene.rng, paint.some_colour(scene.rng) * scene.rng.uniform(0.2, 1)
    radius, high = rng.uniform(0.45, 1), rng.uniform(0.6, 1.2)
    spot = edge + outward * (radius + rng.exponential(0.5))
    lining = colour if rng.random() < 0.6 else paint.some_colour(rng)
    finish = scene.finish(ink=lining, bevel=0.05, **polish(rng, 0.3))
    scene.add(records.CUP, finish, colour, (*spot, high), (radius, radius, high))
    scene.taken.append((*spot, radius))
    return [np.r_[spot + rng.normal(0, 0.3, 2), high * 2]]


def _badge(scene: Scene) -> list[Array]:
    """A maker's logo on a flat square in mid-field, as a cube might have it."""
    rng, ink = scene.rng, paint.some_colour(scene.rng)
    half = np.r_[rng.uniform(0.3, 0.8) * np.array([rng.choice([1, 1, 1.4]), 1]), 0.002]
    spot = np.r_[rng.choice([-1, 1]) * (scene.half_width - 3) + rng.normal(0, 0.4), 0, half[2]]
    logo = {"texture": scene.textures.any(rng, "numerals"), "cell": SIXTH_FACES.index(None)}
    size = rng.uniform(0.6, 1)
    finish = scene.finish(pattern=records.CUBE, **logo, ink=ink, pip_spread=size, bevel=0.001)
    axes = turned(rng.integers(8) * np.pi / 4) * [[1], [1], [-1]]
    scene.add(records.BOX, finish, paint.some_colour(rng), spot, half, axes)
    return [spot]


def add_furniture(scene: Scene) -> list[Array]:
    """Returns spots on its tops, where something may pass for a die or the cube."""
    rng = scene.rng
    spots = _badge(scene) if scene.room and rng.random() < 0.2 else []
    for sign in (-1, 1)[: rng.choice([0, 1, 2, 2])]:
        outward = np.array([sign, 0] if rng.random() < 0.85 else [0, sign])
        surface = np.array([scene.half_width, scene.depth / 2])
        edge = outward * (surface + scene.rim) + outward[::-1] * rng.normal(0, 2)
        if scene.room:
            spots += (_panel if rng.random() < 0.8 else _cup)(scene, edge, outward)
    return spots
