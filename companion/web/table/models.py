"""The JSON that a table sends. The pages' scripts are type-checked against these."""

from typing import Any

from typing_extensions import TypedDict

from companion.matchfiles.analysis import Performance
from companion.referee.table import Phase
from companion.rules.match import Player, Score
from companion.web.common.models import Checkers, Move, MoveDetails


class CubeView(TypedDict):
    value: int
    owner: Player | None
    offer: int | None


class ClockView(TypedDict):
    delay: int
    reserves: tuple[int, ...]


class MessageView(TypedDict):
    title: str
    text: str
    alarm: bool


class FlagView(TypedDict):
    reason: str
    points: tuple[int, ...]


class LiveState(TypedDict):
    version: int
    match: int
    names: tuple[str, str]
    length: int
    score: Score
    game: int
    crawford: bool
    phase: Phase
    player: Player
    waiting_for: Player | None
    dice: list[int] | None
    cube: CubeView
    clock: ClockView | None
    board: Checkers
    light: Player
    real_dice: bool
    camera: bool
    message: MessageView | None
    flag: FlagView | None
    moves: list[Move]


class RulingView(MoveDetails, total=False):
    """A verdict on a turn, or else what the `director` did."""

    game: int
    turn: int
    can_rewind: bool
    director: str
    player: Player
    text: str
    flagged: bool
    before: int | None
    after: int


class Analysis(TypedDict):
    players: list[Performance]


class UsualSettings(TypedDict):
    players: dict[str, Any]
    match: dict[str, Any]
    clock: dict[str, Any]


class CameraView(TypedDict):
    size: tuple[int, ...]
    corners: list[tuple[float, float]] | None
    checkers: list[int] | None
    advice: str | None


class VirtualCheckers(TypedDict):
    board: Checkers
