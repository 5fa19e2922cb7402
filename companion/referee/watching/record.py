"""Deciding the facts that give the game the entries of the decoder's best history."""

from __future__ import annotations

from collections.abc import Sequence

from companion.referee.following.decoder import Decoder
from companion.referee.match import facts
from companion.referee.match.state import Phase
from companion.referee.ruling import Ruling
from companion.rules.faults import find_fault
from companion.rules.match import CubeAction, Entry, Placement, Player, Standing, Turn
from companion.rules.position import Roll
from companion.rules.terms import Policy


def seat_players(ruling: Ruling) -> None:
    decoder = ruling.table.belief.decoder
    if decoder and (seating := decoder.seating) and seating != ruling.table.seating:
        ruling.decide(facts.Seated(seating))


def revise(ruling: Ruling, turns: dict[int, Turn], turn_ends: bool) -> None:
    """Later pictures have settled the turns at these places in the record.

    Doubts come and go while checkers are being moved, so a new one waits until the `turn_ends`.
    """
    if not turn_ends and all(turn.is_guess for turn in turns.values()):
        return
    for index, turn in turns.items():
        was = ruling.table.game.entries[index]
        seat_players(ruling)
        ruling.decide(facts.TurnRevised(index, turn))
        if isinstance(was, Turn) and was.standing is not Standing.ILLEGAL:
            _say_if_it_stands(ruling, turn)


def end_game(ruling: Ruling, decoder: Decoder) -> None:
    entries, result = decoder.ending()
    if (entries, result) != (ruling.table.game.entries, ruling.table.game.result):
        write(ruling, entries, None, ends=True)
        ruling.decide(facts.GameEnded(result))


def write(
    ruling: Ruling, entries: Sequence[Entry], due: tuple[Player, Roll] | None, ends: bool = False
) -> None:
    """Make those the game's entries. Then a roll is `due` to be played, or the game `ends`."""
    table, have = ruling.table, ruling.table.game.entries
    new = entries[len(have) :]
    changed = {
        n: now for n, (was, now) in enumerate(zip(have, entries, strict=False)) if was != now
    }
    turns = {n: e for n, e in changed.items() if isinstance(e, Turn) and _same_turn(have[n], e)}
    roll_stays = isinstance(new[0], Turn) if new else due is not None
    if new or due:
        seat_players(ruling)
    taken_back = len(entries) < len(have) or table.game.result or (table.roll and not roll_stays)
    if taken_back or turns != changed:
        same = min(*changed, len(have), len(entries))
        ruling.decide(facts.GameRewritten(same, tuple(entries[same : len(have)])))
    else:
        revise(ruling, turns, bool(new) or ends)
    for entry in entries[len(ruling.table.game.entries) :]:
        _add(ruling, entry)
    if due:
        _set_roll(ruling, *due)


def _same_turn(was: Entry, now: Turn) -> bool:
    played = isinstance(was, Turn) and Standing.UNPLAYED not in (was.standing, now.standing)
    return played and was.player is now.player


def _add(ruling: Ruling, entry: Entry) -> None:
    if isinstance(entry, CubeAction):
        ruling.decide(facts.CubeTurned(entry.player, entry.call, entry.value, entry.inferred))
    elif isinstance(entry, Placement):
        ruling.decide(facts.Starts(entry.player), facts.Placed(entry.position, entry.cube))
    else:
        _set_roll(ruling, entry.player, entry.roll)
        if entry.standing is not Standing.UNPLAYED:
            flagged = ruling.table.flag is not None
            if ruling.table.phase is Phase.ROLLED:
                ruling.decide(facts.TurnEnded())
            ruling.decide(facts.Played(entry.after, entry.standing, at=entry.time))
            if not flagged:
                _say_if_it_stands(ruling, entry)


def _set_roll(ruling: Ruling, player: Player, roll: Roll) -> None:
    table = ruling.table
    if table.phase is Phase.OPENING:
        ruling.accept_roll(*((roll.low, roll.high) if player else (roll.high, roll.low)))
        return
    if table.player is not player:
        ruling.decide(facts.Starts(player))
    if table.roll != roll:
        ruling.accept_roll(roll.high, roll.low)


def _say_if_it_stands(ruling: Ruling, turn: Turn) -> None:
    if turn.standing is Standing.ILLEGAL and ruling.table.policy is not Policy.SILENT:
        fault = turn.before and turn.after and find_fault(turn.before, turn.after, turn.roll)
        ruling.refuse(f"It stands: {fault.message}" if fault else "It stands", "ILLEGAL")
