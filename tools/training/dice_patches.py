"""Close-ups of dice, and of what is mistaken for them, as `companion.vision.dice` cuts them out.

A patch is turned so that height shifts things to the right, by `lean` times the height.
"""

from __future__ import annotations

import itertools

import cv2
import numpy as np

from tools.training import paint
from tools.training.paint import Array, Rng, regular
from tools.training.pieces import PIPS
from tools.training.scene import Scene

SIDE, _FINE = 48, 96
_PITCH = _FINE / 1.15  # a point's width on the fine canvas
_MIDDLE, _NOWHERE = np.full(2, _FINE / 2), np.full(2, 1000)
_CIRCLE = regular((0, 0), 1, 16)
_CUBE = np.array(list(itertools.product((-1, 1), repeat=3)), float)
# For each face: its normal, then two axes across it.
_FACES = [np.roll(np.eye(3), turn, axis=0) * sign for turn in range(3) for sign in (1, -1)]


def _fill(canvas: Array, outline: Array, colour: Array, opacity: float = 1, soft: int = 0) -> None:
    points = cv2.convexHull(np.rint(outline * 16).astype(np.int32))
    ink = np.clip(colour * 255, 0, 255).tolist()
    if opacity == 1:
        cv2.fillConvexPoly(canvas, points, ink, cv2.LINE_AA, 4)
        return
    mask = cv2.fillConvexPoly(np.zeros(canvas.shape[:2], np.uint8), points, (255,), cv2.LINE_AA, 4)
    weight = cv2.blur(mask, (soft + 1, soft + 1)).astype(np.float32) * np.float32(opacity / 255)
    canvas[:] = cv2.blendLinear(np.full_like(canvas, ink), canvas, weight, 1 - weight)


def _turn(angle: float) -> Array:
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


class _Set:
    """The light, the viewpoint and the make of the dice in one patch."""

    def __init__(self, rng: Rng, canvas: Array) -> None:
        self.rng, self.canvas = rng, canvas
        self.tops: list[Array] = []
        self.lean = abs(rng.normal(0, 0.33)) % 0.95 if rng.random() < 0.6 else rng.uniform(0, 1.1)
        self.sun, self.shadow = rng.normal(0, 0.35, 2), rng.uniform(0.1, 0.65)
        usual = np.clip(rng.normal(0.4, 0.09), 0.26, 0.68)
        self.size = _PITCH * (usual if rng.random() < 0.85 else rng.uniform(0.5, 0.75))
        kind = rng.random()
        self.body = (
            paint.pale_colour
            if kind < 0.45
            else paint.dark_colour
            if kind < 0.6
            else paint.some_colour
        )(rng)
        pale = paint.luminance(self.body) > 0.5 or (rng.random() < 0.15 and self.body.max() > 0.3)
        self.ink = self.body * rng.uniform(0, 0.35) if pale else paint.pale_colour(rng)
        self.coloured_pips = paint.luminance(self.body) > 0.65 and rng.random() < 0.35
        # In a bright light a pale die's sides merge with its top, and its pips fade.
        self.washed = rng.uniform(0.4, 1) * (
            paint.luminance(self.body) > 0.65 and rng.random() < 0.4
        )
        self.spin = rng.uniform(0, 7)
        self.round, self.spread = rng.uniform(0.1, 1), rng.uniform(0.36, 0.6)
        self.pip = rng.uniform(0.12, 0.22)
        self.opacity = rng.uniform(0.6, 0.9) if not pale and rng.random() < 0.3 else 1

    def disc(self, at: Array, colour: Array) -> float:
        """A checker; returns its thickness."""
        rng = self.rng
        radius, thickness = _PITCH * rng.uniform(0.38, 0.5), _PITCH * rng.uniform(0.16, 0.3)
        outline, rise = regular((0, 0), radius, 32), np.array([self.lean * thickness, 0])
        _fill(self.canvas, outline * 1.04 + at + self.sun * thickness, colour * 0, self.shadow, 6)
        _fill(
            self.canvas, np.r_[outline + at, outline + at + rise], colour * rng.uniform(0.5, 0.85)
        )
        for share in 0.97, *np.sort(rng.uniform(0.3, 0.93, rng.integers(1, 5)))[::-1]:
            shade = colour * rng.uniform(0.82, 1.1) + rng.uniform(0, 0.08)
            _fill(self.canvas, outline * share + at + rise + rng.normal(0, 0.6, 2), shade)
        return thickness

    def row(self, at: Array, way: Array) -> None:
        """A checker, and often its neighbours, further off that way."""
        rng, colour = self.rng, self.colour_nearby()
        spots = [at] + [
            at + way @ _turn(angle + rng.normal(0, 0.08)) * _PITCH * rng.uniform(0.9, 1.05)
            for angle in (0, np.pi / 2, -np.pi / 2)
            if rng.random() < 0.4
        ]
        for spot in sorted(spots, key=lambda spot: -spot[0]):
            self.disc(spot, colour)

    def colour_nearby(self) -> Array:
        same = self.rng.random() < 0.15
        return paint.nudged(self.rng, self.body, 0.06) if same else paint.some_colour(self.rng)

    def wall(self, at: Array, direction: Array) -> None:
        across, wooden = direction[::-1] * (1, -1), self.rng.random() < 0.6
        colour = paint.wood_colour(self.rng, 0.1, 0.9) if wooden else self.colour_nearby()
        outline = at + np.array([across, -across, direction - across, direction + across]) * 150
        height = _PITCH * self.rng.uniform(0.25, 0.5)
        _fill(self.canvas, outline + self.sun * height, colour * 0, self.shadow, 8)
        _fill(self.canvas, outline, colour * 0.65)
        _fill(
            self.canvas, outline + np.array([max(self.lean * height * direction[0], 0), 0]), colour
        )

    def die(self, top: Array, face: int, tilt: float = 0, towards: float = 0) -> None:
        """`top` is where the middle of the top face appears. Face 0 is a doubling cube."""
        rng, half = self.rng, self.size / 2
        self.tops += [top] * bool(face)
        pose = cv2.Rodrigues(np.array([-np.sin(towards), np.cos(towards), 0]) * -tilt)[0]
        spin = towards + rng.normal(0, 0.25) if tilt else self.spin
        pose = pose @ cv2.Rodrigues(np.array([0, 0, spin]))[0]
        view = np.array([[1, 0], [0, 1], [self.lean, 0]])
        flat = pose.T @ view * half
        middle = top - flat[2]
        outline = np.sign(_CIRCLE) * np.abs(_CIRCLE) ** (0.12 + 0.75 * self.round**2)
        faces = [axes[0] + outline @ axes[1:] for axes in _FACES]
        solid = np.concatenate([*faces, _CUBE * (1 - 0.24 * self.round)])
        world = solid @ pose.T * half
        fallen = world[:, :2] + (world[:, 2:] + half) * self.sun - (self.lean * half, 0)
        _fill(self.canvas, fallen + middle, self.body * 0.1, self.shadow, int(rng.integers(2, 12)))
        _fill(
            self.canvas,
            solid @ flat + middle,
            self.body * max(rng.uniform(0.7, 1), self.washed),
            self.opacity,
        )
        others = [n for n in range(1, 7) if n not in (face, 7 - face)]
        for axes, shape in sorted(zip(_FACES, faces, strict=True), key=lambda f: f[0][0, 2]):
            normal = pose @ axes[0]
            hidden = normal @ (-self.lean, 0, 1) < 0.08
            if hidden and (self.opacity == 1 or axes[0, 2] == 0):
                continue
            light = 0.62 + 0.38 * np.clip(normal @ (*-self.sun, 1), 0, 1) + rng.normal(0, 0.03)
            light += (1.1 - light) * self.washed
            number = face if axes[0, 2] > 0 else 7 - face if axes[0, 2] else rng.choice(others)
            if not hidden:
                shade = self.body * light + rng.uniform(0, 0.1) * (axes[0, 2] > 0)
                _fill(
                    self.canvas, shape * 0.96 @ flat + middle, shade, 0.6 if self.opacity < 1 else 1
                )
            if face:
                self._pips(
                    axes @ flat + [middle, (0, 0), (0, 0)], number, light * (0.45 if hidden else 1)
                )
        if not face:
            text = str(rng.choice([2, 3, 4, 5, 8, 16, 32, 64]))
            picture = self.canvas.astype(np.float32) / 255
            paint.lettering(rng, picture, top, self.size * rng.uniform(0.3, 0.5), self.ink, text)
            self.canvas[:] = np.clip(picture * 255, 0, 255)
        for _ in range(rng.choice([0, 0, 1, 2])):  # glints on the corners
            glint = top + half * _turn(rng.uniform(0, 7))[0] * rng.uniform(1.05, 1.3)
            _fill(
                self.canvas,
                _CIRCLE * rng.uniform(0.7, 1.8) + glint,
                np.ones(3),
                rng.uniform(0.3, 0.8),
            )

    def _pips(self, frame: Array, number: int, light: float) -> None:
        ink, radius, spread = self.ink, self.pip, np.full(2, self.spread)
        if self.coloured_pips:
            ink = paint.vivid_colour(self.rng) * self.rng.uniform(0.5, 0.9) + self.rng.uniform(
                0, 0.3
            )
        ink = ink + (self.body - ink) * self.washed * self.rng.uniform(0, 0.45)
        if number == 1 and self.rng.random() < 0.3 + 0.5 * self.coloured_pips:
            radius *= self.rng.uniform(1.2, 2.3)
        if number == 6:
            spread *= (self.rng.uniform(0.7, 1), self.rng.uniform(1, 1.12))
            radius = min(radius, spread[1] * self.rng.uniform(0.28, 0.42))
        for spot in PIPS[number - 1]:
            # The six's rows run along the second axis, which keeps its full spread.
            at = np.array(spot) * spread
            _fill(self.canvas, (_CIRCLE * radius + at) @ frame[1:] + frame[0], ink * light)


def _ground(rng: Rng, scenes: list[Scene], busy: bool) -> Array:
    scene = scenes[rng.integers(len(scenes))]
    for _ in range(30):
        at = rng.uniform(25, (360, 328))
        if not any(np.hypot(*(at - other[:2])) < 30 for other in scene.dice) and (
            busy or not any(np.hypot(*(at - other[:2])) < 16 for other in scene.checkers)
        ):
            break
    matrix = cv2.getRotationMatrix2D(tuple(at), rng.uniform(0, 360), _PITCH / 24)
    matrix[:, 2] += _MIDDLE - at
    canvas = cv2.warpAffine(scene.picture, matrix, (_FINE, _FINE), flags=cv2.INTER_CUBIC)
    if rng.random() < 0.25:
        canvas[:] = paint.some_colour(rng) * 255
    for _ in range(
        rng.choice([0, 0, 1, 1, 2])
    ):  # points' edges and inlay, sharper than the scene's
        shape = regular((0, 0), rng.uniform(12, 70), int(rng.choice([3, 4, 4]))) * (
            1,
            rng.uniform(0.4, 3),
        )
        _fill(
            canvas,
            shape @ _turn(rng.uniform(0, 7)) + rng.uniform(0, _FINE, 2),
            paint.some_colour(rng),
        )
    return canvas


def _marquetry(rng: Rng, canvas: Array, at: Array) -> None:
    """Bands of small tiles or dots, which have pips enough for any face."""
    axes, tile = _turn(rng.uniform(0, 7)), rng.uniform(2, 8)
    colours = [
        paint.pale_colour(rng),
        paint.dark_colour(rng),
        *(paint.some_colour(rng) for _ in range(rng.integers(3))),
    ]
    shape = (
        _CIRCLE * 0.3 if rng.random() < 0.3 else regular((0, 0), 0.7, 4, rng.choice([0, np.pi / 4]))
    )
    shape, rows = shape * (1, rng.uniform(1, 2)), int(rng.integers(1, 4))
    for _ in range(rng.integers(1, 4)):
        start = int(rng.choice([-50 // tile, 0]))
        for step, row in itertools.product(range(start, int(50 // tile)), range(rows)):
            outline = (shape + np.array([step, row * 1.5])) * tile @ axes + at
            _fill(canvas, outline, colours[(step + row) % len(colours)])
        axes = axes @ _turn(rng.choice([0, 0.25, 1, np.pi / 2]))
        at = at + rng.normal(0, 9, 2)


def _decoy(rng: Rng, things: _Set, at: Array) -> None:
    kind, canvas = rng.random(), things.canvas
    if kind < 0.17:
        things.size = _PITCH * rng.uniform(0.4, 0.95)
        things.die(at, 0)
    elif kind < 0.33:  # a hinge: a long plate with a knuckle and screws
        axes, metal = (
            _turn(rng.uniform(0, 7)),
            paint.nudged(rng, np.array([0.55, 0.65, 0.7]) * rng.uniform(0.3, 1.4), 0.1),
        )
        width, length = rng.uniform(10, 26), rng.uniform(28, 60)
        _fill(canvas, _CUBE[::2, :2] * (width, length) @ axes + at, metal)
        _fill(
            canvas,
            _CUBE[::2, :2] * (rng.uniform(1.5, 5), length) @ axes + at,
            metal * rng.uniform(0.3, 1.5),
        )
        screw = metal * rng.uniform(0.2, 1.7)
        for spot in itertools.product((-0.6, 0.6), np.linspace(-0.7, 0.7, rng.integers(2, 4))):
            _fill(
                canvas, _CIRCLE * width / 5 + np.multiply(spot, (width, length)) @ axes + at, screw
            )
    elif kind < 0.4:
        things.disc(at + rng.normal(0, 10, 2), paint.some_colour(rng))
    elif kind < 0.49:
        for _ in range(rng.integers(1, 9)):
            shape = regular((0, 0), rng.uniform(3, 25), int(rng.integers(3, 6))) @ _turn(
                rng.uniform(0, 7)
            )
            _fill(
                canvas,
                shape + at + rng.normal(0, 22, 2) * (rng.random() < 0.7),
                paint.some_colour(rng),
            )
    elif kind < 0.7:
        _marquetry(rng, canvas, at)
    elif kind < 0.8:
        picture, words = (
            canvas.astype(np.float32) / 255,
            "".join(rng.choice(list(rng.choice(["abegmnosw.:0268", "0123456789:"])), 6)),
        )
        paint.lettering(rng, picture, at, rng.uniform(8, 34), paint.some_colour(rng), words)
        canvas[:] = np.rot90(np.clip(picture * 255, 0, 255), rng.integers(4))
    elif kind < 0.86:
        things.die(
            _MIDDLE + _turn(rng.uniform(0, 7))[0] * rng.uniform(36, 60), int(rng.integers(1, 7))
        )


def _photographed(rng: Rng, canvas: Array, size: float) -> tuple[Array, Array]:
    """The patch, and the stretch that it was given about its middle."""
    axes = _turn(rng.uniform(0, 7))
    stretch = np.exp(rng.normal(0, 0.13 if rng.random() < 0.12 else 0.03) * np.array([1, -1]))
    zoom = rng.uniform(1.1, 1.4) if rng.random() < 0.6 else 1  # as for a narrow look
    linear, size = axes.T @ np.diag(stretch) @ axes * zoom, size * zoom
    matrix = np.c_[linear, _MIDDLE - linear @ _MIDDLE]
    canvas = cv2.warpAffine(canvas, matrix, (_FINE, _FINE), borderMode=cv2.BORDER_REFLECT)
    pixels = int(np.clip(rng.uniform(28, 110), _FINE * rng.uniform(10.5, 15) / size, _FINE))
    small = cv2.resize(canvas, (pixels, pixels), interpolation=cv2.INTER_AREA)
    small = cv2.GaussianBlur(small, (0, 0), rng.uniform(0.25, 0.85))
    haze = rng.uniform(0, 0.55) if rng.random() < 0.25 else 0
    small = small * (rng.uniform(0.6, 1.2) * (1 - haze)) + haze * rng.uniform(120, 240)
    if rng.random() < 0.3:  # grain in the wood or the cloth
        grain = rng.normal(1, rng.uniform(0.01, 0.06), rng.integers(4, 30, 2))
        small *= cv2.resize(grain, (pixels, pixels))[..., None]
    small = np.clip(small + rng.normal(0, rng.uniform(0, 4), small.shape), 0, 255).astype(np.uint8)
    if rng.random() < 0.5:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 96))]
        small = cv2.imdecode(cv2.imencode(".jpg", small, quality)[1], cv2.IMREAD_COLOR)
    how = cv2.INTER_AREA if pixels > SIDE else cv2.INTER_CUBIC
    return cv2.resize(small, (SIDE, SIDE), interpolation=how), linear


def _surroundings(rng: Rng, things: _Set, foot: Array, way: Array) -> None:
    if rng.random() < 0.06:
        _marquetry(rng, things.canvas, rng.uniform(0, _FINE, 2))
    if rng.random() < 0.12:  # a die of the board's own colour
        things.canvas[:] = np.clip(paint.nudged(rng, things.body, 0.08) * 240, 0, 255)
    if rng.random() < 0.08:  # the round base of a point is flat, and runs on into its shaft
        base = regular((0, 0), _PITCH * rng.uniform(0.4, 0.5), 24) + foot + rng.normal(0, 8, 2)
        _fill(things.canvas, np.r_[base, [foot + way * 380]], paint.some_colour(rng))
    elif rng.random() < 0.25:  # a point's shaft
        shaft = np.array([(-200, 0), (150, 35), (150, -35)]) @ _turn(rng.uniform(0, 7))
        _fill(things.canvas, shaft + foot + rng.normal(0, 25, 2), things.colour_nearby())


def _pair(rng: Rng, things: _Set, top: Array, face: int) -> tuple[Array, int]:
    """Two flat dice; returns the one nearer the middle."""
    together = rng.random() < 0.65  # face to face, like a domino
    angle = things.spin + rng.integers(4) * np.pi / 2 + rng.normal(0, 0.15 if together else 1)
    gap = rng.uniform(1, 1.1) if together else rng.uniform(1.15, 1.7)
    pair = [(top + _turn(angle)[0] * things.size * gap, int(rng.integers(1, 7)))]
    pair.append((top, face))
    for at, number in sorted(pair, key=lambda die: -die[0][0]):
        things.die(at, number)
        things.spin += rng.normal(0, 0.03 if together else 1)
    return min(pair, key=lambda die: np.hypot(*(die[0] - _MIDDLE)))


def draw_patch(rng: Rng, scenes: list[Scene]) -> tuple[Array, Array]:
    """The patch, and its labels.

    They are: the middle die's face (0 for none), tilted, on a checker, the offset of its top,
    the lean, and the offsets of two dice's tops (far outside the patch for those not there).
    """
    face = 0 if rng.random() < 0.27 else int(rng.integers(1, 7))
    things = _Set(rng, _ground(rng, scenes, busy=not face))
    top = _MIDDLE + np.clip(rng.normal(0, rng.choice([2, 3, 11]), 2), -24, 24)
    kind, towards = rng.random(), rng.uniform(0, 7)
    tilted, on_checker = bool(face) and kind < 0.22, bool(face) and 0.22 <= kind < 0.36
    tilt, way = np.radians(rng.uniform(20, 45)) * tilted, _turn(towards)[0]
    # Under the die's middle. Tilting swings the top away from what it leans on.
    foot = top + (way * np.sin(tilt) / 2 - (things.lean * (1 + tilt / 8), 0)) * things.size
    if not face:
        _decoy(rng, things, top)
    else:
        _surroundings(rng, things, foot, way)
        if on_checker:
            things.row(foot + rng.normal(0, 9, 2) - (things.lean * 18, 0), way)
        elif tilted or rng.random() < 0.45:  # flat dice lie against things too
            reach = things.size * (rng.uniform(0.4, 0.75) if tilted else rng.uniform(0.55, 1))
            if rng.random() < 0.5:
                things.wall(foot + way * reach, way)
            else:
                things.row(foot + way * (reach + _PITCH * 0.42), way)
        if rng.random() < 0.42 and not (on_checker or tilted):
            top, face = _pair(rng, things, top, face)
        else:
            things.die(top, face, tilt, towards)
    patch, stretch = _photographed(rng, things.canvas, things.size)
    offsets = (np.array([top, *things.tops, _NOWHERE, _NOWHERE][:3]) - _MIDDLE) @ stretch.T / 2
    known_lean = abs(things.lean * rng.normal(1, 0.1) + rng.normal(0, 0.04))
    labels = [face, tilted, on_checker, *offsets[0], min(known_lean, 1), *offsets[1:].ravel()]
    return patch, np.array(labels, np.float32)
