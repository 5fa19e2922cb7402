"""The turns that may be added to a history: with a throw that was seen, or wholly unseen."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from companion.referee.judging.decoder import costs
from companion.referee.judging.decoder.blame import carried, may_accuse, no_turn_missed
from companion.referee.judging.decoder.history import Fit, History
from companion.referee.judging.decoder.stills import Still
from companion.referee.judging.evidence import FULL_ROW, visible
from companion.referee.judging.verdict import Judgement, Verdict, judge
from companion.referee.reading import Colour
from companion.rules.match import CubeAction, Standing, Turn
from companion.rules.plays import legal_results
from companion.rules.position import BAR, HOME, Position, Roll, pips

_ROLLS = [Roll(high, low) for high in range(1, 7) for low in range(1, high + 1)]
_KEPT, _KEPT_WITHIN = 5, 10.0  # plays for each turn, and how much costlier than the best


@lru_cache(maxsize=128)
def _results(before: Position, roll: Roll) -> tuple[list[Position], NDArray[np.intp]]:
    results = list(legal_results(before, roll))
    return results, np.array([(result.mover, result.opponent) for result in results])


def _best_plays(
    history: History,
    rolls: Iterable[tuple[Roll, float]],
    fit: Fit,
    last: bool,
    room: float = math.inf,
) -> list[tuple[Position, Roll, float]]:
    """Unless it is the `last` turn before the still, only the mover's checkers can tell it."""
    assert history.position is not None
    found: dict[Position, tuple[float, Roll, float]] = {}
    for roll, cost in rolls:
        results, sides = _results(history.position, roll)
        totals = cost + fit.of_sides(history.player, sides[:, 0])
        if last:
            totals = totals + fit.of_sides(history.player.other, sides[:, 1])
        for index in np.argsort(totals)[:_KEPT]:
            if results[index] not in found or totals[index] < found[results[index]][0]:
                found[results[index]] = float(totals[index]), roll, cost
    ranked = sorted(found.items(), key=lambda item: item[1][0])[:_KEPT]
    return [
        (result, roll, cost)
        for result, (total, roll, cost) in ranked
        if total < min(ranked[0][1][0] + _KEPT_WITHIN, room)
    ]


def _unconfirmed(history: History, before: Position) -> frozenset[int]:
    """The places that did not show the position when it was last seen."""
    places = set(history.doubtful)
    for player, side in (history.player, before.mover), (history.player.other, before.opponent):
        seat = history.seat(player)
        shown = visible(history.anchor.reading, seat) if history.anchor else side
        wrong = (
            p for p in range(1, BAR) if shown[p] != side[p] and not FULL_ROW <= shown[p] < side[p]
        )
        places |= set(map(seat.place, wrong))
    return frozenset(places)


def _played(
    history: History,
    roll: Roll,
    after: Position,
    standing: Standing,
    time: float,
    cost: float,
    judgement: Judgement | None = None,
) -> History:
    shown = {history.player} if standing is Standing.LEGAL and after != history.position else set()
    return history.with_turn(
        Turn(history.player, roll, history.position, after, standing, time),
        cost,
        reopened=replace(history, reopened=None),
        certain=len(history.game.entries) + 1,
        judgement=judgement,
        doubtful=judgement.doubtful if judgement else history.doubtful,
        guessed=history.guessed - shown,
    )


def earlier_moves(history: History, fit: Fit, still: Still) -> Iterator[History]:
    """The likeliest plays of the throw, where more turns have followed before the still."""
    assert history.throw is not None
    standing = Standing.UNVERIFIED if history.throw.sure else Standing.INFERRED
    for result, roll, cost in _best_plays(
        history, history.throw.rolls_for(history.opening).items(), fit, last=False
    ):
        yield _played(history, roll, result, standing, still.time, cost)


def moves_shown(
    history: History, fit: Fit, still: Still, room: float, recorded: bool
) -> Iterator[History]:
    """The likeliest plays of the throw, and what the still shows if that is none of them.

    Nothing is worked out that would cost more than there is `room` for.
    """
    throw, before, player = history.throw, history.position, history.player
    assert throw is not None and before is not None
    rolls = throw.rolls_for(history.opening)
    plays = _best_plays(history, rolls.items(), fit, True, room)
    roll, seen, judgement = plays[0][1] if plays else next(iter(rolls)), fit.likeliest(player), None
    room -= fit.of(player, seen)
    if room > costs.ILLEGAL and (seen != before or seen in legal_results(before, roll)):
        judgement = judge(
            before, roll, fit.reading, history.seat(player), _unconfirmed(history, before)
        )
    verified = judgement.result if judgement and judgement.verdict is Verdict.LEGAL else None
    for result, its_roll, cost in plays:
        standing = Standing.LEGAL if result == verified else Standing.UNVERIFIED
        standing = standing if throw.sure else Standing.INFERRED
        yield _played(history, its_roll, result, standing, still.time, cost, judgement)
    seen = judgement.seen if judgement else seen
    if fit.jumbled or seen.win or room <= costs.ILLEGAL or seen in legal_results(before, roll):
        return
    accused = judgement is not None and may_accuse(history, judgement, still, recorded)
    own, other = carried(before.mover, seen.mover), carried(before.opponent, seen.opponent)
    cost = costs.UNEXPLAINED + costs.EACH_STRAY_CHECKER * max(own + other - 2, 0)
    # Once the dice are gone, the opponent's checkers may have moved in a turn that was missed.
    if accused and (throw.lying_among(still.reading.dice) or not other):
        cost = costs.ILLEGAL
    elif accused:
        cost = costs.BOTH_SIDES_MOVED if no_turn_missed(still, recorded) else costs.UNEXPLAINED
    standing = Standing.ILLEGAL if accused else Standing.UNSEEN
    on_bar = visible(fit.reading, history.seat(player))[BAR]
    for shown in seen, *dict(judgement.seen_otherwise if judgement else ()):
        if shown not in legal_results(before, roll):
            moved = _played(history, roll, shown, standing, still.time, cost, judgement)
            guess = shown != seen or shown.mover[BAR] > on_bar
            guessed = moved.guessed | {player} if guess else moved.guessed
            yield moved.paying((shown != seen) / 2, guessed=guessed)


def unseen_cost(history: History, still: Still) -> float:
    last = history.game.entries[-1] if history.game.entries else None
    since = last.time or 0 if isinstance(last, Turn | CubeAction) else 0
    long_enough = still.last_gap >= since
    return costs.UNSEEN_TURN if long_enough else costs.UNSEEN_TURN_IN_A_BLINK


def unseen_turns(history: History, fit: Fit, still: Still, last: bool) -> Iterator[History]:
    """A whole turn of which only the result is seen. Its roll is the first that fits."""
    before, player, rolls = history.position, history.player, _ROLLS
    rolls = [roll for roll in rolls if roll.high != roll.low or not history.opening]
    assert before is not None
    if not any(place.count(colour) for place in still.reading.places for colour in Colour):
        return  # a board that was cleared does not show who took the last checker off
    if last and not before.mover[BAR] and sum(before.mover[HOME + 1 :]) > 4:
        # Away from the bar and the bear-off a roll is nearly always played in full.
        distance = pips(before.mover) - pips(fit.likeliest(player).mover)
        rolls = [roll for roll in rolls if sum(roll.dice) == distance] or rolls
    for result, roll, _ in _best_plays(history, ((roll, 0) for roll in rolls), fit, last):
        turn = Turn(player, roll, before, result, Standing.INFERRED, still.time)
        yield history.with_turn(turn, unseen_cost(history, still))


def unseen_dance(history: History, still: Still) -> History | None:
    """The player on the bar threw unseen and could not enter; or, closed out, did not bother."""
    before = history.position
    closed = [p for p in range(1, HOME + 1) if before and before.opponent[p] >= 2]
    if not (before and before.mover[BAR] and closed):
        return None
    roll = Roll(closed[0], closed[:2][-1])
    standing = Standing.LEGAL if before.closed_out else Standing.INFERRED
    cost = costs.CLOSED_OUT if before.closed_out else unseen_cost(history, still)
    return history.with_turn(Turn(history.player, roll, before, before, standing, still.time), cost)
