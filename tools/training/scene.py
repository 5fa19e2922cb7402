"""An empty case on a table, with a camera and lamps over it. Lengths are in points' widths."""

from __future__ import annotations

import numpy as np

from tools.training import paint, records
from tools.training.board import BOTTOM, TOP
from tools.training.paint import Array, Rng
from tools.training.textures import Textures

_ROLL_UP = 0.03  # the height of such a board's walls
_ON_A_TRIPOD = 0.15  # the share of cameras that stand beside the table


def turned(angle: float) -> Array:
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])


def polish(rng: Rng, glossy: float) -> dict[str, float]:
    """Polished that often, and otherwise satin or matt."""
    if rng.random() < glossy:
        return {"gloss": rng.uniform(0.025, 0.07), "rough": rng.uniform(0.02, 0.22)}
    return {"gloss": rng.uniform(0, 0.05), "rough": rng.uniform(0.2, 0.7)}


class Scene(records.Builder):
    """The origin is the middle of the bar. `taken` lists what stands where: x, y and radius."""

    def __init__(
        self, rng: Rng, textures: Textures, steepest: float = 50, most_hidden: float = 0.55
    ) -> None:
        """The near wall hides no more than that share of a row's first checker."""
        super().__init__()
        self.rng, self.textures = rng, textures
        self.record["seed"] = rng.uniform(0, 90)
        self.record["board"] = number = textures.any(rng, "case")
        self.record["table"] = textures.any(rng, "table")
        self.board = board = textures.board(number)
        self.diameter = rng.uniform(0.88, 0.995) if rng.random() < 0.6 else rng.uniform(0.62, 0.92)
        self.thickness = self.diameter * np.clip(rng.normal(0.24, 0.06), 0.13, 0.42)
        rows = rng.uniform(10.4, 13.5) if rng.random() < 0.6 else rng.uniform(12, 17)
        self.depth = float(np.clip(self.diameter * rows, 8.8, 16))
        self.bar = board.bar / board.pitch
        self.half_width = 6 + self.bar / 2
        self.to_texture = np.array([board.pitch, (BOTTOM - TOP) / self.depth])
        self.rim, self.tray = board.rim / self.to_texture, board.tray / board.pitch
        # Half the length of the cube's own compartment, in the middle of each tray.
        self.pocket = rng.uniform(0.45, 0.9) * (self.tray > 0.6 and rng.random() < 0.6)
        self.taken: list[tuple[float, float, float]] = []
        self._camera(steepest)
        edges = np.array([self.half_width, self.depth / 2])
        hiding = max(((np.abs(self.camera[:2]) - edges) / self.camera[2]).max(), 1e-3)
        wall = rng.uniform(0.25, 0.6) if rng.random() < 0.55 else rng.uniform(0.5, 1.15)
        wall = _ROLL_UP if rng.random() < 0.05 else wall
        self.wall = min(wall, self.thickness + most_hidden * self.diameter / hiding)
        self.light()
        self._case()

    def column(self, index: int) -> float:
        return index + 0.5 - self.half_width + self.bar * (index >= 6)

    def seen_at(self, points: Array) -> Array:
        """The spots of the floor in front of which the camera sees these points."""
        share = self.camera[2] / (self.camera[2] - points[..., 2:])
        return self.camera[:2] + (points[..., :2] - self.camera[:2]) * share

    def is_free(self, x: float, y: float, radius: float) -> bool:
        return all((x - a) ** 2 + (y - b) ** 2 > (radius + r) ** 2 for a, b, r in self.taken)

    def in_field(self, x: float, y: float, radius: float) -> bool:
        inside = self.bar / 2 + radius <= abs(x) <= self.half_width - radius
        return inside and abs(y) <= self.depth / 2 - radius

    def _camera(self, steepest: float) -> None:
        rng = self.rng
        tilt = np.radians(min(abs(rng.normal(0, rng.choice([6, 16, 30]))), steepest))
        if rng.random() < _ON_A_TRIPOD:
            tilt = np.radians(rng.uniform(0.6, 1) * steepest)
        way, distance = rng.uniform(0, 7), np.exp(rng.uniform(np.log(10.5), np.log(34)))
        if rng.random() < 0.5:
            way = rng.integers(4) * np.pi / 2 + rng.normal(0, 0.15)
        across = np.sin(tilt) * np.array([np.cos(way), np.sin(way)])
        self.record["camera"] = self.camera = np.r_[across, np.cos(tilt)] * distance

    def light(self) -> None:
        """The lamps add up to even, white light of strength 1 in the middle of the board."""
        rng, record = self.rng, self.record
        ambient = rng.uniform(0.1, 0.6) if rng.random() < 0.75 else rng.uniform(0.6, 0.97)
        cast = np.exp(rng.normal(0, 0.08) * np.array([1, 0, -1]))
        record["ambient"], record["windows"] = ambient * cast, rng.uniform(0, 0.9)
        second = rng.uniform(0.1, 0.5) * (rng.random() < 0.45)
        for lamp, share in zip(record["lamps"], (1 - second, second), strict=True):
            height = rng.uniform(11, 45)
            at = np.r_[rng.normal(0, rng.choice([0.35, 0.8]), 2).clip(-2, 2), 1] * height
            if rng.random() < 0.4:  # where the board mirrors it into the camera
                spot = np.r_[rng.uniform(-6, 6, 2), 0]
                at = spot + (spot - self.camera) * (1, 1, -1) * height / self.camera[2]
            lamp["at"], lamp["size"] = at, np.exp(rng.uniform(np.log(0.05), np.log(0.45)))
            lamp["colour"] = (1 - ambient * cast).clip(0.01) * share * np.linalg.norm(at) / at[2]
        if rng.random() < 0.3:
            record["shade"], record["shade_scale"] = rng.uniform(0.4, 1), rng.uniform(0.08, 0.4)

    def _case(self) -> None:
        rng, record, board = self.rng, self.record, self.board
        tint = np.diag(np.exp(rng.normal(0, 0.05, 3) + rng.normal(-0.03, 0.06)))
        record["tint"] = tint[rng.permutation(3)] if rng.random() < 0.15 else tint
        record["to_texture"] = self.to_texture * (1, rng.choice([-1, 1]))
        nap = {"veins": rng.uniform(0, 0.42) ** 3, "vein_scale": rng.uniform(8, 45, 2)}
        varnish = polish(rng, 0.45 if board.wooden else 0.1)
        # A polished surface that mirrors a lamp squarely hides everything, and teaches nothing.
        self.finish(**nap, gloss=varnish["gloss"] * 0.7, rough=max(varnish["rough"], 0.12))
        wood = self.finish(
            pattern=records.CASE,
            bevel=rng.uniform(0.01, 0.1),
            flank=rng.choice([0, 0.7, 1]),
            veins=rng.uniform(0, 0.1),
            vein_scale=rng.uniform(1, 20, 2),
            vein_colour=board.frame,
            **polish(rng, 0.4),
        )
        colour = record["tint"] @ (board.frame if rng.random() < 0.8 else paint.some_colour(rng))
        (thick, deep), inner, end = self.rim, self.half_width, self.depth / 2
        outer = inner + thick + (self.tray + thick) * bool(self.tray)
        record["outline"] = outer, end + deep

        def wall(left: float, right: float, top: float, bottom: float) -> None:
            half = (right - left) / 2, (bottom - top) / 2, self.wall / 2
            for sign in -1, 1:
                centre = sign * (left + half[0]), sign * (top + half[1]), half[2]
                self.add(records.BOX, wood, colour, centre, half)

        wall(-outer, outer, end, end + deep)
        wall(inner, inner + thick, -end, end)
        wall(0 if rng.random() < 0.6 else -self.bar / 2, self.bar / 2, -end, end)
        if rng.random() < 0.3:  # the hinges' knuckles, which glint
            metal = self.finish(gloss=rng.uniform(0.1, 0.6), rough=rng.uniform(0.05, 0.3))
            colour = paint.hsv(0.13, rng.uniform(0, 0.7), rng.uniform(0.3, 0.9))
            radius, axes = rng.uniform(0.04, 0.1), records.UPRIGHT[[0, 2, 1]]
            for y in np.array([-1, 1]) * board.hinges / self.to_texture[1]:
                half = radius, radius, rng.uniform(0.3, 0.7)
                self.add(records.CYLINDER, metal, colour, (0, y, self.wall), half, axes)
        if self.tray:
            wall(outer - thick, outer, -end, end)
            middle = 25 / self.to_texture[1]
            dividers = [(self.pocket, self.pocket + 0.2), (-self.pocket - 0.2, -self.pocket)]
            for top, bottom in dividers if self.pocket else [(-middle, middle)]:
                wall(inner + thick, outer - thick, top, bottom)
