"""The club under load, and the time to pair a Swiss round: `python -m tools.club_load [SECONDS]`.

Sixty-four boxes each report a turn a second and deliver a real 7-point record after 15 to 45
turns, while 200 spectators follow the stream. One in ten fetches the event after each change,
as a TV does. The boxes and spectators share the machine with the server.
"""

from __future__ import annotations

import asyncio
import json
import re
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from random import Random

from companion.club.messages import Delivery
from companion.rules import START
from companion.rules.match import Match
from tests.support.club_process import ClubProcess
from tests.support.random_match import random_match

TABLES, SPECTATORS = 64, 200
_TURN = re.compile(rb'"turn":(\d+)')


class Connection:
    """Bare HTTP, since a client library would cost more than the server that is measured."""

    async def open(self, address: str, key: str = "", member: str = "") -> Connection:
        host, port = address.split(":")
        self.reader, self._writer = await asyncio.open_connection(host, port, limit=2**24)
        self._key, self._member = key, member
        return self

    def send(self, path: str, body: bytes = b"") -> None:
        head = (
            f"{'POST' if body else 'GET'} /api/{path} HTTP/1.1\r\nHost: club\r\n"
            f"Authorization: Bearer {self._key}\r\nContent-Type: application/json\r\n"
            f"Cookie: club-member={self._member}\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        self._writer.write(head.encode() + body)

    async def ask(self, path: str, body: bytes = b"") -> bytes:
        self.send(path, body)
        head = await self.reader.readuntil(b"\r\n\r\n")
        assert head.startswith(b"HTTP/1.1 200"), head
        return await self.reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))


class Load:
    def __init__(self, address: str, record: Match) -> None:
        self._address, self._record, self._rng = address, record, Random(1)
        self.sent: list[float] = []  # each update's time; its number goes in as its turn
        self.delays: list[float] = []
        self.delivered: list[str] = []
        self.stop_at = 0.0

    async def box(self, key: str) -> None:
        link = await Connection().open(self._address, key)
        await asyncio.sleep(self._rng.random())
        booking, turns, due = None, 0, time.monotonic()
        while time.monotonic() < self.stop_at:
            report: dict[str, object] = {"free": booking is None}
            if booking:
                live = {"names": booking["names"], "score": [0, 0], "length": 7, "player": 0}
                live |= {"board": [START.mover] * 2, "light": 0, "dice": [3, 1], "flagged": False}
                live |= {"cube": {"value": 1, "owner": None, "offer": None}, "turn": len(self.sent)}
                report |= {"ticket": booking["ticket"], "begun": True, "live": live}
                self.sent.append(time.monotonic())
            answer = json.loads(await link.ask("table/report", json.dumps(report).encode()))
            await asyncio.sleep((due := due + 1) - time.monotonic())
            if booking is None:
                booking, turns = answer["booking"], self._rng.randint(15, 45)
            elif (turns := turns - 1) == 0:
                match = replace(self._record, names=tuple(booking["names"]))
                delivery = Delivery(ticket=booking["ticket"], match=match)
                await link.ask("table/record", delivery.model_dump_json().encode())
                self.delivered.append(booking["ticket"])
                booking = None

    async def spectator(self, television: bool) -> None:
        stream, seen = await Connection().open(self._address), set()
        stream.send("stream")
        fetching = None

        async def fetch() -> None:
            await (await Connection().open(self._address)).ask("events/1")

        while message := await stream.reader.readuntil(b"\n\n"):
            now, turns = time.monotonic(), {int(turn) for turn in _TURN.findall(message)} - seen
            self.delays += [now - self.sent[turn] for turn in turns]
            seen |= turns
            if television and b'"club":' in message and (fetching is None or fetching.done()):
                fetching = asyncio.create_task(fetch())


async def _load(club: ClubProcess, seconds: float) -> None:
    matches = (random_match(seed).table.match for seed in range(100))
    load = Load(club.address, next(m for m in matches if m.rules.length == 7))
    director, keys = club.director(), [f"{number:064}" for number in range(TABLES)]
    for number, key in enumerate(keys):
        link = await Connection().open(club.address, key)
        code = json.loads(await link.ask("table/report", b'{"free": true}'))["code"]
        director.post("tables/approve", code=code, name=f"Table {number + 1}")
    names = [f"Player {number}" for number in range(256)]
    director.start_event(names, last_chance=True, variations=[{"terms": {"length": 7}}])
    watching = [asyncio.create_task(load.spectator(n % 10 == 0)) for n in range(SPECTATORS)]
    await asyncio.sleep(2)
    load.stop_at = time.monotonic() + seconds
    await asyncio.gather(*map(load.box, keys))
    await asyncio.sleep(2)
    assert not any(task.done() for task in watching), "a spectator was dropped"
    stored = [f["record"] for f in director.get("events/1")["fixtures"] if f["how"] == "played"]
    expected, delays = len(load.sent) * SPECTATORS, load.delays
    print(f"{len(load.sent)} updates in {seconds:g} s; {len(delays)} of {expected} sightings")
    print(f"within a second: {sum(delay < 1 for delay in delays) / expected:.2%}")
    slow = statistics.quantiles(delays, n=20)[-1]
    print(f"median {statistics.median(delays):.2f} s; 95% within {slow:.2f} s")
    print(f"{len(stored)} results; each stored once: {sorted(stored) == sorted(load.delivered)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, ClubProcess(Path(scratch)) as process:
        asyncio.run(_load(process, float(sys.argv[1]) if sys.argv[1:] else 120))
