"""Saying, once, why a throw of real dice does not count, or why the cube's move does not."""

from __future__ import annotations

from companion.referee.dialogue import events
from companion.referee.following.cube_track import is_offered
from companion.referee.following.decoder import Decoder
from companion.referee.following.throws import NoRoll, Throw
from companion.referee.match import facts
from companion.referee.ruling import Ruling
from companion.rules.cube import refuse_double
from companion.rules.match import CubeAction

# Seconds: for a second die to come, for the looks at a die to agree, and for a move to be begun.
_SECOND_DIE_WITHIN, _LIE_SURE_AFTER, _REMINDER_AFTER = 1.5, 0.25, 2.0


def raise_any(ruling: Ruling, decoder: Decoder) -> None:
    scene, best, belief = decoder.scene, decoder.best, ruling.table.belief
    for throw in scene.throws.made[-1:]:
        if throw is decoder.throw and throw.ended and ruling.table.dialogue.prompt is None:
            unmoved = scene.board.moved_by[best.seat(best.player).colour] < throw.time
            if unmoved and scene.time - throw.ended >= _REMINDER_AFTER:
                ruling.decide(events.NOT_MOVED)
        due = throw.time + (_SECOND_DIE_WITHIN if throw.lone else _LIE_SURE_AFTER) <= scene.time
        if due and throw.time > belief.throw_refused and _object_to_throw(ruling, decoder, throw):
            ruling.believe(throw_refused=throw.time)
    if best.entries and scene.cube.moved_at == scene.time:
        _object_to_cube(ruling, decoder)


def _object_to_throw(ruling: Ruling, decoder: Decoder, throw: Throw) -> bool:
    """Returns whether anything was said against it."""
    best = decoder.best
    if in_play := decoder.throw:
        waiting = best.throws_used < len(decoder.scene.throws.made) and not throw.lone
        if early := waiting and in_play.ended is None and bool(in_play.dice):
            ruling.bad_press(events.BadPress.TOO_EARLY, "Premature roll: throw again")
        return early
    reason = dict(best.unplayed[-1:]).get(throw.time)
    if reason is None or reason is NoRoll.THROWN_AGAIN:
        return False
    if reason is NoRoll.TIE:
        ruling.accept_roll(throw.dice[0].face, throw.dice[0].face)  # which may double the stake
    elif throw.ended is None or not throw.lone:
        ruling.decide(facts.Cocked(reason))
    return True


def _object_to_cube(ruling: Ruling, decoder: Decoder) -> None:
    best, cube = decoder.best, decoder.scene.cube.last
    assert cube is not None
    if is_offered(cube) and not isinstance(best.entries[-1], CubeAction):
        refusal = refuse_double(decoder.terms.rules, best.game(decoder.terms), best.player)
        otherwise = "Not after rolling" if decoder.throw else "Turn the cube over"
        ruling.refuse(refusal or otherwise, "NO DOUBLE")
    elif cube.value not in (None, best.cube.face, best.cube.value) and not best.cube.offer:
        ruling.refuse(f"It shows {cube.value}, and is worth {best.cube.value}", "CUBE")
