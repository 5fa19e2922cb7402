"""Running the club's server."""

from __future__ import annotations

import gc
import os
import signal
import sys
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from companion.club.discovery import Announcer
from companion.club.server.daily_backups import DailyBackups
from companion.club.server.running_club import RunningClub
from companion.settings import listening_address
from companion.web.club.app import REFRESH_EVERY, ClubServer
from companion.web.common.listening import Announce
from companion.web.common.pin import stored_pin
from hardware.supervisor import Supervisor


def serve(folder: Path, listen: str, announce: Announce) -> None:
    address, supervisor = listening_address(listen), Supervisor()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        club = stack.enter_context(RunningClub(folder))
        pin, made = stored_pin(path := folder / "club-pin")
        server = stack.enter_context(ClubServer(club, pin, address))
        gc.freeze()  # or each full collection would stop everything to walk the club's history
        # A change gives up the interpreter at each query, and busy pages would keep it for 5 ms.
        sys.setswitchinterval(0.0005)
        announcer = stack.enter_context(closing(Announcer(club.run, server.web.port)))
        backups = stack.enter_context(closing(DailyBackups(club, time.monotonic())))
        # Never into the system's log, which others may read.
        secret = pin if made and "NOTIFY_SOCKET" not in os.environ else f"in {path}"
        text = f"The club's page is at {server.web.in_words}. The director's PIN is {secret}"
        announce({"event": "page", "url": server.web.url}, text)
        while True:
            supervisor.alive()
            announcer.offer(server.web.hosts)  # there are none on loopback
            server.refresh()
            backups.poll(time.monotonic())
            time.sleep(REFRESH_EVERY)
