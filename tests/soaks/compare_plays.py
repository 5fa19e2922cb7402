"""Compare our legal plays with gnubg-nn's: `python -m tests.soaks.compare_plays [POSITIONS]`."""

from __future__ import annotations

import argparse
import random
from collections.abc import Iterator
from itertools import islice

import gnubg_nn

from companion.rules import START, Position, Roll, legal_plays


def random_turns(seed: int) -> Iterator[tuple[Position, Roll]]:
    """The turns of one random game after another."""
    rng, position = random.Random(seed), START
    while True:
        roll = Roll(rng.randint(1, 6), rng.randint(1, 6))
        yield position, roll
        plays = legal_plays(position, roll)
        position = rng.choice(plays).result if plays else position
        position = START if position.win else position.swapped()


def oracle_results(position: Position, roll: Roll) -> set[Position]:
    board = [list(position.opponent[1:]), list(position.mover[1:])]
    results = set()
    for key in gnubg_nn.moves(board, roll.high, roll.low):
        opponent, mover = gnubg_nn.board_from_position_key(key)
        results.add(Position.of(dict(enumerate(mover, 1)), dict(enumerate(opponent, 1))))
    return results - {position}


def disagreements(count: int, seed: int) -> list[str]:
    return [
        f"{position.id} {roll}"
        for position, roll in islice(random_turns(seed), count)
        if {play.result for play in legal_plays(position, roll)} != oracle_results(position, roll)
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("positions", type=int, nargs="?", default=100_000)
    count = parser.parse_args().positions
    different = disagreements(count, seed=1)
    print(*different, f"{count - len(different)} of {count} agree", sep="\n")
    raise SystemExit(bool(different))
