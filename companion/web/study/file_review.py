"""A page for one match file: its replay, review and analysis, with its video."""

import secrets
import threading
import time
from contextlib import suppress
from pathlib import Path

from fastapi import Depends, FastAPI, HTTPException, Response
from fastapi.responses import RedirectResponse

from companion.matchfiles.review.revisions import Origin, Record, Revision
from companion.offline.projector import Projector
from companion.storage.analyses import Analyses
from companion.storage.corrected_file import CorrectedFile
from companion.web.common.access import Access
from companion.web.common.listening import Announce
from companion.web.common.match_views import replayable
from companion.web.common.models import Replay
from companion.web.common.pin import new_pin
from companion.web.common.routes import mount_pages, new_app, session_routes
from companion.web.common.server import Server
from companion.web.study import film_routes, match_routes, review_routes


class FileMatch:
    """The file's match is number 1."""

    def __init__(self, path: Path) -> None:
        self.file = CorrectedFile(path)
        self._record, self._writing = self.file.record, threading.Lock()

    def record(self, number: int) -> Record:
        if number != 1:
            raise HTTPException(404, f"there is no match {number}")
        return self._record

    def finished(self, number: int) -> bool:
        return True

    def withheld(self, number: int) -> bool:
        return False

    def is_clubs(self, number: int) -> bool:
        return False

    def replay(self, number: int) -> Replay:
        return replayable(self.record(number))

    def revise(self, number: int, version: int, revision: Revision) -> None:
        with self._writing:
            try:
                self.file.revise(version, revision)
            finally:  # another `review` of the same file may have got there first
                self._record = self.file.record

    def pictures(self, number: int, turn: Origin) -> tuple[str | None, str | None]:
        return None, None


def make_app(match: FileMatch, access: Access, data: Path) -> FastAPI:
    app = new_app({}, {})
    for router in session_routes(access, virtual=False), match_routes.routes(match, Analyses(data)):
        app.include_router(router, prefix="/api")
    film = film_routes.routes(match.record, lambda number: match.file.video, Projector())
    for router in review_routes.routes(match), film:
        app.include_router(router, prefix="/api", dependencies=[Depends(access.require_director)])

    @app.get("/")
    async def page() -> Response:
        return RedirectResponse("match.html?file")

    mount_pages(app)
    return app


def serve_file(path: Path, data: Path, address: str, announce: Announce) -> None:
    """Until interrupted. Each correction is on disk before the page shows it."""
    match, pin = FileMatch(path), new_pin()
    # Browsers share cookies between ports, and a table or another review may be served here too.
    app = make_app(match, Access(pin, cookie=f"reviewer-{secrets.token_hex(4)}"), data)
    with suppress(KeyboardInterrupt), Server(app, None, address) as server:
        doubts, export = len(match.record(1).doubts), match.file.export
        announce(
            {"event": "page", "url": server.url, "pin": pin, "doubts": doubts, "out": str(export)},
            f"{doubts} thing(s) to check. Open {server.url}/#pin={pin} (Ctrl-C stops)\n"
            f"The corrected match will be written to {export}",
        )
        while True:
            time.sleep(60)  # on Windows, Ctrl-C ends no other kind of wait
