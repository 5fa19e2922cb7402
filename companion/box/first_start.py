"""Trying a new box's camera, buttons and lights. The referee hears of none of it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from companion.referee.dialogue.gestures import BUTTONS
from companion.referee.following.throws import pair_among
from companion.referee.reading import Die, Lie, Reading
from companion.screens.screen import Screen

Signal: TypeAlias = Literal["light_a", "light_b", "buzzer"]
LIGHTS: dict[Signal | None, int] = {"light_a": 0, "light_b": 1}
LASTS = 8  # seconds after the page last asked, so that a phone that is put away frees the table
_AT_REST = 0.6  # seconds
_THROWS_KEPT = 10


def _shown(die: Die) -> int:
    return die.face if die.sure else 0


@dataclass(frozen=True)
class Throw:
    """A face that could not be read is 0."""

    number: int
    faces: tuple[int, ...]
    flat: bool


@dataclass
class FirstStart:
    """`signal` is the light that is on, or the buzzer that has just sounded."""

    asked_at: float
    signal: Signal | None = None
    pressed: list[str] = field(default_factory=list)
    throws: list[Throw] = field(default_factory=list)
    _lying: tuple[tuple[float, float], ...] = ()
    _since: float = 0
    _counted: bool = False

    def press(self, button: str) -> None:
        self.pressed = [*(name for name in self.pressed if name != button), button]

    def see(self, reading: Reading, now: float) -> None:
        """Dice that have come to rest somewhere new are a throw."""
        dice = pair_among(reading.dice)
        if (spots := tuple(sorted((die.x, die.y) for die in dice))) != self._lying:
            # A die that is taken away leaves the other, which is no new throw.
            self._counted &= bool(spots) and set(spots) <= set(self._lying)
            self._lying, self._since = spots, now
        at_rest = now - self._since >= _AT_REST and not any(die.covered for die in dice)
        if dice and at_rest and not self._counted:
            self._counted = True
            faces = tuple(sorted((*map(_shown, dice), 0), reverse=True)[:2])
            number = self.throws[-1].number + 1 if self.throws else 1
            throw = Throw(number, faces, all(die.lie is Lie.FLAT for die in dice))
            self.throws = [*self.throws, throw][-_THROWS_KEPT:]

    @property
    def screen(self) -> Screen:
        if not self.pressed:
            return Screen("First start", "Follow the page")
        key, player = BUTTONS[self.pressed[-1]]
        return Screen("First start", f"{key.name} {'' if player is None else player.name} works")
