"""Sources of pictures. `capture` blocks until the next one, and raises DeviceError."""

from __future__ import annotations

import logging
import re
import struct
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeAlias, runtime_checkable
from urllib.parse import urlsplit

import cv2
from numpy.typing import NDArray

from companion.errors import DeviceError
from hardware import FRAMES_A_SECOND
from hardware.webcam_modes import Size, take_best_mode, webcam_modes

Picture: TypeAlias = NDArray[Any]  # 8-bit BGR

# Seconds. A stream does not say how old its pictures are; a phone's are usually under two.
STREAM_LAG = 4.0
_STREAM_PATIENCE = 5000  # milliseconds
_FRAMES_TO_FOCUS = 5 * FRAMES_A_SECOND
_SET_CONTROL, _MAINS_CONTROL = 0xC008561C, 0x00980918  # V4L2's numbers
_MOST_SPOILED = 5  # frames in a row: USB drops part of one now and then
_PICTURE_SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".webp"}
_log = logging.getLogger(__name__)


class PictureSource(Protocol):
    def capture(self) -> Picture: ...
    def close(self) -> None: ...


@runtime_checkable
class HasLens(Protocol):
    def refocus(self) -> None:
        """Find the focus over the next frames, and then hold it. One that was given stays."""


class OpenCVCamera:
    """What a webcam and a stream share."""

    def __init__(self, video: cv2.VideoCapture, name: str, advice: str) -> None:
        self._video, self._name = video, name
        if not video.isOpened():
            raise DeviceError(f"{name} cannot be opened: {advice}")

    def capture(self) -> Picture:
        # Grabbing without decoding empties the driver's queue of stale frames.
        until, spoiled = time.monotonic() + 1 / FRAMES_A_SECOND, 0
        while spoiled < _MOST_SPOILED and self._video.grab():
            if time.monotonic() >= until:
                with suppress(cv2.error):
                    decoded, picture = self._video.retrieve()
                    if decoded:
                        return picture
                spoiled += 1
        raise DeviceError(f"{self._name} has stopped: check its cable")

    def close(self) -> None:
        self._video.release()


@dataclass(frozen=True)
class CameraOptions:
    """What is None is left to the camera. `height` is from the lens to the board, in metres."""

    size: Size | None = None
    focus: float | None = None
    mains_hz: int | None = None
    height: float = 0.8


def _set_mains(device: int | str, hertz: int) -> bool:
    """Whether the camera took it. OpenCV has no property for it, so this needs Linux."""
    path = f"/dev/video{device}" if isinstance(device, int) else device
    with suppress(ImportError, OSError), Path(path).open("rb", buffering=0) as node:
        import fcntl

        fcntl.ioctl(node, _SET_CONTROL, struct.pack("Ii", _MAINS_CONTROL, {50: 1, 60: 2}[hertz]))
        return True
    return False


class Webcam(OpenCVCamera):
    """By its number or device path. With no size, it takes its best."""

    def __init__(self, device: int | str, options: CameraOptions) -> None:
        video = cv2.VideoCapture(device)
        super().__init__(video, f"camera {device}", "is it plugged in, and not in use?")
        try:
            self.modes = webcam_modes(video, options.size)
            self.mode = take_best_mode(video, self.modes, options.size)
        except DeviceError as error:
            self.close()
            raise DeviceError(f"{self._name} {error}") from error
        if options.mains_hz and not _set_mains(device, options.mains_hz):
            _log.warning("%s cannot be set to mains_hz = %d here", self._name, options.mains_hz)
        self._given_focus, self._frames_to_focus = options.focus, 0
        if options.focus is not None:
            self._hold(options.focus)
        self.refocus()

    def refocus(self) -> None:
        if self._given_focus is None:
            self._frames_to_focus = _FRAMES_TO_FOCUS
            self._video.set(cv2.CAP_PROP_AUTOFOCUS, 1)

    def _hold(self, focus: float | None) -> None:
        self._video.set(cv2.CAP_PROP_AUTOFOCUS, 0)
        if focus is not None:
            self._video.set(cv2.CAP_PROP_FOCUS, round(focus))

    @property
    def focus(self) -> int | None:
        """None where it is fixed."""
        value = round(self._video.get(cv2.CAP_PROP_FOCUS))
        return value if value >= 0 else None

    def capture(self) -> Picture:
        self._frames_to_focus -= 1
        # Left to itself, the focus would follow every hand.
        if self._frames_to_focus == 0:
            self._hold(self.focus)
        picture = super().capture()
        # OpenCV hands over the frames of a camera that sends plain BGR as one long row.
        return picture if picture.ndim == 3 else picture.reshape(*self.mode.size[::-1], 3)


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
        name = f"the stream at {urlsplit(url).netloc.rpartition('@')[2]}"  # no password
        waits = [
            cv2.CAP_PROP_OPEN_TIMEOUT_MSEC,
            _STREAM_PATIENCE,
            cv2.CAP_PROP_READ_TIMEOUT_MSEC,
            _STREAM_PATIENCE,
        ]
        video = cv2.VideoCapture(url, cv2.CAP_FFMPEG, waits)
        super().__init__(video, name, "is the app running, on this network?")


def natural_order(name: str) -> str:
    """A sort key that puts 9 before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)


def pictures_in(folder: Path) -> list[Path]:
    """In order of name. Hidden files, such as the `._` ones that macOS leaves, are no pictures."""
    shown = (path for path in folder.iterdir() if not path.name.startswith("."))
    paths = [path for path in shown if path.suffix.lower() in _PICTURE_SUFFIXES and path.is_file()]
    if not paths:
        raise DeviceError(f"{folder} holds no pictures")
    return sorted(paths, key=lambda path: natural_order(path.name))


class PictureFolder:
    """Shows each picture for a while, in order of name; the last then stays in view."""

    def __init__(self, folder: Path, seconds_each: float) -> None:
        paths = pictures_in(folder)
        self._paths = [path for path in paths if path.stat().st_size] or paths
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


def open_source(name: str, seconds_each: float, options: CameraOptions) -> PictureSource:
    """A camera's number or device, a stream's URL, a video file, or a folder of pictures."""
    if name.isdecimal() and len(name) < 4:
        return Webcam(int(name), options)
    if re.match(r"(https?|rtsps?|rtmp)://[^\[\]]+$", name, re.IGNORECASE):
        return StreamCamera(name)
    path = Path(name).expanduser()
    if path.is_char_device() or name.startswith(("/dev/video", "/dev/v4l/")):
        return Webcam(str(path), options)
    if path.is_dir():
        return PictureFolder(path, seconds_each)
    if path.is_file():
        return VideoFile(path)
    raise DeviceError(f"no camera {name!r}: give picamera2, a number, a URL, a video or a folder")
