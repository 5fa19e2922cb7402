"""The date and time. A Pi with no internet wakes with those of its last shutdown.

The services may not set the system's clock, so the data folder keeps what to add to it.
"""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from pydantic import BaseModel

from companion.errors import CompanionError
from companion.storage.files import write_whole

SAME_TIME = 60  # seconds: a clock that is out by less is left alone
_SYNCHRONISED = Path("/run/systemd/timesync/synchronized")
_BOOT = Path("/proc/sys/kernel/random/boot_id")


def seconds_running() -> float:
    """Since the machine started, sleep included. Setting the date does not change it."""
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    if sys.platform == "darwin":
        return time.clock_gettime(time.CLOCK_MONOTONIC)
    return time.monotonic()


@cache
def _this_boot() -> str:
    return _BOOT.read_text() if _BOOT.exists() else ""


class _Correction(BaseModel, allow_inf_nan=False):
    """It was last used in that `boot`, which the system's clock then put at `booted_at`."""

    seconds: float
    boot: str
    booted_at: float
    inherited: bool = False  # from an earlier boot


class WallClock:
    """One time for every program on the data folder.

    A correction outlasts a reboot, after which the system's clock goes on from where it stopped.
    It is dropped once that clock has been set, from the network or by hand.
    """

    def __init__(
        self,
        folder: Path,
        system: Callable[[], float] = time.time,
        running: Callable[[], float] = seconds_running,
    ) -> None:
        self._path, self._system, self.running = folder / "clock.json", system, running

    def _correction(self) -> _Correction | None:
        with suppress(OSError, ValueError):
            kept = _Correction.model_validate_json(self._path.read_bytes())
            booted_at = self._system() - self.running()
            if kept.boot != _this_boot():
                kept.boot, kept.booted_at, kept.inherited = _this_boot(), booted_at, True
                with suppress(OSError, CompanionError):  # it holds on a full disk too
                    write_whole(self._path, kept.model_dump_json())
            if not self.synchronised and abs(booted_at - kept.booted_at) <= SAME_TIME:
                return kept
            self._path.unlink()
        return None

    @property
    def synchronised(self) -> bool:
        return _SYNCHRONISED.exists()

    @property
    def trusted(self) -> bool:
        """Whether the network or a person has vouched for it since the machine started."""
        kept = self._correction()
        return not kept.inherited if kept else self.synchronised

    def now(self) -> float:
        kept = self._correction()
        return self._system() + (kept.seconds if kept else 0)

    def booted_at(self) -> float:
        """It changes only when the clock jumps."""
        return self.now() - self.running()

    def tell(self, true_time: float) -> None:
        """The network's time outranks it."""
        now, system = self.now(), self._system()
        agrees = abs(true_time - now) <= SAME_TIME
        if self.synchronised or (agrees and self.trusted):
            return
        seconds, booted_at = (now if agrees else true_time) - system, system - self.running()
        made = _Correction(seconds=seconds, boot=_this_boot(), booted_at=booted_at)
        write_whole(self._path, made.model_dump_json())
