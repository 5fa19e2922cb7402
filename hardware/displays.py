"""Displays: an OLED or a colour LCD through luma, or the terminal."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Protocol, TextIO

from PIL import Image

from companion.errors import DeviceError
from hardware.buttons import gpio_errors
from hardware.pins import header_pins

SIZE = (128, 64)
_SPI_DEVICE = Path("/dev/spidev0.0")
_DC, _RESET = 24, 25
_CLOCK_IDLES_HIGH, _NO_OPERATION = (
    3,
    0,
)  # SPI's mode, which an ST7789 with no CS pin needs; a command
_log = logging.getLogger(__name__)


class Display(Protocol):
    """Without a `colour_size` it takes one-bit pictures of SIZE.

    One that `answers` can be told from no display at all. A wired one keeps its last picture.
    """

    colour_size: tuple[int, int] | None = None
    wired: bool = False
    answers: bool = False

    def show(self, picture: Image.Image) -> bool:
        """False if it could not be shown, and should be offered again."""


def i2c_bus(port: int, address: int) -> Any:
    from luma.core.interface.serial import i2c

    return i2c(port=port, address=address)


class _ControlPins:
    """What luma asks of RPi.GPIO, which would guess the chip's number and not look for it."""

    LOW, HIGH, OUT = 0, 1, None

    def __init__(self) -> None:
        self._pins: dict[int, Any] = {}

    def setup(self, pin: int, _direction: None) -> None:
        from gpiozero import OutputDevice

        if pin not in self._pins:
            with gpio_errors():
                self._pins[pin] = OutputDevice(pin, pin_factory=header_pins())

    def output(self, pin: int, level: int) -> None:
        self._pins[pin].value = level


_control_pins = cache(_ControlPins)


def spi_bus(driver: str) -> Any:
    from luma.core.interface.serial import spi

    _SPI_DEVICE.stat()  # before any pin is taken
    pins, mode = _control_pins(), _CLOCK_IDLES_HIGH if driver == "st7789" else None
    bus = spi(gpio=pins, gpio_DC=_DC, gpio_RST=None, bus_speed_hz=32_000_000, spi_mode=mode)
    # The clock first rises to its idle level with a transfer. A display with no CS pin counts
    # that edge as a bit, so the reset has to come after it.
    pins.setup(_RESET, pins.OUT)
    bus.command(_NO_OPERATION)
    for level, seconds in (pins.LOW, 0.001), (pins.HIGH, 0.15):
        pins.output(_RESET, level)
        time.sleep(seconds)
    return bus


def _forgo_exit_handlers() -> None:
    """luma registers one for each driver, with no way to take it back. It would keep every failed
    attempt in memory, and blank the last picture."""
    from luma.core import device

    vars(device)["atexit"] = SimpleNamespace(register=lambda handler: None)


class _Luma(Display):
    """`open_bus` gives luma's serial interface. After an error the display is set up anew."""

    wired = True

    def __init__(
        self, driver: Callable[[Any], Any], open_bus: Callable[[], Any], absent: str, patient: bool
    ) -> None:
        from luma.core.error import Error

        _forgo_exit_handlers()
        self._errors = (OSError, Error, ImportError, DeviceError)  # luma's are not OSErrors
        self._driver, self._open_bus = driver, open_bus
        self._bus: Any = None
        self._device: Any = None
        try:
            self._connect()
        except self._errors as error:
            if not patient:
                raise DeviceError(absent.format(error)) from error
            _log.warning(absent.format(error))

    def _connect(self) -> None:
        self._bus = self._bus or self._open_bus()
        self._device = self._device or self._driver(self._bus)

    def show(self, picture: Image.Image) -> bool:
        try:
            self._connect()
            self._device.display(picture)
        except self._errors as error:
            if self._device:
                _log.warning("the display has failed: %s", error)
            self._device = None
        return self._device is not None


_ABSENT = "no %s display ({}): switch %s on and check the wires, or use --display terminal"


class Oled(_Luma):
    answers = True

    def __init__(
        self,
        name: str,
        open_bus: Callable[[], Any],
        upside_down: bool = False,
        patient: bool = False,
    ) -> None:
        from luma.oled import device

        driver = partial(
            getattr(device, name), width=SIZE[0], height=SIZE[1], rotate=2 * upside_down
        )
        super().__init__(driver, open_bus, _ABSENT % (name, "I2C"), patient)


class Lcd(_Luma):
    """Its backlight is wired to 3.3 V. SPI only sends, so a missing one goes unnoticed."""

    def __init__(
        self,
        name: str,
        open_bus: Callable[[], Any],
        width: int,
        upside_down: bool = False,
        patient: bool = False,
    ) -> None:
        from luma.lcd import device

        self.colour_size = width, 240
        shape = {"width": width, "height": 240, "rotate": 2 * upside_down}
        driver = partial(getattr(device, name), **shape, backlight=lambda on: None)
        super().__init__(driver, open_bus, _ABSENT % (name, "SPI"), patient)


class Terminal(Display):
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
