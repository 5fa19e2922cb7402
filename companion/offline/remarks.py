"""What a person should know about a transcription: the doubts, the faults and the guesses."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from companion.box.listeners import Listener
from companion.referee.dialogue import events
from companion.referee.match import facts
from companion.referee.table import Decision, Table
from companion.rules.faults import find_fault
from companion.rules.match import CubeAction, Entry, Match, Placement, Result, Standing, Turn
from companion.rules.notation import play_between


@dataclass(frozen=True)
class Remark:
    """`time` is seconds into the video, or the picture's number from 1."""

    time: float
    game: int
    kind: str
    text: str


def in_words(match: Match, entry: Entry) -> str:
    name = match.names[entry.player]
    if isinstance(entry, Turn):
        known = entry.before and entry.after and play_between(entry.before, entry.after, entry.roll)
        return f"{name} {entry.roll}: {'not seen' if known is None else known or 'no move'}"
    return f"{name}: {entry.call if isinstance(entry, CubeAction) else 'the position is set'}"


def _on_entry(match: Match, entry: Entry) -> tuple[str, str] | None:
    name = match.names[entry.player]
    if isinstance(entry, Placement):
        return "doubtful", f"The position is taken from the board, with {name} to play"
    if isinstance(entry, CubeAction):
        return "cube", f"{name}: {entry.call}" + ", which was not seen" * entry.inferred
    if entry.standing in (Standing.LEGAL, Standing.UNPLAYED):
        return None
    kind, play = "doubtful", "not seen"
    if entry.before and entry.after:
        play = play_between(entry.before, entry.after, entry.roll) or "no move"
        fault = find_fault(entry.before, entry.after, entry.roll)
        if entry.standing is Standing.ILLEGAL and fault:
            kind, play = "illegal", f"{play}. {fault.message}"
        elif entry.standing is Standing.INFERRED:
            kind, play = "inferred", f"{play}. The roll follows from the move"
        elif fault:
            play += ". It does not fit, but something was not clearly seen"
    return kind, f"{name} {entry.roll}: {play}"


def _on_result(match: Match, result: Result) -> tuple[str, str] | None:
    text = f"Taken as conceded: {match.names[result.winner]} wins {result.points}"
    return ("inferred", text) if result.inferred else None


def remarks_on(match: Match) -> Iterator[Remark]:
    """From the finished record, with hindsight."""
    time = 0.0
    for number, game in enumerate(match.games, 1):
        for entry, following in zip(game.entries, (*game.entries[1:], None), strict=True):
            timed = following if isinstance(entry, Placement) else entry
            time = timed.time or time if isinstance(timed, Turn | CubeAction) else time
            if said := _on_entry(match, entry):
                yield Remark(time, number, *said)
        if game.result and (said := _on_result(match, game.result)):
            yield Remark(time, number, *said)


class Remarks(Listener):
    """`shown` is what the display said as it went along, and `always` holds in hindsight too."""

    def __init__(self) -> None:
        self.time = 0.0
        self.shown: list[Remark] = []
        self.always: list[Remark] = []

    def note(self, table: Table, kind: str, text: str) -> None:
        self.always.append(Remark(self.time, len(table.match.games), kind, text))

    def fact(self, fact: Decision, before: Table) -> None:
        match, player, roll, said = before.match, before.player, before.roll, None
        match fact:
            case facts.Flagged(_, seen) if roll:
                said = _on_entry(match, Turn(player, roll, before.position, seen, Standing.ILLEGAL))
            case facts.Played(after, standing) if roll and not (
                before.flag and standing is Standing.ILLEGAL
            ):
                said = _on_entry(match, Turn(player, roll, before.position, after, standing))
            case facts.Placed(position):
                said = _on_entry(match, Placement(player, position))
            case facts.CubeTurned(caller, call, value, inferred):
                said = _on_entry(match, CubeAction(caller, call, value, inferred=inferred))
            case facts.GameEnded(result):
                said = _on_result(match, result)
            case facts.TurnRevised(_, turn) if turn.standing is Standing.ILLEGAL:
                said = _on_entry(match, turn)
            case facts.GameRewritten():
                said = "doubtful", "Later pictures have changed the record"
            case facts.Cocked(reason):
                said = "cocked", reason
            case events.Noticed(text, title) if title not in ("", "ILLEGAL"):
                self.note(before, "doubtful", f"{title.capitalize()}: {text}")
            case events.CameraChanged(False):
                self.note(before, "doubtful", "The board is out of view")
            case facts.ColoursSwapped():
                self.note(before, "doubtful", "From this game on, each has the other's colour")
        if said:
            self.shown.append(Remark(self.time, len(match.games), *said))
