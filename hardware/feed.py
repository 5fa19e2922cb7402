"""The newest frame of a camera, without ever waiting for it."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, Self

from companion.errors import BUG, DeviceError
from hardware.cameras import STREAM_LAG, HasLens, Picture, PictureSource, StreamCamera

_MOST_RETRIES_APART = 5  # each try at the Pi's camera starts a Python, which is not cheap
_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Frame:
    """The picture was asked for at `taken`, on the monotonic clock, and is at most `lag` older."""

    picture: Picture
    taken: float
    lag: float = 0


class CameraFeed(Protocol):
    def latest(self) -> Frame | None: ...


class LiveFeed:
    """Captures in a thread of its own. A camera that fails is opened again, less and less often.

    One that is missing at the start raises DeviceError, unless the feed is patient.
    """

    def __init__(
        self,
        open_source: Callable[[], PictureSource],
        wake: threading.Event,
        retry: float = 2,
        patient: bool = False,
    ) -> None:
        self._open, self._wake, self._retry = open_source, wake, retry
        self._frame: Frame | None = None
        self._closing, self._focus_wanted = threading.Event(), threading.Event()
        self._thread = threading.Thread(
            target=self._run, args=(None if patient else open_source(),), daemon=True
        )
        self._thread.start()

    def latest(self) -> Frame | None:
        return self._frame

    def refocus(self) -> None:
        self._focus_wanted.set()

    def _run(self, source: PictureSource | None) -> None:
        complaint, failures = None, 0
        while not self._closing.is_set():
            try:
                source = source or self._open()
                if self._focus_wanted.is_set() and isinstance(source, HasLens):
                    self._focus_wanted.clear()
                    source.refocus()
                asked = time.monotonic()
                self._frame = Frame(
                    source.capture(), asked, STREAM_LAG * isinstance(source, StreamCamera)
                )
                self._wake.set()
                failures = 0
            except Exception as error:  # or a bug would leave the table blind until a restart
                if source or str(error) != complaint:
                    complaint = str(error)
                    if isinstance(error, DeviceError):
                        _log.warning("%s", error)
                    else:
                        _log.exception(BUG)
                if source:
                    source.close()
                source = None
                failures += 1
                self._closing.wait(self._retry * min(failures, _MOST_RETRIES_APART))
        if source:
            source.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._thread.join(timeout=3)  # a camera stuck in the kernel must not hold up the exit
