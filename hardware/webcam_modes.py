"""Choosing a webcam's format and size. Its driver answers each request with the nearest it has."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import cv2

from companion.errors import DeviceError
from hardware import FRAMES_A_SECOND

Size: TypeAlias = tuple[int, int]

_USUAL_SIZES = (
    *((640, 480), (1280, 720), (1280, 960), (1600, 1200), (1920, 1080), (2048, 1536)),
    *((2304, 1296), (2560, 1440), (2592, 1944), (3840, 2160)),
)
_MOST_PIXELS = 2592 * 1944  # more would slow the verdict, and read no better
_SLOWEST_RATE = 5  # frames a second, for telling a still board from a moving hand


class Mode(NamedTuple):
    format: str
    size: Size
    rate: float


def _ask(video: cv2.VideoCapture, format: str, size: Size) -> Mode:
    video.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*format))
    video.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
    video.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
    video.set(cv2.CAP_PROP_FPS, FRAMES_A_SECOND)
    code = int(video.get(cv2.CAP_PROP_FOURCC)) % 2**32
    given = int(video.get(cv2.CAP_PROP_FRAME_WIDTH)), int(video.get(cv2.CAP_PROP_FRAME_HEIGHT))
    return Mode(code.to_bytes(4, "little").decode("latin-1"), given, video.get(cv2.CAP_PROP_FPS))


def webcam_modes(video: cv2.VideoCapture, also: Size | None = None) -> set[Mode]:
    sizes = (*_USUAL_SIZES, also) if also else _USUAL_SIZES
    return {_ask(video, format, size) for format in ("MJPG", "YUYV") for size in sizes}


def sizes_of(modes: Iterable[Mode]) -> str:
    return ", ".join("{}x{}".format(*size) for size in sorted({mode.size for mode in modes}))


def _merit(mode: Mode) -> tuple[bool, int, bool]:
    """USB 2 carries a large picture only slowly unless it is compressed."""
    pixels = mode.size[0] * mode.size[1]
    quick = not 0 < mode.rate < _SLOWEST_RATE  # some drivers do not say
    return quick, pixels if pixels <= _MOST_PIXELS else -pixels, mode.format == "MJPG"


def take_best_mode(video: cv2.VideoCapture, modes: set[Mode], size: Size | None) -> Mode:
    if not (fitting := [mode for mode in modes if size in (None, mode.size)]):
        raise DeviceError(f"does not have that size: set auto, or one of {sizes_of(modes)}")
    best = max(fitting, key=_merit)
    return _ask(video, best.format, best.size)
