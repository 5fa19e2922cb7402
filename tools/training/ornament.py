"""Flat things on a board that are mistaken for checkers, dice or hands: inlay, logos, paintings."""

from __future__ import annotations

import cv2
import numpy as np

from tools.training import paint, stock
from tools.training.board import BOTTOM, HEIGHT, LEFT, MIDDLE, RIGHT, TOP, WIDTH, Board
from tools.training.paint import BLACK, Array, Rng, polygon, rectangle, regular

_WORDS = ("BACKGAMMON", "Club 64", "www.tavla.org", "OPEN", "Royal O", "GO", "e", "Q", "2008")


def mosaic(rng: Rng, board: Board) -> Array:
    """Marquetry: random chips, or one small motif mirrored and repeated."""
    makers = paint.pale_colour, paint.dark_colour, paint.vivid_colour, paint.wood_colour
    palette = np.array([board.ground, *(make(rng) for make in makers)])
    if rng.random() < 0.4:
        cell = rng.uniform(2.5, 7)
        shape = int(HEIGHT / cell), int(WIDTH / cell / rng.uniform(1, 3))
        chips = palette[rng.integers(0, 5, shape)]
        return cv2.resize(chips, (WIDTH, HEIGHT), interpolation=cv2.INTER_NEAREST)
    side = int(rng.integers(4, 22))
    motif = np.full((side, side, 3), palette[rng.integers(5)])
    for _ in range(rng.integers(2, 9)):
        centre, sides = rng.choice([0, side / 2, side], 2), int(rng.choice([3, 4, 4, 8, 16]))
        shape = regular(centre, rng.uniform(0.1, 0.8) * side, sides, 0, rng.choice([1, 0.55]))
        polygon(motif, shape, palette[rng.integers(5)])
    return cv2.copyMakeBorder(motif, 0, HEIGHT - side, 0, WIDTH - side, cv2.BORDER_REFLECT)


def rosette(rng: Rng, picture: Array, centres: list[Array], radius: float, fill: Array) -> None:
    """Rings, stars and dots, the same at each centre."""
    for _ in range(rng.integers(1, 5)):
        sides, colour = int(rng.choice([4, 6, 8, 12, 16, 32, 32])), paint.some_colour(rng)
        star = rng.uniform(0.4, 0.8) if sides in (8, 12, 16) else 1
        shapes = [regular((0, 0), radius, sides, rng.choice([0, np.pi / 4]), star)]
        if rng.random() < 0.25:
            dots = regular((0, 0), radius * 0.7, int(rng.integers(3, 10)))
            shapes = [regular(dot, radius * 0.22, 10) for dot in dots]
        colour = fill if rng.random() < 0.25 else colour
        for centre in centres:
            for shape in shapes:
                polygon(picture, shape + centre, colour)
        radius *= rng.uniform(0.5, 0.9)


def doodles(rng: Rng, height: int, width: int) -> Array:
    """The opacity of line work: curls, flowers, dots and letters, or a photograph's edges."""
    mask, kind = np.zeros((height, width), np.uint8), rng.random()
    if kind < 0.2:
        grey = cv2.cvtColor(stock.photograph(rng, height, width), cv2.COLOR_BGR2GRAY)
        edges = cv2.GaussianBlur(grey, (0, 0), rng.uniform(1.5, 3)) - cv2.blur(grey, (3, 3))
        return np.clip(edges / (edges.std() + 1e-3) * 2 - 1, 0, 1).astype(np.float32)
    if kind < 0.35:
        waves = paint.noise(rng, height, width, *rng.uniform(4, 14, 2))
        return np.clip(1.5 - np.abs(waves - rng.uniform(0, 1)) * rng.uniform(3, 9), 0, 1)
    size, weight = rng.uniform(3, 13), int(rng.choice([1, 1, 2]))
    kinds = rng.choice(4, rng.integers(1, 4))
    count = int(height * width / size**2 * rng.uniform(0.08, 0.4)) + 1
    for spot in rng.uniform(0, (width, height), (count, 2)):
        angles, turn = np.linspace(0, 2 * np.pi, 30), rng.uniform(0, 7)
        reach, sweep = (
            (0.7 + 0.3 * np.cos(angles * rng.integers(4, 8)), 1),
            (angles / 6, rng.uniform(0.6, 2)),
            (np.full(30, rng.uniform(0.1, 0.35)), 1),
            (np.full(30, 1.3), rng.uniform(0.1, 0.4)),
        )[rng.choice(kinds)]
        way = np.c_[np.cos(angles * sweep + turn), np.sin(angles * sweep + turn)]
        line = paint.fixed(spot + way * reach[:, None] * size * rng.uniform(0.6, 1.2))
        cv2.polylines(mask, [line], False, (255,), weight, cv2.LINE_AA, 4)
    return mask / np.float32(255)


def filigree(rng: Rng, ground: Array, faint: bool = False) -> Array:
    """The ground, covered with fine line work in a colour or two."""
    ground, (height, width, _) = ground.copy(), ground.shape
    for _ in range(rng.choice([1, 1, 2])):
        tile = doodles(rng, min(height, 160), min(width, 170))
        lines = cv2.copyMakeBorder(
            tile, 0, height - len(tile), 0, width - tile.shape[1], cv2.BORDER_REFLECT
        )
        ink = rng.choice([paint.pale_colour, paint.dark_colour, paint.some_colour])(rng)
        paint.stamp(ground, 0, 0, lines * np.float32(rng.uniform(0.2, 0.6) if faint else 1), ink)
    return ground


def _blob(rng: Rng, centre: Array, radius: float) -> Array:
    angles = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    wobble = sum(np.cos(angles * n + rng.uniform(0, 7)) * rng.normal(0, 0.4 / n) for n in (2, 3, 5))
    return centre + regular((0, 0), radius, 40) * np.exp(wobble * rng.choice([0, 0.5, 1]))[:, None]


def _detail(rng: Rng, picture: Array, centre: Array, radius: float) -> None:
    """A patch of a photograph, or of line work on whatever is there."""
    side = max(int(radius * 3), 12)
    if rng.random() < 0.5:
        patch = stock.photograph(rng, side, side)
        patch = np.clip((patch - patch.mean()) * rng.uniform(1, 2.5) + patch.mean(), 0, 1)
    else:
        under = cv2.getRectSubPix(picture, (side, side), tuple(centre.clip(0, HEIGHT - 1)))
        patch = filigree(rng, under)
    mask = np.zeros((side, side), np.uint8)
    outline = _blob(rng, np.full(2, side / 2), radius)
    cv2.fillPoly(mask, [paint.fixed(outline)], (255,), cv2.LINE_AA, 4)
    left, top = (centre - side / 2).astype(int)
    paint.stamp(picture, left, top, mask / np.float32(255), patch)


def painting(rng: Rng, picture: Array, centre: Array, radius: float) -> None:
    """Outlined shapes, eyes, leaves, spatter, symbols and pieces of photographs."""
    palette = [paint.some_colour(rng) for _ in range(3)]
    palette += [paint.pale_colour(rng), paint.dark_colour(rng)]
    outlined = rng.random() < 0.6
    for stroke in range(rng.integers(2, 26)):
        size = max(radius * rng.uniform(0.3, 0.9) / (1 + stroke * 0.2), 3)
        spot = centre + rng.normal(0, radius * 0.38, 2)
        colour, kind = palette[rng.integers(5)], rng.random()
        if kind < 0.35:
            shape = _blob(rng, spot, size)
            if outlined:
                polygon(picture, (shape - spot) * (1 + 2 / size) + spot, palette[4])
            polygon(picture, shape, colour)
            if rng.random() < 0.4:  # a highlight, as a painter would put on something round
                glint = regular(spot + rng.normal(0, size * 0.25, 2), size * 0.35, 12)
                polygon(picture, glint, palette[3], rng.uniform(0.2, 0.7), size / 6)
        elif kind < 0.47:
            size = min(size, rng.uniform(6, 22))
            for eye in spot, spot + regular((0, 0), size * 2.1, 1, rng.uniform(0, 7))[0]:
                for share, ink in (1.1, palette[4]), (1, palette[3]), (0.5, colour), (0.25, BLACK):
                    polygon(picture, regular(eye, size * share, 24), ink)
        elif kind < 0.57:
            for tip in spot + rng.normal(0, size, (rng.integers(3, 12), 2)):
                bulge = (tip - spot)[::-1] * (0.12, -0.12)
                leaf = [spot, (spot + tip) / 2 + bulge, tip, (spot + tip) / 2 - bulge]
                polygon(picture, leaf, colour)
        elif kind < 0.67:
            for drop in spot + rng.normal(0, size, (rng.integers(3, 25), 2)):
                polygon(picture, regular(drop, 1 + rng.exponential(1.3), 8), colour)
        elif kind < 0.78:
            stock.write(rng, picture, spot, size * 2.4, colour, stock.symbol(rng))
        else:
            _detail(rng, picture, spot, size * 1.6)


def marks(rng: Rng, board: Board, picture: Array) -> None:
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
            stock.write(rng, picture, spot, size * 1.4, colour, str(index + 1))
        elif index < 6:
            knot = regular(rng.uniform(LEFT, RIGHT, 2), rng.uniform(3, 18, 2), 12)
            polygon(picture, knot, BLACK, rng.uniform(0.1, 0.5), rng.uniform(1.5, 4))


def mid_field(rng: Rng, board: Board, picture: Array, inlay: Array) -> None:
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
    if rng.random() < 0.35:
        radii = np.array([rng.uniform(14, 95), rng.uniform(14, room + 14)])
        if rng.random() < 0.4:
            radii[0] = radii[1]
        for _ in range(rng.integers(1, 8)):
            sides = int(rng.choice([4, 4, 4, 6, 8, 16, 32]))
            star = rng.uniform(0.4, 0.8) if sides in (8, 16) else 1
            fill = inlay if rng.random() < 0.3 else paint.some_colour(rng)
            turn = rng.choice([0, 0, np.pi / 4])
            for centre in centres:
                polygon(picture, regular(centre, radii, sides, turn, star), fill)
            radii = radii * rng.uniform(0.55, 0.93)
    if rng.random() < 0.3:
        colour, size, word = paint.some_colour(rng), rng.uniform(8, 26), str(rng.choice(_WORDS))
        for centre in centres:
            stock.write(rng, picture, centre + rng.normal(0, 8, 2), size * 1.4, colour, word)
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
    if rng.random() < 0.15:
        steps = np.arange(-2, 3)[:: rng.choice([1, 2, 4])] * rng.uniform(30, 45)
        spots = [centre + np.array([step, 0]) for centre in centres for step in [0, *steps]]
        rosette(rng, picture, spots, rng.uniform(7, 24), inlay)
    if rng.random() < 0.1:  # an embossed or burnt-in emblem
        for centre in centres:
            ink, size = board.ground * rng.uniform(0.3, 0.8), rng.uniform(25, 80)
            stock.write(rng, picture, centre, size, ink, stock.symbol(rng))
    elif rng.random() < 0.45:
        for centre in centres:
            for _ in range(rng.integers(1, 3)):
                painting(rng, picture, centre + rng.normal(0, 22, 2), rng.uniform(25, 85))
