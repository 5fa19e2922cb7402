"""The rectified view of a board, and the way to it from a picture."""

from __future__ import annotations

import cv2
import numpy as np

from calibration.barrel import NO_BARREL, Barrel
from calibration.barrel import Array as Array
from companion.errors import BoardError

# About 24 pixels a point, with a margin. The network was trained at this scale.
VIEW_SIZE = (368, 336)
SURFACE = np.array([[28, 24], [340, 24], [340, 312], [28, 312]], np.float64)
SMALLEST_SIDE = 100
_MESH = 8  # pixels between the places where a bent warp is worked out exactly
# A picture so many times too large is averaged: by warping it to double size, or by halving it.
# Halving blurs a little more and is three times as quick, so a view of the board is halved sooner.
_AVERAGED_FROM, _HALVED_FROM, _VIEW_HALVED_FROM = 1.4, 2.6, 2
_DOUBLING = np.array([[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]])


def parse_corners(text: str) -> Array:
    """Eight numbers: the playing surface's corners, in order round the board."""
    try:
        numbers = [float(part) for part in text.replace(",", " ").split()]
    except ValueError:
        numbers = []
    if len(numbers) != 8 or not all(abs(number) < 1e5 for number in numbers):
        raise BoardError("corners are eight numbers: x0,y0,x1,y1,x2,y2,x3,y3")
    return checked_corners(np.reshape(numbers, (4, 2)))


def checked_corners(corners: Array) -> Array:
    """The corners clockwise, keeping the side from corner 0 to corner 1."""
    turns = _turns(corners)
    if not ((turns > 0).all() or (turns < 0).all()):
        raise BoardError("the corners must go round the board in order, without crossing")
    if side_lengths(corners).min() < SMALLEST_SIDE:
        raise BoardError(f"the corners must be at least {SMALLEST_SIDE} pixels apart")
    return corners if turns[0] > 0 else corners[[1, 0, 3, 2]]


def _turns(corners: Array) -> Array:
    sides = np.roll(corners, -1, axis=0) - corners
    following = np.roll(sides, -1, axis=0)
    return np.asarray(sides[:, 0] * following[:, 1] - sides[:, 1] * following[:, 0])


def is_clockwise(corners: Array) -> bool:
    return bool((_turns(corners) > 0).all())


def side_lengths(corners: Array) -> Array:
    return np.asarray(np.hypot(*(corners[[1, 2, 3, 0]] - corners).T))


def homography(source: Array, target: Array) -> Array:
    return cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32))


def transform(matrix: Array, points: Array) -> Array:
    """Points of any shape that ends in 2, through a homography."""
    mapped = points @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])


def _halved(picture: Array, reached: Array, shrink: float) -> tuple[Array, Array]:
    """The part of a picture round those pixels, halved until it is not much too large.

    Also returns the way from that part to the picture.
    """
    back = np.eye(3)
    reached = np.clip(reached, 0, picture.shape[1::-1])
    (left, top), (right, bottom) = reached.min(axis=0).astype(int), reached.max(axis=0).astype(int)
    if min(right - left, bottom - top) >= SMALLEST_SIDE:
        picture, back[:2, 2] = picture[top:bottom, left:right], (left, top)
    while shrink >= _HALVED_FROM:
        height, width = (side // 2 for side in picture.shape[:2])
        even = picture[: height * 2, : width * 2]
        picture = cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)
        back, shrink = back @ _DOUBLING, shrink / 2 * (min(height, width) > 16)
    return picture, back


def warp(
    picture: Array, matrix: Array, size: tuple[int, int], shrink: float, barrel: Barrel = NO_BARREL
) -> Array:
    """Straighten and warp a picture. One that gets `shrink` times smaller is averaged."""
    if _AVERAGED_FROM <= shrink < _HALVED_FROM:
        doubled = warp(picture, _DOUBLING @ matrix, (size[0] * 2, size[1] * 2), 1, barrel)
        return cv2.resize(doubled, size, interpolation=cv2.INTER_AREA)
    if not barrel.strength:
        if shrink >= _HALVED_FROM:
            outline = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * size
            picture, back = _halved(picture, transform(np.linalg.inv(matrix), outline), shrink)
            matrix = matrix @ back
        return cv2.warpPerspective(picture, matrix, size)
    steps = ((np.arange(-1, side // _MESH + 2) + 0.5) * _MESH - 0.5 for side in size)
    mesh = barrel.bent(transform(np.linalg.inv(matrix), np.stack(np.meshgrid(*steps), axis=-1)))
    if shrink >= _HALVED_FROM:
        picture, back = _halved(picture, mesh.reshape(-1, 2), shrink)
        mesh = transform(np.linalg.inv(back), mesh)
    across, down = (
        cv2.resize(mesh[..., axis].astype(np.float32), None, fx=_MESH, fy=_MESH)[_MESH:, _MESH:]
        for axis in (0, 1)
    )
    inside = np.s_[: size[1], : size[0]]
    return cv2.remap(picture, across[inside], down[inside], cv2.INTER_LINEAR)


def rectify(
    picture: Array, corners: Array, barrel: Barrel = NO_BARREL, margin: tuple[int, int] = (0, 0)
) -> Array:
    """The board from straight above, at VIEW_SIZE and so many pixels more on each side."""
    shrink = float(side_lengths(corners).sum() / side_lengths(SURFACE).sum())
    if shrink >= _VIEW_HALVED_FROM:
        shrink = max(shrink, _HALVED_FROM)
    size = VIEW_SIZE[0] + 2 * margin[0], VIEW_SIZE[1] + 2 * margin[1]
    return warp(picture, homography(corners, SURFACE + margin), size, shrink, barrel)
