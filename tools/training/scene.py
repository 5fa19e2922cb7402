"""One training picture with its labels: a board, pieces, cover, light and a camera's faults."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from tools.training import paint
from tools.training.board import (
    BOTTOM,
    HEIGHT,
    LEFT,
    MIDDLE,
    RIGHT,
    TOP,
    WIDTH,
    Board,
    draw_frame,
    draw_surface,
    draw_walls,
)
from tools.training.cover import draw_cover, draw_stray_shadow
from tools.training.paint import Array, Rng
from tools.training.pieces import CheckerSet, draw_die

SIZE = (384, 352)
Placed = tuple[Array, int, int]  # centre, side (0 light), layer


@dataclass
class Scene:
    picture: Array  # uint8 BGR
    cover: Array  # uint8, at half size
    checkers: Array  # rows of x, y, is light, and B, G, R under even light
    dice: Array
    landmarks: Array  # top tips, top bases, bottom tips, bottom bases: 4 x 12 x 2


def _on_points(rng: Rng, board: Board, checkers: CheckerSet) -> list[Placed]:
    placed: list[Placed] = []
    across, along = checkers.radii * 2
    untidy, busy = (
        rng.uniform(0.1, 1) ** 2,
        rng.choice([0.1, 0.4, 0.55, 0.8], p=[0.1, 0.4, 0.3, 0.2]),
    )

    def put(centre: Array, side: int) -> None:
        if all(np.hypot(*((centre - other) / (across, along))) > 0.94 for other, _, _ in placed):
            placed.append((centre, side, 0))

    for slot in rng.permutation(24):
        if rng.random() > busy:
            continue
        edge, inward = (TOP, 1) if slot < 12 else (BOTTOM, -1)
        side, depth = int(rng.integers(2)), along / 2 + abs(rng.normal(0, 4 * untidy))
        half = board.halves()[slot % 12 // 6]
        first = len(placed)
        for _ in range(rng.choice([1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 5, 6, 7])):
            x = board.column(slot % 12) + rng.normal(0, 0.17 * board.pitch * untidy)
            x = np.clip(x, half[0, 0] + across / 2, half[1, 0] - across / 2)
            put(np.array([x, edge + inward * depth]), side ^ (rng.random() < 0.04))
            depth += along * (1 + (rng.exponential(0.5) * untidy if rng.random() < 0.25 else 0))
        row = placed[first:]
        if len(row) >= 3 and rng.random() < 0.12:
            for at in rng.permutation(len(row) - 1)[: rng.integers(1, 3)]:
                share = 0.5 if rng.random() < 0.6 else rng.uniform(0, 0.12)
                placed.append(
                    (
                        row[at][0] * (1 - share) + row[at + 1][0] * share + rng.normal(0, 1, 2),
                        side,
                        1,
                    )
                )
    for _ in range(rng.choice([0, 0, 1, 2])):
        put(
            rng.uniform((LEFT + 20, TOP + 120), (MIDDLE[0] - 50, BOTTOM - 120))
            + np.array([rng.choice([0, 262]), 0]),
            int(rng.integers(2)),
        )
    return placed


def _at_rim_height(rng: Rng, checkers: CheckerSet) -> list[Placed]:
    """Checkers on the bar, and others lying beside the board."""
    placed: list[Placed] = []
    y = rng.uniform(TOP + 20, BOTTOM - 100)
    for _ in range(rng.choice([0, 0, 1, 1, 2, 3, 5])):
        placed.append((np.array([MIDDLE[0] + rng.normal(0, 2.5), y]), int(rng.integers(2)), 0))
        y += checkers.radii[1] * 2 * (1 + rng.choice([0, 1]) * rng.uniform(0, 2))
    x, y = rng.choice([LEFT - 48, RIGHT + 48]), rng.uniform(TOP, BOTTOM)
    for index in range(rng.choice([0, 0, 0, 1, 4])):
        placed.append((np.array([x, y + index * checkers.radii[1] * 2.1]), int(rng.integers(2)), 0))
    return placed


def _draw_checkers(
    rng: Rng, picture: Array, board: Board, checkers: CheckerSet, placed: list[Placed], floor: float
) -> list[Array]:
    labels: list[Array] = []
    for layer in 0, 1:
        level = floor + layer * checkers.thickness
        batch = [(centre, side) for centre, side, at in placed if at == layer]
        batch.sort(key=lambda item: -float(np.hypot(*(item[0] - board.camera))))
        for centre, _ in batch:
            checkers.cast_shadow(picture, board, board.raised(centre, level))
        for centre, side in batch:
            foot, head = (
                board.raised(centre, level),
                board.raised(centre, level + checkers.thickness),
            )
            colour = checkers.paint_on(rng, picture, foot, head, side)
            spot = head * 0.7 + foot * 0.3
            labels = [old for old in labels if np.hypot(*((old[:2] - spot) / checkers.radii)) > 0.7]
            labels.append(np.r_[spot, 1 - side, colour])
    return labels


def _draw_dice(
    rng: Rng, picture: Array, board: Board, checkers: CheckerSet, taken: list[Array]
) -> list[Array]:
    spots: list[Array] = []
    size = checkers.radii[0] * rng.uniform(0.7, 1.35)
    colour = paint.pale_colour(rng) if rng.random() < 0.4 else paint.some_colour(rng)
    for _ in range(rng.choice([0, 2, 2, 3, 4, 7])):
        numeral, foot = (
            rng.random() < 0.25,
            rng.uniform((LEFT + 15, TOP + 15), (RIGHT - 15, BOTTOM - 15)),
        )
        if rng.random() < (0.7 if numeral else 0.15):
            foot[0] = MIDDLE[0] + rng.normal(0, 4)
        elif spots and rng.random() < 0.3:
            foot = spots[-1] + paint.regular((0, 0), size * 1.15, 1, rng.uniform(0, 7))[0]
        if rng.random() < 0.3:
            colour = (
                checkers.colours[rng.integers(2)] if rng.random() < 0.6 else paint.some_colour(rng)
            )
        side = size * (rng.uniform(1.1, 1.6) if numeral else 1)
        if all(
            np.hypot(*(foot - other[:2])) > checkers.radii.max() + side * 0.45 for other in taken
        ):
            spots.append(draw_die(rng, picture, board, foot, side, colour, numeral))
    if board.awkward and rng.random() < 0.45:  # spare dice and cubes, parked along the bar
        y = rng.uniform(TOP + 30, MIDDLE[1])
        for _ in range(rng.integers(1, 6)):
            side, foot = (
                checkers.radii[0] * rng.uniform(1.3, 2.1),
                np.array([MIDDLE[0] + rng.normal(0, 5), y]),
            )
            colour = paint.nudged(rng, checkers.colours[rng.integers(2)], 0.1)
            if all(
                np.hypot(*(foot - other[:2])) > checkers.radii.max() + side * 0.35
                for other in taken
            ):
                spots.append(draw_die(rng, picture, board, foot, side, colour, rng.random() < 0.75))
            y += side * rng.uniform(1.1, 1.7)
    return spots


def _viewpoint(rng: Rng) -> Array:
    """Mostly a good rectification; sometimes the rough view that the board finder starts from."""
    rough = rng.random() < 0.22
    corners = paint.rectangle(LEFT, TOP, RIGHT, BOTTOM)
    turn = rng.uniform(-0.3, 0.3) if rough else rng.normal(0, 0.012)
    scale = (
        np.exp(rng.uniform(-0.28, 0.28) + rng.normal(0, 0.1, 2))
        if rough
        else rng.normal(1, 0.025, 2)
    )
    rotation = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    moved = (corners - MIDDLE) / 1.5 * scale @ rotation + np.array(SIZE) / 2
    moved += rng.normal(0, 14 if rough else 2.5, (4, 2))
    return cv2.getPerspectiveTransform(corners.astype(np.float32), moved.astype(np.float32))


def _light(rng: Rng, picture: Array) -> Array:
    height, width = picture.shape[:2]
    field = np.exp(paint.noise(rng, height, width, 260, 260) * np.float32(rng.uniform(0, 0.3)))
    tint = paint.noise(rng, height, width, 300, 300) * np.float32(rng.uniform(0, 0.06))
    picture = picture * cv2.merge([field * (1 + tint), field, field * (1 - tint)])
    y, x = np.ogrid[:height, :width]
    for _ in range(rng.choice([0, 0, 1, 1, 2])):
        (cx, cy), (sx, sy) = rng.uniform(0, width, 2), rng.uniform(14, 110, 2)
        glare = (np.exp(-(((x - cx) / sx) ** 2)) * np.exp(-(((y - cy) / sy) ** 2))).astype(
            np.float32
        )
        glare *= rng.uniform(0.15, 0.8) * (
            1 + paint.noise(rng, height, width, 12, 3) * np.float32(rng.uniform(0, 0.15))
        )
        paint.stamp(
            picture,
            0,
            0,
            np.clip(glare, 0, 0.85),
            paint.hsv(rng.choice([0.1, 0.6]), rng.uniform(0, 0.3), 1),
        )
    return picture


def _camera_faults(rng: Rng, picture: Array) -> Array:
    if rng.random() < 0.6:
        picture = cv2.GaussianBlur(
            picture, (0, 0), rng.uniform(0.3, 1.15), sigmaY=rng.uniform(0.3, 1.15)
        )
    if rng.random() < 0.35:
        amount = rng.uniform(0.2, 1.2)
        picture = cv2.addWeighted(
            picture, 1 + amount, cv2.GaussianBlur(picture, (0, 0), rng.uniform(1, 4)), -amount, 0
        )
    picture = picture + rng.standard_normal(picture.shape, dtype=np.float32) * np.float32(
        rng.uniform(0, 0.16) ** 2
    )
    picture = np.clip(picture * 255, 0, 255).astype(np.uint8)
    if rng.random() < 0.5:
        _, data = cv2.imencode(
            ".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 96))]
        )
        return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))
    return picture


def draw_scene(seed: int, index: int, awkward: bool) -> Scene:
    """Awkward scenes have what is mistaken for checkers: round bases, rosettes, large cubes."""
    rng = np.random.default_rng([seed, index])
    board = Board.draw(rng, awkward)
    checkers = CheckerSet.draw(rng, board)
    picture = draw_surface(rng, board)
    wood, rim, rim_opacity = draw_frame(rng, board)
    draw_walls(rng, board, picture, wood)
    labels = _draw_checkers(rng, picture, board, checkers, _on_points(rng, board, checkers), 0)
    paint.stamp(picture, 0, 0, rim_opacity, rim)
    labels += _draw_checkers(
        rng, picture, board, checkers, _at_rim_height(rng, checkers), board.wall
    )
    dice = _draw_dice(rng, picture, board, checkers, labels)
    if rng.random() < 0.3:
        draw_stray_shadow(rng, board, picture)
    cover = np.zeros((HEIGHT, WIDTH), np.float32)
    for _ in range(rng.choice([0, 1, 2], p=[0.4, 0.4, 0.2])):
        cover = np.maximum(cover, draw_cover(rng, board, picture))
    if rng.random() < 0.15:  # the photograph ends close to the board
        x, y = rng.integers(LEFT - 30, LEFT + 6), rng.integers(TOP - 30, TOP + 6)
        picture, cover = (
            cv2.copyMakeBorder(a[y:, x:], y, 0, x, 0, cv2.BORDER_CONSTANT) for a in (picture, cover)
        )

    view = _viewpoint(rng)

    def seen(points: Array) -> Array:
        flat = np.asarray(points, np.float32).reshape(-1, 1, 2)
        return cv2.perspectiveTransform(flat, view)[:, 0] if len(flat) else np.zeros((0, 2))

    picture = cv2.warpPerspective(cv2.GaussianBlur(picture, (3, 3), 0.55), view, SIZE)
    cover = cv2.resize(
        cv2.warpPerspective(cover, view, SIZE), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA
    )
    found = np.array(labels, np.float32).reshape(-1, 6)
    found[:, :2] = seen(found[:, :2])
    rows = TOP + board.length, TOP, BOTTOM - board.length, BOTTOM
    landmarks = np.array([[(board.column(column), y) for column in range(12)] for y in rows])
    return Scene(
        picture=_camera_faults(rng, _light(rng, picture)),
        cover=(cover * 255).astype(np.uint8),
        checkers=found,
        dice=seen(np.array(dice)),
        landmarks=seen(landmarks).reshape(4, 12, 2),
    )
