"""A recording of a match as cameras make it: one or more videos, or folders of pictures."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import Literal

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter
from PIL import ExifTags, Image
from pydantic import BaseModel, ValidationError

from calibration.geometry import Array
from companion.errors import FileError
from companion.text import read_text
from companion.vision.pictures import load_picture
from hardware.cameras import pictures_in

LOOKS_A_SECOND = 5
_SMOOTH = 20  # frames a second from which those that no other depends on need not be decoded
_LONGEST_SIDE = 2304  # pixels; more adds time and memory, and nothing to the reading
_AHEAD = 8  # pictures
_CUT_OFF_BY = 2.0  # seconds short of the stated length
_NEAR = 1.0  # seconds
_LARGEST_INDEX = 10_000_000


def _open_video(path: Path) -> InputContainer:
    refusal = FileError(f"{path} is not a video that can be read")
    try:
        # Only the file itself, so that a playlist cannot make it fetch anything.
        video = av.open(
            f"file:{path.resolve(strict=True)}",
            options={"protocol_whitelist": "file"},
            metadata_errors="replace",
        )
    except av.FFmpegError as error:
        raise refusal from error
    if not video.streams.video or video.format.name == "tty":  # FFmpeg can "play" a text file
        video.close()
        raise refusal
    return video


def _picture_of(frame: av.VideoFrame, converter: VideoReformatter) -> Array:
    scale = min(_LONGEST_SIDE / max(frame.width, frame.height), 1)
    width, height = round(frame.width * scale), round(frame.height * scale)
    picture = converter.reformat(frame, width, height, "bgr24").to_ndarray()
    return np.ascontiguousarray(np.rot90(picture, round(frame.rotation / 90)))


def _seconds(video: InputContainer) -> float:
    stream = video.streams.video[0]
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return (video.duration or 0) / av.time_base


def _first_time(video: InputContainer) -> float:
    stream = video.streams.video[0]
    return float((stream.start_time or 0) * (stream.time_base or 0))


class Part(BaseModel):
    """`start` is its time in the whole. In a `folder`, times are pictures' numbers from 1."""

    path: Path
    start: float
    folder: bool = False


class Footage:
    """`faults` are the times at which a part was damaged or cut off, with what happened.

    `speed` is how many times faster than life the video plays, as a time-lapse does.
    """

    def __init__(self, paths: Sequence[Path], speed: float = 1) -> None:
        self._paths, self.speed = paths, speed
        self.is_video = not paths[0].is_dir()
        if any(path.resolve(strict=True).is_dir() == self.is_video for path in paths):
            raise FileError("give either videos or folders of pictures, and not both")
        self.parts: list[Part] = []
        self.faults: list[tuple[float, str]] = []
        self.began: datetime | None = None
        self.length = sum(map(self._measure, paths))

    def _measure(self, path: Path) -> float:
        if not self.is_video:
            pictures = pictures_in(path)
            with suppress(OSError, ValueError), Image.open(pictures[0]) as first:
                taken = str(first.getexif().get(ExifTags.Base.DateTime))
                self.began = self.began or datetime.strptime(taken, "%Y:%m:%d %H:%M:%S")
            return len(pictures)
        try:
            video = _open_video(path)
        except FileError:
            if path is self._paths[0]:
                raise
            return 0  # a camera that lost its power leaves such a last part
        with video, suppress(KeyError, ValueError):
            length = _seconds(video)
            if local := video.metadata.get("com.apple.quicktime.creationdate"):
                stamp = datetime.fromisoformat(local)
            else:
                stamp = datetime.fromisoformat(video.metadata["creation_time"]).astimezone()
            if stamp.year > 1970:  # what a camera with no clock writes
                self.began = self.began or stamp
        return length

    def frames(self) -> Iterator[tuple[float, Array]]:
        """They are decoded a little ahead, in another thread."""
        with closing(self._in_order()) as source, ThreadPoolExecutor(1) as decoder:
            ahead = deque(decoder.submit(next, source, None) for _ in range(_AHEAD))
            while frame := ahead.popleft().result():
                ahead.append(decoder.submit(next, source, None))
                yield frame

    def _in_order(self) -> Generator[tuple[float, Array], None, None]:
        start = 0.0
        for path in self._paths:
            self.parts.append(Part(path=path.resolve(), start=start, folder=not self.is_video))
            time, step = 0.0, 0.0
            try:
                for moment, picture in self._video(path, start) if self.is_video else _folder(path):
                    time, step = moment, moment - time
                    yield start + time, picture
            except FileError as error:
                self.faults.append((start + time, str(error)))
            start += time + (min(step, 1) if self.is_video else 0)

    def _video(self, path: Path, start: float) -> Iterator[tuple[float, Array]]:
        with _open_video(path) as video:
            stream, first, stated = video.streams.video[0], _first_time(video), _seconds(video)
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
                            yield time, _picture_of(frame, converter)
            if time < stated - _CUT_OFF_BY:
                raise FileError(
                    f"{path.name} is cut off here, {stated - time:.0f} s before its end"
                )


def _folder(path: Path) -> Iterator[tuple[float, Array]]:
    return ((number, load_picture(file)) for number, file in enumerate(pictures_in(path), 1))


def _frames_towards(video: InputContainer, time: float) -> Iterator[av.VideoFrame]:
    """Until that time is near, only the frames that others depend on are decoded."""
    stream = video.streams.video[0]
    for packet in video.demux(stream):
        far = packet.pts is not None and packet.pts * (stream.time_base or 0) < time - _NEAR
        stream.codec_context.skip_frame = "NONREF" if far else "DEFAULT"
        yield from (frame for frame in packet.decode() if isinstance(frame, av.VideoFrame))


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
        found = None
        with _open_video(part.path) as video, suppress(av.FFmpegError):
            video.streams.video[0].thread_type = "AUTO"
            time += _first_time(video)
            video.seek(int(time * av.time_base))
            for found in _frames_towards(video, time):
                if found.pts is None or found.time >= time - 0.01:
                    break
        if found is None:
            raise FileError(f"{part.path} has no picture at {time:.0f} s")
        return _picture_of(found, VideoReformatter())


def index_path(match_file: Path) -> Path:
    return match_file.with_suffix(".video.json")


def load_index(match_file: Path) -> VideoIndex | None:
    if not (path := index_path(match_file)).exists():
        return None
    try:
        return VideoIndex.model_validate_json(read_text(path, _LARGEST_INDEX))
    except ValidationError as error:
        raise FileError(f"{path} is damaged: delete it, or transcribe again") from error
