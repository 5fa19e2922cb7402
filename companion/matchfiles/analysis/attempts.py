"""Judging a play that someone tries in place of the one that was made."""

from __future__ import annotations

from dataclasses import replace

from companion.errors import AnalysisError
from companion.matchfiles.analysis import gnubg
from companion.matchfiles.analysis.decisions import Candidate, candidate
from companion.matchfiles.analysis.judging import situations
from companion.matchfiles.analysis.summary import REFINED
from companion.rules.faults import find_fault
from companion.rules.match import Match
from companion.rules.position import Position


def attempted(match: Match, number: int, step: int, board: Position) -> Candidate | None:
    """The `board` is from A's side. A legal play gives None only without GNU Backgammon."""
    games = match.games[number - 1 : number]
    found = next((s for game in games for n, s in situations(match.rules, game) if n == step), None)
    if found is None or found.roll is None:
        raise AnalysisError("there is no play to make at that step")
    after = board.swapped() if found.player else board
    if fault := find_fault(found.position, after, found.roll):
        raise AnalysisError(fault.message)
    if gnubg.find_gnubg() is None:
        return None
    [answer] = gnubg.ask([replace(found, played=after)], REFINED)
    tried = next(play for play in answer.plays if play.after == after)
    return candidate(found.position, found.roll, tried, answer.plays[0], after == found.played)
