import threading
import time
from contextlib import ExitStack
from random import Random

import pytest

from companion.club.server.running_club import RunningClub
from companion.simulation.club_table import VirtualClubTable
from companion.storage.wall_clock import WallClock
from companion.web.club.app import ClubServer
from tests.soaks.club_evening import BadLink
from tests.support.club_process import Director, until


class Club(Director):
    """The real server in this process, with its director logged in."""

    def __init__(self, folder, stack, hours_out=0):
        self._folder, self._stack = folder, stack
        # The hours that have passed, and those by which the system's clock is wrong.
        self.hours_on, self.hours_out = 0, hours_out
        clock = WallClock(
            folder / "club",
            lambda: time.time() + 3600 * (self.hours_on + self.hours_out),
            lambda: time.monotonic() + 3600 * self.hours_on,
        )
        self.club = stack.enter_context(RunningClub(folder / "club", clock))
        self.server = stack.enter_context(ClubServer(self.club, "123456", "127.0.0.1:0"))
        stopped = threading.Event()

        def chores():
            while not stopped.wait(0.02):
                self.server.refresh()

        (thread := threading.Thread(target=chores)).start()
        stack.callback(lambda: (stopped.set(), thread.join()))
        super().__init__(self.server.web.url, "123456")

    @property
    def overview(self):
        def current():
            seen = self.get("state")["club"]
            return seen["revision"] == f"{self.club.run}-{self.club.snapshot.revision}" and seen

        return until(current)

    def fixture(self, key, event=1):
        return next(f for f in self.get(f"events/{event}")["fixtures"] if f["key"] == key)

    def enter(self, key, side=0, event=1, **more):
        """The player on that side wins."""
        players = self.fixture(key, event)["players"]
        body = {"key": key, "winner": players[side], "loser": players[1 - side]}
        return self.confirm(f"events/{event}/result", **body, **more)

    def phone(self, member):
        """A client that has opened that member's link."""
        client, link = self.visitor(), self.post(f"members/{member}/link")["url"].split("=")[1]
        client.post("me/login", json={"link": link}).raise_for_status()
        return client

    def box(self, name="Table 1", approve=True):
        """Its `wire` can be cut."""
        wire = BadLink(self.url.removeprefix("http://"), None)
        self._stack.callback(wire.close)
        box = VirtualClubTable(self._folder / name, wire.address, Random(1), heartbeat=0.02)
        self._stack.enter_context(box).wire = wire
        box.listen()
        if approve:
            self.post("tables/approve", code=until(lambda: box.code), name=name)
        return box


@pytest.fixture
def problems():
    """Of the pages in the browser."""
    yield (found := [])
    assert not found


@pytest.fixture
def club(tmp_path):
    with ExitStack() as stack:
        yield Club(tmp_path, stack)
