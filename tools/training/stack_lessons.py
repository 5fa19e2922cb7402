"""Pairs of rendered strips as the stack network gets them, and how wrong its answers are."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from tools.training.faults import Chance, Exposure, levels_of, photographed
from tools.training.model import ALONG, GAINED, MOST_GAINED, UPPER, run
from tools.training.shards import ROWS, Shards
from tools.training.stack_samples import MOMENTS, MOST_UPPER, STRIP, STRIP_RENDERED


class StackLessons:
    SUBJECT = ROWS
    # (rows, the pixels along each that the camera had)
    BATCHES = ((16, 192), (16, 160), (16, 192), (16, 128), (16, 160), (16, 96))
    LOSSES = "gained", "upper", "where", "where changed"

    def __init__(self, shards: Shards) -> None:
        self._shards = shards

    def examples(self) -> list[Tensor]:
        return [self.batch(2, 192)[0] for _ in range(16)]

    def _strips(self, count: int, pixels: int) -> tuple[Tensor, Tensor]:
        """Both are by row and then by moment. One camera takes all the moments of a row."""
        chosen, (width, length) = torch.randint(len(self._shards), (count,)), STRIP
        levels = levels_of(self._shards.pictures(chosen).flatten(0, 1))
        labels = self._shards.labels[chosen]
        chance = Chance(labels)
        zoom, flip = chance.uniform(0.96, 1.04), 1 - 2 * chance.sometimes(0.5)
        scale = torch.cat([zoom * flip, zoom], dim=3)
        shift = (torch.rand(count, 1, 1, 2) - 0.5) * 5
        across, along = (torch.arange(n) + 0.5 - n / 2 for n in STRIP)
        grid = torch.stack(torch.meshgrid(across, along, indexing="xy"), dim=2) * scale + shift
        grid[..., 0] *= 2 / STRIP_RENDERED[0]
        grid[..., 1] *= 2 / STRIP_RENDERED[1]
        # A camera that trembles, or a board whose place is known to a fraction of a pixel.
        tremor = torch.randn(count, MOMENTS, 1, 1, 2) * chance.uniform()[:, None] ** 3
        tremor[..., 0] *= 1 / STRIP_RENDERED[0]
        tremor[..., 1] *= 1 / STRIP_RENDERED[1]
        grids = (grid[:, None] + tremor).flatten(0, 1)
        levels = functional.grid_sample(levels, grids, "bilinear", "border", align_corners=False)
        labels[..., 0] *= flip[:, 0, 0]
        labels[..., 2:] = (labels[..., 2:] - shift[:, 0, :, 1:]) / zoom[:, 0]
        square = levels.unflatten(0, (count, MOMENTS)).permute(0, 2, 3, 1, 4).flatten(3)
        small = functional.interpolate(square, pixels, mode="bilinear", antialias=True)
        small = photographed(small, Exposure(chance), softest=1.1)
        square = functional.interpolate(small, length, mode="bilinear") * 255
        strips = square.unflatten(3, (MOMENTS, width)).permute(0, 3, 1, 2, 4)
        spread, mean = torch.std_mean(strips, dim=(2, 3, 4), keepdim=True)
        return (strips - mean) / (spread + 12), labels

    def batch(self, count: int, pixels: int) -> tuple[Tensor, Tensor, Tensor]:
        """Pairs, and the labels of the later and the earlier. Some pairs are one picture twice."""
        strips, labels = self._strips(count, pixels)
        rows, moments = (
            torch.arange(count)[:, None],
            torch.arange(MOMENTS),
        )
        onwards = torch.rand(count, 1) < 0.5
        others = (moments + onwards * 2 - 1) % MOMENTS
        others = torch.where(torch.rand(count, MOMENTS) < 0.1, moments, others)
        now, before = strips.flatten(0, 1), strips[rows, others].flatten(0, 1)
        lean = (labels[..., :2].clamp(-1.2, 1.2) * 2).flatten(0, 1)[..., None, None]
        planes = now, (now - before) * 2, lean.expand(-1, -1, *now.shape[2:])
        return torch.cat(planes, dim=1), labels.flatten(0, 1), labels[rows, others].flatten(0, 1)

    def losses(self, model: nn.Module, count: int, pixels: int) -> Tensor:
        pairs, now, before = self.batch(count, pixels)
        return errors(run(model, pairs), now[:, 2:], before[:, 2:])


def _upper(along: Tensor) -> Tensor:
    return (along < STRIP[1]).sum(dim=1).clamp(max=MOST_UPPER)


def upper_gained(now: Tensor, before: Tensor) -> Tensor:
    return (_upper(now) - _upper(before)).clamp(-MOST_GAINED, MOST_GAINED)


def errors(answers: Tensor, now: Tensor, before: Tensor) -> Tensor:
    along = answers[:, ALONG].unflatten(1, (2, -1))
    step = STRIP[1] / along.shape[2]
    cells = (torch.arange(along.shape[2]) + 0.5) * step - STRIP[1] / 2
    here, gone = (
        (1 - (cells - y[..., None]).abs() / step).relu().sum(dim=1) for y in (now, before)
    )
    return torch.stack(
        [
            functional.cross_entropy(answers[:, GAINED], upper_gained(now, before) + MOST_GAINED),
            functional.cross_entropy(answers[:, UPPER], _upper(now)) / 2,
            8 * functional.smooth_l1_loss(along[:, 0], here, beta=0.3),
            16 * functional.smooth_l1_loss(along[:, 1], here - gone, beta=0.3),
        ]
    )
