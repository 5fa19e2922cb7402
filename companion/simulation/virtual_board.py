"""A drawn board in place of the camera, whose checkers are moved from outside."""

from __future__ import annotations

import threading
import time
from random import Random

from calibration.geometry import Array
from companion.referee.reading import Seating
from companion.rules.position import START, Position
from companion.simulation.checkers import Checkers, Habits
from companion.simulation.matches import demo_scene
from hardware import FRAMES_A_SECOND

_LIGHT = Seating(light_home_corner=2)  # bottom right, as the page draws it


class VirtualBoard:
    """`position` is from the light side. The referee gets only the picture."""

    def __init__(self) -> None:
        self._scene, self._lock = demo_scene(Random(1)), threading.Lock()
        self._checkers = Checkers(self._scene.kit, Habits(), Random(1))
        self.lay(START)

    def lay(self, position: Position) -> None:
        with self._lock:
            self._checkers.arrange(position, _LIGHT)
            self.position, self._picture = position, self._scene.picture(self._checkers.all(), [])

    def capture(self) -> Array:
        time.sleep(1 / FRAMES_A_SECOND)
        return self._picture

    def close(self) -> None:
        """There is nothing to let go of."""
