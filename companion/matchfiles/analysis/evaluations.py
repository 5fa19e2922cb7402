"""What an engine is asked about, and what it says. Equities are normalised and cubeful."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from companion.rules.cube import Cube
from companion.rules.match import Player, Rules, Score
from companion.rules.position import Position, Roll

# That the player on roll wins, wins a gammon or more, and a backgammon; and then loses those two.
Chances: TypeAlias = tuple[float, ...]


@dataclass(frozen=True)
class Situation:
    """The `player` is on roll, as the position's mover. With no `roll`, they may double.

    The legal play that was `played` is evaluated as deeply as the best.
    """

    rules: Rules
    score: Score
    crawford: bool
    cube: Cube
    player: Player
    position: Position
    roll: Roll | None = None
    played: Position | None = None


@dataclass(frozen=True)
class Evaluation:
    """Of the play that leaves the board so. `plies` is None for a rollout or an opening book."""

    after: Position
    equity: float
    chances: Chances
    plies: int | None


@dataclass(frozen=True)
class CubeEquities:
    """Those of the player on roll if the cube is `held`, and if a double is `taken`."""

    held: float
    taken: float
    chances: Chances
    plies: int | None

    @property
    def gain(self) -> float:
        """Of doubling, against an opponent who answers rightly."""
        return min(self.taken, 1) - self.held
