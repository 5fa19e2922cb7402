"""The JSON that a table sends. The pages' scripts are type-checked against these."""

from typing import Any

from typing_extensions import TypedDict

from companion.matchfiles.corrections import Correction
from companion.matchfiles.doubts import Doubt
from companion.referee.table import Phase
from companion.rules.match import Player, Score
from companion.web.common.models import Checkers, CubeView, Move, MoveDetails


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


class Review(TypedDict):
    """`corrections` describe those that stand, the latest last. A `club` holds the result too."""

    version: int
    doubts: list[Doubt]
    corrections: list[str]
    club: bool


class Alternative(TypedDict):
    text: str
    correction: Correction


class StepReview(TypedDict):
    """`before` and `after` are the paths of its pictures, under /api."""

    before: str | None
    after: str | None
    alternatives: list[Alternative]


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
