"""The JSON of the library. Its scripts are type-checked against these."""

from datetime import date
from typing import Literal

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from companion.library.catalogue import Listed
from companion.library.puzzles import Puzzle
from companion.library.videos import Look, Order, SoFar
from companion.matchfiles.analysis.summary import Area
from companion.web.common.models import Checkers, CubeView


class Listing(TypedDict):
    """`count` matches fit the search. While any is `unread`, asking again goes on with them."""

    matches: list[Listed]
    count: int
    unread: int


class AddedFile(TypedDict):
    id: int
    known: bool
    faults: int


class RatedMatch(TypedDict):
    id: int
    played: date | None
    opponent: str
    pr: float


class AreaShare(TypedDict):
    """How much of a PR is lost in that part of the game."""

    area: Area
    pr: float


class DuePuzzles(TypedDict):
    next: Puzzle | None
    count: int


class PlayerRecord(TypedDict):
    """`pr` is over all the decisions in `matches`, which are those analysed, the oldest first."""

    available: bool
    pr: float | None
    grade: str
    provisional: bool
    areas: list[AreaShare]
    matches: list[RatedMatch]
    waiting: int
    unanalysed: int


class VideoView(TypedDict):
    """`next_piece` is the first byte that is wanted next, and the one after the last."""

    id: str
    name: str
    size: int
    received: int
    next_piece: tuple[int, int] | None
    state: Literal["asking", "waiting", "reading", "finished"]
    look: Look | None
    order: Order | None
    so_far: SoFar | None
    matches: list[int]
    problem: str | None


class Photograph(TypedDict):
    id: str


class PositionView(TypedDict):
    """Light's checkers come first. `best_play` is null with no dice or no GNU Backgammon."""

    board: Checkers
    home: str
    dice: tuple[int, int] | None
    cube: CubeView
    xgid: str
    gnubg_id: str
    doubtful: bool
    best_play: str | None
