"""The live table: its devices, its page, and the loop around the service."""

from __future__ import annotations

import logging
import signal
import sys
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
from PIL import Image

from calibration.profile import Profile
from companion.box.devices import open_buttons, open_camera, open_display
from companion.box.display import saying_if_stopped
from companion.box.kept_terms import KeptTerms
from companion.box.listeners import Listener
from companion.box.recording import Recorder
from companion.box.recovery import open_archive
from companion.box.rollers import SeededRoller
from companion.box.service import Devices, Service
from companion.errors import BoardError, CompanionError, UseError
from companion.referee.dialogue.gestures import HOLD
from companion.screens.drawing import draw
from companion.screens.screen import Screen
from companion.settings import Settings
from companion.storage.archive import PROFILE, Archive
from companion.web.common.access import Access, stored_pin
from companion.web.common.server import Server
from companion.web.table.app import make_app
from companion.web.table.bridge import Bridge
from hardware.buttons import RemoteButtons
from hardware.feed import LiveFeed
from hardware.system import Supervisor

if TYPE_CHECKING:
    from companion.box.club_link import ClubLink

_LONGEST_SLEEP = 0.05
LOOPBACK, EVERYWHERE = "127.0.0.1:8080", "0.0.0.0:8080"
_log = logging.getLogger(__name__)


class Loop:
    def __init__(self) -> None:
        self.wake, self._supervisor = threading.Event(), Supervisor()
        self.bridge = Bridge(self.wake)
        cv2.setNumThreads(1)  # the pictures are small, and idle workers spin
        sys.setswitchinterval(0.0005)  # or the page could keep the loop 5 ms after each numpy call
        signal.signal(signal.SIGTERM, signal.default_int_handler)

    def wait(self) -> None:
        self._supervisor.alive()
        self.wake.wait(_LONGEST_SLEEP)
        self.wake.clear()

    def run(
        self, service: Service, server: Server | None, club_link: ClubLink | None = None
    ) -> None:
        while not service.stopped:
            service.link = server.link if server else ""
            service.poll(time.monotonic())
            if club_link:
                club_link.poll(time.monotonic())
            self.bridge.poll(service, time.monotonic())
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


def _open_page(run: Run, loop: Loop, buttons: RemoteButtons) -> Server | None:
    address = run.settings.web.listen or (EVERYWHERE if run.appliance else LOOPBACK)
    needed = run.settings.buttons.source == "web"
    if address == "off":
        if needed:
            raise UseError("the page's buttons need the page: give --listen an address")
        return None
    try:
        pin, made = stored_pin(run.folder / "pin")
        access = Access(pin, file=run.folder / "logins")
        app = make_app(loop.bridge, access, run.folder, buttons, loop.screen)
        server = Server(app, loop.bridge, address)
    except (CompanionError, OSError) as error:
        if needed:
            raise
        _log.warning("%s; the match goes on without the page", error)
        return None
    # Never into the system's log, which others may read.
    secret = pin if made and not run.appliance else f"in {run.folder / 'pin'}"
    print(f"The table's page is at {server.url}. The director's PIN is {secret}", file=sys.stderr)
    return server


def serve(run: Run, commentator: Listener) -> bool:
    """True if the players chose to shut down."""
    settings, loop = run.settings, Loop()
    profile = Profile.load(run.profile) if run.profile else _remembered_profile(run.folder)
    # Everything is already in the journal when a signal comes.
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        source = partial(open_camera, settings.camera)
        camera = stack.enter_context(LiveFeed(source, loop.wake, patient=run.appliance))
        real, signals = open_buttons(settings, stack, loop.wake)
        buttons = RemoteButtons(real, HOLD * 1.1, loop.wake)
        display = open_display(settings, sys.stderr if run.as_json else sys.stdout, run.appliance)
        stack.enter_context(saying_if_stopped(display))
        devices = Devices(camera, buttons, display, signals)
        archive = stack.enter_context(Archive(run.folder, settings.storage.pictures_mb * 1e6))
        if server := _open_page(run, loop, buttons):
            stack.enter_context(server)
        open_archive(archive, devices, loop.wait, loop.bridge.show)
        fills_the_window = not (display.wired or run.as_json) and sys.stdout.isatty()
        listeners: list[Listener] = [] if fills_the_window else [commentator]
        if run.record:
            history = archive.journal.history(archive.journal.latest())
            listeners.append(Recorder(run.record, KeptTerms(archive, settings), history, profile))
        now, club_link = time.monotonic(), None
        service = Service(devices, archive, settings, SeededRoller(), now, profile, listeners)
        if (club := settings.club.server or "off") != "off":
            from companion.box.club_connection import ClubConnection
            from companion.box.club_link import ClubLink

            link = stack.enter_context(ClubConnection(club, run.folder, loop.wake.set))
            club_link = ClubLink(service, archive.journal, link)
        loop.run(service, server, club_link)
        return True
    return False
