"""Random crops of rendered boards, the maps wanted for them, and how wrong a network's are."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from companion.vision.network import COLOUR, COVER, FOOT, LIGHTER, MAPS, in_cells
from tools.training.faults import (
    Chance,
    Exposure,
    cover_and_wall,
    levels_of,
    photographed,
    shadowed,
)
from tools.training.model import PEAKS, run
from tools.training.shards import BOARDS, Shards

# For each map of peaks: its bumps' spread across and down, in pixels, and its weight.
_BUMPS = [(2.8, 2.8, 40), (2.8, 2.8, 40), (2.8, 2.8, 20), (2.2, 2.2, 40), (3.2, 3.2, 25)]
_BUMPS += [(2.5, 4.5, 8), (2.5, 3.0, 8)] * 2
_LAYERS, _LANDMARKS = 3, 5
_FOOT_UNIT, _BUMP_REACH = 8, 16  # pixels


class BoardLessons:
    SUBJECT = BOARDS
    # (crops, side). Small ones are like the tiles run at the table; large ones give context.
    BATCHES = ((80, 112), (32, 192), (32, 192), (14, 288))
    LOSSES = (
        *("checkers", "second layer", "third layer", "dice", "cube"),
        *("landmarks", "cover", "side", "foot", "colour"),
    )

    def __init__(self, shards: Shards) -> None:
        self._shards, self._bumps = shards, torch.tensor(_BUMPS)

    def examples(self) -> list[Tensor]:
        """Whole numbers of levels, in cells as the shipped networks take them."""
        pictures = (self.batch(1, 288)[0][0].permute(1, 2, 0) for _ in range(32))
        views = (
            ((picture + 1) * 127.5).round().byte().contiguous().numpy() for picture in pictures
        )
        return [(torch.tensor(in_cells(v)).permute(0, 3, 1, 2) - 128.0) / 127.5 for v in views]

    def _crops(self, count: int, side: int) -> tuple[Tensor, Tensor]:
        """Mirrored at random, with the marks' places counted from each crop's corner."""
        chosen, (width, height) = torch.randint(len(self._shards), (count,)), self.SUBJECT.size
        pixels = self._shards.pictures(chosen).view(torch.int32)[:, 0, ..., 0]
        marks, lines = self._shards.labels[chosen, 0], []
        for axis, full in enumerate((width, height)):
            start = torch.randint(full - side + 1, (count, 1))
            flip = torch.rand(count, 1) < 0.5
            steps = torch.arange(side)
            lines.append(start + torch.where(flip, side - 1 - steps, steps))
            for column in axis, axis + 3:
                at = marks[..., column] + full / 2 - start
                marks[..., column] = torch.where(flip, side - at, at)
        kinds = marks[..., 2]  # upside down, the top row's landmarks are the bottom row's
        swapped = (kinds - _LANDMARKS + 2) % 4 + _LANDMARKS
        marks[..., 2] = torch.where(flip & (kinds >= _LANDMARKS), swapped, kinds)
        crops = pixels[torch.arange(count)[:, None, None], lines[1][:, :, None], lines[0][:, None]]
        distances, order = (marks[..., :2] - side / 2).abs().amax(dim=2).sort(dim=1)
        in_reach = (distances < side / 2 + _BUMP_REACH).sum(dim=1).max()
        return crops[..., None].view(torch.uint8), marks.take_along_dim(
            order[:, :in_reach, None], 1
        )

    def batch(self, count: int, side: int) -> tuple[Tensor, Tensor]:
        crops, marks = self._crops(count, side)
        exposure = Exposure(Chance(crops))
        pictures = photographed(shadowed(levels_of(crops)), exposure, softest=1)
        cover, wall = (functional.avg_pool2d(share[:, None], 2) for share in cover_and_wall(crops))
        kinds = marks[..., 2].long().clamp(max=PEAKS - 1)
        cells = torch.arange(side // 2) * 2 + 1
        across, down = (
            torch.exp(-0.5 * ((cells - marks[..., a, None]) / self._bumps[kinds, a, None]) ** 2)
            for a in (0, 1)
        )

        def spread(values: Tensor) -> Tensor:
            """From (crops, marks, maps) to the sum of each map's bumps."""
            return torch.einsum("nmcy,nmx->ncyx", values[..., None] * down[:, :, None], across)

        peaks = spread(kinds[..., None] == torch.arange(PEAKS)).clamp(max=1)
        colours = exposure(marks[..., 6:].transpose(1, 2)[..., None])[..., 0].transpose(1, 2)
        feet = (marks[..., 3:5] - marks[..., :2]).clamp(-40, 40) / _FOOT_UNIT
        facts = torch.cat([marks[..., 5:6], feet, colours, torch.ones_like(feet[..., :1])], dim=2)
        # Where checkers overlap, the uppermost speaks for them.
        facts = spread(facts * ((kinds < _LAYERS) * torch.exp(kinds * 1.6))[..., None])
        facts = facts[:, :-1] / (facts[:, -1:] + 1e-6)
        around = functional.avg_pool2d(functional.pad(pictures, (5,) * 4, "replicate"), 2)
        around = around.unfold(2, 6, 1).mean(dim=-1).unfold(3, 6, 1).mean(dim=-1)
        wanted = peaks, cover, facts[:, :3], facts[:, 3:] - around, wall
        return pictures * 2 - 1, torch.cat(wanted, dim=1)

    def _errors(self, maps: Tensor, wanted: Tensor) -> Tensor:
        visible = 1 - wanted[:, COVER, None]
        logits, peaks = maps[:, :PEAKS], wanted[:, :PEAKS] * visible
        # What lies well behind a wall cannot be seen, but the points' places can be guessed.
        peaks[:, :_LANDMARKS] *= functional.max_pool2d(1 - wanted[:, MAPS:], 7, 1, 3)
        # Attend to the cells that are most wrong: false and missed peaks.
        attention = 0.15 + 2 * (logits.detach().sigmoid() - peaks).abs()
        missed = (cross_entropy(logits, peaks, reduction="none") * attention).mean(dim=(0, 2, 3))
        missed = missed * self._bumps[:, 2]
        centres = peaks[:, :_LAYERS].amax(dim=1, keepdim=True)
        lighter = cross_entropy(maps[:, LIGHTER], wanted[:, LIGHTER], reduction="none")
        off = (maps[:, FOOT.start :] - wanted[:, FOOT.start : MAPS]).abs() * centres
        others = [
            missed[_LANDMARKS:].sum(),
            2 * cross_entropy(maps[:, COVER], wanted[:, COVER]),
            6 * (lighter * centres[:, 0]).mean(),
            12 * off[:, : COLOUR.start - FOOT.start].mean(),
            50 * off[:, COLOUR.start - FOOT.start :].mean(),
        ]
        return torch.cat([missed[:_LANDMARKS], torch.stack(others)])

    def losses(self, model: nn.Module, count: int, side: int) -> Tensor:
        pictures, wanted = self.batch(count, side)
        return self._errors(run(model, pictures), wanted)
