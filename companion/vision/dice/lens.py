"""Learning the focal length from the dice.

How much of a flat die's sides shows depends on the focal length, which a flat board does not give
away. The dice network says how much it sees, and the right length is the one that predicts that.
"""

from __future__ import annotations

import numpy as np

from calibration.geometry import Array, transform
from companion.vision.board.plane import Plane
from companion.vision.dice.close_ups import LEAN, TOP

_USUAL = 0.75  # of the picture's longer side
_FOCALS = np.geomspace(0.35, 1.8, 12)
_LEAN_NOISE, _WORST_MISS = 0.07, 9  # the second is in squares of the first
_ENOUGH = 24  # dice
_MEMORY = 0.8  # early answers were swayed by the focal length then assumed, so they fade


class Lens:
    def __init__(self, focal: float | None = None) -> None:
        self.focal = focal or _USUAL
        self._prior = (np.log(_FOCALS / self.focal) / (0.15 if focal else 0.3)) ** 2
        self._misses = np.zeros(len(_FOCALS))
        self._seen = np.empty((0, 2))

    @property
    def learned(self) -> bool:
        return len(self._seen) >= _ENOUGH

    def learn(self, plane: Plane, flat: Array) -> None:
        """From the network's answers for dice that lie flat. Each counts once, wherever it lies."""
        tops = transform(plane.to_picture, flat[:, TOP])
        new = (np.linalg.norm(tops[:, None] - self._seen, axis=-1) > plane.pitch / 4).all(axis=1)
        if self.learned or not new.any():
            return
        trials = (plane.refocused(focal) for focal in _FOCALS)
        leans = np.array([trial.lean(trial.spots_of(tops[new])) for trial in trials])
        misses = ((leans - flat[new, LEAN]) ** 2).sum(axis=-1) / _LEAN_NOISE**2
        self._misses = self._misses * _MEMORY + np.minimum(misses, _WORST_MISS).sum(axis=1)
        self._seen = np.r_[self._seen, tops[new]]
        costs = self._prior + self._misses
        weights = np.exp((costs.min() - costs) / 2)
        self.focal = float(np.exp(np.average(np.log(_FOCALS), weights=weights)))
