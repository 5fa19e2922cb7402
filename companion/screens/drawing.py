"""A screen as 128 x 64 one-bit pixels."""

from __future__ import annotations

import segno
from PIL import Image, ImageDraw, ImageOps

from companion.rules.match import Player
from companion.rules.position import BAR, opposite
from companion.screens.lettering import SMALL, TEXT, TITLE, Font, in_our_letters, lettering, wrapped
from companion.screens.names import fitted, side_by_side
from companion.screens.screen import Diagram, ScoreLine, Screen

WIDTH, HEIGHT = 128, 64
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


def _write(
    pen: ImageDraw.ImageDraw, x: int, y: int, text: str, font: Font, inverse: bool = False
) -> None:
    if inverse:
        pen.rectangle((x - 1, y, x + len(text) * font.width, y + font.height - 1), fill=1)
    pen.bitmap((x, y), lettering(text, font), fill=int(not inverse))


def qr_code(link: str, most: int) -> Image.Image:
    """Dark on light, as large as fits in `most` pixels."""
    rows = segno.make_qr(link, error="L").matrix
    code = Image.new("1", (len(rows), len(rows)))
    code.putdata([255 * (not dark) for row in rows for dark in row])
    side = len(rows) * max(most // (len(rows) + 3), 1)
    return ImageOps.expand(
        code.resize((side, side), Image.Resampling.NEAREST), (most - side) // 2, 255
    )


def _header(pen: ImageDraw.ImageDraw, header: ScoreLine, names: tuple[str, str]) -> None:
    middle = f"{header.score[0]}-{header.score[1]}{header.middle}"
    room = WIDTH - len(middle) * TEXT.width - 10
    font = TEXT if sum(map(len, names)) * TEXT.width <= room else SMALL
    left, right = side_by_side(names, room // font.width)
    y, ends = int(font is SMALL), (1 + len(left) * font.width, WIDTH - 1 - len(right) * font.width)
    _write(pen, 1, y, left, font, header.active is Player.A)
    _write(pen, (sum(ends) - len(middle) * TEXT.width) // 2, 0, middle, TEXT)
    _write(pen, ends[1], y, right, font, header.active is Player.B)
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


def _title(pen: ImageDraw.ImageDraw, screen: Screen, left: int, right: int, top: int) -> None:
    if screen.diagram and screen.dice:
        right -= 3 * TEXT.width + 1
        _write(pen, right, top + 2, "{}-{}".format(*screen.dice), TEXT)
    title = fitted(screen.title, screen.names, (right - left) // TEXT.width)
    font = TITLE if len(title) * TITLE.width <= right - left else TEXT
    _write(pen, left, top, title, font, screen.alarm)


def _body(screen: Screen, width: int, height: int) -> tuple[list[str], Font]:
    """In the larger font if it fits. A menu's next choices fill what room is left."""
    parts = screen.text.split("\n")
    for font, name_lines in (TEXT, 4), (SMALL, 4), (SMALL, 1):
        columns, rows = width // font.width, height // font.height
        text = "\n".join(fitted(part, screen.names, columns * name_lines) for part in parts)
        if len(lines := wrapped(text, columns)) <= rows:
            break
    lines += [fitted(f"  {label}", screen.names, columns) for label in screen.next_choices]
    return lines[:rows], font


def draw(screen: Screen) -> Image.Image:
    picture, screen = Image.new("1", (WIDTH, HEIGHT)), in_our_letters(screen)
    pen = ImageDraw.Draw(picture)
    left, right, top = 1, WIDTH, 0
    if screen.header and screen.names:
        _header(pen, screen.header, screen.names)
        top = 12
    if screen.diagram:
        right -= 56
        _diagram(pen, right + 1, screen.diagram)
    for face in () if screen.diagram else screen.dice:
        _die(pen, left - 1, 20, face)
        left += _DIE + 3
    if screen.link:
        right -= 58
        picture.paste(qr_code(screen.link, _FOOTER), (right + 2, 0))
    _title(pen, screen, left, right, top)
    top += TITLE.height if screen.header else TITLE.height + 2
    footer = fitted(screen.footer, screen.names, WIDTH // SMALL.width)[: WIDTH // SMALL.width]
    rows = [row for row in (screen.status, footer and ("", footer, "")) if row]
    bottom = HEIGHT - SMALL.height * max(len(rows), 1)
    lines, font = _body(screen, right - left, bottom + 1 - top)
    for index, line in enumerate(lines):
        _write(pen, left, top + index * font.height, line, font)
    for index, (start, middle, end) in enumerate(rows):
        y = bottom + index * SMALL.height
        _write(pen, 0, y, start, SMALL)
        _write(pen, (WIDTH - len(middle) * SMALL.width) // 2, y, middle, SMALL)
        _write(pen, WIDTH - len(end) * SMALL.width, y, end, SMALL)
    return picture
