"""A virtual table to play on in the browser."""

from __future__ import annotations

import tempfile
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from companion.box.last_minute import LastMinute
from companion.box.listeners import Listener
from companion.box.rollers import SeededRoller
from companion.box.service import Devices, Service
from companion.errors import UseError
from companion.referee.dialogue.gestures import HOLD
from companion.settings import make_settings
from companion.simulation.rig import OledBus
from companion.simulation.virtual_board import VirtualBoard
from companion.storage.archive import Archive
from companion.web.common.listening import Announce
from companion.web.common.pin import new_pin
from companion.web.table.bridge import Bridge
from companion.web.table.messages import Hands, Site
from companion.web.table.serve import LOOPBACK, Loop
from hardware.buttons import RemoteButtons
from hardware.displays import Oled
from hardware.feed import LiveFeed


def serve_virtual(listen: str | None, commentator: Listener, announce: Announce) -> None:
    """The real service on a drawn board, with the real display driver. Nothing is kept."""

    values = {
        "players": {"a": "Ann", "b": "Bob"},
        "match": {"length": 3},
        "display": {"saver_minutes": 0},
    }
    settings = make_settings(values, {"web.listen": listen})
    if settings.web.listen == "off":
        raise UseError("--web needs the page: give --listen an address")
    loop, board, bus, pin = Loop(), VirtualBoard(), OledBus(), new_pin()
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        archive = stack.enter_context(Archive(folder))
        archive.open()
        camera = stack.enter_context(LiveFeed(lambda: board, loop.wake))
        buttons = RemoteButtons(None, HOLD * 1.1, loop.wake)
        devices = Devices(camera, buttons, Oled("ssd1306", lambda: bus))
        site, address = Site(folder, pin, None, virtual=True), settings.web.listen or LOOPBACK
        bridge = stack.enter_context(Bridge(site, address, Hands(buttons, board), loop.wake))
        url = bridge.listening.url
        announce({"event": "page", "url": url, "pin": pin}, f"Open {url}/#pin={pin} (Ctrl-C stops)")
        last_minute = stack.enter_context(closing(LastMinute(archive)))
        now, listeners = time.monotonic(), [last_minute, commentator]
        service = Service(devices, archive, settings, SeededRoller(), now, None, listeners)
        loop.run(service, last_minute, bridge)
