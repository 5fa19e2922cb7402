"""Checking each part of the box, and saying what to fix."""

from __future__ import annotations

import platform
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from statistics import median

import cv2
import numpy as np
from PIL import Image, ImageDraw

from calibration.geometry import Array
from companion.box.devices import open_buttons, open_camera, open_display
from companion.box.display import picture_for
from companion.errors import BoardError, DeviceError, StorageError
from companion.matchfiles.analysis.gnubg import find_gnubg
from companion.referee.dialogue.gestures import BUTTONS
from companion.referee.following.one_turn import decode_turn
from companion.referee.reading import Seating
from companion.rules import START, Roll
from companion.screens.screen import Screen
from companion.settings import Settings
from companion.storage.archive import Archive, has_held_matches
from companion.storage.lookup import open_journal
from companion.vision.calibrate import calibrate, light_problem, view_problem, why_no_board
from companion.vision.pictures import load_picture
from companion.vision.reader import BoardReader
from hardware.cameras import Webcam
from hardware.displays import Display
from hardware.webcam_modes import sizes_of

_SAMPLES = Path(__file__).with_name("samples")
_LEAST_FREE, _SLOWEST_VERDICT = 200e6, 1.0


@dataclass(frozen=True)
class Check:
    """`ok` is None for a part that could not be checked."""

    part: str
    ok: bool | None
    message: str


def examine(
    settings: Settings,
    folder: Path,
    button_wait: float,
    ask: Callable[[str], None],
    keep: Callable[[Array], None] = lambda picture: None,
) -> Iterator[Check]:
    """`keep` is given the camera's picture."""
    yield _versions()
    try:
        with Archive(folder):
            yield _disk(folder)
            yield from _sight(settings, keep)
            yield _display(settings)
            yield from _buttons(settings, button_wait, ask)
    except StorageError:
        stop = "it is running, and holds the devices: `sudo systemctl stop backgammon-companion`"
        yield Check("service", False, stop)
    except OSError as error:
        yield Check("disk", False, f"{folder} cannot be written: {error.strerror}")
    yield _speed()


def _versions() -> Check:
    found = (
        f"companion {version('backgammon-companion')}, Python {platform.python_version()}, "
        f"OpenCV {cv2.__version__}, numpy {np.__version__}, "
        f"ONNX Runtime {version('onnxruntime')}, "
        f"{'with' if find_gnubg() else 'without'} GNU Backgammon for analysis"
    )
    recent = tuple(map(int, cv2.__version__.split(".")[:2])) >= (4, 11)
    return Check("versions", recent, found if recent else f"{found}: install OpenCV 4.11 or later")


def _disk(folder: Path) -> Check:
    try:
        if has_held_matches(folder):
            with open_journal(folder) as journal:
                journal.check()
    except StorageError as error:
        return Check("disk", False, str(error))
    free = shutil.disk_usage(folder).free
    advice = "" if free >= _LEAST_FREE else ": delete something, or lower pictures_mb"
    return Check("disk", not advice, f"{free / 1e6:,.0f} MB free in {folder}{advice}")


def _sight(settings: Settings, keep: Callable[[Array], None]) -> Iterator[Check]:
    try:
        with closing(open_camera(settings.camera)) as camera:
            for _ in range(10):  # exposure takes a second to settle
                picture = camera.capture()
            details = _webcam_details(camera) if isinstance(camera, Webcam) else ""
    except DeviceError as error:
        yield Check("camera", False, str(error))
        yield from (Check(part, None, "needs the camera") for part in ("view", "light"))
        return
    yield Check("camera", True, "{}x{} pixels".format(*picture.shape[1::-1]) + details)
    keep(picture)
    yield from _view(picture)


def _webcam_details(camera: Webcam) -> str:
    mode, focus = camera.mode, "fixed" if camera.focus is None else camera.focus
    rate = f"{mode.format} at {mode.rate:g} a second"
    return f", {rate}, focus {focus}; its sizes include {sizes_of(camera.modes)}"


def _view(picture: Array) -> Iterator[Check]:
    try:
        seen = BoardReader.for_picture(picture).read(picture)
    except BoardError:
        yield Check("view", False, why_no_board(picture))
        yield Check("light", None, "needs a view of the board")
        return
    problem, light = view_problem(seen, (picture.shape[1], picture.shape[0])), light_problem(seen)
    counted = "{} light and {} dark checkers".format(*seen.counts().sum(axis=0))
    yield Check(
        "view", not problem, problem or f"{seen.lattice.pitch:.0f} pixels a point; {counted}"
    )
    yield Check("light", not light, light or "bright enough, with no glare")


def _display(settings: Settings) -> Check:
    if settings.display.driver == "terminal":
        return Check("display", None, "the terminal is the display")
    try:
        display = open_display(settings, sys.stderr)
    except DeviceError as error:
        return Check("display", False, str(error))
    if not display.show(_test_picture(display)):
        return Check("display", False, "it fails: check the wires")
    if display.answers:
        return Check("display", True, "it answers, and should show 6-5 inside a frame")
    return Check(
        "display",
        None,
        "an SPI display cannot be detected: it should show red, green and blue bars, "
        "from left to right, inside a white frame",
    )


def _test_picture(display: Display) -> Image.Image:
    """The frame shows a wrong size or driver, and the bars a wrong order of colours."""
    if display.colour_size:
        picture = Image.new("RGB", display.colour_size)
        third = picture.width // 3
        for index, colour in enumerate(("red", "lime", "blue")):
            picture.paste(colour, (index * third, 0, picture.width, picture.height))
    else:
        picture = picture_for(display, Screen(" Doctor", "Press each button", dice=(6, 5)))
    edge = 0, 0, picture.width - 1, picture.height - 1
    ImageDraw.Draw(picture).rectangle(edge, outline="white", width=picture.height // 64)
    return picture


def _buttons(settings: Settings, wait: float, ask: Callable[[str], None]) -> Iterator[Check]:
    if settings.buttons.source != "gpio":
        yield Check("buttons", None, f"they are on the {settings.buttons.source}")
        return
    with ExitStack() as stack:
        try:
            buttons, signals = open_buttons(settings, stack, threading.Event())
        except DeviceError as error:
            yield Check("buttons", False, str(error))
            return
        assert buttons and signals
        ask(f"Press each of the five buttons within {wait:g} s. Each beeps, and lights its side.")
        down: dict[str, bool] = {}
        deadline = time.monotonic() + wait
        while time.monotonic() < deadline and [*down.values()] != [False] * len(BUTTONS):
            for edge in buttons.edges():
                down[edge.button] = edge.down
                signals.light(BUTTONS[edge.button][1])
                signals.beep(1)
            time.sleep(0.02)
    pins = settings.pins.model_dump()
    for name in BUTTONS:
        message = {
            False: "works",
            True: f"stuck down, or GPIO {pins[name]} is shorted to ground",
            None: f"no press seen: wire it from GPIO {pins[name]} to ground",
        }[down.get(name)]
        yield Check(name, down.get(name) is False, message)


def _speed() -> Check:
    """On two drawn pictures of the Pi camera's size, before and after an opening 3-1."""
    start, moved = (load_picture(_SAMPLES / name) for name in ("start.jpg", "moved.jpg"))
    profile, times = calibrate(start), []
    reader = BoardReader.for_picture(start, profile=profile)
    for _ in range(5):
        earlier, began = reader.glance(start), time.perf_counter()
        reading = reader.glance(moved).compared_with(earlier)
        decode_turn(START, Roll(3, 1), earlier.reading, reading, Seating(profile.light_home_corner))
        times.append(time.perf_counter() - began)
    taken = median(times)
    advice = "" if taken < _SLOWEST_VERDICT else ": check the power supply and the cooling"
    return Check("speed", not advice, f"{taken * 1000:.0f} ms from a frame to the verdict{advice}")
