"""Asking for a match's analysis and following its progress, at a table and at the club."""

import threading
from collections.abc import Callable
from typing import Annotated, Literal

from fastapi import APIRouter, Depends
from pydantic import BaseModel

from companion.errors import AnalysisError
from companion.matchfiles.analysis import gnubg
from companion.matchfiles.analysis.attempts import attempted
from companion.matchfiles.analysis.decisions import Candidate
from companion.matchfiles.review.corrections import AtStep, Board, position_of
from companion.matchfiles.review.revisions import Record
from companion.storage.analyses import Analyses
from companion.web.common.models import AnalysisProgress


class AnalysisRequest(BaseModel, extra="forbid"):
    """Anyone may ask, so three plies, which take hours on a Pi, are left to the command."""

    plies: Literal[0, 1, 2] = 2


class Attempt(AtStep, frozen=True):
    """The `board` after a play that is tried at that step."""

    board: Board


def analysis_routes(path: str, finished: Callable[..., Record], analyses: Analyses) -> APIRouter:
    """`finished` gives the record that the path names, and refuses one that is in play."""
    router = APIRouter(prefix=f"{path}/analysis")
    engine_free = threading.Lock()

    @router.get("/progress")
    def progress(
        record: Annotated[Record, Depends(finished)], brief: bool = False
    ) -> AnalysisProgress:
        job = analyses.job(record.match)  # first, since a job leaves only once its analysis is kept
        return {
            "version": record.version,
            "available": gnubg.find_gnubg() is not None,
            "done": job.done if job and not job.problem else None,
            "problem": job.problem if job else None,
            "plies": analyses.depth(record.match),
            "analysis": None if brief else analyses.kept(record.match),
            "stored": None if brief else record.own_analysis,
        }

    @router.post("")
    def request(body: AnalysisRequest, record: Annotated[Record, Depends(finished)]) -> None:
        if gnubg.find_gnubg() is None:
            raise AnalysisError(gnubg.HOW_TO_INSTALL)
        analyses.request(record.match, body.plies)

    @router.post("/attempts")
    def attempt(body: Attempt, record: Annotated[Record, Depends(finished)]) -> Candidate | None:
        if not engine_free.acquire(blocking=False):  # anyone may ask, and each takes a process
            raise AnalysisError("another play is being judged: try again in a moment")
        try:
            return attempted(record.match, body.game, body.step, position_of(body.board))
        finally:
            engine_free.release()

    return router
