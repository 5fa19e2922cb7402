"""Checkers and dice for the training pictures, shaded from a height profile."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from tools.training import paint
from tools.training.board import BLACK, BOTTOM, TOP, Board
from tools.training.paint import Array, Rng, polygon, regular

REACH = 40  # half a sprite's side
_RADII = np.linspace(0, 1.2, 61)
_OFFSETS = np.arange(-REACH, REACH, dtype=np.float32)
_CORNERS = [(-1, -1), (1, 1), (1, -1), (-1, 1)]
PIPS = [
    [(0, 0)],
    _CORNERS[:2],
    [*_CORNERS[:2], (0, 0)],
    _CORNERS,
    [*_CORNERS, (0, 0)],
    [*_CORNERS, (-1, 0), (1, 0)],
]


def _bump(centre: float, width: float) -> Array:
    return np.exp(-(((_RADII - centre) / width) ** 2))


def _checker_colours(rng: Rng, board: Board) -> tuple[Array, Array]:
    """(light, dark), often the same as the points or the ground."""
    while True:
        kind = rng.random()
        if kind < (0.55 if board.wooden else 0.08):
            pair = [paint.wood_colour(rng, 0.62, 1), paint.wood_colour(rng, 0.12, 0.68)]
        elif kind < 0.8:
            darker = paint.dark_colour(rng) if rng.random() < 0.55 else paint.vivid_colour(rng)
            pair = [paint.pale_colour(rng), darker]
        else:
            pair = [paint.some_colour(rng), paint.some_colour(rng)]
        if rng.random() < 0.3:
            pair = [paint.nudged(rng, colour, 0.06) for colour in board.point_colours]
        if rng.random() < 0.15:
            pair[rng.integers(2)] = paint.nudged(rng, board.ground, 0.06)
        if np.abs(pair[0] - pair[1]).max() > 0.2:
            dark, light = sorted(pair, key=paint.luminance)
            return light, dark


@dataclass
class CheckerSet:
    radii: Array
    thickness: float
    colours: tuple[Array, Array]
    slope: Array  # of the top face, by distance from the centre
    tone: Array
    inlay: Array
    inlay_colours: tuple[Array, Array]
    petals: int
    veins: Array
    gloss: float
    lamp: Array
    variety: float

    @classmethod
    def draw(cls, rng: Rng, board: Board) -> CheckerSet:
        width = board.pitch * (
            rng.uniform(0.88, 1.01) if rng.random() < 0.5 else rng.uniform(0.6, 0.92)
        )
        height = np.clip((BOTTOM - TOP) / rng.uniform(10.4, 17), width * 0.72, width * 1.35)
        slope = -_bump(1, rng.uniform(0.05, 0.25)) * rng.uniform(0.3, 2)
        tone, inlay = np.ones_like(_RADII), np.zeros_like(_RADII)
        if rng.random() < 0.45:
            slope += _RADII * (rng.uniform(0.45, 0.82) > _RADII) * rng.uniform(-0.4, 1.4)
        for _ in range(rng.choice([0, 0, 1, 1, 2, 3])):
            at = rng.uniform(0.25, 0.85)
            slope += (_bump(at + 0.05, 0.05) - _bump(at - 0.05, 0.05)) * rng.normal(0, 0.8)
            tone -= _bump(at, 0.05) * rng.uniform(0, 0.25)
        colours = _checker_colours(rng, board)
        trim = paint.some_colour(rng)
        inlay_colours, petals, kind = (trim, trim), 0, rng.random()
        if kind < 0.16:
            inlay = _bump(rng.uniform(0.88, 1), rng.uniform(0.04, 0.1)) * rng.uniform(0.4, 1)
            if rng.random() < 0.6:
                inlay_colours = (paint.pale_colour(rng),) * 2
        elif kind < 0.32:
            inlay = (rng.uniform(0.3, 0.72) > _RADII) * rng.uniform(0.5, 1)
            inlay_colours, petals = (trim, paint.some_colour(rng)), int(rng.choice([0, 4, 5, 6, 8]))
        veined = rng.random() < (0.7 if board.wooden else 0.3)
        veins = paint.noise(rng, 200, 200, rng.uniform(8, 50), rng.uniform(1.5, 9))
        return cls(
            radii=np.array([width, height]) / 2,
            thickness=width * rng.uniform(0.14, 0.42),
            colours=colours,
            slope=slope,
            tone=tone,
            inlay=inlay,
            inlay_colours=inlay_colours,
            petals=petals,
            veins=veins * np.float32(rng.uniform(0.03, 0.17) if veined else 0.008),
            gloss=rng.uniform(0, 1) ** 2,
            lamp=-board.sun + rng.normal(0, 0.2, 2),
            variety=rng.uniform(0.01, 0.09),
        )

    def _disc(self, centre: Array, grow: float = 1) -> tuple[Array, Array, Array]:
        """Unit-disc coordinates over a sprite, and its anti-aliased opacity."""
        u = ((_OFFSETS - np.float32(centre[0])) / np.float32(self.radii[0] * grow))[None, :]
        v = ((_OFFSETS - np.float32(centre[1])) / np.float32(self.radii[1] * grow))[:, None]
        return u, v, np.clip((1 - np.hypot(u, v)) * np.float32(self.radii.mean()) + 0.5, 0, 1)

    def cast_shadow(self, picture: Array, board: Board, centre: Array) -> None:
        fall = np.clip(board.sun * self.thickness, -12, 12)
        alpha = np.maximum(self._disc(centre % 1 + fall)[2], self._disc(centre % 1, 1.04)[2] * 0.8)
        alpha = cv2.GaussianBlur(alpha, (0, 0), board.softness) * np.float32(board.shadow)
        paint.stamp(picture, int(centre[0]) - REACH, int(centre[1]) - REACH, alpha, BLACK)

    def paint_on(self, rng: Rng, picture: Array, foot: Array, head: Array, side: int) -> Array:
        """Draw one checker from its foot to its top face; returns the face's mean colour."""
        origin = np.floor(head)
        left, top = (origin - REACH).astype(int)
        colour = paint.nudged(rng, self.colours[side], self.variety)
        flank = np.maximum(self._disc(foot - origin)[2], self._disc((foot + head) / 2 - origin)[2])
        paint.stamp(picture, left, top, flank, colour * np.float32(0.85 - 0.4 * self.gloss**0.5))
        u, v, alpha = self._disc(head - origin)
        radius = np.hypot(u, v) + 1e-4
        ring = np.minimum(radius * 50, 60).astype(np.intp)
        slope = self.slope.astype(np.float32)[ring] / radius
        nx, ny = -slope * u, -slope * v
        lx, ly = map(float, self.lamp + rng.normal(0, 0.05, 2))
        shading = 0.4 + 0.6 * np.clip(
            (nx * lx + ny * ly + 1) / np.sqrt(nx * nx + ny * ny + 1), 0, 2
        )
        turn = cv2.getRotationMatrix2D((100, 100), rng.uniform(0, 360), 1)
        turn[:, 2] -= rng.uniform(35, 85, 2)
        shading *= self.tone.astype(np.float32)[ring] + cv2.warpAffine(
            self.veins, turn, alpha.shape
        )
        face = np.broadcast_to(colour, (*alpha.shape, 3))
        if self.inlay.any():
            petal = (
                np.cos(np.arctan2(v, u) * self.petals + rng.uniform(0, 6) * bool(self.petals)) > 0
            )
            trim = np.where((petal & (radius > 0.15))[..., None], *self.inlay_colours)
            face = face + (trim - face) * self.inlay.astype(np.float32)[ring][..., None]
        face = face * shading[..., None]
        average = face[alpha > 0.9].mean(axis=0)
        shine = np.exp(-((nx - lx * 0.6) ** 2 + (ny - ly * 0.6) ** 2) * 22) * self.gloss
        shine *= np.minimum(np.abs(slope) * 2 + 0.15, 1)
        paint.stamp(picture, left, top, alpha, face + (1 - face) * shine[..., None])
        return average


def draw_die(
    rng: Rng, picture: Array, board: Board, foot: Array, size: float, colour: Array, numeral: bool
) -> Array:
    """Returns the middle of its top face."""
    turn = rng.uniform(0, np.pi)
    axes = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]]) * size / 2
    axes *= (1, rng.uniform(0.85, 1.15))
    circle = regular((0, 0), 1, 32)
    outline = (
        np.sign(circle)
        * np.abs(circle)
        ** rng.uniform(0.08 if board.awkward else 0.15, 0.4 if board.awkward else 0.65)
    ) @ axes
    head = board.raised(foot, size)
    polygon(
        picture, outline * 1.1 + foot + board.sun * size * 0.6, BLACK, board.shadow, board.softness
    )
    body = cv2.convexHull(np.r_[outline + foot, outline + head].astype(np.float32))[:, 0]
    polygon(picture, body, colour * np.float32(rng.uniform(0.5, 0.9)))
    ink = BLACK + np.float32(0.05 if paint.luminance(colour) > 0.5 else 0.92)
    ink = paint.vivid_colour(rng) if rng.random() < 0.12 else ink
    for corner in outline[rng.integers(0, 32, 4)]:
        polygon(picture, regular((foot + head) / 2 + corner * 0.85, size * 0.06, 6), ink, 0.7)
    face = (
        regular((0, 0), 1, 24) @ axes
        if rng.random() < 0.25 and not (numeral and board.awkward)
        else outline * 0.96
    )
    polygon(picture, face + head, colour)
    if board.awkward and paint.luminance(colour) < 0.5 and rng.random() < 0.4:
        ink = paint.nudged(rng, colour * 0.4, 0.1)  # burnt into wood
    if numeral:
        paint.lettering(
            rng, picture, head, size * 0.42, ink, str(rng.choice([2, 4, 5, 8, 16, 32, 64]))
        )
    else:
        pip = size * rng.uniform(0.07, 0.11)
        for spot in PIPS[rng.integers(6)]:
            polygon(picture, regular(head + np.array(spot) @ axes * 0.52, pip, 8), ink)
    return head
