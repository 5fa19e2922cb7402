"""From buttons going down and up to presses, holds, simultaneous presses and stuck buttons."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Literal

from companion.referee.inputs import BothPressed, Gesture, Key, Press, Stuck
from companion.rules.match import Player

ButtonName = Literal["play_a", "play_b", "cube_a", "cube_b", "pause"]
BUTTONS: dict[str, tuple[Key, Player | None]] = {
    "play_a": (Key.PLAY, Player.A),
    "cube_a": (Key.CUBE, Player.A),
    "play_b": (Key.PLAY, Player.B),
    "cube_b": (Key.CUBE, Player.B),
    "pause": (Key.PAUSE, None),
}
BOUNCE, HOLD, STUCK = 0.06, 1.0, 5.0


def play_button(player: Player) -> str:
    return f"play_{player.name.lower()}"


def cube_button(player: Player) -> str:
    return f"cube_{player.name.lower()}"


@dataclass
class Gestures:
    """A press counts on release, so that nothing is drawn for one that turns out bad."""

    _down: dict[str, float] = field(default_factory=dict)
    _released: dict[str, float] = field(default_factory=dict)
    _together: set[str] = field(default_factory=set)

    def edge(self, button: str, down: bool, at: float) -> Gesture | None:
        if down:
            if not 0 <= at - self._released.get(button, -math.inf) < BOUNCE:
                # A second press with no release between means that the release was lost.
                self._down[button] = at
                self._together.add(button)
            return None
        self._released[button] = at
        since = self._down.pop(button, None)
        if since is None or self._down:
            return None
        pressed, self._together = [BUTTONS[name] for name in self._together], set()
        keys = {key for key, player in pressed if player is not None}
        if {player for _, player in pressed} >= set(Player):
            return BothPressed(keys.pop() if len(keys) == 1 else None)
        # One player's hand on two buttons is a slip, and does nothing.
        return Press(*BUTTONS[button], held=at - since >= HOLD) if len(pressed) == 1 else None

    def stuck(self, now: float) -> list[Stuck]:
        """Buttons that have been down too long. They are ignored until they come up."""
        names = [name for name, since in self._down.items() if now - since >= STUCK]
        for name in names:
            del self._down[name]
        if names:
            self._together = set(self._down)
        return [Stuck(*BUTTONS[name]) for name in names]
