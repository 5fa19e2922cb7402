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

from companion.records.sgf_writer import write_sgf
from companion.rules.match import Match, Player
from companion.rules.notation import notation
from companion.rules.plays import Step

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
_SIDES = {"X": Player.A, "O": Player.B}


class AnalysisError(ValueError):
    pass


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
        command = [program, "-t", "-q", "-r", "-p", "script.py"]
        subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
        try:
            analysed = json.loads((folder / "analysis.json").read_text())
            return [
                _performance(analysed, side, match.names[player], worst)
                for side, player in _SIDES.items()
            ]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise AnalysisError("GNU Backgammon could not analyse this match") from error


def _performance(analysed: dict[str, Any], side: str, name: str, worst: int) -> Performance:
    stats = analysed["stats"][side]
    moves, cube = stats["moves"], stats["cube"]
    decisions = moves["unforced-moves"] + cube["close-cube"]
    lost = moves["error-skill"] + cube["error-skill"]
    mistakes = []
    for number, game in enumerate(analysed["games"], 1):
        turns = [record for record in game["game"] if record["action"] == "move"]
        for index, record in enumerate(turns, 1):
            analysis = record.get("analysis", {})
            if record["player"] == side and analysis.get("imove"):
                best, played = analysis["moves"][0], analysis["moves"][analysis["imove"]]
                dice = "{}{}".format(*sorted(record["dice"], reverse=True))
                loss = round(best["score"] - played["score"], 3)
                mistakes.append(
                    Mistake(number, index, dice, _written(played), _written(best), loss)
                )
    mistakes.sort(key=lambda mistake: -mistake.loss)
    return Performance(name, round(1000 * lost / max(decisions, 1), 1), decisions, mistakes[:worst])


def _written(move: dict[str, Any]) -> str:
    return notation(Step(start, max(end, 0)) for start, end in move["move"])
