"""A simulated match as it was really played, and what an onlooker could have known of it."""

from __future__ import annotations

from dataclasses import dataclass, field

from companion.rules.match import Match, Player
from companion.rules.position import START, Position, Roll


@dataclass(eq=False)
class TrueTurn:
    """`began` is when the roll was made. The `game` and the turn's `number` count from 1.

    A `slip` is an illegal position on which the player ended the turn. It stood if it is also
    `after`; otherwise it had been put right by the time `righted`.
    """

    began: float
    player: Player
    roll: Roll
    game: int = 1
    number: int = 1
    before: Position = START
    after: Position = START
    slip: Position | None = None
    slip_in_view: bool = False
    slip_stacked: bool = False
    righted: float | None = None
    stacked: bool = False  # the move hinges on a second layer
    hidden: bool = False  # from before the throw until after the move
    thrown: bool = True  # a closed-out player may not bother
    played: bool = True  # nor may one whose forced move would end the game
    legible: bool = True  # the eye made out both faces
    prompted: bool = False  # the box asked for something before it gave its verdict

    @property
    def stood(self) -> bool:
        return self.slip == self.after

    def __str__(self) -> str:
        return (
            f"game {self.game}, turn {self.number}, at {self.began:.1f} s: "
            f"{self.player.name} {self.roll}, {self.before.id} to {self.after.id}"
        )


@dataclass
class Truth:
    """`unseen_passes` are the games, from 1, that ended on a double of which nothing was seen.

    `interventions` are the times that the players had to put the box right. If they could not,
    they `gave_up`, and the match is unfinished.
    """

    match: Match
    turns: list[TrueTurn] = field(default_factory=list)
    unseen_passes: set[int] = field(default_factory=set)
    interventions: list[str] = field(default_factory=list)
    gave_up: str | None = None
