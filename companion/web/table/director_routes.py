"""The routes that need the director's PIN: every change, and every picture from the camera."""

from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, HTTPException, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from calibration.geometry import checked_corners
from companion.box.board_camera import View
from companion.box.match_terms import match_start
from companion.box.service import Service
from companion.referee import inputs
from companion.referee.gestures import ButtonName
from companion.rules import Position
from companion.rules.match import Player
from companion.settings import changed
from companion.vision.overlay import draw_overlay
from companion.vision.pictures import to_jpeg
from companion.web.table.bridge import Bridge
from companion.web.table.models import CameraView, UsualSettings
from hardware.buttons import RemoteButtons

_Side = Annotated[list[Annotated[int, Field(ge=0, le=15)]], Field(min_length=26, max_length=26)]
_Face = Annotated[int, Field(ge=1, le=6)]
_Pixel = Annotated[float, Field(gt=-1e5, lt=1e5)]


class _Body(BaseModel, extra="forbid"):
    pass


class PressBody(_Body):
    buttons: Annotated[set[ButtonName], Field(min_length=1, max_length=2)]
    held: bool = False


class NewMatch(_Body):
    players: dict[str, Any] = {}
    match: dict[str, Any] = {}
    clock: dict[str, Any] = {}


class Corners(_Body):
    corners: Annotated[list[tuple[_Pixel, _Pixel]], Field(min_length=4, max_length=4)]


class SettleBody(_Body):
    stands: bool


class RewindBody(_Body):
    game: int
    turn: int


class Board(_Body):
    board: tuple[_Side, _Side]

    @property
    def position(self) -> Position:
        return Position.of(*(dict(enumerate(side[1:], 1)) for side in self.board))


class ClockBody(_Body):
    player: Player
    reserve: Annotated[float, Field(gt=0, le=36_000)]


class RollBody(_Body):
    dice: tuple[_Face, _Face]


def routes(bridge: Bridge, buttons: RemoteButtons) -> APIRouter:
    router = APIRouter()

    async def tell(directive: inputs.Directive) -> None:
        if not await bridge.call(lambda service, now: service.tell(directive, now)):
            raise HTTPException(507, "the disk is full, so nothing was changed")

    async def view() -> View:
        if (seen := await bridge.call(lambda service, _: service.camera.view)) is None:
            raise HTTPException(409, "the camera has sent no picture")
        return seen

    @router.post("/press")
    async def press(body: PressBody) -> None:
        buttons.press(sorted(body.buttons), body.held)

    @router.get("/settings")
    async def settings() -> UsualSettings:
        chosen = await bridge.call(lambda service, _: service.terms.settings)
        usual = match_start(chosen)
        given = chosen.model_dump()
        match = given["match"] | {"length": usual.rules.length, "illegal_moves": usual.policy}
        return {"players": given["players"], "match": match, "clock": given["clock"]}

    @router.post("/match")
    async def new_match(body: NewMatch) -> None:
        def start(service: Service, now: float) -> None:
            service.start_match(changed(service.terms.settings, body.model_dump()), now)

        await bridge.call(start)

    @router.get("/camera")
    async def camera() -> CameraView:
        seen = await view()
        found = seen.observation
        return {
            "size": seen.picture.shape[1::-1],
            "corners": found.lattice.picture_corners.round().tolist() if found else None,
            "checkers": found.counts().sum(axis=0).tolist() if found else None,
            "advice": seen.advice,
        }

    @router.get("/camera.jpg")
    async def camera_picture() -> Response:
        seen = await view()

        def drawn() -> bytes:
            found = seen.observation
            return to_jpeg(draw_overlay(seen.picture, found) if found else seen.picture)

        return Response(await run_in_threadpool(drawn), media_type="image/jpeg")

    @router.post("/corners")
    async def corners(body: Corners) -> None:
        given = checked_corners(np.array(body.corners))
        await bridge.call(lambda service, now: service.place_board(given, now))

    @router.post("/settle")
    async def settle(body: SettleBody) -> None:
        await tell(inputs.Settle(body.stands))

    @router.post("/rewind")
    async def rewind(body: RewindBody) -> None:
        if body.game != await bridge.call(lambda service, _: len(service.table.match.games)):
            raise HTTPException(409, "only a turn of the present game can be played again")
        await tell(inputs.Rewind(body.turn))

    @router.post("/position")
    async def position(body: Board) -> None:
        await tell(inputs.SetPosition(body.position))

    @router.post("/roll")
    async def roll(body: RollBody) -> None:
        await tell(inputs.SetRoll(*body.dice))

    @router.post("/clock")
    async def clock(body: ClockBody) -> None:
        await tell(inputs.SetClock(body.player, body.reserve))

    return router
