"""One way that the game may have gone."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from companion.referee.following.evidence import NO_ANCHOR, Anchor, Evidence, evidence
from companion.referee.following.scene import Scene
from companion.referee.following.throws import NoRoll
from companion.referee.following.views import Board, Views
from companion.referee.match.terms import RealDice
from companion.referee.reading import Seating
from companion.rules.cube import Cube, cube_of
from companion.rules.match import Entry, Game, Player, Rules, Turn, for_player
from companion.rules.position import Position, Side

UNSEEN = -1  # in place of a throw's number


@dataclass(frozen=True)
class GameTerms:
    """`game` has the score and the stake. With no real `dice`, every roll and double is told."""

    rules: Rules
    game: Game
    dice: RealDice | None


class History(NamedTuple):
    """`position` is from the side of `player`, whose turn it is; `seating` is player A's.

    `doubts` are the odds against each entry that other histories no longer stand for. The player
    is playing the `throw` with that number, or has yet to throw. All `throws_used` so far are
    accounted for: those `unplayed` with their time and reason, and the last to be `passed_over`
    with its number. Each player's side has an anchor. The turn in play was `seen_legal` if the
    board has plainly shown a legal play since it seemed to end.
    """

    entries: tuple[Entry, ...]
    doubts: tuple[float, ...]
    cube: Cube
    seating: Seating
    player: Player
    position: Position | None
    anchors: tuple[Anchor, Anchor]
    throws_used: int
    throw: int | None = None
    cost: float = 0
    unplayed: tuple[tuple[float, NoRoll], ...] = ()
    passed_over: int = -1
    seen_legal: bool = False

    @classmethod
    def at(
        cls,
        terms: GameTerms,
        scene: Scene,
        seating: Seating,
        player: Player,
        position: Position | None,
        on_board: bool,
    ) -> History:
        """The game as given. Unless it is surely `on_board`, only what shows it is anchored."""
        entries, used = terms.game.entries, len(scene.throws.made)
        cube, anchors = cube_of(terms.game), (NO_ANCHOR, NO_ANCHOR)
        history = cls(entries, (0,) * len(entries), cube, seating, player, position, anchors, used)
        return history.anchored_afresh(scene, on_board)

    def anchored_afresh(self, scene: Scene, on_board: bool = True) -> History:
        if self.position is None:
            return self
        board, time = scene.board.as_of(scene.time), scene.time
        first, second = (
            Anchor.at(board, self.seat(p), self.side(p), time, on_board) for p in Player
        )
        return self._replace(anchors=(first, second))

    @property
    def throw_number(self) -> int:
        return UNSEEN if self.throw is None else self.throw

    def paying(self, cost: float) -> History:
        return self._replace(cost=self.cost + cost) if cost else self

    def with_entry(self, entry: Entry, cost: float, doubt: float = 0) -> History:
        """After a turn it is the other player's."""
        history = self._replace(
            entries=(*self.entries, entry),
            doubts=(*self.doubts, doubt),
            cube=self.cube.after(entry),
            cost=self.cost + cost,
        )
        if not isinstance(entry, Turn):
            return history
        position = entry.after.swapped() if entry.after else None
        return history._replace(
            player=entry.player.other, position=position, throw=None, seen_legal=False
        )

    def seat(self, player: Player) -> Seating:
        return self.seating.swapped() if player else self.seating

    def side(self, player: Player) -> Side:
        assert self.position is not None
        return self.position.mover if player is self.player else self.position.opponent

    def side_of_table(self, player: Player) -> int:
        """The row beside the player, which is also the half to their right."""
        return int(self.seat(player).place(1) >= 12)

    def evidence(self, player: Player, board: Board) -> Evidence:
        moving = player is self.player
        return evidence(board, self.seat(player), self.anchors[player], self.side(player), moving)

    def at_rest(self, player: Player, views: Views) -> Evidence:
        """For a side that should not have moved since it was anchored."""
        board = views.as_of(self.anchors[player].time)
        found = self.evidence(player, board)
        return (found.unpiled or found).in_view(board, self.seat(player))

    def misfit(self, player: Player, views: Views) -> float:
        """The cost of the board's showing that side as this history has it."""
        return self.at_rest(player, views).of(self.side(player))

    def anchored(self, player: Player, board: Board, time: float) -> History:
        """The board has been accepted as showing that side."""
        anchor = self.anchors[player].moved_to(board, self.seat(player), self.side(player), time)
        return self._replace(anchors=for_player(self.anchors, player, anchor))

    def game(self, terms: GameTerms) -> Game:
        return replace(terms.game, entries=self.entries, result=None)

    def opens(self, terms: GameTerms) -> bool:
        return not (self.entries or terms.game.rerolled)

    @property
    def won(self) -> bool:
        return self.position is not None and self.position.swapped().win > 0

    @property
    def state(self) -> object:
        """Of two histories that agree in this, the costlier can never catch up."""
        stakes = self.cube.value, self.cube.owner, self.cube.offer is None
        return self.position, self.player, self.seating, self.throw, self.throws_used, stakes
