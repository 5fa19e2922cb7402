"""Sources of pictures. `capture` blocks until the next one, and raises DeviceError."""

from __future__ import annotations

import re
import time
from pathlib import Path
from typing import Any, Protocol, TypeAlias
from urllib.parse import urlsplit

import cv2
from numpy.typing import NDArray

from companion.errors import DeviceError
from hardware import FRAMES_A_SECOND

Picture: TypeAlias = NDArray[Any]  # 8-bit BGR

_STREAM_PATIENCE = 5000  # milliseconds
_PICTURE_SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".webp"}


class PictureSource(Protocol):
    def capture(self) -> Picture: ...
    def close(self) -> None: ...


class OpenCVCamera:
    """A webcam, by its number or device path."""

    def __init__(self, device: int | str) -> None:
        self._name = f"camera {device}"
        self._video = cv2.VideoCapture(device)
        if not self._video.isOpened():
            raise DeviceError(f"{self._name} cannot be opened: is it plugged in, and not in use?")
        self._video.set(cv2.CAP_PROP_FRAME_WIDTH, 1280)
        self._video.set(cv2.CAP_PROP_FRAME_HEIGHT, 720)

    def capture(self) -> Picture:
        # Grabbing without decoding empties the driver's queue of stale frames.
        until = time.monotonic() + 1 / FRAMES_A_SECOND
        while self._video.grab():
            if time.monotonic() >= until:
                decoded, picture = self._video.retrieve()
                if decoded:
                    return picture
                break
        raise DeviceError(f"{self._name} has stopped: check its cable")

    def close(self) -> None:
        self._video.release()


class VideoFile:
    """Plays at its own speed; the last frame then stays in view."""

    def __init__(self, path: Path) -> None:
        self._video = cv2.VideoCapture(str(path))
        decoded, picture = self._video.read()
        if not decoded:
            raise DeviceError(f"{path} is not a video that can be read")
        self._picture: Picture = picture
        self._rate = self._video.get(cv2.CAP_PROP_FPS) or 25
        self._began, self._frames = time.monotonic(), 1

    def capture(self) -> Picture:
        time.sleep(1 / FRAMES_A_SECOND)
        while self._frames < (time.monotonic() - self._began) * self._rate:
            decoded, picture = self._video.read()
            self._frames += 1
            if decoded:
                self._picture = picture
        return self._picture

    def close(self) -> None:
        self._video.release()


class StreamCamera(OpenCVCamera):
    """A stream's URL, such as a phone's webcam app gives. A stalled one counts as unplugged."""

    def __init__(self, url: str) -> None:
        self._name = f"the stream at {urlsplit(url).netloc.rpartition('@')[2]}"  # no password
        waits = [
            cv2.CAP_PROP_OPEN_TIMEOUT_MSEC,
            _STREAM_PATIENCE,
            cv2.CAP_PROP_READ_TIMEOUT_MSEC,
            _STREAM_PATIENCE,
        ]
        self._video = cv2.VideoCapture(url, cv2.CAP_FFMPEG, waits)
        if not self._video.isOpened():
            raise DeviceError(
                f"{self._name} cannot be opened: is the app running, on this network?"
            )


def pictures_in(folder: Path) -> list[Path]:
    """In order of name, with 9 before 10."""
    paths = [path for path in folder.iterdir() if path.suffix.lower() in _PICTURE_SUFFIXES]
    if not paths:
        raise DeviceError(f"{folder} holds no pictures")
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(20), path.name))


class PictureFolder:
    """Shows each picture for a while, in order of name; the last then stays in view."""

    def __init__(self, folder: Path, seconds_each: float) -> None:
        self._paths = pictures_in(folder)
        self._seconds_each, self._began = seconds_each, time.monotonic()
        self._shown: tuple[Path, Picture] | None = None

    def capture(self) -> Picture:
        time.sleep(1 / FRAMES_A_SECOND)
        index = int((time.monotonic() - self._began) / self._seconds_each)
        path = self._paths[min(index, len(self._paths) - 1)]
        if self._shown is None or self._shown[0] != path:
            picture = cv2.imread(str(path))
            if picture is None:
                raise DeviceError(f"{path} is not a picture")
            self._shown = path, picture
        return self._shown[1]

    def close(self) -> None:
        self._shown = None


def open_source(name: str, seconds_each: float) -> PictureSource:
    """A camera's number or device, a stream's URL, a video file, or a folder of pictures."""
    if name.isdecimal() and len(name) < 4:
        return OpenCVCamera(int(name))
    if re.match(r"(https?|rtsps?|rtmp)://[^\[\]]+$", name, re.IGNORECASE):
        return StreamCamera(name)
    path = Path(name).expanduser()
    if path.is_char_device():
        return OpenCVCamera(str(path))
    if path.is_dir():
        return PictureFolder(path, seconds_each)
    if path.is_file():
        return VideoFile(path)
    raise DeviceError(f"no camera {name!r}: give picamera2, a number, a URL, a video or a folder")
