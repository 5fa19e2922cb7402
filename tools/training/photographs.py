"""Render whole labelled photographs, each with its board's start position, for `check_reading`.

    python -m tools.training.photographs [--left-out] FOLDER

In the style that is left out of training the cloth is herringbone, each point is a chain of
lozenges, and each checker has a spiral on it.
"""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from companion.vision.dice.close_ups import CUBE_VALUES
from tools.training import paint, records
from tools.training.checkers import Checkers
from tools.training.dice import Dice
from tools.training.furniture import add_furniture
from tools.training.paint import Array
from tools.training.samples import EVERYTHING, in_view
from tools.training.scene import Scene
from tools.training.textures import Textures
from tools.training.tracer import HEADROOM, render

_WIDTH, _HEIGHT, _RAYS_A_PIXEL = 960, 720, 4
_STEEPEST = 35  # degrees
_START = {0: 5, 4: -3, 6: -5, 11: 2, 12: -5, 16: 3, 18: 5, 23: -2}  # light is positive
_REACH = 1.5  # points' widths beyond the playing surface, within which the cube is looked for
_TRIES = 50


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
    top, bottom = (counts[:24] @ (1, -1)).reshape(2, 12).tolist()
    return {"top": top, "bottom": bottom, "bar": counts[24].tolist(), "stacked": stacked}


def _start(scene: Scene, pieces: Checkers) -> Array:
    """The solids of the start position, which leave the scene as it was."""
    room, taken = scene.room, list(scene.taken)
    for _ in range(_TRIES):  # rows that are laid loosely may meet
        laid = sum(pieces.row(place, int(n < 0), abs(n)) for place, n in _START.items())
        solids, scene.taken, pieces.placed = scene.take_back(room), list(taken), []
        if laid == sum(map(abs, _START.values())):
            break
    return solids


def _to_floor(scene: Scene, barrel: float) -> Array:
    """From pixels, for a camera that is turned at random and has the whole case in view."""
    ahead = -scene.camera / np.linalg.norm(scene.camera)
    roll = scene.rng.integers(4) * np.pi / 2 + scene.rng.normal(0, 0.15)
    down = np.cross((np.cos(roll), np.sin(roll), 0), ahead)
    down /= np.linalg.norm(down)
    axes = np.array([np.cross(ahead, down), down, ahead])
    x, y = scene.half_width + _REACH, scene.depth / 2 + 0.8
    rays = (np.c_[paint.rectangle(-x, -y, x, y), np.zeros(4)] - scene.camera) @ axes.T
    reach = np.abs(rays[:, :2] / rays[:, 2:]).max(axis=0)
    focal = (np.array([_WIDTH, _HEIGHT]) / 2 / reach).min() * (1 + barrel / 2)
    x, y, z = scene.camera
    return np.array([[-z, 0, x], [0, -z, y], [0, 0, 1]]) @ axes.T @ np.diag([1, 1, focal])


def _taken(scene: Array, view: Array, painted: Array, path: Path) -> None:
    rendered = render(scene[None], view, painted, (_WIDTH, _HEIGHT), _RAYS_A_PIXEL)[0, ..., :3]
    picture = cv2.GaussianBlur(cv2.convertScaleAbs(rendered, alpha=HEADROOM), (0, 0), 0.6)
    cv2.imwrite(str(path), picture, [cv2.IMWRITE_JPEG_QUALITY, 75])


def _photograph(scene: Scene, painted: Array, path: Path, wide_lens: bool) -> dict[str, Any]:
    k1 = scene.rng.uniform(0.1, 0.3) * wide_lens  # with the radius in half widths of the picture
    to_floor, barrel = _to_floor(scene, k1), k1 / (_WIDTH / 2) ** 2
    view = np.array([(to_floor, barrel, EVERYTHING, 0)], records.VIEW)

    def pixels(spots: Array) -> Array:
        return (in_view(spots, to_floor, barrel) + np.array([_WIDTH, _HEIGHT]) / 2).round(1)

    pieces, start = Checkers(scene), path.with_stem(f"{path.stem}-start")
    add_furniture(scene)
    _taken(scene.finished(_start(scene, pieces)), view, painted, start)
    label, dice = _position(scene, pieces), Dice(scene, pieces)
    dice.roll()
    label["dice"] = sorted((die.face for die in dice.placed), reverse=True)
    dice.throw(1, is_cube=True)
    _taken(scene.finished(), view, painted, path)
    half, cube = np.array([scene.half_width, scene.depth / 2]), dice.placed[-1]
    label |= {"corners": pixels(paint.rectangle(*-half, *half)).tolist()}
    spot = pixels(scene.seen_at(cube.top)[None])[0]
    in_picture = (spot > 0).all() and (spot < (_WIDTH, _HEIGHT)).all()
    if not cube.is_cube:
        label["cube"] = False
    elif in_picture and (np.abs(cube.foot[:2]) < half + _REACH).all():
        label |= {"cube": spot.tolist(), "cube_value": CUBE_VALUES[cube.face - 1]}
    return {"file": path.name, "start_file": start.name, "hand": False, "flat": True, **label}


def render_photographs(
    folder: Path, seed: int, boards: int, left_out: bool, steepest: float = _STEEPEST
) -> None:
    """A third are taken through a wide lens. `labels.json` is written last."""
    folder.mkdir(parents=True, exist_ok=True)
    textures = Textures(seed, boards // 2 + 1, left_out)
    painted, frames = textures.painted(), []
    for number in range(boards):
        scene = Scene(np.random.default_rng([seed, number]), textures, steepest)
        frames.append(_photograph(scene, painted, folder / f"{number:03}.jpg", number % 3 == 0))
    (folder / "labels.json").write_text(json.dumps({"frames": frames}))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--boards", type=int, default=150)
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--left-out", action="store_true", help="in the style left out of training")
    parser.add_argument("--steepest", type=float, default=_STEEPEST, help="degrees off vertical")
    render_photographs(**vars(parser.parse_args()))


if __name__ == "__main__":
    main()
