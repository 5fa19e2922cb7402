"""Looking over a finished match's doubts, and correcting its record. These need the PIN."""

from typing import Annotated, Protocol

from fastapi import APIRouter, HTTPException, Path
from pydantic import BaseModel, Field

from companion.errors import CorrectionError
from companion.matchfiles.alternatives import alternatives
from companion.matchfiles.corrections import Correction, describe
from companion.matchfiles.revisions import Record, Revision, RevisionUndone
from companion.rules.match import Turn
from companion.web.common.routes import Number
from companion.web.table.match_routes import Matches
from companion.web.table.models import Review, StepReview


class Correctable(Matches, Protocol):
    def revise(self, number: int, version: int, revision: Revision) -> None:
        """Raises CorrectionError unless the record is still at this version."""

    def pictures(self, number: int, game: int, turn: int) -> tuple[str | None, str | None]:
        """The paths of those before and after a turn, given by its index as first recorded."""

    def is_clubs(self, number: int) -> bool: ...


class UndoBody(BaseModel, extra="forbid"):
    """The version is that of the review on the person's screen."""

    version: int


class CorrectionBody(UndoBody):
    correction: Annotated[Correction, Field(discriminator="action")]


def _pictures(
    matches: Correctable, number: int, record: Record, game: int, step: int
) -> tuple[str | None, str | None]:
    """A step that was no recorded turn has the pictures of the turns on either side of it."""
    entries, origins = record.game(game).entries, record.origins(game)
    index = sum(isinstance(entry, Turn) for entry in entries[:step])
    own = origins[index] if step < len(entries) and isinstance(entries[step], Turn) else None
    if own is not None:
        return matches.pictures(number, game, own)
    earlier = [turn for turn in origins[:index] if turn is not None]
    later = [turn for turn in origins[index:] if turn is not None]
    if not later:
        return matches.pictures(number, game, earlier[-1]) if earlier else (None, None)
    before = matches.pictures(number, game, earlier[-1])[1] if earlier else None
    return before, matches.pictures(number, game, later[0])[0]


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
        before, after = _pictures(matches, number, record, game, step)
        return {
            "version": record.version,
            "before": before,
            "after": after,
            "alternatives": [
                {"text": describe(played, correction, match.names), "correction": correction}
                for correction in alternatives(match, game, step)
            ],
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
