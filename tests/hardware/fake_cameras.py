"""Cameras for a child process, told what to do by a file."""

import os
import time

import cv2

from companion.errors import DeviceError


class Moody:
    def __init__(self, folder):
        self._folder = folder
        if self._mood() in ("absent", "busy"):
            raise DeviceError(f"the camera is {self._mood()}")

    def _mood(self):
        return (self._folder / "mood").read_text()

    def capture(self):
        time.sleep(1000 if self._mood() == "hangs" else 0.05)
        if self._mood() in ("absent", "busy", "crashes"):
            os._exit(1)
        return cv2.imread(str(self._folder / "board.png"))

    def close(self):
        time.sleep(1000)  # as in the kernel, after a cable has dropped
