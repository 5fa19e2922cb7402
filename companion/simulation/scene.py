"""The picture of a virtual table: board, checkers, clutter, an arm, and the room's light."""

from __future__ import annotations

import copy
import math
from dataclasses import dataclass
from random import Random
from typing import TypeAlias

import cv2
import numpy as np

from calibration.geometry import Array
from companion.screens.drawing import PIPS
from companion.simulation.camera import Camera, box, circle, fill_round, shaded, turned
from companion.simulation.checkers import Checker
from companion.simulation.equipment import Equipment, Paint

_RIM = 16
_ROUNDED = 0.2  # of a checker's thickness
SKINS: list[Paint] = [(150, 175, 225), (115, 150, 200), (70, 100, 150), (50, 70, 105)]
CUBE_PAINT = 232.0, 236.0, 238.0
Region: TypeAlias = tuple[int, int, int, int]  # of a picture: left, top, right and bottom

# Four fingers, a thumb, the palm, the forearm and the sleeve: each end's x, y and radius.
_LIMBS = [
    *(((x, -25, 9.5), (x * 1.35, -95 + abs(x) * 0.7, 8)) for x in (-29, -10, 10, 29)),
    *(((-30, 20, 13), (-68, -22, 9)), ((0, 0, 42), (0, 70, 29))),
    *(((0, 70, 29), (0, 330, 42)), ((0, 165, 44), (0, 900, 70))),
]
_ROUNDNESS = (1, 0.72), (0.85, 0.86), (0.62, 0.96), (0.35, 1.03)  # a share of the width, its light
_LIMB_OUTLINES = np.array(
    [
        [np.concatenate([circle(x, y, radius * share) for x, y, radius in ends]) for ends in _LIMBS]
        for share, _ in _ROUNDNESS
    ]
)
_ARM_HEIGHT, _ARM_SHADOW = 55, 60


@dataclass(frozen=True)
class Thing:
    """A die (`face` 1 to 6), the cube (0) or a cup (None), standing at `height`."""

    x: float
    y: float
    size: float
    paint: Paint
    face: int | None
    angle: float = 0
    height: float = 0
    tilt: float = 0  # the side that `angle` points to is raised
    value: int = 64  # on the cube's top


@dataclass(frozen=True)
class Arm:
    """A hand over (x, y), reaching from the top row's side (-1) or the bottom's (1)."""

    x: float
    y: float
    side: int
    skin: Paint
    sleeve: Paint
    lean: float  # in radians, from straight across the board

    def outlines(self) -> Array:
        """Each limb's, at each share of its width."""
        angle = (math.pi if self.side < 0 else 0) + self.lean
        return np.asarray(turned(_LIMB_OUTLINES, angle) + np.array([self.x, self.y]))

    @classmethod
    def at_random(cls, kit: Equipment, side: int, rng: Random) -> Arm:
        sleeve = rng.uniform(15, 230), rng.uniform(15, 230), rng.uniform(15, 230)
        x, y = (
            rng.uniform(-0.85, 0.85) * kit.half_width,
            rng.uniform(-0.35, 0.45) * kit.depth * side,
        )
        return cls(x, y, side, rng.choice(SKINS), sleeve, math.sin(x) * 0.5)


class Scene:
    def __init__(self, kit: Equipment, camera: Camera, rng: Random) -> None:
        self.kit, self.camera, self._rng = kit, camera, rng
        self._numbers = np.random.default_rng(rng.getrandbits(32))
        self._shift, self._turn, self._slip = np.zeros(2), 0.0, np.zeros(2)
        self._fall = np.array([rng.gauss(0, 0.35), rng.gauss(0, 0.35)])
        self._shadow = rng.uniform(0.2, 0.5)
        width, height = camera.size
        self.softness = max(3, height // 140)  # of a shadow's edge, in pixels
        self._noise = (
            self._numbers.normal(0, rng.uniform(1, 3.5), (height + 64, width, 3))
            .round()
            .astype(np.int8)
        )
        self._grain = cv2.resize(
            self._numbers.normal(1, kit.grain, (height // 14, width // 3)).astype(np.float32),
            camera.size,
        )
        self.change_light()
        self._paint_board()

    def corners(self) -> Array:
        kit = self.kit
        return self.camera.project(
            self._placed(box(-kit.half_width, -kit.depth / 2, kit.half_width, kit.depth / 2)), 0
        )

    def bump(self, hard: bool = False) -> None:
        """The board slides and turns, staying in view; its right half may slip on the hinge."""
        reach = self.kit.pitch * (1.1 if hard else 0.35)
        self._shift = self._numbers.uniform(-reach, reach, 2)
        self._turn = self._rng.uniform(-0.1, 0.1) if hard else self._rng.uniform(-0.025, 0.025)
        self._slip = (
            np.array([self._rng.uniform(0, 0.12), self._rng.uniform(-0.2, 0.2)]) * self.kit.pitch
        )
        self._paint_board()

    def change_light(self) -> None:
        """Exposure, colour cast, a lamp's fall-off, and sometimes somebody's shadow."""
        numbers = self._numbers
        field = cv2.resize(
            numbers.uniform(0.78, 1.08, (3, 4)), (128, 72), interpolation=cv2.INTER_CUBIC
        )
        if self._rng.random() < 0.4:
            shadow = np.zeros((72, 128))
            cv2.circle(
                shadow,
                (self._rng.randrange(128), self._rng.choice([0, 72])),
                self._rng.randrange(20, 45),
                (1,),
                -1,
            )
            field = field * (
                1
                - cv2.GaussianBlur(shadow, (0, 0), self._rng.uniform(1, 4))
                * self._rng.uniform(0.15, 0.4)
            )
        cast = numbers.uniform(0.92, 1.06, 3) * self._rng.uniform(0.72, 1.05)
        self._light = cv2.resize((field[..., None] * cast * 200).astype(np.uint8), self.camera.size)

    def _placed(self, points: Array) -> Array:
        return np.asarray(
            turned(points + self._slip * (points[:, :1] > 0), self._turn) + self._shift
        )

    def _rigid(self, outline: Array) -> Array:
        """An outline that moves as one, with the half that its middle is on."""
        return np.asarray(
            turned(outline + self._slip * (outline[:, 0].mean() > 0), self._turn) + self._shift
        )

    def _paint_board(self) -> None:
        kit, camera = self.kit, self.camera
        floor = np.full((*camera.size[::-1], 3), kit.table, np.uint8)
        top, bottom, inner, outer = -kit.depth / 2, kit.depth / 2, kit.bar / 2, kit.half_width
        walls: list[Array] = []
        for sign in -1, 1:
            camera.flat(
                floor, self._rigid(box(sign * inner, top, sign * outer, bottom)), 0, kit.felt
            )
            walls += [
                box(sign * 0.5, top - _RIM, sign * inner, bottom + _RIM),
                box(sign * outer, top - _RIM, sign * (outer + _RIM), bottom + _RIM),
                box(sign * 0.5, top - _RIM, sign * outer, top),
                box(sign * 0.5, bottom, sign * outer, bottom + _RIM),
            ]
        for place in range(24):
            x, base, half = kit.column(place), kit.along(place, 0), kit.pitch * 0.48
            shape = np.array(
                [(x - half, base), (x + half, base), (x, kit.along(place, kit.point_length))]
            )
            camera.flat(floor, self._rigid(shape), 0, kit.points[(place + place // 12) % 2])
        walls = [self._rigid(wall) for wall in walls]
        floor = self._darkened(
            floor, [(np.r_[wall, wall + self._fall * kit.wall_height], 0) for wall in walls]
        )
        self._rim = np.zeros(floor.shape[:2], np.uint8)
        for wall in walls:
            camera.flanks(floor, wall, 0, kit.wall_height, shaded(kit.frame, 0.68))
        for wall in walls:
            camera.flat(floor, wall, kit.wall_height, kit.frame)
            camera.flat(self._rim, wall, kit.wall_height, (255, 255, 255))
        for y in -kit.depth / 3, kit.depth / 3:
            camera.flat(
                floor,
                self._rigid(box(-inner * 0.7, y - 17, inner * 0.7, y + 17)),
                kit.wall_height,
                (85, 165, 195),
            )
        self._rim[self._rim < 128] = 0
        self._board = np.clip(floor * self._grain[..., None], 0, 255).astype(np.uint8)

    def _darkened(self, picture: Array, shadows: list[tuple[Array, float]]) -> Array:
        lit = np.full(picture.shape[:2], 255, np.uint8)
        level = 255 * (1 - self._shadow)
        for outline, height in shadows:
            self.camera.flanks(lit, outline, height, height, (level, level, level))
        soft = self.softness
        return cv2.multiply(
            picture, cv2.cvtColor(cv2.blur(lit, (soft, soft)), cv2.COLOR_GRAY2BGR), scale=1 / 255
        )

    def picture(
        self, checkers: list[Checker], things: list[Thing], arm: Arm | None = None
    ) -> Array:
        picture = self.unlit(checkers, things)
        return self.lit(self.with_arm(picture, arm) if arm else picture)

    def window(self, region: Region) -> Scene:
        """A scene that draws only that part of the picture."""
        left, top, right, bottom = region
        part, inside = copy.copy(self), np.s_[top:bottom, left:right]
        onto = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]])
        size = right - left, bottom - top
        part.camera = Camera(size, onto @ self.camera.matrix, self.camera.position)
        part._board, part._rim = self._board[inside], self._rim[inside]
        part._light = self._light[inside]
        part._noise = self._noise[top : bottom + 64, left:right]
        return part

    def region_of(self, item: Checker | Thing | Arm) -> Region:
        """All that it and its shadow can touch, which may lie outside the picture."""
        if isinstance(item, Arm):
            outline = item.outlines()[0].reshape(-1, 2)
            top, shadow = float(_ARM_HEIGHT), outline + self._fall * _ARM_SHADOW
        else:
            size = self.kit.diameter if isinstance(item, Checker) else item.size * 1.6
            top = item.height + (self.kit.thickness if isinstance(item, Checker) else size)
            outline = self._rigid(circle(item.x, item.y, size / 2))
            shadow = np.r_[outline, outline + self._fall * top]
        levels = (
            (outline, top),
            (shadow, 0),
            (shadow, 0 if isinstance(item, Arm) else item.height),
        )
        pixels = np.concatenate([self.camera.project(*level) for level in levels])
        left, upper, width, height = cv2.boundingRect(pixels.astype(np.float32))
        blur = self.softness
        return left - blur, upper - blur, left + width + blur, upper + height + blur

    def unlit(self, checkers: list[Checker], things: list[Thing]) -> Array:
        kit = self.kit
        discs = [(self._rigid(circle(c.x, c.y, kit.diameter / 2)), c) for c in checkers]
        discs.sort(
            key=lambda disc: (
                disc[1].height,
                -np.linalg.norm(disc[0][0] - self.camera.position[:2]),
            )
        )
        picture = self._darkened(
            self._board,
            [self._shadow_of(outline, checker, self._floor(checker)) for outline, checker in discs]
            + [
                (self._rigid(circle(t.x, t.y, t.size * 0.6)) + self._fall * t.size / 2, t.height)
                for t in things
            ],
        )
        for on_bar in False, True:
            for outline, checker in discs:
                if (abs(checker.x) < kit.bar / 2) == on_bar:
                    if checker.height > self._floor(checker):
                        self._shade_layer_below(picture, outline, checker, discs)
                    self._checker(picture, outline, checker)
            if not on_bar:  # the near walls stand in front of the checkers
                cv2.copyTo(self._board, self._rim, picture)
        for thing in sorted(things, key=self._distance, reverse=True):
            self._thing(picture, thing)
        return picture

    def lit(self, picture: Array) -> Array:
        """As the camera gives it: in the room's light, a little blurred, and with noise."""
        picture = cv2.GaussianBlur(cv2.multiply(picture, self._light, scale=1 / 200), (3, 3), 0.7)
        offset = self._rng.randrange(64)
        return cv2.add(picture, self._noise[offset : offset + len(picture)], dtype=cv2.CV_8U)

    def _floor(self, checker: Checker) -> float:
        return self.kit.wall_height if abs(checker.x) < self.kit.bar / 2 else 0

    def _shadow_of(self, outline: Array, checker: Checker, level: float) -> tuple[Array, float]:
        """On a surface at that level."""
        low = checker.height - level
        return np.r_[
            outline + self._fall * low, outline + self._fall * (low + self.kit.thickness)
        ], level

    def _shade_layer_below(
        self, picture: Array, outline: Array, checker: Checker, discs: list[tuple[Array, Checker]]
    ) -> None:
        """A checker on a second layer throws its shadow on the tops of its neighbours too."""
        shadow, tops = (np.zeros(picture.shape[:2], np.uint8) for _ in range(2))
        cast, level = self._shadow_of(outline, checker, checker.height)
        self.camera.flanks(shadow, cast, level, level, (255, 255, 255))
        for other, below in discs:
            if math.isclose(below.height + self.kit.thickness, level):
                self.camera.flat(tops, other, level, (255, 255, 255))
        left, top, width, height = cv2.boundingRect(shadow)
        near = np.s_[max(top - 8, 0) : top + height + 8, max(left - 8, 0) : left + width + 8]
        depth = cv2.blur(shadow[near], (5, 5)) / 255 * tops[near] / 255 * self._shadow
        picture[near] = picture[near] * (1 - depth[..., None])

    def _distance(self, thing: Thing) -> float:
        at = self._rigid(np.array([[thing.x, thing.y]]))[0]
        return math.dist((*at, thing.height), self.camera.position)

    def _checker(self, picture: Array, outline: Array, checker: Checker) -> None:
        camera, top = self.camera, checker.height + self.kit.thickness
        # Its place decides its tint, so that it looks the same from frame to frame.
        paint = shaded(
            self.kit.checkers[checker.colour], 1 + 0.04 * math.sin(checker.x * 7 + checker.y * 3)
        )
        middle, lamp = outline.mean(axis=0), -self._fall * self.kit.diameter * 0.05
        # Its rounded lower edge is in shade, which parts it from a checker beneath.
        camera.flanks(picture, outline, checker.height, top, shaded(paint, 0.35))
        edge = checker.height + self.kit.thickness * _ROUNDED
        camera.flanks(picture, outline, edge, top, shaded(paint, 0.6))
        rings = [(0.96, 0.0, 0.82, 4), (0.92, 1.0, 1.03, 30), (0.85, 0.0, 1, 0)]
        rings += (
            [(0.62, 1.0, 0.82, 0), (0.56, -1.0, 1, 14), (0.5, 0.0, 0.96, 2)]
            if self.kit.dished
            else []
        )
        for radius, towards_lamp, gain, lift in rings:
            camera.flat(
                picture,
                (outline - middle) * radius + middle + lamp * towards_lamp,
                top,
                shaded(paint, gain, lift),
            )

    def _thing(self, picture: Array, thing: Thing) -> None:
        camera, size = self.camera, thing.size
        if thing.face is None:
            outline = self._rigid(circle(thing.x, thing.y, size / 2))
            camera.flanks(picture, outline, 0, size * 1.3, shaded(thing.paint, 0.75))
            camera.flat(picture, outline, size * 1.3, shaded(thing.paint, 1, 18))
            camera.flat(
                picture,
                self._rigid(circle(thing.x, thing.y, size * 0.43)),
                size * 1.3,
                shaded(thing.paint, 0.45),
            )
            return
        self._cube(picture, thing)

    def _cube(self, picture: Array, thing: Thing) -> None:
        assert thing.face is not None
        camera, half = self.camera, thing.size / 2
        cos, sin = math.cos(thing.tilt), math.sin(thing.tilt)
        axes = np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
        axes[:, :2] = turned(axes[:, :2], thing.angle + self._turn)
        middle = np.r_[self._rigid(np.array([[thing.x, thing.y]]))[0], thing.height + half]
        ink = (20.0,) * 3 if sum(thing.paint) > 400 else (240.0,) * 3

        def paint(points: Array, colour: Paint) -> None:
            camera.flanks(picture, points[:, :2], points[:, 2:], points[:, 2:], colour)

        rounded = np.clip(circle(0, 0, 1.22), -0.97, 0.97)
        first, second = [n for n in (1, 2, 3) if n != min(thing.face, 7 - thing.face)][:2]
        numbers = first, 7 - first, second, 7 - second, thing.face, 7 - thing.face
        frames = [
            np.roll(axes, -axis, axis=0) * sign * half for axis in range(3) for sign in (1, -1)
        ]
        paint(
            np.concatenate([middle + f[0] + rounded @ f[1:] for f in frames]),
            shaded(thing.paint, 0.8),
        )
        for (normal, *across), number in zip(frames, numbers, strict=True):
            if normal @ (camera.position - middle - normal) > 0:
                gain = 0.68 + 0.32 * max(normal @ (*-self._fall, 1) / half, 0)
                paint(middle + normal + rounded @ across, shaded(thing.paint, gain))
                marks = [
                    circle(x * 0.52, y * 0.52, 0.18) for x, y in PIPS[number * bool(thing.face)]
                ]
                for mark in marks or [box(-0.6, -0.5, -0.16, 0.5), box(0.16, -0.5, 0.6, 0.5)]:
                    paint(middle + normal + mark @ across, shaded(ink, gain))

    def with_arm(self, picture: Array, arm: Arm) -> Array:
        outlines = arm.outlines()
        shadows = [(limb + self._fall * _ARM_SHADOW, 0.0) for limb in outlines[0]]
        picture = self._darkened(picture, shadows)
        pixels = self.camera.project(outlines.reshape(-1, 2), _ARM_HEIGHT).reshape(outlines.shape)
        for limbs, (_, gain) in zip(pixels, _ROUNDNESS, strict=True):
            paints = [shaded(arm.skin, gain)] * (len(limbs) - 1) + [shaded(arm.sleeve, gain)]
            for limb, paint in zip(limbs, paints, strict=True):
                fill_round(picture, limb, paint)
        return picture
