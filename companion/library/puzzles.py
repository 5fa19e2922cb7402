"""A player's mistakes from all their matches, which come back until they are put right."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from companion.library.catalogue import SHOWN, plain
from companion.library.store import Store

# In seconds. A puzzle that was solved waits three times as long after each further success.
_AFTER_A_MISS, _AFTER_A_SUCCESS, _MOST_SUCCESSES = 600, 3 * 86_400, 6
_Index = Annotated[int, Field(ge=0, lt=2**31)]


@dataclass(frozen=True)
class Puzzle:
    """The play at that step of a match, or else its `cube` decision."""

    match: _Index
    game: _Index
    step: _Index
    cube: bool


def due(store: Store, name: str, now: float) -> tuple[Puzzle | None, int]:
    """The next, and how many there are. Those that were tried go first, and then the worst."""
    rows = store.query(
        "SELECT match, game, step, cube, count(*) OVER () FROM listed JOIN mistakes USING (match) "
        "LEFT JOIN (SELECT * FROM practice WHERE player = ?1) USING (as_played, game, step, cube) "
        f"WHERE ?1 = iif(side, player_b, player_a) AND {SHOWN} AND coalesce(due, 0) <= ?2 "
        "ORDER BY due IS NULL, loss DESC LIMIT 1",
        *(plain(name), now),
    )
    for match, game, step, cube, count in rows:
        return Puzzle(match, game, step, bool(cube)), count
    return None, 0


def note_attempt(store: Store, name: str, puzzle: Puzzle, solved: bool, now: float) -> None:
    with store.transaction():
        for (as_played,) in store.query(
            "SELECT as_played FROM listed WHERE match = ? AND as_played NOT NULL", puzzle.match
        ):
            key = plain(name), as_played, puzzle.game, puzzle.step, puzzle.cube
            earlier = store.query(
                "SELECT successes FROM practice "
                "WHERE (player, as_played, game, step, cube) = (?, ?, ?, ?, ?)",
                *key,
            )
            successes = min(1 + sum(row[0] for row in earlier), _MOST_SUCCESSES) * solved
            wait = _AFTER_A_SUCCESS * 3 ** (successes - 1) if solved else _AFTER_A_MISS
            store.query(
                "REPLACE INTO practice VALUES (?, ?, ?, ?, ?, ?, ?)", *key, successes, now + wait
            )
