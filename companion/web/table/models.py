"""The JSON that a table sends. The pages' scripts are type-checked against these."""

from typing import Any, Literal, Required, TypeAlias

from typing_extensions import TypedDict

from companion.referee.inputs import Deed
from companion.referee.match.state import Phase
from companion.rules.match import Player, Score
from companion.web.common.models import Checkers, CubeView, Move, MoveDetails

CameraStatus: TypeAlias = Literal["dead", "searching", "refused", "ready"]
CubePlace: TypeAlias = Literal["away", "middle", "offered", "light", "dark"]


class ClockView(TypedDict):
    delay: int
    reserves: tuple[int, ...]
    running: Player | None


class MessageView(TypedDict):
    title: str
    text: str
    alarm: bool


class FlagView(TypedDict):
    """`play` is what was seen, and `if_overruled` what is recorded if the box is wrong."""

    reason: str
    points: tuple[int, ...]
    play: str
    arrows: list[tuple[int, int]]
    cannot_stand: str | None
    if_overruled: str
    board: Checkers


class ActionView(TypedDict):
    """A button. The `main` ones are what is expected. One with words `to_confirm` asks first."""

    deed: Deed
    player: Player | None
    option: str
    stake: str
    label: str
    main: bool
    to_confirm: str | None


class LastMove(TypedDict):
    """The points, by that player's numbering, that checkers have `left` and `reached`."""

    player: Player
    left: list[int]
    reached: list[int]


class VirtualCheckers(TypedDict):
    """Each of the `dice` is its thrower, 0 for light and 1 for dark, and its face."""

    board: Checkers
    dice: list[tuple[int, int]]
    cube: CubePlace


class NextStep(TypedDict):
    text: str
    buttons: tuple[str, ...]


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
    has_cube: bool
    free: bool
    next: NextStep
    actions: list[ActionView]
    result: str | None
    last_move: LastMove | None
    opening: tuple[int | None, ...] | None
    delay: int
    virtual: VirtualCheckers | None


class RulingView(MoveDetails, total=False):
    """A verdict on a turn, a `cube` action, or else what the `director` did.

    One that has `rewound` the game holds the turn to play again, and those that it undid are
    `taken_back`. `pictured` says which of `before` and `after` have their pictures.
    """

    event: Required[int]
    game: Required[int]
    turn: Required[int]
    can_rewind: Required[bool]
    pictured: Required[list[Literal["before", "after"]]]
    rewound: bool
    taken_back: bool
    cube: bool
    director: str
    player: Player
    text: str
    flagged: bool
    before: int | None
    after: int
    light: Player
    board_before: Checkers
    arrows: list[tuple[int, int]]
    points: tuple[int, ...]


class UsualSettings(TypedDict):
    players: dict[str, Any]
    match: dict[str, Any]
    clock: dict[str, Any]


class OwnMatchOffer(UsualSettings):
    """The match at the table is `yours` while this browser may still set it up anew."""

    recent_names: tuple[str, ...]
    yours: bool


class CameraView(TypedDict):
    size: tuple[int, ...]
    corners: list[tuple[float, float]] | None
    checkers: list[int] | None
    advice: str | None
    status: CameraStatus
    board: Checkers


class Finding(TypedDict):
    """It is neither `good` nor bad while the box is still looking."""

    good: bool | None
    text: str


class ThrowView(TypedDict):
    """A face that could not be read is 0."""

    number: int
    faces: tuple[int, ...]
    flat: bool


class FirstStartView(TypedDict):
    """There are no `pins` where the box has no buttons of its own."""

    board: Finding
    dice: Finding
    light: Finding
    pins: dict[str, int] | None
    pressed: list[str]
    throws: list[ThrowView]


class ReportView(TypedDict):
    name: str
    bytes: int
