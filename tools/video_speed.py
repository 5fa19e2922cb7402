"""The processor time that a video takes: to transcribe, against FFmpeg's, and to follow live.

python -m tools.video_speed [--live] VIDEO [more options of `companion transcribe`]

It needs `ffmpeg`. Following is timed in the referee's own thread, so it leaves the decoding out.
"""

from __future__ import annotations

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from companion.cli import main as companion


def _seconds_of(*command: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    status = subprocess.run(command, stdout=subprocess.DEVNULL).returncode
    assert status in (0, 1), f"{command[0]} failed"
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def against_ffmpeg(video: str, options: list[str]) -> None:
    ours = _seconds_of(sys.executable, "-m", "companion", "transcribe", video, *options)
    theirs = _seconds_of("ffmpeg", "-nostdin", "-v", "error", "-i", video, "-f", "null", "-")
    print(f"transcribe: {ours:.1f} s; FFmpeg: {theirs:.1f} s; {ours / theirs:.2f} times")


def following(video: str, options: list[str]) -> None:
    from companion.offline.transcriber import Transcriber

    frames, show = [], Transcriber.show

    def timed(run: Transcriber, at: float, *frame: object) -> None:
        began = time.thread_time()
        show(run, at, *frame)
        frames.append((time.thread_time() - began, at))

    with patch.object(Transcriber, "show", timed):
        companion(["transcribe", video, *options])
    share, (slowest, at) = sum(taken for taken, _ in frames) / frames[-1][1], max(frames)
    print(f"{share:.1%} of a core; the slowest frame took {slowest:.3f} s, at {at:.1f} s")


if __name__ == "__main__":
    live = sys.argv[1] == "--live"
    named, *more = sys.argv[1 + live :]
    with tempfile.TemporaryDirectory() as scratch:
        more += ["--out", str(Path(scratch) / "match.mat"), *["--live"] * live]
        (following if live else against_ffmpeg)(named, more)
