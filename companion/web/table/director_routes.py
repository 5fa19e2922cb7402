"""The director's hand in a match: the box's buttons, and the powers that players lack."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from companion.box.delay import LONGEST_DELAY
from companion.referee import inputs
from companion.referee.dialogue.gestures import ButtonName
from companion.rules import Position
from companion.rules.match import Player
from companion.web.table import errands
from companion.web.table.link import TableLink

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


class TapBody(_Body):
    deed: inputs.Deed
    player: Player | None = None
    option: str = ""
    stake: str = ""


class DelayBody(_Body):
    seconds: Annotated[int, Field(ge=0, le=LONGEST_DELAY)]


def routes(table: TableLink) -> APIRouter:
    router = APIRouter()

    async def tell(event: inputs.Input) -> None:
        await table.call(errands.tell, event)

    @router.post("/press")
    async def press(body: PressBody) -> None:
        await table.by_hand(errands.press, sorted(body.buttons), body.held)

    @router.post("/action")
    async def action(body: TapBody) -> None:
        await tell(inputs.Tap(body.deed, body.player, body.option, body.stake))

    @router.post("/delay")
    async def delay(body: DelayBody) -> None:
        await table.call(errands.set_delay, body.seconds)

    @router.post("/settle")
    async def settle(body: SettleBody) -> None:
        await tell(inputs.Settle(body.stands))

    @router.post("/rewind")
    async def rewind(body: RewindBody) -> None:
        await table.call(errands.rewind, body.game, body.turn)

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
