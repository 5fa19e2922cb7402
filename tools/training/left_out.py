"""Render whole photographs of a style that is left out of training, for `tools.check_reading`.

    python -m tools.training.left_out FILE

The cloth is herringbone, each point is a chain of lozenges, and each checker has a spiral on it.
"""

from __future__ import annotations

import argparse
import json
import zipfile
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch

from tools.training import paint, records
from tools.training.checkers import Checkers
from tools.training.dice import Dice
from tools.training.paint import Array
from tools.training.scene import Scene
from tools.training.textures import Textures
from tools.training.tracer import HEADROOM, Tracer

_WIDTH, _HEIGHT, _RAYS_A_PIXEL = 960, 720, 6
_STEEPEST = 35  # degrees


def _position(scene: Scene, pieces: Checkers) -> dict[str, Any]:
    """Fifteen a side if they find room. A sixth on a point is stacked as often as not."""
    rng, counts, stacked = scene.rng, np.zeros((25, 2), int), []
    for side, places in enumerate(np.split(rng.permutation(24), 2)):
        places = places[: rng.integers(4, 9)]
        shares = rng.dirichlet(np.full(len(places), 2))
        on_bar = rng.random() < 0.3
        for place, count in zip(places, rng.multinomial(15 - on_bar, shares), strict=True):
            upper = int(count - 5) * int(count > 6 or (count == 6 and rng.random() < 0.5))
            counts[place, side] = pieces.row(place, side, count - upper, upper)
            stacked += [int(place)] * bool(upper)
        if on_bar:
            pieces.put(0, (side - 0.5) * rng.uniform(1.1, 4), side, floor=scene.wall)
            counts[24, side] = 1
    return {"counts": counts.tolist(), "stacked": stacked}


def _to_floor(scene: Scene, barrel: float) -> Array:
    """From pixels, for a camera that is turned at random and has the whole case in view."""
    ahead = -scene.camera / np.linalg.norm(scene.camera)
    roll = scene.rng.integers(4) * np.pi / 2 + scene.rng.normal(0, 0.15)
    down = np.cross((np.cos(roll), np.sin(roll), 0), ahead)
    down /= np.linalg.norm(down)
    axes = np.array([np.cross(ahead, down), down, ahead])
    x, y = scene.half_width + 0.8, scene.depth / 2 + 0.8
    rays = (np.c_[paint.rectangle(-x, -y, x, y), np.zeros(4)] - scene.camera) @ axes.T
    reach = np.abs(rays[:, :2] / rays[:, 2:]).max(axis=0)
    focal = (np.array([_WIDTH, _HEIGHT]) / 2 / reach).min() * (1 + barrel / 2)
    x, y, z = scene.camera
    return np.array([[-z, 0, x], [0, -z, y], [0, 0, 1]]) @ axes.T @ np.diag([1, 1, focal])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--boards", type=int, default=150)
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--usual", action="store_true", help="the training styles, to tune on")
    options = parser.parse_args()
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    textures = Textures(options.seed, options.boards // 2 + 1, left_out=not options.usual)
    painted = torch.from_numpy(np.array([textures.paint(n) for n in range(len(textures))]))
    tracer, painted = Tracer(device), painted.to(device)
    out = torch.empty(1, _HEIGHT, _WIDTH, 4, dtype=torch.uint8, device=device)
    with zipfile.ZipFile(options.file, "w") as archive:
        for number in range(options.boards):
            scene = Scene(np.random.default_rng([options.seed, number]), textures, _STEEPEST)
            pieces = Checkers(scene)
            label, dice = _position(scene, pieces), Dice(scene, pieces)
            dice.roll()
            label["dice"] = sorted(die.face for die in dice.placed)
            dice.throw(1, is_cube=True)
            label["cubes"] = [2**die.face for die in dice.placed if die.is_cube]
            # k1, with the radius in half widths of the picture
            label["barrel"] = barrel = scene.rng.uniform(0.1, 0.3) * (number % 3 == 0)
            view = _to_floor(scene, barrel), barrel / (_WIDTH / 2) ** 2, (-99, -99, 99, 99), 0
            tracer.render(
                scene.finished()[None], np.array([view], records.VIEW), painted, out, _RAYS_A_PIXEL
            )
            picture = cv2.convertScaleAbs(out[0, ..., :3].cpu().numpy(), alpha=HEADROOM)
            picture = cv2.GaussianBlur(picture, (0, 0), 0.6)
            jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 75])[1]
            archive.writestr(f"{number:03}.jpg", jpeg.tobytes())
            archive.writestr(f"{number:03}.json", json.dumps(label))


if __name__ == "__main__":
    main()
