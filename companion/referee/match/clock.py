"""The match clock: a delay for each move, then a reserve."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from companion.referee.match.terms import TimeControl
from companion.rules.match import Player, for_player


@dataclass(frozen=True)
class Clock:
    control: TimeControl
    delay: float
    reserves: tuple[float, float]

    @classmethod
    def set_to(cls, control: TimeControl) -> Clock:
        return cls(control, control.delay, (control.reserve, control.reserve))

    def charged(self, player: Player, seconds: float) -> Clock:
        reserve = max(self.reserves[player] - max(seconds - self.delay, 0), 0)
        return Clock(
            self.control, max(self.delay - seconds, 0), for_player(self.reserves, player, reserve)
        )

    def passed_over(self) -> Clock:
        return replace(self, delay=self.control.delay)

    @property
    def face(self) -> tuple[int, ...]:
        """The whole seconds on display: the delay, then each reserve."""
        return tuple(math.ceil(seconds) for seconds in (self.delay, *self.reserves))
