"""A screen as 128 x 64 one-bit pixels."""

from __future__ import annotations

import gzip
import textwrap
from functools import cache
from importlib.resources import files
from io import BytesIO

import segno
from PIL import Image, ImageDraw, ImageFont, ImageOps

from companion.rules.match import Player
from companion.rules.position import BAR, opposite
from companion.screens.screen import Diagram, ScoreLine, Screen

WIDTH, HEIGHT = 128, 64
# Each font's name, and the width and height of its letters.
SMALL, TEXT, TITLE = ("5x8", 5, 8), ("6x10", 6, 10), ("7x13B", 7, 13)
Font = tuple[str, int, int]
_DIE, _FOOTER = 25, 56
_CORNERS = [(-1, -1), (1, 1), (1, -1), (-1, 1)]
PIPS = {
    0: [],
    1: [(0, 0)],
    2: _CORNERS[:2],
    3: [*_CORNERS[:2], (0, 0)],
    4: _CORNERS,
    5: [*_CORNERS, (0, 0)],
    6: [*_CORNERS, (-1, 0), (1, 0)],
}


@cache
def _load(font: Font) -> ImageFont.FreeTypeFont:
    packed = files("companion.screens").joinpath("fonts", f"{font[0]}.pcf.gz").read_bytes()
    return ImageFont.truetype(
        BytesIO(gzip.decompress(packed)), font[2], layout_engine=ImageFont.Layout.BASIC
    )


def _write(
    pen: ImageDraw.ImageDraw, x: int, y: int, text: str, font: Font, inverse: bool = False
) -> None:
    if inverse:
        pen.rectangle((x - 1, y, x + len(text) * font[1], y + font[2] - 1), fill=1)
    pen.text((x, y), text, font=_load(font), fill=int(not inverse))


def lettering(text: str, font: Font) -> Image.Image:
    mask = Image.new("1", (max(len(text), 1) * font[1], font[2]))
    _write(ImageDraw.Draw(mask), 0, 0, text, font)
    return mask


def qr_code(link: str, most: int) -> Image.Image:
    """Dark on light, as large as fits in `most` pixels."""
    rows = segno.make_qr(link, error="L").matrix
    code = Image.new("1", (len(rows), len(rows)))
    code.putdata([255 * (not dark) for row in rows for dark in row])
    side = len(rows) * max(most // (len(rows) + 3), 1)
    return ImageOps.expand(
        code.resize((side, side), Image.Resampling.NEAREST), (most - side) // 2, 255
    )


def _header(pen: ImageDraw.ImageDraw, header: ScoreLine) -> None:
    middle = f"{header.score[0]}-{header.score[1]}{header.middle}"
    room = (WIDTH - len(middle) * TEXT[1] - 10) // 2 // TEXT[1]
    left, right = (name[:room].rstrip() for name in header.names)
    _write(pen, 1, 0, left, TEXT, header.active is Player.A)
    _write(pen, (WIDTH - len(middle) * TEXT[1]) // 2, 0, middle, TEXT)
    _write(pen, WIDTH - 1 - len(right) * TEXT[1], 0, right, TEXT, header.active is Player.B)
    pen.line((0, 10, WIDTH, 10), fill=1)


def _die(pen: ImageDraw.ImageDraw, x: int, y: int, face: int) -> None:
    pen.rounded_rectangle((x, y, x + _DIE - 1, y + _DIE - 1), 3, fill=int(face > 0), outline=1)
    for across, down in PIPS[face]:
        cx, cy = x + _DIE // 2 + across * 7, y + _DIE // 2 + down * 7
        pen.ellipse((cx - 2, cy - 2, cx + 2, cy + 2), fill=0)


def _diagram(pen: ImageDraw.ImageDraw, left: int, diagram: Diagram) -> None:
    """The mover's checkers are solid and the opponent's hollow; a block marks a point."""
    top, bottom = 4, 50
    pen.rectangle((left, top, left + 54, bottom), outline=1)
    position = diagram.position

    def pile(x: int, y: int, step: int, count: int, solid: bool) -> None:
        for index in range(min(count, 5)):
            at = y + step * index
            pen.rectangle((x, at, x + 2, at + 2), fill=int(solid), outline=1)
        if count > 5:
            pen.point((x + 1, y + step * 5 + (0 if step > 0 else 2)), fill=1)

    for point in range(1, BAR):
        column = point - 1 if point <= 12 else 24 - point
        column += column >= 6
        x = left + 2 + 4 * (12 - column if diagram.home_on_right else column)
        y, step = (bottom - 4, -4) if point <= 12 else (top + 2, 4)
        pile(x, y, step, position.mover[point], solid=True)
        pile(x, y, step, position.opponent[opposite(point)], solid=False)
        if point in diagram.marked:
            edge = bottom + 2 if point <= 12 else top - 4
            pen.rectangle((x - 1, edge, x + 3, edge + 2), fill=1)
    x = left + 26
    for y in range(top, bottom, 2):
        pen.point((x + 1, y), fill=1)
    pile(x, 22, -4, position.mover[BAR], solid=True)
    pile(x, 30, 4, position.opponent[BAR], solid=False)
    if BAR in diagram.marked:
        pen.rectangle((x - 1, top - 4, x + 3, top - 2), fill=1)


def _wrapped(text: str, width: int, height: int) -> tuple[list[str], Font]:
    """In the larger font if it fits."""
    for font in TEXT, SMALL:
        lines = [
            line for part in text.split("\n") for line in textwrap.wrap(part, width // font[1])
        ]
        if len(lines) * font[2] <= height:
            break
    return lines[: height // font[2]], font


def draw(screen: Screen) -> Image.Image:
    picture = Image.new("1", (WIDTH, HEIGHT))
    pen = ImageDraw.Draw(picture)
    left, right, top = 1, WIDTH, 0
    if screen.header:
        _header(pen, screen.header)
        top = 12
    for face in screen.dice:
        _die(pen, left - 1, 20, face)
        left += _DIE + 3
    if screen.diagram:
        right -= 56
        _diagram(pen, right + 1, screen.diagram)
    if screen.link:
        right -= 58
        picture.paste(qr_code(screen.link, _FOOTER), (right + 2, 0))
    title_font = TITLE if len(screen.title) * TITLE[1] <= right - left else TEXT
    _write(pen, left, top, screen.title, title_font, screen.alarm)
    top += TITLE[2] if screen.header else TITLE[2] + 2
    lines, font = _wrapped(screen.text, right - left, _FOOTER + 1 - top)
    for index, line in enumerate(lines):
        _write(pen, left, top + index * font[2], line, font)
    start, middle, end = screen.status or ("", screen.footer[: WIDTH // SMALL[1]], "")
    _write(pen, 0, _FOOTER, start, SMALL)
    _write(pen, (WIDTH - len(middle) * SMALL[1]) // 2, _FOOTER, middle, SMALL)
    _write(pen, WIDTH - len(end) * SMALL[1], _FOOTER, end, SMALL)
    return picture
