"""Working out a turn that a record lacks, from the turns that follow it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from companion.errors import AnalysisError
from companion.matchfiles.analysis import gnubg
from companion.matchfiles.analysis.evaluations import Situation
from companion.matchfiles.formats.game_check import result_of
from companion.rules.match import CubeAction, Entry, Player, Turn
from companion.rules.plays import Step, legal_results, moved
from companion.rules.position import BAR, HOME, OFF, Position, highest_point, opposite

_USUAL_LOSS = 0.05  # in equity: a play is e times less likely for each such loss


def _after(before: Position, turn: Turn, written: Sequence[tuple[int, int]]) -> Position | None:
    """None if the written play cannot be made. Listing the legal plays is the last resort."""
    if sum(start - end for start, end in written) != sum(turn.roll.dice):
        after = result_of(before, turn.roll, [Step(*step) for step in written])
        return next((legal for legal in legal_results(before, turn.roll) if legal == after), None)
    for start, end in sorted(written, reverse=True):
        waits = before.mover[BAR] and start != BAR
        closed = before.opponent[opposite(end)] > 1 if end != OFF else False
        if waits or closed or not before.mover[start]:
            return None
        before = moved(before, start, end)[0]
        if end == OFF and highest_point(before.mover) > HOME:
            return None
    return before


def longest_lived(
    boards: Iterable[Position], player: Player, later: Sequence[Entry]
) -> tuple[set[Position], int]:
    """The boards from which most of the written turns can be played, and how many then cannot.

    The boards are from that player's side.
    """
    alive = {board: board for board in boards}
    for step, entry in enumerate(later):
        if isinstance(entry, CubeAction):
            continue
        if not isinstance(entry, Turn) or (written := (entry.original or entry).written) is None:
            break
        turned, player = entry.player is not player, entry.player
        played = {
            first: after
            for first, now in alive.items()
            if (after := _after(now.swapped() if turned else now, entry, written))
        }
        if not played:
            return set(alive), len(later) - step
        alive = played
    return set(alive), 0


def chances(situation: Situation, turns: Sequence[Turn], ask_engine: bool) -> list[float]:
    """Of each turn, given that it was one of them. Good plays are likelier than bad ones."""
    rolls = list({turn.roll: None for turn in turns})
    odds = {roll: dict.fromkeys(legal_results(situation.position, roll), 1.0) for roll in rolls}
    with suppress(AnalysisError):  # without GNU Backgammon, every play of a roll is as likely
        asked = [replace(situation, roll=roll) for roll in rolls if ask_engine]
        for roll, answer in zip(rolls, gnubg.ask(asked, 0), strict=False):
            for play in answer.plays:
                loss = answer.plays[0].equity - play.equity
                odds[roll][play.after] = math.exp(-loss / _USUAL_LOSS)
    sums = {roll: sum(each.values()) for roll, each in odds.items()}
    weights = [
        (1 + (turn.roll.high != turn.roll.low)) * odds[turn.roll][turn.after] / sums[turn.roll]
        for turn in turns
        if turn.after
    ]
    total = sum(weights)
    return [weight / total for weight in weights]
