"""Opening the data folder at the table, where a damaged journal is dealt with by the buttons."""

from __future__ import annotations

import logging
from collections.abc import Callable

from companion.box.display import picture_for
from companion.box.service import Devices
from companion.errors import DamagedError
from companion.referee.gestures import Gestures
from companion.referee.inputs import Key, Press
from companion.screens.screen import Screen
from companion.storage.archive import Archive

_log = logging.getLogger(__name__)


def open_archive(archive: Archive, devices: Devices, wait: Callable[[], object]) -> None:
    try:
        archive.open()
        return
    except DamagedError as error:
        _log.error("%s; it has been set aside", error)
    choices = (
        {"Restore the backup": True, "Start empty": False}
        if archive.has_backup
        else {"Start empty": False}
    )
    try:
        archive.recover(choices[_ask(list(choices), devices, wait)])
    except DamagedError as error:
        _log.error("the backup cannot be used either: %s", error)
        _ask(["Bad backup: go empty"], devices, wait)
        archive.recover(from_backup=False)


def _ask(labels: list[str], devices: Devices, wait: Callable[[], object]) -> str:
    gestures, index, shown = Gestures(), 0, None
    while True:
        screen = Screen(
            "Journal damaged",
            f"The file is set aside\n\n> {labels[index]}",
            "PLAY: choose  CUBE: next",
            alarm=True,
        )
        if screen != shown and devices.display.show(picture_for(devices.display, screen)):
            shown = screen
        wait()
        for edge in devices.buttons.edges():
            press = gestures.edge(*edge)
            if isinstance(press, Press) and press.key is Key.PLAY:
                return labels[index]
            if isinstance(press, Press) and press.key is Key.CUBE:
                index = (index + 1) % len(labels)
