"""One row of checkers at four moments of a game, between which it may be stacked or unstacked."""

from __future__ import annotations

import numpy as np

from tools.training import records
from tools.training.checkers import Checkers
from tools.training.dice import Dice
from tools.training.paint import Array
from tools.training.samples import EVERYTHING, NOWHERE, Samples
from tools.training.scene import Scene, turned
from tools.training.textures import Textures

MOMENTS, MOST_UPPER = 4, 8
STRIP, STRIP_RENDERED = (48, 192), (52, 200)  # pixels across and along the row
_DIAMETER, _LEAD = 28, 0.85  # as `companion.vision.checkers.stacks` has them
_STEPS = np.arange(-4, 5), [0.005, 0.01, 0.04, 0.17, 0.43, 0.27, 0.055, 0.015, 0.005]


class _Row:
    """A point's checkers as solids, which stay just as they lie until they are touched."""

    def __init__(self, scene: Scene, pieces: Checkers, place: int, count: int) -> None:
        self._scene, self._pieces, rng = scene, pieces, scene.rng
        self.inward, self._side = (1 if place < 12 else -1), int(rng.integers(2))
        room = scene.room
        pieces.row(place, self._side, count)
        self.lower, self.upper = scene.take_back(room), scene.take_back(room)
        self._spare = self.lower[:0]
        self._choose_how_to_stack()

    def _choose_how_to_stack(self) -> None:
        rng = self._scene.rng
        self._across, self._slip = rng.random() < 0.3, rng.choice([0.012, 0.03, 0.06, 0.12])
        self._first = rng.choice([0, 0, 0, 1, 2, 3])
        self._in_a_layer = rng.choice([1, 2, 3, 4, 4, 4, 5, 5])

    def restack(self, count: int) -> None:
        self.upper = self.upper[:count]
        scene, lower = self._scene, self.lower["centre"][:, :2]
        spots = (lower[1:] + lower[:-1]) / 2 if self._across else lower
        spots = np.roll(spots, -self._first, axis=0)[: self._in_a_layer]
        for number in range(len(self.upper), min(count, 3 * len(spots))):
            layer, at = divmod(number, len(spots))
            under = self.upper["centre"][number - len(spots), :2] if layer else spots[at]
            room = scene.room
            x, y = under + scene.rng.normal(0, self._slip * scene.diameter, 2)
            self._pieces.put(x, y, self._side, layer + 1)
            self.upper = np.r_[self.upper, scene.take_back(room)]

    def handle(self) -> None:
        """Whatever may happen to a row that leaves as many checkers on top of it."""
        rng, kind, count = self._scene.rng, self._scene.rng.random(), len(self.upper)
        if kind < 0.2 and count:  # tried elsewhere, and put back
            self.restack(count - 1)
            self.restack(count)
        elif kind < 0.4 and not count:
            if len(self._spare):
                self.lower, self._spare = np.r_[self.lower, self._spare], self._spare[:0]
            else:
                self.lower, self._spare = self.lower[:-1], self.lower[-1:]
        elif kind < 0.52 and len(self.lower):
            self._nudge()
        elif kind > 0.7 and len(self.lower):
            self._tidy()
        elif kind < 0.6 and len(self.lower) and not count:
            self.lower = self.lower.copy()
            self.lower["axes"][-1] = turned(rng.uniform(0, 7))
            self.lower["centre"][-1, :2] += rng.normal((0, 0.04 * self.inward), 0.06)

    def _nudge(self) -> None:
        rng, self.lower, self.upper = self._scene.rng, self.lower.copy(), self.upper.copy()
        shifts = rng.normal(0, rng.choice([0.015, 0.05]), (len(self.lower), 2)) * (1, 0.5)
        shifts *= rng.random((len(shifts), 1)) < rng.choice([0.3, 1])
        gaps = self.upper["centre"][:, None, 1] - self.lower["centre"][:, 1]
        self.upper["centre"][:, :2] += shifts[np.abs(gaps).argmin(axis=1)]
        self.lower["centre"][:, :2] += shifts

    def _tidy(self) -> None:
        """Every checker is pushed into line and turned, and the upper ones may be laid anew."""
        scene, rng, count = self._scene, self._scene.rng, len(self.upper)
        self.lower, self.upper = self.lower.copy(), self.upper[:0]
        x, y = self.lower["centre"][:, :2].T
        closed_up = y[0] + self.inward * scene.diameter * np.arange(len(y))
        x += (x.mean() + rng.normal(0, 0.05) - x) * rng.uniform(0.3, 1) + rng.normal(
            0, 0.015, len(x)
        )
        y += (closed_up - y) * rng.choice([0, rng.random(), 1])
        for solid in self.lower:
            solid["axes"] = solid["axes"] @ turned(rng.normal(0, 0.4))
        if rng.random() < 0.25:
            self._choose_how_to_stack()
        self.restack(count)

    def play(self) -> None:
        rng, count = self._scene.rng, len(self.upper)
        step = rng.choice(_STEPS[0], p=_STEPS[1]) * (len(self.lower) >= 3)
        if rng.random() < (0.45 if step else 0.9):
            self.handle()
        self.restack(int(np.clip(count + step, 0, MOST_UPPER)))


def _rows(scene: Scene, pieces: Checkers) -> list[_Row]:
    """The row in question comes first, and then those beside it and facing it."""
    rng, place = scene.rng, int(scene.rng.integers(24))
    count = rng.choice([4, 5, 6, 7], p=[0.16, 0.6, 0.17, 0.07])
    rows = [_Row(scene, pieces, place, count)]
    beside = [other for other in (place - 1, place + 1) if other // 6 == place // 6]
    rows += [_Row(scene, pieces, p, rng.choice([0, 0, 1, 2, 2, 3, 4, 5, 6])) for p in beside]
    rows.append(_Row(scene, pieces, (place + 12) % 24, rng.choice([0, 0, 2, 3, 5])))
    for row in rows:
        row.restack(rng.choice([0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 5]) * (len(row.lower) >= 4))
    return rows


def _frame(scene: Scene, row: _Row) -> Array:
    """From a strip's pixels to the floor, with the wall at the top."""
    rng, size = scene.rng, scene.diameter
    tops = scene.seen_at(row.lower["centre"] + (0, 0, scene.thickness / 2))
    length = max(STRIP[1] / _DIAMETER * size, np.ptp(tops[:, 1]) + 2 * _LEAD * size)
    scale = length / STRIP[1] * np.exp(rng.normal(0, 0.045) + rng.normal(0, 0.03, 2))
    middle = tops[0, 1] + row.inward * (scale[1] * STRIP[1] / 2 - _LEAD * size)
    to_floor = np.diag([scale[0], scale[1] * row.inward, 1])
    to_floor[:2, 2] = tops[:, 0].mean(), middle
    return to_floor


def _moments(scene: Scene) -> list[tuple[Array, Array, Array]]:
    """Each is a record, a view's way to the floor, and the labels.

    Those are a guess at the lean, across and along, and how far along each upper checker shows.
    """
    rng, pieces = scene.rng, Checkers(scene)
    rows, error = _rows(scene, pieces), rng.normal(0, 0.2)
    to_floor, dice, moments = _frame(scene, rows[0]), rows[0].lower[:0], []
    for _ in range(MOMENTS):
        if rng.random() < 0.2:
            room = scene.room
            Dice(scene, pieces).throw(int(rng.integers(7)))
            dice = scene.take_back(room)
        solids = [part for row in rows for part in (row.lower, row.upper)]
        tops = scene.seen_at(rows[0].upper["centre"] + (0, 0, scene.thickness / 2))
        labels = np.full(2 + MOST_UPPER, NOWHERE, np.float32)
        lean = (to_floor[:2, 2] - scene.camera[:2]) / scene.camera[2] * (1, rows[0].inward)
        labels[:2] = lean * np.exp(error)
        labels[2 : 2 + len(tops)] = (tops[:, 1] - to_floor[1, 2]) / to_floor[1, 1]
        moments.append((scene.finished(*solids, dice).copy(), to_floor.copy(), labels))
        del pieces.placed[30:]  # leaves room for those to come
        for row in rows:
            if row is rows[0] or rng.random() < 0.6:
                row.play()
        if rng.random() < 0.1:  # the board is bumped, and its new place is not known exactly
            to_floor[:2, 2] += rng.normal(0, 0.025, 2)
            to_floor[:2, :2] = turned(rng.normal(0, 0.005))[:2, :2] @ to_floor[:2, :2]
            scene.record["camera"] = scene.camera = scene.camera + np.r_[rng.normal(0, 0.4, 2), 0]
        if (light := rng.random()) < 0.03:
            scene.light()
        elif light < 0.15:
            scene.record["shade"] = rng.uniform(0, 1)
            scene.record["shade_scale"] = rng.uniform(0.08, 0.4)
    return moments


def lay_out_rows(textures: Textures, numbers: range) -> Samples:
    """All the rows at their first moment, then all at their second, and so on."""
    scenes = (Scene(np.random.default_rng([textures.seed, n, 4]), textures, 40) for n in numbers)
    moments = [one for same in zip(*map(_moments, scenes), strict=True) for one in same]
    kept, frames, labels = zip(*moments, strict=True)
    views = [(to_floor, 0, EVERYTHING, index) for index, to_floor in enumerate(frames)]
    return Samples(
        np.array(list(kept), records.SCENE), np.array(views, records.VIEW), np.array(labels)
    )
