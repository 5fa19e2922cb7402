"""Render pictures and train the networks on them: `python -m tools.training.train FOLDER`.

It uses a GPU if there is one. The folder gets the networks and checkpoints; a second start resumes.
"""

from __future__ import annotations

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from tools.training.board_lessons import BoardLessons
from tools.training.dice_lessons import DiceLessons
from tools.training.model import BoardNet, DiceNet, StackNet, export, load_exported
from tools.training.stack_lessons import StackLessons
from tools.training.studio import RAYS_A_PIXEL, open_studio, say

_WARM_UP, _REPORT_EVERY = 300, 1000


def _recorded(step: Callable[[], None]) -> Callable[[], None]:
    """As a CUDA graph: the networks are so small that launching their kernels costs the most."""
    with torch.cuda.stream(stream := torch.cuda.Stream()):
        stream.wait_stream(torch.cuda.default_stream())
        step(), step()
    torch.cuda.synchronize()
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        step()
    return graph.replay


def train(
    networks: dict[str, nn.Module],
    teacher: BoardLessons | DiceLessons | StackLessons,
    steps: int,
    options: argparse.Namespace,
    device: torch.device,
) -> None:
    models = nn.ModuleDict(networks).to(device, memory_format=torch.channels_last)
    lessons = [partial(teacher.losses, models, *batch) for batch in teacher.BATCHES]
    folder = options.folder
    on_gpu, rate = device.type == "cuda", torch.zeros((), device=device)
    optimiser = torch.optim.AdamW(
        models.parameters(), rate, (0.9, 0.99), weight_decay=0.04, fused=True, capturable=on_gpu
    )
    checkpoint, done = folder / f"{next(iter(models))}.checkpoint", 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint, device)
        models.load_state_dict(weights)
        optimiser.load_state_dict(moments)
        optimiser.param_groups[0]["lr"] = rate
    elif options.start_from:
        load_exported(models, options.start_from, lessons[0])
    with torch.no_grad():
        recent = torch.zeros_like(lessons[0]())

    def learn(lesson: Callable[[], Tensor]) -> None:
        optimiser.zero_grad()
        losses = lesson()
        losses.sum().backward()
        nn.utils.clip_grad_norm_(models.parameters(), 3)
        optimiser.step()
        recent.lerp_(losses.detach(), 0.005)

    turns = [partial(learn, lesson) for lesson in lessons]
    turns = [_recorded(turn) for turn in turns] if on_gpu else turns
    say("training", *models)
    for step in range(done + 1, steps + 1):
        rate.fill_(options.rate * min(step / _WARM_UP, 1.002 - step / steps))
        turns[step % len(turns)]()
        if step % _REPORT_EVERY == 0 or step == steps:
            say(step, np.round(recent.tolist(), 3).tolist())
            unfinished = checkpoint.with_suffix(".part")
            torch.save((step, models.state_dict(), optimiser.state_dict()), unfinished)
            unfinished.replace(checkpoint)
    for name, model in models.items():
        export(model, folder / f"{name}.onnx")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=3500, help="painted boards")
    parser.add_argument("--boards", type=int, default=34_000, help="rendered views of them")
    parser.add_argument("--rays", type=int, default=RAYS_A_PIXEL, help="for each pixel")
    parser.add_argument("--board-steps", type=int, default=50_000)
    parser.add_argument("--throws", type=int, default=32_000, help="scenes of dice")
    parser.add_argument("--dice-steps", type=int, default=38_000)
    parser.add_argument("--rows", type=int, default=14_000, help="rows of checkers, to stack")
    parser.add_argument("--stack-steps", type=int, default=10_000)
    parser.add_argument("--rate", type=float, default=4e-3)
    parser.add_argument("--start-from", type=Path, help="a folder of networks, to train on from")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    torch.backends.cudnn.benchmark = True
    torch.set_flush_denormal(True)  # the tails of blurs and bumps would slow a CPU down
    torch.set_float32_matmul_precision("high")
    with open_studio(options.seed, options.cases) as studio:
        device = studio.device
        boards = studio.order(options.boards * bool(options.board_steps), False, options.rays)
        throws = studio.order(options.throws * bool(options.dice_steps), True, options.rays)
        if options.board_steps:
            models = {"board": BoardNet(large=False), "board-large": BoardNet(large=True)}
            train(models, BoardLessons(*boards()), options.board_steps, options, device)
        if options.dice_steps:
            models = {"dice": DiceNet()}
            train(models, DiceLessons(*throws()), options.dice_steps, options, device)
        if options.stack_steps:
            lessons = StackLessons(*studio.rows(options.rows))
            train({"stack": StackNet()}, lessons, options.stack_steps, options, device)


if __name__ == "__main__":
    main()
