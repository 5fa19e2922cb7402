"""The real service on mock pins, the real display driver on a bus of our own, and made-up time."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Self

import numpy as np
from gpiozero.pins.mock import MockFactory
from PIL import Image

from companion.box.service import Devices
from companion.offline.scripted_box import ScriptedBox
from companion.referee.dialogue.gestures import BUTTONS
from companion.settings import Settings
from hardware.buttons import GpioButtons
from hardware.displays import SIZE, Oled
from hardware.signals import Signals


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


class Rig(ScriptedBox):
    def _devices(self, settings: Settings) -> Devices:
        self.bus, self.pins = OledBus(), MockFactory()
        self._numbers = pins = settings.pins.model_dump()
        self._stack = stack = ExitStack()
        buttons = GpioButtons({n: pins[n] for n in BUTTONS}, None, self.pins, lambda: self.now)
        signals = Signals([pins["light_a"], pins["light_b"]], pins["buzzer"], self.pins)
        display = Oled("ssd1306", lambda: self.bus)
        return Devices(self, stack.enter_context(buttons), display, stack.enter_context(signals))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()
        self.pins.reset()

    def set_button(self, button: str, down: bool) -> None:
        pin = self.pins.pin(self._numbers[button])
        (pin.drive_low if down else pin.drive_high)()
