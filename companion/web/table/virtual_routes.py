"""The virtual table: what the page does in place of the players' hands."""

from collections.abc import Sequence
from typing import Annotated, Literal, Protocol

from fastapi import APIRouter
from pydantic import BaseModel, Field

from companion.referee.reading import Colour
from companion.rules import Position
from companion.web.common.match_views import board
from companion.web.table.director_routes import Board
from companion.web.table.models import CubePlace, VirtualCheckers


class MovableBoard(Protocol):
    """A board in place of the camera's. `dice` are the thrower and the face of each that lies."""

    position: Position
    cube: CubePlace

    @property
    def dice(self) -> list[tuple[Colour, int]]: ...

    def lay(self, position: Position) -> None: ...

    def throw(self, throwers: Sequence[Colour]) -> None: ...

    def put_cube(self, place: CubePlace) -> None: ...


class ThrowBody(BaseModel, extra="forbid"):
    throwers: Annotated[list[Literal[0, 1]], Field(max_length=2)]


class CubeBody(BaseModel, extra="forbid"):
    place: CubePlace


def routes(virtual: MovableBoard) -> APIRouter:
    router = APIRouter()

    @router.get("/virtual")
    def as_it_lies() -> VirtualCheckers:
        dice = [(int(thrower), face) for thrower, face in virtual.dice]
        return {"board": board(virtual.position), "dice": dice, "cube": virtual.cube}

    @router.post("/virtual")
    def lay(body: Board) -> None:
        virtual.lay(body.position)

    @router.post("/virtual/dice")
    def throw(body: ThrowBody) -> VirtualCheckers:
        virtual.throw([Colour(thrower) for thrower in body.throwers])
        return as_it_lies()

    @router.post("/virtual/cube")
    def put_cube(body: CubeBody) -> VirtualCheckers:
        virtual.put_cube(body.place)
        return as_it_lies()

    return router
