"""Read folders of labelled photographs, and mark what was read. docs/training.md has the format.

python -m tools.check_reading [--calibrated | --small-dice WIDTH] FOLDER...
"""

from __future__ import annotations

import argparse
import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from calibration.geometry import Array, homography, side_lengths, transform
from companion.errors import BoardError
from companion.referee.following.throws import pair_among, why_cocked
from companion.vision.calibrate import calibrate
from companion.vision.observation import Observation
from companion.vision.pictures import load_picture
from companion.vision.reader import BoardReader

Label = dict[str, Any]

# A reading may start from any corner, and which colour is the lighter can be a toss-up.
_ROWS = np.arange(24).reshape(2, 12)
_ORDERS = [rows.ravel() for rows in (_ROWS, _ROWS[::-1], _ROWS[:, ::-1], _ROWS[::-1, ::-1])]
_BOARD = np.array([[0, 0], [13, 0], [13, 12], [0, 12]])
_SAME_CUBE = 1.5  # points' widths
_SMALL_DIE, _STRETCH, _BLUR, _QUALITY = 12, 4 / 3, 0.6, 60  # the first and the third are in pixels


class Mark(NamedTuple):
    figure: str
    where: str
    right: bool


def labels_in(folder: Path) -> list[Label]:
    return list(json.loads((folder / "labels.json").read_text(encoding="utf-8"))["frames"])


def _read(
    picture: Array, corners: Array | None = None, start: Path | None = None
) -> Observation | None:
    try:
        profile = calibrate(load_picture(start)) if start else None
        reader = BoardReader.for_picture(picture, corners, profile)
        reader.reads_dice = True
        return reader.read(picture)
    except BoardError:
        return None


def _mark_checkers(seen: Observation | None, label: Label) -> Iterator[tuple[str, bool]]:
    truth = np.array(label["top"] + label["bottom"], float)
    known, right, bar, sure = ~np.isnan(truth), np.zeros(24, bool), None, np.zeros(24, bool)
    if seen:
        both = seen.counts(), seen.counts()[:, ::-1]
        options = [
            (np.where(light >= dark, light, -dark)[order] == truth, counts[24].tolist(), order)
            for counts in both
            for light, dark in [counts[:24].T]
            for order in _ORDERS
        ]
        right, bar, order = max(options, key=lambda o: (o[0].sum(), o[1] == label["bar"]))
        sure = np.array(seen.confidences())[order] >= 0.99
    yield "boards", bool(right[known].all() and label["bar"] in (None, bar))
    yield from (("points", point) for point in right[known])
    yield from (("points with a second layer", right[n]) for n in label.get("stacked", ()))
    yield from (("points at 0.99 or more", point) for point in right[known & sure])


def _mark_dice(seen: Observation | None, label: Label) -> Iterator[tuple[str, bool]]:
    pair = pair_among(seen.dice if seen else ())
    faces = sorted((die.face for die in pair if die.sure), reverse=True)
    if label["dice"] is not None:
        yield "rolls" if label["dice"] else "no dice", faces == label["dice"]
    if label["dice"]:
        yield "rolls not misread", faces in ([], label["dice"], *([f] for f in label["dice"]))
    if label.get("flat"):
        yield "not cocked", not why_cocked(pair, None, on_checkers=False)


def _mark_cubes(seen: Observation | None, label: Label) -> Iterator[tuple[str, bool]]:
    cubes, values = seen.cubes if seen else (), []
    for cube in cubes if seen and label["cube"] else ():
        to_picture = homography(_BOARD, seen.lattice.picture_corners)
        spot = transform(to_picture, np.array([cube.x, cube.y]))
        values += [cube.value] * (math.dist(spot, label["cube"]) < _SAME_CUBE * seen.lattice.pitch)
    yield "no false cube", len(values) == len(cubes)
    if label["cube"]:
        yield "cubes", bool(values)
    if "cube_value" in label:
        yield "cubes read", label["cube_value"] in values
        yield "cubes not misread", set(values) <= {None, label["cube_value"]}


def marks(folder: Path, calibrated: bool = False) -> Iterator[Mark]:
    """With no corners. A `calibrated` reading knows the same board's start position."""
    for label in labels_in(folder):
        start = folder / label["start_file"] if calibrated else None
        seen = _read(load_picture(folder / label["file"]), start=start)
        found = [("found", seen is not None)]
        if label["hand"]:
            found += [("hands", bool(seen and not seen.clear))]
        else:
            found += [*_mark_checkers(seen, label), *_mark_dice(seen, label)]
            found += _mark_cubes(seen, label) if "cube" in label else []
        yield from (Mark(name, f"{folder}/{label['file']}", bool(right)) for name, right in found)


def small_dice_marks(folder: Path, die_width: float) -> Iterator[Mark]:
    """Each roll made small, blurred and compressed; stretched across, and then stretched down."""
    for label in (label for label in labels_in(folder) if label["dice"] and not label["hand"]):
        picture, corners = load_picture(folder / label["file"]), np.array(label["corners"], float)
        scale = _SMALL_DIE / (die_width * side_lengths(corners)[::2].mean() / 13)
        for way, (across, down) in ("across", (_STRETCH, 1)), ("down", (1, _STRETCH)):
            small = cv2.resize(picture, None, None, scale, scale, cv2.INTER_AREA)
            small = cv2.GaussianBlur(cv2.resize(small, None, None, across, down), (0, 0), _BLUR)
            jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1]
            seen = _read(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), corners * scale * (across, down))
            where = f"{folder}/{label['file']}, stretched {way}"
            yield from (Mark(name, where, right) for name, right in _mark_dice(seen, label))


def by_figure(marked: Iterable[Mark]) -> dict[str, list[bool]]:
    figures: dict[str, list[bool]] = defaultdict(list)
    for mark in marked:
        figures[mark.figure].append(mark.right)
    return dict(sorted(figures.items()))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--verbose", action="store_true", help="name each miss")
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--calibrated", action="store_true", help="from each `start_file`")
    how.add_argument("--small-dice", type=float, help="a die's side, in points' widths")
    options = parser.parse_args()
    marked = [
        mark
        for folder in options.folders
        for mark in (
            small_dice_marks(folder, options.small_dice)
            if options.small_dice
            else marks(folder, options.calibrated)
        )
    ]
    for mark in dict.fromkeys(mark for mark in marked if options.verbose and not mark.right):
        print(f"  {mark.where}: {mark.figure}")
    for figure, rights in by_figure(marked).items():
        print(f"{figure}: {sum(rights)}/{len(rights)} ({np.mean(rights):.1%})")


if __name__ == "__main__":
    main()
