"""All under /api/matches and /api/library. As a program, it serves the table's own server.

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
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request

from companion.errors import DamagedError
from companion.processes import follow_parent
from companion.storage.analyses import Analyses
from companion.storage.journal import Summary
from companion.storage.pictures import pictured_events
from companion.web.common.access import NEEDS_PIN
from companion.web.common.routes import Number, new_app
from companion.web.common.server import configured
from companion.web.library import app as library
from companion.web.library import uploads
from companion.web.study import match_routes, review_routes
from companion.web.study.stored_matches import StoredMatches, picture_routes
from companion.web.table.kept_answers import KeptAnswers
from companion.web.table.models import RulingView
from companion.web.table.records_link import DIRECTOR_HEADER, SECRET_VARIABLE
from companion.web.table.rulings import rulings


def verdict_routes(matches: StoredMatches) -> APIRouter:
    router = APIRouter()

    @router.get("/matches/{number}/rulings")
    def match_rulings(number: Number) -> list[RulingView]:
        pictured = pictured_events(matches.folder / "pictures", number)
        return rulings(matches.history(number), pictured)

    return router


def routes(
    matches: StoredMatches, analyses: Analyses, director: Callable[[Request], Awaitable[None]]
) -> APIRouter:
    router = APIRouter()

    @router.get("/matches")
    def listing() -> list[Summary]:
        return matches.listing()

    router.include_router(match_routes.routes(matches, analyses))
    pictures = picture_routes(matches.folder)
    for guarded in verdict_routes(matches), pictures, review_routes.routes(matches):
        router.include_router(guarded, dependencies=[Depends(director)])
    return router


def make_app(folder: Path, secret: str) -> FastAPI:
    async def director(request: Request) -> None:
        given = request.headers.get(DIRECTOR_HEADER, "").encode()
        if not hmac.compare_digest(given, secret.encode()):
            raise HTTPException(401, NEEDS_PIN)

    app, matches = new_app({DamagedError: 503}, uploads.BODIES), StoredMatches(folder)
    app.include_router(routes(matches, analyses := Analyses(folder), director), prefix="/api")
    app.include_router(library.routes(folder, analyses, director))
    app.add_middleware(KeptAnswers, version=matches.version)
    return app


if __name__ == "__main__":
    follow_parent()
    sys.setswitchinterval(0.0005)  # or a listing's every query would wait behind a long replay
    served = make_app(Path(sys.argv[1]), os.environ.pop(SECRET_VARIABLE))
    listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(configured(served)).run([listener])
