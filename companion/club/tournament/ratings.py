"""The FIBS rating, worked out afresh from every result, so that a correction reaches it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from companion.club.tournament.event import Outcome

FIRST_RATING = 1500.0


@dataclass(frozen=True)
class Rating:
    """`experience` is the sum of the lengths of the matches played."""

    points: float = FIRST_RATING
    experience: int = 0


def after_match(winner: Rating, loser: Rating, length: int) -> tuple[Rating, Rating]:
    root = math.sqrt(length)
    surprise = 1 / (10 ** ((winner.points - loser.points) * root / 2000) + 1)

    def moved(rating: Rating, sign: int) -> Rating:
        ramp = max(1, 5 - rating.experience / 100)
        return Rating(rating.points + sign * 4 * ramp * root * surprise, rating.experience + length)

    return moved(winner, 1), moved(loser, -1)


def histories(
    first: Mapping[int, Rating], outcomes: Iterable[Outcome]
) -> dict[int, dict[int, Rating]]:
    """Each player's rating after each result, by its order; at 0, before any."""
    found, now = {player: {0: rating} for player, rating in first.items()}, dict(first)
    for outcome in sorted((o for o in outcomes if not o.forfeit), key=lambda o: o.order):
        winner, loser = outcome.winner, outcome.loser
        now[winner], now[loser] = after_match(now[winner], now[loser], outcome.length)
        for player in winner, loser:
            found[player][outcome.order] = now[player]
    return found
