"""The club's web application, and the round of chores that keeps it current."""

import logging
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Self

import segno
from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from companion.club.backups import LARGEST_BACKUP
from companion.club.deliveries import NotYours
from companion.club.member_list import MOST_BYTES
from companion.club.messages import LARGEST_RECORD
from companion.club.office import Office
from companion.club.reception import Reception
from companion.club.store import NotFound, StoreError
from companion.web.access import Access, Body, Guard
from companion.web.club import directing, tables, watching
from companion.web.club.feed import Feed
from companion.web.server import Server, refused, session_routes

CHORES_EVERY = 0.2  # seconds
_PAGES = Path(__file__).with_name("pages")
_BODIES = {
    "/api/members/import": Body("application/octet-stream", MOST_BYTES),
    "/api/restore": Body("application/octet-stream", LARGEST_BACKUP),
    "/api/table/record": Body(most=LARGEST_RECORD),
}
_STATUSES = {NotYours: 403, NotFound: 404, StoreError: 507, OSError: 507}
_log = logging.getLogger(__name__)


def _failed(request: Request, error: Exception) -> Response:
    status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
    return JSONResponse({"detail": getattr(error, "strerror", None) or str(error)}, status)


def make_app(
    office: Office, reception: Reception, feed: Feed, pin: str, url: Callable[[], str]
) -> FastAPI:
    # Cookies ignore ports, and a table's page may be on the same machine.
    app, access = FastAPI(openapi_url=None), Access(pin, cookie="club-director")
    app.add_middleware(Guard, bodies=_BODIES)
    for kind in RequestValidationError, ValueError:
        app.add_exception_handler(kind, refused)
    for failure in _STATUSES:
        app.add_exception_handler(failure, _failed)
    for router in tables.routes(reception), watching.routes(office, feed):
        app.include_router(router, prefix="/api")
    app.include_router(session_routes(access, virtual=False), prefix="/api")
    guarded = [Depends(access.require_director)]
    app.include_router(directing.routes(office, reception), prefix="/api", dependencies=guarded)

    @app.get("/api/link.svg")
    def link() -> Response:
        segno.make_qr(url()).save(picture := BytesIO(), "svg", light="white", omitsize=True)
        return Response(picture.getvalue(), media_type="image/svg+xml")

    @app.get("/tv")
    async def television() -> Response:
        return FileResponse(_PAGES / "tv.html")

    # What the club has no page of its own for comes from the table's pages.
    app.mount("/", StaticFiles(directory=_PAGES, packages=[("companion.web", "pages")], html=True))
    return app


class ClubServer:
    """Call `do_chores` every CHORES_EVERY seconds."""

    def __init__(self, office: Office, pin: str, address: str) -> None:
        self.reception, self._feed = Reception(office), Feed(office)
        self._feed.gather()
        app = make_app(office, self.reception, self._feed, pin, lambda: self.web.url)
        self.web: Server = Server(app, self._feed, address)

    def do_chores(self) -> None:
        self.reception.forget_the_silent()
        try:
            self._feed.gather()
        except StoreError as error:
            _log.error("%s", error)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.web.__exit__()
