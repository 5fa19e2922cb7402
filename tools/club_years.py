"""The club with ten years behind it: `python -m tools.club_years [SECONDS]`.

It has 300 members, 500 events and 30,000 results, and tonight 64 of them play a knock-out.
Each page is timed just after a result, when nothing of it is cached. Then a result is entered
every two seconds while 50 phones read. Each phone follows the stream and fetches its own page after
every change, as a browser does, and opens some other page every two seconds. The phones share the
machine with the server.
"""

from __future__ import annotations

import asyncio
import datetime
import os
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from itertools import count
from pathlib import Path
from random import Random

from companion.club.server.rows import Member
from companion.club.server.running_club import RunningClub
from companion.club.tournament import acts
from companion.club.tournament.draw import Draw
from companion.club.tournament.event import Event, Outcome
from companion.club.tournament.plan import Plan
from tests.support.club_process import ClubProcess, Director
from tools.club_load import Connection

MEMBERS, EVENTS, PHONES = 300, 500, 50
FIELDS = {"knockout": 32, "double": 31, "round-robin": 12, "groups": 28}  # about 60 matches each
TONIGHT = EVENTS + 1
PAGES = "state", "members", "members/1", "season", "events/250", f"events/{TONIGHT}", "me"
EXPORTS = "members.csv", "season.csv", "season/results.csv", "season.html"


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


def enter_a_result(director: Director) -> float:
    fixtures = director.get(f"events/{TONIGHT}")["fixtures"]
    due = next(f for f in fixtures if all(f["players"]) and not f["how"])
    winner, loser = due["players"]
    began = time.perf_counter()
    director.confirm(f"events/{TONIGHT}/result", key=due["key"], winner=winner, loser=loser)
    return time.perf_counter() - began


def time_the_pages(director: Director) -> None:
    def timed(path: str) -> float:
        began = time.perf_counter()
        director.client.get(path).raise_for_status()
        return time.perf_counter() - began

    for path in *PAGES, *EXPORTS:
        times = [enter_a_result(director) and timed(path) for _ in range(3)]
        print(f"{path}: median {statistics.median(times):.3f} s, slowest {max(times):.3f} s")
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
            await fetch(
                connection,
                rng.choice(["members", "season", f"members/{player}", f"events/{event}"]),
            )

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
