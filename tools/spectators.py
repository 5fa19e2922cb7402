"""Time from a press to its verdict, with nobody watching and with fifty, ten of them stalled.

python -m tools.spectators

The board changes at the press, so that reading it is part of the time.
"""

from __future__ import annotations

import multiprocessing
import selectors
import socket
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median
from urllib.parse import urlsplit

from companion.simulation.tactics import sensible_play
from tests.support.virtual_table import VirtualTable, virtual_table

WATCHING, STALLED, ROUNDS, TURNS = 40, 10, 6, 12


def _watch(url: str) -> None:
    readers, everyone = selectors.DefaultSelector(), []
    for index in range(WATCHING + STALLED):
        everyone.append(link := socket.socket())
        link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024 if index < STALLED else 1 << 18)
        link.connect(("127.0.0.1", urlsplit(url).port))
        link.sendall(b"GET /api/events HTTP/1.1\r\nHost: table\r\n\r\n")
        if index >= STALLED:
            readers.register(link, selectors.EVENT_READ, link)
    while True:
        for key, _ in readers.select():
            key.data.recv(1 << 16)


def _play(table: VirtualTable, rng: Random) -> None:
    table.open_game()
    for _ in range(TURNS):
        position, roll, button = table.turn()
        result = sensible_play(position, roll, rng)
        time.sleep(0.55 + rng.random() / 10)
        table.lay(result)
        table.post("press", buttons=[button])
        time.sleep(0.5)  # asking for the state meanwhile would be one more spectator
        table.until(lambda state: state["phase"] == "to-roll")
        table.post("press", buttons=["play_b" if button == "play_a" else "play_a"])


def _waits(crowd: bool, seed: int) -> list[float]:
    """By the journal's own times."""
    with tempfile.TemporaryDirectory() as scratch, virtual_table(TMPDIR=scratch) as table:
        audience = multiprocessing.Process(target=_watch, args=(table.url,), daemon=True)
        if crowd:
            audience.start()
        _play(table, Random(seed))
        assert audience.is_alive() == crowd
        with closing(sqlite3.connect(next(Path(scratch).rglob("journal.sqlite3")))) as db:
            query = "SELECT wall FROM events WHERE kind IN ('TurnEnded', 'Played') ORDER BY seq"
            times = [wall for (wall,) in db.execute(query)]
        if crowd:
            audience.kill()
    return [
        (verdict - press) * 1000 for press, verdict in zip(times[::2], times[1::2], strict=True)
    ]


if __name__ == "__main__":
    waits: dict[bool, list[float]] = {False: [], True: []}
    for seed in range(ROUNDS):
        for crowd, found in waits.items():
            found += _waits(crowd, seed)
    alone, watched = map(median, waits.values())
    print(f"{alone:.0f} ms alone, {watched:.0f} ms with spectators ({watched / alone:.2f})")
