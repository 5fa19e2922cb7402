"""Train one network on the processor: `python -m tools.training.train NETWORK FOLDER`.

The folder gets the rendered shards, a checkpoint, and at the end the network, both as trained and
as it would be shipped. A second start resumes, and renders nothing again.
"""

from __future__ import annotations

import argparse
import time
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from tools.training.board_lessons import BoardLessons
from tools.training.dice_lessons import DiceLessons
from tools.training.model import NETWORKS, export, load_exported
from tools.training.quantise import quantise
from tools.training.shards import Shards
from tools.training.stack_lessons import StackLessons

Lessons = BoardLessons | DiceLessons | StackLessons

KEPT = Path(__file__).with_name("networks")
_VALIDATION_SEED, _VALIDATION_SHARDS, _VALIDATION_ROUNDS = 0, 3, 4
_WARM_UP, _SAVE_EVERY = 200, 500  # steps
_STARTED = time.monotonic()


@dataclass(frozen=True)
class Recipe:
    """The `settled` parts of a trained network stay as they are, which halves a step's time."""

    lessons: type[Lessons]
    shards: int
    steps: int
    rate: float
    settled: tuple[str, ...] = ()


RECIPES = {
    "board": Recipe(BoardLessons, shards=120, steps=12_000, rate=1e-3),
    "board-large": Recipe(BoardLessons, shards=120, steps=4000, rate=4e-4),
    "dice": Recipe(DiceLessons, shards=60, steps=9000, rate=6e-4, settled=("fine",)),
    "stack": Recipe(StackLessons, shards=70, steps=6000, rate=1e-3),
}


def say(*words: object) -> None:
    print(f"{(time.monotonic() - _STARTED) / 60:5.1f} min", *words, flush=True)


def validation_losses(model: nn.Module, lessons: Lessons) -> Tensor:
    """On the same batches each time."""
    with torch.no_grad(), torch.random.fork_rng():
        torch.manual_seed(_VALIDATION_SEED)
        model.eval()
        losses = [lessons.losses(model, *batch) for batch in lessons.BATCHES * _VALIDATION_ROUNDS]
        model.train()
    return torch.stack(losses).mean(dim=0)


def _report(step: int, lessons: Lessons, losses: Tensor) -> None:
    each = (f"{name} {loss:.3f}" for name, loss in zip(lessons.LOSSES, losses, strict=True))
    say(f"step {step}, validation loss {losses.sum():.3f}:", ", ".join(each))


def train(
    model: nn.Module, lessons: Lessons, held_out: Lessons, options: argparse.Namespace
) -> None:
    optimiser = torch.optim.AdamW(model.parameters(), 0, (0.9, 0.99), weight_decay=0.04, fused=True)
    checkpoint, done = options.folder / f"{options.network}.checkpoint", 0
    torch.manual_seed(options.seed)
    if checkpoint.exists():
        done, weights, moments, chance = torch.load(checkpoint)
        model.load_state_dict(weights)
        optimiser.load_state_dict(moments)
        torch.set_rng_state(chance)
    elif not options.afresh:
        kept = options.start_from / f"{options.network}.onnx"
        load_exported(model, kept, lessons.batch(*lessons.BATCHES[0])[0])
    _report(done, held_out, validation_losses(model, held_out))
    for step in range(done + 1, options.steps + 1):
        share = min(step / _WARM_UP, 1.002 - step / options.steps)
        optimiser.param_groups[0]["lr"] = options.rate * share
        optimiser.zero_grad()
        lessons.losses(model, *lessons.BATCHES[step % len(lessons.BATCHES)]).sum().backward()
        nn.utils.clip_grad_norm_(model.parameters(), 3)
        optimiser.step()
        if step % _SAVE_EVERY == 0 or step == options.steps:
            state = step, model.state_dict(), optimiser.state_dict(), torch.get_rng_state()
            torch.save(state, unfinished := checkpoint.with_suffix(".part"))
            unfinished.replace(checkpoint)
            _report(step, held_out, validation_losses(model, held_out))


def _options(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=RECIPES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1, choices=range(1, 1000), metavar="SEED")
    parser.add_argument("--shards", type=int, help="of pictures to learn from")
    parser.add_argument("--steps", type=int)
    parser.add_argument("--rate", type=float, help="the highest learning rate")
    parser.add_argument(
        "--start-from", type=Path, default=KEPT, help="a folder of trained networks"
    )
    parser.add_argument("--afresh", action="store_true", help="start from random weights")
    recipe = RECIPES[parser.parse_args(arguments).network]
    parser.set_defaults(shards=recipe.shards, steps=recipe.steps, rate=recipe.rate)
    return parser.parse_args(arguments)


def main(arguments: list[str] | None = None) -> None:
    options = _options(arguments)
    name, kind, shelf = options.network, RECIPES[options.network].lessons, options.folder / "shards"
    held_out = kind(Shards(kind.SUBJECT, shelf, _VALIDATION_SEED, _VALIDATION_SHARDS))
    lessons = kind(Shards(kind.SUBJECT, shelf, options.seed, options.shards))
    torch.set_flush_denormal(True)  # the tails of blurs and bumps would slow it down
    model = NETWORKS[name]().to(memory_format=torch.channels_last)
    for part in () if options.afresh else RECIPES[name].settled:
        model.get_submodule(part).requires_grad_(False)
    train(model, lessons, held_out, options)
    trained, shipped = (options.folder / part / f"{name}.onnx" for part in ("trained", "shipped"))
    for path in trained, shipped:
        path.parent.mkdir(exist_ok=True)
    export(model, trained)
    quantise(trained, shipped, held_out.examples())
    say("wrote", trained, "and", shipped)


if __name__ == "__main__":
    main()
