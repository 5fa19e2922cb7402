"""Checkers: a set's colours and turning, and rows, layers and piles of them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from tools.training import paint, records
from tools.training.board import MIDDLE
from tools.training.paint import Array, Rng
from tools.training.patterns import SPIRAL_RADIUS
from tools.training.scene import Scene, polish, turned

MOST = 90  # in one scene
_ON_EDGE = np.array([[1, 0, 0], [0, 0, 1], [0, 1, 0]])


@dataclass(frozen=True)
class Checker:
    """`top` is the middle of its upper face. `layer` is 0 for one that lies on no other."""

    top: tuple[float, float, float]
    layer: int
    side: int
    colour: Array


def _colours(rng: Rng, scene: Scene) -> list[Array]:
    """Light and dark, often the same as the points or the ground."""
    board, tint = scene.board, scene.record["tint"]
    while True:
        kind = rng.random()
        if kind < (0.45 if board.wooden else 0.08):
            pair = [paint.wood_colour(rng, 0.62, 1), paint.wood_colour(rng, 0.12, 0.68)]
        elif kind < 0.8:
            darker = paint.dark_colour(rng) if rng.random() < 0.5 else paint.vivid_colour(rng)
            pair = [paint.pale_colour(rng), darker]
        else:
            pair = [paint.some_colour(rng), paint.some_colour(rng)]
        if rng.random() < 0.3:
            pair = [paint.nudged(rng, tint @ colour, 0.06) for colour in board.point_colours]
        if rng.random() < 0.15:
            pair[rng.integers(2)] = paint.nudged(rng, tint @ board.ground, 0.06)
        if np.abs(pair[0] - pair[1]).max() > 0.2:
            return sorted(pair, key=paint.luminance, reverse=True)


def _turning(rng: Rng, scene: Scene) -> dict[str, Any]:
    """What the two sides of a set have in common."""
    look: dict[str, Any] = {"pattern": records.CHECKER, **polish(rng, 0.55)}
    look["bevel"] = scene.thickness * rng.uniform(0.06, 0.5)
    look["glow"] = rng.uniform(0, 0.6) * (rng.random() < 0.3)
    look["flank"] = rng.uniform(0.6, 1) if rng.random() < 0.25 else 1
    if rng.random() < 0.55:
        look["dish"] = rng.uniform(0.45, 0.88), rng.uniform(-0.3, 0.9)
    elif rng.random() < 0.3:
        look["dish"] = 1, rng.uniform(-0.5, 0)
    rings = np.c_[rng.uniform(0.2, 0.95, 3), rng.normal(0, 1.1, 3), rng.normal(-0.08, 0.1, 3)]
    rings[rng.choice([0, 0, 1, 1, 2, 3]) :, 1:] = 0
    look["rings"], kind = rings, rng.random() * (4 if scene.board.plain else 1)
    if kind < 0.12:
        look["inlay"] = rng.uniform(0.75, 0.92), rng.choice([0.95, 1.1]), rng.uniform(0.4, 1)
    elif kind < 0.24:
        look["inlay"] = rng.choice([0, 0.2]), rng.uniform(0.3, 0.72), rng.uniform(0.4, 1)
        look["petals"] = rng.choice([0, 4, 5, 6, 8, 12])
    elif kind < 0.3:
        look["emblem"], look["texture"] = rng.uniform(0.4, 0.8), scene.textures.any(rng, "case")
    look["ink"] = paint.pale_colour(rng) if rng.random() < 0.4 else paint.some_colour(rng)
    if rng.random() < (0.65 if scene.board.wooden else 0.15):
        look["veins"], look["swirl"] = rng.uniform(0.05, 0.35), rng.uniform(0, 0.12)
        look["vein_scale"] = rng.uniform(5, 28), rng.uniform(0.5, 4)
    elif rng.random() < 0.45:  # marbled
        look["veins"], look["swirl"] = rng.uniform(0.1, 0.5), rng.uniform(0.1, 0.6)
        look["vein_scale"] = rng.uniform(2, 10), rng.uniform(1, 5)
    if scene.board.left_out or rng.random() < (0.15 if scene.board.plain else 0.4):
        look |= _decoration(rng, scene)
    return look


def _decoration(rng: Rng, scene: Scene) -> dict[str, Any]:
    """Marquetry, carving or print, which may break up the outline."""
    look: dict[str, Any] = {"emblem": 0, "texture": scene.textures.any(rng, "motif")}
    if scene.board.left_out:
        return look | {"motif": (0, 1.1, 0.7, 0), "motif_at": (*MIDDLE, SPIRAL_RADIUS)}
    if rng.random() < 0.3:  # a milled or spotted edge, like a poker chip's
        look["inlay"] = rng.uniform(0.55, 0.85), rng.choice([0.92, 1.1, 1.1]), rng.uniform(0.5, 1)
        return look | {"petals": rng.choice([3, 4, 5, 6, 8, 10, 12, 16])}
    band = rng.choice([0, 0, rng.uniform(0.3, 0.75)]), rng.choice([rng.uniform(0.78, 0.92), 1.1])
    inked, carved = rng.uniform(0.35, 1, 2) * ((1, 0), (1, 0), (0, 0.7), (1, 0.8))[rng.integers(4)]
    return look | {
        "motif": (*band, inked, carved),
        "motif_at": (*MIDDLE + rng.uniform(-200, 200, 2), rng.uniform(8, 30)),
        "folds": rng.choice([0, 0, 1, 3, 4, 5, 6, 8, 12]),
    }


class Checkers:
    def __init__(self, scene: Scene) -> None:
        self._scene, rng = scene, scene.rng
        self.placed: list[Checker] = []
        self.colours, look = _colours(rng, scene), _turning(rng, scene)
        pearl = rng.uniform(0, 0.35)
        self._finishes = [
            scene.finish(**look, vein_colour=np.minimum(colour * 1.35 + pearl, 1))
            for colour in self.colours
        ]
        self._ball = rng.uniform(1.15, 1.42) if rng.random() < 0.35 else 2
        self._variety = rng.uniform(0.005, 0.09 if scene.board.wooden else 0.04)
        self._untidy = rng.uniform(0.1, 1) ** 2

    def put(self, x: float, y: float, side: int, layer: int = 0, floor: float = 0) -> None:
        scene = self._scene
        if len(self.placed) < MOST:
            top = floor + (layer + 1) * scene.thickness
            axes = turned(scene.rng.uniform(0, 7))
            colour = self._solid((x, y, top - scene.thickness / 2), side, axes)
            self.placed.append(Checker((x, y, top), layer, side, colour))
            if not layer:
                scene.taken.append((x, y, scene.diameter / 2))

    def _solid(self, centre: tuple[float, float, float], side: int, axes: Array) -> Array:
        scene = self._scene
        colour = paint.nudged(scene.rng, self.colours[side], self._variety)
        half = scene.diameter / 2, scene.diameter / 2, scene.thickness / 2
        scene.add(records.CYLINDER, self._finishes[side], colour, centre, half, axes, self._ball)
        return colour

    def row(self, place: int, side: int, count: int, upper: int = 0) -> int:
        """Lay a point's checkers, and `upper` more on top. Returns how many found room."""
        scene, rng, size = self._scene, self._scene.rng, self._scene.diameter
        inward, first = (1 if place < 12 else -1), len(self.placed)
        depth = size / 2 + abs(rng.normal(0, 0.11 * self._untidy))
        for _ in range(count):
            x = scene.column(place % 12) + rng.normal(0, 0.17 * self._untidy)
            across = min(max(abs(x), (scene.bar + size) / 2), scene.half_width - size / 2)
            x, y = math.copysign(across, x), inward * (depth - scene.depth / 2)
            if scene.is_free(x, y, size * 0.46):
                self.put(x, y, side)
            depth += size * (1 + rng.exponential(0.5) * self._untidy * (rng.random() < 0.25))
        self._stack([np.array(checker.top[:2]) for checker in self.placed[first:]], side, upper)
        return len(self.placed) - first

    def _stack(self, row: list[Array], side: int, count: int, floor: float = 0) -> None:
        """Each layer lies squarely on the one below, or across its joints."""
        rng, size = self._scene.rng, self._scene.diameter
        for layer in 1, 2:
            if rng.random() < 0.45 and len(row) > 1:
                pairs = pairwise(row)
                row = [(a + b) / 2 for a, b in pairs if math.dist(a, b) < size * 1.3]
            start = rng.choice([0, 0, max(len(row) - count, 0), rng.integers(len(row) + 1)])
            share = count if layer == 2 or rng.random() < 0.75 else (count + 1) // 2
            slip = size * rng.choice([0.015, 0.05, 0.12])
            row = [spot + rng.normal(0, slip, 2) * (0.7, 1) for spot in row[start : start + share]]
            for x, y in row:
                self.put(x, y, side, layer, floor)
            count -= len(row)

    def scatter(self) -> None:
        """Any number of checkers, as no game would have them, so that no count can be guessed."""
        scene, rng = self._scene, self._scene.rng
        self._on_bar()
        busy = rng.choice([0, 0.12, 0.4, 0.55, 0.8], p=[0.1, 0.1, 0.38, 0.28, 0.14])
        for place in rng.permutation(24)[: rng.binomial(24, busy)]:
            count = int(rng.choice([1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 5, 5, 6, 7]))
            stacked = rng.random() < (0.4 if count >= 5 else 0.15 if count == 4 else 0.025)
            upper = stacked * int(rng.choice([1, 1, 1, 2, 2, 3, 4, 6]))
            self.row(place, int(rng.integers(2)), count, upper)
        for _ in range(rng.choice([0, 0, 0, 1]) if busy else 0):
            x, y = rng.uniform(-7, 7), rng.uniform(-0.3, 0.3) * scene.depth
            if scene.in_field(x, y, 0.5) and scene.is_free(x, y, 0.5):
                self.put(x, y, int(rng.integers(2)))
        self._borne_off()

    def _on_bar(self) -> None:
        scene, rng = self._scene, self._scene.rng
        y = rng.uniform(-0.4, 0.2) * scene.depth
        for _ in range(rng.choice([0, 0, 0, 1, 1, 2, 3, 5])):
            x, side = rng.normal(0, 0.03 + scene.bar * 0.07), int(rng.integers(2))
            if y < scene.depth / 2:
                self.put(x, y, side, 0, scene.wall)
                self._stack([np.array([x, y])], side, rng.choice([0, 0, 0, 0, 1, 1, 2]), scene.wall)
            y += scene.diameter * (1 + rng.choice([0, 1]) * rng.uniform(0, 2))

    def _borne_off(self) -> None:
        """On edge in a tray, or flat beside the board."""
        scene, rng = self._scene, self._scene.rng
        for sign in (-1, 1)[: rng.choice([0, 1, 2])]:
            side, end = int(rng.integers(2)), rng.choice([-1, 1])
            if scene.tray and rng.random() < 0.7:
                x = sign * (scene.half_width + scene.rim[0] + scene.tray / 2)
                for index in range(rng.integers(1, 11)):
                    y = end * (scene.depth / 2 - (index + 0.5) * scene.thickness * 1.02)
                    self._solid((x, y, scene.diameter / 2), side, _ON_EDGE)
                    scene.taken.append((x, y, scene.diameter / 2))
                continue
            x = sign * (scene.record["outline"][0] + rng.uniform(0.5, 1))
            if scene.tray > scene.diameter:
                x = sign * (scene.half_width + scene.rim[0] + scene.tray / 2)
            for index in range(rng.integers(1, 5)):
                self.put(x, end * (scene.depth / 2 - 0.6 - index * scene.diameter * 1.05), side)
