"""`companion run`: the real devices, and the loop around the service."""

from __future__ import annotations

import logging
import shutil
import signal
import sys
import threading
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import cv2

from calibration.geometry import BoardError
from calibration.profile import Profile
from companion.cli.commentator import Commentator
from companion.recording import Recorder
from companion.records.archive import PROFILE, Archive
from companion.recovery import open_archive
from companion.referee.gestures import BUTTONS, HOLD
from companion.rollers import SeededRoller
from companion.service import Devices, Listener, Service
from companion.settings import Settings
from hardware.buttons import Buttons, GpioButtons, KeyboardButtons
from hardware.cameras import open_source
from hardware.displays import Display, Oled, Terminal, i2c_bus
from hardware.feed import LiveFeed
from hardware.signals import Signals

KEYS = {"a": "play_a", "s": "cube_a", "l": "play_b", "k": "cube_b", " ": "pause"}
_CAPTION = "A: a PLAY, s CUBE   B: l PLAY, k CUBE   space PAUSE   capital: hold"
_LONGEST_SLEEP = 0.05


def _open_devices(
    settings: Settings, stack: ExitStack, wake: threading.Event, as_json: bool
) -> Devices:
    source = partial(open_source, settings.camera.source, settings.camera.seconds_per_picture)
    camera = stack.enter_context(LiveFeed(source, wake))
    pins, signals = settings.pins.model_dump(), None
    buttons: Buttons
    if settings.buttons.source == "keyboard":
        buttons = stack.enter_context(KeyboardButtons(KEYS, HOLD * 1.1))
    else:
        buttons = stack.enter_context(GpioButtons({name: pins[name] for name in BUTTONS}, wake))
        signals = stack.enter_context(Signals([pins["light_a"], pins["light_b"]], pins["buzzer"]))
    wanted = settings.display
    display: Display
    if wanted.driver == "terminal":
        caption = _CAPTION if settings.buttons.source == "keyboard" else ""
        display = Terminal(
            sys.stderr if as_json else sys.stdout, *shutil.get_terminal_size(), caption
        )
    else:
        display = Oled(
            wanted.driver, partial(i2c_bus, wanted.port, wanted.address), wanted.upside_down
        )
    return Devices(camera, buttons, display, signals)


def _remembered_profile(folder: Path) -> Profile | None:
    try:
        return Profile.load(folder / PROFILE) if (folder / PROFILE).exists() else None
    except BoardError as error:
        logging.getLogger(__name__).warning("%s", error)  # the next start position replaces it
        return None


def serve(
    settings: Settings, folder: Path, profile_file: Path | None, record: Path | None, as_json: bool
) -> None:
    profile = Profile.load(profile_file) if profile_file else _remembered_profile(folder)
    wake = threading.Event()
    cv2.setNumThreads(1)  # the pictures are small, and idle workers spin

    def wait() -> None:
        wake.wait(_LONGEST_SLEEP)
        wake.clear()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with ExitStack() as stack:
            devices = _open_devices(settings, stack, wake, as_json)
            archive = stack.enter_context(Archive(folder, settings.storage.pictures_mb * 1e6))
            open_archive(archive, devices, wait)
            fills_the_window = (
                settings.display.driver == "terminal" and sys.stdout.isatty() and not as_json
            )
            listeners: list[Listener] = [] if fills_the_window else [Commentator(as_json)]
            if record:
                listeners.append(
                    Recorder(
                        record, settings, archive.journal.history(archive.journal.latest()), profile
                    )
                )
            service = Service(
                devices, archive, settings, SeededRoller(), time.monotonic(), profile, listeners
            )
            while not service.stopped:
                service.poll(time.monotonic())
                wait()
    except KeyboardInterrupt:
        pass  # everything is already in the journal
