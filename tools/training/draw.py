"""Draw the training set: `python -m tools.training.draw FOLDER`. Finished shards are kept."""

from __future__ import annotations

import argparse
import pickle
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import cv2

from tools.training.scene import Scene, draw_scene

SHARD = 250


def draw_shard(folder: Path, seed: int, awkward: bool, shard: int) -> None:
    path = folder / f"{seed}-{shard:04}.scenes"
    if path.exists():
        return
    cv2.setNumThreads(1)
    scenes = [draw_scene(seed, shard * SHARD + index, awkward) for index in range(SHARD)]
    unfinished = path.with_suffix(".part")
    unfinished.write_bytes(pickle.dumps(scenes))
    unfinished.rename(path)


def load_scenes(folder: Path) -> list[Scene]:
    shards = sorted(folder.glob("*.scenes"))
    return [scene for path in shards for scene in pickle.loads(path.read_bytes())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--boards", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--awkward", action="store_true", help="many things that look like checkers"
    )
    parser.add_argument("--processes", type=int)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    with Pool(options.processes) as pool:
        pool.map(
            partial(draw_shard, options.folder, options.seed, options.awkward),
            range(options.boards // SHARD),
            1,
        )


if __name__ == "__main__":
    main()
