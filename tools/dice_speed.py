"""What reading the dice adds to reading the board, and how fast a 1080p video is transcribed.

python -m tools.dice_speed
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import median

import cv2

from companion.matchfiles.check import check_file
from companion.rules import START, Roll
from companion.simulation.matches import PI_CAMERA, demo_scene
from companion.simulation.scene import Thing
from companion.simulation.tactics import sensible_play
from companion.vision.calibrate import calibrate
from companion.vision.dice.lens import Lens
from companion.vision.reader import BoardReader
from tests.support.frames import LIGHT, DrawnBoard

RATE, TURNS = 30, 12


def _dice(roll: Roll, rng: Random) -> list[Thing]:
    places = (rng.uniform(40, 120), roll.high), (rng.uniform(150, 230), roll.low)
    return [
        Thing(x, rng.uniform(-30, 30), 16, (235, 238, 240), face, rng.random())
        for x, face in places
    ]


def added_time() -> None:
    board, rng = DrawnBoard(demo_scene(Random(1), PI_CAMERA)), Random(1)
    profile, times, learned = calibrate(board.picture(START)), defaultdict(list), Lens()
    for _ in range(70):
        picture = board.scene.picture(board.checkers.all(), _dice(Roll(6, 3), rng))
        for kind, lens in ("alone", None), ("learning the lens", Lens()), ("after that", learned):
            reader = BoardReader.for_picture(picture, profile=profile)
            reader.reads_dice, reader.lens = bool(lens), lens or Lens()
            began = time.process_time()
            assert len(reader.glance(picture).dice) == 2 * bool(lens)
            times[kind].append((time.process_time() - began) * 1000)
    medians = {kind: median(taken[30:]) for kind, taken in times.items()}
    for kind, taken in medians.items():
        print(f"{kind}: {taken:.1f} ms ({taken / medians['alone']:.2f})")


def _film(path: Path) -> float:
    """Eight seconds a turn, a hand in view for three of them. Returns the length."""
    board, rng = DrawnBoard(demo_scene(Random(1), (1920, 1080))), Random(1)
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), RATE, (1920, 1080))
    position, seating, roll, scenes = START, LIGHT, Roll(3, 1), [(board.picture(START), 2)]
    for _ in range(TURNS):
        scenes.append((board.scene.picture(board.checkers.all(), _dice(roll, rng)), 3))
        position = sensible_play(position, roll, rng)
        scenes += [
            (board.picture(position, seating, hand=True), 3),
            (board.picture(position, seating), 2),
        ]
        position, seating = position.swapped(), seating.swapped()
        roll = Roll(rng.randint(1, 6), rng.randint(1, 6))
    for picture, seconds in scenes:
        for _ in range(seconds * RATE):
            writer.write(picture)
    writer.release()
    return sum(seconds for _, seconds in scenes)


def transcription_speed(folder: Path) -> None:
    length, began = _film(folder / "match.mp4"), time.perf_counter()
    command = [sys.executable, "-m", "companion", "transcribe", folder / "match.mp4"]
    subprocess.run([*command, "--out", folder / "match.mat"], check=True, stdout=subprocess.DEVNULL)
    taken, turns = (
        time.perf_counter() - began,
        check_file(folder / "match.mat").match.games[0].turns,
    )
    print(
        f"{length} s of video in {taken:.1f} s ({length / taken:.1f} times);",
        f"{len(turns)} of {TURNS} turns",
    )


if __name__ == "__main__":
    cv2.setNumThreads(1)
    added_time()
    with tempfile.TemporaryDirectory() as scratch:
        transcription_speed(Path(scratch))
