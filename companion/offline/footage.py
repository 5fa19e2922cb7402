"""A recording of a match as cameras make it: one or more videos, or folders of pictures."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal, NamedTuple

import av
from av.video.reformatter import VideoReformatter
from pydantic import BaseModel, ValidationError

from calibration.geometry import Array
from companion.errors import FileError
from companion.offline.parts import sources_of
from companion.offline.videos import (
    first_time,
    glimpses_of,
    open_video,
    picture_at,
    picture_of,
    scale_of,
    seconds_of,
)
from companion.text import read_text
from companion.vision.pictures import load_picture
from hardware.cameras import pictures_in

LOOKS_A_SECOND = 10
_SMOOTH = 20  # frames a second from which those that no other depends on need not be decoded
_GLIMPSES_APART, _FEWEST_GLIMPSES = 5.0, 12  # seconds of play, unless that gives fewer
_AHEAD = 8  # pictures
_CUT_OFF_BY = 2.0  # seconds short of the stated length
_LARGEST_INDEX = 10_000_000


class Part(BaseModel):
    """`start` is its time in the whole. In a `folder`, times are pictures' numbers from 1."""

    path: Path
    start: float
    folder: bool = False


class Glimpse(NamedTuple):
    """`time` only grows. The picture has been made `scale` times the size that was filmed."""

    time: float
    picture: Array
    scale: float = 1


class Footage:
    """`faults` are the times at which a part was damaged or cut off, with what happened.

    `speed` is how many times faster than life the video plays, as a time-lapse does.
    """

    def __init__(self, paths: Sequence[Path], speed: float = 1, in_order: bool = False) -> None:
        sources = sources_of(paths, in_order)
        self.paths, self.speed = [source.path for source in sources], speed
        self.is_video = not paths[0].is_dir()
        self.parts: list[Part] = []
        self.faults: list[tuple[float, str]] = []
        self.began = next((source.made for source in sources if source.made), None)
        self.length = sum(source.length for source in sources)

    def frames(self) -> Iterator[tuple[float, Array]]:
        """They are decoded a little ahead, in another thread."""
        with closing(self._in_order()) as source, ThreadPoolExecutor(1) as decoder:
            ahead = deque(decoder.submit(next, source, None) for _ in range(_AHEAD))
            while frame := ahead.popleft().result():
                ahead.append(decoder.submit(next, source, None))
                yield frame

    def glimpses(self) -> Iterator[Glimpse]:
        """A picture every few seconds, far more quickly than `frames`. No fault is noted."""
        apart = min(_GLIMPSES_APART / self.speed, self.length / _FEWEST_GLIMPSES or math.inf)
        time, converter = 0.0, VideoReformatter()
        for path in self.paths:
            if self.is_video:
                last = 0.0
                with suppress(FileError):
                    for moment, frame in glimpses_of(path, apart, self.speed):
                        time, last = time + max(moment - last, 0), moment
                        yield Glimpse(time, picture_of(frame, converter), scale_of(frame))
                continue
            for file in pictures_in(path):
                with suppress(FileError, OSError):
                    yield Glimpse(time := time + 1, load_picture(file))

    def _in_order(self) -> Generator[tuple[float, Array], None, None]:
        start = 0.0
        for path in self.paths:
            self.parts.append(Part(path=path.resolve(), start=start, folder=not self.is_video))
            time, step, read = 0.0, 0.0, self._video if self.is_video else self._folder
            try:
                for moment, picture in read(path, start):
                    time, step = moment, moment - time
                    yield start + time, picture
            except FileError as error:
                self.faults.append((start + time, str(error)))
            start += time + min(step, 1) if self.is_video else len(pictures_in(path))

    def _video(self, path: Path, start: float) -> Iterator[tuple[float, Array]]:
        with open_video(path) as video:
            stream, first, stated = video.streams.video[0], first_time(video), seconds_of(video)
            stream.thread_type, stream.thread_count = "AUTO", 2  # more would only take memory
            if (stream.average_rate or 0) / self.speed >= _SMOOTH:
                stream.codec_context.skip_frame = "NONREF"
            time, slot, damaged_at, converter = 0.0, -1, -math.inf, VideoReformatter()
            with suppress(av.FFmpegError):  # the file ends in the middle of something
                for packet in video.demux(stream):
                    try:
                        frames = packet.decode()
                    except av.FFmpegError:
                        if time - damaged_at > _CUT_OFF_BY:
                            self.faults.append((start + time, f"{path.name} is damaged here"))
                        damaged_at = time
                        continue
                    for frame in frames:
                        assert isinstance(frame, av.VideoFrame)
                        stamped = frame.time - first if frame.pts is not None else math.inf
                        # Some files have no times, and some begin them again after a pause.
                        time = (
                            stamped
                            if time <= stamped < math.inf
                            else time + 1 / float(stream.average_rate or 25)
                        )
                        if (due := int(time * self.speed * LOOKS_A_SECOND + 0.01)) > slot:
                            slot = due
                            yield time, picture_of(frame, converter)
            if time < stated - _CUT_OFF_BY:
                raise FileError(
                    f"{path.name} is cut off here, {stated - time:.0f} s before its end"
                )

    def _folder(self, path: Path, start: float) -> Iterator[tuple[float, Array]]:
        for number, file in enumerate(pictures_in(path), 1):
            try:
                yield number, load_picture(file)
            except (FileError, OSError) as error:
                self.faults.append((start + number, f"{error}; it is passed over"))


class TurnTimes(BaseModel):
    before: float
    after: float


class VideoIndex(BaseModel):
    """Kept beside a transcription: where in the footage each game's turns can be seen."""

    version: Literal[1] = 1
    parts: list[Part]
    turns: list[list[TurnTimes]]

    def picture(self, time: float) -> Array:
        """Raises FileError if the footage is no longer there."""
        begun = [part for part in self.parts if part.start + part.folder <= time]
        part = (begun or self.parts)[-1 if begun else 0]
        if not part.path.exists():
            raise FileError(f"{part.path} has been moved or deleted")
        time -= part.start
        if part.folder:
            pictures = pictures_in(part.path)
            return load_picture(pictures[min(max(int(time), 1), len(pictures)) - 1])
        return picture_at(part.path, time)


def index_path(match_file: Path) -> Path:
    return match_file.with_suffix(".video.json")


def load_index(match_file: Path) -> VideoIndex | None:
    if not (path := index_path(match_file)).exists():
        return None
    try:
        return VideoIndex.model_validate_json(read_text(path, _LARGEST_INDEX))
    except ValidationError as error:
        raise FileError(f"{path} is damaged: delete it, or transcribe again") from error
