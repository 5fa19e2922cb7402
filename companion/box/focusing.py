"""When a camera is to focus again. In between it holds still, whatever hands come and go."""

from __future__ import annotations

from calibration.lattice import Lattice
from companion.vision.watcher import Watcher

_MOVED = 1  # points' widths
_WHILE_LOST = 15  # seconds: a lens that has settled on something else hides the board for good


class Focusing:
    """Once for each game's start position, again if the board is moved, and while it is lost."""

    def __init__(self, now: float) -> None:
        self._on: Lattice | None = None
        self._learned: object = None
        self._in_sight_at = now

    def note_play(self) -> None:
        self._on = None

    def is_due(self, watcher: Watcher, now: float) -> bool:
        learned, self._learned = self._learned, watcher.learned_from
        if (seen := watcher.learned_from) and seen is not learned:
            # Focusing changes the picture, from which the board is then learned once more.
            if self._on and self._on.distance(seen.lattice.corners) < _MOVED:
                return False
            self._on = seen.lattice
            return True
        overdue = now - self._in_sight_at > _WHILE_LOST
        if overdue or not watcher.lost:
            self._in_sight_at = now
        return overdue and watcher.lost
