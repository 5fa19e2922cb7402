"""Looking over a finished match's doubts, and correcting its record. These need the PIN."""

from functools import partial
from typing import Annotated, Protocol

from fastapi import APIRouter, HTTPException, Path
from pydantic import BaseModel, Field

from companion.errors import CorrectionError
from companion.matchfiles.review.alternatives import alternatives
from companion.matchfiles.review.corrections import Correction, describe
from companion.matchfiles.review.regrouping import Regroup
from companion.matchfiles.review.revisions import Origin, Record, Revision, RevisionUndone
from companion.web.common.routes import Number
from companion.web.study.match_routes import Matches
from companion.web.study.models import Review, StepReview
from companion.web.study.moments import around_steps


class Correctable(Matches, Protocol):
    def revise(self, number: int, version: int, revision: Revision) -> None:
        """Raises CorrectionError unless the record is still at this version."""

    def pictures(self, number: int, turn: Origin) -> tuple[str | None, str | None]:
        """The paths of those that a table kept, from before and after the turn."""

    def is_clubs(self, number: int) -> bool: ...


class UndoBody(BaseModel, extra="forbid"):
    """The version is that of the review on the person's screen."""

    version: int


class CorrectionBody(UndoBody):
    correction: Annotated[Correction | Regroup, Field(discriminator="action")]


def routes(matches: Correctable) -> APIRouter:
    router = APIRouter(prefix="/matches/{number}")

    def finished(number: int, version: int | None = None) -> Record:
        if not matches.finished(number):
            raise CorrectionError("a match can be corrected once it has ended")
        record = matches.record(number)
        if version not in (None, record.version):
            raise CorrectionError("someone else has just corrected this match: look again")
        return record

    @router.get("/review")
    def review(number: Number) -> Review:
        record = finished(number)
        return {
            "version": record.version,
            "doubts": record.doubts,
            "corrections": [revised.words for revised in record.standing],
            "club": matches.is_clubs(number),
        }

    @router.get("/review/{game}/{step}")
    def step_review(number: Number, game: Number, step: Annotated[int, Path(ge=0)]) -> StepReview:
        record = finished(number)
        played, match = record.game(game), record.match
        if step > len(played.entries):
            raise HTTPException(404, f"game {game} has no such step")
        before, after = [*around_steps(record, game, partial(matches.pictures, number))][step]
        offered = alternatives(match, game, step)
        return {
            "version": record.version,
            "before": before,
            "after": after,
            "alternatives": [
                {"text": describe(played, correction, match.names), "correction": correction}
                for correction in offered.corrections
            ],
            "untold": offered.untold,
        }

    @router.post("/corrections")
    def correct(number: Number, body: CorrectionBody) -> None:
        matches.revise(number, body.version, finished(number, body.version).revise(body.correction))

    @router.post("/corrections/undo")
    def undo(number: Number, body: UndoBody) -> None:
        if not finished(number, body.version).standing:
            raise CorrectionError("there is no correction to undo")
        matches.revise(number, body.version, RevisionUndone())

    return router
