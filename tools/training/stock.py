"""Typefaces from Matplotlib and sample photographs from scikit-image, to paint with."""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tools.training import paint
from tools.training.paint import Array, Rng

# All are public domain or CC0, by scikit-image's own notes, and come inside its wheel.
_PHOTOGRAPHS = (
    *("astronaut.png", "brick.png", "camera.png", "chelsea.png", "coffee.png", "grass.png"),
    *("gravel.png", "hubble_deep_field.jpg", "ihc.png", "retina.jpg", "rocket.jpg", "text.png"),
)
TYPEFACES = (
    *("DejaVuSans-Bold", "DejaVuSans", "DejaVuSerif-Bold", "DejaVuSerif", "DejaVuSansMono-Bold"),
    *("STIXGeneralBol", "STIXGeneral", "cmb10", "cmss10", "cmtt10", "STIXGeneralBolIta"),
    "DejaVuSans-BoldOblique",
)
# Stars, flowers, animals' faces and the like; not the block that has dice and draughts.
_SYMBOLS = (*range(0x2600, 0x2680), *range(0x2701, 0x2768), *range(0x1F600, 0x1F624))


@cache
def _photograph(name: str) -> Array:
    return cv2.imread(str(files("skimage") / "data" / name))


def photograph(rng: Rng, height: int, width: int) -> Array:
    """Any part of any of them, at any scale, sometimes recoloured."""
    source = _photograph(str(rng.choice(_PHOTOGRAPHS)))
    scale = max(height, width) / min(source.shape[:2]) * rng.uniform(0.5, 3)
    centre = rng.uniform(0.2, 0.8, 2) * source.shape[1::-1]
    matrix = cv2.getRotationMatrix2D(tuple(centre), rng.uniform(0, 360), max(scale, 0.25))
    matrix[:, 2] += np.array([width, height]) / 2 - centre
    part = cv2.warpAffine(source, matrix, (width, height), borderMode=cv2.BORDER_REFLECT)
    part = part / np.float32(255)
    if rng.random() < 0.5:
        dark, light = paint.some_colour(rng) * 0.5, paint.some_colour(rng)
        part = dark + (light - dark) * part[..., rng.permutation(3)] * 1.4
    return np.clip(part, 0, 1)


def symbol(rng: Rng) -> str:
    return chr(_SYMBOLS[rng.integers(len(_SYMBOLS))])


def lettering(text: str, typeface: str, size: float) -> Array:
    """The text's opacity, cropped to its ink."""
    path = files("matplotlib") / "mpl-data" / "fonts" / "ttf" / f"{typeface}.ttf"
    font = ImageFont.truetype(str(path), max(round(size), 4))
    left, top, right, bottom = map(int, font.getbbox(text))
    mask = Image.new("L", (right - left + 2, bottom - top + 2))
    ImageDraw.Draw(mask).text((1 - left, 1 - top), text, 255, font)
    return np.asarray(mask) / np.float32(255)


def write(rng: Rng, picture: Array, centre: Any, size: float, colour: Array, text: str) -> None:
    typeface = str(rng.choice(TYPEFACES if text.isascii() else TYPEFACES[:2]))
    alpha = np.rot90(lettering(text, typeface, size), int(rng.choice([0, 0, 2, 2, 1, 3])))
    left, top = int(centre[0] - alpha.shape[1] / 2), int(centre[1] - alpha.shape[0] / 2)
    paint.stamp(picture, left, top, alpha, colour)
