"""The service's share of a core on a still board, and its memory over ten matches. Linux only.

python -m tools.footprint
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import cv2

from companion.simulation.habits import Habits
from companion.simulation.matches import PI_CAMERA, demo_scene, virtual_table
from companion.storage.archive import scratch_archive
from companion.vision.pictures import save_picture
from tests.support.frames import drawn_start

_SETTLING, _WATCHING = 15, 30


def _megabytes(process: int, field: str) -> float:
    found = re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
    assert found
    return int(found[1]) * 1024 / 1e6


def _with_children(process: int) -> list[int]:
    listed = Path(f"/proc/{process}/task").glob("*/children")
    children = [int(child) for file in listed for child in file.read_text().split()]
    return [process, *(one for child in children for one in _with_children(child))]


def _cpu_seconds(process: int) -> float:
    user, system = Path(f"/proc/{process}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def watch_a_still_board(folder: Path) -> None:
    save_picture(folder / "start.png", drawn_start(PI_CAMERA))
    command = [sys.executable, "-m", "companion", "run", "--data", folder / "data"]
    command += ["--camera", folder, "--buttons", "keyboard", "--display", "terminal"]
    command += ["--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as service:
        time.sleep(_SETTLING)
        assert (folder / "data/profile.json").exists(), "the board was not found"
        family = _with_children(service.pid)
        before = sum(map(_cpu_seconds, family))
        time.sleep(_WATCHING)
        share = (sum(map(_cpu_seconds, family)) - before) / _WATCHING
        peaks = [round(_megabytes(process, "VmHWM")) for process in family]
        service.terminate()
    print(f"still 2304x1296 board: {share:.1%} of a core; each process at most {peaks} MB")


def play_ten_matches() -> None:
    """The drawing of the frames is in this process too, so the service alone takes less."""
    rng, sizes = Random(1), []
    habits = Habits(bump=0.03, light_change=0.05, late_hand=0.1)
    with (
        scratch_archive() as archive,
        virtual_table(archive, demo_scene(rng), habits, 1, rng) as players,
    ):
        for _ in range(10):
            players.play_match()
            for _ in range(2):
                players.stage.wait(1)
                players.stage.press(["play_a"], 0.2)
            players.stage.wait(1)
            sizes.append(round(_megabytes(os.getpid(), "VmRSS")))
    print(f"MB after each of ten matches: {sizes}")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as scratch:
        watch_a_still_board(Path(scratch))
    play_ten_matches()
