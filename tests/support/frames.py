"""Drawn pictures of positions, for tests, benchmarks and the docs."""

from __future__ import annotations

from random import Random

from calibration.geometry import Array
from companion.referee.reading import Seating
from companion.rules.position import START, Position
from companion.simulation.checkers import Checkers
from companion.simulation.habits import Habits
from companion.simulation.matches import SIZE, demo_scene
from companion.simulation.scene import Arm, Scene

LIGHT = Seating(0)


class DrawnBoard:
    """Checkers that a move leaves alone stay just where they were."""

    def __init__(self, scene: Scene | None = None, habits: Habits | None = None) -> None:
        self.scene = scene or demo_scene(Random(1))
        self.checkers = Checkers(self.scene.kit, habits or Habits(), Random(1))

    def picture(self, position: Position, seating: Seating = LIGHT, hand: bool = False) -> Array:
        self.checkers.arrange(position, seating)
        arm = Arm.at_random(self.scene.kit, 1, Random(1)) if hand else None
        return self.scene.picture(self.checkers.all(), [], arm)


def drawn_start(size: tuple[int, int] = SIZE) -> Array:
    return DrawnBoard(demo_scene(Random(1), size)).picture(START)
