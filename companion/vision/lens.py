"""Learning the lens from the dice.

How much of a flat die's sides shows depends on the focal length, which a flat board does not give
away. Most dice do lie flat, so the right length is the one under which they look flattest.
"""

from __future__ import annotations

import numpy as np

from calibration.geometry import Array
from companion.vision.close_ups import NARROW, TILTED, Plane, run

_USUAL = 0.75  # of the picture's longer side
_FOCALS = np.geomspace(0.43, 1.15, 4)
_ENOUGH = 24  # dice


class Lens:
    def __init__(self) -> None:
        self.focal = _USUAL
        self._tilts = 3 * np.log(_FOCALS / _USUAL) ** 2
        self._seen = np.empty((0, 2))

    def learn(self, plane: Plane, tops: Array) -> bool:
        """From one of the dice whose tops are at these pixels. False if none is new."""
        gaps = np.linalg.norm(tops[:, None] - self._seen, axis=-1)
        new = tops[(gaps > plane.pitch / 4).all(axis=1)][:1]
        if len(self._seen) >= _ENOUGH or not len(new):
            return False
        planes = [plane.refocused(focal) for focal in _FOCALS]
        outputs = run(*(trial.cut(trial.spots_of(new), NARROW) for trial in planes))
        # A die that really is tilted looks so under nearly every length, and has little say.
        self._tilts += np.minimum(outputs[..., TILTED], 0).sum(axis=1)
        self._seen = np.r_[self._seen, new]
        weights = np.exp((self._tilts.min() - self._tilts) * 4 / len(self._seen))
        self.focal = float(np.exp(np.average(np.log(_FOCALS), weights=weights)))
        return True
