"""Export random matches, read them back, and have GNU Backgammon read them too.

python -m tests.soaks.round_trip [MATCHES]
"""

from __future__ import annotations

import re
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from companion.matchfiles.analysis.gnubg import find_gnubg
from companion.matchfiles.check import check_text
from companion.matchfiles.formats.export import FORMATS
from companion.rules.match import Call, CubeAction, Match
from companion.text import one_line
from tests.support.random_match import random_match

_COMPLAINT = re.compile(r".*(?:WARNING|Unrecognised|record found|CRITICAL|[Ii]nvalid|[Ee]rror).*")


def ask_gnubg(path: Path, *commands: str, timeout: float = 60) -> str:
    program = find_gnubg()
    assert program, "GNU Backgammon is not installed"
    loading = "import mat" if path.suffix != ".sgf" else "load match"
    script = "\n".join([f"{loading} {path.name}", *commands, ""]).encode()
    done = subprocess.run(
        [program, "-t", "-q", "-r"],
        input=script,
        cwd=path.parent,
        capture_output=True,
        timeout=timeout,
    )
    return (done.stdout + done.stderr).decode(errors="replace")


def gnubg_reading(path: Path) -> tuple[tuple[int, int] | None, list[str]]:
    """The score that GNU Backgammon finds, and its complaints."""
    said = ask_gnubg(path, "set player 0 name left", "set player 1 name right", "show score")
    found = re.findall(r"The score .* is: left (\d+), right (\d+)", said)
    return (int(found[-1][0]), int(found[-1][1])) if found else None, _COMPLAINT.findall(said)


def has_gnubg_quirk(match: Match) -> bool:
    """It scores automatic doubles and raccoons inconsistently."""
    calls = (e.call for game in match.games for e in game.entries if isinstance(e, CubeAction))
    return Call.RACCOON in calls or any(game.stake > 1 for game in match.games)


def differences(match: Match, folder: Path) -> list[str]:
    found = []
    first, second = map(one_line, match.names)
    for suffix in "mat", "sgf":
        path = folder / f"match.{suffix}"
        path.write_text(text := FORMATS[suffix](match), encoding="utf-8")
        if check_text(text).match != replace(match, names=(first, second)):
            found.append(f"{suffix}: reads back as another match")
        score, complaints = gnubg_reading(path)
        found += [f"{suffix}: gnubg says {complaint}" for complaint in complaints]
        if score != match.score and not has_gnubg_quirk(match):
            found.append(f"{suffix}: gnubg's score is {score}, not {match.score}")
    return found


def main() -> int:
    count, wrong, quirks = int(sys.argv[1]) if sys.argv[1:] else 200, 0, 0
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(count):
            match = random_match(seed, gaps=seed % 4 == 3).table.match
            quirks += has_gnubg_quirk(match)
            if found := differences(match, Path(folder)):
                wrong += 1
                print(f"match {seed}: {'; '.join(found[:4])}", flush=True)
    print(f"{count - wrong} of {count} agree; in {quirks}, gnubg's score was not compared")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
