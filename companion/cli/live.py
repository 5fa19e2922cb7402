"""The live table: its devices, its page, and the loop around the service."""

from __future__ import annotations

import logging
import signal
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
from PIL import Image

from calibration.geometry import BoardError
from calibration.profile import Profile
from companion.cli.commentator import Commentator
from companion.cli.common import UseError, say
from companion.devices import open_buttons, open_camera, open_display
from companion.recording import Recorder
from companion.records.archive import PROFILE, Archive
from companion.recovery import open_archive
from companion.referee.gestures import HOLD
from companion.rollers import SeededRoller
from companion.screens.drawing import draw
from companion.screens.screen import Screen
from companion.service import Devices, Listener, Service
from companion.settings import Settings, make_settings
from companion.web.access import Access, new_pin, stored_pin
from companion.web.bridge import Bridge
from companion.web.server import Server, make_app
from hardware import DeviceError
from hardware.buttons import RemoteButtons
from hardware.displays import Oled
from hardware.feed import LiveFeed
from hardware.system import Supervisor

if TYPE_CHECKING:
    from companion.club.steward import Steward

_LONGEST_SLEEP = 0.05
LOOPBACK, EVERYWHERE = "127.0.0.1:8080", "0.0.0.0:8080"
_log = logging.getLogger(__name__)


class _Loop:
    def __init__(self) -> None:
        self.wake, self._supervisor = threading.Event(), Supervisor()
        self.bridge = Bridge(self.wake)
        cv2.setNumThreads(1)  # the pictures are small, and idle workers spin
        signal.signal(signal.SIGTERM, signal.default_int_handler)

    def wait(self) -> None:
        self._supervisor.alive()
        self.wake.wait(_LONGEST_SLEEP)
        self.wake.clear()

    def run(self, service: Service, server: Server | None, steward: Steward | None = None) -> None:
        while not service.stopped:
            service.link = server.link if server else ""
            service.poll(time.monotonic())
            if steward:
                steward.attend(time.monotonic())
            self.bridge.attend(service, time.monotonic())
            self.wait()

    def screen(self) -> Image.Image:
        return draw(self.bridge.screen or Screen("Starting"))


@dataclass(frozen=True)
class Run:
    """An appliance waits for missing devices, and serves its page to the network."""

    settings: Settings
    folder: Path
    profile: Path | None
    record: Path | None
    appliance: bool
    as_json: bool


def _remembered_profile(folder: Path) -> Profile | None:
    try:
        return Profile.load(folder / PROFILE) if (folder / PROFILE).exists() else None
    except BoardError as error:
        _log.warning("%s", error)  # the next start position replaces it
        return None


def _open_page(run: Run, loop: _Loop, buttons: RemoteButtons) -> Server | None:
    address = run.settings.web.listen or (EVERYWHERE if run.appliance else LOOPBACK)
    needed = run.settings.buttons.source == "web"
    if address == "off":
        if needed:
            raise UseError("the page's buttons need the page: give --listen an address")
        return None
    try:
        pin, made = stored_pin(run.folder / "pin")
        app = make_app(loop.bridge, Access(pin), run.folder, buttons, loop.screen)
        server = Server(app, loop.bridge, address)
    except (DeviceError, OSError, ValueError) as error:
        if needed:
            raise
        _log.warning("%s; the match goes on without the page", error)
        return None
    # Never into the system's log, which others may read.
    secret = pin if made and not run.appliance else f"in {run.folder / 'pin'}"
    print(f"The table's page is at {server.url}. The director's PIN is {secret}", file=sys.stderr)
    return server


def serve(run: Run) -> bool:
    """True if the players chose to shut down."""
    settings, loop = run.settings, _Loop()
    profile = Profile.load(run.profile) if run.profile else _remembered_profile(run.folder)
    # Everything is already in the journal when a signal comes.
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        source = partial(open_camera, settings.camera)
        camera = stack.enter_context(LiveFeed(source, loop.wake, patient=run.appliance))
        real, signals = open_buttons(settings, stack, loop.wake)
        buttons = RemoteButtons(real, HOLD * 1.1, loop.wake)
        display = open_display(settings, sys.stderr if run.as_json else sys.stdout, run.appliance)
        devices = Devices(camera, buttons, display, signals)
        archive = stack.enter_context(Archive(run.folder, settings.storage.pictures_mb * 1e6))
        open_archive(archive, devices, loop.wait)
        if server := _open_page(run, loop, buttons):
            stack.enter_context(server)
        fills_the_window = not (display.wired or run.as_json) and sys.stdout.isatty()
        listeners: list[Listener] = [] if fills_the_window else [Commentator(run.as_json)]
        if run.record:
            history = archive.journal.history(archive.journal.latest())
            listeners.append(Recorder(run.record, settings, history, profile))
        now, steward = time.monotonic(), None
        service = Service(devices, archive, settings, SeededRoller(), now, profile, listeners)
        if (club := settings.club.server or "off") != "off":
            from companion.club.link import Link
            from companion.club.steward import Steward

            link = stack.enter_context(Link(club, run.folder, loop.wake.set))
            steward = Steward(service, archive.journal, link)
        loop.run(service, server, steward)
        return True
    return False


def serve_virtual(listen: str | None, as_json: bool) -> None:
    """The real service on a drawn board, with the real display driver. Nothing is kept."""
    from companion.simulation.rig import OledBus
    from companion.simulation.virtual import VirtualBoard

    values = {
        "players": {"a": "Ann", "b": "Bob"},
        "match": {"length": 3},
        "display": {"saver_minutes": 0},
    }
    settings = make_settings(values, {"web.listen": listen})
    if settings.web.listen == "off":
        raise UseError("--web needs the page: give --listen an address")
    loop, board, bus, pin = _Loop(), VirtualBoard(), OledBus(), new_pin()
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        archive = stack.enter_context(Archive(folder))
        archive.open()
        camera = stack.enter_context(LiveFeed(lambda: board, loop.wake))
        buttons = RemoteButtons(None, HOLD * 1.1, loop.wake)
        devices = Devices(camera, buttons, Oled("ssd1306", lambda: bus))
        app = make_app(loop.bridge, Access(pin), folder, buttons, bus.picture, board)
        server = stack.enter_context(Server(app, loop.bridge, settings.web.listen or LOOPBACK))
        answer = {"event": "page", "url": server.url, "pin": pin}
        say(as_json, answer, f"Open {server.url}/#pin={pin} (Ctrl-C stops)")
        now, listeners = time.monotonic(), [Commentator(as_json)]
        loop.run(Service(devices, archive, settings, SeededRoller(), now, None, listeners), server)
