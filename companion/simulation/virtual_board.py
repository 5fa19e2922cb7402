"""A drawn board in place of the camera, whose checkers, dice and cube are moved from outside."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from calibration.geometry import Array
from companion.referee.reading import Colour, Seating
from companion.rules.position import START, Position
from companion.simulation.checkers import Checkers
from companion.simulation.habits import Habits
from companion.simulation.matches import demo_scene
from companion.simulation.scene import Arm, Thing
from companion.web.table.models import CubePlace
from hardware import FRAMES_A_SECOND

_LIGHT = Seating(light_home_corner=2)  # bottom right, as the page draws it
_WHITE = 235.0, 238.0, 240.0
_STILL_FRAMES = 5  # for which each scene lies, so that quick taps on the page skip none
_MOST_WAITING = 40  # frames


class VirtualBoard:
    """`position` is from the light side. The referee gets only the pictures."""

    def __init__(self, rng: Random | None = None) -> None:
        self._scene, self._lock = demo_scene(Random(1)), threading.Lock()
        self._checkers, self._rng = Checkers(self._scene.kit, Habits(), Random(1)), rng or Random()
        self._dice: list[Thing] = []
        self._waiting: deque[Array] = deque(maxlen=_MOST_WAITING)
        self.cube: CubePlace = "away"
        self.lay(START)

    @property
    def dice(self) -> list[tuple[Colour, int]]:
        return [(Colour(die.x < 0), die.face or 0) for die in self._dice]

    def lay(self, position: Position) -> None:
        with self._lock:
            self._checkers.arrange(position, _LIGHT)
            self.position = position
            self._draw()

    def throw(self, throwers: Sequence[Colour]) -> None:
        """A die for each, into the half on their right. With none, the dice are picked up."""
        kit, rng = self._scene.kit, self._rng
        with self._lock:
            # They land on the middle line, between two points, where no checker reaches.
            columns = rng.sample([1, 3, 5] if self._dice else [2, 4], len(throwers))
            self._dice = [
                Thing(
                    x=(kit.bar / 2 + column * kit.pitch) * (1 if colour is Colour.LIGHT else -1),
                    y=rng.uniform(-0.1, 0.1) * kit.diameter,
                    size=kit.diameter * 0.44,
                    paint=_WHITE,
                    face=rng.randint(1, 6),
                    angle=rng.uniform(0, 7),
                )
                for colour, column in zip(throwers, columns, strict=True)
            ]
            self._draw(by_hand=True)

    def put_cube(self, place: CubePlace) -> None:
        with self._lock:
            self.cube = place
            self._draw(by_hand=True)

    def _cubes(self) -> list[Thing]:
        kit = self._scene.kit
        beside = -kit.half_width - kit.diameter * 0.4
        cube = Thing(beside, 0, kit.diameter * 0.7, _WHITE, 0, height=kit.wall_height)
        places: dict[CubePlace, Thing] = {
            "middle": cube,
            "offered": replace(cube, x=-kit.bar / 2 - 3 * kit.pitch, height=0),
            "light": replace(cube, y=kit.depth * 0.25),
            "dark": replace(cube, y=-kit.depth * 0.25),
        }
        return [places[self.cube]] if self.cube in places else []

    def _draw(self, by_hand: bool = False) -> None:
        """A die is too small a change to wake the vision, so a hand passes over the board first."""
        scene = self._scene
        self._picture = scene.picture(self._checkers.all(), [*self._dice, *self._cubes()])
        if by_hand:
            hand = scene.picture(self._checkers.all(), [], Arm.at_random(scene.kit, 1, self._rng))
            self._waiting += [hand, *[self._picture] * _STILL_FRAMES]
        elif self._waiting:
            self._waiting.append(self._picture)

    def capture(self) -> Array:
        time.sleep(1 / FRAMES_A_SECOND)
        with self._lock:
            return self._waiting.popleft() if self._waiting else self._picture

    def close(self) -> None:
        """There is nothing to let go of."""
