"""Dice and doubling cubes: their makes, and the ways in which they come to rest."""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from companion.vision.dice.close_ups import CUBE_VALUES
from tools.training import paint, records
from tools.training.checkers import Checkers
from tools.training.paint import Array
from tools.training.scene import Scene, polish, turned
from tools.training.textures import SIXTH_FACES

_CENTRED = 0.25  # the share of cubes that are turned to show their sixth face
_FACES = ((2, 5), (3, 4), (1, 6))  # at the positive and the negative end of each axis
_SKIN = np.array([p for p in itertools.product(np.linspace(-1, 1, 7), repeat=3) if 1 in np.abs(p)])
_CLEARANCE = 0.004  # under a die, so that light can leave a transparent one


@dataclass(frozen=True)
class Die:
    """A cube's `face` is its place among `CUBE_VALUES`, from 1. `tilt` is in degrees."""

    top: Array
    foot: Array
    size: float
    face: int
    is_cube: bool
    tilt: float
    on_checker: bool
    on_wall: bool


@dataclass(frozen=True)
class _Make:
    finish: int
    colour: Array
    size: float
    ball: float
    is_cube: bool
    sixth: int  # as `Die.face`


def _colour(scene: Scene, checkers: Checkers) -> Array:
    rng, kind = scene.rng, scene.rng.random()
    if kind < 0.35:
        return paint.pale_colour(rng)
    if kind < 0.55:
        return paint.dark_colour(rng) if kind < 0.47 else paint.vivid_colour(rng) * 0.45
    if kind < 0.78:
        return paint.some_colour(rng)
    return paint.nudged(rng, checkers.colours[rng.integers(2)], 0.05)


def _pips(scene: Scene, ball: float, pale: bool) -> dict[str, Any]:
    rng = scene.rng
    spread = rng.uniform(0.38, 0.64 if ball > 1.45 else 0.54)
    pip = spread * rng.uniform(0.24, 0.48)
    look: dict[str, Any] = {"pattern": records.DIE, "pip_spread": spread, "pip": pip}
    look["six"] = rng.uniform(0.65, 1.05), max(rng.uniform(0.85, 1.1), 1.95 * pip / spread)
    look["six"] = look["six"] if rng.random() < 0.5 else (1, 1)
    look |= {"pip_gloss": rng.choice([0, 0.5, 1, 1])}
    look |= {"pip_hole": rng.uniform(0.3, 0.6) * (rng.random() < 0.04)}
    look |= {"ace": rng.uniform(1, 2) if rng.random() < 0.25 else 1}
    look |= {"red_pips": rng.choice([0, 1, 2], p=[0.8, 0.1, 0.1]) * pale}
    look |= {"dish": (1, rng.uniform(0, 1.1) * (rng.random() < 0.45))}
    if rng.random() < 0.05:
        look |= {"texture": scene.textures.any(rng, "numerals"), "emblem": rng.uniform(0.4, 0.65)}
        look["cell"] = SIXTH_FACES.index(None)
    return look


def _make(scene: Scene, checkers: Checkers, is_cube: bool) -> _Make:
    rng, colour, sixth = scene.rng, _colour(scene, checkers), 6
    look: dict[str, Any] = {"glow": rng.uniform(0, 0.9) * (rng.random() < 0.4), **polish(rng, 0.7)}
    transparent = rng.random() < (0.12 if is_cube else 0.28)
    if transparent:
        colour = np.maximum(paint.vivid_colour(rng), 0.03) ** rng.uniform(0.6, 1.7)
        look |= {"glass": min(rng.uniform(0.5, 1.5), 1), "clarity": rng.uniform(-0.4, 1) ** 2}
        look |= {"rough": rng.uniform(0.01, 0.1), "gloss": rng.uniform(0.035, 0.06), "glow": 0}
    if rng.random() < 0.2:  # a lamp that is far brighter than the rest of the room
        look["gloss"] *= rng.uniform(1.5, 4)
    elif rng.random() < 0.17:
        look["glare"] = np.exp(rng.uniform(-1, 1.2)) * (0.4 if is_cube else 1)
    darkest_with_dark_pips = rng.uniform(0.33, 0.58) if rng.random() < 0.8 else 0.18
    pale = not transparent and paint.luminance(colour) > darkest_with_dark_pips
    ink = colour * rng.uniform(0, 0.4) if pale else paint.pale_colour(rng)
    if pale and paint.luminance(colour) > 0.65 and rng.random() < 0.2:
        ink = paint.vivid_colour(rng) * 0.75
    if rng.random() < (0.3 if is_cube else 0.15):  # worn, gilt or thin paint
        gilt = ink * paint.hsv(0.13, rng.uniform(0, 0.6), 1)
        ink = colour + (gilt - colour) * rng.uniform(0.3 if is_cube else 0.5, 1)
    if rng.random() < 0.2:
        look |= {"veins": rng.uniform(0.05, 0.25), "vein_scale": rng.uniform(2, 25, 2)}
        look |= {"swirl": rng.uniform(0, 0.4), "vein_colour": np.minimum(colour * 1.4, 1)}
    ball = rng.uniform(1.33, 1.62) if rng.random() < (0.25 if is_cube else 0.55) else 2
    if is_cube:
        size, cell = np.clip(rng.normal(0.76, 0.19), 0.4, 1.25), rng.integers(len(SIXTH_FACES))
        look |= {"texture": scene.textures.any(rng, "numerals"), "cell": cell}
        look |= {"pattern": records.CUBE, "pip_spread": rng.uniform(0.5, 1.05)}
        sixth = CUBE_VALUES.index(SIXTH_FACES[cell]) + 1
    else:
        size = np.clip(rng.normal(0.37, 0.08), 0.22, 0.7)
        size = size if rng.random() < 0.85 else rng.uniform(0.45, 0.85)
        look |= _pips(scene, ball, pale)
    finish = scene.finish(**look, ink=ink, bevel=size * rng.uniform(0.02, 0.17))
    return _Make(finish, colour, float(size), ball, is_cube, sixth)


class Dice:
    def __init__(self, scene: Scene, checkers: Checkers) -> None:
        self._scene, self._checkers = scene, checkers
        self.placed: list[Die] = []

    def throw(self, count: int, is_cube: bool = False) -> None:
        """So many of one make. Those that find no room are left out."""
        scene, make = self._scene, _make(self._scene, self._checkers, is_cube)
        ways = self._in_the_open, self._against, self._on_checker, self._on_wall, self._outside
        shares = [0.3, 0.05, 0, 0.35, 0.3] if is_cube else [0.33, 0.4, 0.17, 0.07, 0.03]
        if is_cube and scene.rng.random() < 0.5 and self._in_its_pocket(make):
            count -= 1
        for way in scene.rng.choice(5, count, p=shares):
            for _ in range(4):
                if not scene.room or ways[way](make):
                    break

    def roll(self) -> None:
        """A pair, lying flat in the open."""
        make = _make(self._scene, self._checkers, is_cube=False)
        for _ in range(2):
            while not self._in_the_open(make):
                pass

    def _pose(self, heading: float, tilt: float = 0) -> Array:
        """Any face up, of either handedness, with the side towards `heading` raised by `tilt`."""
        rng = self._scene.rng
        axes = np.eye(3)[rng.permutation(3)] * rng.choice([-1, 1], (3, 1))
        if tilt:
            spin = rng.normal(0, 0.12) if rng.random() < 0.6 else rng.uniform(0, 2)
            axes = axes @ turned(spin) @ cv2.Rodrigues(np.array([0, np.radians(tilt), 0]))[0]
        return axes @ turned(heading)

    @staticmethod
    def _skin(make: _Make, axes: Array) -> Array:
        reach = np.linalg.norm(_SKIN, axis=1, keepdims=True)
        return _SKIN * np.minimum(make.ball / reach, 1) @ axes * make.size / 2

    def _rest(self, make: _Make, spot: Array, axes: Array, floor: float, on: str = "") -> bool:
        scene, half = self._scene, make.size / 2
        if any(
            np.hypot(*(spot - die.foot[:2])) < (make.size + die.size) * 0.48 for die in self.placed
        ):
            return False
        if make.is_cube and scene.rng.random() < _CENTRED:
            axes = turned(np.arctan2(*axes[np.abs(axes[:, 2]).argmin(), 1::-1])) * [[1], [1], [-1]]
        centre = np.r_[spot, floor - self._skin(make, axes)[:, 2].min() + _CLEARANCE]
        up = int(np.abs(axes[:, 2]).argmax())
        normal = axes[up] * np.sign(axes[up, 2])
        scene.add(records.BOX, make.finish, make.colour, centre, (half,) * 3, axes, make.ball)
        scene.taken.append((*spot, half))
        face, tilt = _FACES[up][int(axes[up, 2] < 0)], np.degrees(np.arccos(min(normal[2], 1)))
        face = make.sixth if face == 6 else face
        top, foot = centre + normal * half, np.r_[spot, 0]
        self.placed.append(
            Die(top, foot, make.size, face, make.is_cube, tilt, on == "checker", on == "wall")
        )
        return True

    def _in_the_open(self, make: _Make) -> bool:
        scene, rng, reach = self._scene, self._scene.rng, make.size * 0.65
        spot = np.array([rng.uniform(-7, 7), rng.uniform(-0.5, 0.5) * scene.depth])
        if rng.random() < 0.12:  # on the ornament
            spot = np.array([rng.choice([-1, 1]) * (scene.half_width - 3), 0]) + rng.normal(
                0, 0.7, 2
            )
        free = scene.in_field(*spot, reach) and scene.is_free(*spot, reach)
        return free and self._rest(make, spot, self._pose(rng.uniform(0, 7)), 0)

    def _support(self, make: _Make) -> tuple[Array, float, float]:
        """The foot of a wall, a checker or a die; the direction into it; and its height."""
        scene, rng, kind = self._scene, self._scene.rng, self._scene.rng.random()
        heading = rng.uniform(0, 7)
        way = turned(heading)[0, :2]
        if kind < 0.45 and self._checkers.placed:
            x, y, height = self._checkers.placed[rng.integers(len(self._checkers.placed))].top
            return np.array([x, y]) - way * scene.diameter / 2, heading, height
        if kind < 0.7 and self.placed:
            die = self.placed[-1]
            return die.foot[:2] - way * die.size * rng.uniform(0.5, 0.68), heading, die.top[2]
        sign = rng.choice([-1, 1])
        if rng.random() < 0.3:
            spot = np.array([rng.uniform(-6, 6), sign * scene.depth / 2])
            return spot, sign * np.pi / 2, scene.wall
        x, facing = (scene.half_width, sign) if rng.random() < 0.5 else (scene.bar / 2, -sign)
        spot = np.array([sign * x, rng.uniform(-0.45, 0.45) * scene.depth])
        return spot, np.pi * (facing < 0), scene.wall

    def _against(self, make: _Make) -> bool:
        """Leaning on something, or flat and just as close to it."""
        scene, rng = self._scene, self._scene.rng
        foot, heading, height = self._support(make)
        leans = not make.is_cube and rng.random() < 0.55
        spin = rng.uniform(0, 2) if rng.random() < 0.6 else rng.normal(0, 0.08)
        axes = self._pose(heading, rng.uniform(10, 62)) if leans else self._pose(heading + spin)
        skin, way = self._skin(make, axes), turned(heading)[0, :2]
        reach = (skin[skin[:, 2] - skin[:, 2].min() <= height, :2] @ way).max()
        spot = foot - way * (reach + (0 if leans else rng.exponential(0.04)))
        room = make.size * 0.48
        free = scene.in_field(*spot, room) and scene.is_free(*spot, room * (0.2 if leans else 1))
        return free and self._rest(make, spot, axes, 0)

    def _on_checker(self, make: _Make) -> bool:
        """Flat on one or two, or sunk into the gap between them."""
        scene, rng, placed = self._scene, self._scene.rng, self._checkers.placed
        if not placed:
            return False
        x, y, height = placed[rng.integers(len(placed))].top
        offset = scene.diameter * 0.5 * np.sqrt(rng.random())
        spot = np.array([x, y]) + turned(rng.uniform(0, 7))[0, :2] * offset
        reach = (scene.diameter + make.size) / 2
        higher = (c for c in placed if c.top[2] > height + 0.01)
        if any(np.hypot(*(spot - c.top[:2])) < reach for c in higher):
            return False
        sunk = offset > scene.diameter * 0.42 and rng.random() < 0.5
        tilt = rng.uniform(12, 45) if sunk else rng.uniform(0, 7) * (rng.random() < 0.3)
        floor = max(height - make.size * np.sin(np.radians(tilt)) * 0.5, 0)
        axes = self._pose(rng.uniform(0, 7), tilt)
        room = make.size * 0.55  # a die that would be in a wall comes to rest against it
        across = np.clip(abs(spot[0]), scene.bar / 2 + room, scene.half_width - room)
        along = np.clip(spot[1], room - scene.depth / 2, scene.depth / 2 - room)
        spot = np.array([np.copysign(across, x), along])
        free = scene.in_field(x, y, 0.2) and np.hypot(*(spot - (x, y))) < scene.diameter * 0.55
        return free and self._rest(make, spot, axes, floor, "checker")

    def _on_wall(self, make: _Make) -> bool:
        scene, rng = self._scene, self._scene.rng
        spot = np.array([rng.uniform(-0.4, 0.4) * scene.bar, rng.uniform(-0.5, 0.5) * scene.depth])
        if rng.random() < 0.25:
            beyond = scene.rim[0] / 2 + (scene.tray + scene.rim[0]) / 2 * bool(scene.tray)
            spot = np.array([rng.choice([-1, 1]) * (scene.half_width + beyond), rng.normal(0, 0.3)])
        elif rng.random() < 0.25:
            edge = rng.choice([-1, 1]) * (scene.depth + scene.rim[1]) / 2
            spot = np.array([rng.choice([0, rng.uniform(-7, 7)]), edge])
        heading = rng.normal(0, 0.15) if rng.random() < 0.5 else rng.uniform(0, 7)
        free = scene.is_free(*spot, make.size * 0.55)
        return free and self._rest(make, spot, self._pose(heading), scene.wall, "wall")

    def _in_its_pocket(self, make: _Make) -> bool:
        scene, rng = self._scene, self._scene.rng
        slack = (np.array([scene.tray, scene.pocket * 2]) - make.size) / 2
        spot = np.array(
            [rng.choice([-1, 1]) * (scene.half_width + scene.rim[0] + scene.tray / 2), 0]
        )
        spot += slack * rng.uniform(-1, 1, 2)
        free = slack.min() > 0 and scene.is_free(*spot, make.size * 0.5)
        return free and self._rest(make, spot, self._pose(rng.normal(0, slack.min() / 2)), 0)

    def _outside(self, make: _Make) -> bool:
        """In a tray, or on the table."""
        scene, rng = self._scene, self._scene.rng
        spot, axis = rng.uniform(-0.5, 0.5, 2) * (13, scene.depth), int(rng.random() < 0.3)
        beyond = scene.record["outline"][axis] + make.size * 0.7 + rng.exponential(0.4)
        if not axis and scene.tray > make.size and abs(spot[1]) > 1.3 and rng.random() < 0.7:
            beyond = scene.half_width + scene.rim[0] + scene.tray / 2
        spot[axis] = rng.choice([-1, 1]) * beyond
        free = scene.is_free(*spot, make.size * 0.6)
        return free and self._rest(make, spot, self._pose(rng.normal(0, 0.3)), 0)
