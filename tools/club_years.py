"""The club with ten years behind it: `python -m tools.club_years [SECONDS]`.

It has 300 members, 500 events and 30,000 results, and tonight 64 of them play a knock-out.
Each result has a box's record and its analysis, for which one match of 200 turns stands in.

Each page is timed just after a result, when nothing of it is cached. Then a result is entered
every two seconds while 50 phones read. Each phone follows the stream and fetches its own page after
every change, as a browser does, and opens some other page every two seconds. The phones share the
machine with the server.
"""

from __future__ import annotations

import asyncio
import datetime
import os
import sqlite3
import statistics
import sys
import tempfile
import time
import zlib
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from itertools import count
from pathlib import Path
from random import Random

from pydantic import TypeAdapter

from companion.club.messages import Booking
from companion.club.server.rows import Member
from companion.club.server.running_club import DATABASE, RunningClub
from companion.club.server.store import Store
from companion.club.tournament import acts
from companion.club.tournament.draw import Draw
from companion.club.tournament.event import Event, Outcome
from companion.club.tournament.plan import Plan
from companion.rules.match import Match
from companion.storage.analyses import Analyses
from companion.web.club.app import REFRESH_EVERY
from tests.support.club_process import ClubProcess, Director
from tests.support.true_match import true_match
from tools.club_load import Connection

MEMBERS, EVENTS, PHONES = 300, 500, 50
FIELDS = {"knockout": 32, "double": 31, "round-robin": 12, "groups": 28}  # about 60 matches each
TONIGHT = EVENTS + 1
PLAYER = "members/1", "members/1/performance"
PAGES = "state", "members", *PLAYER, "season", "events/250", f"events/{TONIGHT}", "me"
EXPORTS = "members.csv", "season.csv", "season/results.csv", "season.html"
RECORD = true_match(1, games=4, turns=50)


def fill(folder: Path) -> None:
    """Member 1 is in every event."""
    rng, orders = Random(1), count(1)
    with RunningClub(folder) as club, club.changing() as store:
        for number in range(MEMBERS):
            store.put_member(Member(None, f"Member {number + 1}"))
        for week in range(EVENTS):
            kind, size = [*FIELDS.items()][week % len(FIELDS)]
            date = store.today - datetime.timedelta(weeks=EVENTS - week)
            plan = Plan(name=f"Week {week}", format=kind, date=date, seed="1")
            players = 1, *rng.sample(range(2, MEMBERS + 1), size - 1)
            event = acts.drawn(Event(plan, players), store.names(), dict.fromkeys(players, 0))
            while due := Draw(event).due:
                won = (Outcome(f.key, *rng.sample(f.pair, 2), 7, next(orders), (7, 3)) for f in due)
                event = replace(event, outcomes=(*event.outcomes, *won))
            store.put_event(None, event)
        for _ in range(results := next(orders) - 1):
            store.next_order()
    print(f"{MEMBERS} members, {EVENTS} events, {results} results")


def add_records(folder: Path) -> None:
    with Store(folder / DATABASE) as store:
        played = [
            (number, outcome.key, outcome.winner, outcome.loser)
            for number, draw in store.draws().items()
            for outcome in draw.event.outcomes
        ]
    data = zlib.compress(TypeAdapter(Match).dump_json(RECORD))
    with closing(sqlite3.connect(folder / DATABASE)) as db, db:  # the store would take minutes
        for number, row in enumerate(played):
            ticket = f"00000000-{number:016x}"
            booking = Booking(ticket=ticket, names=RECORD.names, match={"length": 7}, clock={})
            values = ticket, *row, booking.model_dump_json()
            db.execute("INSERT INTO tickets VALUES (?, 1, ?, ?, ?, ?, 1, ?, 1, NULL)", values)
            db.execute("INSERT INTO records VALUES (?, 4, ?)", (ticket, data))
    kept = Analyses(folder)
    kept.made(RECORD, plies=0)
    [analysis] = kept.folder.iterdir()
    for number in range(len(played)):  # so that the folder is as slow to list as a real one
        analysis.with_name(f"{number:032x}{analysis.name[32:]}").touch()


def enter_a_result(director: Director) -> float:
    fixtures = director.get(f"events/{TONIGHT}")["fixtures"]
    due = next(f for f in fixtures if all(f["players"]) and not f["how"])
    winner, loser = due["players"]
    began = time.perf_counter()
    director.confirm(f"events/{TONIGHT}/result", key=due["key"], winner=winner, loser=loser)
    return time.perf_counter() - began


def time_the_pages(director: Director) -> None:
    prepared = time.monotonic() + 1.2 * EVENTS * REFRESH_EVERY  # earlier years' exports

    def timed(path: str) -> float:
        began = time.perf_counter()
        director.client.get(path).raise_for_status()
        return time.perf_counter() - began

    def report(what: str, times: list[float]) -> None:
        print(f"{what}: median {statistics.median(times):.3f} s, slowest {max(times):.3f} s")

    times, unread = [], 1
    while unread:
        began, unread = time.perf_counter(), director.get("members/1/performance")["unread"]
        times.append(time.perf_counter() - began)
    report(f"members/1/performance, the {len(times)} requests that index the records", times)
    for path in *PAGES, *EXPORTS:
        report(path, [enter_a_result(director) and timed(path) for _ in range(3)])
    time.sleep(max(prepared - time.monotonic(), 0))
    seasons = director.get("season")["seasons"][1:]
    for path in EXPORTS[1:]:
        report(f"{path} of earlier years", [timed(f"{path}?name={name}") for name in seasons])
    first = next(f for f in director.get("events/1")["fixtures"] if f["how"] == "played")
    winner, loser = sorted(first["players"], key=lambda player: player != first["winner"])
    director.confirm("events/1/result", key=first["key"], winner=winner, loser=loser, length=9)
    print(f"members/1, once the oldest result is corrected: {timed('members/1'):.3f} s")


async def read_and_write(
    address: str, director: Director, links: list[str], seconds: float
) -> None:
    rng, times = Random(1), defaultdict(list)

    async def fetch(connection: Connection, path: str) -> None:
        began = time.perf_counter()
        await connection.ask(path)
        times["pages"].append(time.perf_counter() - began)

    async def follow(link: str) -> None:
        stream, own = [await Connection().open(address, member=link) for _ in range(2)]
        stream.send("stream")
        while message := await stream.reader.readuntil(b"\n\n"):
            if b'"club":' in message:
                await fetch(own, "me")

    async def browse() -> None:
        connection = await Connection().open(address)
        while True:
            await asyncio.sleep(rng.uniform(1, 3))
            player, event = rng.randint(1, MEMBERS), rng.choice([TONIGHT, rng.randint(1, EVENTS)])
            page = rng.choice(["members", "season", f"members/{player}", f"events/{event}"])
            await fetch(connection, page)
            if page.startswith("members/"):
                await fetch(connection, f"{page}/performance")

    phones = [asyncio.create_task(job) for link in links for job in (follow(link), browse())]
    for _ in range(int(seconds / 2)):
        await asyncio.sleep(2)
        times["results"].append(await asyncio.to_thread(enter_a_result, director))
    assert not any(phone.done() for phone in phones), "a phone was dropped"
    for kind, taken in times.items():
        middle, slow = (
            statistics.median(taken),
            statistics.quantiles(taken, n=20, method="inclusive")[-1],
        )
        print(
            f"{len(taken)} {kind}: median {middle:.3f} s, 95% within {slow:.3f} s, "
            f"slowest {max(taken):.3f} s"
        )


def cpu_seconds(process: int) -> float:
    ticks = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:13]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def main(seconds: float) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        fill(Path(scratch))
        add_records(Path(scratch))
        began = time.perf_counter()
        with ClubProcess(Path(scratch)) as club:
            print(f"the server starts in {time.perf_counter() - began:.1f} s")
            director = club.director()
            for number in range(16):
                director.post("tables", name=f"Table {number + 1}")
            director.start_event([f"Member {number + 1}" for number in range(64)])
            links = [link["url"].split("=")[1] for link in director.post("members/links")[:PHONES]]
            director.post("me/login", link=links[0])
            time_the_pages(director)
            used = cpu_seconds(club.process.pid)
            asyncio.run(read_and_write(club.address, director, links, seconds))
            print(
                f"the server used {(cpu_seconds(club.process.pid) - used) / seconds:.0%} of a core"
            )


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 60)
