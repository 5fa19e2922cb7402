"""Deciding the facts that bring the table into line with the decoder's best history."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from companion.referee.dialogue import events, menu
from companion.referee.dialogue.events import BadPress
from companion.referee.judging.decoder.beam import Decoder
from companion.referee.judging.decoder.endings import ended
from companion.referee.judging.decoder.history import History
from companion.referee.judging.decoder.steps import PREMATURE, THROWN_AGAIN
from companion.referee.judging.decoder.stills import SeenThrow, Still, is_offered
from companion.referee.match import facts
from companion.referee.match.state import DICE_ON_TABLE, Phase
from companion.referee.ruling import Ruling
from companion.referee.table import Table
from companion.rules.cube import refuse_double
from companion.rules.faults import find_fault
from companion.rules.match import CubeAction, Entry, Placement, Player, Standing, Turn
from companion.rules.plays import legal_results
from companion.rules.position import Roll
from companion.rules.terms import Policy

_SECOND_DIE_WITHIN = 1.5  # seconds
_CONFIRMED_BY = 2  # legal turns that must follow before a game is joined in its middle
_AS_LIKELY = 2.0  # log odds; rolls this near the best that fit the move too are worth a question


class LookWanted(NamedTuple):
    """Another reading, though nothing moves: at a later time, or a more careful one now."""

    look_at: float | None = None
    second_look: bool = False


def summary(table: Table) -> object:
    """If this changes other than by the decoder's doing, the decoder is out of date."""
    stage = table.phase if table.phase not in DICE_ON_TABLE else None
    return len(table.match.games), table.game, table.player, table.roll, table.seating, stage


def catch_up(ruling: Ruling, decoder: Decoder, confirmed: bool) -> LookWanted:
    """An accusation waits until it has been `confirmed` by a second look."""
    table, best, still = ruling.table, decoder.best, decoder.still
    if best.won:
        best = ended(best, decoder.terms.rules, still.time, decoder.given)
    recent = best.game.turns[-_CONFIRMED_BY:]
    followed = sum(turn.standing is Standing.LEGAL for turn in recent) == _CONFIRMED_BY
    if table.phase is Phase.SET_UP and not followed:
        return LookWanted()
    accusing = (
        best.ends_illegally
        and not best.open
        and best.game.entries[-1] not in table.game.entries[-1:]
    )
    if accusing and not (confirmed or table.flag):
        return LookWanted(second_look=True)
    assert table.start is not None
    # With a clock, the mover's time runs until the press or the next throw.
    on_clock = table.clock and table.phase is Phase.ROLLED and not (still.pressed or best.over)
    unrecorded = len(best.game.entries) > len(table.game.entries) and not best.throw
    flagged = (
        accusing
        and not (best.throw or best.over or on_clock or _thrown_since(best))
        and table.start.policy is not Policy.SILENT
    )
    held = best.open or flagged or (on_clock and unrecorded)
    if still.thrown and table.lying != still.dice_known:
        ruling.decide(facts.DiceSeen(still.dice_known))
    _record(ruling, best.reopened if held and best.reopened else best, best)
    if flagged and best.reopened:
        _flag(ruling, best)
    elif ruling.table.phase in (Phase.JUDGING, Phase.FLAGGED) and not best.ends_illegally:
        ruling.decide(facts.NotMoved())
    elif (
        best.throw and best.throw.dice and not still.lying and ruling.table.dialogue.prompt is None
    ):
        ruling.decide(events.Prompted("Move not made yet"))
    # A question would stop the clock, and the review can settle it just as well.
    if len(ruling.table.game.entries) > len(table.game.entries) and not (best.throw or table.clock):
        _ask_about_roll(ruling, best)
    if table.following and table.following.decoder is decoder:  # this still has been announced
        still = replace(still, thrown=False, cube_moved=False)
    # Two dice that touch can show as one, which only the slower look makes sure of.
    lone = still.thrown and still.throw and sum(die.certain for die in still.throw.dice) < 2
    return _announce(ruling, best, still)._replace(second_look=bool(lone) and not confirmed)


def _thrown_since(history: History) -> bool:
    """Whether the opponent has thrown after the last move, though the dice were cocked."""
    at, reason = history.unplayed[-1] if history.unplayed else (0, PREMATURE)
    return reason != PREMATURE and at >= (history.game.turns[-1].time or 0)


def _record(ruling: Ruling, shown: History, best: History) -> None:
    table, wanted, result = ruling.table, shown.game.entries, shown.game.result
    have = table.game.entries
    same = next(
        (n for n, (a, b) in enumerate(zip(have, wanted, strict=False)) if a != b), len(wanted)
    )
    following = wanted[len(have)] if len(wanted) > len(have) else None
    rolled = isinstance(following, Turn) or (following is None and shown.throw is not None)
    undone = table.game.result not in (None, result) or (table.roll is not None and not rolled)
    if (wanted or shown.throw) and table.seating != shown.seating:
        ruling.decide(facts.Seated(shown.seating))
    if same < len(have) or undone:
        same = min(same, len(have))
        ruling.decide(facts.GameRewritten(same, wanted[same : len(have)]))
    for entry in wanted[len(ruling.table.game.entries) :]:
        _add(ruling, entry, shown if entry is wanted[-1] else None)
    if shown.throw:
        turn = best.game.entries[-1] if best is not shown else None
        _show_throw(ruling, shown, shown.throw, turn.roll if isinstance(turn, Turn) else None)
    if result and ruling.table.game.result is None:
        ruling.decide(facts.GameEnded(result))


def _show_throw(ruling: Ruling, history: History, throw: SeenThrow, played: Roll | None) -> None:
    """A face that could not be read is shown blank, and never as a guess."""
    possible = list(throw.rolls_for(history.opening))
    roll, read = played or possible[0], tuple(face.number for face in throw.faces if face.sure)
    _set_roll(ruling, history.player, roll)
    if ruling.table.faces_read != (None if throw.sure else read):
        ruling.decide(facts.FacesRead(None if throw.sure else read))


def _set_roll(ruling: Ruling, player: Player, roll: Roll) -> None:
    table = ruling.table
    if table.phase is Phase.OPENING:
        ruling.accept_roll(*((roll.low, roll.high) if player else (roll.high, roll.low)))
        return
    if table.player is not player:
        ruling.decide(facts.Starts(player))
    if table.roll != roll:
        ruling.accept_roll(roll.high, roll.low)


def _add(ruling: Ruling, entry: Entry, history: History | None) -> None:
    if isinstance(entry, CubeAction):
        ruling.decide(facts.CubeTurned(entry.player, entry.call, entry.value, entry.inferred))
    elif isinstance(entry, Placement):
        ruling.decide(facts.Starts(entry.player), facts.Placed(entry.position, (), entry.cube))
    else:
        _set_roll(ruling, entry.player, entry.roll)
        if entry.standing is Standing.UNPLAYED:
            return
        told = ruling.table.flag is not None and ruling.table.flag.seen == entry.after
        doubtful = tuple(sorted(history.doubtful)) if history else ()
        if ruling.table.phase is Phase.ROLLED:
            ruling.decide(facts.TurnEnded())
        ruling.decide(facts.Played(entry.after, entry.standing, (), doubtful, at=entry.time))
        start, before, after = ruling.table.start, entry.before, entry.after
        silent = told or start is None or start.policy is Policy.SILENT
        if entry.standing is Standing.ILLEGAL and before and after and not silent:
            fault = find_fault(before, after, entry.roll)
            ruling.refuse(f"It stands: {fault.message if fault else ''}", "ILLEGAL")


def _flag(ruling: Ruling, best: History) -> None:
    table, turn, judgement = ruling.table, best.game.entries[-1], best.judgement
    assert isinstance(turn, Turn) and turn.before and turn.after and judgement
    fault = find_fault(turn.before, turn.after, turn.roll)
    if fault and (table.flag is None or table.flag.seen != turn.after):
        stands = facts.Played(turn.after, Standing.ILLEGAL, at=turn.time)
        overruled = facts.Played(judgement.result, Standing.UNVERIFIED, at=turn.time)
        ruling.decide(facts.Flagged(fault, turn.after, stands, overruled))


def _ask_about_roll(ruling: Ruling, best: History) -> None:
    """Only where a face could not be read, and the move has not settled it."""
    throw, turn = best.last_throw, best.game.entries[-1]
    if (
        not (throw and isinstance(turn, Turn) and turn.before)
        or turn.after == turn.before
        or best.over
    ):
        return
    rolls = throw.rolls()
    near = [roll for roll, cost in rolls.items() if cost < rolls[turn.roll] + _AS_LIKELY]
    fitting = [roll for roll in near if turn.after in legal_results(turn.before, roll)]
    if len(fitting) > 1:
        ruling.decide(menu.which_roll_was_it(fitting))


def _announce(ruling: Ruling, best: History, still: Still) -> LookWanted:
    """Say why a throw does not count, or why the cube's move does not."""
    table, throw = ruling.table, still.throw
    at, reason = best.unplayed[-1] if best.unplayed else (None, "")
    if throw and still.lying and throw.at == at and reason not in (THROWN_AGAIN, PREMATURE):
        if len(throw.dice) < 2 and ruling.now < throw.at + _SECOND_DIE_WITHIN:
            return LookWanted(look_at=throw.at + _SECOND_DIE_WITHIN)
        if (
            table.roll is None
            and (still.thrown or table.cocked is None)
            and table.phase is not Phase.GAME_OVER
        ):
            ruling.decide(facts.Cocked(reason))
    elif throw and still.thrown and throw.at == at and reason == PREMATURE:
        ruling.bad_press(BadPress.TOO_EARLY, PREMATURE)
    elif throw and still.thrown and table.phase is Phase.OPENING and at != throw.at:
        first, second = (face.number for face in throw.faces)
        if throw.sure and first == second:
            ruling.accept_roll(first, second)  # a tie, which may double the stake
    cube, last = still.cube_in_view, best.game.entries[-1] if best.game.entries else None
    if cube and still.cube_moved and last and not best.over:
        if is_offered(cube) and not isinstance(last, CubeAction):
            refusal = refuse_double(table.match.rules, best.game, best.player)
            ruling.refuse(
                refusal or ("Not after rolling" if best.throw else "Turn the cube over"),
                "NO DOUBLE",
            )
        elif cube.value not in (None, best.cube.face, best.cube.value) and not best.cube.offer:
            ruling.refuse(f"It shows {cube.value}, and is worth {best.cube.value}", "CUBE")
    return LookWanted()
