"""Every way in which one history may go on to explain the next still."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from companion.referee.judging.decoder import costs
from companion.referee.judging.decoder.blame import carried
from companion.referee.judging.decoder.cube_actions import answered, cube_actions, cube_misfit
from companion.referee.judging.decoder.history import Fit, GameTerms, History
from companion.referee.judging.decoder.moves import (
    earlier_moves,
    moves_shown,
    unseen_dance,
    unseen_turns,
)
from companion.referee.judging.decoder.stills import SeenThrow, Still
from companion.referee.judging.throws import WRONG_HALF, throw_of
from companion.rules.match import Standing, Turn

THROWN_AGAIN, PREMATURE = "Thrown again", "Premature roll: throw again"
_FOLLOWED = 3  # of the ways that a turn may have gone, so many are followed by a further one


def why_cocked(history: History, throw: SeenThrow, terms: GameTerms) -> str | None:
    anywhere = terms.dice.either_half or history.opening or throw.crowded
    half = None if anywhere else history.side_of_table(history.player)
    found = throw_of(throw.dice, half, terms.dice.dice_on_checkers)
    return found.cocked if found else None


def _is_nudge(throw: SeenThrow, last: SeenThrow) -> bool:
    same_faces = not throw.rolls().keys().isdisjoint(list(last.rolls())[:1])
    return not throw.early and (throw.one_moved or (same_faces and len(throw.dice) == 2))


@dataclass
class Limits:
    """`floor` is what the still's best reading costs; no history that costs over `most` is kept."""

    floor: float = 0
    most: float = math.inf


class Steps:
    def __init__(
        self, root: History, fit: Fit, still: Still, terms: GameTerms, limits: Limits
    ) -> None:
        self._root, self._fit, self._still = root, fit, still
        self._terms, self._limits = terms, limits
        if root.open and root.ends_illegally and self.misfit(root) > costs.ILLEGAL:
            # It was not there when the turn ended, so it may have been only a trial.
            *earlier, last = root.game.entries
            assert isinstance(last, Turn)
            entries = *earlier, replace(last, standing=Standing.UNSEEN)
            self._root = replace(root, game=replace(root.game, entries=entries))

    def misfit(self, history: History) -> float:
        assert history.position is not None
        return self._fit.of(history.player, history.position) - self._limits.floor

    def _shown(self, history: History, otherwise: float) -> History:
        """Pay for the picture. An unchanged position may instead be hidden by disorder."""
        misfit, cube = self.misfit(history), cube_misfit(history, self._still)
        if misfit > otherwise and len(history.game.entries) == len(self._root.game.entries):
            return history.paying(otherwise + cube)
        return history.paying(misfit + cube, anchor=self._still)

    def in_view(self) -> Iterator[History]:
        """With no turn wholly unseen."""
        root = self._root
        if root.throw:
            yield self._still_moving(root, root.throw)
            for moved in self._moves(self._read_again(root)):
                yield from self._after_turn(moved)
        else:
            yield from self._after_turn(root)

    def with_unseen_turns(self, count: int) -> Iterator[History]:
        """With just so many of them."""
        root, fit, still, rules = self._root, self._fit, self._still, self._terms.rules
        histories = [root]
        if root.throw:
            # After two more turns its player has moved again, so the still says little of this one.
            histories = list(earlier_moves(root, fit, still))[: _FOLLOWED * count]
        for left in range(count - 1, -1, -1):
            histories = [
                later
                for history in histories
                if not history.over
                for doubled in cube_actions(history, still, rules)
                if doubled is history or (left == count - 1 and not doubled.cube.offer)
                for later in list(
                    unseen_turns(answered(doubled, still, rules), fit, still, last=not left)
                )[:_FOLLOWED]
            ]
        for history in histories:
            yield from self._after_turn(history)

    def _moves(self, history: History) -> Iterator[History]:
        room = self._limits.most + self._limits.floor - history.cost
        return moves_shown(history, self._fit, self._still, room, self._terms.dice.recorded)

    def _read_again(self, history: History) -> History:
        seen, throw = self._still.throw, history.throw
        same = seen and throw and (seen.number, seen.at) == (throw.number, throw.at)
        if not (same and seen and throw and throw.number):
            return history
        return replace(history, throw=replace(throw, faces=seen.faces))

    def _opponent_has_moved(self, history: History) -> bool:
        assert history.position is not None
        return carried(history.position.opponent, self._fit.likeliest(history.player).opponent) > 0

    def _still_moving(self, history: History, throw: SeenThrow) -> History:
        still, new = self._still, self._still.throw
        if still.thrown and new and _is_nudge(new, throw):
            # The opponent may have thrown the same, or the mover again after a turn out of sight.
            answered_unseen = not new.one_moved and self._opponent_has_moved(history)
            theirs = not new.one_moved and why_cocked(history, new, self._terms) == WRONG_HALF
            disputed = throw.disputed or theirs or answered_unseen
            history = history.paying(
                costs.NUDGE + costs.THROW_IGNORED * answered_unseen,
                throw=replace(throw, dice=new.dice, disputed=disputed),
                used=new.number,
            )
        elif still.thrown and new:
            cost = costs.NUDGE if new.early or len(new.dice) < 2 else costs.SECOND_THROW_IGNORED
            unplayed = (*history.unplayed, (new.at, PREMATURE))
            history = history.paying(cost, unplayed=unplayed if new.early else history.unplayed)
        elif still.pressed or (throw.dice and not throw.lying_among(still.reading.dice)):
            unmoved = self.misfit(history) < costs.MID_MOVE
            history = history.paying(
                costs.PICKED_UP_UNMOVED if unmoved else costs.PICKED_UP_MID_MOVE
            )
        return self._shown(self._read_again(history), costs.MID_MOVE)

    def _is_open(self, history: History) -> bool:
        """Whether the last turn's dice still lie, so that its move may yet be changed."""
        still, throw = self._still, history.last_throw
        if throw is None or history.won or still.pressed:
            return False
        fresh = len(history.game.entries) > len(self._root.game.entries)
        lying = still.lying and still.throw is not None and still.throw.number == history.used
        waiting = not (throw.dice or still.thrown)  # a roll entered by button ends by button
        return (fresh or history.open) and (lying or waiting)

    def _after_turn(self, history: History) -> Iterator[History]:
        """Nobody has a roll to play: the cube may have moved, and the dice may have been thrown."""
        still, throw = self._still, self._still.throw
        for doubled in cube_actions(history, still, self._terms.rules):
            waiting = self._ignoring(doubled, throw) if still.thrown and throw else doubled
            waiting = replace(waiting, open=self._is_open(waiting))
            yield self._shown(waiting, costs.MID_MOVE if waiting.won else costs.DISORDER)
            if throw and still.lying and throw.number > doubled.used and not doubled.over:
                thrower = answered(doubled, still, self._terms.rules)
                for ready in filter(None, (thrower, unseen_dance(thrower, still))):
                    yield from self._playing(ready, throw)

    def _ignoring(self, history: History, throw: SeenThrow) -> History:
        last = history.last_throw
        if last and _is_nudge(throw, last) and (history.open or self._root.throw):
            reopened = history.reopened
            if reopened and not (throw.one_moved or why_cocked(history, throw, self._terms)):
                # It may be the next player's throw, and then a further move is not the last one's.
                reopened = replace(reopened, throw=replace(last, disputed=True))
            return history.paying(costs.NUDGE, used=throw.number, reopened=reopened)
        tie = history.opening and throw.sure and throw.faces[0] == throw.faces[1]
        cocked = why_cocked(history, throw, self._terms)
        if tie or throw.one_moved or history.over or (history.opening and len(throw.dice) < 2):
            return history.paying(costs.THROW_IGNORED if history.over and not cocked else 0)
        unplayed = (*history.unplayed, (throw.at, cocked or THROWN_AGAIN))
        cost = costs.WRONG_HALF * (cocked == WRONG_HALF) if cocked else costs.THROW_IGNORED
        return history.paying(cost, unplayed=unplayed)

    def _playing(self, history: History, throw: SeenThrow) -> Iterator[History]:
        still = self._still
        if not throw.rolls_for(history.opening) or history.cost > self._limits.most:
            return
        cocked = throw.one_moved or why_cocked(history, throw, self._terms)
        cost = costs.COCKED_PLAYED * bool(cocked) + costs.THROW_TAKEN_LATE * (not still.thrown)
        if history.opening and len(throw.dice) == 2:
            higher = throw.dice[throw.faces[1].number > throw.faces[0].number]
            cost += costs.WRONG_STARTER * (higher.half != history.side_of_table(history.player))
        unplayed = tuple(entry for entry in history.unplayed if entry[0] != throw.at)
        certain = len(history.game.entries)
        throw = replace(throw, disputed=bool(cocked) or not still.thrown)
        moving = history.paying(
            cost, throw=throw, used=throw.number, open=False, certain=certain, unplayed=unplayed
        )
        after_gap = still.last_gap == still.time
        yield (shown := self._shown(moving, costs.DISORDER if after_gap else costs.MOVING_AT_THROW))
        if shown.cost - moving.cost > costs.MID_MOVE:
            for moved in self._moves(moving):
                # The throw and the move came to light together, so the position before is not sure.
                if not moved.ends_illegally:
                    late = moved.paying(costs.NUDGE)
                    yield self._shown(replace(late, open=self._is_open(late)), costs.DISORDER)
