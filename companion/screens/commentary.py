"""A line of text for each fact worth telling, for the terminal and the log."""

from __future__ import annotations

from companion.referee.dialogue import events
from companion.referee.match import facts
from companion.referee.match.terms import MatchStarted
from companion.referee.table import Decision, Table
from companion.rules.match import Call, Standing
from companion.rules.notation import play_between

_VERBS = {
    Call.DOUBLE: "doubles to {}",
    Call.TAKE: "takes",
    Call.PASS: "passes",
    Call.BEAVER: "beavers to {}",
    Call.RACCOON: "raccoons to {}",
}
_STANDINGS = {Standing.UNVERIFIED: "unsure", Standing.ILLEGAL: "illegal, and stands"}


def report(fact: Decision, table: Table) -> dict[str, object] | None:
    """`table` is the one just before the fact. Every report has an `event` and a `text`."""
    name, roll = table.name(table.player), table.roll
    match fact:
        case MatchStarted(names, terms, commitment):
            kind = f"{terms.length} point match" if terms.length else "money play"
            dice = f"; dice hash {commitment}" if commitment else ""
            return {"event": "match", "text": f"{names[0]} v {names[1]}, {kind}{dice}"}
        case facts.Booked(start) if start:
            return {"event": "club", "text": "The club calls {} and {}".format(*start.names)}
        case facts.SetUpSeen(corner) if corner is not None:
            return {"event": "set-up", "text": "Start position seen"}
        case events.SetUpWrong(problem):
            return {"event": "set-up", "text": f"Set-up: {problem}"}
        case facts.OpeningDie(player, face):
            return {"event": "roll", "text": f"{table.name(player)} rolls {face}", "dice": [face]}
        case facts.Played(after, standing) if roll:
            play = play_between(table.position, after, roll) if table.position and after else None
            verdict = _STANDINGS.get(standing, standing.value)
            text = f"{name} {roll}: {'?' if play is None else play or 'no move'} - {verdict}"
            return {
                "event": "turn",
                "text": text,
                "dice": str(roll),
                "play": play,
                "standing": standing.value,
            }
        case facts.Flagged(fault, seen) if roll and table.position:
            play = play_between(table.position, seen, roll)
            text = f"{name} {roll}: {play or 'no move'} - ILLEGAL: {fault.message}"
            return {
                "event": "illegal",
                "text": text,
                "dice": str(roll),
                "play": play,
                "reason": fault.message,
            }
        case facts.NotMoved():
            return {"event": "prompt", "text": "Move not made yet"}
        case events.Prompted(text):
            return {"event": "prompt", "text": text}
        case facts.Directed(act):
            return {"event": "director", "text": f"The director {act}"}
        case facts.Cocked(reason):
            return {"event": "cocked", "text": f"Cocked: {reason}"}
        case facts.ColoursSwapped():
            return {"event": "corrected", "text": "The players have swapped colours"}
        case facts.TurnRevised() | facts.GameRewritten():
            return {"event": "corrected", "text": "An earlier turn is now settled in the record"}
        case facts.CubeTurned(player, call, value):
            return {"event": "cube", "text": f"{table.name(player)} {_VERBS[call].format(value)}"}
        case events.Noticed(text, title, bad_press):
            return {
                "event": "bad-press" if bad_press else "notice",
                "text": f"{title}: {text}" if title else text,
            }
        case facts.GameEnded(result):
            points = f"{result.points} point{'s' * (result.points > 1)}"
            inferred = " (inferred)" * result.inferred
            return {"event": "game", "text": f"{table.name(result.winner)} wins {points}{inferred}"}
        case facts.MatchEnded():
            return {"event": "match", "text": "Match over: {} to {}".format(*table.match.score)}
        case events.CameraChanged(working):
            return {
                "event": "camera",
                "text": "The camera sees the board" if working else "No picture of the board",
            }
        case _:
            return None
