"""Pairs of rendered strips as the stack network gets them, and how wrong its answers are."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from tools.training.faults import Chance, Exposure, levels_of, photographed
from tools.training.model import ALONG, GAINED, MOST_GAINED, UPPER, run
from tools.training.stack_samples import MOMENTS, MOST_UPPER, STRIP, STRIP_RENDERED


class StackLessons:
    # (rows, the pixels along each that the camera had)
    BATCHES = ((16, 192), (16, 160), (16, 192), (16, 128), (16, 160), (16, 96))

    def __init__(self, rendered: Tensor, labels: Tensor) -> None:
        self._rendered, self._labels = rendered, labels

    def _strips(self, count: int, pixels: int) -> tuple[Tensor, Tensor]:
        """Both are by row and then by moment. One camera takes all the moments of a row."""
        device, (width, length) = self._labels.device, STRIP
        chosen = torch.randint(len(self._labels), (count,), device=device)
        levels, labels = levels_of(self._rendered[chosen].flatten(0, 1)), self._labels[chosen]
        chance = Chance(labels)
        zoom, flip = chance.uniform(0.96, 1.04), 1 - 2 * chance.sometimes(0.5)
        scale = torch.cat([zoom * flip, zoom], dim=3)
        shift = (torch.rand(count, 1, 1, 2, device=device) - 0.5) * 5
        across, along = (torch.arange(n, device=device) + 0.5 - n / 2 for n in STRIP)
        grid = torch.stack(torch.meshgrid(across, along, indexing="xy"), dim=2) * scale + shift
        grid[..., 0] *= 2 / STRIP_RENDERED[0]
        grid[..., 1] *= 2 / STRIP_RENDERED[1]
        # A camera that trembles, or a board whose place is known to a fraction of a pixel.
        tremor = (
            torch.randn(count, MOMENTS, 1, 1, 2, device=device) * chance.uniform()[:, None] ** 3
        )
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
        device = labels.device
        rows, moments = (
            torch.arange(count, device=device)[:, None],
            torch.arange(MOMENTS, device=device),
        )
        onwards = torch.rand(count, 1, device=device) < 0.5
        others = (moments + onwards * 2 - 1) % MOMENTS
        others = torch.where(torch.rand(count, MOMENTS, device=device) < 0.1, moments, others)
        now, before = strips.flatten(0, 1), strips[rows, others].flatten(0, 1)
        lean = (labels[..., :2].clamp(-1.2, 1.2) * 2).flatten(0, 1)[..., None, None]
        planes = now, (now - before) * 2, lean.expand(-1, -1, *now.shape[2:])
        return torch.cat(planes, dim=1), labels.flatten(0, 1), labels[rows, others].flatten(0, 1)

    def losses(self, models: nn.ModuleDict, count: int, pixels: int) -> Tensor:
        pairs, now, before = self.batch(count, pixels)
        return errors(run(models["stack"], pairs), now[:, 2:], before[:, 2:])


def errors(answers: Tensor, now: Tensor, before: Tensor) -> Tensor:
    along = answers[:, ALONG].unflatten(1, (2, -1))
    step = STRIP[1] / along.shape[2]
    cells = (torch.arange(along.shape[2], device=answers.device) + 0.5) * step - STRIP[1] / 2
    here, gone = (
        (1 - (cells - y[..., None]).abs() / step).relu().sum(dim=1) for y in (now, before)
    )
    upper, earlier = ((y < STRIP[1]).sum(dim=1).clamp(max=MOST_UPPER) for y in (now, before))
    gained = (upper - earlier).clamp(-MOST_GAINED, MOST_GAINED) + MOST_GAINED
    return torch.stack(
        [
            functional.cross_entropy(answers[:, GAINED], gained),
            functional.cross_entropy(answers[:, UPPER], upper) / 2,
            8 * functional.smooth_l1_loss(along[:, 0], here, beta=0.3),
            16 * functional.smooth_l1_loss(along[:, 1], here - gone, beta=0.3),
        ]
    )
