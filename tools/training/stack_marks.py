"""Mark the stack network on pairs of held-out rows. A single photograph never shows it a pair."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import torch

from companion.referee.reading import MOST_GAINED
from companion.vision.checkers.stacks import odds_of_gains
from tools.check_reading import Mark
from tools.training.shards import ROWS, Shards
from tools.training.stack_lessons import StackLessons, upper_gained

_SEED, _SHARDS, _ROUNDS = 2000, 3, 4
_RULED_OUT = 0.02


def row_marks(shelf: Path) -> Iterator[Mark]:
    lessons = StackLessons(Shards(ROWS, shelf, _SEED, _SHARDS))
    torch.manual_seed(_SEED)
    for number, batch in enumerate(lessons.BATCHES * _ROUNDS):
        pairs, now, before = lessons.batch(*batch)
        truths = upper_gained(now[:, 2:], before[:, 2:]).tolist()
        for at, (odds, truth) in enumerate(zip(odds_of_gains(pairs.numpy()), truths, strict=True)):
            where, right = f"{number}.{at}", odds[truth + MOST_GAINED]
            yield Mark("gains" if truth else "no gain", where, bool(right == 1))
            yield Mark("gains not misread", where, bool(right > _RULED_OUT))
