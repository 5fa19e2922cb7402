"""Keeping the display up to date, and resting it: OLEDs burn in."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image

from companion.screens.colour import draw_in_colour
from companion.screens.drawing import draw
from companion.screens.screen import Screen
from hardware.displays import Display

_REFRESH, _RETRY = 5.0, 1.0  # seconds
_NOT_RUNNING = Screen("Not running", "The match is saved.\nSafe to unplug")


def picture_for(display: Display, screen: Screen) -> Image.Image:
    return draw_in_colour(screen, display.colour_size) if display.colour_size else draw(screen)


@contextmanager
def saying_if_stopped(display: Display) -> Iterator[Display]:
    """After a signal or a crash, a wired display would go on asking for the next move."""
    try:
        yield display
    except BaseException:
        if display.wired:
            display.show(picture_for(display, _NOT_RUNNING))
        raise


class DisplayUpdater:
    """The display goes dark after `patience` seconds without a change; 0 means never."""

    def __init__(self, display: Display, patience: float, now: float) -> None:
        self._display, self._patience = display, patience
        self._screen: Screen | None = None
        self._picture: Image.Image | None = None
        self._active_at = self._due_at = now
        self.dark = False

    def wake(self, now: float) -> None:
        self._active_at = now

    def show(self, screen: Screen, now: float) -> None:
        changed = screen != self._screen
        if changed:
            self._screen, self._picture = screen, picture_for(self._display, screen)
            self.wake(now)
        assert self._picture is not None
        dark = self._display.wired and 0 < self._patience <= now - self._active_at
        # A wired display is sent its picture again and again: only an error shows that it was
        # unplugged, and has to be set up anew.
        if changed or dark != self.dark or (self._display.wired and now >= self._due_at):
            picture = Image.new(self._picture.mode, self._picture.size) if dark else self._picture
            self.dark = dark
            self._due_at = now + (_REFRESH if self._display.show(picture) else _RETRY)
