"""The live table: its devices, its page, and the loop around the service."""

from __future__ import annotations

import logging
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2

from calibration.profile import Profile
from companion.box.devices import open_buttons, open_camera, open_display
from companion.box.display import saying_if_stopped
from companion.box.kept_terms import KeptTerms
from companion.box.last_minute import LastMinute
from companion.box.listeners import Listener
from companion.box.match_dates import MatchDates
from companion.box.recorders import Recorder
from companion.box.recovery import open_archive
from companion.box.rollers import SeededRoller
from companion.box.service import Devices, Service
from companion.errors import BoardError, CompanionError, UseError
from companion.referee.dialogue.gestures import HOLD
from companion.settings import Settings
from companion.storage.archive import PROFILE, Archive
from companion.storage.wall_clock import WallClock
from companion.web.common.pin import stored_pin
from companion.web.table.bridge import Bridge
from companion.web.table.messages import Hands, Site
from hardware.buttons import RemoteButtons
from hardware.feed import LiveFeed
from hardware.supervisor import Supervisor

_LONGEST_SLEEP = 0.05
LOOPBACK, EVERYWHERE = "127.0.0.1:8080", "0.0.0.0:8080"
_log = logging.getLogger(__name__)


class Loop:
    def __init__(self) -> None:
        self.wake, self._supervisor = threading.Event(), Supervisor()
        cv2.setNumThreads(1)  # the pictures are small, and idle workers spin
        sys.setswitchinterval(0.0005)  # or an export could keep the loop 5 ms after each numpy call
        signal.signal(signal.SIGTERM, signal.default_int_handler)

    def wait(self) -> None:
        self._supervisor.alive()
        self.wake.wait(_LONGEST_SLEEP)
        self.wake.clear()

    def run(
        self,
        service: Service,
        last_minute: LastMinute,
        bridge: Bridge | None,
        *chores: Callable[[float], None],
    ) -> None:
        while not service.stopped:
            service.link = bridge.listening.link if bridge else ""
            service.poll(time.monotonic())
            last_minute.poll(service, time.monotonic())
            for chore in chores:
                chore(time.monotonic())
            if bridge:
                bridge.poll(service, last_minute, time.monotonic())
            self.wait()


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


def _open_page(run: Run, loop: Loop, buttons: RemoteButtons) -> Bridge | None:
    address = run.settings.web.listen or (EVERYWHERE if run.appliance else LOOPBACK)
    needed = run.settings.buttons.source == "web"
    if address == "off":
        if needed:
            raise UseError("the page's buttons need the page: give --listen an address")
        return None
    try:
        pin, made = stored_pin(run.folder / "pin")
        site = Site(run.folder, pin, run.folder / "logins")
        bridge = Bridge(site, address, Hands(buttons), loop.wake)
    except (CompanionError, OSError) as error:
        if needed:
            raise
        _log.warning("%s; the match goes on without the page", error)
        return None
    # Never into the system's log, which others may read.
    secret = pin if made and not run.appliance else f"in {run.folder / 'pin'}"
    where = bridge.listening.in_words
    print(f"The table's page is at {where}. The director's PIN is {secret}", file=sys.stderr)
    return bridge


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
        if bridge := _open_page(run, loop, buttons):
            stack.enter_context(bridge)
        open_archive(archive, devices, loop.wait, bridge.show if bridge else lambda screen: None)
        fills_the_window = not (display.wired or run.as_json) and sys.stdout.isatty()
        last_minute = stack.enter_context(closing(LastMinute(archive)))
        listeners: list[Listener] = (
            [last_minute] if fills_the_window else [last_minute, commentator]
        )
        if run.record:
            history = archive.journal.history(archive.journal.latest())
            listeners.append(Recorder(run.record, KeptTerms(archive, settings), history, profile))
        now = time.monotonic()
        service = Service(devices, archive, settings, SeededRoller(), now, profile, listeners)
        chores = [MatchDates(service, archive, WallClock(run.folder)).poll]
        if (club := settings.club.server or "off") != "off":
            from companion.box.club_connection import ClubConnection
            from companion.box.club_link import ClubLink

            link = stack.enter_context(ClubConnection(club, run.folder, loop.wake.set))
            chores.append(ClubLink(service, archive.journal, link).poll)
        loop.run(service, last_minute, bridge, *chores)
        return True
    return False
