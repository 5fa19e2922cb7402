"""Each single step by which a history may go on, and what it costs to stay as it is."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from companion.referee.following import costs
from companion.referee.following.blame import (
    doubt_of_illegal,
    no_longer_shown,
    with_last_turns_in_doubt,
)
from companion.referee.following.cube_actions import answered, cube_as_it_lies
from companion.referee.following.history import UNSEEN, GameTerms, History
from companion.referee.following.plays import Plays, position_on, rolls_that_fit, side_seen
from companion.referee.following.scene import Scene
from companion.referee.following.throws import NoRoll, Throw, why_cocked
from companion.referee.following.timing import TO_FINISH, Signs
from companion.rules.match import Placement, Player, Standing, Turn
from companion.rules.position import BAR, HOME, START, Roll, pips

_QUICKEST_TURN = 1.4  # seconds
_MAY_BE_PUSHED = 2.5  # the cost of the faces' being the same
# Seconds: from leaving one spot to resting on another, and from seeing the board to seeing dice.
_PUSHED_WITHIN, _LAID_DOWN_WITHIN, _DICE_SEEN_WITHIN = 0.8, 3.0, 1.0


@dataclass(frozen=True)
class Steps:
    scene: Scene
    terms: GameTerms

    def rolls(self, history: History, throw: Throw) -> dict[Roll, float]:
        if not history.opens(self.terms):
            return throw.rolls
        return {roll: cost for roll, cost in throw.rolls.items() if roll.high != roll.low}

    def faults(self, history: History, throw: Throw) -> list[NoRoll]:
        """Why it is no roll, the plainest reason first."""
        if throw.told or (dice := self.terms.dice) is None:
            return []
        anywhere = dice.either_half or history.opens(self.terms)
        half = None if anywhere else history.side_of_table(history.player)
        tied = [] if self.rolls(history, throw) else [NoRoll.TIE]
        return why_cocked(throw.dice, half, dice.dice_on_checkers) or tied

    def _to_play(self, history: History, throw: Throw) -> float:
        if faults := self.faults(history, throw):
            return sum(costs.PLAYED_ALTHOUGH.get(fault, costs.COCKED_PLAYED) for fault in faults)
        if throw.told:
            return 0
        right = history.side_of_table(history.player)
        if history.opens(self.terms):
            return costs.WRONG_STARTER * (max(throw.dice, key=lambda die: die.face).half != right)
        return costs.PLAYED_ON_THE_LEFT * any(die.half != right for die in throw.dice)

    def _opponents_misfit(self, history: History) -> float:
        other = history.player.other
        return history.at_rest(other, self.scene.board).of_or_hit(history.side(other))

    def to_stay(self, history: History) -> float:
        """What the history leaves unexplained. That is not paid, since it may yet be put right."""
        board, throw = self.scene.board, self.scene.throw(history.throw)
        behind = len(self.scene.throws.made) - history.throws_used - (history.throw is not None)
        cost = costs.LEFT_BEHIND * max(behind, 0)
        if history.position is None:
            return cost + costs.DISORDER
        if history.won:
            return cost + min(history.misfit(history.player.other, board), costs.AFTER_A_WIN)
        if history.throw is None:
            misfits = [min(history.misfit(player, board), costs.DISORDER) for player in Player]
            return cost + min(sum(misfits), costs.BOTH_IN_DISORDER)
        cost += min(self._opponents_misfit(history), costs.DISORDER)
        return cost + (self._to_play(history, throw) if throw else 0)

    def after(self, history: History, room: float, near_best: bool) -> Iterator[History]:
        """Nothing is worked out that would cost more than there is `room` for.

        What is slow is worked out only for a history that is `near_best`.
        """
        throw, waiting = self.scene.throw(history.throw), self.scene.throw(history.throws_used)
        if history.won:
            return
        if history.throw is None:
            if waiting:
                yield self._thrown(history, waiting)
            if history.position and self.terms.dice and room > costs.CLOSED_OUT:
                yield from self._thrown_unseen(history)
            return
        signs = Signs.of(history, self.scene)
        if throw and not throw.told and (waiting or signs.ended or self.faults(history, throw)):
            yield self._unplayed(history, throw)
        if throw and waiting:
            yield from self._pushed(
                history, throw, waiting, waiting.time - (signs.ended or math.inf)
            )
        if history.position is None:
            yield from self._taken_from_board(history, signs)
        elif throw or near_best:
            yield from self._played(history, signs, room, near_best)

    def _pushed(
        self, history: History, throw: Throw, later: Throw, away: float
    ) -> Iterator[History]:
        """The later dice are the same ones, which were `away` for some seconds."""
        alike = (cost + later.rolls.get(roll, math.inf) for roll, cost in throw.rolls.items())
        if (
            away < _LAID_DOWN_WITHIN
            and not later.told
            and (later.lone or min(alike) < _MAY_BE_PUSHED)
        ):
            plainer = not later.lone and (self.faults(history, throw) or later.sure > throw.sure)
            number = history.throws_used
            pushed = history._replace(
                throw=number if plainer else history.throw,
                throws_used=number + 1,
                passed_over=number,
            )
            yield pushed.paying(
                costs.PUSHED_ASIDE if away < _PUSHED_WITHIN else costs.LAID_DOWN_AGAIN
            )

    def _thrown(self, history: History, throw: Throw) -> History:
        """When the dice come to rest, the player's checkers should stand as they did."""
        player, number = history.player, history.throws_used
        history = answered(history, self.scene, self.terms)._replace(
            throw=number, throws_used=number + 1
        )
        if history.position is None:
            return history
        if no_longer_shown(history, throw.board):
            history = history._replace(doubts=(*history.doubts[:-1], math.inf))
        seen_late = throw.board.blind or throw.board.blind_until > throw.time - _DICE_SEEN_WITHIN
        most = costs.NOT_SIGNALLED if seen_late else costs.MOVED_BEFORE_THROW
        if (misfit := history.misfit(player, throw.board)) > most:
            return (history if seen_late else with_last_turns_in_doubt(history)).paying(most)
        time = history.anchors[player].time
        return history.paying(misfit).anchored(player, throw.board.as_of(time), time)

    def _thrown_unseen(self, history: History) -> Iterator[History]:
        scene, before, player = self.scene, history.position, history.player
        assert before is not None and self.terms.dice is not None
        earlier = scene.throw(history.throws_used - 1)
        blind = scene.board.blind_until > (earlier.time if earlier else -math.inf)
        cost = costs.UNSEEN_WHILE_BLIND if blind else costs.UNSEEN_THROW
        closed = before.mover[BAR] and [p for p in range(1, HOME + 1) if before.opponent[p] >= 2]
        board = waiting.board if (waiting := scene.throw(history.throws_used)) else scene.board
        went_on = waiting or scene.cube.moved_at == scene.time
        if closed and (went_on or self._opponents_misfit(history) > costs.DIFFERS):
            roll = Roll(closed[0], closed[:2][-1])  # any that cannot enter will do
            standing = Standing.LEGAL if before.closed_out else Standing.INFERRED
            danced = answered(history, scene, self.terms).paying(
                min(history.misfit(player, board), costs.MOVED_BEFORE_THROW)
            )
            turn = Turn(player, roll, before, before, standing, scene.time)
            yield danced.with_entry(turn, costs.CLOSED_OUT if before.closed_out else cost)
        if history.misfit(player, board) > costs.DIFFERS and not before.closed_out:
            if earlier and not blind and self._moved_while_they_lay(history, earlier):
                cost += costs.NO_TIME_TO_THROW
            yield answered(history, scene, self.terms)._replace(throw=UNSEEN).paying(cost)

    def _moved_while_they_lay(self, history: History, throw: Throw) -> bool:
        # A recording may have been paused, which leaves no gap.
        paused = self.terms.dice and self.terms.dice.recorded and throw.ended == self.scene.time
        board = throw.last_board or self.scene.board
        return not paused and history.misfit(history.player, board) > costs.DIFFERS

    def _unplayed(self, history: History, throw: Throw) -> History:
        reason = next(iter(self.faults(history, throw)), None)
        odd = reason in (NoRoll.OFF_THE_BOARD, NoRoll.WRONG_HALF)
        cost = costs.ODD_THROW_UNPLAYED * odd if reason else costs.GOOD_THROW_UNPLAYED
        if reason is NoRoll.WRONG_HALF and len({die.half for die in throw.dice}) == 1:
            cost = costs.THEIR_HALF_UNPLAYED
        if not reason and history.position and self._moved_while_they_lay(history, throw):
            cost += costs.DIFFERS
        unplayed = (*history.unplayed, (throw.time, reason or NoRoll.THROWN_AGAIN))
        passed_over = max(history.passed_over, history.throw_number)
        return history._replace(throw=None, unplayed=unplayed, passed_over=passed_over).paying(cost)

    def _played(
        self, history: History, signs: Signs, room: float, near_best: bool
    ) -> Iterator[History]:
        scene, board, throw = self.scene, self.scene.board, self.scene.throw(history.throw)
        assert history.position is not None
        real, colour = self.terms.dice is not None, history.seat(history.player).colour
        overtaken = bool(signs.followed) or self._opponent_moved_since(history, signs)
        overtaken = overtaken and self._opponents_misfit(history) > costs.DIFFERS
        if board.blind and not real:
            return
        if throw and not (signs.first or overtaken or board.blind):
            return
        time, cost, own_doing = scene.time, costs.NOT_SIGNALLED, bool(signs.first)
        if signs.first:
            time, cost = signs.first + scene.lag, 0
            if board.moved_after[colour] > time:
                time, cost = board.moved_by[colour], costs.CHANGED_LATE
                # What happens to them well into the opponent's turn is seldom their own doing.
                own_doing = (
                    board.moved_after[colour]
                    <= (signs.followed or math.inf) + scene.lag + TO_FINISH
                )
                cost += costs.DIFFERS * (not own_doing)
        cost += self._to_play(history, throw) if throw else 0
        if (room := room - cost) > 0:
            moved_at = max(board.moved_by[colour], throw.time if throw else 0)
            time = max(time, moved_at)  # what was covered by then may hide the last checker
            plays = Plays(
                history.paying(cost), history.position, board.as_of(time), time, moved_at, overtaken
            )
            yield from self._ends(history, plays, room, own_doing, near_best)

    def _opponent_moved_since(self, history: History, signs: Signs) -> bool:
        """What happened to their checkers before the turn ended is part of it."""
        board, colour = self.scene.board, history.seat(history.player).colour.other
        began, seen = board.moved_after[colour], board.moved_by[colour]
        if self.terms.dice is None:
            return began > (signs.ended or math.inf) + self.scene.lag
        # A recording may have been paused, which leaves no gap.
        time_enough = self.terms.dice.recorded or seen - began >= _QUICKEST_TURN
        return signs.ended is None or seen > signs.ended or (seen == signs.ended and time_enough)

    def _ends(
        self, unpaid: History, plays: Plays, room: float, over: bool, near_best: bool
    ) -> Iterator[History]:
        history, board, throw = plays.history, self.scene.board, self.scene.throw(unpaid.throw)
        if throw:
            rolls = self.rolls(history, throw)
        elif any(view.counts != (0, 0) for view in board.views):
            hit_since = plays.overtaken and board.blind_until == self.scene.time
            # A checker on the outer board may be in play, or borne off and piled there.
            unpiled = side_seen(plays.own.unpiled or plays.own, plays.before.mover)
            rolls = {}
            for seen in [None] if hit_since else [plays.seen, unpiled]:
                rolls |= rolls_that_fit(plays.before, seen, history.opens(self.terms))
        else:
            return  # a board that was cleared does not show who took the last checker off
        standing = Standing.LEGAL if throw and throw.sure else Standing.INFERRED
        standing = Standing.UNSEEN if plays.before.shared_points() else standing
        yield from (legal := plays.legal(rolls, standing, room))
        if plays.overtaken and board.blind_until == self.scene.time:
            # The player may have had another turn since, of which the board shows the sum.
            vague = replace(plays, board=plays.board._replace(covered=(True,) * BAR))
            yield from vague.legal(rolls, standing, room)
        if not (throw and rolls and over):
            return
        if plays.fits_plainly(legal):
            if board.in_view and not unpaid.seen_legal:
                yield unpaid._replace(seen_legal=True)
            return
        hidden = bool(self.terms.dice) and board.blind_until >= (throw.ended or math.inf)
        if room <= costs.ILLEGAL or (history.seen_legal and plays.overtaken):
            return
        plain = near_best and not (hidden or self.faults(history, throw))
        for later in plays.illegal(next(iter(rolls)), room, legal[:1]):
            turn = later.entries[-1]
            assert isinstance(turn, Turn) and turn.after
            unmoved = turn.after.mover == plays.before.mover and not throw.pressed
            if hidden or unmoved:
                # Dice that are lifted with nothing moved were more often cocked, or another's.
                yield later.paying(costs.DIFFERS if hidden else costs.EACH_STRAY)
            else:
                doubt = doubt_of_illegal(plays, turn, self.scene) if plain else math.inf
                yield later._replace(doubts=(*history.doubts, doubt))

    def _taken_from_board(self, history: History, signs: Signs) -> Iterator[History]:
        """The position before is not known, so the turn is whatever the board shows at its end."""
        scene, throw = self.scene, self.scene.throw(history.throw)
        if throw and signs.ended:
            after = (
                position_on(scene, history) if scene.board.in_view and not signs.followed else None
            )
            turn = Turn(
                history.player, next(iter(throw.rolls)), None, after, Standing.UNSEEN, scene.time
            )
            yield history.with_entry(turn, 0 if after else costs.DISORDER).anchored_afresh(scene)

    def lost(self, history: History) -> Iterator[History]:
        """Dice are thrown on a board that the history does not explain: play goes on from it."""
        scene, cost = self.scene, costs.POSITION_LOST if history.position else 0
        if scene.board.blind_until < min(anchor.time for anchor in history.anchors):
            history = with_last_turns_in_doubt(history)
        if throw := scene.throw(history.throw):
            roll = next(iter(throw.rolls))
            turn = Turn(history.player, roll, history.position, None, Standing.UNSEEN, scene.time)
            history = history.with_entry(turn, 0)
        history = answered(history, scene, self.terms)
        for player in Player:
            placed = history._replace(
                player=player, throw=None, throws_used=len(scene.throws.made) - 1
            )
            position = position_on(scene, placed)
            if position and not position.win:
                race = pips(position.mover) + pips(position.opponent) - 2 * pips(START.mover)
                placement = Placement(player, position, cube_as_it_lies(history, scene.cube.last))
                placed = placed.with_entry(
                    placement, cost + costs.EACH_PIP * race * (not history.entries), 1
                )
                yield placed._replace(position=position).anchored_afresh(scene)
