"""The one rule of blame, and with it how far each recorded turn can be trusted.

A player is accused when the position before, the roll and the position after are sure, however
much likelier a legal move would have been. A doubt is the odds against that: those of the rival
histories, and those of whatever no history stands for, so that pruning can never convict.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations, compress
from operator import ne

import numpy as np

from companion.referee.following import costs
from companion.referee.following.endings import is_jumbled
from companion.referee.following.evidence import (
    MOST_BROUGHT_HOME,
    Evidence,
    before_turn,
    carried_to,
    visible,
)
from companion.referee.following.history import History
from companion.referee.following.plays import Plays, results_of, strays
from companion.referee.following.scene import Scene
from companion.referee.following.throws import Throw
from companion.referee.following.timing import Signs
from companion.referee.following.views import Board, Views
from companion.referee.reading import FULL_ROW, Colour, Lie
from companion.rules.match import Entry, Placement, Player, Standing, Turn, for_player
from companion.rules.position import BAR, HOME, OFF, Position, Roll, Side

# The most doubt with which a turn is called legal, and with which its player is accused. One missed
# checker has odds of 0.02, so it is never enough.
LEGAL_WITHIN, ACCUSED_WITHIN = 0.15, 0.002
_UNEXPLAINED, _EACH_STRAY = 0.0002, 12  # something else happened, and likelier with more astray
# The position before was not the record's, where the camera could not tell. The doubts about the
# recent entries add to that, and so does a place that has not been seen since the last turn.
_RECORD_WRONG, _MOST_FROM_EACH, _RECENT, _WRONG_UNSEEN = 0.004, 0.02, 8, 0.03
_OUT_OF_TURN = 0.05  # real dice were the other player's
_LAST_CHECKER_WITHIN, _UNCOVERED_WITHIN = 3.0, 1.5  # seconds from a turn's end
_NOT_WORTH_TRYING = 0.0001
_GLIMPSED = 0.25  # the chance of a checker that is enough where the record has one
_VANISHED = 1.0  # the cost of each checker that a slip took off, since it may only have been missed
_ONE_MISREAD = 0.12  # a reading with worse odds than this is itself a sign of the unexplained
_SLIP_DISCOUNT = 3.0  # of the cost of an illegal move, since their rarity is little evidence
_NEGLIGIBLE = 6.0  # a rival that costs so much more sways no verdict
_MOST_OTHER_POSITIONS = 40  # for each side


def _odds_of_legal(history: History, roll: Roll, board: Board) -> float:
    assert history.position is not None
    sides = results_of(history.position, roll)[1]
    own, other = (history.evidence(p, board) for p in (history.player, history.player.other))
    own = own.in_view(board, history.seat(history.player))  # a whole play may lie under a hand
    # A doubt about each side's checkers does not add up to a certainty.
    return float(np.exp(-np.maximum(own.of_each(sides[:, 0]), other.of_each(sides[:, 1]))).sum())


def _with_side(history: History, player: Player, side: Side) -> History:
    """As if that side had stood so all along."""
    anchor, was = history.anchors[player], history.side(player)
    held = (n + now - then for n, now, then in zip(anchor.held, side[1:], was[1:], strict=True))
    anchor = anchor._replace(held=tuple(min(max(n, 0), sum(side)) for n in held))
    sides = side, history.side(player.other)
    position = Position(*sides) if player is history.player else Position(*sides).swapped()
    return history._replace(position=position, anchors=for_player(history.anchors, player, anchor))


def _other_sides(
    history: History, player: Player, first: Views, last: Board
) -> Iterator[tuple[float, Side]]:
    """How it may have stood on the `first` board, for all the camera could tell, with the odds."""
    side, seat = history.side(player), history.seat(player)
    odds = _RECORD_WRONG + sum(min(doubt, _MOST_FROM_EACH) for doubt in history.doubts[-_RECENT:])
    board = first.as_of(max(anchor.time for anchor in history.anchors))
    found, unseen = before_turn(board, seat, side), [board.covered[n] for n in seat.places]
    # Of the many that it could not tell apart, those nearest to the `last` board are tried.
    found = Evidence(tuple(found.array + history.evidence(player, last).array / 1000))
    for extra, other in found.near(side, math.log(odds / _NOT_WORTH_TRYING), _MOST_OTHER_POSITIONS):
        hidden = any(compress(map(ne, side[1:], other[1:]), unseen))
        yield min((odds + _WRONG_UNSEEN * hidden) * math.exp(-extra), 1), other
    # What was covered may have been as it is now, and what is beside the board may be borne off.
    shown = visible([view.place for view in last.views], seat)
    pairs = zip(seat.places, side[1:], shown[1:], strict=True)
    uncovered = (side[OFF], *[now if first.covered[place] else was for place, was, now in pairs])
    if uncovered != side and sum(uncovered) == sum(side):
        yield odds, uncovered
    if side[BAR] > visible(first.places, seat)[BAR]:
        yield odds, carried_to(side, BAR, OFF)
    # Checkers that were borne off too early may have been piled on the outer board.
    slips = [
        e for e in history.entries if isinstance(e, Turn) and is_illegal(e) and e.player is player
    ]
    piled = [
        point
        for slip in slips
        if slip.before and slip.after
        for point in range(HOME + 1, 2 * HOME + 1)
        for _ in range(min(slip.after.mover[point] - slip.before.mover[point], side[point]))
    ]
    # One that was taken to be in play there would make turn after turn look illegal.
    if (
        history.entries[-2:-1] == tuple(slips[-1:]) != ()
        and sum(side[HOME + 1 :]) <= MOST_BROUGHT_HOME
    ):
        piled += [point for point in range(HOME + 1, 2 * HOME + 1) if side[point]]
    for points in {*combinations(piled, 1), *combinations(piled, 2), tuple(piled)} - {()}:
        if min(other := reduce(lambda s, point: carried_to(s, point, OFF), points, side)) >= 0:
            yield 1, other


def _roll_is_sure(plays: Plays, scene: Scene) -> bool:
    """It was read, any dice that were pushed since agree, and no later throw was missed.

    The same numbers that come to lie in the opponent's half may be the opponent's throw.
    """
    history = plays.history
    throw, *pushed = scene.throws.made[history.throw : history.throws_used]
    halves, faces = {die.half for die in throw.dice}, {die.face for die in throw.dice}
    for later in pushed:
        crossed = not later.lone and halves.isdisjoint(die.half for die in later.dice)
        if crossed or any(die.sure and die.face not in faces for die in later.dice):
            return False
    missed = plays.overtaken and not (throw.pressed or Signs.of(history, scene).followed)
    # Dice that follow in the same half may be these, pushed aside.
    alike = any(
        throw.rolls.keys() <= later.rolls.keys()
        for later in scene.throws.made[history.throws_used :]
        if not later.lone and halves & {die.half for die in later.dice}
    )
    return throw.sure and not (missed or alike)


def _before_is_sure(history: History, throw: Throw, after: Position, board: Board) -> bool:
    """A play or a plain slip led to it, and the board showed it when the dice came to rest."""
    for entry, doubt in zip(history.entries[-2:], history.doubts[-2:], strict=True):
        guessed = doubt > ACCUSED_WITHIN and (is_illegal(entry) or isinstance(entry, Placement))
        if guessed or (isinstance(entry, Turn) and entry.standing is Standing.UNSEEN):
            return False
    assert history.position is not None
    shown = all(history.misfit(player, throw.board) < costs.DIFFERS for player in Player)
    seat = history.seat(history.player)
    side = history.position.mover
    for point, place in enumerate(seat.places[:-1], 1):
        first, was = throw.board.views[place], side[point]
        seen, recounted = first.counts[seat.colour], first.counts != board.views[place].counts
        glimpsed = sum(chance >= _GLIMPSED for chance in first.place.chances[seat.colour])
        missing = glimpsed < min(was, FULL_ROW) and was != after.mover[point]
        shown &= throw.board.covered[place] or not (
            missing or (seen > was and recounted and not side[OFF])
        )
    return shown and not history.position.shared_points()


def _after_is_sure(plays: Plays, throw: Throw, scene: Scene) -> bool:
    """It is the turn's own, and no die lies on a checker.

    Players set a position back to talk about it, but a last checker may follow the dice.
    """
    history, board = plays.history, scene.board
    colours = [history.seat(history.player).colour] if plays.overtaken else list(Colour)
    ended = (Signs.of(history, scene).ended or math.inf) + scene.lag
    late = max(board.moved_after[colour] for colour in colours) > ended + _LAST_CHECKER_WITHIN
    if history.seen_legal or plays.seen == plays.before.mover:
        within = _UNCOVERED_WITHIN if throw.pressed else _LAST_CHECKER_WITHIN
        late = max(board.moved_by[colour] for colour in colours) > ended + within
    return not (late or is_jumbled(history, board)) and all(
        die.lie is not Lie.ON_CHECKER for die, _ in scene.throws.lying
    )


def doubt_of_illegal(plays: Plays, turn: Turn, scene: Scene) -> float:
    """What no rival history need stand for."""
    history, board, before, after = plays.history, plays.board, plays.before, turn.after
    throw = scene.throw(history.throw)
    assert throw is not None and after is not None
    if not (
        _roll_is_sure(plays, scene)
        and _before_is_sure(history, throw, after, board)
        and _after_is_sure(plays, throw, scene)
    ):
        return math.inf
    own = history.evidence(turn.player, board).without_rules(before.mover, moving=True)
    returned = costs.DIFFERS * max(before.opponent[OFF] - after.opponent[OFF], 0)
    beyond = min(
        after.mover[OFF] - result.mover[OFF] for result in results_of(before, turn.roll)[0]
    )
    seen = math.exp(-own.of(after.mover) - plays.other.of(after.opponent) - returned)
    doubt = _UNEXPLAINED * max(_EACH_STRAY ** strays(before, after, turn.roll), _ONE_MISREAD / seen)
    seen *= math.exp(-_VANISHED * max(beyond, 0) * (not own.rows[OFF][after.mover[OFF]]))
    doubt += _odds_of_legal(history, turn.roll, board) / seen
    if not throw.told:
        theirs = history._replace(player=turn.player.other, position=before.swapped())
        doubt += _OUT_OF_TURN * _odds_of_legal(theirs, turn.roll, board) / seen
    for owner in Player if doubt < ACCUSED_WITHIN else ():
        for odds, side in _other_sides(history, owner, throw.board, board):
            doubt += (
                odds * _odds_of_legal(_with_side(history, owner, side), turn.roll, board) / seen
            )
    return float(doubt)


def is_illegal(entry: Entry) -> bool:
    return isinstance(entry, Turn) and entry.standing is Standing.ILLEGAL


def doubts_from(history: History, rivals: Sequence[tuple[float, History]]) -> list[float]:
    """The odds against each entry, of those rivals that tell it otherwise and cost so much more."""
    entries, doubts = history.entries, [0.0] * len(history.entries)
    for extra, rival in rivals:
        if extra > _NEGLIGIBLE or rival.entries is entries:
            continue
        pairs = enumerate(zip(entries, rival.entries, strict=False))
        first = next((n for n, (one, other) in pairs if one != other), len(rival.entries))
        told = rival.entries[first:]
        for index, entry in enumerate(entries[first:], first):
            if not is_illegal(entry):
                doubts[index] += 0 if entry in told else math.exp(-extra)
            elif _denies(entry, told, same_past=index == first):
                doubts[index] += math.exp(-extra - _SLIP_DISCOUNT)
    return doubts


def _denies(slip: Entry, told: Sequence[Entry], same_past: bool) -> bool:
    """Whether a rival has another story. The other plays of the same roll are weighed already."""
    assert isinstance(slip, Turn)
    own = (turn for turn in told if isinstance(turn, Turn) and turn.player is slip.player)
    if any(t.roll == slip.roll and (is_illegal(t) or t.before == slip.before) for t in own):
        return False
    return bool(told) or not same_past


def no_longer_shown(history: History, board: Views) -> bool:
    """The last move is illegal, but its player's checkers do not stand so any more."""
    slipped = any(map(is_illegal, history.entries[-1:]))
    return slipped and history.misfit(history.player.other, board) > costs.DIFFERS


def with_last_turns_in_doubt(history: History) -> History:
    """The board is not as they left it, so one of them may have been a slip that was missed."""
    pairs = zip(history.entries[-2:], history.doubts[-2:], strict=True)
    doubts = [doubt + (not is_illegal(entry)) for entry, doubt in pairs]
    return history._replace(doubts=(*history.doubts[:-2], *doubts))


def unfinished(history: History, rival: History, waited: float) -> float:
    """The odds that a last move which looks illegal is still being made, as the rival has it."""
    *earlier, last = history.entries
    making = is_illegal(last) and rival.player is last.player and list(rival.entries) == earlier
    same_throw = rival.passed_over <= history.passed_over and set(rival.unplayed) <= set(
        history.unplayed
    )
    return math.exp(-waited) if making and same_throw else 0


def as_recorded(entry: Entry, doubt: float) -> Entry:
    """With the standing that its doubt allows. Two colours on one point are no position."""
    if not isinstance(entry, Turn) or (entry.standing is Standing.LEGAL and doubt <= LEGAL_WITHIN):
        return entry
    if entry.standing is Standing.ILLEGAL and doubt > ACCUSED_WITHIN:
        entry = replace(entry, standing=Standing.UNSEEN)
    elif entry.standing is Standing.LEGAL:
        entry = replace(entry, standing=Standing.UNVERIFIED)
    if entry.before and entry.before.shared_points():
        entry = replace(entry, before=None, standing=Standing.UNSEEN)
    guessed = entry.before is None and doubt >= 1
    return (
        replace(entry, after=None)
        if guessed or (entry.after and entry.after.shared_points())
        else entry
    )
