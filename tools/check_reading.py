"""Read the rendered photographs from `tools.training.left_out`, with no corners and no profile.

python -m tools.check_reading FILE
"""

from __future__ import annotations

import json
import sys
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

from calibration.geometry import Array
from companion.errors import BoardError
from companion.vision.reader import BoardReader

_PLACES = np.arange(25)
# A reading may start from any corner, and which colour is the lighter can be a toss-up.
_ROWS = _PLACES[:24].reshape(2, 12)
_ORDERS = [
    np.r_[rows.ravel(), 24] for rows in (_ROWS, _ROWS[::-1], _ROWS[:, ::-1], _ROWS[::-1, ::-1])
]


def marks(picture: Array, label: dict[str, Any]) -> Iterator[tuple[str, bool]]:
    truth, lens = np.array(label["counts"]), "wide lens" if label["barrel"] else "plain lens"
    try:
        reader = BoardReader.for_picture(picture)
        reader.reads_dice = True
        seen = reader.read(picture)
    except BoardError:
        yield from [(f"found, {lens}", False), ("boards", False), *[("points", False)] * 24]
        return
    counts, confidences = seen.counts(), np.array(seen.confidences())
    options = [(side[order], order) for side in (counts, counts[:, ::-1]) for order in _ORDERS]
    counts, order = max(options, key=lambda option: (option[0] == truth).all(axis=1).sum())
    right = (counts == truth).all(axis=1)
    yield f"found, {lens}", True
    yield "boards", right.all()
    yield from (("points", point) for point in right[:24])
    yield from (("points with a second layer", right[place]) for place in label["stacked"])
    yield from (("places at 0.99 or more", place) for place in right[confidences[order] >= 0.99])
    faces = sorted(die.face for die in seen.dice if die.sure)
    yield "rolls", faces == label["dice"]
    yield "rolls not misread", len(faces) < 2 or faces == label["dice"]
    yield "cubes found", len(seen.cubes) == len(label["cubes"])
    yield "cubes not misread", all(cube.value in (None, *label["cubes"]) for cube in seen.cubes)


def main() -> None:
    figures: dict[str, list[bool]] = defaultdict(list)
    with zipfile.ZipFile(sys.argv[1]) as archive:
        for name in (name for name in archive.namelist() if name.endswith(".jpg")):
            picture = cv2.imdecode(np.frombuffer(archive.read(name), np.uint8), cv2.IMREAD_COLOR)
            for figure, right in marks(picture, json.loads(archive.read(name[:-3] + "json"))):
                figures[figure].append(right)
    for figure, rights in sorted(figures.items()):
        print(f"{figure}: {sum(rights)}/{len(rights)} ({np.mean(rights):.1%})")


if __name__ == "__main__":
    main()
