"""Asking GNU Backgammon about positions. It is under the GPL, so it is only ever a subprocess."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from companion.errors import AnalysisError
from companion.matchfiles.analysis.evaluations import CubeEquities, Evaluation, Situation
from companion.matchfiles.formats.sgf_writer import write_sgf
from companion.processes import Priority, lower
from companion.rules.match import Game, Match, Placement, Standing, Turn
from companion.rules.plays import legal_results, moved
from companion.rules.position import OFF, Roll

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
# Its threads share out a batch, and wait for each other at the end. Progress is counted by them.
_BATCH, _QUICK_BATCH, _MOST_THREADS = 12, 200, 48  # the first is for each thread
# Which plays go on from 0 plies, and from 1: so many at least, so many more, and within how much
# of the best. A play that is left alone at 1 ply goes no deeper, unless another was made.
_FILTERS = "2 14 0.16", "0 6 0.06"
_ANY_ROLL = Roll(2, 1)
_BATCH_DONE = "batch analysed"
# Runs inside gnubg's own Python, which on Windows may be Python 2.
_SCRIPT = """
import json, sys
for command in {settings}:
    gnubg.command(command)
games = []
for number in range({batches}):
    gnubg.command("load match %d.sgf" % number)
    gnubg.command("analyse match")
    match = gnubg.match(verbose=1)
    usual = match["match-info"].get("default-eval-context", {{}}).get("plies", 0)
    games += [[game["game"], usual] for game in match["games"]]
    print("{done}")
    sys.stdout.flush()
stakes = [
    [gnubg.eq2mwc(equity, gnubg.cubeinfo(*cube)) for equity in (-1.0, 1.0)] for cube in {cubes}
]
with open("analysis.json", "w") as file:
    json.dump([games, stakes], file, default=str)
"""


@dataclass(frozen=True)
class Answer:
    """`plays` are ranked, and there is no `cube` where no double can be offered.

    In a match, the `stake` is A's chance after losing, and after winning, the cube's value.
    """

    plays: tuple[Evaluation, ...] = ()
    cube: CubeEquities | None = None
    luck: float = 0
    stake: tuple[float, float] | None = None


def find_gnubg() -> str | None:
    """On Windows, plain `gnubg` is the one with a window."""
    path = os.pathsep.join([os.environ.get("PATH", ""), *map(os.path.expandvars, _FOLDERS)])
    return shutil.which("gnubg-cli", path=path) or shutil.which("gnubg", path=path)


def ask(
    situations: Sequence[Situation],
    plies: int,
    progress: Callable[[float], None] = lambda done: None,
) -> list[Answer]:
    """They are of one match. If any has a roll, the cube is judged only at 0 plies.

    `progress` gets the share that is done. If it raises, the program is stopped.
    """
    if (program := find_gnubg()) is None:
        raise AnalysisError(HOW_TO_INSTALL)
    if not situations:
        return []
    rules, threads = situations[0].rules, min(os.cpu_count() or 1, _MOST_THREADS)
    if rules.length > _LONGEST_MATCH:
        raise AnalysisError(f"GNU Backgammon analyses matches of up to {_LONGEST_MATCH} points")
    size = _BATCH * threads if plies else _QUICK_BATCH
    batches = [situations[at : at + size] for at in range(0, len(situations), size)]
    settings = [f"set threads {threads}", "set confirm new off", *_depth(situations, plies)]
    cubes = [
        (s.cube.value, -1, 0, rules.length, s.score, int(s.crawford), 0)
        for s in situations
        if rules.length
    ]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for number, batch in enumerate(batches):
            match = Match(("A", "B"), rules, tuple(map(_as_game, batch)))
            (folder / f"{number}.sgf").write_text(write_sgf(match))
        (folder / "script.py").write_text(
            _SCRIPT.format(settings=settings, batches=len(batches), cubes=cubes, done=_BATCH_DONE)
        )
        _run(program, folder, lambda done: progress(done / len(batches)))
        try:
            games, stakes = json.loads((folder / "analysis.json").read_text())
            parts = zip(situations, games, stakes or [None] * len(games), strict=True)
            return [
                _answer(s, records, usual, stake, plies) for s, (records, usual), stake in parts
            ]
        except (OSError, ValueError, LookupError) as error:
            raise AnalysisError("GNU Backgammon could not analyse this match") from error


def _depth(situations: Sequence[Situation], plies: int) -> Iterator[str]:
    rolled = any(situation.roll for situation in situations)
    yield f"set analysis chequerplay evaluation plies {plies if rolled else 0}"
    yield f"set analysis cubedecision evaluation plies {0 if rolled else plies}"
    for level, kept in enumerate(_FILTERS[:plies]):
        yield f"set analysis movefilter {plies} {level} {kept}"
    if plies:
        yield "set analysis luck off"


def _as_game(situation: Situation) -> Game:
    """Of one turn, since only what was played is analysed. Any roll and any play will do."""
    player, before, cube = situation.player, situation.position, situation.cube
    roll = situation.roll or _ANY_ROLL
    after = (situation.roll and situation.played) or next(iter(legal_results(before, roll)))
    placed = Placement(player, before, (cube.value, cube.owner))
    turn = Turn(player, roll, before, after, Standing.LEGAL)
    return Game(situation.score, situation.crawford, entries=(placed, turn))


def _answer(
    situation: Situation,
    records: list[dict[str, Any]],
    usual: int,
    stake: list[float] | None,
    plies: int,
) -> Answer:
    """A play names its depth only where that is not the `usual` one."""
    acts = (record for record in records if record["action"] == "move")
    found, cube = next(acts, {}).get("analysis", {}), None
    if "nd-cubeful-eq" in found:
        held, taken = found["nd-cubeful-eq"], found["dt-cubeful-eq"]
        if stake:  # they are chances in the match
            worst = 1 - stake[1] if situation.player else stake[0]
            held, taken = (2 * (mwc - worst) / (stake[1] - stake[0]) - 1 for mwc in (held, taken))
        cube = CubeEquities(held, taken, tuple(found["probs"]), 0 if situation.roll else plies)
    plays = []
    for move in found.get("moves", []) if situation.roll else ():
        after = situation.position
        for start, end in sorted(move["move"], reverse=True):
            after = moved(after, start, max(end, OFF))[0]
        depth = move.get("evalcontext", {}).get("plies", usual)
        plays.append(Evaluation(after, move["score"], tuple(move["probs"]), depth))
    luck = found.get("luck-value", 0)
    return Answer(tuple(plays), cube, luck, (stake[0], stake[1]) if stake else None)


def _run(program: str, folder: Path, batches_done: Callable[[int], None]) -> None:
    command = [program, "-t", "-q", "-r", "-p", "script.py"]
    home = os.environ | {"HOME": str(folder)}  # it writes there, and a service has no home
    nowhere, done = subprocess.DEVNULL, 0
    with subprocess.Popen(
        command, cwd=folder, env=home, stdin=nowhere, stdout=subprocess.PIPE, stderr=nowhere
    ) as running:
        try:
            lower(running.pid, Priority.LOWEST)  # a table on this machine must never wait for it
            for line in running.stdout or ():
                if _BATCH_DONE.encode() in line:
                    batches_done(done := done + 1)
        finally:
            running.kill()
