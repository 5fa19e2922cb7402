"""The displays' fonts, and text in the letters that they have."""

from __future__ import annotations

import gzip
import textwrap
import unicodedata
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from io import BytesIO
from typing import NamedTuple

from anyascii import anyascii
from PIL import Image, ImageDraw, ImageFont

from companion.screens.screen import Screen

_NO_LETTER = "\U0010fffd"  # drawn as a font draws any letter that it lacks


class Font(NamedTuple):
    name: str
    width: int
    height: int


SMALL, TEXT, TITLE = Font("5x8", 5, 8), Font("6x10", 6, 10), Font("7x13B", 7, 13)


@cache
def _load(font: Font) -> ImageFont.FreeTypeFont:
    packed = files("companion.screens").joinpath("fonts", f"{font.name}.pcf.gz").read_bytes()
    return ImageFont.truetype(
        BytesIO(gzip.decompress(packed)), font.height, layout_engine=ImageFont.Layout.BASIC
    )


@lru_cache(maxsize=256)
def lettering(text: str, font: Font) -> Image.Image:
    """A mask, which the caller must not change."""
    mask = Image.new("1", (max(len(text), 1) * font.width, font.height))
    ImageDraw.Draw(mask).text((0, 0), text, font=_load(font), fill=1)
    return mask


def wrapped(text: str, columns: int) -> list[str]:
    return [line for part in text.split("\n") for line in textwrap.wrap(part, columns)]


@lru_cache(maxsize=1024)
def _drawable(letter: str) -> str:
    """Letters are drawn one by one from the left, which will not do for Hebrew or for marks."""
    plain = unicodedata.bidirectional(letter) not in ("R", "AL", "NSM", "BN")
    fonts = SMALL, TEXT, TITLE
    has = plain and all(lettering(letter, font) != lettering(_NO_LETTER, font) for font in fonts)
    return letter if has else anyascii(letter)


def readable(text: str) -> str:
    """With what the fonts lack spelled in Latin letters."""
    letters = unicodedata.normalize("NFC", text)
    return "".join(letter if letter.isascii() else _drawable(letter) for letter in letters)


def in_our_letters(screen: Screen) -> Screen:
    """A name that cannot be spelled at all becomes the player's letter."""
    names = dict(zip(screen.names or (), "AB", strict=False))
    spelled = {name: readable(name).strip() or f"Player {names[name]}" for name in names}

    def respelled(text: str) -> str:
        for name in sorted(spelled, key=len, reverse=True):
            text = text.replace(name, spelled[name])
        return readable(text)

    return replace(
        screen,
        title=respelled(screen.title),
        text=respelled(screen.text),
        footer=respelled(screen.footer),
        next_choices=tuple(map(respelled, screen.next_choices)),
        names=screen.names and (spelled[screen.names[0]], spelled[screen.names[1]]),
    )
