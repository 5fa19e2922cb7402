"""An illegal move that any roll allows, early in a game."""

from companion.referee.following.evidence import carried_to
from companion.rules.position import Position, opposite


def with_a_slip(result: Position) -> Position:
    """One checker goes back. Any more would pass for clearing up, for which nobody is accused."""
    empty = next(p for p in range(7, 12) if not result.mover[p] + result.opponent[opposite(p)])
    return Position(carried_to(result.mover, 6, empty), result.opponent)
