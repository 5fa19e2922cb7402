"""What the dice on the board amount to: no throw, a roll, a cocked one, or one in doubt."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from companion.referee.reading import Die, Lie

_SAME_SPOT = 0.25  # points' widths
_REASONS = {
    Lie.ON_BAR: "A die is on the bar",
    Lie.ON_RIM: "A die is on the rim",
    Lie.TILTED: "A die is tilted",
    Lie.ON_CHECKER: "A die is on a checker",
}
OFF_THE_BOARD, WRONG_HALF = "A die is off the board", "A die is in the wrong half"


@dataclass(frozen=True)
class Throw:
    dice: tuple[Die, ...]
    cocked: str | None = None

    @property
    def readable(self) -> bool:
        return len(self.dice) == 2 and all(die.sure for die in self.dice)


def on_surface(dice: Iterable[Die]) -> list[Die]:
    return [die for die in dice if die.lie not in (Lie.ON_BAR, Lie.ON_RIM)]


def distance(die: Die, others: Iterable[Die]) -> float:
    """To the nearest of the others."""
    return min((math.dist((die.x, die.y), (o.x, o.y)) for o in others), default=math.inf)


def newly_thrown(dice: Iterable[Die], lying: Sequence[Die]) -> list[Die]:
    """Those that were not there before, showing what they show now."""
    return [
        die
        for die in dice
        if distance(die, (o for o in lying if o.face == die.face or not (o.sure and die.sure)))
        > _SAME_SPOT
    ]


def throw_of(
    dice: Sequence[Die], half: int | None = None, dice_on_checkers: bool = False
) -> Throw | None:
    """`half` is where they must land, if anywhere. Dice resting off the surface are no throw."""
    certain = [die for die in dice if die.certain]
    thrown = on_surface(certain)
    if len(thrown) < 2:
        on_bar = [die for die in certain if die.lie is Lie.ON_BAR]
        on_rim = [die for die in certain if die.lie is Lie.ON_RIM]
        if not thrown and (not on_bar or sum(die.lie is Lie.ON_BAR for die in dice) != 2):
            return None
        # A glimpse of the second die is a reason to ask. Of strays, a pair is the other player's.
        strays = [die for die in dice if not die.certain] + on_bar * (
            len(on_bar) != 2 or not thrown
        )
        thrown = [*thrown, *strays, *on_rim * (len(on_rim) % 2)][:2]
    if len(thrown) == 1:
        return Throw(tuple(thrown), OFF_THE_BOARD)
    lies = {die.lie for die in thrown} - ({Lie.ON_CHECKER} if dice_on_checkers else set())
    cocked = next((reason for lie, reason in _REASONS.items() if lie in lies), None)
    if not cocked and half is not None and any(die.certain and die.half != half for die in thrown):
        cocked = WRONG_HALF
    return Throw(tuple(thrown), cocked)
