"""One way that the game may have gone, and how well a still fits it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion.referee.judging.decoder.stills import SeenThrow, Still
from companion.referee.judging.evidence import Evidence, movement_odds
from companion.referee.judging.sighting import looks_jumbled
from companion.referee.judging.verdict import Judgement
from companion.referee.match.terms import RealDice
from companion.referee.reading import Reading, Seating
from companion.rules.cube import Cube, cube_of
from companion.rules.match import Entry, Game, Player, Rules, Standing, Turn
from companion.rules.position import Position


@dataclass(frozen=True)
class GameTerms:
    rules: Rules
    dice: RealDice


@dataclass(frozen=True, eq=False)
class History:
    """`position` is from the side of `player`, who is next to move; `seating` is player A's.

    `anchor` is the last still that showed the position. `throw` is the one being played, and
    `used` the number of the last one that was played or was part of a turn. While the last turn
    is `open`, its dice still lie; `reopened` is the history just before its move, and `judgement`
    the verdict on that. The first `certain` entries were seen, or came before something that was.
    `unplayed` are the throws that did not count: their times, and why. The `guessed` players have
    a checker out of sight, which this history has put in one of several places.
    """

    game: Game
    seating: Seating
    player: Player
    position: Position | None
    cost: float = 0
    anchor: Still | None = None
    doubtful: frozenset[int] = frozenset()
    throw: SeenThrow | None = None
    used: int = 0
    open: bool = False
    reopened: History | None = field(default=None, repr=False)
    judgement: Judgement | None = None
    certain: int = 0
    unplayed: tuple[tuple[float, str], ...] = ()
    guessed: frozenset[Player] = frozenset()

    def paying(self, cost: float, **changes: Any) -> History:
        return replace(self, cost=self.cost + cost, **changes)

    def with_entry(self, entry: Entry, cost: float, **changes: Any) -> History:
        game = replace(self.game, entries=(*self.game.entries, entry))
        return self.paying(cost, game=game, **changes)

    def with_turn(self, turn: Turn, cost: float, **changes: Any) -> History:
        after = turn.after.swapped() if turn.after else None
        ended = {"throw": None, "open": False, "reopened": None, "judgement": None} | changes
        return self.with_entry(turn, cost, player=self.player.other, position=after, **ended)

    def seat(self, player: Player) -> Seating:
        return self.seating.swapped() if player else self.seating

    def side_of_table(self, player: Player) -> int:
        """The row beside the player, which is also the half to their right."""
        return int(self.seat(player).place(1) >= 12)

    @cached_property
    def cube(self) -> Cube:
        return cube_of(self.game)

    @property
    def last_throw(self) -> SeenThrow | None:
        return self.reopened.throw if self.reopened else None

    @property
    def opening(self) -> bool:
        return not (self.game.entries or self.game.rerolled)

    @property
    def won(self) -> bool:
        return self.position is not None and self.position.swapped().win > 0

    @property
    def over(self) -> bool:
        return self.won or self.game.result is not None

    @property
    def ends_illegally(self) -> bool:
        last = self.game.entries[-1] if self.game.entries else None
        return isinstance(last, Turn) and last.standing is Standing.ILLEGAL

    @property
    def state(self) -> object:
        """Of two histories that agree in this, the costlier can never catch up."""
        cube, throw = self.cube, self.throw and self.throw.faces
        stakes = cube.value, cube.owner, cube.offer is None, self.game.result
        return self.position, self.player, self.seating, throw, self.used, self.open, stakes


class Fit:
    """The cost of a still's showing each position that may have come of a history's own."""

    def __init__(self, history: History, before: Position, still: Still) -> None:
        self.reading: Reading = still.since(history.anchor)
        mover = history.player
        self._before = {mover: before.mover, mover.other: before.opponent}
        self._evidence = {
            player: Evidence.after(self.reading, history.seat(player), side, moving=True)
            for player, side in self._before.items()
        }
        self.jumbled = looks_jumbled(self.reading, history.seat(mover), before)

    def of_sides(self, player: Player, sides: NDArray[np.intp]) -> NDArray[np.float64]:
        """A move is not made less likely by its size here: the steps have their own costs."""
        odds = self._evidence[player].of(sides) / movement_odds(self._before[player], sides)
        return np.asarray(-np.log(odds))

    def of(self, player: Player, position: Position) -> float:
        own, other = np.array(position.mover), np.array(position.opponent)
        return float(self.of_sides(player, own) + self.of_sides(player.other, other))

    def likeliest(self, player: Player) -> Position:
        return Position(self._evidence[player].likeliest, self._evidence[player.other].likeliest)
