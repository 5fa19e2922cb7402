"""The Pi's GPIO chip, whose number differs between kernels."""

from __future__ import annotations

import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gpiozero import Factory

_LABELS = "pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835"


def header_chip(devices: Path = Path("/dev")) -> int | None:
    """The number of the chip behind the 40-pin header, found by its label."""
    try:
        import lgpio
    except ImportError:
        return None
    for path in sorted(devices.glob("gpiochip[0-9]*")):
        number = int(path.name.removeprefix("gpiochip"))
        with suppress(lgpio.error):
            handle = lgpio.gpiochip_open(number)
            label = lgpio.gpio_get_chip_info(handle)[3]
            lgpio.gpiochip_close(handle)
            if label in _LABELS:
                return number
    return None


@cache
def header_pins() -> Factory | None:
    """None leaves the choice to gpiozero."""
    if "GPIOZERO_PIN_FACTORY" in os.environ or (chip := header_chip()) is None:
        return None
    from gpiozero.pins.lgpio import LGPIOFactory

    return LGPIOFactory(chip)
