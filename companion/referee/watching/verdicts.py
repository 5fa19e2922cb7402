"""The verdict on a turn that a press has ended: legal, illegal, or unsure."""

from __future__ import annotations

from dataclasses import replace

from companion.referee.dialogue import events, menu
from companion.referee.following.blame import is_illegal
from companion.referee.following.decoder import Decoder
from companion.referee.following.evidence import visible
from companion.referee.following.facing import as_meant
from companion.referee.following.set_up import misplaced
from companion.referee.match import facts
from companion.referee.match.state import IN_GAME, Phase
from companion.referee.reading import FULL_ROW
from companion.referee.ruling import Ruling
from companion.referee.table import Table
from companion.referee.watching import record
from companion.referee.watching.belief import begin_again, take_note
from companion.rules.faults import find_fault
from companion.rules.match import Ending, Standing, Turn
from companion.rules.plays import legal_results
from companion.rules.position import BAR
from companion.rules.terms import Policy

# Seconds: for the board to lie still before a doubt is taken as one, for a hand to leave, and for
# the players to straighten a point.
_TO_SETTLE, _TO_UNCOVER, _TO_STRAIGHTEN = 1.2, 2.5, 4.0
_LOOK_LASTS = 0.5  # seconds, since the look itself may change a count


def _places_in_record(table: Table, decoder: Decoder) -> list[int]:
    """Those of the entries that the decoder follows, which with button dice are only the turns."""
    given = len(decoder.terms.game.entries)
    entries = enumerate(table.game.entries)
    return [n for n, entry in entries if table.real_dice or n < given or isinstance(entry, Turn)]


def turn_in_play(table: Table, decoder: Decoder) -> Turn | None:
    """As the decoder has it, if it has it as ended."""
    later = decoder.entries[len(_places_in_record(table, decoder)) :]
    return later[0] if later and isinstance(later[0], Turn) else None


def revise_earlier(ruling: Ruling, decoder: Decoder) -> None:
    """With button dice, pictures can change only how the recorded rolls were played."""
    table = ruling.table
    pairs = zip(_places_in_record(table, decoder), decoder.entries, strict=False)
    turns = {n: e for n, e in pairs if e != table.game.entries[n] and isinstance(e, Turn)}
    if any(is_illegal(turn) and turn.after == turn.before for turn in turns.values()):
        return  # the move has been taken back to talk about it
    if turns and table.phase in IN_GAME:
        record.revise(ruling, turns, table.phase is Phase.JUDGING)
        last = ruling.table.game.turns[-1]
        if last.after and last.after.win:
            ruling.end_game(last.player, last.after.win, Ending.BORNE_OFF)


def looked_twice(ruling: Ruling) -> bool:
    """Nobody is accused or prompted until a slower look has had its say. This asks for one."""
    belief = ruling.table.belief
    if belief.looked_at + _LOOK_LASTS < max(belief.scene.board.moved_by):
        ruling.believe(looked_at=belief.scene.time, second_look=True)
    return not ruling.table.belief.second_look


def _played(table: Table, decoder: Decoder, turn: Turn) -> facts.Played:
    if table.real_dice:
        return facts.Played(turn.after, turn.standing, at=turn.time)
    stacked = turn.standing is Standing.UNVERIFIED and not point_to_mend(decoder, turn)
    return facts.Played(turn.after, turn.standing, stacked)


def flag(table: Table, decoder: Decoder, turn: Turn) -> facts.Flagged:
    """For the turn in play, which is illegal."""
    before, after = decoder.positions_of(turn)
    seat, places = decoder.best.seat(turn.player), decoder.scene.board.places
    seen = as_meant(before, after, turn.roll)
    fault = find_fault(before, seen, turn.roll) or find_fault(before, after, turn.roll)
    assert fault is not None
    nearest = min(legal_results(before, turn.roll), key=lambda end: misplaced(places, seat, end))
    stands = _played(table, decoder, turn)
    overruled = replace(stands, after=nearest, standing=Standing.UNVERIFIED)
    return facts.Flagged(fault, seen, stands, overruled)


def point_to_mend(decoder: Decoder, turn: Turn) -> str | None:
    """What the players could do about a doubt. Nothing would uncover a second layer."""
    if turn.before is None or turn.after is None:
        return None
    board, seat = decoder.scene.board, decoder.best.seat(turn.player)
    others = [other.mover for other in decoder.other_results(turn)]
    for point, (place, count) in enumerate(zip(seat.places, turn.after.mover[1:], strict=True), 1):
        view, disputed = board.views[place], any(side[point] != count for side in others)
        seen, blurred = view.counts[seat.colour], view.place.blurred
        if point < BAR and board.covered[place] and (disputed or seen != count):
            return f"Uncover the {point} point"
        if (blurred and disputed) or (seen != count and seen < FULL_ROW and point < BAR):
            return "Check the bar" if point == BAR else f"Straighten the {point} point"
    return None


def judge_turn(ruling: Ruling, decoder: Decoder) -> None:
    table, now, scene = ruling.table, ruling.now, decoder.scene
    dialogue, pressed, turn = table.dialogue, table.phase_began, turn_in_play(table, decoder)
    hurried = dialogue.roll_queued or table.policy is Policy.SILENT
    settled = has_settled(decoder, pressed)
    if not table.camera_working:
        go_on(ruling)
    elif dialogue.prompt and not dialogue.prompt.can_play_on and (turn is None or turn.is_guess):
        if hurried or now - dialogue.prompted_at >= _TO_STRAIGHTEN:
            go_on(ruling)
    elif scene.time < max(pressed, now - _TO_UNCOVER) or scene.board.blind or turn is None:
        if now - pressed < _TO_UNCOVER + scene.lag:
            return
        # Nothing is in the way, yet no play fits. A swept board has a question of its own to come.
        swept_soon = decoder.jumbled_since and not dialogue.asked_if_cleared
        no_better_view = settled and not (any(scene.board.covered) or swept_soon)
        if no_better_view or (dialogue.roll_queued and not scene.board.blind):
            go_on(ruling)
        elif dialogue.prompt is None:
            ruling.decide(events.Prompted("Clear the board", can_play_on=True))
    elif turn.standing in (Standing.LEGAL, Standing.INFERRED):
        go_on(ruling)
    elif turn.standing is Standing.ILLEGAL:
        if looked_twice(ruling):
            _accuse(ruling, decoder, turn)
    elif (settled or not any(scene.board.covered)) and looked_twice(ruling) and settled:
        if not hurried and (asking := point_to_mend(decoder, turn)):
            ruling.decide(events.Prompted(asking))
        else:
            go_on(ruling)


def has_settled(decoder: Decoder, pressed: float) -> bool:
    """The picture is surely newer than the press, and no checker has moved for a moment."""
    scene = decoder.scene
    stirred = min(max(*scene.board.moved_by, *scene.hands_at), pressed + scene.lag + _TO_UNCOVER)
    return scene.time - max(pressed + scene.lag, stirred) >= _TO_SETTLE


def _accuse(ruling: Ruling, decoder: Decoder, turn: Turn) -> None:
    table = ruling.table
    if table.policy is Policy.SILENT:
        go_on(ruling)
    elif turn.after == turn.before and not table.reminded_to_move:
        ruling.decide(facts.NotMoved())
        begin_again(ruling)
    else:
        record.seat_players(ruling)
        ruling.decide(flag(table, decoder, turn))


def go_on(ruling: Ruling) -> None:
    """Record the turn as the decoder has it, or as unseen with no picture since the press."""
    table, decoder = ruling.table, ruling.table.belief.decoder
    assert decoder is not None
    scene = decoder.scene
    seen = scene.time >= table.phase_began and not scene.board.blind
    turn = turn_in_play(table, decoder) if seen else None
    if turn and turn.after:
        record.seat_players(ruling)
    ruling.noted = len(ruling.decided) + 1  # the decoder need hear only of a roll that follows
    ruling.conclude(_played(table, decoder, turn) if turn else facts.Played(None, Standing.UNSEEN))
    take_note(ruling)
    # One turn that went unseen shows later, in where its player's checkers stand.
    if decoder.best.position is None or (not turn and (table.real_dice or not table.position)):
        begin_again(ruling)
    elif turn and turn.before and turn.after and not (table.real_dice or scene.board.covered[-1]):
        on_bar = visible(scene.board.places, decoder.best.seat(turn.player.other))[BAR]
        if turn.after.opponent[BAR] > max(turn.before.opponent[BAR], on_bar):
            ruling.decide(events.Prompted("Put the hit checker on the bar"))


def swept(ruling: Ruling) -> None:
    """With button dice: the board was cleared with no press."""
    table = ruling.table
    results = legal_results(table.position, table.roll) if table.position and table.roll else {}
    if winning := [result for result in results if result.win]:
        ruling.conclude(facts.Played(winning[0], Standing.UNVERIFIED))
    else:
        ruling.decide(menu.cleared_board(table))
