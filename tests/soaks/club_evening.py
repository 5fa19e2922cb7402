"""An evening in which everything fails: `python -m tests.soaks.club_evening [EVENINGS]`.

Sixteen players, four real table services, and the club's server in a process of its own. The
server is killed, the tables are restarted, and each link is cut: before a request, or after the
club has acted on it.
"""

from __future__ import annotations

import logging
import select
import socket
import socketserver
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from random import Random

import httpx

from companion.club.server.running_club import DATABASE
from companion.club.server.store import Store
from companion.rules.match import Match
from companion.simulation.club_table import VirtualClubTable
from tests.support.club_process import ClubProcess, until

NAMES = [f"Player {letter}" for letter in "ABCDEFGHIJKLMNOP"]


class BadLink(socketserver.ThreadingTCPServer):
    """Passes bytes on to the club, except while it is `cut`; with `rng`, answers get `lost`."""

    daemon_threads = True

    def __init__(self, club: str, rng: Random | None) -> None:
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self._club, self._rng = ("127.0.0.1", int(club.partition(":")[2])), rng
        self.cut, self.lost = False, 0
        self.address = f"127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def finish_request(self, request: socket.socket, client_address: object) -> None:
        with suppress(OSError), socket.create_connection(self._club) as club:
            for end in request, club:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            doomed = False
            while (
                data := (ready := select.select([request, club], [], [])[0][0]).recv(65536)
            ) and not self.cut:
                if self._rng and data.startswith(b"POST"):
                    doomed = self._rng.random() < (0.4 if b"/record " in data[:40] else 0.05)
                if ready is club and doomed:
                    self.lost += 1
                    return
                (club if ready is request else request).sendall(data)

    def close(self) -> None:
        self.shutdown()
        self.server_close()


def _check(folder: Path, played: dict[str, Match]) -> int:
    """Against the tables' own journals. Returns the number of matches."""
    with closing(Store(folder / DATABASE)) as store:
        draw, names, records = store.draw(1), store.names(), store.recorded(1)
        fixtures = [fixture for fixture in draw.fixtures.values() if fixture.pair]
        assert not store.notes(), store.notes()
        assert len(played) == len(records) == len(fixtures) == len(draw.event.outcomes)
        for fixture in fixtures:
            match = played[ticket := records[fixture.key, frozenset(fixture.players)]]
            assert store.record(ticket) == match and match.winner is not None
            assert match.names[match.winner] == names[fixture.winner]
            assert dict(store.record(ticket).tags)["DiceSeed"] == dict(match.tags)["DiceSeed"]
        losers = {match.names[match.winner.other] for match in played.values()}
        assert {*NAMES} - losers == {names[draw.winner]}
    return len(played)


def play_evening(folder: Path, seed: int) -> Counter[str]:
    rng, tally = Random(seed), Counter()
    with ExitStack() as stack:
        club = stack.enter_context(ClubProcess(folder / "club"))
        director = club.director()
        links = [stack.enter_context(closing(BadLink(club.address, rng))) for _ in range(4)]

        def switch_on(number: int) -> VirtualClubTable:
            return VirtualClubTable(folder / str(number), links[number].address, rng, 0.05)

        tables = [switch_on(number) for number in range(4)]
        stack.callback(lambda: [table.__exit__() for table in tables])
        for number, table in enumerate(tables):
            table.listen()
            director.post("tables/approve", code=until(lambda t=table: t.code), name=f"T{number}")
        director.start_event(NAMES, terms={"length": 1})
        visitor, deadline, back_at = director.visitor(), time.monotonic() + 600, None

        def finished() -> bool:
            with suppress(httpx.HTTPError):
                return bool(visitor.get("events/1").json()["finished"])
            return False

        while any(table.table.ticket for table in tables) or not finished():
            assert time.monotonic() < deadline, "the evening is stuck"
            for number, table in enumerate(tables):
                playing = bool(table.table.ticket)
                table.act()
                tally["steps"] += playing
                if rng.random() < (0.05 if links[number].cut else 0.01):
                    links[number].cut = not links[number].cut
                    tally["links cut"] += links[number].cut
                if playing and rng.random() < (0.005 if table.table.ticket else 0.3):
                    table.__exit__()
                    tables[number] = switch_on(number)
                    tally["tables restarted"] += 1
                due = tally["steps"] > 450 * tally["servers killed"] + 100
                if playing and due and back_at is None and rng.random() < 0.03:
                    club.kill()
                    back_at = time.monotonic() + rng.random()
                    tally["servers killed"] += 1
            if back_at and time.monotonic() > back_at:
                club.start()
                back_at = None
            time.sleep(0.01)
        played = {}
        for table in tables:
            journal = table.archive.journal
            played |= {t: journal.match(n) for t, n in journal.finished_tickets().items()}
        tally["answers lost"] = sum(link.lost for link in links)
    tally["matches"] = _check(folder / "club", played)
    return tally


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    total: Counter[str] = Counter()
    for evening in range(int(sys.argv[1]) if sys.argv[1:] else 10):
        with tempfile.TemporaryDirectory() as scratch:
            total += play_evening(Path(scratch), evening) + Counter(evenings=1)
        print(dict(total), flush=True)
