"""The rhythm of real dice: a throw begins the turn, and picking them up ends it.

The dice are read from the picture alone. No face is ever chosen because it fits a move.
"""

from __future__ import annotations

from dataclasses import replace

from companion.referee import facts
from companion.referee.facts import BadPress
from companion.referee.handlers import menu
from companion.referee.judging.throws import (
    OFF_THE_BOARD,
    Throw,
    distance,
    newly_thrown,
    on_surface,
    throw_of,
)
from companion.referee.judging.verdict import Doubt, Verdict, judge
from companion.referee.reading import Colour, Die, Reading, Seating
from companion.referee.ruling import Ruling
from companion.referee.table import Phase, Table
from companion.rules.match import Player, Standing

_NUDGE = 1.5  # points' widths: two dice that both move further than this have been thrown
_SECOND_DIE_WITHIN = 1.5  # seconds


def _right_half(seating: Seating) -> int:
    """A player sits on the side of their home board."""
    return int(seating.place(1) >= 12)


def _throw(table: Table, dice: list[Die]) -> Throw | None:
    rules, seating = table.real_dice, table.movers_seating
    assert rules is not None
    # A closed-out player may or may not bother to roll, so the thrower is not known.
    anywhere = rules.either_half or table.closed_out or table.phase is Phase.OPENING
    half = None if anywhere or seating is None else _right_half(seating)
    return throw_of(dice, half, rules.dice_on_checkers)


def watch_dice(ruling: Ruling, reading: Reading) -> bool:
    """True if the dice account for this picture, and the checkers need no thought."""
    table = ruling.table
    new = newly_thrown(reading.dice, table.lying)
    if table.phase in (Phase.OPENING, Phase.TO_ROLL):
        return _await_throw(ruling, reading, new)
    if table.phase is Phase.ROLLED:
        _during_move(ruling, reading, new)
    elif table.phase is Phase.JUDGING and _has_thrown(table, new) and not table.roll_queued:
        ruling.decide(facts.RollQueued())
    elif table.phase is Phase.FLAGGED:
        _while_flagged(ruling, reading, new)
    return table.phase is not ruling.table.phase


def _has_thrown(table: Table, new: list[Die]) -> bool:
    return sum(die.certain for die in on_surface(new)) >= 2


def _await_throw(ruling: Ruling, reading: Reading, new: list[Die]) -> bool:
    table = ruling.table
    gone = newly_thrown(table.lying, reading.dice)
    if table.cocked and len(gone) == 1 == len(new):
        return True  # one die of a cocked throw was put straight, but both must be thrown again
    # Thrown afresh, one die may land just as one of the last two lay.
    throw = _throw(table, list(reading.dice) if len(new) == 1 == len(gone) else new)
    since, lone = table.memory.lone_die_since, throw and throw.cocked == OFF_THE_BOARD
    since = (ruling.now if since is None else since) if lone else None
    if since != table.memory.lone_die_since:
        ruling.remember(replace(table.memory, lone_die_since=since))
    if throw is None:
        if gone:
            ruling.decide(facts.DiceSeen(tuple(die for die in table.lying if die not in gone)))
        return False
    # At the opening each player throws one die, in their own time.
    if since is not None and (
        table.phase is Phase.OPENING or ruling.now - since < _SECOND_DIE_WITHIN
    ):
        return False
    ruling.decide(facts.DiceSeen(reading.dice))
    if throw.cocked:
        ruling.decide(facts.Cocked(throw.cocked))
    elif not throw.readable:
        ruling.decide(menu.which_roll(throw.dice))
    else:
        first, second = sorted(throw.dice, key=lambda die: die.half != _half_of_a(table))
        ruling.accept_roll(first.face, second.face)
    return True


def _half_of_a(table: Table) -> int:
    return _right_half(Seating(table.light_home_corner or 0, Colour.LIGHT))


def _move_state(table: Table, reading: Reading) -> Verdict | Doubt | None:
    """LEGAL, ILLEGAL or NOT_MOVED, where the picture says so. At the opening either may move."""
    position, roll, corner = table.position, table.roll, table.light_home_corner
    if position is None or roll is None or corner is None:
        return None
    seatings = [Seating(corner, colour) for colour in Colour]
    if table.game.entries and table.movers_seating:
        seatings = [table.movers_seating]
    judged = [judge(position, roll, reading, seating, table.doubtful) for seating in seatings]
    best = min(
        judged, key=lambda judgement: (judgement.doubt is not Doubt.NOT_MOVED, judgement.misfit)
    )
    return best.doubt or best.verdict


def _skip_closed_out(ruling: Ruling, reading: Reading) -> None:
    """The throw was taken for the closed-out player's; the move shows that it was the other's."""
    table = ruling.table
    if table.closed_out and table.position and table.roll and (seating := table.movers_seating):
        theirs = judge(table.position.swapped(), table.roll, reading, seating.swapped())
        if theirs.seen.mover != table.position.opponent:
            ruling.decide(
                facts.Played(
                    table.position, Standing.LEGAL, doubtful=tuple(sorted(table.doubtful))
                ),
                facts.Rolled(table.roll.high, table.roll.low),
            )


def _during_move(ruling: Ruling, reading: Reading, new: list[Die]) -> None:
    table = ruling.table
    was, now = (on_surface(d for d in dice if d.certain) for dice in (table.lying, reading.dice))
    if len(now) > 2 and _has_thrown(table, new):
        ruling.decide(facts.DiceSeen(reading.dice))
        ruling.bad_press(BadPress.TOO_EARLY, "Premature roll: throw again")
        return
    glimpsed = [die for die in on_surface(reading.dice) if distance(die, was) < 0.5]
    picked_up = bool(was) and not now and not glimpsed
    same_faces = sorted(die.face for die in now) == sorted(die.face for die in was)
    far = all(distance(die, was) > (_NUDGE if same_faces else 0.25) for die in now)
    thrown_again = bool(was) and len(now) == 2 and len(on_surface(new)) >= 2 and far
    if not (picked_up or thrown_again):
        if new and len(now) >= len(was):
            ruling.decide(facts.DiceSeen(reading.dice))  # a nudge
        return
    _skip_closed_out(ruling, reading)
    state = _move_state(ruling.table, reading)
    unfinished = state is Doubt.NOT_MOVED or (same_faces and state is Verdict.ILLEGAL)
    if thrown_again and (unfinished or table.clock):
        ruling.decide(facts.DiceSeen(reading.dice))
        if not same_faces:
            ruling.bad_press(BadPress.TOO_EARLY, "Premature roll: throw again")
    elif state is Doubt.NOT_MOVED:
        if table.prompt is None:
            ruling.decide(facts.Prompted("Move not made yet"))
    elif not table.clock:  # with a clock, the press ends the turn
        ruling.decide(facts.DiceSeen(reading.dice if picked_up else ()), facts.TurnEnded())


def _while_flagged(ruling: Ruling, reading: Reading, new: list[Die]) -> None:
    table = ruling.table
    assert table.flag is not None and table.start is not None
    if _move_state(table, reading) in (Verdict.LEGAL, Doubt.STACK):
        ruling.decide(facts.TurnEnded())
    elif _has_thrown(table, new) and table.start.policy is facts.Policy.OPPONENT:
        ruling.conclude(table.flag.stands)
    elif _has_thrown(table, new):
        ruling.decide(facts.DiceSeen(reading.dice))
        ruling.bad_press(BadPress.TOO_EARLY, f"{table.name(table.player)}'s move is illegal")


def overrule_cocked(ruling: Ruling, player: Player) -> None:
    if ruling.both_agree(player):
        dice = sorted(ruling.table.lying, key=lambda die: die not in on_surface([die]))[:2]
        ruling.decide(menu.which_roll(dice))
