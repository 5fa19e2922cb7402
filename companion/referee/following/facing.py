"""A checker added to a full row lies in mid-board, where it also touches the row across."""

from __future__ import annotations

from companion.referee.reading import FULL_ROW
from companion.rules.notation import apparent_steps, fits_dice
from companion.rules.plays import moved
from companion.rules.position import BAR, Position, Roll, opposite


def as_meant(before: Position, seen: Position, roll: Roll) -> Position:
    """An illegal move as its player made it.

    The camera counts a checker between two rows with its own colour, so that 24/19 onto five
    opposing checkers is seen as 24/6. The roll tells which of the two points was meant.
    """
    # The point across from the mover's is the one to which the opponent gives the same number.
    across = [
        moved(seen, point, opposite(point))[0]
        for point in range(1, BAR)
        if seen.mover[point] > max(before.mover[point], FULL_ROW - 1)
        and seen.opponent[point] >= FULL_ROW
    ]

    def oddness(after: Position) -> tuple[int, int, int]:
        odd = [
            s.start - s.end for s in apparent_steps(before, after, roll) if not fits_dice(s, roll)
        ]
        return sum(pips < 0 for pips in odd), len(odd), sum(map(abs, odd))

    return min((seen, *(after for after in across if after != before)), key=oddness)
