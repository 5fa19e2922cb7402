"""Opening a video file, and finding a picture in it."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from companion.errors import FileError

Pixels: TypeAlias = NDArray[Any]

_LONGEST_SIDE = 2304  # pixels; more adds time and memory, and nothing to the reading
_NEAR = 1.0  # seconds
_SEEK_BACK = 0, 2, 12, 60  # seconds
_KEY_FRAMES_APART = 10.0  # seconds, up to which they alone will do for glimpses


def open_video(path: Path) -> InputContainer:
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


def main_track(video: InputContainer) -> av.VideoStream:
    """The largest that moves. The others are thumbnails, covers and previews."""

    def rank(track: av.VideoStream) -> tuple[bool, int]:
        still = track.frames == 1 or av.stream.Disposition.attached_pic in track.disposition
        return not still, track.width * track.height

    return max(video.streams.video, key=rank)


def scale_of(frame: av.VideoFrame, longest: int = _LONGEST_SIDE) -> float:
    """Of its picture, against the video's own pixels."""
    return min(longest / max(frame.width, frame.height), 1)


def picture_of(
    frame: av.VideoFrame, converter: VideoReformatter, longest: int = _LONGEST_SIDE
) -> Pixels:
    scale = scale_of(frame, longest)
    width, height = round(frame.width * scale), round(frame.height * scale)
    picture = converter.reformat(frame, width, height, "bgr24").to_ndarray()
    return np.ascontiguousarray(np.rot90(picture, round(frame.rotation / 90)))


def seconds_of(video: InputContainer) -> float:
    stream = main_track(video)
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return (video.duration or 0) / av.time_base


def first_time(video: InputContainer) -> float:
    stream = main_track(video)
    return float((stream.start_time or 0) * (stream.time_base or 0))


def _key_frame_after_seeking(video: InputContainer, time: float) -> float:
    track = main_track(video)
    video.seek(offset := int(time / (track.time_base or 1)), stream=track)
    keys = (packet.pts for packet in video.demux(track) if packet.is_keyframe)
    found = next(keys, None)
    video.seek(offset, stream=track)
    return math.inf if found is None else float(found * (track.time_base or 0))


def seek_before(video: InputContainer, time: float) -> None:
    """In a file with no index, as MPEG-TS, FFmpeg stops between key frames, and so too late."""
    if time > 0:
        wanted = time + (first := first_time(video))
        with suppress(av.FFmpegError):
            for back in _SEEK_BACK:
                if back < time and _key_frame_after_seeking(video, wanted - back) <= wanted:
                    return
            video.seek(int((first - _NEAR) * av.time_base))


def _sparse_packets(
    video: InputContainer, apart: float, longest: float
) -> Iterator[av.Packet[av.VideoStream]]:
    """Key frames so far `apart`; and all that follows one, if the next is long in coming."""
    held: list[av.Packet[av.VideoStream]] = []
    key_at = given_at = -math.inf
    for packet in video.demux(main_track(video)):
        time = math.nan if packet.pts is None else float(packet.pts * (packet.time_base or 0))
        if packet.is_keyframe:
            held, key_at = [], time
        held.append(packet)
        due = packet.is_keyframe and abs(time - given_at) >= apart
        if due or not abs(time - key_at) <= longest:
            yield from held if packet.size else [packet]
            held, given_at = [], time


def glimpses_of(
    path: Path, apart: float, speed: float, start: float
) -> Iterator[tuple[float, av.VideoFrame]]:
    """Frames at least so many seconds `apart`, with little decoded. Damage is passed over."""
    with open_video(path) as video, suppress(av.FFmpegError):
        stream, first = main_track(video), first_time(video)
        stream.codec_context.skip_frame = "NONREF"
        time, shown_at = 0.0, -math.inf
        seek_before(video, start)
        for packet in _sparse_packets(video, apart, _KEY_FRAMES_APART / speed):
            with suppress(av.FFmpegError):
                for frame in stream.codec_context.decode(packet):
                    step = 1 / float(stream.average_rate or 25)
                    time = time + step if frame.pts is None else frame.time - first
                    if abs(time - shown_at) >= apart:
                        yield (shown_at := time), frame


def frames_from(path: Path, time: float) -> Generator[tuple[float, av.VideoFrame], None, None]:
    """From a little before that time. Until it is near, only those that others depend on."""
    with open_video(path) as video, suppress(av.FFmpegError):
        track, first = main_track(video), first_time(video)
        track.thread_type, track.thread_count = "AUTO", 2
        seek_before(video, time)
        for packet in video.demux(track):
            far = (
                packet.pts is not None
                and packet.pts * (track.time_base or 0) < first + time - _NEAR
            )
            track.codec_context.skip_frame = "NONREF" if far else "DEFAULT"
            for frame in track.codec_context.decode(packet):
                yield time if frame.pts is None else frame.time - first, frame


def frame_at(path: Path, time: float) -> av.VideoFrame:
    """The last one, for a time past the end."""
    found = None
    for moment, found in frames_from(path, time):  # noqa: B007
        if moment >= time - 0.01:
            break
    if found is None:
        raise FileError(f"{path} has no picture at {time:.0f} s")
    return found


def picture_at(path: Path, time: float) -> Pixels:
    return picture_of(frame_at(path, time), VideoReformatter())
