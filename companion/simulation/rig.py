"""The real service on mock pins, the real display driver on a bus of our own, and made-up time."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Self

import numpy as np
from gpiozero.pins.mock import MockFactory
from PIL import Image

from calibration.geometry import Array
from calibration.profile import Profile
from companion.records.archive import Archive
from companion.referee.gestures import BUTTONS, HOLD
from companion.referee.table import Table
from companion.rollers import Roller
from companion.service import Devices, Listener, Service
from companion.settings import Settings
from hardware.buttons import GpioButtons
from hardware.displays import SIZE, Oled
from hardware.feed import Frame
from hardware.signals import Signals

FRAME = 0.1  # seconds


class OledBus:
    """Stands where the I2C bus would, and keeps the last frame that an SSD1306 was sent."""

    def __init__(self) -> None:
        self.frame = bytes(SIZE[0] * SIZE[1] // 8)

    def command(self, *_: int) -> None:
        pass

    def data(self, data: Sequence[int]) -> None:
        self.frame = bytes(data)

    def cleanup(self) -> None:
        pass

    def picture(self) -> Image.Image:
        """Eight pages of 128 columns, each byte's lowest bit on top."""
        pages = np.frombuffer(self.frame, np.uint8).reshape(-1, 1, SIZE[0])
        return Image.fromarray(
            np.unpackbits(pages, axis=1, bitorder="little").reshape(SIZE[::-1]) > 0
        )


class Rig:
    """`picture` is what lies under the camera; None while the camera is dead."""

    def __init__(
        self,
        archive: Archive,
        settings: Settings,
        roller: Roller,
        profile: Profile | None = None,
        listeners: Sequence[Listener] = (),
        now: float = 0,
    ) -> None:
        self.now = now
        self.picture: Array | None = None
        self.bus, self.pins = OledBus(), MockFactory()
        self._frame: Frame | None = None
        self._numbers = pins = settings.pins.model_dump()
        self._stack = ExitStack()
        buttons = GpioButtons(
            {name: pins[name] for name in BUTTONS}, None, self.pins, lambda: self.now
        )
        signals = Signals([pins["light_a"], pins["light_b"]], pins["buzzer"], self.pins)
        devices = Devices(
            self,
            self._stack.enter_context(buttons),
            Oled("ssd1306", lambda: self.bus),
            self._stack.enter_context(signals),
        )
        self.service = Service(devices, archive, settings, roller, self.now, profile, listeners)
        self.service.poll(self.now)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()
        self.pins.reset()

    @property
    def table(self) -> Table:
        return self.service.table

    def latest(self) -> Frame | None:
        return self._frame

    def advance(self, seconds: float) -> None:
        """Let time pass, with a frame at the end of it."""
        self.now += seconds
        if self.picture is not None:
            self._frame = Frame(self.picture, self.now)
        self.service.poll(self.now)

    def wait(self, seconds: float) -> None:
        for _ in range(round(seconds / FRAME)):
            self.advance(FRAME)

    def set_button(self, button: str, down: bool) -> None:
        pin = self.pins.pin(self._numbers[button])
        (pin.drive_low if down else pin.drive_high)()

    def press(self, *buttons: str, held: bool = False) -> None:
        """One button, or several at once."""
        for button in buttons:
            self.set_button(button, down=True)
        self.advance(HOLD + FRAME if held else FRAME)
        for button in buttons:
            self.set_button(button, down=False)
        self.advance(FRAME)
