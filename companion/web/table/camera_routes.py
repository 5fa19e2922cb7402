"""The camera's view, the corners that the director sets in it, and the first start."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from calibration.geometry import checked_corners
from companion.box.first_start import Signal
from companion.vision.overlay import draw_overlay
from companion.vision.pictures import to_jpeg
from companion.web.table import errands
from companion.web.table.link import TableLink
from companion.web.table.models import CameraView, FirstStartView

_Pixel = Annotated[float, Field(gt=-1e5, lt=1e5)]


class Corners(BaseModel, extra="forbid"):
    corners: Annotated[list[tuple[_Pixel, _Pixel]], Field(min_length=4, max_length=4)]


class TrialBody(BaseModel, extra="forbid"):
    signal: Signal | None = None


def routes(table: TableLink) -> APIRouter:
    router = APIRouter()

    @router.get("/camera")
    async def camera() -> CameraView:
        return await table.call(errands.camera)

    @router.get("/camera.jpg")
    async def camera_picture(plain: bool = False) -> Response:
        picture, found = await table.call(errands.camera_picture)

        def drawn() -> bytes:
            return to_jpeg(draw_overlay(picture, found) if found and not plain else picture)

        return Response(await run_in_threadpool(drawn), media_type="image/jpeg")

    @router.post("/corners")
    async def corners(body: Corners) -> None:
        await table.call(errands.place_board, checked_corners(np.array(body.corners)))

    @router.post("/focus")
    async def focus() -> None:
        await table.call(errands.refocus)

    @router.post("/first-start")
    async def first_start(body: TrialBody) -> FirstStartView:
        return await table.call(errands.try_out, body.signal)

    @router.post("/first-start/end")
    async def end_first_start() -> None:
        await table.call(errands.end_trial)

    return router
