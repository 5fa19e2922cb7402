"""Time `companion analyse` beside GNU Backgammon's own analysis at 2 plies, and compare the PRs.

python -m tests.soaks.refined_analysis FILE...

Each file is exported as .mat first. The PRs of an analysis that it came with are compared too.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from companion.matchfiles.check import check_file
from companion.matchfiles.formats.mat_writer import write_mat
from tests.soaks.round_trip import ask_gnubg


def _ours(path: Path, *options: str) -> tuple[float, list[float]]:
    command = [sys.executable, "-m", "companion", "analyse", "--json", "--data", path.parent, path]
    began = time.perf_counter()
    said = subprocess.run([*command, *options], capture_output=True, check=True).stdout
    return time.perf_counter() - began, [player["pr"] for player in json.loads(said)["players"]]


def _gnubgs(path: Path) -> tuple[float, list[float]]:
    plies = [f"set analysis {k} evaluation plies 2" for k in ("chequerplay", "cubedecision")]
    commands = f"set threads {os.cpu_count()}", *plies, "analyse match", "show statistics match"
    began = time.perf_counter()
    said = ask_gnubg(path, *commands, timeout=3600)
    overall = re.findall(r"^Error rate.*", said, re.MULTILINE)[-1]
    return time.perf_counter() - began, [float(n) / 2 for n in re.findall(r"([\d.]+) +\(", overall)]


def _both(ratings: list[float]) -> str:
    return "/".join(f"{pr:.2f}" for pr in ratings)


def main() -> None:
    for name in sys.argv[1:]:
        checked = check_file(Path(name))
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch) / "match.mat"
            path.write_text(write_mat(checked.match), encoding="utf-8")
            runs = {"provisional": _ours(path, "--plies", "0"), "refined": _ours(path)}
            runs["gnubg's own"] = _gnubgs(path)
        parts = [f"{kind} {_both(prs)} in {seconds:.1f} s" for kind, (seconds, prs) in runs.items()]
        if stored := checked.analysis:
            parts.append(f"{stored.engine} {_both([player.pr for player in stored.players])}")
        print(f"{Path(name).name}, to {checked.match.rules.length}: {'; '.join(parts)}", flush=True)


if __name__ == "__main__":
    main()
