"""An evening on virtual tables, to watch in the browser."""

from __future__ import annotations

import signal
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from random import Random
from urllib.parse import urlsplit

from companion.club.server.event_editor import EventEditor
from companion.club.server.rows import Member
from companion.club.server.running_club import RunningClub
from companion.club.tournament.event import Event
from companion.club.tournament.plan import Plan
from companion.club.tournament.ratings import Rating
from companion.settings import listening_address
from companion.simulation.club_table import VirtualClubTable
from companion.web.club.app import REFRESH_EVERY, ClubServer
from companion.web.common.listening import Announce
from companion.web.common.pin import new_pin

_DEMO_NAMES = (
    "Ann Bob Chloé Dimitri Elif Farid Greta Hiro Inês Jonas Kemi Luca Maya Nils Olga Pavel Quinn "
    "Rosa Sami Tomás Uma Viktor Wen Xenia Yusuf Zoë Arun Bea Cem Dana Emil Fay"
)


def _start_demo_event(club: RunningClub, plan: Plan, players: int, rng: Random) -> int:
    with club.changing() as store:
        members = [
            store.put_member(Member(None, name, Rating(round(rng.gauss(1500, 90)), 400)))
            for name in _DEMO_NAMES.split()[:players]
        ]
        number = store.put_event(None, Event(plan))
        EventEditor(store, number).enter(members)
    with club.changing() as store:
        EventEditor(store, number).draw(club.snapshot.ratings)
    return number


def serve_demo(
    plan: Plan, players: int, tables: int, pace: float, stay: bool, listen: str, announce: Announce
) -> None:
    address, pin, rng = listening_address(listen), new_pin(), Random()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        club = stack.enter_context(RunningClub(folder))
        number = _start_demo_event(club, plan, players, rng)
        server = stack.enter_context(ClubServer(club, pin, address))
        url = server.web.url
        text = f"Open {url}/#pin={pin} or {url}/tv (Ctrl-C stops)"
        announce({"event": "page", "url": url, "pin": pin}, text)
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
                    server.registry.approve(to_approve.pop(name).code, name)
            if stepping := time.monotonic() >= step_at:
                step_at = time.monotonic() + pace
            for box in boxes.values():
                box.act() if stepping else box.listen()
            server.refresh()
            draw, names = club.snapshot.draw(number), club.snapshot.names
            if draw.finished and not over:
                honours = {title: names[player] for title, player in draw.honours.items()}
                text = "\n".join(f"{title}: {name}" for title, name in honours.items())
                announce({"event": "finished", "honours": honours}, text)
            over = draw.finished
            time.sleep(REFRESH_EVERY if over else min(max(pace, 0.005), REFRESH_EVERY))
