"""Rendering the pictures that the networks learn from."""

from __future__ import annotations

import multiprocessing
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from multiprocessing.pool import Pool

import cv2
import numpy as np
import torch
from torch import Tensor

from tools.training.board import HEIGHT, WIDTH
from tools.training.samples import BOARD_SIZE, PATCH_SIDE, PATCHES_PER_SCENE, lay_out
from tools.training.stack_samples import MOMENTS, STRIP_RENDERED, lay_out_rows
from tools.training.textures import Textures
from tools.training.tracer import Tracer

RAYS_A_PIXEL = 16
_SCENES_AT_ONCE, _RAYS_FOR_ROWS = 50, 4
_STARTED = time.monotonic()


def say(*words: object) -> None:
    print(f"{time.monotonic() - _STARTED:5.0f} s", *words, flush=True)


class Studio:
    """Processes paint the textures and lay out the scenes; the device renders and keeps them."""

    def __init__(self, textures: Textures, pool: Pool, device: torch.device) -> None:
        self._textures, self._pool, self.device = textures, pool, device
        paintings = pool.imap(textures.paint, range(len(textures)), 4)
        self._tracer = Tracer(device)
        self._painted = self._bytes(len(textures), WIDTH, HEIGHT)
        for slot, painting in zip(self._painted, paintings, strict=True):
            slot.copy_(torch.from_numpy(painting))
        say("painted", len(textures), "textures")

    def _bytes(self, count: int, width: int, height: int) -> Tensor:
        return torch.empty(count, height, width, 4, dtype=torch.uint8, device=self.device)

    def order(
        self, scenes: int, patches: bool, rays: int = RAYS_A_PIXEL
    ) -> Callable[[], tuple[Tensor, Tensor]]:
        """Laying out starts at once. Call the result to get the pictures and their labels."""
        each, size = (PATCHES_PER_SCENE, (PATCH_SIDE,) * 2) if patches else (1, BOARD_SIZE)
        shares = [range(scenes)[at:][:_SCENES_AT_ONCE] for at in range(0, scenes, _SCENES_AT_ONCE)]
        laid_out = self._pool.imap(partial(lay_out, self._textures, patches), shares)

        def render() -> tuple[Tensor, Tensor]:
            rendered, labels = self._bytes(scenes * each, *size), []
            for out, part in zip(rendered.split(_SCENES_AT_ONCE * each), laid_out, strict=True):
                self._tracer.render(part.scenes, part.views, self._painted, out, rays)
                labels.append(torch.from_numpy(part.labels).to(self.device))
            say("rendered", len(rendered), "pictures")
            return rendered, torch.cat(labels)

        return render

    def rows(self, count: int) -> tuple[Tensor, Tensor]:
        """Strips of rows of checkers, and their labels: both by row, and then by moment."""
        shares = [range(count)[at:][:_SCENES_AT_ONCE] for at in range(0, count, _SCENES_AT_ONCE)]
        rendered = self._bytes(count * MOMENTS, *STRIP_RENDERED).unflatten(0, (count, MOMENTS))
        laid_out, labels = self._pool.imap(partial(lay_out_rows, self._textures), shares), []
        for out, part in zip(rendered.split(_SCENES_AT_ONCE), laid_out, strict=True):
            # A call for each moment gives them the same rays, so that what is untouched is alike.
            for moment, views in enumerate(np.split(part.views, MOMENTS)):
                strips = self._bytes(len(out), *STRIP_RENDERED)
                self._tracer.render(part.scenes, views, self._painted, strips, _RAYS_FOR_ROWS)
                out[:, moment] = strips
            labels.append(torch.from_numpy(part.labels).unflatten(0, (MOMENTS, -1)))
        say("rendered", count, "rows")
        return rendered, torch.cat(labels, dim=1).transpose(0, 1).to(self.device)


@contextmanager
def open_studio(seed: int, cases: int) -> Iterator[Studio]:
    """On a GPU if there is one."""
    cv2.setNumThreads(1)
    # Forked before the device is opened, which a child process could not share.
    with multiprocessing.get_context("fork").Pool() as pool:
        device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        torch.manual_seed(seed)
        yield Studio(Textures(seed, cases), pool, device)
