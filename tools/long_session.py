"""A 500-game money session with fifty spectators who ask for everything, against an empty box.

python -m tools.long_session [ROUNDS [VIDEO]]

Each spectator follows the stream, and asks for every public page in turn without a pause.
A third box is empty but for one finished match, which is analysed deeply while the table plays.
With a video, which must take a minute to read, the empty box is compared with one that reads it.
"""

from __future__ import annotations

import asyncio
import json
import multiprocessing
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from functools import partial
from itertools import cycle, islice, product
from multiprocessing.sharedctypes import Synchronized
from pathlib import Path
from random import Random
from statistics import median
from unittest.mock import patch
from urllib.parse import urlsplit

from companion.cli import main as companion
from companion.simulation.tactics import sensible_play
from companion.storage.archive import JOURNAL, Archive
from companion.vision.pictures import save_picture
from tests.support.club_process import Director, until
from tests.support.frames import drawn_start
from tests.support.library_process import upload
from tests.support.long_session import fill
from tests.support.true_match import true_match
from tests.support.virtual_table import VirtualTable

GAMES, SPECTATORS, TURNS = 500, 50, 12
PORT_LINE = "The table's page is at "
PATHS = [
    *("", "table.js", "tv", "api/state", "api/display.png", "api/matches", "api/matches/1"),
    *(f"api/matches/1/download.{suffix}" for suffix in ("mat", "sgf", "json")),
    "api/matches/1/analysis/progress",
]


async def _get(port: int, path: str) -> bool:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    with closing(writer):
        writer.write(f"GET /{path} HTTP/1.0\r\nAccept-Encoding: gzip\r\n\r\n".encode())
        status = await reader.readline()
        while await reader.read(1 << 18):
            pass
        return b" 200 " in status


async def _crowd(port: int, answered: Synchronized[int]) -> None:
    async def ask(paths: Iterator[str]) -> None:
        for path in paths:
            try:
                fine = await _get(port, path)
                answered.value += fine
            except OSError:
                await asyncio.sleep(0.1)

    # Half keep to the quick pages, or all would soon be waiting for the same long replay.
    askers = (islice(cycle(PATHS[: 6 if n % 2 else None]), n, None) for n in range(SPECTATORS))
    await asyncio.gather(
        *map(ask, askers), *(ask(cycle(["api/events"])) for _ in range(SPECTATORS))
    )


@contextmanager
def _spectators(url: str) -> Iterator[Synchronized[int]]:
    def watch() -> None:
        os.nice(10)  # real phones bring their own processors
        asyncio.run(_crowd(urlsplit(url).port, answered))

    answered = multiprocessing.Value("i", 0)
    (crowd := multiprocessing.get_context("fork").Process(target=watch, daemon=True)).start()
    try:
        yield answered
        assert crowd.is_alive()
    finally:
        crowd.kill()


@contextmanager
def _table(folder: Path) -> Iterator[VirtualTable]:
    command = [sys.executable, "-m", "tools.long_session", "--serve", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as service:
        try:
            said = json.loads(service.stdout.readline())
            yield VirtualTable(said["url"], said["pin"])
        finally:
            service.terminate()
            service.communicate()


def _serve(folder: str) -> None:
    """`demo --web`, on a folder that is already there."""
    with patch("tempfile.TemporaryDirectory", lambda: nullcontext(folder)):
        companion(["demo", "--web", "--json", "--listen", "127.0.0.1:0"])


def _timed(table: VirtualTable, method: str, path: str) -> float:
    began = time.perf_counter()
    table.director.request(method, path, json={} if method == "POST" else None).raise_for_status()
    return time.perf_counter() - began


def _play(table: VirtualTable, folder: Path, rng: Random) -> Iterator[tuple[str, float]]:
    table.open_game()
    for turn in range(TURNS):
        position, roll, button = table.turn()
        result = sensible_play(position, roll, rng)
        if early := turn % 2:
            table.lay(result)
        time.sleep(0.9 + rng.random() / 10)
        if not early:
            table.lay(result)
        table.post("press", buttons=[button])
        time.sleep(0.5)  # asking for the state meanwhile would be one more spectator
        table.until(lambda state: state["phase"] == "to-roll")
        with closing(sqlite3.connect(folder / JOURNAL)) as db:
            query = "SELECT wall FROM events WHERE kind = ? ORDER BY seq DESC LIMIT 1"
            [ended], [judged] = (db.execute(query, [k]).fetchone() for k in ("TurnEnded", "Played"))
        yield "press to verdict", judged - ended
        yield "listing", _timed(table, "GET", "matches")
        table.post("press", buttons=["play_b" if button == "play_a" else "play_a"])


def _start(folder: Path, camera: Path, crowded: bool) -> float:
    """From the command to the first picture on the display. Spectators ask as soon as they can."""
    options = f"--data {folder} --camera {camera} --buttons web --display terminal"
    command = [
        sys.executable,
        "-m",
        "companion",
        "run",
        *options.split(),
        "--listen",
        "127.0.0.1:0",
    ]
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as service:
        url = service.stderr.readline().decode().removeprefix(PORT_LINE).split(". ")[0]
        with _spectators(url) if crowded else nullcontext():
            assert service.stdout.readline()
            seconds = time.perf_counter() - began
        service.kill()
    return seconds


@contextmanager
def _crowded(table: VirtualTable) -> Iterator[None]:
    with _spectators(table.url) as answered:
        began = time.perf_counter()
        yield
        print(f"{answered.value / (time.perf_counter() - began):.0f} pages a second")


@contextmanager
def _analysing(table: VirtualTable) -> Iterator[None]:
    table.post("matches/2/analysis", plies=2)
    yield
    progress = table.director.get("matches/2/analysis/progress").json()
    assert progress["done"] is not None, progress["problem"] or "the analysis did not last"


@contextmanager
def _transcribing(video: Path, table: VirtualTable) -> Iterator[None]:
    director = Director(table.url, table.pin)
    director.post(f"library/videos/{upload(director, video)}/order", light="A", dark="B", length=0)
    until(lambda: time.sleep(0.5) or director.get("library/videos")[0]["so_far"])
    yield
    assert director.get("library/videos")[0]["state"] == "reading", "the video did not last"


def _round(made: Path, camera: Path, seed: int, meanwhile: Callable) -> Iterator[tuple[str, float]]:
    folder = shutil.copytree(made, made.with_name("live"))
    os.sync()
    yield "start", _start(folder, camera, crowded=made.name == "long")
    with _table(folder) as table:
        _timed(table, "GET", "matches")
        with meanwhile(table):
            yield from _play(table, folder, Random(seed))
            yield "ending the session", _timed(table, "POST", "match")
    shutil.rmtree(folder)


def main(rounds: int, video: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        (camera := Path(scratch) / "camera").mkdir()
        save_picture(camera / "start.jpg", drawn_start())
        boxes = {"empty": nullcontext, "long": _crowded, "analysing": _analysing}
        if video:
            boxes = {"empty": nullcontext, "transcribing": partial(_transcribing, video)}
        for box in boxes:
            with Archive(Path(scratch) / box) as archive:
                archive.open()
                fill(archive, *((GAMES, 25) if box == "long" else (0, 1)))
                if box == "analysing":
                    archive.journal.store(true_match(1, games=18, turns=70))
        found = defaultdict(lambda: defaultdict(list))
        for seed, box in product(range(rounds), boxes):
            for name, seconds in _round(Path(scratch) / box, camera, seed, boxes[box]):
                found[name][box].append(seconds * 1000)
    print(f"Load average {os.getloadavg()[1]:.1f}. Median (longest) in ms, and ratio to empty")
    for name, by_box in found.items():
        for box, times in by_box.items():
            ratio = median(times) / median(by_box["empty"])
            print(f"{name}, {box}: {median(times):.1f} ({max(times):.0f}); {ratio:.2f} times")


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        if sys.argv[1:2] == ["--serve"]:
            _serve(sys.argv[2])
        else:
            main(
                int(sys.argv[1]) if sys.argv[1:] else 5, Path(sys.argv[2]) if sys.argv[2:] else None
            )
