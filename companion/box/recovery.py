"""Opening the data folder at the table, where what is wrong with it is put to the players."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from companion.box.display import picture_for
from companion.box.service import Devices
from companion.errors import CutShortError, DamagedError, DiskFullError
from companion.referee.dialogue.gestures import Gestures
from companion.referee.inputs import Key, Press
from companion.screens.screen import Screen
from companion.storage.archive import Archive

_NO_ROOM = Screen(
    "DISK FULL", "Nothing is lost. Free some space, and the box will start", alarm=True
)
_TRY_AGAIN = 2  # seconds
_log = logging.getLogger(__name__)


@dataclass
class _Dialogue:
    devices: Devices
    wait: Callable[[], object]
    publish: Callable[[Screen], None]
    shown: Screen | None = None

    def show(self, screen: Screen) -> None:
        display = self.devices.display
        self.publish(screen)
        if screen != self.shown and display.show(picture_for(display, screen)):
            self.shown = screen
        self.wait()

    def ask(self, title: str, text: str, labels: list[str]) -> str:
        gestures, index = Gestures(), 0
        footer = "PLAY: choose  CUBE: next" if labels[1:] else "PLAY: choose"
        while True:
            self.show(Screen(title, f"{text}\n\n> {labels[index]}", footer, alarm=True))
            for edge in self.devices.buttons.edges():
                press = gestures.edge(*edge)
                if isinstance(press, Press) and press.key is Key.PLAY:
                    return labels[index]
                if isinstance(press, Press) and press.key is Key.CUBE:
                    index = (index + 1) % len(labels)

    def with_room(self, act: Callable[[], None]) -> None:
        while True:
            try:
                return act()
            except DiskFullError as error:
                if self.shown != _NO_ROOM:
                    _log.error("%s", error)
            until = time.monotonic() + _TRY_AGAIN
            while time.monotonic() < until:
                self.show(_NO_ROOM)
                self.devices.buttons.edges()  # or they would count once play has begun


def open_archive(
    archive: Archive,
    devices: Devices,
    wait: Callable[[], object],
    publish: Callable[[Screen], None] = lambda screen: None,
) -> None:
    """`publish` shows a screen on the page, whose buttons may be the only ones."""
    dialogue = _Dialogue(devices, wait, publish)
    try:
        dialogue.with_room(archive.open)
        return
    except CutShortError as error:
        _log.error("%s", error)
        dialogue.ask("Journal cut short", "Last moves are lost", ["Go on without them"])
        dialogue.with_room(archive.accept_loss)
        return
    except DamagedError as error:
        _log.error("%s; it has been set aside", error)
    ask = partial(dialogue.ask, "Journal damaged", "The file is set aside")
    chosen = ask(["Restore the backup"] * archive.has_backup + ["Start empty"])
    try:
        dialogue.with_room(partial(archive.recover, chosen != "Start empty"))
    except DamagedError as error:
        _log.error("%s", error)
        ask(["Bad backup: go empty"])
        dialogue.with_room(partial(archive.recover, from_backup=False))
