"""Things that cover a board in the training pictures: hands, sleeves and cups."""

from __future__ import annotations

import cv2
import numpy as np

from tools.training import paint
from tools.training.board import BLACK, BOTTOM, HEIGHT, LEFT, MIDDLE, RIGHT, TOP, WIDTH, Board
from tools.training.paint import Array, Rng, polygon, regular


def _limb(mask: Array, start: Array, end: Array, widths: tuple[float, float]) -> None:
    ends = np.r_[regular(start, widths[0] / 2, 16), regular(end, widths[1] / 2, 16)]
    cv2.fillConvexPoly(mask, cv2.convexHull(paint.fixed(ends)), (255,), cv2.LINE_AA, 4)


def _heading(angle: float) -> Array:
    return np.array([np.cos(angle), np.sin(angle)])


def _blank() -> Array:
    return np.zeros((HEIGHT, WIDTH), np.uint8)


def _rounded(rng: Rng, layer: Array, mask: Array, fill: Array, board: Board, depth: float) -> None:
    """Paint the masked shape onto the layer, shaded as a rounded body."""
    left, top, width, height = cv2.boundingRect(mask)
    if width < 3 or height < 3:
        return
    box = np.s_[top : top + height, left : left + width]
    inset = cv2.distanceTransform(mask, cv2.DIST_L2, 3)[box]
    relief = cv2.GaussianBlur(np.sqrt(np.minimum(inset / depth, 1)), (0, 0), 2)
    rise_y, rise_x = np.gradient(relief * np.float32(depth))
    edge = rng.uniform(0.5, 0.9)
    shade = (
        edge
        + (1 - edge) * relief
        + 0.3 * (rise_x * float(board.sun[0]) + rise_y * float(board.sun[1]))
    )
    shade += paint.noise(rng, height, width, rng.uniform(8, 40), rng.uniform(8, 40)) * np.float32(
        rng.uniform(0.01, 0.09)
    )
    paint.stamp(layer, left, top, mask[box].astype(np.float32) / 255, fill[box] * shade[..., None])


def _arm(rng: Rng, board: Board, layer: Array) -> Array:
    palm = rng.uniform((LEFT - 60, TOP - 60), (RIGHT + 60, BOTTOM + 60))
    inward = MIDDLE - palm
    angle = np.arctan2(inward[1], inward[0]) + rng.normal(0, 0.7)
    ahead, across = _heading(angle), _heading(angle + np.pi / 2)
    size = rng.uniform(65, 165)
    tone = paint.hsv(rng.normal(0.04, 0.035), rng.uniform(0.15, 0.62), rng.uniform(0.28, 0.98))
    tone = paint.some_colour(rng) if rng.random() < 0.08 else tone
    skin = paint.material(rng, HEIGHT, WIDTH, tone, False) * 0.3 + tone * 0.7
    whole, reach, spread = _blank(), rng.uniform(0.25, 0.95), rng.uniform(0, 0.22)
    thumb = rng.choice([-1, 1])
    for finger in thumb * 2.3, -1.5, 1.5, -0.5, 0.5:
        mask, is_thumb = _blank(), abs(finger) > 2
        knuckle = palm + (across * finger * 0.21 + ahead * (-0.15 if is_thumb else 0.4)) * size
        bend = angle + finger * (spread + 0.15 * is_thumb) + rng.normal(0, 0.08)
        joint = knuckle + _heading(bend) * size * reach * rng.uniform(0.4, 0.65)
        tip = joint + _heading(bend + rng.normal(0, 0.3)) * size * reach * rng.uniform(0.2, 0.5)
        _limb(mask, knuckle, joint, (size * 0.25, size * 0.21))
        _limb(mask, joint, tip, (size * 0.21, size * 0.17))
        _rounded(rng, layer, mask, skin, board, size * 0.1)
        polygon(layer, regular(tip, size * 0.055, 8), np.minimum(tone * 1.15, 1), 0.6)
        whole |= mask
    mask, wrist = _blank(), palm - ahead * size * 0.65
    elbow = wrist - _heading(angle + rng.normal(0, 0.25)) * 800
    _limb(mask, palm + ahead * size * 0.05, wrist, (size * 0.95, size * 0.65))
    _limb(mask, wrist, elbow, (size * 0.65, size * 1.5))
    _rounded(rng, layer, mask, skin, board, size * 0.3)
    whole |= mask
    if rng.random() < 0.55:
        mask, cuff = _blank(), wrist + (elbow - wrist) * rng.uniform(0.02, 0.2)
        _limb(mask, cuff, elbow, (size * rng.uniform(0.8, 1.2), size * 2))
        colour = paint.dark_colour(rng) if rng.random() < 0.35 else paint.some_colour(rng)
        _rounded(
            rng,
            layer,
            mask,
            paint.material(rng, HEIGHT, WIDTH, colour, rng.random() < 0.4),
            board,
            size * 0.3,
        )
        whole |= mask
    if rng.random() < 0.2:
        whole |= _cup(rng, board, layer, palm + ahead * size * 0.6)
    return whole


def _cup(rng: Rng, board: Board, layer: Array, foot: Array) -> Array:
    radii = (21 + 27 * rng.random() ** 1.6) * np.array([1, rng.uniform(0.7, 1.2)])
    lying = rng.random() < 0.25
    mouth = (
        foot + _heading(rng.uniform(0, 7)) * 80
        if lying
        else board.raised(foot, rng.uniform(60, 120))
    )
    colour = paint.dark_colour(rng) if rng.random() < 0.45 else paint.some_colour(rng)
    mask = _blank()
    hull = cv2.convexHull(
        paint.fixed(np.r_[regular(foot, radii * 0.9, 32), regular(mouth, radii, 32)])
    )
    cv2.fillConvexPoly(mask, hull, (255,), cv2.LINE_AA, 4)
    _rounded(rng, layer, mask, paint.material(rng, HEIGHT, WIDTH, colour, False), board, 20)
    if not lying:
        lining = colour if rng.random() < 0.6 else paint.some_colour(rng)
        polygon(layer, regular(mouth, radii, 32), np.minimum(colour * 1.15 + 0.04, 1))
        polygon(layer, regular(mouth, radii * 0.86, 32), lining * np.float32(rng.uniform(0.3, 0.9)))
        polygon(
            layer, regular(mouth + board.sun * 6, radii * 0.55, 32), BLACK, rng.uniform(0, 0.6), 2
        )
    return mask


def draw_cover(rng: Rng, board: Board, picture: Array) -> Array:
    """Put an arm or a cup over the picture; returns its opacity."""
    layer = picture.copy()
    is_arm = rng.random() < 0.5
    mask = (
        _arm(rng, board, layer)
        if is_arm
        else _cup(rng, board, layer, rng.uniform((LEFT + 30, TOP + 70), (RIGHT - 30, BOTTOM - 70)))
    )
    alpha = mask.astype(np.float32) / 255
    if is_arm and rng.random() < 0.5:
        smear = int(rng.integers(1, 18)), int(rng.integers(1, 18))
        layer, alpha = cv2.blur(layer, smear), cv2.blur(alpha, smear)
    shadow = _shadow(rng, mask, board.sun * rng.uniform(10, 70))
    picture *= (1 - shadow * np.float32(board.shadow * 0.8))[..., None]
    paint.stamp(picture, 0, 0, alpha, layer)
    return alpha


def _shadow(rng: Rng, mask: Array, fall: Array) -> Array:
    moved = cv2.warpAffine(
        mask, np.c_[np.eye(2), fall], (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE
    )
    soft = int(rng.integers(5, 40))
    return cv2.blur(cv2.blur(moved, (soft, soft)), (soft, soft)).astype(np.float32) / 255


def draw_stray_shadow(rng: Rng, board: Board, picture: Array) -> None:
    """The shadow of an arm or a head that is itself out of view: not cover."""
    mask = _blank()
    for _ in range(rng.integers(1, 4)):
        start = rng.uniform(0, WIDTH, 2)
        _limb(mask, start, start + _heading(rng.uniform(0, 7)) * 700, (rng.uniform(20, 220), 200))
    picture *= (1 - _shadow(rng, mask, board.sun) * np.float32(rng.uniform(0.1, 0.6)))[..., None]
