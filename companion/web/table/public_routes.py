"""The routes that anyone on the network may use."""

import threading
from collections.abc import Callable
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query, Response
from fastapi.responses import StreamingResponse
from PIL import Image

from companion.matchfiles.analysis import analyse
from companion.matchfiles.export import FORMATS, file_name
from companion.rules.match import Match
from companion.storage.archive import JOURNAL
from companion.storage.journal import Journal, Summary
from companion.web.common.match_views import replayable
from companion.web.common.models import Replay
from companion.web.common.routes import Number, attachment
from companion.web.table.bridge import LONGEST_DELAY, Bridge
from companion.web.table.models import Analysis, LiveState

MOST_SPECTATORS = 200
Delay = Annotated[float, Query(ge=0, le=LONGEST_DELAY)]


def routes(bridge: Bridge, folder: Path, display: Callable[[], Image.Image]) -> APIRouter:
    router, analysing = APIRouter(), threading.Lock()

    def stored(number: int) -> tuple[Match, Summary]:
        with Journal(folder / JOURNAL) as journal:
            if not (found := journal.summaries(number)):
                raise HTTPException(404, f"there is no match {number}")
            return journal.match(number), found[0]

    @lru_cache(maxsize=32)
    def analysed(number: int) -> Analysis:
        match, summary = stored(number)
        if not summary.finished or (
            summary.imported and match.winner is None and match.rules.length
        ):
            raise HTTPException(409, "this match is not finished, and analysis would help a player")
        if not analysing.acquire(blocking=False):
            raise HTTPException(429, "another match is being analysed: try again in a moment")
        try:
            return {"players": analyse(match, plies=0, worst=3)}
        finally:
            analysing.release()

    @router.get("/state", response_model=LiveState | None)
    async def state(delay: Delay = 0) -> Response:
        return Response(bridge.state(delay)[0], media_type="application/json")

    @router.get("/events", response_model=LiveState | None)
    async def events(delay: Delay = 0) -> Response:
        if bridge.spectators >= MOST_SPECTATORS:
            raise HTTPException(503, f"{MOST_SPECTATORS} people are watching already")
        return StreamingResponse(bridge.stream(delay), media_type="text/event-stream")

    @router.get("/display.png")
    def display_picture() -> Response:
        display().save(file := BytesIO(), "PNG")
        return Response(file.getvalue(), media_type="image/png")

    @router.get("/matches")
    def matches() -> list[Summary]:
        with Journal(folder / JOURNAL) as journal:
            return journal.summaries()[::-1]

    @router.get("/matches/{number}")
    def match(number: Number) -> Replay:
        record, summary = stored(number)
        return replayable(record) | {"finished": summary.finished}

    @router.get("/matches/{number}/download.{suffix}")
    def download(number: Number, suffix: Literal["mat", "sgf", "json"]) -> Response:
        record, _ = stored(number)
        return attachment(f"{file_name(number, record)}.{suffix}", FORMATS[suffix](record))

    @router.get("/matches/{number}/analysis")
    def analysis(number: Number) -> Analysis:
        return analysed(number)

    return router
