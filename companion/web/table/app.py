"""A table's web application."""

from collections.abc import Callable
from pathlib import Path

from fastapi import Depends, FastAPI, Response
from fastapi.responses import FileResponse
from PIL import Image
from starlette.routing import Route

from companion.library.videos import Videos
from companion.web.common import phones
from companion.web.common.access import Access
from companion.web.common.routes import PAGES, mount_pages, new_app, session_routes
from companion.web.library import uploads
from companion.web.table import (
    camera_routes,
    director_routes,
    new_match_routes,
    public_routes,
    virtual_routes,
)
from companion.web.table.bridge import Bridge
from companion.web.table.pace import Pace
from companion.web.table.records_link import RecordsLink
from hardware.buttons import RemoteButtons

_PAGES = PAGES / "table"


def make_app(
    bridge: Bridge,
    access: Access,
    folder: Path,
    buttons: RemoteButtons,
    display: Callable[[], Image.Image],
    virtual: virtual_routes.MovableBoard | None = None,
) -> FastAPI:
    app = new_app({}, uploads.BODIES)
    app.include_router(public_routes.routes(bridge, display), prefix="/api")
    app.include_router(new_match_routes.for_players(bridge), prefix="/api")
    app.include_router(session_routes(access, virtual is not None), prefix="/api")
    records = RecordsLink(folder, access, bridge.started)
    for part in "matches", "library":
        app.router.routes.append(
            Route(f"/api/{part}{{rest:path}}", records, methods=["GET", "POST"])
        )
    bridge.on_start = lambda: records.start() if Videos.wait_in(folder) else None

    def start_records() -> bool:
        """That takes a second, which a real table's visitor is spared. The table starts first."""
        if running := bridge.running:
            records.start()
        return running

    app.add_middleware(Pace, access=access, prepare=None if virtual else start_records)
    guarded = [
        director_routes.routes(bridge, buttons),
        camera_routes.routes(bridge),
        new_match_routes.for_director(bridge),
        phones.routes(lambda: bridge.link),
    ]
    for router in [*guarded, virtual_routes.routes(virtual)] if virtual else guarded:
        app.include_router(router, prefix="/api", dependencies=[Depends(access.require_director)])

    @app.get("/tv")
    async def television() -> Response:
        return FileResponse(_PAGES / "tv.html")

    mount_pages(app, "table")
    return app
