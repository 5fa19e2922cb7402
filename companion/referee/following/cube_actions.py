"""What the cube's moves may have meant."""

from __future__ import annotations

from collections.abc import Iterator

from companion.referee.following import costs
from companion.referee.following.cube_track import is_offered
from companion.referee.following.history import GameTerms, History
from companion.referee.following.scene import Scene
from companion.referee.reading import CubeSeen
from companion.rules.cube import redouble, refuse_double
from companion.rules.match import Call, CubeAction, Player

_TO_ONE_SIDE = 1.8  # from the middle line, in twelfths of the board's height


def _row_beside(cube: CubeSeen) -> int | None:
    """0 on the top row's side, 1 on the bottom row's, and None in the middle."""
    return int(cube.y > 6) if abs(cube.y - 6) > _TO_ONE_SIDE else None


def with_call(
    history: History,
    player: Player,
    call: Call,
    time: float,
    cost: float = 0,
    inferred: bool = False,
) -> History:
    action = CubeAction(player, call, history.cube.value_after(call), time, inferred)
    return history.with_entry(action, cost)


def answered(history: History, scene: Scene, terms: GameTerms) -> History:
    """With any double taken. Where the top face is higher than the offer, it was beavered."""
    cube, offer = scene.cube.last if scene.cube.in_view else None, history.cube.offer
    if offer is None or terms.dice is None:
        return history
    if cube and (cube.value or 0) > offer.value and (call := redouble(terms.rules, history.cube)):
        return answered(with_call(history, offer.player.other, call, scene.time), scene, terms)
    taken = with_call(history, offer.player.other, Call.TAKE, scene.time)
    assert taken.cube.owner is not None
    if cube is None or is_offered(cube):
        return taken.paying(costs.TAKEN_WHERE_IT_LAY if cube else costs.TAKEN_OUT_OF_VIEW)
    astray = _row_beside(cube) != history.side_of_table(taken.cube.owner)
    return taken.paying(costs.TAKEN_TO_THE_WRONG_SIDE * astray)


def cube_actions(history: History, scene: Scene, terms: GameTerms) -> Iterator[History]:
    """With each action that may have just moved the cube, before the player has thrown."""
    assert scene.cube.last is not None
    offered, player = is_offered(scene.cube.last), history.player
    if history.cube.offer:
        if not offered:
            yield answered(history, scene, terms)
    elif (offered or scene.cube.was_away) and not refuse_double(
        terms.rules, history.game(terms), player
    ):
        cost = costs.DOUBLE if offered else costs.UNSEEN_DOUBLE
        cost += costs.DOUBLE_WHEN_CLOSED_OUT * bool(
            history.position and history.position.closed_out
        )
        doubled = with_call(history, player, Call.DOUBLE, scene.time, cost, inferred=not offered)
        yield doubled if offered else answered(doubled, scene, terms)


def cube_misfit(history: History, cube: CubeSeen | None) -> float:
    """Paid when the cube has just been moved."""
    assert cube is not None
    state = history.cube
    faces = (state.offer.value,) if state.offer else (state.face, state.value)
    wrong_face = costs.CUBE_MISPLACED * (cube.value not in (None, *faces))
    if is_offered(cube) != bool(state.offer):
        return wrong_face + costs.OFFER_IGNORED
    due = None if state.owner is None else history.side_of_table(state.owner)
    return wrong_face + costs.CUBE_MISPLACED * (not state.offer and _row_beside(cube) != due)


def cube_as_it_lies(history: History, cube: CubeSeen | None) -> tuple[int, Player | None] | None:
    """The value and the owner, for a game that is joined after the cube has been turned."""
    if history.entries or not cube or cube.value in (1, 64) or (row := _row_beside(cube)) is None:
        return None
    return cube.value or 2, next(p for p in Player if history.side_of_table(p) == row)
