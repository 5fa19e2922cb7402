"""The club's server, real or with virtual tables, and the loop around it."""

from __future__ import annotations

import os
import signal
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from random import Random
from urllib.parse import urlsplit

from companion.cli.common import UseError, say
from companion.club.directing import Directed
from companion.club.discovery import Announcer
from companion.club.event import Event
from companion.club.office import Office
from companion.club.plan import Plan
from companion.club.ratings import Rating
from companion.settings import SettingsError, make_settings
from companion.simulation.club_table import VirtualClubTable
from companion.web.access import new_pin, stored_pin
from companion.web.club.server import CHORES_EVERY, ClubServer
from hardware.system import Supervisor

_DEMO_NAMES = (
    "Ann Bob Chloé Dimitri Elif Farid Greta Hiro Inês Jonas Kemi Luca Maya Nils Olga Pavel Quinn "
    "Rosa Sami Tomás Uma Viktor Wen Xenia Yusuf Zoë Arun Bea Cem Dana Emil Fay"
)


def _checked(listen: str) -> str:
    try:
        address = make_settings({}, {"web.listen": listen}).web.listen
    except SettingsError:
        address = None
    if address is None or address == "off":
        raise UseError(f"--listen is {listen!r:.60}: give an address and a port, as 0.0.0.0:8090")
    return address


def serve(folder: Path, listen: str, as_json: bool) -> None:
    address, supervisor = _checked(listen), Supervisor()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        office = stack.enter_context(Office(folder))
        pin, made = stored_pin(path := folder / "club-pin")
        server = stack.enter_context(ClubServer(office, pin, address))
        announcer = stack.enter_context(closing(Announcer(office.run, server.web.port)))
        # Never into the system's log, which others may read.
        secret = pin if made and "NOTIFY_SOCKET" not in os.environ else f"in {path}"
        text = f"The club's page is at {server.web.url}. The director's PIN is {secret}"
        say(as_json, {"event": "page", "url": server.web.url}, text)
        while True:
            supervisor.alive()
            announcer.offer(urlsplit(server.web.link).hostname)  # there is no link on loopback
            server.do_chores()
            time.sleep(CHORES_EVERY)


def _start_demo_event(office: Office, plan: Plan, players: int, rng: Random) -> int:
    with office.changing() as store:
        members = [
            store.put_member(None, name, Rating(round(rng.gauss(1500, 90)), 400))
            for name in _DEMO_NAMES.split()[:players]
        ]
        number = store.put_event(None, Event(plan))
        Directed(store, number).check_in(members, present=True)
        Directed(store, number).draw()
    return number


def serve_demo(
    plan: Plan, players: int, tables: int, pace: float, stay: bool, listen: str, as_json: bool
) -> None:
    address, pin, rng = _checked(listen), new_pin(), Random()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        office = stack.enter_context(Office(folder))
        number = _start_demo_event(office, plan, players, rng)
        server = stack.enter_context(ClubServer(office, pin, address))
        url = server.web.url
        text = f"Open {url}/#pin={pin} or {url}/tv (Ctrl-C stops)"
        say(as_json, {"event": "page", "url": url, "pin": pin}, text)
        boxes = {
            f"Table {n}": stack.enter_context(
                VirtualClubTable(folder / str(n), urlsplit(url).netloc, rng, heartbeat=0.5)
            )
            for n in range(1, tables + 1)
        }
        to_approve, over, step_at = dict(boxes), False, 0.0
        while stay or not over:
            for name, box in list(to_approve.items()):
                if box.code:
                    server.reception.approve(to_approve.pop(name).code, name)
            if stepping := time.monotonic() >= step_at:
                step_at = time.monotonic() + pace
            for box in boxes.values():
                box.act() if stepping else box.listen()
            server.do_chores()
            with office.reading() as store:
                draw, names = store.draw(number), store.names()
            if draw.finished and not over:
                honours = {title: names[player] for title, player in draw.honours.items()}
                text = "\n".join(f"{title}: {name}" for title, name in honours.items())
                say(as_json, {"event": "finished", "honours": honours}, text)
            over = draw.finished
            time.sleep(CHORES_EVERY if over else min(max(pace, 0.005), CHORES_EVERY))
