"""A match's video: its file for a browser that can play it, and otherwise its pictures."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse
from starlette.datastructures import MutableHeaders

from companion.errors import FileError
from companion.matchfiles.review.revisions import Origin, Record
from companion.offline.projector import Projector
from companion.storage.video_index import VideoIndex
from companion.web.common.routes import Number
from companion.web.study.models import Film
from companion.web.study.moments import around_steps

Seconds = Annotated[float, Query(ge=0, lt=1e9)]
_RANGE = re.compile(r"bytes=(\d{1,15})-(\d{0,15})")
_LONGEST_RANGE = 4_000_000


def video_file(request: Request, path: Path) -> Response:
    """A browser asks for all the rest and hangs up, and it would all be read regardless."""
    if not path.is_file():
        raise FileError(f"{path} has been moved or deleted")
    if asked := _RANGE.fullmatch(request.headers.get("range", "")):
        first = int(asked[1])
        last = min(int(asked[2] or first + _LONGEST_RANGE), first + _LONGEST_RANGE)
        MutableHeaders(scope=request.scope)["range"] = f"bytes={first}-{last}"
    return FileResponse(path, media_type="video/webm" if path.suffix == ".webm" else "video/mp4")


def routes(
    record_of: Callable[[int], Record],
    index_of: Callable[[int], VideoIndex | None],
    projector: Projector,
) -> APIRouter:
    router = APIRouter(prefix="/matches/{number}/film")

    def filmed(number: int) -> VideoIndex:
        if (index := index_of(number)) is None:
            raise HTTPException(404, "this match has no video")
        return index

    @router.get("")
    def film(number: Number) -> Film | None:
        record, index = record_of(number), index_of(number)
        if index is None:
            return None

        def around(origin: Origin) -> tuple[float | None, float | None]:
            times = index.times_of(origin)
            return (times.before, times.after) if times else (None, None)

        def span(*times: float | None) -> tuple[float, float] | None:
            known = [time for time in times if time is not None]
            return (min(known), max(known)) if known else None

        games = range(1, len(record.match.games) + 1)
        return {
            "version": record.version,
            "parts": [{"start": part.start, "folder": part.folder} for part in index.parts],
            "board": index.board,
            "spans": [[span(*pair) for pair in around_steps(record, n, around)] for n in games],
        }

    @router.get("/picture.jpg")
    def picture(number: Number, at: Seconds) -> Response:
        return Response(projector.jpeg(filmed(number).part_at(at), at), media_type="image/jpeg")

    @router.get("/parts/{part}")
    def part_file(number: Number, part: Number, request: Request) -> Response:
        if part > len(parts := filmed(number).parts):
            raise HTTPException(404, "the video has no such part")
        return video_file(request, parts[part - 1].path)

    return router
