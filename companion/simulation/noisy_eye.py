"""The eye with no pictures: noisy readings told straight to the referee, with no journal."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import Random

from companion.box.match_terms import match_start
from companion.referee.dialogue.gestures import Gestures
from companion.referee.inputs import Input, Sight, Tick
from companion.referee.machine import step
from companion.referee.reading import Reading
from companion.referee.table import Table
from companion.rules.match import Match
from companion.settings import Settings
from companion.simulation.equipment import Equipment
from companion.simulation.noise import Noise
from companion.simulation.noisy_sight import NoisyPlaces, NoisyThings
from companion.simulation.onlooker import Onlooker
from companion.simulation.scene import Thing
from companion.simulation.stage import View
from hardware import dice

_FRAMES_TO_A_SIGHT, _FRAMES_TO_A_TICK = 5, 10
_TICK = Tick()


class NoisyEye:
    """A sight is sent when the reading changes, after a press, and otherwise every half second."""

    interval = 0.1

    def __init__(
        self,
        kit: Equipment,
        noise: Noise,
        settings: Settings,
        seed: str,
        rng: Random,
        onlookers: Sequence[Onlooker] = (),
    ) -> None:
        self.table, self._kit, self._onlookers = Table(), kit, onlookers
        self._places, self._things = NoisyPlaces(kit, noise, rng), NoisyThings(kit, noise, rng)
        self._dice, self._gestures = partial(dice.face, seed), Gestures()
        self._reading = Reading(self._places.places)
        self._view: View | None = None
        self._frames = self._sight_due = 0
        start = match_start(settings)
        self._tell(
            start if start.real_dice else replace(start, commitment=dice.commitment(seed)), 0
        )

    def record(self) -> Match:
        return self.table.match

    def could_read(self, thing: Thing) -> bool:
        return thing in self._things.legible

    def button(self, name: str, down: bool, at: float) -> None:
        if gesture := self._gestures.edge(name, down, at):
            self._tell(gesture, round(at, 3))
            self._sight_due = 0

    def look(self, view: View, at: float) -> None:
        self._frames += 1
        if view is not self._view or self._places.settling or self._things.glimpsed:
            self._read(view)
        if self._frames >= self._sight_due:
            self._sight_due, at = self._frames + _FRAMES_TO_A_SIGHT, round(at, 3)
            self._tell(Sight(self._reading, at), at)
        if not self._frames % _FRAMES_TO_A_TICK:
            self._tell(_TICK, round(at, 3))

    def _read(self, view: View) -> None:
        self._view, places, things, rims = view, self._places, self._things, [False, False]
        for arm in () if view.blackout else view.arms:
            rims[arm.side > 0] |= arm.is_past_rim(self._kit)
        hands = rims[0], rims[1]
        if places.see(view) | things.see(view) or hands != self._reading.hands:
            self._reading = Reading(
                places.places, dice=things.dice, cubes=things.cubes, hands=hands
            )
            self._sight_due = 0

    def _tell(self, event: Input, at: float) -> None:
        self.table, _ = step(self.table, event, at, self._dice)
        for onlooker in self._onlookers:
            onlooker.told(event, at, self.table)
