"""Rendered pictures and their labels, kept on disk in shards and read a batch at a time.

Each shard follows from its seed and number alone. One that is on disk is never rendered again.
"""

from __future__ import annotations

import math
import multiprocessing
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor

from tools.training import samples, stack_samples
from tools.training.paint import Array
from tools.training.textures import Textures
from tools.training.tracer import render

_SHARDS_A_SEED = 100_000


@dataclass(frozen=True)
class Subject:
    """A sample is so many `moments` of one view, each of that `size` in pixels."""

    name: str
    lay_out: Callable[[Textures, range], samples.Samples]
    size: tuple[int, int]
    scenes: int  # in a shard
    cases: int  # that they are laid out on
    rays: int  # for each pixel
    moments: int = 1

    @property
    def shape(self) -> tuple[int, ...]:
        return self.moments, *self.size[::-1], 4


BOARDS = Subject("boards", samples.lay_out_boards, samples.BOARD_SIZE, 40, 20, rays=6)
CLOSE_UPS = Subject("close-ups", samples.lay_out_patches, (samples.PATCH_SIDE,) * 2, 50, 20, rays=4)
ROWS = Subject(
    "rows",
    stack_samples.lay_out_rows,
    stack_samples.STRIP_RENDERED,
    100,
    20,
    4,
    stack_samples.MOMENTS,
)


def _render_shard(subject: Subject, seed: int, numbered: tuple[int, Path]) -> None:
    number, path = numbered
    cv2.setNumThreads(1)
    textures = Textures(seed * _SHARDS_A_SEED + number, subject.cases)
    laid_out, painted = subject.lay_out(textures, range(subject.scenes)), textures.painted()
    # A call for each moment gives them the same rays, so that what is untouched is alike.
    moments = [
        render(laid_out.scenes, views, painted, subject.size, subject.rays)
        for views in np.split(laid_out.views, subject.moments)
    ]
    np.stack(moments, axis=1).tofile(path.with_suffix(".pictures"))
    with (unfinished := path.with_suffix(".part")).open("wb") as file:
        np.save(file, np.stack(np.split(laid_out.labels, subject.moments), axis=1))
    unfinished.replace(path)


class Shards:
    """Only the `labels` are held in memory. They and the pictures are by sample, then by moment."""

    def __init__(self, subject: Subject, folder: Path, seed: int, count: int) -> None:
        """Renders those that the folder lacks, on every core that the process may use."""
        folder.mkdir(parents=True, exist_ok=True)
        self._shape = subject.shape
        self._paths = [folder / f"{subject.name}-{seed}-{n:04}.npy" for n in range(count)]
        if missing := [(n, path) for n, path in enumerate(self._paths) if not path.exists()]:
            cores = min(len(os.sched_getaffinity(0)), len(missing))
            with multiprocessing.get_context("spawn").Pool(cores) as pool:
                rendered = pool.imap_unordered(partial(_render_shard, subject, seed), missing)
                for done, _ in enumerate(rendered, 1):
                    print(f"rendered {done} of {len(missing)} shards of {subject.name}", flush=True)
        self.labels = torch.from_numpy(np.concatenate([np.load(path) for path in self._paths]))

    def __len__(self) -> int:
        return len(self.labels)

    def pictures(self, chosen: Tensor) -> Tensor:
        return torch.from_numpy(np.array([self._picture(index) for index in chosen.tolist()]))

    def _picture(self, index: int) -> Array:
        shard, at = divmod(index, len(self) // len(self._paths))
        path, length = self._paths[shard].with_suffix(".pictures"), math.prod(self._shape)
        return np.fromfile(path, np.uint8, length, offset=at * length).reshape(self._shape)
