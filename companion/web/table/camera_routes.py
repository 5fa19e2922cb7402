"""The camera's view, for the director, and the corners that they set in it."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, HTTPException, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from calibration.geometry import checked_corners
from companion.box.board_camera import View
from companion.referee.following.evidence import likeliest_alone
from companion.referee.match.state import Phase
from companion.referee.table import Table
from companion.vision.overlay import draw_overlay
from companion.vision.pictures import to_jpeg
from companion.web.common.match_views import board
from companion.web.table.bridge import Bridge
from companion.web.table.models import CameraStatus, CameraView

_Pixel = Annotated[float, Field(gt=-1e5, lt=1e5)]
_STOPPED = "the camera has stopped: check its cable"


class Corners(BaseModel, extra="forbid"):
    corners: Annotated[list[tuple[_Pixel, _Pixel]], Field(min_length=4, max_length=4)]


def _status(view: View, table: Table) -> tuple[CameraStatus, str | None]:
    """With the advice. During a game, something over the board is only a player moving."""
    found = view.observation
    if not view.streaming:
        return "dead", _STOPPED
    if view.advice:
        return "refused", view.advice
    if found and not found.clear and table.phase in (Phase.SET_UP, Phase.OPENING):
        return "refused", "take hands and cups off the board"
    return "ready" if found else "searching", None


def camera_view(view: View, table: Table) -> CameraView:
    status, advice = _status(view, table)
    found, seating = view.observation if view.streaming else None, table.seating
    readable = found and not found.cover.hand and found.reading
    position = likeliest_alone(readable.places, seating)[0] if readable and seating else None
    return {
        "size": view.picture.shape[1::-1],
        "corners": found.lattice.picture_corners.round().tolist() if found else None,
        "checkers": found.counts().sum(axis=0).tolist() if found else None,
        "advice": advice,
        "status": status,
        "board": board(position),
    }


def routes(bridge: Bridge) -> APIRouter:
    router = APIRouter()

    async def seen() -> tuple[View, Table]:
        view, table = await bridge.call(lambda service, _: (service.camera.view, service.table))
        if view is None:
            raise HTTPException(409, "the camera has sent no picture")
        return view, table

    async def live_view() -> View:
        view, _ = await seen()
        if not view.streaming:
            raise HTTPException(409, _STOPPED)
        return view

    @router.get("/camera")
    async def camera() -> CameraView:
        return camera_view(*await seen())

    @router.get("/camera.jpg")
    async def camera_picture(plain: bool = False) -> Response:
        view = await live_view()

        def drawn() -> bytes:
            found = None if plain else view.observation
            return to_jpeg(draw_overlay(view.picture, found) if found else view.picture)

        return Response(await run_in_threadpool(drawn), media_type="image/jpeg")

    @router.post("/corners")
    async def corners(body: Corners) -> None:
        given = checked_corners(np.array(body.corners))
        await live_view()
        await bridge.call(lambda service, now: service.place_board(given, now))

    return router
