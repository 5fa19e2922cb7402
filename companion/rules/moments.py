"""How the board and the cube stand between a game's entries."""

from __future__ import annotations

from dataclasses import dataclass, replace

from companion.rules.cube import Cube
from companion.rules.match import Entry, Game, Placement, Player, Standing, Turn
from companion.rules.position import START, Position


@dataclass(frozen=True)
class Moment:
    """Between two entries. `position` is from A's side, and None where it is not known."""

    position: Position | None
    cube: Cube
    on_roll: Player | None = None

    def seen_by(self, player: Player) -> Position | None:
        return self.position.swapped() if self.position and player else self.position

    def after(self, entry: Entry) -> Moment:
        cube = self.cube.after(entry)
        if isinstance(entry, Placement):
            return Moment(_from_a(entry.position, entry.player), cube, entry.player)
        if isinstance(entry, Turn) and entry.standing is not Standing.UNPLAYED:
            return Moment(_from_a(entry.after, entry.player), cube, entry.player.other)
        return replace(self, cube=cube)


def _from_a(position: Position | None, mover: Player) -> Position | None:
    return position.swapped() if position and mover else position


def moments(game: Game) -> list[Moment]:
    """The one before each entry, and then the game's last."""
    found = [Moment(START, Cube(game.stake))]
    for entry in game.entries:
        found.append(found[-1].after(entry))
    return found
