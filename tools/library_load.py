"""The library's memory during a 4 GB upload, and its list with 5,000 matches.

python -m tools.library_load [VIDEO]

The upload is noise, or that video padded out, which a child process also searches for a board.
"""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from statistics import median

import psutil

from companion.library.catalogue import Catalogue
from tests.support.club_process import Director, until
from tests.support.library_process import LibraryProcess, upload
from tests.support.true_match import true_match

BYTES, MATCHES = 4_000_000_000, 5000
ASKED = ["matches", "matches?skip=4900", "matches?search=player+17", "matches?search=nobody"]
ASKED += ["player?name=Player+0"]


def uploading(folder: Path, video: str | None) -> None:
    path = folder / "large.mp4"
    shutil.copy(video, path) if video else path.write_bytes(os.urandom(10**7))
    os.truncate(path, BYTES)
    with LibraryProcess(folder / "upload") as library:
        server, director = psutil.Process(library.process.pid), Director(library.url, library.pin)
        director.get("library/videos")
        used, began, children = [server.memory_info().rss], time.perf_counter(), [0]
        (sender := threading.Thread(target=upload, args=(director, path))).start()
        while sender.is_alive():
            used.append(server.memory_info().rss)
            with suppress(psutil.Error):
                children.append(sum(child.memory_info().rss for child in server.children()))
            time.sleep(0.05)
        assert director.get("library/videos")[0]["received"] == BYTES
    print(f"Upload: {time.perf_counter() - began:.0f} s, from {used[0] / 1e6:.0f} MB", end=" ")
    print(f"to at most {max(used) / 1e6:.0f} MB, and {max(children) / 1e6:.0f} MB in children")
    shutil.rmtree(folder / "upload")


def listing(folder: Path) -> None:
    played = [true_match(seed) for seed in range(10)]
    with Catalogue.of(folder) as catalogue:
        for n in range(MATCHES):
            tags = ("Event", f"Open {n % 90}"), ("EventDate", f"{2000 + n % 26}.{n % 12 + 1}.5")
            names = "Player 0", f"Player {n % 300 + 1}"
            catalogue.journal.store(replace(played[n % 10], names=names, tags=tags))
    with LibraryProcess(folder) as library:
        director, began = Director(library.url, library.pin), time.perf_counter()

        def timed(path: str) -> float:
            began = time.perf_counter()
            director.get(f"library/{path}")
            return time.perf_counter() - began

        print(f"The first page of a journal that was never listed: {timed('matches'):.3f} s")
        until(lambda: director.get("library/matches")["count"] == MATCHES, 600)
        print(f"All of it is listed after {time.perf_counter() - began:.0f} s")
        for path in ASKED:
            times = [timed(path) for _ in range(20)]
            print(f"{path}: median {median(times):.3f} s, longest {max(times):.3f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        uploading(Path(scratch), next(iter(sys.argv[1:]), None))
        listing(Path(scratch) / "list")
