"""The table as `companion run` puts it together, on simulated time and with parts that fail."""

from __future__ import annotations

import socket
import struct
import threading
from collections import Counter
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from random import Random
from unittest.mock import patch

import httpx
from zeroconf import Zeroconf

from companion.box import club_connection
from companion.box.club_link import ClubLink
from companion.box.last_minute import LastMinute
from companion.box.rollers import SeededRoller
from companion.box.service import Devices
from companion.club import discovery
from companion.screens.drawing import draw
from companion.settings import Settings
from companion.simulation.matches import SIZE
from companion.simulation.rig import OledBus, Rig
from companion.storage.archive import Archive
from companion.web.table.bridge import Bridge
from companion.web.table.messages import Hands, Site
from hardware.buttons import RemoteButtons
from hardware.displays import Oled
from tests.soaks.club_evening import BadLink
from tests.soaks.day.camera import FAULTS, Camera

PARTS = "camera", "display", "network"
_WORKS_FOR, _FAILS_FOR = 480, (15, 240)  # seconds: on average, and at the least and most
_RESET_ON_CLOSING = socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0)


class _LooseWire(OledBus):
    plugged = True

    def command(self, *_: int) -> None:
        if not self.plugged:
            raise OSError("remote I/O error")


class FailingBox(Rig):
    """While it is `failing`, each part fails by itself, for a quarter of the time or so."""

    def __init__(self, folder: Path, club: str, rng: Random) -> None:
        self._rng, self._wire, self._parts = rng, _LooseWire(), ExitStack()
        self.counts: Counter[str] = Counter()
        self.failing, self.failed = False, set()
        self._changes_at = {part: rng.expovariate(1 / _WORKS_FOR) for part in PARTS}
        self._watching: list[socket.socket] = []
        keep = self._parts.enter_context
        self.camera = keep(Camera(folder, SIZE))
        self.archive = keep(Archive(folder / "data", 50e6))
        self.archive.open()
        seeds = Random(rng.random())
        self._last_minute = keep(closing(LastMinute(self.archive)))
        roller = SeededRoller(lambda: f"{seeds.getrandbits(256):064x}")
        super().__init__(self.archive, Settings(), roller, listeners=[self._last_minute])

        site, wake = Site(self.archive.folder, "123456", None), threading.Event()
        self._bridge = keep(Bridge(site, "127.0.0.1:0", Hands(RemoteButtons(None, 1, wake)), wake))
        self._port = self._bridge.listening.port

        # The search is the real one, on no interface, so that nothing is sent.
        self._network = keep(closing(BadLink(club, Random(rng.random()))))
        keep(patch.object(discovery, "Zeroconf", lambda **_: Zeroconf([], unicast=True)))
        keep(patch.object(club_connection, "find_clubs", self._search))
        self.link = keep(
            club_connection.ClubConnection("auto", self.archive.folder, heartbeat=0.05)
        )
        self._club_link = ClubLink(self.service, self.archive.journal, self.link)

    def _devices(self, settings: Settings) -> Devices:
        return replace(super()._devices(settings), display=Oled("ssd1306", lambda: self._wire))

    def __exit__(self, *_: object) -> None:
        self._parts.close()
        super().__exit__()

    def _search(self) -> list[str]:
        self.counts["searches for the club"] += 1
        return discovery.find_clubs(0.01) or [self._network.address]

    def advance(self, seconds: float) -> None:
        for part in PARTS:
            if self.now >= self._changes_at[part] and (self.failing or part in self.failed):
                self._change(part)
        self.picture = self.camera.picture()
        super().advance(seconds)
        self._club_link.poll(self.now)
        self._last_minute.poll(self.service, self.now)
        self._bridge.poll(self.service, self._last_minute, self.now)

    def _change(self, part: str) -> None:
        self.failed ^= {part}
        fails, rng = part in self.failed, self._rng
        lasts = rng.uniform(*_FAILS_FOR) if fails else rng.expovariate(1 / _WORKS_FOR)
        self._changes_at[part] = self.now + lasts
        self.counts[f"{part} failures"] += fails
        if part == "camera":
            self.camera.fail(rng.choice(FAULTS)) if fails else self.camera.mend()
        elif part == "display":
            self._wire.plugged = not fails
        else:
            self._network.cut = fails
            self.drop_spectators() if fails else self.let_spectators_in()

    def mend(self) -> None:
        self.failing = False
        for part in sorted(self.failed):
            self._change(part)

    def shows_its_screen(self) -> bool:
        return self._wire.picture().tobytes() == draw(self.service.screen).tobytes()

    def let_spectators_in(self) -> None:
        """One looks round, and three follow the match without ever reading what they are sent."""
        url, number = f"http://127.0.0.1:{self._port}", self.service.match
        with httpx.Client(base_url=url, trust_env=False, verify=False, timeout=60) as phone:
            for path in "", "api/state", "api/display.png", "api/matches", f"api/matches/{number}":
                phone.get(path).raise_for_status()
        for _ in range(3):
            self._watching.append(stream := socket.create_connection(("127.0.0.1", self._port)))
            stream.sendall(b"GET /api/events HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
        self.counts["spectators"] += 4

    def drop_spectators(self) -> None:
        while self._watching:
            with suppress(OSError), self._watching.pop() as stream:
                stream.setsockopt(*_RESET_ON_CLOSING)
