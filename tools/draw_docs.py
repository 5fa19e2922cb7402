"""Draw the manual's pictures into docs/: `python -m tools.draw_docs [screens] [pages] [boards]`.

Those of the table's page are what its tests look at, in Chromium.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

import cv2
from PIL import Image, ImageOps

from companion.referee.inputs import Key, Press
from companion.referee.match.terms import TimeControl
from companion.rules import START, Position
from companion.rules.match import Player, Rules
from companion.rules.plays import moved
from companion.screens.drawing import draw
from companion.screens.screen import Screen, describe
from companion.simulation.matches import PI_CAMERA, demo_scene
from companion.vision.overlay import draw_overlay
from companion.vision.pictures import save_picture
from companion.vision.reader import BoardReader
from tests.support.desk import Desk
from tests.support.frames import DrawnBoard

DOCS = Path(__file__).parents[1] / "docs"
_PAGES = {
    "page": ("virtual", "dispute", "corners"),
    "virtual": ("to-roll", "virtual", "real-dice"),
    "new-match": ("new-match", "form-errors"),
    "dispute": ("dispute", "rewind"),
    "camera": ("corners", "refused", "dead"),
    "tv": ("tv",),
    "stream": ("stream",),
    "first-start": ("first-cut-off", "first-buttons", "first-throws"),
}


def _save_strip(name: str, screens: list[Screen]) -> None:
    strip = Image.new("L", (138 * len(screens) - 4, 70), 255)
    for index, screen in enumerate(screens):
        strip.paste(ImageOps.expand(draw(screen), 3), (138 * index, 0))
    strip = strip.resize((strip.width * 2, strip.height * 2), Image.Resampling.NEAREST)
    strip.save(DOCS / f"{name}.png", optimize=True)


def _a_turn() -> list[Screen]:
    desk, back = Desk(faces=[6, 4]), moved(START, 24, 20)[0]
    desk.open_game()
    screens = [describe(desk.table)]
    for start, end in (8, 3), (13, 7):
        desk.move(moved(back, start, end)[0])
        screens.append(describe(desk.table))
    assert desk.table.waiting_for is Player.B
    return screens


def _with_a_clock() -> list[Screen]:
    names = "Christopher Lee", "王芳"
    desk = Desk(Rules(7), faces=[5, 3], names=names, time_control=TimeControl(12, 840))
    desk.open_game()
    screens = [describe(desk.table)]
    desk.move(moved(moved(START, 24, 19)[0], 13, 10)[0])
    screens.append(describe(desk.table))
    desk.move(moved(moved(START, 8, 3)[0], 6, 3)[0])
    desk.cube(Player.B, times=2)
    desk.wait(20)
    return [*screens, describe(desk.table)]


def _the_menu() -> list[Screen]:
    desk = Desk()
    desk.tell(Press(Key.CUBE, Player.A, held=True))
    screens = [describe(desk.table)]
    for labels in ["Name A: A"], ["Spell a new name", "F G H I J", "J", "K L M N O", "o"]:
        for label in labels:
            desk.choose(label)
        screens.append(describe(desk.table))
    return screens


def screens() -> None:
    for name, drawn in ("display", _a_turn), ("screens", _with_a_clock), ("menu", _the_menu):
        _save_strip(name, drawn())


def pages() -> None:
    with tempfile.TemporaryDirectory() as folder:
        names = "table_pages", "first_start_page", "spectators_pages"
        tests = [sys.executable, "-m", "pytest", "-q", *(f"tests/web/test_{n}.py" for n in names)]
        subprocess.run(tests, cwd=DOCS.parent, env=os.environ | {"SCREENSHOTS": folder}, check=True)
        for name, shown in _PAGES.items():
            shots = [Image.open(Path(folder) / f"{one}.png") for one in shown]
            height = min(720, *(shot.height for shot in shots))
            shots = [ImageOps.contain(shot, (9999, height)) for shot in shots]
            strip = Image.new("RGB", (sum(shot.width + 12 for shot in shots) - 12, height), "white")
            for index, shot in enumerate(shots):
                strip.paste(shot, (sum(left.width + 12 for left in shots[:index]), 0))
            strip.quantize(method=Image.Quantize.FASTOCTREE).save(DOCS / f"{name}.png")


def boards() -> None:
    board = DrawnBoard(demo_scene(Random(1), PI_CAMERA))
    for name, position in ("start", START), ("moved", moved(moved(START, 8, 5)[0], 6, 5)[0]):
        path = DOCS.parent / "companion/box/samples" / f"{name}.jpg"  # which `doctor` times
        cv2.imwrite(str(path), board.picture(position), [cv2.IMWRITE_JPEG_QUALITY, 60])
    position = Position.of(
        {25: 1, 20: 2, 13: 3, 8: 3, 6: 4, 5: 2}, {24: 2, 13: 4, 7: 2, 6: 5, 4: 2}
    )
    picture = DrawnBoard().picture(position)
    overlay = draw_overlay(picture, BoardReader.for_picture(picture).read(picture))
    save_picture(DOCS / "read.jpg", overlay[20:700, 200:1080])


if __name__ == "__main__":
    for part in screens, pages, boards:
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
