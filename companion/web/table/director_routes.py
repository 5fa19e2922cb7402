"""The director's hand in a match: the box's buttons, and the powers that players lack."""

from typing import Annotated

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from companion.referee import inputs
from companion.referee.dialogue.gestures import ButtonName
from companion.rules import Position
from companion.rules.match import Player
from companion.web.table.bridge import Bridge
from hardware.buttons import RemoteButtons

_Side = Annotated[list[Annotated[int, Field(ge=0, le=15)]], Field(min_length=26, max_length=26)]
_Face = Annotated[int, Field(ge=1, le=6)]


class _Body(BaseModel, extra="forbid"):
    pass


class PressBody(_Body):
    buttons: Annotated[set[ButtonName], Field(min_length=1, max_length=2)]
    held: bool = False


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

    @router.post("/press")
    async def press(body: PressBody) -> None:
        buttons.press(sorted(body.buttons), body.held)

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
