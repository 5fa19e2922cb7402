"""What passes between a table and the club. Either side ignores fields that it does not know."""

from __future__ import annotations

from typing import Annotated

from pydantic import BaseModel, Field

from companion.rules.match import Match, Player

PORT = 8090
MOST_UNCONFIRMED, LARGEST_RECORD = 100, 5_000_000
TicketId = Annotated[str, Field(max_length=64)]
_Count = Annotated[int, Field(ge=0, le=2**20)]
_Side = Annotated[
    tuple[Annotated[int, Field(ge=0, le=30)], ...], Field(min_length=26, max_length=26)
]
_Face = Annotated[int, Field(ge=1, le=6)]
_Name = Annotated[str, Field(max_length=40)]


class _Message(BaseModel, frozen=True):
    pass


class CubeShown(_Message, frozen=True):
    value: _Count
    owner: Player | None
    offer: _Count | None


class Live(_Message, frozen=True):
    """The keys mean what they do in a table's own state."""

    names: tuple[_Name, _Name]
    score: tuple[_Count, _Count]
    length: _Count
    turn: _Count
    board: tuple[_Side, _Side] | None
    player: Player
    light: Player
    dice: tuple[_Face, _Face] | None
    cube: CubeShown
    flagged: bool
    has_cube: bool = True


class FriendlyRequest(_Message, frozen=True):
    """Two members want a rated match at this box. With no `players` it cancels the one booked."""

    id: Annotated[str, Field(pattern=r"^\w{1,32}$")]
    players: tuple[int, int] | None = None
    length: Annotated[int, Field(ge=1, le=99)] = 1


class Report(_Message, frozen=True):
    """The table's whole state, so that any report may be lost or repeated.

    `finished` are matches that the club has not yet said it holds; `call` names a call to the
    director.
    """

    free: bool
    ticket: TicketId = ""
    begun: bool = False
    live: Live | None = None
    call: Annotated[str, Field(max_length=32)] = ""
    finished: Annotated[tuple[TicketId, ...], Field(max_length=MOST_UNCONFIRMED)] = ()
    friendly: FriendlyRequest | None = None


class Booking(_Message, frozen=True):
    """`match` and `clock` are changes to the table's settings. It begins at that `score`."""

    ticket: TicketId
    names: tuple[str, str]
    match: dict[str, str | int | bool]
    clock: dict[str, float | bool]
    friendly: bool = False
    score: tuple[_Count, _Count] = (0, 0)


class Answer(_Message, frozen=True):
    """A box that has not been approved gets a `code`. `run` is new after a restart or restore.

    `members` are those who are here and free. `refusal` answers a request for a friendly match.
    The `time` is given once the club has a true one.
    """

    run: str
    code: str = ""
    table: str = ""
    booking: Booking | None = None
    wanted: tuple[str, ...] = ()
    members: tuple[tuple[int, str], ...] | None = None
    refusal: str = ""
    time: Annotated[float, Field(allow_inf_nan=False)] | None = None


class Delivery(_Message, frozen=True):
    ticket: TicketId
    match: Match
