"""Analysing a match with GNU Backgammon: all of it quickly, and then deeply where that matters."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TypeAlias

from companion.errors import AnalysisError
from companion.matchfiles.analysis import decisions
from companion.matchfiles.analysis.decisions import Decision, Rolled, Stake
from companion.matchfiles.analysis.evaluations import Situation
from companion.matchfiles.analysis.gnubg import Answer, ask
from companion.matchfiles.analysis.summary import Analysis, summary
from companion.rules.match import (
    SCORE_CONFIRMED,
    UNKNOWN_LENGTH,
    Call,
    CubeAction,
    Game,
    Match,
    Rules,
    Standing,
    Turn,
)
from companion.rules.moments import moments

# In equity. Not doubling counts as a decision when a double would lose less than this, as in gnubg.
_CLOSE_CUBE = 0.16
# A deeper look seldom overturns a play that leads by more than the first, and seldom brings a cube
# from further than the second to being close.
_CLEAR_LEAD, _FAR_FROM_A_DOUBLE = 0.12, 0.24
_PLAYS_SHARE = 0.9  # of a deep look's time

_Place: TypeAlias = tuple[int, int]  # a game from 1, and an entry's index in it


def games_at_a_known_score(match: Match) -> int:
    """Every equity depends on the score, and so on each earlier game's result and cube."""
    if not match.rules.money and SCORE_CONFIRMED not in dict(match.tags):
        for number, game in enumerate(match.games, 1):
            if game.first_inferred_double is not None or (game.result and game.result.inferred):
                return number
    return len(match.games)


def _unsure_steps(game: Game) -> set[int]:
    """Those with a guessed cube, or a guessed board that the next turn did not bear out."""
    turns = [(step, entry) for step, entry in enumerate(game.entries) if isinstance(entry, Turn)]
    double = game.first_inferred_double
    found = set(() if double is None else range(double, len(game.entries)))
    for (step, turn), (next_step, following) in pairwise([*turns, (len(game.entries), None)]):
        if turn and turn.is_guess and (following is None or following.is_guess):
            found.update(range(step + 1, next_step + 1))
    return found


def situations(rules: Rules, game: Game) -> Iterator[tuple[int, Situation]]:
    """Of each turn and each double whose position is known, with its step."""
    for step, (entry, moment) in enumerate(zip(game.entries, moments(game), strict=False)):
        given = rules, game.score, game.crawford, moment.cube, entry.player
        doubles = isinstance(entry, CubeAction) and entry.call is Call.DOUBLE
        if isinstance(entry, Turn) and entry.before and entry.standing is not Standing.UNPLAYED:
            legal = entry.after if entry.standing is Standing.LEGAL else None
            yield step, Situation(*given, entry.before, entry.roll, legal)
        elif doubles and (board := moment.seen_by(entry.player)):
            yield step, Situation(*given, board)


def analyse(
    match: Match, plies: int, progress: Callable[[float], None] = lambda done: None
) -> Analysis:
    """Each game up to the one that won the match. `progress` gets the share that is done."""
    length = match.rules.length
    if not length and UNKNOWN_LENGTH in dict(match.tags):
        raise AnalysisError(
            "the match's length was not given, and every figure depends on it: put it in the "
            f"file in place of 0, or for money play delete the file's {UNKNOWN_LENGTH} line"
        )
    games = [game for game in match.games if not length or max(game.score) < length]
    if not any(game.turns for game in games):
        raise AnalysisError("nothing was played in this match")
    asked: dict[_Place, Situation] = {}
    left_out, sure_games = 0, games_at_a_known_score(match)
    for number, game in enumerate(games, 1):
        unsure = _unsure_steps(game) if number <= sure_games else range(len(game.entries))
        turns = ((n, entry) for n, entry in enumerate(game.entries) if isinstance(entry, Turn))
        left_out += sum(turn.is_guess or step in unsure for step, turn in turns)
        asked |= {(number, n): s for n, s in situations(match.rules, game) if n not in unsure}
    quick = ask([*asked.values()], 0, lambda done: None if plies else progress(done))
    answers = dict(zip(asked, quick, strict=True))
    if plies:
        answers = _deepened(asked, answers, plies, progress)
    judged = [[*_judged(n, game, asked, answers)] for n, game in enumerate(games, 1)]
    return summary(match, judged, plies, left_out)


def _play_in_doubt(situation: Situation, answer: Answer) -> bool:
    if situation.played is None or len(answer.plays) < 2:
        return False
    best, second, *_ = answer.plays
    return best.after != situation.played or best.equity - second.equity < _CLEAR_LEAD


def _cube_in_doubt(situation: Situation, answer: Answer) -> bool:
    return bool(answer.cube and (not situation.roll or answer.cube.gain > -_FAR_FROM_A_DOUBLE))


def _deepened(
    asked: dict[_Place, Situation],
    quick: dict[_Place, Answer],
    plies: int,
    progress: Callable[[float], None],
) -> dict[_Place, Answer]:
    answers = dict(quick)
    plays = {at: s for at, s in asked.items() if _play_in_doubt(s, quick[at])}
    found = ask([*plays.values()], plies, lambda done: progress(done * _PLAYS_SHARE))
    for at, deep in zip(plays, found, strict=True):
        answers[at] = replace(answers[at], plays=deep.plays)
    cubes = {at: replace(s, roll=None) for at, s in asked.items() if _cube_in_doubt(s, quick[at])}
    found = ask(
        [*cubes.values()], plies, lambda done: progress(_PLAYS_SHARE + done * (1 - _PLAYS_SHARE))
    )
    for at, deep in zip(cubes, found, strict=True):
        answers[at] = replace(answers[at], cube=deep.cube)
    return answers


def _judged(
    number: int, game: Game, asked: dict[_Place, Situation], answers: dict[_Place, Answer]
) -> Iterator[Decision | Rolled]:
    """Every roll, and every decision that was not forced or obvious."""
    offered = None
    for step, entry in enumerate(game.entries):
        found = answers.get((number, step))
        if isinstance(entry, Turn) and found:
            yield from _turn(step, game, entry, asked[number, step], found)
        elif isinstance(entry, CubeAction) and entry.call is Call.DOUBLE:
            if offered := found.cube if found else None:
                yield decisions.doubling(step, entry.player, offered, doubled=True)
        elif isinstance(entry, CubeAction) and offered:
            yield decisions.answer(step, entry, offered)
            offered = None


def _turn(
    step: int, game: Game, turn: Turn, situation: Situation, found: Answer
) -> Iterator[Decision | Rolled]:
    stake = Stake(*found.stake) if found.stake else Stake.for_money(game, situation.cube)
    if found.cube and found.cube.gain > -_CLOSE_CUBE:
        yield decisions.doubling(step, turn.player, found.cube, doubled=False)
    made = next((play for play in found.plays if play.after == situation.played), None)
    if made and len(found.plays) > 1:
        yield decisions.play(step, turn.player, situation.position, turn.roll, found.plays, made)
    # The dice of a closed-out player change nothing, and may never have been thrown.
    idle = turn.standing in (Standing.INFERRED, Standing.UNSEEN) or situation.position.closed_out
    standing = stake.standing(turn.player, made.equity) if made else None
    yield Rolled(step, turn.player, 0 if idle else found.luck, stake.worth, standing)
