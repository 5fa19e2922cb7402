"""Time start-up and a turn with an empty journal, and with 2,000 matches and their pictures.

python -m tools.year_of_matches
"""

from __future__ import annotations

import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median

from companion.referee.match.state import Phase
from companion.settings import Settings
from companion.storage.archive import JOURNAL, Archive
from companion.vision.pictures import save_picture
from tests.support.frames import drawn_start
from tests.support.random_match import RandomPlayers
from tests.support.served_desk import ServedDesk

MATCHES, PICTURES, ROUNDS = 2000, 20_000, 15
EVENTS = 600  # about those of a 7-point match of 200 turns


def _fill(folder: Path, matches: int) -> None:
    """Copies of one full-length 7-point match, and then a match that has just begun."""
    with Archive(folder) as archive:
        archive.open()
        players = RandomPlayers(ServedDesk(archive, Settings()), Random(1))
        while len(archive.journal.event_numbers(full := archive.journal.latest())) < EVENTS or (
            players.desk.table.phase is not Phase.MATCH_OVER
        ):
            if players.desk.table.phase is Phase.MATCH_OVER:
                players.desk.service.start_match(Settings(), players.desk.now)
                players.desk.wait(1)
            players.act()
    with closing(sqlite3.connect(folder / JOURNAL)) as db, db:
        for number in range(full + 1, matches + 1):
            db.executemany(
                "INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?)",
                db.execute(
                    "SELECT ?, at, wall, kind, data FROM events WHERE match = ?", [number, full]
                ).fetchall(),
            )
            db.execute(
                "INSERT INTO matches SELECT ?, began, seed, 0 FROM matches LIMIT 1", [number]
            )
            db.execute("INSERT INTO results VALUES (NULL, ?, 'A', 'B', 7, 7, 0)", [number])
    for index in range(PICTURES * matches // MATCHES):
        (folder / "pictures" / f"00001-{index:08}.jpg").write_bytes(b"-")
    with Archive(folder) as archive:
        archive.open()
        players = RandomPlayers(ServedDesk(archive, Settings()), Random(1))
        players.desk.play(players.desk.table.player)
        players.desk.play(players.desk.table.player)


def _start_up(folder: Path, camera: Path) -> float:
    """From the command to its first picture on the display."""
    command = [sys.executable, "-m", "companion", "run", "--data", folder, "--camera", camera]
    command += ["--buttons", "keyboard", "--display", "terminal"]
    command += ["--listen", "127.0.0.1:0"]
    began = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as service:
        assert service.stdout is not None and service.stdout.readline()
        seconds = time.perf_counter() - began
        service.kill()
    return seconds


def _action(folder: Path, seed: int) -> float:
    with Archive(folder) as archive:
        archive.open()
        time.sleep(1)  # the pictures are counted in the background, long before a first turn
        players, times = RandomPlayers(ServedDesk(archive, Settings()), Random(seed)), []
        for _ in range(40):
            began, moving = time.perf_counter(), players.desk.table.phase is Phase.ROLLED
            players.act()
            times += [time.perf_counter() - began] * moving
    return median(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        camera, new, old = (Path(scratch) / name for name in ("camera", "new", "old"))
        camera.mkdir()
        save_picture(camera / "start.jpg", drawn_start())
        _fill(new, 1)
        _fill(old, MATCHES)
        print(f"{MATCHES} matches take {(old / JOURNAL).stat().st_size / 1e6:.0f} MB")
        measures = {
            "start-up": lambda folder, _: _start_up(folder, camera),
            "a turn, without the vision": _action,
        }
        for name, measure in measures.items():
            pairs = [(measure(new, n), measure(old, n)) for n in range(ROUNDS)]
            few, many = (median(column) * 1000 for column in zip(*pairs, strict=True))
            print(f"{name}: {few:.1f} ms when new, {many:.1f} ms with all ({many / few:.2f})")


if __name__ == "__main__":
    main()
