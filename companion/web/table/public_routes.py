"""The table as it stands, for anyone on the network."""

from io import BytesIO
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import StreamingResponse

from companion.box.delay import LONGEST_DELAY
from companion.screens.drawing import draw
from companion.screens.screen import Screen
from companion.web.table.audience import Audience
from companion.web.table.link import TableLink
from companion.web.table.models import LiveState

MOST_SPECTATORS = 200
Delay = Annotated[float, Query(ge=0, le=LONGEST_DELAY)]


def routes(table: TableLink, audience: Audience) -> APIRouter:
    """A view that is `public` waits for the director's delay even in the director's browser."""
    router = APIRouter()

    @router.get("/state", response_model=LiveState | None)
    async def state(request: Request, delay: Delay = 0) -> Response:
        shown = audience.edition(request, delay)
        return Response(shown.state if shown else b"null", media_type="application/json")

    @router.get("/events", response_model=LiveState | None)
    async def events(request: Request, delay: Delay = 0, public: bool = False) -> Response:
        if table.subscribers.count >= MOST_SPECTATORS:
            raise HTTPException(503, f"{MOST_SPECTATORS} people are watching already")
        stream = table.stream(lambda: audience.delay(request, max(delay, table.delay * public)))
        return StreamingResponse(stream, media_type="text/event-stream")

    @router.get("/display.png")
    async def display_picture(request: Request) -> Response:
        shown = audience.edition(request)
        draw((shown and shown.screen) or Screen("Starting")).save(file := BytesIO(), "PNG")
        return Response(file.getvalue(), media_type="image/png")

    return router
