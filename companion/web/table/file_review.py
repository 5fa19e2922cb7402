"""A page for one match file: the table's replay, review and analysis, with its video's frames."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Response
from fastapi import Path as InPath
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles

from companion.matchfiles.revisions import Record, Revision
from companion.offline.footage import load_index
from companion.rules.match import Turn
from companion.storage.analyses import Analyses
from companion.storage.corrected_file import CorrectedFile
from companion.vision.pictures import to_jpeg
from companion.web.common.access import Access, new_pin
from companion.web.common.match_views import replayable
from companion.web.common.models import Replay
from companion.web.common.routes import PAGES, Number, new_app, session_routes
from companion.web.common.server import Announce, Server
from companion.web.table import match_routes, review_routes

_FRAMES_KEPT = 200


class FileMatch:
    """The file's match is number 1."""

    def __init__(self, path: Path) -> None:
        self.file, self._video = CorrectedFile(path), load_index(path)
        self._record = self.file.record
        self._writing, self._decoding = threading.Lock(), threading.Lock()
        self._frames: dict[float, bytes] = {}

    def record(self, number: int) -> Record:
        if number != 1:
            raise HTTPException(404, f"there is no match {number}")
        return self._record

    def finished(self, number: int) -> bool:
        return True

    def withheld(self, number: int) -> bool:
        return False

    def is_clubs(self, number: int) -> bool:
        return False

    def replay(self, number: int) -> Replay:
        return replayable(self.record(number))

    def revise(self, number: int, version: int, revision: Revision) -> None:
        with self._writing:
            try:
                self.file.revise(version, revision)
            finally:  # another `review` of the same file may have got there first
                self._record = self.file.record

    def _time(self, game: int, turn: int, when: str) -> float | None:
        try:
            times = self._video.turns[game - 1][turn] if self._video else None
        except IndexError:
            return None
        return None if times is None else times.before if when == "before" else times.after

    def pictures(self, number: int, game: int, turn: int) -> tuple[str | None, str | None]:
        if self._time(game, turn, "after") is None:
            return None, None
        return f"frames/{game}/{turn}/before.jpg", f"frames/{game}/{turn}/after.jpg"

    def frame(self, game: int, turn: int, when: str) -> bytes:
        if (time := self._time(game, turn, when)) is None:
            raise HTTPException(404, "the video has no such turn")
        if (jpeg := self._frames.get(time)) is None:
            with self._decoding:
                assert self._video is not None, "only a video gives times"
                jpeg = self._frames.get(time) or to_jpeg(self._video.picture(time))
                if len(self._frames) < _FRAMES_KEPT:
                    self._frames[time] = jpeg
        return jpeg

    def doubted_frames(self) -> list[tuple[int, int, str]]:
        """Those that the review is going to ask for, in that order."""
        found = []
        for doubt in self._record.doubts:
            entries = self._record.game(doubt.game).entries[: doubt.step + 1]
            turns = sum(isinstance(entry, Turn) for entry in entries)
            if turns and (turn := self._record.origins(doubt.game)[turns - 1]) is not None:
                found += [(doubt.game, turn, when) for when in ("before", "after")]
        return found[:_FRAMES_KEPT]


def _frame_routes(match: FileMatch) -> APIRouter:
    router = APIRouter()

    @router.get("/frames/{game}/{turn}/{when}.jpg")
    def frame(
        game: Number, turn: Annotated[int, InPath(ge=0)], when: Literal["before", "after"]
    ) -> Response:
        return Response(match.frame(game, turn, when), media_type="image/jpeg")

    return router


def make_app(match: FileMatch, access: Access, data: Path) -> FastAPI:
    app = new_app({}, {})
    for router in session_routes(access, virtual=False), match_routes.routes(match, Analyses(data)):
        app.include_router(router, prefix="/api")
    for router in review_routes.routes(match), _frame_routes(match):
        app.include_router(router, prefix="/api", dependencies=[Depends(access.require_director)])

    @app.get("/")
    async def page() -> Response:
        return RedirectResponse("match.html?file")

    app.mount("/", StaticFiles(directory=PAGES / "table"))
    return app


class _NoStreams:
    def close(self) -> None:
        pass


def serve_file(path: Path, data: Path, address: str, announce: Announce) -> None:
    """Until interrupted. Each correction is on disk before the page shows it."""
    match, pin = FileMatch(path), new_pin()
    # Browsers share cookies between ports, and a table may be served from this machine too.
    app = make_app(match, Access(pin, cookie="reviewer"), data)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        server = stack.enter_context(Server(app, _NoStreams(), address))
        # Finding a frame takes a second or so. Any failure shows when the page asks for it.
        ahead = ThreadPoolExecutor(1)
        stack.callback(ahead.shutdown, cancel_futures=True)
        for frame in match.doubted_frames():
            ahead.submit(match.frame, *frame)
        doubts, export = len(match.record(1).doubts), match.file.export
        announce(
            {"event": "page", "url": server.url, "pin": pin, "doubts": doubts, "out": str(export)},
            f"{doubts} thing(s) to check. Open {server.url}/#pin={pin} (Ctrl-C stops)\n"
            f"The corrected match will be written to {export}",
        )
        threading.Event().wait()
