"""Hands and sleeves painted as flat cut-outs, which have creases and nails that solids lack."""

from __future__ import annotations

import cv2
import numpy as np

from tools.training import paint
from tools.training.board import BOTTOM, HEIGHT, LEFT, MIDDLE, RIGHT, TOP, WIDTH
from tools.training.paint import Array, Rng, polygon, regular


def _limb(mask: Array, start: Array, end: Array, widths: tuple[float, float]) -> None:
    ends = np.r_[regular(start, widths[0] / 2, 16), regular(end, widths[1] / 2, 16)]
    cv2.fillConvexPoly(mask, cv2.convexHull(paint.fixed(ends)), (255,), cv2.LINE_AA, 4)


def _heading(angle: float) -> Array:
    return np.array([np.cos(angle), np.sin(angle)])


def _blank() -> Array:
    return np.zeros((HEIGHT, WIDTH), np.uint8)


def _rounded(rng: Rng, layer: Array, mask: Array, fill: Array, sun: Array, depth: float) -> None:
    """Paint the masked shape onto the layer, shaded as a rounded body."""
    left, top, width, height = cv2.boundingRect(mask)
    if width < 3 or height < 3:
        return
    box = np.s_[top : top + height, left : left + width]
    inset = cv2.distanceTransform(mask, cv2.DIST_L2, 3)[box]
    relief = cv2.GaussianBlur(np.sqrt(np.minimum(inset / depth, 1)), (0, 0), 2)
    rise_y, rise_x = np.gradient(relief * np.float32(depth))
    edge = rng.uniform(0.5, 0.9)
    shade = edge + (1 - edge) * relief + 0.3 * (rise_x * float(sun[0]) + rise_y * float(sun[1]))
    shade += paint.noise(rng, height, width, rng.uniform(8, 40), rng.uniform(8, 40)) * np.float32(
        rng.uniform(0.01, 0.09)
    )
    paint.stamp(layer, left, top, mask[box].astype(np.float32) / 255, fill[box] * shade[..., None])


def _arm(rng: Rng, sun: Array, layer: Array) -> Array:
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
        _rounded(rng, layer, mask, skin, sun, size * 0.1)
        polygon(layer, regular(tip, size * 0.055, 8), np.minimum(tone * 1.15, 1), 0.6)
        whole |= mask
    mask, wrist = _blank(), palm - ahead * size * 0.65
    elbow = wrist - _heading(angle + rng.normal(0, 0.25)) * 800
    _limb(mask, palm + ahead * size * 0.05, wrist, (size * 0.95, size * 0.65))
    _limb(mask, wrist, elbow, (size * 0.65, size * 1.5))
    _rounded(rng, layer, mask, skin, sun, size * 0.3)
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
            sun,
            size * 0.3,
        )
        whole |= mask
    return whole


def paint_cut_out(rng: Rng) -> Array:
    """B, G, R and opacity."""
    layer = np.full((HEIGHT, WIDTH, 3), 0.4, np.float32)
    mask = _arm(rng, rng.normal(0, 0.45, 2), layer)
    if rng.random() < 0.4:
        layer = cv2.blur(layer, (int(rng.integers(1, 14)), int(rng.integers(1, 14))))
    return np.dstack([layer, mask / np.float32(255)])
