"""Deriving a match's rolls again from its seed."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count

from companion.errors import AnalysisError
from companion.rules.match import Match, Placement
from companion.rules.position import Roll
from hardware.dice import commitment, face


@dataclass(frozen=True)
class Audit:
    """`problem` is the first thing that the seed does not bear out."""

    hash: str
    seed: str
    rolls: int
    problem: str | None


def audit(match: Match) -> Audit:
    tags = dict(match.tags)
    promised, seed = tags.get("DiceHash", "").lower(), tags.get("DiceSeed", "").lower()
    if not promised:
        raise AnalysisError("this match's dice were not rolled by the box, so there is no seed")
    if not seed:
        raise AnalysisError("the seed stays secret until the match has ended")
    if commitment(seed) != promised:
        return Audit(
            promised, seed, 0, "the seed does not have the hash that was shown at the start"
        )
    rolls, checked = (Roll(face(seed, index), face(seed, index + 1)) for index in count(0, 2)), 0
    for number, game in enumerate(match.games, 1):
        for index, turn in enumerate(game.turns):
            roll = next(rolls)
            if index == 0:
                # A game begun from a set position has no opening, so it may begin with a double.
                placed = isinstance(game.entries[0], Placement) and not game.rerolled
                while roll.high == roll.low and not (placed and roll == turn.roll):
                    roll = next(rolls)
                if game.rerolled:
                    roll = next(rolls)
            if roll != turn.roll:
                where = f"game {number}, turn {index + 1}"
                problem = f"{where}: the record has {turn.roll}, the seed gives {roll}"
                return Audit(promised, seed, checked, problem)
            checked += 1
    return Audit(promised, seed, checked, None)
