"""Leave single turns out of match files, and count how often the true one is offered.

python -m tests.soaks.missed_turns FILE...
"""

from __future__ import annotations

import sys
import time
from collections import Counter
from pathlib import Path
from random import Random

from companion.matchfiles.check import check_file, check_text
from companion.matchfiles.formats.export import FORMATS
from companion.matchfiles.review.alternatives import alternatives
from companion.matchfiles.review.corrections import Remove, SetTurn
from companion.matchfiles.review.doubts import Cause
from companion.matchfiles.review.revisions import Record
from companion.rules.match import Match, Standing, Turn
from tests.support.true_match import with_entries

_FROM_EACH_FILE = 5


def outcome(true: Match, number: int, step: int) -> Counter[str]:
    """Empty where the file shows no sign of a missing turn, as when it was a game's last."""
    turn = true.games[number - 1].entries[step]
    wrong = check_text(FORMATS["mat"](with_entries(true, number, step))).match
    doubts = [(doubt.game, doubt.step, doubt.cause) for doubt in Record(wrong).doubts]
    if (number, step, Cause.MISSED_TURN) not in doubts:
        return Counter()
    offered, untold = alternatives(wrong, number, step)
    board = turn.after.swapped() if turn.player else turn.after
    wanted = (turn.roll.high, turn.roll.low), (board.mover, board.opponent)
    turns = [(each.dice, each.board) for each in offered if isinstance(each, SetTurn)]
    return +Counter(
        {
            "cases": 1,
            "offered": wanted in turns,
            "offered first": [wanted] == turns[:1],
            "said to be untold": untold,
            "neither offered nor said to be untold": wanted not in turns and not untold,
            "only a removal offered": all(isinstance(each, Remove) for each in offered),
        }
    )


def main() -> None:
    counts, times = Counter(), []
    for path in map(Path, sys.argv[1:]):
        true = check_file(path).match
        turns = [
            (number, step)
            for number, game in enumerate(true.games, 1)
            for step, entry in enumerate(game.entries)
            if isinstance(entry, Turn) and entry.standing is Standing.LEGAL
        ]
        for at in Random(path.name).sample(turns, min(_FROM_EACH_FILE, len(turns))):
            began = time.perf_counter()
            counts += outcome(true, *at)
            times.append(time.perf_counter() - began)
    print(*(f"{name}: {count}" for name, count in counts.items()), sep="\n")
    print(f"with reading the file: {sum(times) / len(times):.2f} s each, {max(times):.2f} at most")


if __name__ == "__main__":
    main()
