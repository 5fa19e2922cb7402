"""Time and accuracy beside a plain circle finder, on one core and the same 2304x1296 frames.

python -m tools.benchmark [BOARDS]
"""

from __future__ import annotations

import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random
from statistics import mean, median

import cv2
import numpy as np

from companion.referee.following.one_turn import decode_turn
from companion.referee.following.plays import results_of
from companion.referee.reading import Seating
from companion.rules.plays import legal_results
from companion.rules.position import BAR, START, Position, Roll
from companion.simulation.camera import Camera
from companion.simulation.equipment import Equipment
from companion.simulation.matches import PI_CAMERA
from companion.simulation.scene import Scene
from companion.simulation.tactics import sensible_play
from companion.vision.calibrate import calibrate
from companion.vision.reader import BoardReader
from companion.vision.watcher import Need
from tests.support.frames import LIGHT, DrawnBoard
from tests.vision.watched import Watched
from tools.hough_reader import read_by_circles

TURNS = 20

_BLOTS = Position.of(dict.fromkeys((24, 22, 20, 18, 16, 14, 12, 10, 9, 8, 6, 5, 4, 3, 2), 1), {})

figures: dict[str, list[float]] = defaultdict(list)


@contextmanager
def _timed(name: str) -> Iterator[None]:
    began = time.process_time()
    yield
    figures[name].append((time.process_time() - began) * 1000)


def busiest() -> Position:
    """Climb from fifteen blots to the position where 1-1 has the most results."""
    rng, best = Random(1), _BLOTS
    for _ in range(150):
        points = {p: n for p, n in enumerate(best.mover) if p and n}
        del points[rng.choice(list(points))]
        points[rng.choice([p for p in range(2, BAR) if p not in points])] = 1
        free = [BAR - p for p in range(1, BAR) if p not in points]
        other = Position.of(points, dict.fromkeys(rng.sample(free, 9), 1))
        best = max(best, other, key=lambda p: len(legal_results(p, Roll(1, 1))))
    return best


def _signed(position: Position, seating: Seating) -> np.ndarray:
    counts = np.zeros(24, int)
    for seat, side in (seating, position.mover), (seating.swapped(), position.opponent):
        for point in range(1, BAR):
            counts[seat.place(point)] += side[point] * (1 - 2 * seat.colour)
    return counts


def measure_board(seed: int, worst: Position) -> None:
    rng = Random(seed)
    kit = Equipment.at_random(rng)
    board = DrawnBoard(Scene(kit, Camera.at_random(kit, PI_CAMERA, rng), rng))
    corners = board.scene.corners()
    watcher = Watched(calibrate(board.picture(START), corners))

    def turn(before: Position, roll: Roll, seating: Seating, name: str) -> Position:
        after = sensible_play(before, roll, rng)
        earlier = watcher.show(board.picture(before, seating), 3)
        if name != "ours":  # then the whole view has to be read
            board.scene.change_light()
        picture = board.picture(after, seating)
        watcher.show(picture)  # the first frame only shows that something moved
        legal_results.cache_clear()  # the service has these ready; here they are timed too
        results_of.cache_clear()
        with _timed(name):
            decoder = decode_turn(before, roll, earlier, watcher.show(picture), seating)
        seen = watcher.observation
        assert seen and decoder.entries
        if name == "relit":
            with _timed("second look"):
                watcher.show(picture, need=Need.SECOND_LOOK)
            reader = BoardReader(seen.lattice)
            with _timed("photograph"):
                reader.glance(picture, thorough=True)
        with _timed("circles"):
            theirs = read_by_circles(picture, corners)
        ours = seen.counts()[:24] @ (1, -1)
        for reader, counts in ("ours", ours), ("circles", theirs):
            right = counts.clip(-5, 5) == _signed(after, seating).clip(-5, 5)
            figures[f"{reader} points"].append(right.mean())
            figures[f"{reader} boards"].append(right.all())
        return after

    position, seating = START, LIGHT
    for _ in range(TURNS):
        roll = Roll(rng.randint(1, 6), rng.randint(1, 6))
        position, seating = turn(position, roll, seating, "ours").swapped(), seating.swapped()
    turn(position, Roll(3, 1), seating, "relit")
    turn(worst, Roll(1, 1), LIGHT, "worst")


def main() -> None:
    cv2.setNumThreads(1)
    worst = busiest()
    for seed in range(int(sys.argv[1]) if sys.argv[1:] else 10):
        measure_board(seed, worst)
    circles = median(figures["circles"])
    for name in "circles", "ours":
        points, boards = (
            mean(map(float, figures[f"{name} {what}"])) for what in ("points", "boards")
        )
        taken = median(figures[name])
        print(
            f"{name}: {taken:.1f} ms ({taken / circles:.2f}),",
            f"{points:.1%} of points, {boards:.1%} of boards",
        )
    titles = {
        "relit": "ours, after the light has changed",
        "second look": "a second look",
        "photograph": "a single photograph, once the board is found",
        "worst": f"1-1 in {worst.id}, {len(legal_results(worst, Roll(1, 1)))} plays",
    }
    for name, title in titles.items():
        taken = median(figures[name])
        print(f"{title}: {taken:.1f} ms ({taken / circles:.2f})")


if __name__ == "__main__":
    main()
