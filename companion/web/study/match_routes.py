"""What anyone may do with a recorded match: replay it, download it and have it analysed."""

from typing import Literal, Protocol

from fastapi import APIRouter, HTTPException, Response

from companion.matchfiles.formats.export import FORMATS, file_name
from companion.matchfiles.review.revisions import Record
from companion.storage.analyses import Analyses
from companion.web.common.analysis_routes import analysis_routes
from companion.web.common.models import Replay
from companion.web.common.routes import Number, attachment


class Matches(Protocol):
    """Those of a journal, or the one in a file. A number that names none is refused."""

    def record(self, number: int) -> Record: ...

    def finished(self, number: int) -> bool: ...

    def withheld(self, number: int) -> bool:
        """Whether its verdicts are kept from everyone for now."""

    def replay(self, number: int) -> Replay: ...


def routes(matches: Matches, analyses: Analyses) -> APIRouter:
    router = APIRouter()

    def finished(number: Number) -> Record:
        if not matches.finished(number):
            raise HTTPException(409, "this match is not finished, and analysis would help a player")
        return matches.record(number)

    @router.get("/matches/{number}")
    def match(number: Number) -> Replay:
        return matches.replay(number) | {"finished": matches.finished(number)}

    @router.get("/matches/{number}/download.{suffix}")
    def download(number: Number, suffix: Literal["mat", "sgf", "json"]) -> Response:
        if matches.withheld(number):
            raise HTTPException(409, "this match's verdicts are kept back until it ends")
        match = matches.record(number).match
        return attachment(f"{file_name(number, match)}.{suffix}", FORMATS[suffix](match))

    router.include_router(analysis_routes("/matches/{number}", finished, analyses))
    return router
