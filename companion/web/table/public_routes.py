"""The routes that anyone on the network may use."""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from fastapi.responses import StreamingResponse
from PIL import Image

from companion.storage.archive import JOURNAL
from companion.storage.journal import Journal, Summary
from companion.web.table.bridge import LONGEST_DELAY, Bridge
from companion.web.table.models import LiveState

MOST_SPECTATORS = 200
Delay = Annotated[float, Query(ge=0, le=LONGEST_DELAY)]


def routes(bridge: Bridge, folder: Path, display: Callable[[], Image.Image]) -> APIRouter:
    router = APIRouter()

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

    return router
