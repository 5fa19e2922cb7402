"""The JSON that both sites send. The pages' scripts are type-checked against these."""

from typing import NotRequired, TypeAlias

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from companion.rules.match import Player, Score, Standing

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
    board: NotRequired[Checkers]


class GameResult(TypedDict):
    winner: Player
    points: int


class GameReplay(TypedDict):
    score: Score
    result: GameResult | None
    steps: list[Move]


class Replay(TypedDict):
    names: tuple[str, str]
    length: int
    score: Score
    games: list[GameReplay]
    finished: NotRequired[bool]
