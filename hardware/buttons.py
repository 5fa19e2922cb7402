"""Buttons on GPIO pins or on the keyboard. They report edges; what those mean is not known here."""

from __future__ import annotations

import os
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, NamedTuple, Protocol, Self

from companion.errors import DeviceError

if TYPE_CHECKING:
    from gpiozero import Button, Factory


class Edge(NamedTuple):
    button: str
    down: bool
    at: float


class Buttons(Protocol):
    def edges(self) -> list[Edge]: ...


@contextmanager
def gpio_errors() -> Iterator[None]:
    from gpiozero import BadPinFactory, GPIOZeroError

    try:
        with warnings.catch_warnings(action="ignore"):  # one for each pin library that is absent
            yield
    except BadPinFactory as error:
        raise DeviceError(
            "no GPIO pins: on a Pi, `sudo apt install python3-lgpio`; "
            "elsewhere use --buttons keyboard"
        ) from error
    except Exception as error:  # lgpio's own errors have no narrower base
        kind = "are set wrongly" if isinstance(error, GPIOZeroError) else "cannot be claimed"
        raise DeviceError(f"the GPIO pins {kind}: {error}") from error


class GpioButtons:
    """Buttons wired from BCM pins to ground."""

    def __init__(
        self,
        pins: Mapping[str, int],
        wake: threading.Event | None = None,
        factory: Factory | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        from gpiozero import Button

        self._queue: deque[Edge] = deque()
        self._wake, self._clock = wake or threading.Event(), clock
        self._buttons: list[Button] = []  # an unreferenced Button goes silent
        with gpio_errors():
            for name, pin in pins.items():
                button = Button(pin, bounce_time=0.02, pin_factory=factory)
                button.when_pressed = self._reporter(name, down=True)
                button.when_released = self._reporter(name, down=False)
                self._buttons.append(button)
                if button.is_pressed:
                    self._reporter(name, down=True)()

    def _reporter(self, name: str, down: bool) -> Callable[[], None]:
        def report() -> None:  # an exception here would end all of lgpio's callbacks
            self._queue.append(Edge(name, down, self._clock()))
            self._wake.set()

        return report

    def edges(self) -> list[Edge]:
        return [self._queue.popleft() for _ in range(len(self._queue))]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for button in self._buttons:
            button.close()


class KeyboardButtons:
    """A key is a short press, and its capital a long one. Standard input may be a pipe."""

    def __init__(self, keys: Mapping[str, str], long_press: float) -> None:
        import blessed

        self._keys, self._long_press = keys, long_press
        self._typed: deque[bytes] = deque()
        self._terminal = ExitStack()
        screen = sys.stdout if sys.stdout.isatty() else sys.stderr
        self._terminal.enter_context(blessed.Terminal(stream=screen, force_styling=None).cbreak())
        threading.Thread(target=self._read, args=[sys.stdin.fileno()], daemon=True).start()

    def _read(self, source: int) -> None:
        while key := os.read(source, 1):
            self._typed.append(key)

    def edges(self) -> list[Edge]:
        if not self._typed:
            return []
        key, now = self._typed.popleft().decode(errors="ignore"), time.monotonic()
        if key.lower() not in self._keys:
            return []
        button, length = self._keys[key.lower()], self._long_press * key.isupper()
        return [Edge(button, True, now - length), Edge(button, False, now)]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._terminal.close()


class RemoteButtons:
    """Presses that come from another thread, besides those of any real buttons."""

    def __init__(self, real: Buttons | None, long_press: float, wake: threading.Event) -> None:
        self._real, self._long_press, self._wake = real, long_press, wake
        self._queue: deque[list[Edge]] = deque()

    def press(self, buttons: Sequence[str], held: bool) -> None:
        now = time.monotonic()
        downs = [Edge(button, True, now - self._long_press * held) for button in buttons]
        self._queue.append(downs + [Edge(button, False, now) for button in buttons])
        self._wake.set()

    def edges(self) -> list[Edge]:
        pressed = [edge for _ in range(len(self._queue)) for edge in self._queue.popleft()]
        return (self._real.edges() if self._real else []) + pressed
