"""Train the network: `python -m tools.training.train SCENES RUN_FOLDER`.

The run folder gets a checkpoint and board.onnx every 1,000 steps; a second start resumes.
"""

from __future__ import annotations

import argparse
import copy
import time
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from tools.training.crops import batch
from tools.training.draw import load_scenes
from tools.training.model import (
    CHECKER,
    COLOUR,
    COVER,
    DIE,
    LANDMARKS,
    LIGHTER,
    BoardNet,
    export,
    load_exported,
)

# (crops, side). Large ones teach the network a context that is not mostly padding.
BATCHES = [(16, 128), (16, 128), (16, 128), (6, 208)]


def _peak_loss(logits: Tensor, wanted: Tensor, weight: Tensor) -> Tensor:
    """Cross-entropy that attends to the cells that are most wrong: false and missed peaks."""
    error = (logits.detach().sigmoid() - wanted).abs()
    return (cross_entropy(logits, wanted, reduction="none") * (0.15 + 2 * error) * weight).mean()


def losses(maps: Tensor, wanted: Tensor) -> Tensor:
    visible = 1 - wanted[:, COVER]
    centres = wanted[:, CHECKER] * visible
    lighter = cross_entropy(maps[:, LIGHTER], wanted[:, LIGHTER], reduction="none")
    colour = (maps[:, COLOUR] - wanted[:, COLOUR]).abs().mean(dim=1)
    return torch.stack(
        [
            40 * _peak_loss(maps[:, CHECKER], wanted[:, CHECKER] * visible, torch.ones(1)),
            1.5 * cross_entropy(maps[:, COVER], wanted[:, COVER]),
            40 * _peak_loss(maps[:, LANDMARKS], wanted[:, LANDMARKS], visible[:, None]),
            8 * (lighter * centres).mean(),
            12 * _peak_loss(maps[:, DIE], wanted[:, DIE] * visible, torch.ones(1)),
            40 * (colour * centres).mean(),
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", type=Path)
    parser.add_argument("run", type=Path)
    parser.add_argument("--steps", type=int, default=60_000)
    parser.add_argument("--rate", type=float, default=4e-3)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--start-from", type=Path, help="a board.onnx, to train on from it")
    parser.add_argument("--bfloat16", action="store_true", help="faster where the CPU has it")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(options.seed)
    model = BoardNet().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.03, fused=True)
    scenes = load_scenes(options.scenes)
    options.run.mkdir(parents=True, exist_ok=True)
    checkpoint, done = options.run / "checkpoint.pt", 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        model.load_state_dict(saved["model"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["step"]
    elif options.start_from:
        sample = batch(np.random.default_rng(options.seed), scenes, 64, 160)[0]
        load_exported(model, options.start_from, torch.from_numpy(sample))
    recent, started = [], time.monotonic()
    for step in range(done + 1, options.steps + 1):
        for group in optimiser.param_groups:
            group["lr"] = options.rate * min(step / 200, 1.002 - step / options.steps)
        rng = np.random.default_rng([options.seed, step])
        pictures, wanted = map(torch.from_numpy, batch(rng, scenes, *BATCHES[step % len(BATCHES)]))
        with torch.autocast("cpu", torch.bfloat16, enabled=options.bfloat16):
            maps = model(pictures.contiguous(memory_format=torch.channels_last))
        parts = losses(maps.contiguous().float(), wanted)
        optimiser.zero_grad()
        parts.sum().backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 2)
        optimiser.step()
        recent.append(parts.detach().numpy())
        if step % 1000 == 0 or step == options.steps:
            state = {"model": model.state_dict(), "optimiser": optimiser.state_dict(), "step": step}
            torch.save(state, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            export(copy.deepcopy(model), options.run / "board.onnx")
            seconds = time.monotonic() - started
            print(f"{step} {seconds:.0f}s", np.mean(recent, axis=0).round(4), flush=True)
            recent.clear()


if __name__ == "__main__":
    main()
