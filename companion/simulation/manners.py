"""What differs between players with real dice and players with buttons."""

from __future__ import annotations

from typing import Protocol

from companion.rules.match import Player, Result
from companion.rules.position import Position, Roll
from companion.simulation.truth import TrueTurn, Truth


class GameCutShort(Exception):
    """The box has ended a game that the players had not finished, and has the dice."""


class GaveUp(Exception):
    """Nothing that the players press gets the box any further."""


class Manners(Protocol):
    """`ignore_the_box` says that the players can go on while the camera sees nothing."""

    ignore_the_box: bool

    def begin_match(self, truth: Truth) -> None: ...

    def clear_away(self) -> None:
        """Take what the last game left off the board, before the checkers are set up."""

    def open_game(self) -> tuple[Player, Roll]: ...

    def begin_turn(self, player: Player, cube_is_theirs: bool) -> bool:
        """Whatever comes before the cube and the dice. False if it is too late to double."""

    def double(self, player: Player, value: int, taken: bool) -> bool:
        """Offer the cube, and answer. False if the box had no way to know of it."""

    def roll(self, player: Player, number: int, closed_out: bool) -> Roll | None:
        """For the game's turn of that number. None if the player does not bother."""

    def before_checker(self, turn: TrueTurn, last: bool) -> bool:
        """Whatever is done to the dice during a move. True if they were picked up."""

    def end_turn(self, turn: TrueTurn) -> None: ...

    def end_illegally(self, turn: TrueTurn, slip: Position, legal: Position) -> Position:
        """The slip, if it stands; otherwise the position that it is to be put right to."""

    def resign(self, loser: Player, size: int) -> bool:
        """False if the box was not told."""

    def agree_result(self, result: Result, size: int, told: bool) -> None:
        """Unless the box was `told`, the checkers have been set up again or put away."""
