"""What the physical cube's place and top face say of doubles, takes and beavers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from companion.referee.judging.decoder import costs
from companion.referee.judging.decoder.history import History
from companion.referee.judging.decoder.moves import unseen_cost, unseen_dance
from companion.referee.judging.decoder.stills import Still, is_offered, row_beside
from companion.rules.cube import redouble, refuse_double
from companion.rules.match import Call, CubeAction, Player, Rules
from companion.rules.position import pips


def with_call(
    history: History, player: Player, call: Call, time: float, cost: float, inferred: bool = False
) -> History:
    action = CubeAction(player, call, history.cube.value_after(call), time, inferred)
    certain = len(history.game.entries) + 1
    return history.with_entry(action, cost, open=False, reopened=None, certain=certain)


def _taken(history: History, still: Still, rules: Rules) -> History:
    """Where the top face is higher than the offer, that was beavered on the way."""
    cube, offer = still.cube_in_view, history.cube.offer
    assert offer is not None
    if cube and (cube.value or 0) > offer.value and (call := redouble(rules, history.cube)):
        return _taken(with_call(history, offer.player.other, call, still.time, 0), still, rules)
    taken = with_call(history, offer.player.other, Call.TAKE, still.time, 0)
    if cube is None:
        return taken.paying(costs.TAKEN_OUT_OF_VIEW)
    assert taken.cube.owner is not None
    if row_beside(cube) == history.side_of_table(taken.cube.owner) and not is_offered(cube):
        return taken
    lay = is_offered(cube)
    return taken.paying(costs.TAKEN_WHERE_IT_LAY if lay else costs.TAKEN_TO_THE_WRONG_SIDE)


def answered(history: History, still: Still, rules: Rules) -> History:
    """Play has gone on, so any double was taken."""
    return _taken(history, still, rules) if history.cube.offer else history


def cube_actions(history: History, still: Still, rules: Rules) -> Iterator[History]:
    """The history as it is, and with each action that may have moved the cube."""
    yield history
    cube = still.cube_in_view
    if not (cube and still.cube_moved) or history.over:
        return
    if history.cube.offer:
        if not is_offered(cube):
            yield _taken(history, still, rules)
        return
    danced, position = unseen_dance(history, still), history.position
    behind = position is not None and pips(position.mover) > pips(position.opponent)
    if danced and behind and unseen_cost(history, still) == costs.UNSEEN_TURN:
        # A turn may have been missed, and a player who is behind and on the bar seldom doubles.
        danced = replace(danced, cost=history.cost - costs.DOUBLE / 2)
    turned = cube.value == history.cube.value * 2
    for doubler in filter(None, (history, danced)):
        if refuse_double(rules, doubler.game, doubler.player):
            continue
        if is_offered(cube):
            yield with_call(doubler, doubler.player, Call.DOUBLE, still.time, costs.DOUBLE)
        elif still.cube_was_away or turned or still.hidden >= costs.TIME_FOR_A_TURN:
            cost = costs.DOUBLE_OVERLOOKED if still.cube_was_away else costs.UNSEEN_DOUBLE
            doubled = with_call(
                doubler, doubler.player, Call.DOUBLE, still.time, cost, inferred=True
            )
            yield _taken(doubled, still, rules)


def cube_as_it_lies(history: History, still: Still) -> tuple[int, Player | None] | None:
    """The value and the owner, for a game that is joined after the cube has been turned."""
    cube = still.cube_in_view
    if history.game.entries or not cube or cube.value == 64 or (row := row_beside(cube)) is None:
        return None
    return cube.value or 2, next(
        player for player in Player if history.side_of_table(player) == row
    )


def cube_misfit(history: History, still: Still) -> float:
    """Paid when the cube is moved. A wrong top face goes on counting, a little, at each throw."""
    cube, state = still.cube_in_view, history.cube
    if cube is None or not (still.cube_moved or still.thrown):
        return 0
    faces = (state.offer.value,) if state.offer else (state.face, state.value)
    wrong_face = costs.CUBE_MISPLACED * (cube.value not in (None, *faces))
    if not still.cube_moved:
        return wrong_face / 4
    if is_offered(cube) != bool(state.offer):
        return wrong_face + costs.OFFER_IGNORED
    due = None if state.owner is None else history.side_of_table(state.owner)
    return wrong_face + costs.CUBE_MISPLACED * (not state.offer and row_beside(cube) != due)
