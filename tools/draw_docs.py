"""Draw the README's pictures into docs/: `python -m tools.draw_docs`."""

from __future__ import annotations

from pathlib import Path
from random import Random

import cv2
from PIL import Image, ImageOps

from companion.rules import START, Position
from companion.rules.match import Player
from companion.rules.plays import moved
from companion.screens.drawing import draw
from companion.screens.screen import describe
from companion.simulation.matches import PI_CAMERA, demo_scene
from companion.vision.overlay import draw_overlay
from companion.vision.pictures import save_picture
from companion.vision.reader import BoardReader
from tests.support.desk import Desk
from tests.support.frames import DrawnBoard

DOCS = Path(__file__).parents[1] / "docs"


def _displays() -> Image.Image:
    desk, back = Desk(faces=[6, 4]), moved(START, 24, 20)[0]
    desk.open_game()
    screens = [describe(desk.table)]
    for start, end in (8, 3), (13, 7):
        desk.move(moved(back, start, end)[0])
        screens.append(describe(desk.table))
    assert desk.table.waiting_for is Player.B
    strip = Image.new("L", (138 * 3 - 4, 70), 255)
    for index, screen in enumerate(screens):
        strip.paste(ImageOps.expand(draw(screen), 3), (138 * index, 0))
    return strip.resize((strip.width * 2, strip.height * 2), Image.Resampling.NEAREST)


if __name__ == "__main__":
    board = DrawnBoard(demo_scene(Random(1), PI_CAMERA))
    for name, position in ("start", START), ("moved", moved(moved(START, 8, 5)[0], 6, 5)[0]):
        path = DOCS.parent / "companion/box/samples" / f"{name}.jpg"  # which `doctor` times
        cv2.imwrite(str(path), board.picture(position), [cv2.IMWRITE_JPEG_QUALITY, 60])
    _displays().save(DOCS / "display.png", optimize=True)
    position = Position.of(
        {25: 1, 20: 2, 13: 3, 8: 3, 6: 4, 5: 2}, {24: 2, 13: 4, 7: 2, 6: 5, 4: 2}
    )
    picture = DrawnBoard().picture(position)
    overlay = draw_overlay(picture, BoardReader.for_picture(picture).read(picture))
    save_picture(DOCS / "read.jpg", overlay[20:700, 200:1080])
