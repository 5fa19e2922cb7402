"""Displays for a one-bit picture of 128 x 64: an OLED through luma, or the terminal."""

from __future__ import annotations

import logging
from collections.abc import Callable
from typing import Any, Protocol, TextIO

from PIL import Image

from hardware import DeviceError

SIZE = (128, 64)
_log = logging.getLogger(__name__)


class Display(Protocol):
    def show(self, picture: Image.Image) -> bool:
        """False if it could not be shown, and should be offered again."""


def i2c_bus(port: int, address: int) -> Any:
    from luma.core.interface.serial import i2c

    return i2c(port=port, address=address)


class Oled:
    """`open_bus` gives luma's serial interface. After an error the display is set up anew."""

    def __init__(self, driver: str, open_bus: Callable[[], Any], upside_down: bool = False) -> None:
        from luma.core.error import Error
        from luma.oled import device

        self._errors = (OSError, Error)  # luma's errors are not OSErrors
        self._driver, self._open_bus, self._turns = (
            getattr(device, driver),
            open_bus,
            2 * upside_down,
        )
        self._bus: Any = None
        try:
            self._device = self._connect()
        except self._errors as error:
            raise DeviceError(
                f"no {driver} display ({error}): switch I2C on and check the wires, "
                "or use --display terminal"
            ) from error

    def _connect(self) -> Any:
        self._bus = self._bus or self._open_bus()
        return self._driver(self._bus, width=SIZE[0], height=SIZE[1], rotate=self._turns)

    def show(self, picture: Image.Image) -> bool:
        try:
            self._device = self._device or self._connect()
            self._device.display(picture)
        except self._errors as error:
            if self._device:
                _log.warning("the display has failed: %s", error)
            self._device = None
        return self._device is not None


class Terminal:
    """Two rows of pixels to a line of text, or braille dots where the window is small."""

    def __init__(self, stream: TextIO, columns: int, lines: int, caption: str = "") -> None:
        self._stream, self._caption = stream, caption
        self._roomy = columns >= SIZE[0] and lines >= SIZE[1] // 2 + 2

    def show(self, picture: Image.Image) -> bool:
        lit = picture.convert("L").tobytes()

        def dots(x: int, y: int, offsets: list[tuple[int, int]]) -> int:
            return sum(
                bool(lit[(y + dy) * SIZE[0] + x + dx]) << n for n, (dx, dy) in enumerate(offsets)
            )

        if self._roomy:
            rows = [
                "".join(" ▀▄█"[dots(x, y, [(0, 0), (0, 1)])] for x in range(SIZE[0]))
                for y in range(0, SIZE[1], 2)
            ]
        else:
            cell = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]
            rows = [
                "".join(chr(0x2800 + dots(x, y, cell)) for x in range(0, SIZE[0], 2))
                for y in range(0, SIZE[1], 4)
            ]
        clear = "\x1b[H\x1b[J" if self._stream.isatty() else ""
        print(clear + "\n".join([*rows, self._caption]), file=self._stream, flush=True)
        return True
