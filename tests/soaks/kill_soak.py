"""Kill the service at random moments, and check that it resumes with nothing lost.

python -m tests.soaks.kill_soak [KILLS]
"""

from __future__ import annotations

import multiprocessing
import sys
import tempfile
import time
from contextlib import suppress
from itertools import accumulate
from multiprocessing.connection import Connection
from pathlib import Path
from random import Random

from companion.referee.fold import apply
from companion.referee.table import Table
from companion.settings import make_settings
from companion.storage.archive import JOURNAL, Archive
from companion.storage.database import check_whole
from companion.storage.journal import Journal
from tests.support.random_match import RandomPlayers
from tests.support.served_desk import ServedDesk

_SETTINGS = {"match": {"length": 3, "illegal_moves": "opponent"}, "clock": {"enabled": True}}


def _state(table: Table) -> tuple[object, ...]:
    clock = table.clock and table.clock.face
    promise = table.start and table.start.commitment
    dice = table.dice_drawn, table.roll, table.opening
    return promise, dice, table.player, table.position, table.cube, table.match.score, clock


def _serve(folder: Path, seed: int, pipe: Connection) -> None:
    with Archive(folder) as archive:
        archive.open()
        desk = ServedDesk(archive, make_settings(_SETTINGS), lambda table: pipe.send(_state(table)))
        players = RandomPlayers(desk, Random(seed))
        while True:
            players.act()


def _shown_before_dying(folder: Path, rng: Random) -> list[tuple[object, ...]]:
    ours, theirs = multiprocessing.Pipe(duplex=False)
    arguments = folder, rng.getrandbits(32), theirs
    child = multiprocessing.get_context("fork").Process(target=_serve, args=arguments)
    child.start()
    theirs.close()
    # Most kills wait for play to begin; the others may land in the start-up.
    if rng.random() < 0.85:
        ours.poll(30)
    time.sleep(rng.uniform(0, 0.12))
    assert child.is_alive(), "the service stopped by itself"
    child.kill()
    child.join()
    shown = []
    with suppress(EOFError, OSError):
        while True:
            shown.append(ours.recv())
    return shown


def _journalled(folder: Path, first_match: int) -> tuple[int, list[tuple[object, ...]]]:
    """The latest match, and the state after every event from the first match on."""
    check_whole(folder / JOURNAL)
    with Journal(folder / JOURNAL) as journal:
        latest = journal.latest()
        events = [event for n in range(first_match, latest + 1) for event in journal.history(n)]
    tables = accumulate(events, lambda table, e: apply(table, e[1], e[0]), initial=Table())
    return latest, [_state(table) for table in tables][1:]


def soak(folder: Path, kills: int, seed: int = 1) -> int:
    """Returns how many screens were checked. Raises AssertionError at the first thing lost."""
    rng, match, stored, checked = Random(seed), 0, [], 0
    rolls: dict[object, object] = {}
    for _ in range(kills):
        shown = _shown_before_dying(folder, rng)
        if not (folder / JOURNAL).exists():
            continue
        latest, states = _journalled(folder, match)
        assert states[: len(stored)] == stored, "the journal's past has changed"
        assert not (stored and shown) or shown[0] == stored[-1], "it resumed in another state"
        assert all(state in states for state in shown), "something was shown, and then lost"
        for promise, (drawn, roll, _opening), *_rest in shown:
            assert not roll or rolls.setdefault((promise, drawn), roll) == roll, "a roll changed"
        checked += len(shown)
        match, stored = latest, states if latest == match else _journalled(folder, latest)[1]
    return checked


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 500
    with tempfile.TemporaryDirectory() as scratch:
        screens = soak(Path(scratch), count)
    print(f"{count} kills: every one resumed, and none of {screens} screens shown was lost")
