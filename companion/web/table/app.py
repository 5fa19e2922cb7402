"""A table's web application, and the process that serves it."""

import logging
import os
import socket
import sys
import threading
from multiprocessing.connection import Connection

import uvicorn
from fastapi import Depends, FastAPI, Request, Response
from fastapi.responses import FileResponse

from companion.box.delay import stored_delay
from companion.errors import DamagedError
from companion.storage.analyses import Analyses
from companion.storage.wall_clock import WallClock
from companion.web.common import clock_routes, phones
from companion.web.common.access import Access
from companion.web.common.routes import PAGES, mount_pages, new_app, session_routes
from companion.web.common.server import configured
from companion.web.library import app as library
from companion.web.library import uploads
from companion.web.study.stored_matches import StoredMatches
from companion.web.table import (
    camera_routes,
    director_routes,
    new_match_routes,
    public_routes,
    record_routes,
    report_routes,
    virtual_routes,
)
from companion.web.table.audience import Audience
from companion.web.table.link import TableLink
from companion.web.table.messages import Site


def make_app(site: Site, table: TableLink) -> FastAPI:
    app, folder = new_app({DamagedError: 503, OSError: 507}, uploads.BODIES), site.folder
    access, analyses = Access(site.pin, file=site.logins), Analyses(folder)
    audience = Audience(table, access)
    app.include_router(public_routes.routes(table, audience), prefix="/api")
    app.include_router(new_match_routes.for_players(table, audience), prefix="/api")
    app.include_router(session_routes(access, site.virtual), prefix="/api")

    # Until the table runs, its journal may yet be replaced.
    started = [Depends(table.started)]
    records = record_routes.routes(StoredMatches(folder), analyses, access, audience)
    app.include_router(records, prefix="/api", dependencies=started)
    shelves = library.routes(folder, analyses, access.require_director, table.when_running)
    app.include_router(shelves, dependencies=started)

    guarded = [
        director_routes.routes(table),
        camera_routes.routes(table),
        new_match_routes.for_director(table),
        report_routes.routes(table, folder),
        clock_routes.routes(WallClock(folder).tell),
        phones.routes(lambda: next(iter(table.latest.links if table.latest else ()), "")),
    ]
    for router in [*guarded, virtual_routes.routes(table)] if site.virtual else guarded:
        app.include_router(router, prefix="/api", dependencies=[Depends(access.require_director)])

    def view(request: Request) -> Response:
        return FileResponse(PAGES / f"table{request.url.path}.html")

    for path in "/tv", "/stream":
        app.add_route(path, view)
    mount_pages(app, "table")
    return app


def serve_page(site: Site, listener: socket.socket, pipe: Connection) -> None:
    """Until the table has gone."""
    logging.basicConfig(format="companion: %(message)s")
    sys.setswitchinterval(0.0005)  # or the live pages would wait behind a long replay
    table = TableLink(pipe, stored_delay(site.folder))

    def listen() -> None:
        table.listen()
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    uvicorn.Server(configured(make_app(site, table))).run([listener])
