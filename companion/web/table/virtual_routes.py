"""The virtual table: what the page does in place of the players' hands."""

from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from companion.referee.reading import Colour
from companion.web.table import errands
from companion.web.table.director_routes import Board
from companion.web.table.link import TableLink
from companion.web.table.models import CubePlace, VirtualCheckers


class ThrowBody(BaseModel, extra="forbid"):
    throwers: Annotated[list[Literal[0, 1]], Field(max_length=2)]


class CubeBody(BaseModel, extra="forbid"):
    place: CubePlace


def routes(table: TableLink) -> APIRouter:
    router = APIRouter()

    @router.get("/virtual")
    async def as_it_lies() -> VirtualCheckers:
        return await table.by_hand(errands.lying)

    @router.post("/virtual")
    async def lay(body: Board) -> VirtualCheckers:
        return await table.by_hand(errands.lay, body.position)

    @router.post("/virtual/dice")
    async def throw(body: ThrowBody) -> VirtualCheckers:
        return await table.by_hand(errands.throw, [Colour(thrower) for thrower in body.throwers])

    @router.post("/virtual/cube")
    async def put_cube(body: CubeBody) -> VirtualCheckers:
        return await table.by_hand(errands.put_cube, body.place)

    return router
