"""An empty board, drawn as it looks once rectified: surface, points, ornament, walls and bar."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from tools.training import paint
from tools.training.paint import Array, Rng, polygon, rectangle, regular

# Drawn at 1.5 times the network's scale, with room for the camera's warp.
WIDTH, HEIGHT = 648, 600
LEFT, RIGHT, TOP, BOTTOM = 90, 558, 84, 516
MIDDLE = np.array([WIDTH / 2, HEIGHT / 2])
BLACK = np.zeros(3, np.float32)
WORDS = ("BACKGAMMON", "Club 64", "www.tavla.org", "OPEN", "Royal O", "GO", "e", "Q", "2008")


@dataclass
class Board:
    awkward: bool
    wooden: bool
    bar: float
    pitch: float
    length: float
    wall: float  # heights are in the same pixels as lengths
    camera: Array  # the spot under the camera
    distance: float
    sun: Array  # where a shadow falls, for each pixel of height
    shadow: float
    softness: float
    ground: Array
    point_colours: tuple[Array, Array]

    @classmethod
    def draw(cls, rng: Rng, awkward: bool) -> Board:
        wooden = rng.random() < 0.5
        bar = rng.uniform(0.1, 0.7) if rng.random() < 0.45 else rng.uniform(0.6, 1.7)
        pitch = (RIGHT - LEFT) / (12 + bar)
        if wooden:
            ground = paint.wood_colour(rng, 0.1)
            pale = paint.wood_colour(rng, 0.65, 1) if rng.random() < 0.7 else paint.some_colour(rng)
            dark = (
                paint.wood_colour(rng, 0.05, 0.6) if rng.random() < 0.7 else paint.some_colour(rng)
            )
        else:
            ground = paint.pale_colour(rng) if rng.random() < 0.25 else paint.some_colour(rng)
            pale, dark = paint.some_colour(rng), paint.some_colour(rng)
        while max(np.abs(pale - ground).max(), np.abs(dark - ground).max()) < 0.15:
            pale = paint.some_colour(rng)
        return cls(
            awkward=awkward,
            wooden=wooden,
            bar=bar * pitch,
            pitch=pitch,
            length=(BOTTOM - TOP) * rng.uniform(0.29, 0.46),
            wall=rng.uniform(8, 34),
            camera=MIDDLE + rng.normal(0, 1, 2) * rng.choice([50, 130, 320]),
            distance=rng.uniform(520, 1200),
            sun=rng.normal(0, 0.45, 2),
            shadow=rng.uniform(0.03, 0.7),
            softness=rng.uniform(0.8, 3.5),
            ground=ground,
            point_colours=(pale, dark) if rng.random() < 0.5 else (dark, pale),
        )

    def column(self, index: int) -> float:
        return LEFT + (index + 0.5) * self.pitch + (self.bar if index >= 6 else 0)

    def raised(self, points: Array, height: float) -> Array:
        """Where something above the surface appears to be."""
        return points + np.clip((points - self.camera) / self.distance, -0.85, 0.85) * height

    def halves(self) -> list[Array]:
        width = 6 * self.pitch
        return [rectangle(x, TOP, x + width, BOTTOM) for x in (LEFT, RIGHT - width)]


def draw_surface(rng: Rng, board: Board) -> Array:
    picture = paint.material(rng, HEIGHT, WIDTH, board.ground, board.wooden)
    fills = [paint.material(rng, HEIGHT, WIDTH, c, board.wooden) for c in board.point_colours]
    mosaic = _mosaic(rng, board)
    half_width = board.pitch * (0.5 if rng.random() < 0.55 else rng.uniform(0.34, 0.5))
    style = rng.choice(
        ["plain", "outline", "inner", "mosaic", "split"], p=[0.55, 0.15, 0.08, 0.16, 0.06]
    )
    trim, inner = paint.some_colour(rng), rng.uniform(0.45, 0.88)
    rounded, dotted = rng.random() < 0.08, rng.random() < 0.05
    teardrop = board.awkward and rng.random() < 0.35
    gap = rng.uniform(0, 9) if board.awkward and rng.random() < 0.3 else 0
    for row, (edge, inward) in enumerate(((TOP, 1), (BOTTOM, -1))):
        if style == "mosaic" and inner < 0.7:
            band = rectangle(LEFT, edge, RIGHT, edge + inward * board.length * inner)
            polygon(picture, band, board.point_colours[0])
        for index in range(12):
            x, fill = board.column(index), fills[(index + row) % 2]
            tip = edge + inward * board.length
            base = edge + inward * gap
            shape = np.array([[x - half_width, base], [x + half_width, base], [x, tip]])
            if teardrop:  # a round base, much like a checker
                bulge = half_width * (inner + 0.25)
                drop = np.r_[
                    regular((x, base + inward * bulge), (half_width * 0.95, bulge), 24), shape[2:]
                ]
                shape = cv2.convexHull(drop.astype(np.float32))[:, 0]
            if style in ("outline", "mosaic"):
                polygon(picture, shape, mosaic if style == "mosaic" else trim)
                polygon(picture, (shape - (x, edge)) * inner + (x, edge), fill)
            else:
                polygon(picture, shape, fill)
            if style == "inner":
                polygon(picture, (shape - (x, edge)) * inner * 0.7 + (x, edge), trim)
            if style == "split" and not teardrop:
                polygon(picture, [shape[0], (x, edge), shape[2]], trim, 0.6)
            if board.wooden:
                polygon(picture, shape, BLACK, rng.uniform(0, 0.18))
            if rounded and not teardrop:
                polygon(picture, regular((x, edge), half_width * 0.9, 20), board.ground)
            if dotted:
                polygon(picture, regular((x, tip), board.pitch * 0.15, 12), fill)
    _ornament(rng, board, picture, mosaic)
    if board.awkward and rng.random() < 0.3:
        _marks(rng, board, picture)
    return picture


def _mosaic(rng: Rng, board: Board) -> Array:
    palette = np.array(
        [
            paint.pale_colour(rng),
            paint.dark_colour(rng),
            board.ground,
            paint.vivid_colour(rng),
            paint.some_colour(rng),
        ]
    )
    cell = rng.uniform(2.5, 7)
    cells = palette[rng.integers(0, 5, (int(HEIGHT / cell), int(WIDTH / cell / rng.uniform(1, 3))))]
    return cv2.resize(cells, (WIDTH, HEIGHT), interpolation=cv2.INTER_NEAREST)


def _marks(rng: Rng, board: Board, picture: Array) -> None:
    """Rosettes, printed numbers and knots in the wood."""
    colour, other, size = paint.some_colour(rng), paint.some_colour(rng), rng.uniform(4, 14)
    kind, sides = rng.integers(3), int(rng.choice([4, 10, 12, 16]))
    depth = rng.choice([rng.uniform(14, 40), board.length + size])
    for index in range(24):
        spot = np.array([board.column(index % 12), TOP + depth if index < 12 else BOTTOM - depth])
        if kind == 0:
            polygon(picture, regular(spot, size, sides, 0, 0.55), colour)
            polygon(picture, regular(spot, size / 3, 8), other)
        elif kind == 1:
            paint.lettering(rng, picture, spot, size, colour, str(index + 1))
        elif index < 6:
            knot = regular(rng.uniform(LEFT, RIGHT, 2), rng.uniform(3, 18, 2), 12)
            polygon(picture, knot, BLACK, rng.uniform(0.1, 0.5), rng.uniform(1.5, 4))


def _ornament(rng: Rng, board: Board, picture: Array, mosaic: Array) -> None:
    """Bands, medallions and logos in mid-field: flat things that must not read as cover."""
    room = (BOTTOM - TOP) / 2 - board.length
    centres = [half.mean(axis=0) for half in board.halves()]
    if rng.random() < 0.25:
        reach = room * rng.uniform(0.3, 1)
        band = paint.material(
            rng, WIDTH, HEIGHT, paint.nudged(rng, board.ground, 0.3), board.wooden
        )
        for inset, fill in (0, paint.some_colour(rng)), (3, band.transpose(1, 0, 2)):
            polygon(
                picture,
                rectangle(LEFT, MIDDLE[1] - reach + inset, RIGHT, MIDDLE[1] + reach - inset),
                fill,
            )
    if rng.random() < 0.5:
        radii = np.array([rng.uniform(14, 95), rng.uniform(14, room + 14)])
        if rng.random() < 0.4:
            radii[0] = radii[1]
        for _ in range(rng.integers(1, 8)):
            sides = int(rng.choice([4, 4, 4, 6, 8, 16, 32]))
            if sides == 32 and radii.max() < 26:
                sides = 4  # a plain disc of a checker's size is a checker
            star = rng.uniform(0.4, 0.8) if sides in (8, 16) else 1
            fill = mosaic if rng.random() < 0.3 else paint.some_colour(rng)
            turn = rng.choice([0, 0, np.pi / 4])
            for centre in centres:
                polygon(picture, regular(centre, radii, sides, turn, star), fill)
            radii = radii * rng.uniform(0.55, 0.93)
    if rng.random() < 0.3:
        colour, size, word = paint.some_colour(rng), rng.uniform(8, 26), str(rng.choice(WORDS))
        for centre in centres:
            paint.lettering(rng, picture, centre + rng.normal(0, 8, 2), size, colour, word)
    if rng.random() < 0.15:
        strokes = np.zeros((HEIGHT, WIDTH), np.uint8)
        for centre in centres * int(rng.integers(3, 14)):
            x, y = (centre + rng.normal(0, (22, room / 3))).astype(int)
            axes = int(rng.integers(4, 30)), int(rng.integers(4, 24))
            cv2.ellipse(
                strokes,
                (int(x), int(y)),
                axes,
                rng.uniform(0, 360),
                0,
                rng.uniform(90, 330),
                (255,),
                int(rng.integers(1, 3)),
                cv2.LINE_AA,
            )
        paint.stamp(picture, 0, 0, strokes.astype(np.float32) / 255, paint.some_colour(rng))


def draw_frame(rng: Rng, board: Board) -> tuple[Array, Array, Array]:
    """What stands around the surface: (inner walls, everything at rim height, its opacity)."""
    colour = (
        paint.wood_colour(rng) if board.wooden or rng.random() < 0.3 else paint.some_colour(rng)
    )
    if not board.wooden and rng.random() < 0.35:
        colour = paint.dark_colour(rng)
    wood = paint.material(rng, HEIGHT, WIDTH, colour, board.wooden)
    rim = paint.material(rng, HEIGHT, WIDTH, paint.some_colour(rng), rng.random() < 0.5)
    for _ in range(rng.integers(0, 7)):
        shape = regular(
            rng.uniform(0, WIDTH, 2),
            rng.uniform(10, 160, 2),
            int(rng.choice([3, 4, 4, 24])),
            rng.uniform(0, 6),
        )
        polygon(rim, shape, paint.some_colour(rng))
    thick, tray = rng.uniform(4, 26), rng.choice([0, 1]) * rng.uniform(30, 50)
    outer = rectangle(
        LEFT - thick - tray * 1.3, TOP - thick, RIGHT + thick + tray * 1.3, BOTTOM + thick
    )
    polygon(rim, board.raised(outer, board.wall), wood)
    if tray:
        lining = board.ground * np.float32(rng.uniform(0.3, 1))
        for x in LEFT - thick - tray, RIGHT + thick:
            for y0, y1 in (TOP, TOP + 165), (TOP + 178, BOTTOM - 178), (BOTTOM - 165, BOTTOM):
                polygon(rim, board.raised(rectangle(x, y0, x + tray, y1), board.wall), lining)
    _bar_fittings(rng, board, rim)
    opening = np.zeros((HEIGHT, WIDTH), np.uint8)
    for half in board.halves():
        cv2.fillPoly(opening, [paint.fixed(board.raised(half, board.wall))], (255,), cv2.LINE_AA, 4)
    return wood, rim, 1 - opening.astype(np.float32) / 255


def _bar_fittings(rng: Rng, board: Board, rim: Array) -> None:
    x = MIDDLE[0]

    def plate(half_width: float, y: float, half_length: float, colour: Array) -> None:
        shape = rectangle(x - half_width, y - half_length, x + half_width, y + half_length)
        polygon(rim, board.raised(shape, board.wall), colour)

    if rng.random() < 0.25:
        plate(board.bar * rng.uniform(0.2, 0.45), MIDDLE[1], 215, paint.some_colour(rng))
    if rng.random() < 0.85:
        plate(rng.uniform(0.3, 2), MIDDLE[1], 240, BLACK + np.float32(rng.uniform(0, 0.2)))
    if rng.random() < 0.8:
        metal = paint.hsv(0.13, rng.uniform(0, 0.7), rng.uniform(0.3, 1))
        metal = metal if rng.random() < 0.7 else paint.some_colour(rng)
        width, length = min(board.bar / 2, rng.uniform(5, 24)), rng.uniform(10, 38)
        for y in MIDDLE[1] + np.array([-1, 1]) * rng.uniform(90, 170):
            plate(width, y, length, metal)
            plate(rng.uniform(0.6, 2.5), y, length, paint.nudged(rng, metal, 0.5))
            for dx, dy in rng.choice([0, 1], p=[0.3, 0.7]) * [(-1, -1), (1, -1), (-1, 1), (1, 1)]:
                screw = board.raised(
                    np.array([x + dx * width * 0.55, y + dy * length * 0.6]), board.wall
                )
                polygon(rim, regular(screw, 2, 8), metal * 0.4)


def draw_walls(rng: Rng, board: Board, picture: Array, wood: Array) -> None:
    """The walls' inner faces and the shadows that they throw."""
    floor = np.zeros((HEIGHT, WIDTH), np.uint8)
    lit = np.zeros((HEIGHT, WIDTH), np.uint8)
    for half in board.halves():
        cv2.fillPoly(floor, [paint.fixed(half)], (255,), cv2.LINE_AA, 4)
        cv2.fillPoly(lit, [paint.fixed(half + board.sun * board.wall)], (255,), cv2.LINE_AA, 4)
    faces = wood * np.float32(rng.uniform(0.4, 1))
    if rng.random() < 0.3:  # varnish mirrors the points
        mirror = cv2.copyMakeBorder(
            picture[TOP:BOTTOM, LEFT:RIGHT],
            TOP,
            HEIGHT - BOTTOM,
            LEFT,
            WIDTH - RIGHT,
            cv2.BORDER_REFLECT,
        )
        share = rng.uniform(0.1, 0.45)
        faces = cv2.addWeighted(faces, 1 - share, mirror, share, 0)
    paint.stamp(picture, 0, 0, 1 - floor.astype(np.float32) / 255, faces)
    shade = 1 - cv2.GaussianBlur(lit, (0, 0), board.softness * 1.6).astype(np.float32) / 255
    picture *= (1 - shade * np.float32(board.shadow))[..., None]
