"""Asking for a match's analysis and following its progress, at a table and at the club."""

from collections.abc import Callable
from typing import Annotated, Literal

from fastapi import APIRouter, Depends
from pydantic import BaseModel

from companion.errors import AnalysisError
from companion.matchfiles.analysis import gnubg
from companion.matchfiles.review.revisions import Record
from companion.storage.analyses import Analyses
from companion.web.common.models import AnalysisProgress


class AnalysisRequest(BaseModel, extra="forbid"):
    """Anyone may ask, so three plies, which take hours on a Pi, are left to the command."""

    plies: Literal[0, 1, 2] = 0


def analysis_routes(path: str, finished: Callable[..., Record], analyses: Analyses) -> APIRouter:
    """`finished` gives the record that the path names, and refuses one that is in play."""
    router = APIRouter(prefix=f"{path}/analysis")

    @router.get("/progress")
    def progress(record: Annotated[Record, Depends(finished)]) -> AnalysisProgress:
        job = analyses.job(record.match)  # first, since a job leaves only once its analysis is kept
        return {
            "version": record.version,
            "available": gnubg.find_gnubg() is not None,
            "done": job.done if job and not job.problem else None,
            "problem": job.problem if job else None,
            "analysis": analyses.kept(record.match),
            "stored": record.own_analysis,
        }

    @router.post("")
    def request(body: AnalysisRequest, record: Annotated[Record, Depends(finished)]) -> None:
        if gnubg.find_gnubg() is None:
            raise AnalysisError(gnubg.HOW_TO_INSTALL)
        analyses.request(record.match, body.plies)

    return router
