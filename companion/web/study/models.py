"""The JSON of a review and of a match's video. The pages' scripts are type-checked against it."""

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from companion.matchfiles.review.corrections import Correction
from companion.matchfiles.review.doubts import Doubt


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
    """`before` and `after` are the paths of its pictures, under /api.

    A missed turn is `untold` where the turns that follow leave it open.
    """

    version: int
    before: str | None
    after: str | None
    alternatives: list[Alternative]
    untold: bool


class FilmPart(TypedDict):
    start: float
    folder: bool


class Film(TypedDict):
    """`spans` has, for each step of each game and for its end, the times before and after it.

    `board` is the box round the board: left, top, right and bottom, as shares of the picture.
    """

    version: int
    parts: list[FilmPart]
    board: tuple[float, float, float, float]
    spans: list[list[tuple[float, float] | None]]
