"""Everything under /api/matches. As a program, it serves that to the table's own server.

Replaying a long session takes seconds, and in the table's process the referee would wait for it.
"""

from __future__ import annotations

import hmac
import os
import socket
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path

import uvicorn
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response

from companion.errors import DamagedError
from companion.processes import follow_parent
from companion.storage.analyses import Analyses
from companion.storage.journal import Summary
from companion.storage.pictures import find_picture, pictured_events
from companion.web.common.access import NEEDS_PIN
from companion.web.common.routes import Number, new_app
from companion.web.common.server import configured
from companion.web.table import match_routes, review_routes
from companion.web.table.kept_answers import KeptAnswers
from companion.web.table.models import RulingView
from companion.web.table.records_link import DIRECTOR_HEADER, SECRET_VARIABLE
from companion.web.table.rulings import rulings
from companion.web.table.stored_matches import StoredMatches


def verdict_routes(matches: StoredMatches) -> APIRouter:
    router = APIRouter()

    @router.get("/matches/{number}/rulings")
    def match_rulings(number: Number) -> list[RulingView]:
        pictured = pictured_events(matches.folder / "pictures", number)
        return rulings(matches.history(number), pictured)

    @router.get("/matches/{number}/pictures/{event}.jpg")
    def picture(number: Number, event: Number) -> Response:
        if (path := find_picture(matches.folder / "pictures", number, event)) is None:
            raise HTTPException(404, "that picture was not taken, or is no longer kept")
        return Response(path.read_bytes(), media_type="image/jpeg")

    return router


def routes(matches: StoredMatches, director: Callable[[Request], Awaitable[None]]) -> APIRouter:
    router = APIRouter()

    @router.get("/matches")
    def listing() -> list[Summary]:
        return matches.listing()

    router.include_router(match_routes.routes(matches, Analyses(matches.folder)))
    for guarded in verdict_routes(matches), review_routes.routes(matches):
        router.include_router(guarded, dependencies=[Depends(director)])
    return router


def make_app(folder: Path, secret: str) -> FastAPI:
    async def director(request: Request) -> None:
        given = request.headers.get(DIRECTOR_HEADER, "").encode()
        if not hmac.compare_digest(given, secret.encode()):
            raise HTTPException(401, NEEDS_PIN)

    app, matches = new_app({DamagedError: 503}, {}), StoredMatches(folder)
    app.include_router(routes(matches, director), prefix="/api")
    app.add_middleware(KeptAnswers, version=matches.version)
    return app


if __name__ == "__main__":
    follow_parent()
    sys.setswitchinterval(0.0005)  # or a listing's every query would wait behind a long replay
    served = make_app(Path(sys.argv[1]), os.environ.pop(SECRET_VARIABLE))
    listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(configured(served)).run([listener])
