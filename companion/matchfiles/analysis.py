"""Error rates and worst moves, from GNU Backgammon where it is installed."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from companion.errors import AnalysisError
from companion.matchfiles.sgf_writer import write_sgf
from companion.rules.match import Match, Player, Standing, Turn
from companion.rules.notation import play_between
from companion.rules.plays import moved
from companion.rules.position import OFF

# Runs inside gnubg's own Python. Only what JSON can carry comes back.
_SCRIPT = """
import json
gnubg.command("load match match.sgf")
for kind in "chequerplay", "cubedecision":
    gnubg.command("set analysis %s evaluation plies {plies}" % kind)
gnubg.command("set analysis luck off")
gnubg.command("analyse match")
with open("analysis.json", "w") as file:
    json.dump(gnubg.match(statistics=1, verbose=1), file, default=str)
"""
_SIDES = "XO"


@dataclass(frozen=True)
class Mistake:
    """`loss` is in normalised equity; `turn` counts both players' turns in the game."""

    game: int
    turn: int
    dice: str
    played: str
    best: str
    loss: float


@dataclass(frozen=True)
class Performance:
    """The error rate is thousandths of equity lost for each unforced decision."""

    name: str
    error_rate: float
    decisions: int
    worst: list[Mistake]


def find_gnubg() -> str | None:
    return shutil.which("gnubg", path=os.environ.get("PATH", "") + os.pathsep + "/usr/games")


def analyse(match: Match, plies: int, worst: int) -> list[Performance]:
    program = find_gnubg()
    if program is None:
        raise AnalysisError(
            "analysis needs GNU Backgammon: install it with `sudo apt install gnubg`"
        )
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        # Plain names, since some make gnubg's Python fail.
        (folder / "match.sgf").write_text(write_sgf(replace(match, names=("A", "B"), tags=())))
        (folder / "script.py").write_text(_SCRIPT.format(plies=plies))
        command = ["nice", program, "-t", "-q", "-r", "-p", "script.py"]
        subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
        try:
            analysed = json.loads((folder / "analysis.json").read_text())
            return [_performance(analysed, match, player, worst) for player in Player]
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise AnalysisError("GNU Backgammon could not analyse this match") from error


def _performance(analysed: dict[str, Any], match: Match, player: Player, worst: int) -> Performance:
    stats = analysed["stats"][_SIDES[player]]
    moves, cube = stats["moves"], stats["cube"]
    decisions = moves["unforced-moves"] + cube["close-cube"]
    rate = 1000 * (moves["error-skill"] + cube["error-skill"]) / max(decisions, 1)
    mistakes = []
    for number, (game, theirs) in enumerate(zip(match.games, analysed["games"], strict=False), 1):
        records = [record for record in theirs["game"] if record["action"] == "move"]
        for index, (turn, record) in enumerate(zip(game.turns, records, strict=False), 1):
            if turn.player is player and (found := _mistake(turn, record.get("analysis", {}))):
                mistakes.append(Mistake(number, index, str(turn.roll), *found))
    mistakes.sort(key=lambda mistake: -mistake.loss)
    return Performance(match.names[player], round(rate, 1), decisions, mistakes[:worst])


def _mistake(turn: Turn, analysis: dict[str, Any]) -> tuple[str, str, float] | None:
    """The play, the best play and the loss; None for the best play, or one that was not legal."""
    moves, rank = analysis.get("moves", []), analysis.get("imove", 0)
    checked = turn.standing in (Standing.LEGAL, Standing.UNVERIFIED)
    if not (checked and turn.before and turn.after and 0 < rank < len(moves)):
        return None
    best = turn.before
    for start, end in sorted(moves[0]["move"], reverse=True):
        best = moved(best, start, max(end, OFF))[0]
    played, better = (play_between(turn.before, after, turn.roll) for after in (turn.after, best))
    return played, better, round(moves[0]["score"] - moves[rank]["score"], 3)
