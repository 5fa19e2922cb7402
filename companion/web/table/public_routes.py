"""The routes that anyone on the network may use."""

from collections.abc import Callable
from io import BytesIO
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from fastapi.responses import StreamingResponse
from PIL import Image

from companion.web.table.bridge import LONGEST_DELAY, Bridge
from companion.web.table.models import LiveState

MOST_SPECTATORS = 200
Delay = Annotated[float, Query(ge=0, le=LONGEST_DELAY)]


def routes(bridge: Bridge, display: Callable[[], Image.Image]) -> APIRouter:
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
    async def display_picture() -> Response:  # in the server's thread, whose work is paced
        display().save(file := BytesIO(), "PNG")
        return Response(file.getvalue(), media_type="image/png")

    return router
