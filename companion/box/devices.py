"""The real devices that the settings name."""

from __future__ import annotations

import shutil
import threading
from contextlib import ExitStack
from functools import partial
from typing import TextIO

from companion.referee.dialogue.gestures import BUTTONS, HOLD
from companion.settings import CameraSettings, Settings
from hardware.buttons import Buttons, GpioButtons, KeyboardButtons, gpio_errors
from hardware.cameras import CameraOptions, PictureSource, open_source
from hardware.child_camera import ChildCamera
from hardware.displays import Display, Lcd, Oled, Terminal, i2c_bus, spi_bus
from hardware.pi_camera import open_first_camera
from hardware.pins import header_pins
from hardware.signals import Signals

_KEYS = {"a": "play_a", "s": "cube_a", "l": "play_b", "k": "cube_b", " ": "pause"}
_CAPTION = "A: a PLAY, s CUBE   B: l PLAY, k CUBE   space PAUSE   capital: hold"


def open_camera(wanted: CameraSettings) -> PictureSource:
    width, _, height = wanted.size.partition("x")
    size = (int(width), int(height)) if height else None
    options = CameraOptions(size, wanted.focus, wanted.mains_hz, wanted.height_cm / 100)
    if wanted.source.lower() == "picamera2":
        return ChildCamera(partial(open_first_camera, options))
    return open_source(wanted.source, wanted.seconds_per_picture, options)


def open_buttons(
    settings: Settings, stack: ExitStack, wake: threading.Event
) -> tuple[Buttons | None, Signals | None]:
    """There are no buttons where the page's are the only ones."""
    if settings.buttons.source == "web":
        return None, None
    if settings.buttons.source == "keyboard":
        return stack.enter_context(KeyboardButtons(_KEYS, HOLD * 1.1)), None
    pins = settings.pins.model_dump()
    with gpio_errors():
        factory = header_pins()
    buttons = stack.enter_context(GpioButtons({n: pins[n] for n in BUTTONS}, wake, factory))
    lights = pins["light_a"], pins["light_b"]
    return buttons, stack.enter_context(Signals(lights, pins["buzzer"], factory))


def open_display(settings: Settings, terminal: TextIO, patient: bool = False) -> Display:
    """A patient display may be missing at first, and is set up when it appears."""
    wanted = settings.display
    if wanted.driver == "terminal":
        caption = _CAPTION if settings.buttons.source == "keyboard" else ""
        return Terminal(terminal, *shutil.get_terminal_size(), caption)
    if wanted.driver in ("st7789", "ili9341"):
        width = wanted.width or (240 if wanted.driver == "st7789" else 320)
        return Lcd(
            wanted.driver, partial(spi_bus, wanted.driver), width, wanted.upside_down, patient
        )
    bus = partial(i2c_bus, wanted.port, wanted.address)
    return Oled(wanted.driver, bus, wanted.upside_down, patient)
