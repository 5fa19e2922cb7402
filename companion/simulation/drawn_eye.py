"""The eye with pictures: drawn frames under the camera of the real box, with its mock pins."""

from __future__ import annotations

import math
from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from calibration.geometry import Array
from companion.referee.inputs import Input
from companion.referee.table import Table
from companion.rules.match import Match
from companion.simulation.canvas import Canvas
from companion.simulation.checkers import Checker
from companion.simulation.equipment import Paint
from companion.simulation.hands import Reach
from companion.simulation.onlooker import Onlooker
from companion.simulation.rig import Rig
from companion.simulation.scene import SKINS, Arm, Scene, Thing
from companion.simulation.stage import View
from companion.storage.archive import Archive

_PALM = 50  # millimetres behind what the fingers hold
_HARD_BUMPS = 0.15


class DrawnEye:
    """It follows the match that is under way when it is made."""

    interval = 0.2

    def __init__(
        self,
        rig: Rig,
        archive: Archive,
        scene: Scene,
        rng: Random,
        onlookers: Sequence[Onlooker] = (),
    ) -> None:
        self._rig, self._archive, self._scene, self._rng = rig, archive, scene, rng
        self._onlookers, self._canvas, self._match = onlookers, Canvas(scene), rig.service.match
        self._view: View | None = None
        self._shown: set[Thing] = set()
        self._bumps = self._lights = 0
        self._looks = {side: (rng.choice(SKINS), self._cloth()) for side in (-1, 1)}
        # Listeners hear only of the inputs that lead to facts.
        self._tell_service = rig.service.tell
        rig.service.tell = self._tell  # type: ignore[method-assign]

    def _cloth(self) -> Paint:
        return self._rng.uniform(15, 230), self._rng.uniform(15, 230), self._rng.uniform(15, 230)

    def _tell(self, event: Input, now: float, new_seed: str | None = None) -> bool:
        counted = self._tell_service(event, now, new_seed)
        for onlooker in self._onlookers if self._rig.service.match == self._match else ():
            onlooker.told(event, now, self.table)
        return counted

    @property
    def table(self) -> Table:
        return self._rig.table

    def record(self) -> Match:
        return self._archive.journal.match(self._match)

    def could_read(self, thing: Thing) -> bool:
        """No glare is drawn, so whatever lay uncovered for a frame could be read."""
        return thing in self._shown

    def button(self, name: str, down: bool, at: float) -> None:
        self._rig.now = at
        self._rig.set_button(name, down)
        self._rig.service.poll(at)

    def look(self, view: View, at: float) -> None:
        if view is not self._view:
            self._view, picture = view, self._draw(view, at)
            for onlooker in self._onlookers if picture is not self._rig.picture else ():
                onlooker.drawn(picture, at)
            self._rig.picture = picture
            self._shown.update(thing for thing in view.things if not view.hides(thing))
        self._rig.advance(at - self._rig.now)

    def _draw(self, view: View, at: float) -> Array:
        if view.bumps != self._bumps:
            self._scene.bump(hard=self._rng.random() < _HARD_BUMPS)
        if view.lights != self._lights:
            self._scene.change_light()
        if (view.bumps, view.lights) != (self._bumps, self._lights):
            self._bumps, self._lights = view.bumps, view.lights
            self._canvas.forget()
        if view.blackout:
            return self._somebodys_back()
        lying: list[Checker | Thing] = [checker for pile in view.piles for checker in pile]
        lying += [*view.things, *(roller.tumbling(at) for roller in view.rolling)]
        return self._canvas.frame(lying, [self._arm(reach) for reach in view.arms])

    def _arm(self, reach: Reach) -> Arm:
        x, y, side, slope = reach
        back = side * _PALM / math.hypot(1, slope)
        return Arm(x + slope * back, y + back, side, *self._looks[side], -math.atan(slope))

    def _somebodys_back(self) -> Array:
        """Too near the lens to be sharp."""
        folds = np.array([self._rng.uniform(0.3, 0.7) for _ in range(12)]).reshape(3, 4, 1)
        cloth = (folds * self._looks[1][1]).astype(np.uint8)
        return np.asarray(cv2.resize(cloth, self._scene.camera.size))
