"""Kill the service at random moments, and check that it resumes with nothing lost.

python -m tests.soaks.kill_soak [KILLS]

Each service is forked from this process, which has played already, so a kill takes milliseconds.
"""

from __future__ import annotations

import gc
import multiprocessing
import shutil
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from itertools import count
from multiprocessing.connection import Connection
from pathlib import Path
from random import Random
from unittest.mock import patch

from PIL import Image

from companion.box import display
from companion.referee.match.fold import apply
from companion.referee.match.state import MatchState, Phase
from companion.settings import Settings, make_settings
from companion.storage import journal
from companion.storage.archive import JOURNAL, Archive, scratch_archive
from companion.storage.backups import Backups
from companion.storage.codec import decode
from companion.storage.database import scratch_copy
from companion.storage.exports import is_exported
from companion.storage.journal import Journal
from tests.support.random_match import RandomPlayers
from tests.support.served_desk import ServedDesk

_KILLS_TO_A_FOLDER = 250
# The match's length; seconds on the clock, few of which soon end a game; and the events after
# which a match counts as long, and resumes from checkpoints.
_KINDS = (1, 25, 2000), (0, 25, 1), (1, 10, 2000), (2, 120, 2000)


def _settings(length: int, reserve: int) -> Settings:
    match = {"length": length, "illegal_moves": "opponent"}
    clock = {"enabled": True, "delay": 1, "reserve_per_point": reserve}
    return make_settings({"match": match, "clock": clock})


def _blank(screen: object) -> Image.Image:
    """Drawing would take a third of the time, and stores nothing."""
    return Image.new("1", (1, 1))


def _state(table: MatchState) -> tuple[object, ...]:
    clock = table.clock and table.clock.face
    promise = table.start and table.start.commitment
    dice = table.dice_drawn, table.roll, table.opening
    return promise, dice, table.player, table.position, table.cube, table.match.score, clock


def _serve(folder: Path, settings: Settings, seed: int, pipe: Connection) -> None:
    with Archive(folder) as archive:
        archive.open()
        desk = ServedDesk(archive, settings, lambda table: pipe.send(_state(table)))
        players = RandomPlayers(desk, Random(seed))
        while not archive.warnings:
            players.act()


def _shown_before_dying(folder: Path, settings: Settings, rng: Random) -> list[tuple[object, ...]]:
    ours, theirs = multiprocessing.Pipe(duplex=False)
    arguments = folder, settings, rng.getrandbits(32), theirs
    child = multiprocessing.get_context("fork").Process(target=_serve, args=arguments)
    child.start()
    theirs.close()
    # Most kills wait for a few screens. The others may land in the start-up, or well into a backup.
    shown, screens = [], rng.choice([0, 1, 1, 2, 2, 3, 4])
    with suppress(EOFError):
        while len(shown) < screens and ours.poll(30):
            shown.append(ours.recv())
    time.sleep(rng.uniform(0, 0.2 if rng.random() < 0.02 else 0.008 if screens else 0.04))
    assert child.is_alive(), "the service stopped by itself"
    child.kill()
    child.join()
    with suppress(EOFError, OSError):
        while True:
            shown.append(ours.recv())
    return shown


def _events(folder: Path) -> list[tuple[float, str, str]]:
    """From a copy, so that the next service finds the files just as the kill left them."""
    if not (folder / JOURNAL).exists():
        return []
    with scratch_copy(folder / JOURNAL) as copy, closing(sqlite3.connect(copy)) as db:
        return db.execute("SELECT at, kind, data FROM events ORDER BY seq").fetchall()


def _check_wrapped_up(folder: Path, settings: Settings) -> int:
    """After one more start, every finished match is exported and backed up. Returns how many."""
    with Archive(folder) as archive:
        archive.open()
        ServedDesk(archive, settings)
        archive.chores.wait()
        archive.journal.check()
        ended, backups = archive.journal.recently_ended(10**6), Backups(folder / JOURNAL)
        assert not (archive.warnings or list(folder.glob("*aside*"))), "a kill passed for damage"
        missing = [archive.journal.summaries(n) for n in ended if not is_exported(folder, n)]
    assert not missing, f"of {len(ended)} matches, these have no export: {missing}"
    assert backups.reach()[1] == ended[:1], "a match has no backup"
    for path in backups.kept:
        with Journal(path) as backup:
            backup.check()
    return len(ended)


def _soak_one(folder: Path, settings: Settings, kills: int, rng: Random) -> Counter[str]:
    table, stored, counts = MatchState(), [], Counter[str]()
    rolls: dict[object, object] = {}
    for _ in range(kills):
        shown, events = _shown_before_dying(folder, settings, rng), _events(folder)
        assert events[: len(stored)] == stored, "the journal's past has changed"
        states = [_state(table)]
        if shown and table.phase not in (Phase.NO_MATCH, Phase.STARTING):  # then one begins at once
            assert shown[0] == states[0], "it resumed in another state"
        for at, kind, data in events[len(stored) :]:
            states.append(_state(table := apply(table, decode(kind, data), at)))
        assert all(state in states for state in shown), "something was shown, and then lost"
        for promise, (drawn, roll, _opening), *_rest in shown:
            assert not roll or rolls.setdefault((promise, drawn), roll) == roll, "a roll changed"
        counts.update(screens=len(shown), early=not shown)
        stored = events
    return counts + Counter(rolls=len(rolls), matches=_check_wrapped_up(folder, settings))


def soak(scratch: Path, kills: int, seed: int = 1) -> Counter[str]:
    """Counts what was checked. Raises AssertionError at the first thing lost."""
    with scratch_archive() as archive:  # so that no child has to build the codecs again
        players = RandomPlayers(ServedDesk(archive, _settings(1, 25)), Random(seed))
        while archive.journal.latest() < 2:
            players.act()
        archive.journal.keep_checkpoint(1)
        archive.journal.resume(1)
    rng, counts = Random(seed), Counter[str]()
    gc.freeze()  # or a child's first collection would copy every page
    try:
        for number in count():
            if (left := kills - number * _KILLS_TO_A_FOLDER) <= 0:
                return counts
            (*terms, long), folder = _KINDS[number % len(_KINDS)], scratch / str(number)
            with patch.object(journal, "_LONG", long), patch.object(display, "draw", _blank):
                counts += _soak_one(folder, _settings(*terms), min(left, _KILLS_TO_A_FOLDER), rng)
            shutil.rmtree(folder)
    finally:
        gc.unfreeze()


if __name__ == "__main__":
    total = int(sys.argv[1]) if sys.argv[1:] else 10_000
    with tempfile.TemporaryDirectory() as temporary:
        found = soak(Path(temporary), total)
    print(
        f"{total} kills, {found['early']} of them before the first screen: every one resumed, "
        f"none of {found['screens']} screens shown was lost, none of {found['rolls']} rolls "
        f"changed, and all {found['matches']} finished matches were exported and backed up"
    )
