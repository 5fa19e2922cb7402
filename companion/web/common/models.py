"""The JSON that both sites send. The pages' scripts are type-checked against these."""

from typing import Literal, NotRequired, TypeAlias

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from companion.matchfiles.analysis.summary import Analysis
from companion.rules.match import Call, Ending, Player, Score, Standing

Checkers: TypeAlias = list[tuple[int, ...]] | None


class Session(TypedDict):
    director: bool
    virtual: bool


class MoveDetails(TypedDict, total=False):
    dice: list[int]
    standing: Standing | None
    reason: str | None


class Move(MoveDetails):
    player: Player
    text: str


class CubeView(TypedDict):
    value: int
    owner: Player | None
    offer: int | None


class ReplayStep(Move):
    """`board` is as the step leaves it. `before`, the IDs and `arrows` are of the decision.

    `taken_back` is what was played from here on, before the game was rewound.
    """

    kind: Literal["turn", "position"] | Call
    board: Checkers
    before: Checkers
    cube: CubeView
    arrows: list[tuple[int, int]]
    xgid: str | None
    gnubg_id: str | None
    taken_back: list[Move]


class GameResult(TypedDict):
    winner: Player
    points: int
    ending: Ending
    inferred: bool


class GameReplay(TypedDict):
    score: Score
    result: GameResult | None
    steps: list[ReplayStep]
    crawford: bool
    stake: int
    light: Player


class Replay(TypedDict):
    """`version` counts the record's corrections and their undoings."""

    version: int
    names: tuple[str, str]
    length: int
    score: Score
    games: list[GameReplay]
    finished: NotRequired[bool]


class AnalysisProgress(TypedDict):
    """`done` is the share analysed while one is under way. `analysis` is the deepest kept,
    and `plies` its depth. `stored` is one that came with a match file.

    All are of the record at this `version`.
    """

    version: int
    available: bool
    done: float | None
    problem: str | None
    plies: int | None
    analysis: Analysis | None
    stored: Analysis | None
