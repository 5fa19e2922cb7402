"""The paint on a case, seen from straight above: playing surface, frame, trays and bar."""

from __future__ import annotations

import cv2
import numpy as np

from tools.training import ornament, paint, patterns, stock
from tools.training.board import BOTTOM, HEIGHT, LEFT, MIDDLE, RIGHT, TOP, WIDTH, Board
from tools.training.paint import BLACK, Array, Rng, polygon, rectangle, regular


def paint_case(rng: Rng, board: Board) -> Array:
    picture, surface = _frame(rng, board), _surface(rng, board)
    for half in board.halves():
        polygon(picture, half, surface)
    return picture


def _outline(rng: Rng, board: Board) -> Array:
    """A point's, across in half widths and along in lengths."""
    along = np.linspace(0, 1, 49)
    middle, width, kind = along * 0, 1 - along, rng.random() * (3 if board.plain else 1)
    if board.left_out:  # a chain of lozenges
        width *= 0.25 + 0.75 * np.abs(along * 4 % 1 * 2 - 1)
    elif kind < 0.08:  # a flame
        middle = np.sin(along * rng.uniform(4, 12)) * rng.uniform(0.1, 0.3)
    elif kind < 0.16:  # a spike, or a leaf
        width **= np.exp(rng.uniform(-0.8, 0.7))
    elif kind < 0.22:  # an arch, or a sword
        width = 1 - along ** rng.uniform(1.5, 4)
    return np.r_[np.c_[middle - width, along], np.c_[middle + width, along][::-1]]


def _surface(rng: Rng, board: Board) -> Array:
    picture = paint.material(rng, HEIGHT, WIDTH, board.ground, board.wooden)
    fills = [paint.material(rng, HEIGHT, WIDTH, c, board.wooden) for c in board.point_colours]
    mosaic = ornament.mosaic(rng, board)
    if board.plain:
        for cloth, colour in zip(
            (picture, *fills), (board.ground, *board.point_colours), strict=True
        ):
            cloth += (colour - cloth) * np.float32(rng.uniform(0.3, 1))
    elif rng.random() < 0.16:
        fills[0] = ornament.filigree(rng, fills[0])
    elif rng.random() < 0.04:
        picture = ornament.filigree(rng, picture, faint=True)
    elif rng.random() < 0.18:  # patterned points
        pattern = mosaic if rng.random() < 0.5 else stock.photograph(rng, HEIGHT, WIDTH)
        fills[0] += (pattern - fills[0]) * np.float32(rng.uniform(0.3, 0.9))
    elif rng.random() < 0.1:  # a picture under the points
        picture += (stock.photograph(rng, HEIGHT, WIDTH) - picture) * np.float32(rng.random() * 0.6)
    if board.left_out:
        picture, *fills = (patterns.herringbone(rng, fill) for fill in (picture, *fills))
    elif not board.plain and rng.random() < 0.22:
        picture = patterns.printed(rng, picture)
        fills = [patterns.printed(rng, fill) if rng.random() < 0.4 else fill for fill in fills]
    outline = _outline(rng, board)
    half_width = board.pitch * (0.5 if rng.random() < 0.55 else rng.uniform(0.32, 0.5))
    style = rng.choice(
        ["plain", "outline", "inner", "mosaic", "split"], p=[0.55, 0.15, 0.08, 0.16, 0.06]
    )
    style = "plain" if board.plain else style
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
            shape = outline * (half_width, tip - base) + (x, base)
            if teardrop and not board.left_out:  # a round base, much like a checker
                bulge = half_width * (inner + 0.25)
                drop = np.r_[
                    regular((x, base + inward * bulge), (half_width * 0.95, bulge), 24), [(x, tip)]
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
                polygon(picture, [*shape[: len(shape) // 2], (x, edge)], trim, 0.6)
            if board.wooden:
                polygon(picture, shape, BLACK, rng.uniform(0, 0.18))
            if rounded and not teardrop:
                polygon(picture, regular((x, edge), half_width * 0.9, 20), board.ground)
            if dotted:
                polygon(picture, regular((x, tip), board.pitch * 0.15, 12), fill)
    if not board.plain:
        ornament.mid_field(rng, board, picture, mosaic)
    if board.awkward and rng.random() < 0.3:
        ornament.marks(rng, board, picture)
    return picture


def _frame(rng: Rng, board: Board) -> Array:
    picture = paint.material(rng, HEIGHT, WIDTH, board.frame, board.wooden)
    if rng.random() < 0.15:
        inlay, inset = ornament.mosaic(rng, board), board.rim * rng.uniform(0.6, 1)
        polygon(picture, rectangle(LEFT - inset, TOP - inset, RIGHT + inset, BOTTOM + inset), inlay)
    elif rng.random() < 0.07:
        picture = ornament.filigree(rng, picture)
    if board.tray:
        lining = board.ground * np.float32(rng.uniform(0.3, 1))
        for x in LEFT - board.rim - board.tray, RIGHT + board.rim:
            for top, bottom in (TOP, MIDDLE[1] - 25), (MIDDLE[1] + 25, BOTTOM):
                polygon(picture, rectangle(x, top, x + board.tray, bottom), lining)
    _bar_fittings(rng, board, picture)
    if rng.random() < 0.1:
        spot = rng.uniform(LEFT, RIGHT), BOTTOM + board.rim / 2
        stock.write(rng, picture, spot, board.rim, paint.some_colour(rng), "Made in 1964 ::")
    return picture


def _bar_fittings(rng: Rng, board: Board, picture: Array) -> None:
    x = MIDDLE[0]

    def plate(half_width: float, y: float, half_length: float, colour: Array) -> None:
        shape = rectangle(x - half_width, y - half_length, x + half_width, y + half_length)
        polygon(picture, shape, colour)

    if rng.random() < 0.3:
        fill = paint.some_colour(rng) if rng.random() < 0.6 else ornament.mosaic(rng, board)
        plate(board.bar * rng.uniform(0.2, 0.45), MIDDLE[1], 215, fill)
    if rng.random() < 0.25:
        steps = np.arange(-4, 5)[:: rng.choice([1, 2, 4, 8])] * rng.uniform(25, 50)
        spots = [MIDDLE + np.array([0, step]) for step in steps]
        radius = min(board.bar * rng.uniform(0.25, 0.5), 22)
        ornament.rosette(rng, picture, spots, radius, ornament.mosaic(rng, board))
    if rng.random() < 0.75:
        plate(rng.uniform(0.3, 3), MIDDLE[1], 240, BLACK + np.float32(rng.uniform(0, 0.2)))
    if rng.random() < 0.8:
        metal = paint.hsv(0.13, rng.uniform(0, 0.7), rng.uniform(0.3, 1))
        metal = metal if rng.random() < 0.7 else paint.some_colour(rng)
        width, length = min(board.bar / 2, rng.uniform(5, 24)), rng.uniform(7, 38)
        mottle = paint.noise(rng, HEIGHT, WIDTH, *rng.uniform(2, 9, 2))[..., None]
        sheet = metal * (1 + mottle * np.float32(rng.uniform(0, 0.6) ** 2))
        screw, head = rng.uniform(1.5, 3.5), metal * rng.choice([0.2, 0.5, 1.5])
        knuckle, screws = rng.choice([0, 1, 1]) * rng.uniform(0.6, 2.5), rng.choice([0, 2, 2, 3])
        for y in MIDDLE[1] + np.array([-1, 1]) * board.hinges:
            plate(width, y, length, sheet)
            plate(knuckle, y, length, paint.nudged(rng, metal, 0.5))
            for down in np.linspace(-0.6, 0.6, screws) * length:
                for across in -0.55 * width, 0.55 * width:
                    polygon(picture, regular((x + across, y + down), screw, 8), head)
