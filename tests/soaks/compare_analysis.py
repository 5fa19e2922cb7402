"""Compare our analysis of match files with the statistics that GNU Backgammon prints for them.

python -m tests.soaks.compare_analysis FILE...
"""

from __future__ import annotations

import re
import sys
from pathlib import Path

from companion.matchfiles.analysis.decisions import Choice
from companion.matchfiles.analysis.judging import analyse
from companion.matchfiles.analysis.summary import Analysis, Mark
from companion.matchfiles.check import check_file
from companion.rules.match import Player
from tests.soaks.round_trip import ask_gnubg

_MARKS = {Mark.DOUBTFUL: "doubtful", Mark.ERROR: "bad", Mark.BLUNDER: "very bad"}
_CUBE_ROWS = {
    Choice.MISSED_DOUBLE: "Missed doubles",
    Choice.WRONG_DOUBLE: "Wrong doubles",
    Choice.WRONG_TAKE: "Wrong takes",
    Choice.WRONG_PASS: "Wrong passes",
}
_LABEL, _COLUMN = 40, 24


def _printed(path: Path, player: Player) -> list[tuple[str, float]]:
    """Each row's label, and the first number in that player's column."""
    plies = [f"set analysis {k} evaluation plies 0" for k in ("chequerplay", "cubedecision")]
    said = ask_gnubg(path, *plies, "analyse match", "show statistics match")
    cells = (
        (line[:_LABEL].strip(), re.search(r"[-+]?[\d.]+", line[_LABEL + _COLUMN * player :]))
        for line in said[said.index("Chequerplay statistics") :].splitlines()
    )
    return [(label, float(number[0])) for label, number in cells if number]


def _pairs(
    ours: Analysis, player: Player, rows: list[tuple[str, float]]
) -> dict[str, tuple[float, float, float]]:
    """Our figure, theirs, and how far their rounding lets the two differ."""

    def theirs(start: str) -> list[float]:
        return [number for label, number in rows if label.startswith(start)]

    found = ours.players[player]
    own = [mistake for mistake in ours.mistakes if mistake.player is player]
    rates = [abs(rate) / 2 for rate in theirs("Error rate")]
    pairs = {
        "checker PR": (found.checker_pr, rates[0], 0.031),
        "cube PR": (found.cube_pr, rates[1] if found.cube_decisions else 0, 0.031),
        "PR": (found.pr, rates[-1], 0.031),
        "luck": (found.luck, theirs("Luck total")[0], 0.0011),
        "unforced moves": (found.checker_decisions, theirs("Unforced moves")[0], 0),
        "cube decisions": (found.cube_decisions, theirs("Close or actual")[0], 0),
    }
    for mark, word in _MARKS.items():
        count = sum(m.kind is Choice.PLAY and m.mark is mark for m in own)
        pairs[mark] = count, theirs(f"Moves marked {word}")[0], 0
    for kind, label in _CUBE_ROWS.items():
        pairs[kind] = sum(m.kind is kind for m in own), sum(theirs(label)), 0
    return pairs


def differences(path: Path) -> list[str]:
    ours = analyse(check_file(path).match, plies=0)
    return [
        f"{player.name}'s {name} is {our}, and gnubg's {their:g}"
        for player in Player
        for name, (our, their, slack) in _pairs(ours, player, _printed(path, player)).items()
        if abs(our - their) > slack
    ]


def main() -> int:
    found = {name: differences(Path(name)) for name in sys.argv[1:]}
    for name, different in found.items():
        print(f"{Path(name).name}: {'; '.join(different) or 'agrees'}")
    return any(found.values())


if __name__ == "__main__":
    sys.exit(main())
