"""When a turn seems to be over, and how unlikely it then is to go on."""

from __future__ import annotations

import math
from typing import NamedTuple

from companion.referee.following import costs
from companion.referee.following.cube_track import is_offered
from companion.referee.following.history import History
from companion.referee.following.plays import side_seen
from companion.referee.following.scene import Scene
from companion.referee.reading import BAR_PLACE
from companion.rules.faults import is_unfinished
from companion.rules.position import HOME, OFF

# Seconds: for a move to be finished once the opponent has gone on; for a pause between lifting the
# dice and moving the last checker; and for a hand that moves nothing to count as resting.
TO_FINISH, _PAUSE, _HAND_LINGERS = 2.0, 1.25, 2.5
_HAND_LEAVES = 1.2  # seconds after a press


class Signs(NamedTuple):
    """When the turn's dice were lifted or its player pressed, and when the opponent went on."""

    ended: float | None
    followed: float | None

    @classmethod
    def of(cls, history: History, scene: Scene) -> Signs:
        made, throw = scene.throws.made, scene.throw(history.throw)
        followed = next((t.time for t in made[history.throws_used :] if not t.lone), None)
        if throw is None:
            return cls(None, followed)
        if scene.cube.last and scene.cube.moved_at > throw.time and is_offered(scene.cube.last):
            followed = min(followed or math.inf, scene.cube.moved_at)
        if throw.pressed:
            return cls(throw.ended, followed)
        # The dice may have been pushed about, and each spot counts as a throw.
        times = [t.ended or math.inf for t in made[history.throw : history.throws_used] if t.dice]
        return cls(max(times) if times and max(times) < math.inf else None, followed)

    @property
    def first(self) -> float | None:
        return self.ended or self.followed


class Wait(NamedTuple):
    """A `cost`, which grows at a `rate` for each second that nothing moves, up to the `most`."""

    cost: float = 0
    rate: float = 0
    since: float = 0
    most: float = 0
    row: int | None = None  # over which the player's hand comes; after a press, any cover may be it
    latest: float = math.inf  # it grows from then on, whatever moves
    grace: float = 0  # seconds that are free, for a move that is unfinished

    def at(self, scene: Scene) -> float:
        anywhere = scene.time if any(scene.board.covered) else max(scene.hands_at)
        hand = min(
            anywhere if self.row is None else scene.hands_at[self.row], self.since + _HAND_LINGERS
        )
        seconds = scene.time - min(max(self.since, hand) + self.grace, self.latest)
        hidden = self.grace and scene.board.covered_between(self.since, self.since + _HAND_LINGERS)
        most = costs.WAIT_UNDER_COVER if hidden else self.most
        return self.cost + min(self.rate * seconds, most) if seconds > 0 else self.cost


def wait_for(history: History, scene: Scene) -> Wait:
    """For a history in which the turn is still being played."""
    throw, player, signs = scene.throw(history.throw), history.player, Signs.of(history, scene)
    board, row = scene.board, history.side_of_table(player)
    moved = board.moved_by[history.seat(player).colour]
    if signs.first is None:
        return Wait() if throw else Wait(0, costs.EACH_SECOND_UNSEEN, moved, costs.DIFFERS, row)
    since = max(signs.first, moved if signs.followed else max(board.moved_by))
    rate, grace = costs.EACH_SECOND, 0.0
    latest = (signs.followed or math.inf) + scene.lag + TO_FINISH
    if throw and throw.pressed:
        rate, since = costs.EACH_SECOND_PRESSED, max(since, signs.first + scene.lag)
        return Wait(
            costs.CHANGED_LATE, rate, since, costs.LONGEST_WAIT, latest=since + _HAND_LEAVES
        )
    if throw and history.position:
        seen = side_seen(history.evidence(player, board.as_of(signs.first)), history.position.mover)
        blot_left = any(all(view.counts) for view in board.views[:BAR_PLACE])
        in_hand = seen[OFF] > history.position.mover[OFF] and any(
            history.position.mover[HOME + 1 :]
        )
        if blot_left or in_hand or is_unfinished(history.position, seen, next(iter(throw.rolls))):
            if signs.ended is None:
                return Wait(costs.CHANGED_LATE)  # the opponent has thrown too soon
            grace = _PAUSE
        elif signs.ended and signs.followed:
            rate = costs.EACH_SECOND_PRESSED
    return Wait(costs.CHANGED_LATE, rate, since, costs.LONGEST_WAIT, row, latest, grace)
