"""Showing the pictures of footage, at any moment or one after another."""

from __future__ import annotations

import threading
from collections.abc import Generator
from io import BytesIO
from pathlib import Path

import av
from av.video.reformatter import VideoReformatter
from PIL import Image

from companion.errors import FileError
from companion.offline.videos import Pixels, frames_from, picture_of
from companion.storage.video_index import Part

_LONGEST_SIDE, _QUALITY = 1920, 80
_RUNS_ON = 2.0  # seconds ahead, within which decoding on is quicker than seeking


def _from_folder(folder: Path, number: int) -> Pixels:
    # Here, so that a server which shows no folder never loads OpenCV.
    from companion.vision.pictures import load_picture
    from hardware.cameras import pictures_in

    pictures = pictures_in(folder)
    return load_picture(pictures[min(max(number, 1), len(pictures)) - 1])


class Projector:
    """It keeps its place in the video that it last showed, until it is closed."""

    def __init__(self) -> None:
        self._lock, self._converter = threading.RLock(), VideoReformatter()
        self._frames: Generator[tuple[float, av.VideoFrame], None, None] | None = None
        self._shown: tuple[Path, float, av.VideoFrame] | None = None

    def jpeg(self, part: Part, time: float) -> bytes:
        """The time is in the whole footage. Raises FileError if the part is no longer there."""
        if not part.path.exists():
            raise FileError(f"{part.path} has been moved or deleted")
        time, file = time - part.start, BytesIO()
        pixels = _from_folder(part.path, int(time)) if part.folder else self._at(part.path, time)
        picture = Image.fromarray(pixels[..., ::-1])
        picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        picture.save(file, "JPEG", quality=_QUALITY)
        return file.getvalue()

    def _at(self, path: Path, time: float) -> Pixels:
        with self._lock:
            shown = self._shown
            if not (shown and shown[0] == path and -0.05 < time - shown[1] < _RUNS_ON):
                self.close()
                self._frames = frames_from(path, time)
            assert self._frames is not None
            while not self._shown or self._shown[1] < time - 0.01:
                if (following := next(self._frames, None)) is None:
                    break
                self._shown = path, *following
            if self._shown is None:
                raise FileError(f"the video has no picture at {time:.0f} s")
            return picture_of(self._shown[2], self._converter, _LONGEST_SIDE)

    def close(self) -> None:
        with self._lock:
            if self._frames:
                self._frames.close()
            self._frames = self._shown = None
