"""Rendered close-ups as the dice network gets them, and how wrong its answers are."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from companion.vision.dice.close_ups import FACE, FOOT, KIND, LEAN, LIES, TOP, TOPS, VALUE
from tools.training.faults import (
    Chance,
    Exposure,
    cover_and_wall,
    glinting,
    levels_of,
    photographed,
)
from tools.training.model import PATCH, run
from tools.training.samples import NOWHERE, PATCH_SIDE
from tools.training.shards import CLOSE_UPS, Shards

_UNIT = 8  # pixels to one unit of an offset
_NEAR, _FAR = 17, 23  # a top this near the middle is the subject; one that far is not
_DULL_DECOY, _GOOD_DECOY = 0.25, 25  # how often each is shown, against 1 for a die
_TILTED = 9  # degrees


class DiceLessons:
    SUBJECT = CLOSE_UPS
    # (patches, the pixels across each that the camera had)
    BATCHES = tuple((128, pixels) for pixels in (64, 40, 56, 32, 48, 24, 40))
    LOSSES = "kind", "face", "value", "lie", "top", "foot", "lean", "tops"

    def __init__(self, shards: Shards) -> None:
        self._shards = shards
        # How often each is shown. Few decoys fool the network, and those that do come back more.
        self._weights = torch.ones(len(shards))
        self._chosen = torch.zeros(0)

    def examples(self) -> list[Tensor]:
        return [self.batch(16, 64)[0] for _ in range(16)]

    def batch(self, count: int, pixels: int) -> tuple[Tensor, Tensor]:
        edges = self._weights.cumsum(0, dtype=torch.float64)
        drawn = torch.rand(count, dtype=torch.float64) * edges[-1]
        self._chosen = chosen = torch.searchsorted(edges, drawn).clamp(max=len(edges) - 1)
        rendered, labels = self._shards.pictures(chosen)[:, 0], self._shards.labels[chosen, 0]
        x, y = (labels[..., :2] + PATCH_SIDE / 2).clamp(0, PATCH_SIDE - 1).long().unbind(dim=2)
        labels[..., :2][cover_and_wall(rendered[torch.arange(count)[:, None], y, x])[0] > 0.5] = (
            NOWHERE
        )
        levels = levels_of(rendered)
        chance = Chance(levels)
        zoom, flip = chance.uniform(0.9, 1.14), 1 - 2 * chance.sometimes(0.5)
        scale = torch.cat([zoom, zoom * flip], dim=3)
        shift = (torch.rand(count, 1, 1, 2) - 0.5) * 6
        steps = torch.arange(PATCH) + 0.5 - PATCH / 2
        grid = torch.stack(torch.meshgrid(steps, steps, indexing="xy"), dim=2) * scale + shift
        levels = functional.grid_sample(levels, grid * 2 / PATCH_SIDE, align_corners=False)
        places = (labels[..., :4].reshape(count, -1, 2, 2) - shift) / scale
        labels[..., :4] = places.flatten(2)
        labels[..., 11] *= flip[:, 0, 0]
        small = functional.interpolate(levels, pixels, mode="bilinear", antialias=True)
        small = photographed(glinting(small), Exposure(chance), softest=1)
        pictures = functional.interpolate(small, PATCH, mode="bilinear") * 255
        # As the vision does, so that pale dice on pale wood show as well as any.
        spread, mean = torch.std_mean(pictures, dim=(1, 2, 3), keepdim=True)
        lean = (labels[:, 0, 9].clamp(max=1.2) * 2)[:, None, None, None]
        planes = (pictures - mean) / (spread + 12), lean.expand(-1, 1, PATCH, PATCH)
        return torch.cat(planes, dim=1), labels

    def losses(self, model: nn.Module, count: int, pixels: int) -> Tensor:
        patches, labels = self.batch(count, pixels)
        answers = run(model, patches)
        if model.training:
            fooled = 1 - answers[:, KIND].detach().softmax(dim=1)[:, 0]
            absent = labels[..., :2].norm(dim=2).amin(dim=1) > _FAR
            weights = self._weights[self._chosen].lerp(_DULL_DECOY + fooled * _GOOD_DECOY, 0.5)
            self._weights[self._chosen] = torch.where(absent, weights, 1)
        return _errors(answers, labels)


def _errors(answers: Tensor, labels: Tensor) -> Tensor:
    distances, order = labels[..., :2].norm(dim=2).sort(dim=1)
    nearest = labels.take_along_dim(order[:, :1, None], dim=1)[:, 0]
    # Half way between two dice, either answer is right.
    there = (distances[:, 0] < _NEAR) & (distances[:, 1] - distances[:, 0] > 4)
    absent, cube, face = distances[:, 0] > _FAR, nearest[:, 5] > 0, (nearest[:, 4] - 1).relu()
    die, tilt = there & ~cube, nearest[:, 6]

    def choice(columns: slice, wanted: Tensor, weights: Tensor) -> Tensor:
        wrong = functional.cross_entropy(answers[:, columns], wanted.long(), reduction="none")
        return (wrong * weights).mean()

    def number(columns: slice, wanted: Tensor, weights: Tensor) -> Tensor:
        wrong = functional.smooth_l1_loss(answers[:, columns], wanted, reduction="none", beta=0.1)
        return (wrong * weights[:, None]).mean()

    lying = torch.cat([tilt[:, None] > _TILTED, nearest[:, 7:9]], dim=1)
    lies = functional.binary_cross_entropy_with_logits(answers[:, LIES], lying, reduction="none")
    cells = torch.arange(PATCH // 4) * 4 + 2 - PATCH / 2
    across, down = (torch.exp(-((cells - labels[..., a, None]) ** 2) / 24) for a in (0, 1))
    heat = (down[..., None] * across[:, :, None]).amax(dim=1).flatten(1)
    lean_error = torch.stack([nearest[:, 10] - nearest[:, 9], nearest[:, 11]], dim=1)
    return torch.stack(
        [
            2 * choice(KIND, there * (1 + cube), there | absent),
            2 * choice(FACE, face * die, die * (1 - 0.7 * (tilt > 25))),
            2 * choice(VALUE, face, there & cube),
            3 * (lies * there[:, None]).mean(),
            number(TOP, nearest[:, :2] / _UNIT, there),
            number(FOOT, (nearest[:, 2:4] - nearest[:, :2]) / _UNIT, there) / 2,
            3 * number(LEAN, lean_error, there),
            10 * functional.binary_cross_entropy_with_logits(answers[:, TOPS], heat),
        ]
    )
