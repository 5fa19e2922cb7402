"""With real dice: how much of the decoder's best history is ready for the record."""

from __future__ import annotations

from companion.referee.dialogue import menu
from companion.referee.following.decoder import Decoder
from companion.referee.match import facts
from companion.referee.match.state import Phase
from companion.referee.ruling import Ruling
from companion.referee.table import Table
from companion.referee.watching import objections, record, verdicts
from companion.rules.match import Standing, Turn
from companion.rules.plays import legal_results
from companion.rules.terms import Policy

_CONFIRMED_BY = 2  # legal turns that must follow before a game is joined in its middle
_AS_LIKELY = 2.0  # a cost; rolls this near the best that fit the move too are worth a question


def catch_up(ruling: Ruling, decoder: Decoder) -> None:
    table, entries = ruling.table, decoder.entries
    last = entries[-_CONFIRMED_BY:]
    legal = sum(isinstance(e, Turn) and e.standing is Standing.LEGAL for e in last)
    if (table.phase is Phase.SET_UP and legal < _CONFIRMED_BY) or decoder.terms.game.result:
        return
    thrown, ahead = decoder.throw is not None, len(entries) > len(table.game.entries)
    if table.phase is Phase.JUDGING and not (thrown and ahead):
        return  # a press has ended the turn, so it gets a verdict
    if decoder.best.won or (decoder.cleared and entries):
        record.end_game(ruling, decoder)
    elif turn := _just_ended(table, decoder):
        _end_turn(ruling, decoder, turn)
    elif not (table.flag and thrown and len(entries) == len(table.game.entries)):
        _show_roll(ruling, decoder)  # but a flag stays up while its move is being put right
        objections.raise_any(ruling, decoder)


def _just_ended(table: Table, decoder: Decoder) -> Turn | None:
    """The last turn, if nobody has thrown since, and the record lacks it in more than its doubt."""
    entries = decoder.entries
    turn = entries[-1] if len(entries) > len(decoder.terms.game.entries) else None
    if not (isinstance(turn, Turn) and decoder.just_played):
        return None
    kept = dict(enumerate(table.game.entries)).get(len(entries) - 1)
    same = isinstance(kept, Turn) and (kept.player, kept.after) == (turn.player, turn.after)
    return None if kept == turn or (same and turn.standing is not Standing.ILLEGAL) else turn


def _show_roll(ruling: Ruling, decoder: Decoder) -> None:
    """A face that was not read is never shown as a guess."""
    best, throw = decoder.best, decoder.throw
    roll = next(iter(decoder.steps.rolls(best, throw)), None) if throw else None
    record.write(ruling, decoder.entries, (best.player, roll) if roll else None)
    read = tuple(d.face for d in throw.dice if d.sure) if throw and not throw.sure else None
    if roll and ruling.table.faces_read != read:
        ruling.decide(facts.FacesRead(read))


def _end_turn(ruling: Ruling, decoder: Decoder, turn: Turn) -> None:
    table = ruling.table
    on_clock = table.clock and table.phase is Phase.ROLLED  # until the press or the next throw
    to_flag = turn.standing is Standing.ILLEGAL and table.policy is not Policy.SILENT
    may_be_flagged = (
        turn.standing is Standing.UNSEEN and turn.before and decoder.best.doubts[-1] < 1
    )
    ended = decoder.best.anchors[turn.player].time
    unsettled = turn.standing in (
        Standing.UNVERIFIED,
        Standing.UNSEEN,
    ) and not verdicts.has_settled(decoder, ended)
    if on_clock or to_flag or may_be_flagged or unsettled:
        record.write(ruling, decoder.entries[:-1], (turn.player, turn.roll))
        flag = verdicts.flag(ruling.table, decoder, turn) if to_flag and not on_clock else None
        if flag and not (table.flag and table.flag.seen == flag.seen):
            ruling.decide(flag)
        return
    record.write(ruling, decoder.entries, None)
    if len(decoder.entries) > len(table.game.entries) and not table.clock:  # a question stops it
        _ask_about_roll(ruling, decoder, turn)


def _ask_about_roll(ruling: Ruling, decoder: Decoder, turn: Turn) -> None:
    """Only where a face could not be read, and the move has not settled it."""
    made, before = decoder.scene.throws.made, turn.before
    rolls = made[-1].rolls if made and turn.standing is Standing.INFERRED else {}
    if before and turn.after != before and turn.roll in rolls:
        near = (roll for roll, cost in rolls.items() if cost < rolls[turn.roll] + _AS_LIKELY)
        fitting = [roll for roll in near if turn.after in legal_results(before, roll)]
        if len(fitting) > 1:
            ruling.decide(menu.which_roll_was_it(fitting))
