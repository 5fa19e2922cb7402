"""Every legal result of a position and a roll."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from functools import lru_cache
from typing import NamedTuple

from companion.rules.position import BAR, HOME, OFF, Position, Roll, highest_point, opposite


class Step(NamedTuple):
    start: int
    end: int
    hit: bool = False


@dataclass(frozen=True, slots=True)
class Play:
    """A result, still from the mover's side, and one way to get there with a step a die."""

    result: Position
    steps: tuple[Step, ...]


class Waive(Flag):
    """Rules to set aside, to find out which one a player broke."""

    NOTHING = 0
    CLOSED_POINTS = auto()
    HIGHEST_FIRST = auto()


def moved(position: Position, start: int, end: int) -> tuple[Position, Step]:
    """Carry one checker, hitting a lone checker where it lands. No rule is checked."""
    mover, opponent = list(position.mover), position.opponent
    mover[start] -= 1
    mover[end] += 1
    hit = OFF < end < BAR and opponent[opposite(end)] == 1
    if hit:
        changed = list(opponent)
        changed[opposite(end)] = 0
        changed[BAR] += 1
        opponent = tuple(changed)
    return Position(tuple(mover), opponent), Step(start, end, hit)


def _single_moves(position: Position, die: int, waive: Waive) -> Iterator[tuple[Position, Step]]:
    mover, opponent = position.mover, position.opponent
    rearmost = highest_point(mover)
    for start in (BAR,) if rearmost == BAR else range(rearmost, OFF, -1):
        if not mover[start]:
            continue
        if start > die:
            if opponent[BAR - start + die] < 2 or Waive.CLOSED_POINTS in waive:
                yield moved(position, start, start - die)
        elif rearmost <= HOME and (start in (die, rearmost) or Waive.HIGHEST_FIRST in waive):
            yield moved(position, start, OFF)


def reachable(
    position: Position, dice: Sequence[int], waive: Waive = Waive.NOTHING
) -> list[dict[Position, tuple[Step, ...]]]:
    """The positions after none, one, two... of the dice in this order, as far as they play."""
    levels: list[dict[Position, tuple[Step, ...]]] = [{position: ()}]
    for die in dice:
        level: dict[Position, tuple[Step, ...]] = {}
        for earlier, steps in levels[-1].items():
            for result, step in _single_moves(earlier, die, waive):
                level.setdefault(result, (*steps, step))
        if not level:
            break
        levels.append(level)
    return levels


def orders(roll: Roll) -> list[tuple[int, ...]]:
    """The orders in which the dice can be played, the larger die first."""
    return [roll.dice] if roll.high == roll.low else [roll.dice, roll.dice[::-1]]


@lru_cache(maxsize=16)
def legal_results(position: Position, roll: Roll) -> Mapping[Position, tuple[Step, ...]]:
    """Never empty: with no move to make, the only result is the position itself."""
    ways = [reachable(position, dice) for dice in orders(roll)]
    longest = max(map(len, ways))
    deepest = [levels[-1] for levels in ways if len(levels) == longest]
    if longest == 2:  # only one die plays, so it must be the larger if that can
        return deepest[0]
    return deepest[-1] | deepest[0]


def legal_plays(position: Position, roll: Roll) -> list[Play]:
    """One play for each distinct result; empty when there is no move."""
    return [Play(result, steps) for result, steps in legal_results(position, roll).items() if steps]
