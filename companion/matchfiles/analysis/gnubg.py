"""Running GNU Backgammon on a match. It is under the GPL, so it is only ever a subprocess."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from companion.errors import AnalysisError
from companion.matchfiles.formats.sgf_writer import write_sgf
from companion.processes import Priority, lower
from companion.rules.match import (
    UNKNOWN_LENGTH,
    Call,
    Entry,
    Game,
    Match,
    Placement,
    Standing,
    Turn,
)
from companion.rules.position import START

HOW_TO_INSTALL = (
    "analysis needs GNU Backgammon: get it from gnu.org/software/gnubg, "
    "or with `sudo apt install gnubg`"
)
# Where Debian, the Windows installer, MacPorts, Homebrew and the Mac application put it.
_FOLDERS = (
    "/usr/games",
    *(f"${{{home}}}/gnubg" for home in ("ProgramFiles(x86)", "ProgramFiles", "LOCALAPPDATA")),
    *("/opt/local/bin", "/opt/homebrew/bin", "/usr/local/bin"),
    "/Applications/gnubg.app/Contents/MacOS/local/bin",
)
_LONGEST_MATCH = 64  # the size of its match equity table
_GAME_DONE = "game analysed"
# Runs inside gnubg's own Python, which on Windows may be Python 2.
_SCRIPT = """
import json, sys
gnubg.command("set threads 1")
gnubg.command("set confirm new off")
for kind in "chequerplay", "cubedecision":
    gnubg.command("set analysis %s evaluation plies {plies}" % kind)
games = []
for number, (score, crawford) in enumerate({games}):
    gnubg.command("load match %d.sgf" % number)
    gnubg.command("analyse match")
    values = [2**power for power in range(7)] if {length} else []
    cubes = [gnubg.cubeinfo(value, -1, 0, {length}, score, crawford, 0) for value in values]
    stakes = [[gnubg.eq2mwc(equity, cube) for equity in (-1.0, 1.0)] for cube in cubes]
    games.append([gnubg.match(verbose=1)["games"][0]["game"], stakes])
    print("{done}")
    sys.stdout.flush()
with open("analysis.json", "w") as file:
    json.dump(games, file, default=str)
"""
_ACTIONS = {Call.TAKE: "take", Call.PASS: "drop"}


@dataclass(frozen=True)
class Evaluated:
    """One game. `records` holds gnubg's analysis of an entry, by the entry's index.

    `stakes[n]` is A's chance in the match after losing, and after winning, 2 to the n points.
    """

    records: dict[int, dict[str, Any]]
    stakes: list[list[float]]


def find_gnubg() -> str | None:
    """On Windows, plain `gnubg` is the one with a window."""
    path = os.pathsep.join([os.environ.get("PATH", ""), *map(os.path.expandvars, _FOLDERS)])
    return shutil.which("gnubg-cli", path=path) or shutil.which("gnubg", path=path)


def _known_entries(game: Game) -> Iterator[tuple[int | None, Entry]]:
    """Without the turns whose position is unknown. An entry with no index is not to be judged."""
    lost = False
    for index, entry in enumerate(game.entries):
        if isinstance(entry, Placement):
            lost = False
        elif isinstance(entry, Turn):
            if entry.before is None:
                lost = True
                continue
            if lost:
                yield None, Placement(entry.player, entry.before)
            lost = entry.after is None
            if entry.standing is Standing.UNPLAYED:
                continue
        elif lost and entry.call is Call.DOUBLE:
            yield None, Placement(entry.player, START)  # only so that the cube is turned
        yield None if lost and not isinstance(entry, Turn) else index, entry


def _by_entry(
    entries: list[tuple[int | None, Entry]], records: list[dict[str, Any]]
) -> dict[int, dict[str, Any]]:
    """gnubg leaves out what it will not play, such as a double in the Crawford game."""
    waiting = [r for r in reversed(records) if r["action"] in ("move", "double", "take", "drop")]
    found = {}
    for index, entry in entries:
        if isinstance(entry, Placement):
            continue
        action = "move" if isinstance(entry, Turn) else _ACTIONS.get(entry.call, "double")
        if waiting and waiting[-1]["action"] == action:
            analysis = waiting.pop().get("analysis", {})
            if index is not None:
                found[index] = analysis
    return found


def evaluate(match: Match, plies: int, progress: Callable[[float], None]) -> list[Evaluated]:
    """For each game up to the one that won the match. `progress` gets the share that is done.

    If `progress` raises, the program is stopped.
    """
    length = match.rules.length
    if (program := find_gnubg()) is None:
        raise AnalysisError(HOW_TO_INSTALL)
    if not length and UNKNOWN_LENGTH in dict(match.tags):
        raise AnalysisError(
            "the match's length was not given, and every figure depends on it: put it in the "
            f"file in place of 0, or for money play delete the file's {UNKNOWN_LENGTH} line"
        )
    if length > _LONGEST_MATCH:
        raise AnalysisError(f"GNU Backgammon analyses matches of up to {_LONGEST_MATCH} points")
    games = [game for game in match.games if not length or max(game.score) < length]
    if not any(game.turns for game in games):
        raise AnalysisError("nothing was played in this match")
    known = [list(_known_entries(game)) for game in games]
    scores = [(game.score, int(game.crawford)) for game in games]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for number, (game, entries) in enumerate(zip(games, known, strict=True)):
            given = replace(game, entries=tuple(entry for _, entry in entries))
            # A file for each game, to count progress by. Some names make gnubg's Python fail.
            alone = Match(("A", "B"), match.rules, (given,))
            (folder / f"{number}.sgf").write_text(write_sgf(alone))
        script = _SCRIPT.format(plies=plies, games=scores, length=length, done=_GAME_DONE)
        (folder / "script.py").write_text(script)
        _run(program, folder, lambda done: progress(done / len(games)))
        try:
            theirs = json.loads((folder / "analysis.json").read_text())
            return [
                Evaluated(_by_entry(entries, records), stakes)
                for entries, (records, stakes) in zip(known, theirs, strict=True)
            ]
        except (OSError, ValueError, LookupError) as error:
            raise AnalysisError("GNU Backgammon could not analyse this match") from error


def _run(program: str, folder: Path, games_done: Callable[[int], None]) -> None:
    command = [program, "-t", "-q", "-r", "-p", "script.py"]
    home = os.environ | {"HOME": str(folder)}  # it writes there, and a service has no home
    nowhere, done = subprocess.DEVNULL, 0
    with subprocess.Popen(
        command, cwd=folder, env=home, stdin=nowhere, stdout=subprocess.PIPE, stderr=nowhere
    ) as running:
        try:
            lower(running.pid, Priority.LOWEST)  # a table on this machine must never wait for it
            for line in running.stdout or ():
                if _GAME_DONE.encode() in line:
                    games_done(done := done + 1)
        finally:
            running.kill()
