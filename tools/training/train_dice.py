"""Draw dice and train their reader: `python -m tools.training.train_dice SCENES RUN_FOLDER`.

The run folder keeps the patches, a checkpoint and dice.onnx; a second start resumes.
"""

from __future__ import annotations

import argparse
import copy
import pickle
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tools.training.dice_patches import SIDE, draw_patch

SHARD, BATCH = 10_000, 64
# Where each value of the map lies, from the patch's middle: four channels fill each cell.
_CELLS = torch.tensor(
    [
        (column * 8 + channel % 2 * 4 - 22, row * 8 + channel // 2 * 4 - 22)
        for channel in range(4)
        for row in range(SIDE // 8)
        for column in range(SIDE // 8)
    ]
)


def _block(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> list[nn.Module]:
    convolution = nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False)
    return [convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]


class DiceNet(nn.Module):
    """B, G, R and the lean in.

    Out: no die and six faces, tilted, on a checker, the top's offset, then a map of all the
    tops' middles. The map parts two dice that touch, where one offset would fall between them.
    """

    def __init__(self) -> None:
        super().__init__()
        layers = _block(4, 24, 2, 5) + _block(24, 24) + _block(24, 48, 2) + _block(48, 48)
        self.trunk = nn.Sequential(*layers, *_block(48, 64, 2))
        self.context = nn.Sequential(*_block(64, 64), *_block(64, 64)[:2])
        self.answers = nn.Sequential(
            nn.Conv2d(64, 128, SIDE // 8), nn.BatchNorm2d(128), nn.ReLU(), nn.Conv2d(128, 11, 1)
        )
        self.tops = nn.Conv2d(64, 4, 1)

    def forward(self, patches: Tensor) -> Tensor:
        features = self.trunk(patches)
        features = functional.relu(features + self.context(features))
        return torch.cat([self.answers(features).flatten(1), self.tops(features).flatten(1)], 1)


def draw_shard(scenes: Path, run: Path, shard: int) -> Path:
    if not (path := run / f"{shard:03}.npz").exists():
        cv2.setNumThreads(1)
        files, rng = sorted(scenes.glob("*.scenes")), np.random.default_rng([1, shard])
        grounds = pickle.loads(files[shard % len(files)].read_bytes())
        patches, labels = zip(*(draw_patch(rng, grounds) for _ in range(SHARD)), strict=True)
        np.savez(run / f"{shard}.part.npz", patches=patches, labels=labels)
        (run / f"{shard}.part.npz").rename(path)
    return path


def _batch(
    rng: np.random.Generator, patches: np.ndarray, labels: np.ndarray
) -> tuple[Tensor, Tensor]:
    chosen = rng.integers(0, len(patches), BATCH)
    pictures, wanted = patches[chosen].astype(np.float32), labels[chosen]
    pictures[::2] = pictures[::2, ::-1]
    wanted[::2, [4, 7, 9]] *= -1
    pictures[::3] = pictures[::3][..., rng.permutation(3)]
    # As `companion.vision.dice` does, so that pale dice on pale wood show as well as any.
    pictures -= pictures.mean(axis=(1, 2, 3), keepdims=True)
    pictures /= pictures.std(axis=(1, 2, 3), keepdims=True) + 12
    lean = np.broadcast_to(wanted[:, 5, None, None, None] * 2, (BATCH, SIDE, SIDE, 1))
    inputs = torch.from_numpy(np.concatenate([pictures, lean], axis=-1))
    return inputs.permute(0, 3, 1, 2), torch.from_numpy(wanted)


def _losses(answers: Tensor, wanted: Tensor) -> Tensor:
    die, tops = (wanted[:, :1] > 0).float(), wanted[:, 6:].reshape(-1, 2, 2)
    # Half way between two dice, either answer is right.
    plain = (tops.norm(dim=2).diff().abs() > 4).float().maximum(1 - die)
    faces = functional.cross_entropy(answers[:, :7], wanted[:, 0].long(), reduction="none")
    lies = functional.binary_cross_entropy_with_logits(
        answers[:, 7:9], wanted[:, 1:3], reduction="none"
    )
    offsets = functional.smooth_l1_loss(answers[:, 9:11], wanted[:, 3:5] / 2, reduction="none")
    heat = torch.exp(-(tops[:, :, None] - _CELLS).square().sum(dim=3) / 18).amax(dim=1)
    missed = functional.binary_cross_entropy_with_logits(answers[:, 11:], heat, reduction="none")
    missed = missed - functional.binary_cross_entropy(heat, heat, reduction="none")
    return torch.stack(
        [
            (faces * plain[:, 0] * (1 - 0.6 * wanted[:, 1])).mean(),
            (lies * die).mean() * 3,
            (offsets * die * plain).mean() / 2,
            missed.mean() * 15,
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", type=Path)
    parser.add_argument("run", type=Path)
    parser.add_argument("--patches", type=int, default=500_000)
    parser.add_argument("--steps", type=int, default=52_000)
    options = parser.parse_args()
    options.run.mkdir(parents=True, exist_ok=True)
    with Pool() as pool:
        paths = pool.map(
            partial(draw_shard, options.scenes, options.run), range(options.patches // SHARD), 1
        )
    patches, labels = (
        np.concatenate([np.load(p)[key] for p in paths]) for key in ("patches", "labels")
    )
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(1)
    model = DiceNet().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    checkpoint, done, recent = options.run / "checkpoint.pt", 0, []
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip((model, optimiser), states, strict=True):
            part.load_state_dict(state)
    for step in range(done + 1, options.steps + 1):
        optimiser.param_groups[0]["lr"] = 3e-3 * min(step / 200, 1.002 - step / options.steps)
        inputs, wanted = _batch(np.random.default_rng([1, step]), patches, labels)
        parts = _losses(model(inputs), wanted)
        optimiser.zero_grad()
        parts.sum().backward()
        optimiser.step()
        recent.append(parts.detach().numpy())
        if step % 1000 == 0:
            torch.save(
                (step, model.state_dict(), optimiser.state_dict()), checkpoint.with_suffix(".part")
            )
            checkpoint.with_suffix(".part").replace(checkpoint)
            torch.onnx.export(
                copy.deepcopy(model).eval().to(memory_format=torch.contiguous_format),
                (torch.zeros(1, 4, SIDE, SIDE),),
                options.run / "dice.onnx",
                input_names=["patches"],
                output_names=["answers"],
                dynamic_axes={"patches": {0: "count"}, "answers": {0: "count"}},
                opset_version=13,
                dynamo=False,
            )
            print(step, np.mean(recent, axis=0).round(4), flush=True)
            recent.clear()


if __name__ == "__main__":
    main()
