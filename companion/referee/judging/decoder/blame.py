"""When a move that breaks the rules may be laid on the player, and when something was missed."""

from __future__ import annotations

import math

from companion.referee.judging.decoder import costs
from companion.referee.judging.decoder.history import Fit, History
from companion.referee.judging.decoder.stills import Still
from companion.referee.judging.verdict import Judgement, Verdict
from companion.referee.reading import Lie
from companion.rules.match import Placement, Standing, Turn
from companion.rules.position import BAR, HOME, OFF, Position, Side, pips

_MOST_MOVED = 6  # checkers; more than that out of place is no move, legal or not
_LARGEST_MISCOUNT = 2  # pips; more than that may be another roll
_SHOWN_BY = 2  # turns that must follow a position read from the board before anyone is accused


def carried(before: Side, after: Side) -> int:
    """How many checkers have left their points, other than by being hit."""
    left = sum(max(was - now, 0) for was, now in zip(before, after, strict=True))
    blots = sum((was, now) == (1, 0) for was, now in zip(before[1:BAR], after[1:BAR], strict=True))
    return left - min(max(after[BAR] - before[BAR], 0), blots)


def _thrown_since(history: History, still: Still) -> bool:
    return still.throw is not None and still.throw.number > history.used


def play_went_on(history: History, fit: Fit, still: Still) -> bool:
    """Since the last turn's dice left, somebody has thrown, or the next player has moved."""
    assert history.position is not None and history.last_throw is not None
    if history.last_throw.lying_among(still.reading.dice) == 2:
        return False
    moved = carried(history.position.mover, fit.likeliest(history.player).mover)
    thrown = _thrown_since(history, still)
    return (thrown and not history.open) or (moved > 0 and not history.ends_illegally)


def no_turn_missed(still: Still, recorded: bool) -> bool:
    return not recorded and still.hidden < costs.TIME_FOR_A_TURN


def _may_have_been_hit(before: Position, seen: Position) -> bool:
    """A checker that was hit may be kept beside the board, where it looks borne off."""
    landed = any(seen.opponent[point] > before.opponent[point] for point in range(1, BAR))
    places = (BAR, OFF) if landed and any(seen.mover[HOME + 1 :]) else (BAR,)
    return any(seen.mover[place] > before.mover[place] for place in places)


def may_accuse(history: History, judgement: Judgement, still: Still, recorded: bool) -> bool:
    """Whether the position before, the roll and the position after are all sure."""
    throw, before, seen = history.throw, history.position, judgement.seen
    assert throw is not None and before is not None
    recent = history.game.entries[-_SHOWN_BY:]
    if any(isinstance(e, Turn) and e.standing is Standing.UNSEEN for e in recent[-1:]):
        return False
    if any(isinstance(entry, Placement) for entry in recent) and throw.dice:
        return False
    if judgement.verdict is not Verdict.ILLEGAL or not throw.sure or throw.disputed:
        return False
    if history.player in history.guessed:
        return False
    if any(die.lie is Lie.ON_CHECKER for die in still.reading.dice):
        return False  # the checker under it can pass for the other colour
    if (history.anchor.time if history.anchor else -math.inf) < throw.watched_from:
        return False  # the position was not seen when the dice were thrown
    moved = carried(before.mover, seen.mover), carried(before.opponent, seen.opponent)
    # A checker that is due on the bar may be kept beside the board, and has then not moved.
    if not moved[0] or seen.mover[1:BAR] == before.mover[1:BAR] or sum(moved) > _MOST_MOVED:
        return False  # it may have been the other player's turn, or no move at all
    if throw.lying_among(still.reading.dice) == 2:
        return True
    if moved[1] and (_thrown_since(history, still) or _may_have_been_hit(before, seen)):
        return False  # the opponent has thrown or hit, and so has had a turn, however quick
    if no_turn_missed(still, recorded):
        return True
    # The dice are gone, and so more turns may have passed, even ones with no move. A recording
    # that was paused shows no gap, so a change too large for a slip is doubted in any case.
    dice = next(iter(throw.rolls())).dice
    surplus = pips(before.mover) - pips(seen.mover) - sum(dice)
    if moved[1] > 1 or ((moved[1] or before.opponent[BAR]) and surplus > _LARGEST_MISCOUNT):
        return False
    either_may_have_moved = moved[1] or before.opponent[BAR]
    return still.hidden < (
        costs.TIME_FOR_A_TURN if either_may_have_moved else costs.TOO_LONG_TO_ACCUSE
    )
