"""The club's web application, and the round of chores that keeps it current."""

import logging
import time
from collections.abc import Callable, Iterable
from typing import Self

from fastapi import Depends, FastAPI, Response
from fastapi.responses import FileResponse

from companion.club.lists.cells import MOST_BYTES
from companion.club.messages import LARGEST_RECORD
from companion.club.server import history
from companion.club.server.backups import LARGEST_BACKUP
from companion.club.server.box_registry import BoxRegistry
from companion.club.server.running_club import RunningClub
from companion.club.server.snapshot import Snapshot
from companion.errors import NotFoundError, NotYoursError, StorageError
from companion.storage.analyses import Analyses
from companion.web.club import (
    box_routes,
    director_routes,
    phone_routes,
    public_routes,
    results_page,
    sheets,
    study_routes,
)
from companion.web.club.stream import ClubStream
from companion.web.common import clock_routes, phones
from companion.web.common.access import Access, Body
from companion.web.common.routes import PAGES, mount_pages, new_app, session_routes
from companion.web.common.server import Server
from companion.web.library import app as library
from companion.web.library import uploads
from hardware.network import HOTSPOT_TAKES, hotspot_devices

REFRESH_EVERY = 0.2  # seconds
_NETWORK_EVERY = 10
_PAGES = PAGES / "club"
_BODIES = {
    "/api/members/import": Body("application/octet-stream", MOST_BYTES),
    "/api/members/columns": Body("application/octet-stream", MOST_BYTES),
    "/api/restore": Body("application/octet-stream", LARGEST_BACKUP),
    "/api/table/record": Body(most=LARGEST_RECORD),
    **uploads.BODIES,
}
_STATUSES: dict[type[Exception], int] = {
    NotYoursError: 403,
    NotFoundError: 404,
    StorageError: 507,
    OSError: 507,
}
_log = logging.getLogger(__name__)


def make_app(
    club: RunningClub, registry: BoxRegistry, updates: ClubStream, pin: str, url: Callable[[], str]
) -> FastAPI:
    # Cookies ignore ports, and a table's page may be on the same machine.
    access = Access(pin, cookie="club-director", file=club.folder / "club-logins")
    app, analyses = new_app(_STATUSES, _BODIES), Analyses(club.folder)
    own_keys = box_routes.routes(registry), phone_routes.routes(club)
    public = (
        public_routes.routes(club, updates, access),
        study_routes.routes(club, access, analyses),
    )
    for router in *own_keys, *public:
        app.include_router(router, prefix="/api")
    app.include_router(session_routes(access, virtual=False), prefix="/api")
    for_phones = phones.routes(lambda: "" if "//127." in url() else url())
    clock = clock_routes.routes(club.tell_time)
    for router in *director_routes.routes(club, registry, url), for_phones, clock:
        app.include_router(router, prefix="/api", dependencies=[Depends(access.require_director)])
    app.include_router(library.routes(club.folder, analyses, access.require_director))

    @app.get("/api/link.svg")
    def link() -> Response:
        return phones.qr_code(url())

    @app.get("/tv")
    async def television() -> Response:
        return FileResponse(_PAGES / "tv.html")

    mount_pages(app, "club")
    return app


def _prepare_exports(club: Snapshot, events: Iterable[int]) -> None:
    for number in events:
        results_page.event(club, number)
        sheets.results(club, [number], for_director=False)


class ClubServer:
    """Call `refresh` every REFRESH_EVERY seconds."""

    def __init__(self, club: RunningClub, pin: str, address: str) -> None:
        self.registry, self._updates = BoxRegistry(club), ClubStream(club)
        self._club, self._network_due = club, 0.0
        (now := club.snapshot).work_ahead()
        this, *earlier = [history.season_draws(now, n) for n in history.season_names(now)] or [{}]
        _prepare_exports(now, this)
        self._unprepared = [number for season in reversed(earlier) for number in season]
        self._updates.gather()
        app = make_app(club, self.registry, self._updates, pin, lambda: self.web.url)
        self.web: Server = Server(app, self._updates, address)

    def refresh(self) -> None:
        if time.monotonic() >= self._network_due:
            self._network_due = time.monotonic() + _NETWORK_EVERY
            full = bool(self.web.hosts) and hotspot_devices() >= HOTSPOT_TAKES
            self._updates.network = {"links": self.web.links, "hotspot_full": full}
        self.registry.forget_silent_boxes()
        try:
            self._club.follow_the_clock()
        except StorageError as error:
            _log.error("%s", error)
        self._updates.gather()
        # One at a time, since years of them would hold up the start for seconds.
        if self._unprepared:
            now = self._club.snapshot
            _prepare_exports(now, now.draws.keys() & {self._unprepared.pop()})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.web.__exit__()
