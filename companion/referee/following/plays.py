"""The ways in which a turn may have ended: each legal play that fits, and what the board shows."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from companion.referee.following import costs
from companion.referee.following.evidence import Evidence, on_sight
from companion.referee.following.history import History
from companion.referee.following.scene import Scene
from companion.referee.following.views import Board
from companion.referee.reading import FULL_ROW
from companion.rules.match import Standing, Turn, for_player
from companion.rules.plays import legal_results, moved
from companion.rules.position import BAR, CHECKERS, HOME, OFF, Position, Roll, Side, opposite, pips

_ROLLS = [Roll(high, low) for high in range(1, 7) for low in range(1, high + 1)]
_MOST_PLAYS, _MOST_LOOKALIKES, _LOOKS_ALIKE = 6, 4, 4.5
_PLAIN_FIT = 1.0  # a legal play that costs less leaves no room for any other reading
_PLAINLY_LEGAL = 0.1  # the weight against a legal play of a reading that breaks the rules


@lru_cache(maxsize=64)
def results_of(before: Position, roll: Roll) -> tuple[list[Position], NDArray[np.intp]]:
    results = list(legal_results(before, roll))
    return results, np.array([(result.mover, result.opponent) for result in results])


@lru_cache(maxsize=32)
def side_seen(evidence: Evidence, before: Side) -> Side:
    """The best reading of the mover's checkers, whatever the rules say."""
    return evidence.without_rules(before, moving=True).likeliest(before)


def rolls_that_fit(before: Position, seen: Side | None, opening: bool) -> dict[Roll, float]:
    """For a throw that was not seen. Trying all 21 is slow, so any pips that are `seen` choose.

    They do not if a checker is missing that cannot have been borne off.
    """
    rolls = [roll for roll in _ROLLS if not (opening and roll.high == roll.low)]
    if seen is None or (seen[OFF] > before.mover[OFF] and any(seen[HOME + 1 :])):
        return dict.fromkeys(rolls, 0)
    distance = pips(before.mover) - pips(seen)
    rolls = [roll for roll in rolls if sum(roll.dice) >= distance > 0]
    # Away from the bar and the bear-off a roll is nearly always played in full.
    if not before.mover[BAR] and sum(before.mover[HOME + 1 :]) > 4:
        rolls = [roll for roll in rolls if sum(roll.dice) == distance] or rolls
    return {r: 0 for r in rolls if r.high != r.low or distance % r.low == 0 or seen[OFF]}


def carried(before: Side, after: Side) -> int:
    """How many checkers have left their points, other than by being hit."""
    left = sum(max(was - now, 0) for was, now in zip(before, after, strict=True))
    blots = sum((was, now) == (1, 0) for was, now in zip(before[1:BAR], after[1:BAR], strict=True))
    return left - min(max(after[BAR] - before[BAR], 0), blots)


def strays(before: Position, after: Position, roll: Roll) -> int:
    """The checkers moved beyond what one slip would: one too many, or one of the opponent's."""
    own, theirs = carried(before.mover, after.mover), carried(before.opponent, after.opponent)
    return max(own + theirs - len(roll.dice) - 1, theirs - 1, 0)


def _oddness(before: Position, after: Position, roll: Roll) -> float:
    """The cost of its being this slip and not a likelier one. Most are a few pips out."""
    if after.mover == before.mover:  # then the colours may be the other way round
        return costs.ONLY_THEIRS_MOVED * (
            after != before and before not in legal_results(before, roll)
        )
    surplus = abs(pips(before.mover) - pips(after.mover) - sum(roll.dice))
    far_out = min(costs.EACH_PIP_OUT * max(surplus - HOME, 0), costs.DIFFERS)
    return costs.EACH_STRAY * strays(before, after, roll) + far_out


def _with_hits(before: Position, mover: Side) -> Position:
    """The opponent stands as before, but for the blots on which the mover has landed."""
    other = before.swapped()
    for point in range(1, BAR):
        if mover[point] > before.mover[point] and before.opponent[opposite(point)] == 1:
            other = moved(other, opposite(point), BAR)[0]
    return Position(mover, other.mover)


def position_on(scene: Scene, history: History) -> Position | None:
    """From the side of the player whose turn it is, if a game could go on from it."""
    board, players = scene.board.as_of(scene.time), (history.player, history.player.other)
    position = Position(*(on_sight(board, history.seat(player)).likeliest() for player in players))
    return None if position.shared_points() or position.swapped().win else position


@dataclass(frozen=True)
class Plays:
    """A history's turn, weighed against the board as of the `time` at which it ended.

    Only the mover's checkers are paid for: the opponent's are when they next throw. If the turn is
    `overtaken`, they have moved since, and may have hit. The move was last touched at `moved_at`.
    """

    history: History
    before: Position
    board: Board
    time: float
    moved_at: float
    overtaken: bool

    @cached_property
    def own(self) -> Evidence:
        history, views = self.history, self.board.views
        found, seat = history.evidence(history.player, self.board), history.seat(history.player)
        if not self.overtaken:
            return found
        return found.if_hit(
            [p for p in range(1, BAR) if views[seat.place(p)].counts[seat.colour.other]]
        )

    @cached_property
    def other(self) -> Evidence:
        return self.history.evidence(self.history.player.other, self.board)

    @property
    def seen(self) -> Side:
        return side_seen(self.own, self.before.mover)

    def _ended(
        self, roll: Roll, after: Position, standing: Standing, cost: float, doubt: float
    ) -> History:
        turn = Turn(self.history.player, roll, self.before, after, standing, self.moved_at)
        # A point on which the opponent has since landed, and the bar, no longer show this turn.
        board, theirs = self.board, self.history.seat(turn.player.other).colour
        if self.overtaken:
            pairs = zip(board.views[:-1], board.covered, strict=False)
            board = board._replace(covered=(*[c or v.counts[theirs] > 0 for v, c in pairs], True))
        history = self.history.with_entry(turn, cost, doubt).anchored(turn.player, board, self.time)
        if after.opponent == self.before.opponent:
            return history
        hit = history.anchors[history.player]._replace(time=self.time)
        return history._replace(anchors=for_player(history.anchors, history.player, hit))

    def legal(self, rolls: Mapping[Roll, float], standing: Standing, room: float) -> list[History]:
        """The likeliest, but none that would cost more than there is `room` for."""
        found: list[tuple[float, float, Roll, Position]] = []
        for roll, cost in rolls.items():
            if cost < room:
                results, sides = results_of(self.before, roll)
                paid = cost + self.own.of_each(sides[:, 0])
                fit = paid + self.other.of_each(sides[:, 1]).clip(max=costs.DISORDER)
                best = fit.argsort(kind="stable")[: _MOST_PLAYS + 1].tolist()
                found += [(float(fit[n]), float(paid[n]), roll, results[n]) for n in best]
        found = sorted((play for play in found if play[1] < room), key=lambda play: play[0])
        histories = []
        for both, own, roll, result in found[:_MOST_PLAYS]:
            if both > found[0][0] + costs.ILLEGAL + costs.NOT_SIGNALLED:
                break
            # Those that are left out, and a reading that fits no play, still speak against it.
            doubt = sum(math.exp(both - worse) for worse, *_ in found[_MOST_PLAYS:])
            if own - rolls[roll] > _PLAIN_FIT and result.mover != self.seen:
                lawless = self.own.without_rules(self.before.mover, moving=True).of(self.seen)
                doubt += _PLAINLY_LEGAL * math.exp(min(own - rolls[roll] - lawless, 20))
            if result.mover[OFF] > self.before.mover[OFF]:  # it may be on a stack instead
                home = zip(self.own.rows[1 : HOME + 1], result.mover[1:], strict=False)
                doubt += sum(
                    math.exp(row[n] - row[n + 1]) for row, n in home if FULL_ROW <= n < CHECKERS
                )
            histories.append(self._ended(roll, result, standing, own, doubt))
        return histories

    def fits_plainly(self, legal: list[History]) -> bool:
        best = legal[0] if legal else None
        if not (best and best.position) or best.cost - self.history.cost > _PLAIN_FIT:
            return False
        return self.overtaken or self.other.of(best.position.mover) < costs.DIFFERS

    def illegal(self, roll: Roll, room: float, legal: list[History]) -> Iterator[History]:
        """What the board shows, and what looks the same, where no play of the roll leads there.

        Their doubts are left for `blame` to weigh.
        """
        before, room = self.before, room - costs.ILLEGAL
        own = self.own.without_rules(before.mover, moving=True)
        alike = own.near(self.seen, min(_LOOKS_ALIKE, room), 3 * _MOST_LOOKALIKES)
        readings = [(_with_hits(before, side), 0.0) for _, side in ((0, self.seen), *alike)]
        # The slip may be with the opponent's checkers alone.
        plays = [h.position.swapped() for h in legal if h.position]
        for due in dict.fromkeys([readings[0][0], *plays]) if not self.overtaken else ():
            if self.other.of(due.opponent) > costs.DIFFERS:
                other = self.other.without_rules(due.opponent, moving=False)
                if (shown := other.likeliest(due.opponent)) != due.opponent:
                    readings.append(
                        (Position(due.mover, shown), other.of(shown) + costs.THEIRS_MOVED)
                    )
        weighed = [
            (cost + own.of(after.mover) + _oddness(before, after, roll), after)
            for after, cost in readings
        ]
        for cost, after in sorted(weighed)[:_MOST_LOOKALIKES]:
            if cost < room and not after.win and after not in legal_results(before, roll):
                history = self._ended(roll, after, Standing.ILLEGAL, costs.ILLEGAL + cost, math.inf)
                if after.opponent != _with_hits(before, after.mover).opponent:
                    history = history.anchored(history.player, self.board, self.time)
                yield history
