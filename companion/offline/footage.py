"""A recording of a match as cameras make it: one or more videos, or folders of pictures."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import av
from av.video.reformatter import VideoReformatter

from calibration.geometry import Array
from companion.errors import FileError
from companion.offline.parts import sources_of
from companion.offline.videos import (
    first_time,
    glimpses_of,
    main_track,
    open_video,
    picture_of,
    scale_of,
    seconds_of,
    seek_before,
)
from companion.storage.video_index import Part
from companion.vision.pictures import load_picture
from hardware.cameras import pictures_in

LOOKS_A_SECOND = 10
_SMOOTH = 20  # frames a second from which those that no other depends on need not be decoded
_GLIMPSES_APART, _FEWEST_GLIMPSES = 5.0, 12  # seconds of play, unless that gives fewer
_AHEAD = 8  # pictures
_CUT_OFF_BY = 2.0  # seconds short of the stated length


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
        self._lengths = {source.path: source.length for source in sources}
        self.length = sum(self._lengths.values())

    def frames(self, first: float = 0, last: float = math.inf) -> Iterator[tuple[float, Array]]:
        """Between those times. They are decoded a little ahead, in another thread."""
        self.parts, self.faults = [], []
        with closing(self._in_order(first)) as source, ThreadPoolExecutor(1) as decoder:
            ahead = deque(decoder.submit(next, source, None) for _ in range(_AHEAD))
            while (frame := ahead.popleft().result()) and frame[0] <= last:
                ahead.append(decoder.submit(next, source, None))
                yield frame

    def glimpses(self, first: float = 0, last: float = math.inf) -> Iterator[Glimpse]:
        """A picture every few seconds, far more quickly than `frames`. No fault is noted."""
        span = min(self.length, last) - first
        apart = min(_GLIMPSES_APART / self.speed, span / _FEWEST_GLIMPSES if span > 0 else math.inf)
        start, converter = 0.0, VideoReformatter()
        for path in self.paths:
            if start + self._lengths[path] >= first:
                for time, picture, scale in self._glimpses(path, apart, first - start, converter):
                    if start + time > last:
                        return
                    yield Glimpse(max(start + time - first, 0), picture, scale)
            start += self._lengths[path]

    def _glimpses(
        self, path: Path, apart: float, first: float, converter: VideoReformatter
    ) -> Iterator[Glimpse]:
        if self.is_video:
            time = latest = 0.0
            with suppress(FileError):
                for moment, frame in glimpses_of(path, apart, self.speed, first):
                    time, latest = time + max(moment - latest, 0), moment
                    yield Glimpse(time, picture_of(frame, converter), scale_of(frame))
            return
        for number, file in enumerate(pictures_in(path), 1):
            with suppress(FileError, OSError):
                if number >= first:
                    yield Glimpse(number, load_picture(file))

    def _in_order(self, first: float) -> Generator[tuple[float, Array], None, None]:
        start, read = 0.0, self._video if self.is_video else self._folder
        for path in self.paths:
            size = path.stat().st_size if self.is_video else None
            self.parts.append(
                Part(path=path.resolve(), start=start, folder=not self.is_video, size=size)
            )
            if not first or start + self._lengths[path] >= first:
                time = step = 0.0
                try:
                    for moment, picture in read(path, start, first - start):
                        time, step = moment, moment - time
                        yield start + time, picture
                except FileError as error:
                    self.faults.append((start + time, str(error)))
                if self.is_video:  # a file's stated length can be wrong
                    self._lengths[path] = time + min(step, 1)
            start += self._lengths[path]

    def _video(self, path: Path, start: float, wanted: float) -> Iterator[tuple[float, Array]]:
        with open_video(path) as video:
            stream, first, stated = main_track(video), first_time(video), seconds_of(video)
            stream.thread_type, stream.thread_count = "AUTO", 2  # more would only take memory
            if (stream.average_rate or 0) / self.speed >= _SMOOTH:
                stream.codec_context.skip_frame = "NONREF"
            time, slot, damaged_at, converter = 0.0, -1, -math.inf, VideoReformatter()
            seek_before(video, wanted)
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
                            if time >= wanted:
                                yield time, picture_of(frame, converter)
            if time < stated - _CUT_OFF_BY:
                raise FileError(
                    f"{path.name} is cut off here, {stated - time:.0f} s before its end"
                )

    def _folder(self, path: Path, start: float, wanted: float) -> Iterator[tuple[float, Array]]:
        for number, file in enumerate(pictures_in(path), 1):
            try:
                if number >= wanted:
                    yield number, load_picture(file)
            except (FileError, OSError) as error:
                self.faults.append((start + number, f"{error}; it is passed over"))
