"""The position in a photograph. The last few are kept in memory, to be asked about again."""

from __future__ import annotations

import secrets
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel, Field

from companion.errors import BoardError
from companion.offline.corners import Corner
from companion.referee.reading import Colour
from companion.rules.match import Player
from companion.rules.position import Roll
from companion.text import one_line
from companion.web.common.match_views import board
from companion.web.library.models import Photograph, PositionView
from companion.web.library.uploads import Content, FileName

if TYPE_CHECKING:
    from companion.vision.observation import Observation

_KEPT = 4
_Points = Annotated[int, Field(ge=0, le=9999)]


class Question(BaseModel, extra="forbid"):
    """As `positions.Told`. What is left out is taken from the photograph."""

    on_roll: Colour
    length: _Points = 0
    score: tuple[_Points, _Points] = (0, 0)
    home: Corner | None = None
    dice: Annotated[str, Field(max_length=5)] = ""
    cube: tuple[Literal[1, 2, 4, 8, 16, 32, 64], Colour | None] | None = None


def routes() -> APIRouter:
    """The vision is imported when it is first needed, since a club has no other use for it."""
    router = APIRouter(prefix="/photographs")
    kept: dict[str, tuple[Observation, bytes]] = {}

    def named(key: str) -> tuple[Observation, bytes]:
        if key not in kept:
            raise HTTPException(404, "that photograph is no longer kept: add it again")
        return kept[key]

    @router.post("")
    def read(name: FileName, content: Content) -> Photograph:
        from companion.vision.overlay import draw_overlay
        from companion.vision.pictures import picture_from, to_jpeg
        from companion.vision.reader import BoardReader

        picture = picture_from(content, one_line(name))
        try:
            reader = BoardReader.for_picture(picture)
            reader.reads_dice = True
            seen = reader.read(picture)
        except BoardError as error:
            raise BoardError(f"{name}: {error}") from error
        for old in list(kept)[: 1 - _KEPT]:
            del kept[old]
        overlay = to_jpeg(draw_overlay(picture, seen), 2000)
        kept[key := secrets.token_hex(8)] = replace(seen, rows=None), overlay
        return {"id": key}

    @router.get("/{key}/seen.jpg")
    def overlay(key: str) -> Response:
        return Response(named(key)[1], media_type="image/jpeg")

    @router.post("/{key}/position")
    def position(key: str, body: Question) -> PositionView:
        from companion.offline.positions import Told, pictured

        dice = Roll.parse(body.dice) if body.dice else None
        told = Told(body.on_roll, body.length, body.score, body.home, dice, body.cube)
        found = pictured(named(key)[0], told)
        ids, roll = found.identifiers, found.roll
        return {
            "board": board(found.position, Player(body.on_roll)),
            "home": found.home,
            "dice": (roll.high, roll.low) if roll else None,
            "cube": {"value": found.cube.value, "owner": found.cube.owner, "offer": None},
            "xgid": ids.xgid,
            "gnubg_id": f"{ids.position_id}:{ids.match_id}",
            "doubtful": found.doubtful,
            "best_play": found.best_play,
        }

    return router
