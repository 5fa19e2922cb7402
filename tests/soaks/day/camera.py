"""The real feed and the camera's real child process, with a sensor that is two files."""

from __future__ import annotations

import os
import threading
import time
from functools import partial
from pathlib import Path

import numpy as np

from companion.errors import DeviceError
from hardware.child_camera import ChildCamera
from hardware.feed import LiveFeed

FAULTS = "unplugged", "hangs", "crashes"


class _Sensor:
    def __init__(self, folder: Path) -> None:
        self._fault = folder / "fault"
        if self._fault.exists():
            raise DeviceError("no camera")
        self._picture = np.load(folder / "picture.npy", mmap_mode="r")

    def capture(self) -> np.ndarray:
        match self._fault.exists() and self._fault.read_text():
            case "unplugged":
                raise DeviceError("the camera has stopped")
            case "hangs":
                time.sleep(1e6)
            case "crashes":
                os._exit(1)
        return self._picture

    def close(self) -> None:
        pass


class Camera:
    """It takes a picture only when asked, so that it keeps step with simulated time."""

    def __init__(self, folder: Path, size: tuple[int, int]) -> None:
        self._folder, self._fault = folder, folder / "fault"
        self.scene = np.lib.format.open_memmap(
            folder / "picture.npy", "w+", np.uint8, (*size[::-1], 3)
        )
        self._asked, self._taken = threading.Semaphore(0), threading.Event()
        self._refused, self.starts = threading.Event(), 0
        self._feed = LiveFeed(self._open, self._taken, retry=0.3, patient=True)

    def _open(self) -> Camera:
        self.starts += 1
        try:
            self._child = ChildCamera(partial(_Sensor, self._folder), patience=2)
        except DeviceError:
            self._refused.set()
            raise
        return self

    def capture(self) -> np.ndarray:
        self._asked.acquire()
        return self._child.capture()

    def close(self) -> None:
        self._child.close()

    def picture(self) -> np.ndarray | None:
        if self._fault.exists():
            return None
        self._taken.clear()
        for _ in range(3):  # a busy machine can pass for a camera that hangs
            self._asked.release()
            if self._taken.wait(20):
                return self._feed.latest().picture
        raise AssertionError("the camera has not come back")

    def fail(self, fault: str) -> None:
        self.picture()
        self._refused.clear()
        self._fault.write_text(fault)
        self._asked.release()
        assert self._refused.wait(60), "the camera was not tried again"

    def mend(self) -> None:
        self._fault.unlink(missing_ok=True)

    def __enter__(self) -> Camera:
        return self

    def __exit__(self, *details: object) -> None:
        self._asked.release()
        self._feed.__exit__(*details)
