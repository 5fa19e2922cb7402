"""Say whether a training run's networks read better than the shipped ones.

    python -m tools.training.compare FOLDER [PHOTOGRAPHS]...

Both read the same rendered photographs or rows, which are kept in the run's folder, and any folders
of labelled photographs. The exit status is 0 only if the candidate is better.
"""

from __future__ import annotations

import argparse
import math
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path
from unittest.mock import patch

from companion.vision import network
from tools.check_reading import Mark, by_figure, marks
from tools.training.photographs import render_photographs

_SEED, _BOARDS = 2000, 150
_GRAVE = "rolls not misread", "cubes not misread", "gains not misread"  # these can accuse
_BY_CHANCE = 0.05

Marking = Callable[[], Iterable[Mark]]


def _changes(shipped: Sequence[Mark], candidate: Sequence[Mark]) -> tuple[Counter[str], ...]:
    """For each figure, the pictures that were put right and those that went wrong.

    Points are left out, since those of one picture go wrong together.
    """
    was = {mark[:2]: mark.right for mark in shipped if not mark.figure.startswith("points")}
    changed = [mark for mark in candidate if was.get(mark[:2], mark.right) != mark.right]
    return tuple(Counter(m.figure for m in changed if m.right == right) for right in (True, False))


def _is_plain_lead(ahead: int, behind: int) -> bool:
    """By the sign test."""
    ways = sum(math.comb(ahead + behind, n) for n in range(behind + 1))
    return ways / 2 ** (ahead + behind) < _BY_CHANCE


def verdict(sets: dict[str, tuple[list[Mark], list[Mark]]]) -> tuple[bool, str]:
    """Each set has the shipped marks and the candidate's. A gain in one excuses no loss."""
    ahead = behind = 0
    for name, both in sets.items():
        mended, broken = _changes(*both)
        for figure in broken:
            grave = figure in _GRAVE and broken[figure] > mended[figure]
            if grave or _is_plain_lead(broken[figure], mended[figure]):
                return False, f"Worse: {figure}, in the {name}."
        if broken.total() > mended.total():
            return False, f"Not better: more went wrong than right in the {name}."
        ahead, behind = ahead + mended.total(), behind + broken.total()
    better = _is_plain_lead(ahead, behind)
    said = "Better" if better else "No plain difference"
    return better, f"{said}: {ahead} marks were put right, and {behind} went wrong."


def _marks_with(candidates: dict[str, Path], marked: Marking) -> list[Mark]:
    shipped = network.network_file
    network.session.cache_clear()
    with patch.object(network, "network_file", lambda name: candidates.get(name) or shipped(name)):
        return list(marked())


def _markings(options: argparse.Namespace, networks: set[str]) -> dict[str, Marking]:
    markings: dict[str, Marking] = {}
    if "stack" in networks:
        from tools.training.stack_marks import row_marks  # only this needs torch

        markings["rendered rows"] = lambda: row_marks(options.folder / "shards")
    if networks - {"stack"}:
        rendered = options.folder / f"photographs-{options.boards}"
        if not (rendered / "labels.json").exists():
            render_photographs(rendered, _SEED, options.boards, left_out=False)
        markings["labelled photographs"] = lambda: chain(*map(marks, options.photographs))
        markings["rendered photographs"] = lambda: marks(rendered)
    return markings


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("photographs", nargs="*", type=Path)
    parser.add_argument("--boards", type=int, default=_BOARDS, help="to render")
    options = parser.parse_args(arguments)
    candidates = {path.stem: path for path in (options.folder / "shipped").glob("*.onnx")}
    if not candidates:
        parser.error(f"{options.folder} holds no finished network")
    sets = {}
    for name, marked in _markings(options, set(candidates)).items():
        sets[name] = both = _marks_with({}, marked), _marks_with(candidates, marked)
        before, after = map(by_figure, both)
        for figure in before:
            was, now = (f"{sum(r)}/{len(r)}" for r in (before[figure], after.get(figure, [])))
            print(f"{name:22}{figure:28}{was:>10} ->{now:>10}")
    better, words = verdict(sets)
    print(f"{', '.join(sorted(candidates))}. {words}")
    return int(not better)


if __name__ == "__main__":
    sys.exit(main())
