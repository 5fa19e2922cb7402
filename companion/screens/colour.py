"""A screen for a colour display, 240 or 320 pixels wide and 240 high."""

from __future__ import annotations

from PIL import Image, ImageDraw, ImageOps

from companion.rules.match import Player
from companion.rules.position import BAR, opposite
from companion.screens.drawing import PIPS, qr_code
from companion.screens.lettering import SMALL, TEXT, TITLE, Font, in_our_letters, lettering, wrapped
from companion.screens.names import fitted, shortened
from companion.screens.screen import Diagram, ScoreLine, Screen

_NIGHT, _SLATE, _FELT, _WOOD = "#0e1512", "#24312b", "#17573c", "#7a4b28"
_IVORY, _GOLD, _RED, _GREEN = "#f5efe0", "#ffc93c", "#d7263d", "#1f8a50"
_DIM = "#8a948e"
_BAND, _TITLE_BAND, _LINE, _ROW = 32, 38, 20, 18  # heights


def _write(
    picture: Image.Image, x: int, y: int, text: str, font: Font, ink: str = _IVORY, room: int = 0
) -> None:
    """At twice the font's size where that fits the `room`. `x` is the text's middle."""
    mask = lettering(text, font)
    if mask.width * 2 <= (room or picture.width):
        mask = mask.resize((mask.width * 2, mask.height * 2), Image.Resampling.NEAREST)
    else:
        y += mask.height // 2
    picture.paste(ink, (min(max(x - mask.width // 2, 0), picture.width - mask.width), y), mask)


def _header(picture: Image.Image, header: ScoreLine, names: tuple[str, str]) -> None:
    width, middle = picture.width, f"{header.score[0]}-{header.score[1]}{header.middle}"
    room = (width - len(middle) * 12 - 12) // 2
    for player, left in (Player.A, 0), (Player.B, width - room):
        active = header.active is player
        picture.paste(_GOLD if active else _SLATE, (left, 0, left + room, _BAND - 4))
        name = shortened(names[player], names[player.other], room // TEXT.width)
        _write(picture, left + room // 2, 4, name, TEXT, _NIGHT if active else _IVORY, room)
    _write(picture, width // 2, 4, middle, TEXT)


def _die(pen: ImageDraw.ImageDraw, left: int, top: int, side: int, face: int) -> None:
    box = left, top, left + side, top + side
    pen.rounded_rectangle(box, side // 7, fill=_IVORY if face else _SLATE)
    for across, down in PIPS[face]:
        x, y = left + side * (0.5 + across * 0.26), top + side * (0.5 + down * 0.26)
        pen.ellipse((x - side / 11, y - side / 11, x + side / 11, y + side / 11), fill=_NIGHT)


def _board(diagram: Diagram) -> Image.Image:
    """The mover's checkers are ivory, and marked points gold."""
    width, height, pitch = 13 * 16 + 4, 104, 16
    board = Image.new("RGB", (width, height), _WOOD)
    pen = ImageDraw.Draw(board)
    pen.rectangle((2, 2, width - 3, height - 3), fill=_FELT)
    bar = 2 + 6 * pitch
    pen.rectangle((bar, 0, bar + pitch, height), fill=_GOLD if BAR in diagram.marked else _WOOD)

    def pile(x: int, y: int, step: int, counts: tuple[int, int]) -> None:
        inks = ([_IVORY] * counts[0] + [_NIGHT] * counts[1])[:7]
        for index, ink in enumerate(inks):
            at = y + step * index * min(1, 4 / max(len(inks) - 1, 1))
            pen.ellipse((x - 6, at - 5, x + 6, at + 5), fill=ink, outline=_DIM)

    position = diagram.position
    for point in range(1, BAR):
        column = point - 1 if point <= 12 else 24 - point
        column += column >= 6
        x = 2 + pitch * (12 - column if diagram.home_on_right else column) + pitch // 2
        base, way = (height - 3, -1) if point <= 12 else (2, 1)
        ink = _GOLD if point in diagram.marked else ("#2f7a58", "#0f3d29")[point % 2]
        pen.polygon([(x - 8, base), (x + 8, base), (x, base + way * 49)], fill=ink)
        pile(
            x, base + way * 5, way * 9, (position.mover[point], position.opponent[opposite(point)])
        )
    pile(bar + 8, height // 2 - 8, -9, (position.mover[BAR], 0))
    pile(bar + 8, height // 2 + 8, 9, (0, position.opponent[BAR]))
    return board


def _title(picture: Image.Image, screen: Screen, band: int) -> None:
    """Beside a board there is no other room for the dice."""
    right, legal = picture.width, screen.text.startswith("Legal")
    ink = _RED if screen.alarm else _GREEN if legal else _SLATE
    picture.paste(ink, (0, band, right, band + _TITLE_BAND))
    for face in screen.dice[::-1] if screen.diagram else ():
        right -= _TITLE_BAND
        _die(ImageDraw.Draw(picture), right, band + 3, _TITLE_BAND - 7, face)
    title = fitted(screen.title, screen.names, right // (2 * TEXT.width))
    font = TITLE if len(title) * 2 * TITLE.width <= right else TEXT
    _write(picture, right // 2, band + _TITLE_BAND // 2 - font.height, title, font)


def draw_in_colour(screen: Screen, size: tuple[int, int]) -> Image.Image:
    picture, screen = Image.new("RGB", size, _NIGHT), in_our_letters(screen)
    width, middle = size[0], size[0] // 2
    band = _BAND if screen.header else 0
    top = band + _TITLE_BAND + 6
    if screen.header and screen.names:
        _header(picture, screen.header, screen.names)
    _title(picture, screen, band)
    footer = fitted(screen.footer, screen.names, width // SMALL.width)
    rows = [row for row in (screen.status, footer and ("", footer, "")) if row]
    bottom = size[1] - _ROW * max(len(rows), 1)
    lines = wrapped(screen.text, width // (2 * TEXT.width))
    following = screen.next_choices[: max((bottom - top) // _LINE - len(lines), 0)]
    room = bottom - top - _LINE * (len(lines) + len(following)) - 4
    figure = _board(screen.diagram) if screen.diagram else None
    if screen.link:
        figure = qr_code(screen.link, room).convert("RGB")
    if figure:
        if figure.height > room:
            figure = ImageOps.contain(figure, (width, room))
        picture.paste(figure, (middle - figure.width // 2, top))
        top += figure.height + 2
    elif screen.dice:
        side = min(max(room - 4, 24), 92)
        for face, left in zip(screen.dice, (middle - side - 6, middle + 6), strict=True):
            _die(ImageDraw.Draw(picture), left, top, side, face)
        top += side + 6
    else:
        top += max(room, 0) // 2
    for index, line in enumerate((*lines, *following)):
        line = fitted(line, screen.names, width // TEXT.width)
        ink = _IVORY if index < len(lines) else _DIM
        _write(picture, middle, top + _LINE * index, line, TEXT, ink)
    for index, row in enumerate(rows):
        for x, words in zip((0, middle, width), row, strict=True):
            _write(picture, x, bottom + _ROW * index, words, SMALL, _GOLD)
    return picture
