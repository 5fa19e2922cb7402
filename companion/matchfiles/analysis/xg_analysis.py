"""The analysis that eXtreme Gammon stored in a match, with decisions counted as it counts them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gvformat.met import mwc_anchors

from companion.matchfiles.analysis import decisions
from companion.matchfiles.analysis.decisions import Decision, Rolled, Stake
from companion.matchfiles.analysis.evaluations import CubeEquities, Evaluation
from companion.matchfiles.analysis.summary import Analysis, summary
from companion.matchfiles.formats.xg_reader import PROGRAM, Fields, XgGame, position_of
from companion.rules.cube import Cube
from companion.rules.match import Call, CubeAction, Game, Match, Standing, Turn

_NOT_ANALYSED = -999  # or less
_DEEPEST_PLY = 6  # higher levels are books and rollouts
# In equity. Choices closer than the first two are no decision, and nor is a double that is further
# from right than the third, or one in a game that is as lost as the fourth.
_SAME_PLAY, _SAME_CUBE, _OBVIOUS, _HOPELESS = 0.0001, 0.001, 0.2, -0.9


def _stake(match: Match, game: Game, cube: Cube) -> Stake:
    if match.rules.money:
        return Stake.for_money(game, cube)
    away = (match.rules.length - points for points in game.score)
    won, lost = mwc_anchors(*away, cube.value, game.crawford)
    return Stake(lost, won)


def _is_decision(cube: Fields) -> bool:
    held, taken = cube["equ_b"], cube["equ_double"]
    lead = held - min(taken, 1)
    obvious = abs(lead) < _SAME_CUBE or lead > _OBVIOUS or max(held, taken) < _HOPELESS
    return bool(abs(cube["err_cube"]) >= _SAME_CUBE or not obvious)


def _plies(level: int) -> int | None:
    return level + 1 if 0 <= level <= _DEEPEST_PLY else None


def _equities(cube: Fields) -> CubeEquities:
    lose_backgammon, lose_gammon, _, *wins, _ = cube["eval_nd"]
    chances = *wins, lose_gammon, lose_backgammon
    return CubeEquities(cube["equ_b"], cube["equ_double"], chances, _plies(cube["level"]))


def _evaluation(play: Fields) -> Evaluation:
    after = position_of(play["pos"])
    return Evaluation(after, play["equity"], tuple(play["probs"]), _plies(play["level"]))


def _turn(step: int, turn: Turn, move: Fields, stake: Stake) -> Iterator[Decision | Rolled]:
    ranked, standing = [*map(_evaluation, move["candidates"])], None
    made = next((play for play in ranked if play.after == turn.after), None)
    if made and turn.standing is Standing.LEGAL and turn.before:
        standing = stake.standing(turn.player, made.equity)
        equities, loss = [play.equity for play in ranked], abs(move["err_move"])
        if max(equities) - min(equities) >= _SAME_PLAY and -loss > _NOT_ANALYSED:
            found = decisions.play(step, turn.player, turn.before, turn.roll, ranked, made)
            yield replace(found, loss=loss)
    luck = move["err_luck"] if move["err_luck"] > _NOT_ANALYSED else 0
    yield Rolled(step, turn.player, luck, stake.worth, standing)


def _judged(match: Match, game: Game, stored: XgGame) -> Iterator[Decision | Rolled]:
    """Each turn has a move record, and each double a cube record, in the same order."""
    pairs = zip([None, *stored.actions], stored.actions, strict=False)
    moves = iter([(earlier, action) for earlier, action in pairs if "dice" in action])
    doubles = (action for action in stored.actions if action.get("doubled") == 1)
    cube, offered = Cube(game.stake), None
    for step, entry in enumerate(game.entries):
        if isinstance(entry, Turn):
            held, move = next(moves)
            analysed = held and held.get("doubled") == 0 and held["err_cube"] > _NOT_ANALYSED
            if held and analysed and _is_decision(held):
                found = decisions.doubling(step, entry.player, _equities(held), doubled=False)
                yield replace(found, loss=abs(held["err_cube"]))
            yield from _turn(step, entry, move, _stake(match, game, cube))
        elif isinstance(entry, CubeAction) and entry.call is Call.DOUBLE:
            offered = record if (record := next(doubles))["err_cube"] > _NOT_ANALYSED else None
            if offered and _is_decision(offered):
                yield decisions.doubling(step, entry.player, _equities(offered), doubled=True)
        elif isinstance(entry, CubeAction) and offered:
            if abs(offered["equ_double"] - 1) >= _SAME_CUBE:
                yield decisions.answer(step, entry, _equities(offered))
            offered = None
        cube = cube.after(entry)


def stored_analysis(match: Match, games: Sequence[XgGame]) -> Analysis | None:
    """None for a file in which no play was analysed."""
    moves = [a for game in games for a in game.actions if "dice" in a and any(a["pos_after"])]
    levels = [move["level"] for move in moves if move["err_move"] > _NOT_ANALYSED]
    if not levels:
        return None
    judged = [[*_judged(match, *both)] for both in zip(match.games, games, strict=True)]
    plies = max(_plies(level) or 1 for level in levels)
    return summary(match, judged, plies, len(moves) - len(levels), PROGRAM)
