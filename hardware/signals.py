"""Two lights and an active buzzer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from hardware.buttons import gpio_errors

if TYPE_CHECKING:
    from gpiozero import Factory


class Signals:
    def __init__(self, lights: Sequence[int], buzzer: int, factory: Factory | None = None) -> None:
        from gpiozero import LED, Buzzer

        with gpio_errors():
            self._lights = [LED(pin, pin_factory=factory) for pin in lights]
            self._buzzer = Buzzer(buzzer, pin_factory=factory)

    def light(self, which: int | None) -> None:
        for index, light in enumerate(self._lights):
            light.value = index == which

    def beep(self, times: int) -> None:
        self._buzzer.beep(on_time=0.12, off_time=0.08, n=times)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for device in *self._lights, self._buzzer:
            device.close()
