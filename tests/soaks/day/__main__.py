"""Memory, threads and open files must be level after an hour, and nobody may be accused.

MALLOC_ARENA_MAX=2 python -m tests.soaks.day [HOURS]

They are counted at the end of each simulated hour, over the table's process and its children. That
process also draws the pictures. The club's server is in another, and is not counted. Linux only.
"""

from __future__ import annotations

import logging
import os
import re
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from random import Random
from typing import NamedTuple

import cv2

from companion.club.server.running_club import DATABASE
from companion.club.server.store import Store
from tests.soaks.club_evening import NAMES
from tests.soaks.day.box import FailingBox
from tests.soaks.day.players import Players
from tests.support.club_process import ClubProcess

HOUR, _LONGEST_SILENCE = 3600, 900
_MEMORY_SLACK, _COUNT_SLACK = 1.1, 2  # a connection may be open at one count and not at another


class Use(NamedTuple):
    megabytes: int
    threads: int
    files: int


def _use(but: int) -> Use:
    children = Path("/proc/self/task").glob("*/children")
    ours = {os.getpid(), *(int(n) for file in children for n in file.read_text().split())} - {but}
    folders = [Path(f"/proc/{process}") for process in ours]
    status = "".join((folder / "status").read_text() for folder in folders)
    kilobytes, threads = (
        sum(map(int, re.findall(rf"(?:{fields}):\s*(\d+)", status)))
        for fields in ("RssAnon|RssShmem|VmSwap", "Threads")
    )
    files = sum(len([*(folder / "fd").iterdir()]) for folder in folders)
    return Use(round(kilobytes * 1024 / 1e6), threads, files)


def growth(uses: list[Use]) -> list[str]:
    """What has not stayed level since the first hour."""
    first, most = uses[0], Use(*map(max, zip(*uses, strict=True)))
    limits = first.megabytes * _MEMORY_SLACK, *(count + _COUNT_SLACK for count in first[1:])
    return [
        f"{name} grew from {start} to {end}"
        for name, start, end, limit in zip(Use._fields, first, most, limits, strict=True)
        if end > limit
    ]


def _until(box: FailingBox, what: str, condition) -> None:
    """The link's thread keeps real time."""
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        box.advance(0.1)
        time.sleep(0.05)


def _play(box: FailingBox, players: Players, until: float) -> None:
    box.failing, turns, turn_at = True, box.counts["turns"], box.now
    while box.now < until:
        players.act()
        if not box.table.ticket and "network" not in box.failed:
            box.advance(3)
            _until(box, "a match", lambda: box.table.ticket or "network" in box.failed)
        if box.counts["turns"] > turns:
            turns, turn_at = box.counts["turns"], box.now
        assert box.now - turn_at < _LONGEST_SILENCE, f"the table is stuck at {box.service.screen}"
    box.mend()
    _until(box, "every part", lambda: box.link.exchange and box.shows_its_screen())


def play_day(folder: Path, hours: int, hour: float = HOUR) -> tuple[list[Use], Counter[str]]:
    rng, uses = Random(1), []
    with ClubProcess(folder / "club") as club, FailingBox(folder, club.address, rng) as box:
        players, director = Players(box, rng), club.director()
        _until(box, "a code", lambda: box.link.exchange)
        director.post("tables/approve", code=box.link.exchange.answer.code, name="Table")
        director.start_event(NAMES, format="round-robin", terms={"length": 1})
        director.client.close()
        for number in range(1, hours + 1):
            _play(box, players, number * hour)
            box.let_spectators_in()
            box.drop_spectators()
            for pin in box.pins.pins.values():  # a mock pin remembers every level
                pin.clear_states()
            time.sleep(1)
            uses.append(_use(but=club.process.pid))
            print(f"hour {number}: {uses[-1]}, {box.counts['turns']} turns", flush=True)
        journal = box.archive.journal
        finished = journal.finished_tickets()
        _until(box, "the records", lambda: finished.keys() <= box.link.confirmed)
        with closing(Store(folder / "club" / DATABASE)) as store:
            for ticket, number in finished.items():
                assert store.record(ticket) == journal.match(number)
                box.counts.update(
                    f"{turn.standing.value} turns"
                    for game in journal.match(number).games
                    for turn in game.turns
                )
        box.counts.update({"matches": len(finished), "camera starts": box.camera.starts})
    return uses, box.counts


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as scratch:
        hourly, counts = play_day(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 24)
    print(dict(sorted(counts.items())))
    accused = [
        f"{counts[kind]} {kind}" for kind in ("false alarms", "illegal turns") if counts[kind]
    ]
    sys.exit("; ".join(growth(hourly) + accused) or None)
