"""What gets between the camera and a board: hands, sleeves and cups."""

from __future__ import annotations

import numpy as np

from tools.training import paint, records
from tools.training.paint import Array
from tools.training.scene import Scene, polish, turned

_SOLIDS_IN_ARM = 26
_UP = np.array([0, 0, 1])


def _limb(
    scene: Scene, finish: int, colour: Array, start: Array, end: Array, radius: float
) -> None:
    along = (end - start) / np.linalg.norm(end - start)
    across = np.array([-along[1], along[0], 0]) / np.hypot(*along[:2])
    axes = np.array([across, np.cross(along, across), along])
    half = radius, radius * 0.9, np.linalg.norm(end - start) / 2
    scene.add(records.CYLINDER, finish, colour, (start + end) / 2, half, axes)
    scene.add(records.BOX, finish, colour, end, (radius,) * 3, ball=1)


def _arm(scene: Scene) -> None:
    rng = scene.rng
    tone = paint.hsv(rng.normal(0.045, 0.025), rng.uniform(0.15, 0.62), rng.uniform(0.28, 0.98))
    creases = {"vein_scale": rng.uniform(1, 7, 2), "swirl": 0.4, "covers": 1}
    skin = scene.finish(**creases, veins=rng.uniform(0, 0.14), vein_colour=tone * 1.1, glow=0.3)
    size = rng.uniform(1.6, 3.4)
    palm = np.array([rng.uniform(-8, 8), rng.uniform(-7.5, 7.5), rng.uniform(1.3, 2.6)])
    heading = np.arctan2(-palm[1], -palm[0]) + rng.normal(0, 0.7)
    ahead, across, _ = axes = turned(heading)
    scene.add(records.BOX, skin, tone, palm, np.array([0.6, 0.5, 0.22]) * size, axes, 1.1)
    curl, spread = rng.uniform(0, 0.9), rng.uniform(0, 0.2)
    for finger in rng.choice([-2.2, 2.2]), -1.5, -0.5, 0.5, 1.5:
        is_thumb = abs(finger) > 2
        joint = palm + (across * finger * 0.21 + ahead * (-0.15 if is_thumb else 0.35)) * size
        way = turned(heading + finger * (spread + 0.2 * is_thumb) + rng.normal(0, 0.08))[0]
        for bend, radius in (curl * 0.5, 0.12), (curl * 1.5, 0.1):
            end = joint + (way * np.cos(bend) - _UP * np.sin(bend)) * size * rng.uniform(0.4, 0.55)
            _limb(scene, skin, tone, joint, end, radius * size)
            joint = end
    wrist = palm - ahead * size * 0.45
    elbow = wrist - turned(heading + rng.normal(0, 0.25))[0] * 18 + _UP * rng.uniform(0, 3)
    _limb(scene, skin, tone, elbow, wrist, size * 0.36)
    if rng.random() < 0.6:
        colour = paint.dark_colour(rng) if rng.random() < 0.35 else paint.some_colour(rng)
        cloth = scene.finish(
            **creases,
            veins=rng.uniform(0.05, 0.5),
            vein_colour=paint.nudged(rng, colour, 0.3),
            petals=rng.uniform(15, 90) * (rng.random() < 0.25),
            ink=paint.some_colour(rng),
        )
        cuff = wrist + (elbow - wrist) * rng.uniform(0.05, 0.25)
        _limb(scene, cloth, colour, elbow, cuff, size * rng.uniform(0.42, 0.7))


def _cut_out(scene: Scene) -> None:
    rng = scene.rng
    texture = scene.textures.any(rng, "cut-out")
    finish = scene.finish(pattern=records.CUT_OUT, covers=1, texture=texture, bevel=0.001)
    axes = turned(rng.uniform(0, 7)) * [[rng.choice([-1, 1])], [1], [1]]
    half, height = (*rng.uniform(8.5, 11, 2), 0.01), rng.uniform(1.2, 2.1)
    scene.add(records.BOX, finish, (0.4, 0.5, 0.6), (0, 0, height), half, axes)


def add_cup(scene: Scene) -> None:
    rng = scene.rng
    colour = paint.dark_colour(rng) if rng.random() < 0.45 else paint.some_colour(rng)
    lining = colour if rng.random() < 0.6 else paint.some_colour(rng)
    radius, height = 0.62 + 0.6 * rng.random() ** 1.6, rng.uniform(0.8, 1.4)
    x, y = rng.uniform(-6, 6), rng.uniform(-0.33, 0.33) * scene.depth
    if not scene.room or not scene.is_free(x, y, radius):
        return
    finish = scene.finish(covers=1, ink=lining, bevel=0.05, **polish(rng, 0.2))
    axes, half = turned(rng.uniform(0, 7)), (radius, radius * rng.uniform(0.65, 1), height)
    if rng.random() < 0.25:  # on its side
        axes, height = axes[[0, 2, 1]], half[1]
    scene.add(records.CUP, finish, colour, (x, y, height), half, axes)


def add_cover(scene: Scene) -> None:
    kind = scene.rng.random()
    if kind < 0.4 or scene.room < _SOLIDS_IN_ARM:
        add_cup(scene)
    else:
        (_arm if kind < 0.7 else _cut_out)(scene)
