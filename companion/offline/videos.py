"""Opening a video file, and finding a picture in it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from calibration.geometry import Array
from companion.errors import FileError

_LONGEST_SIDE = 2304  # pixels; more adds time and memory, and nothing to the reading
_NEAR = 1.0  # seconds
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


def scale_of(frame: av.VideoFrame) -> float:
    """Of its picture, against the video's own pixels."""
    return min(_LONGEST_SIDE / max(frame.width, frame.height), 1)


def picture_of(frame: av.VideoFrame, converter: VideoReformatter) -> Array:
    scale = scale_of(frame)
    width, height = round(frame.width * scale), round(frame.height * scale)
    picture = converter.reformat(frame, width, height, "bgr24").to_ndarray()
    return np.ascontiguousarray(np.rot90(picture, round(frame.rotation / 90)))


def seconds_of(video: InputContainer) -> float:
    stream = video.streams.video[0]
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return (video.duration or 0) / av.time_base


def first_time(video: InputContainer) -> float:
    stream = video.streams.video[0]
    return float((stream.start_time or 0) * (stream.time_base or 0))


def _sparse_packets(
    video: InputContainer, apart: float, longest: float
) -> Iterator[av.Packet[av.VideoStream]]:
    """Key frames so far `apart`; and all that follows one, if the next is long in coming."""
    held: list[av.Packet[av.VideoStream]] = []
    key_at = given_at = -math.inf
    for packet in video.demux(video.streams.video[0]):
        time = math.nan if packet.pts is None else float(packet.pts * (packet.time_base or 0))
        if packet.is_keyframe:
            held, key_at = [], time
        held.append(packet)
        due = packet.is_keyframe and abs(time - given_at) >= apart
        if due or not abs(time - key_at) <= longest:
            yield from held if packet.size else [packet]
            held, given_at = [], time


def glimpses_of(path: Path, apart: float, speed: float) -> Iterator[tuple[float, av.VideoFrame]]:
    """Frames at least so many seconds `apart`, with little decoded. Damage is passed over."""
    with open_video(path) as video, suppress(av.FFmpegError):
        stream, first = video.streams.video[0], first_time(video)
        stream.codec_context.skip_frame = "NONREF"
        time, shown_at = 0.0, -math.inf
        for packet in _sparse_packets(video, apart, _KEY_FRAMES_APART / speed):
            with suppress(av.FFmpegError):
                for frame in stream.codec_context.decode(packet):
                    step = 1 / float(stream.average_rate or 25)
                    time = time + step if frame.pts is None else frame.time - first
                    if abs(time - shown_at) >= apart:
                        yield (shown_at := time), frame


def _frames_towards(video: InputContainer, time: float) -> Iterator[av.VideoFrame]:
    """Until that time is near, only the frames that others depend on are decoded."""
    stream = video.streams.video[0]
    for packet in video.demux(stream):
        far = packet.pts is not None and packet.pts * (stream.time_base or 0) < time - _NEAR
        stream.codec_context.skip_frame = "NONREF" if far else "DEFAULT"
        yield from (frame for frame in packet.decode() if isinstance(frame, av.VideoFrame))


def picture_at(path: Path, time: float) -> Array:
    """The last one, for a time past the end."""
    found = None
    with open_video(path) as video, suppress(av.FFmpegError):
        video.streams.video[0].thread_type = "AUTO"
        wanted = time + first_time(video)
        video.seek(int(wanted * av.time_base))
        for found in _frames_towards(video, wanted):
            if found.pts is None or found.time >= wanted - 0.01:
                break
    if found is None:
        raise FileError(f"{path} has no picture at {time:.0f} s")
    return picture_of(found, VideoReformatter())
