"""How a game ended, when all that was seen is the board being cleared."""

from __future__ import annotations

from dataclasses import replace

from companion.referee.judging.decoder import costs
from companion.referee.judging.decoder.cube_actions import with_call
from companion.referee.judging.decoder.history import History
from companion.rules.cube import points_for
from companion.rules.match import (
    Call,
    CubeAction,
    Ending,
    Result,
    Rules,
    Standing,
    Turn,
)
from companion.rules.plays import legal_results
from companion.rules.position import START
from companion.rules.race import chances, in_contact

DECIDED = 0.95  # a win this likely is one that players concede


def _without_tidying_up(history: History) -> History:
    """Checkers being gathered can pass for unseen turns, or for a move that fits no roll."""
    entries = history.game.entries[: history.certain]
    last = entries[-1] if entries else None
    if history.reopened and isinstance(last, Turn) and last.standing is Standing.UNSEEN:
        return replace(history.reopened, cost=history.cost)
    dropped = history.game.entries[history.certain :]
    if not dropped or not isinstance(first := dropped[0], Turn):
        return history
    game = replace(history.game, entries=entries)
    return replace(history, game=game, player=first.player, position=first.before)


def concessions(history: History, rules: Rules) -> list[tuple[float, Result]]:
    """Each result that may have been agreed, with its probability; the likeliest first."""
    position, game, cube = history.position or START, history.game, history.cube
    found = []
    for winner, on_roll in (history.player, True), (history.player.other, False):
        view = position if on_roll else position.swapped()
        odds = dict(enumerate(chances(view, on_roll), 1))
        # Of sizes that all win the match, GNU Backgammon resigns the largest that is possible.
        for size in 1, 2:
            enough = 0 < rules.length <= game.score[winner] + cube.value * size
            if enough and odds[size + 1] and not in_contact(position):
                odds[size + 1] += odds.pop(size)
        for size, chance in odds.items():
            points = points_for(rules, cube, size)
            found.append((chance, Result(winner, points, Ending.RESIGNED, inferred=True)))
    return sorted(found, key=lambda item: -item[0])


def is_decided(history: History, rules: Rules) -> bool:
    if history.over or history.cube.offer:
        return True
    results = concessions(_without_tidying_up(history), rules)
    return sum(c for c, result in results if result.winner is results[0][1].winner) >= DECIDED


def _with_result(history: History, result: Result, cost: float = 0) -> History:
    return history.paying(
        cost, game=replace(history.game, result=result), open=False, reopened=None
    )


def ended(history: History, rules: Rules, time: float, by_button: int) -> History:
    """With the likeliest end to its game. The first `by_button` entries are left as they are."""
    if history.game.result:
        return history
    if history.won and history.position:
        points = points_for(rules, history.cube, history.position.swapped().win)
        return _with_result(history, Result(history.player.other, points, Ending.BORNE_OFF))
    history = _without_tidying_up(history)
    entries, throw, position = history.game.entries, history.throw, history.position
    last = entries[-1] if len(entries) > by_button else None
    if isinstance(last, CubeAction) and last.call is Call.TAKE and not throw:
        # Nobody takes and then gives up without a roll: the cube was only being put away.
        history = replace(history, game=replace(history.game, entries=entries[:-1]))
    if offer := history.cube.offer:
        passed = with_call(history, offer.player.other, Call.PASS, time, 0)
        return _with_result(passed, Result(offer.player, history.cube.value, Ending.PASSED))
    if throw and position:
        roll = next(iter(throw.rolls()))
        win = next((result for result in legal_results(position, roll) if result.win), None)
        played = Standing.UNVERIFIED if throw.sure else Standing.INFERRED
        standing = played if win else Standing.UNPLAYED
        turn = Turn(history.player, roll, position, win, standing, time)
        if win:  # few players bother to take the last checkers off
            return ended(history.with_turn(turn, 0), rules, time, by_button)
        history = history.with_entry(turn, 0, throw=None)
    return _with_result(history, concessions(history, rules)[0][1], costs.CONCESSION)


def resumed(history: History) -> History:
    """Without the end that was supposed, since play has gone on after all."""
    entries = history.game.entries
    if history.game.result and entries:
        last = entries[-1]
        passed = isinstance(last, CubeAction) and last.call is Call.PASS
        if passed or (isinstance(last, Turn) and last.standing is Standing.UNPLAYED):
            entries = entries[:-1]
    return replace(history, game=replace(history.game, entries=entries, result=None))
