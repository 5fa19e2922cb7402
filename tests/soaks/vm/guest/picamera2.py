"""Stands in for picamera2, which Debian lacks. It sees the picture in /run/camera."""

import time
from pathlib import Path
from typing import ClassVar

import cv2

SIZE = (1280, 720)
PICTURE, UNPLUGGED = Path("/run/camera/board.jpg"), Path("/run/camera/unplugged")


class Picamera2:
    sensor_modes: ClassVar = [{"size": SIZE, "crop_limits": (0, 0, *SIZE)}]
    camera_controls: ClassVar = {}

    def __init__(self):
        if UNPLUGGED.exists() or not PICTURE.exists():
            raise IndexError("list index out of range")
        self._file = None

    def create_video_configuration(self, **wanted):
        return wanted

    def configure(self, configuration):
        self._configuration = configuration

    def camera_configuration(self):
        return self._configuration

    def capture_metadata(self, wait):
        return {}

    def capture_array(self, stream, wait):
        time.sleep(1e6 if UNPLUGGED.exists() else 0.2)  # a dropped cable hangs it
        if self._file != (file := PICTURE.read_bytes()):
            self._file, self._picture = file, cv2.imread(str(PICTURE))
        return self._picture

    def start(self):
        pass

    cancel_all_and_flush = close = start
