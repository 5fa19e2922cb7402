"""One player over all their matches: their PR, where they lose, and their mistakes as puzzles."""

from collections import Counter
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

from companion.errors import AnalysisError
from companion.library import puzzles
from companion.library.catalogue import Catalogue, Listed
from companion.library.store import Store
from companion.matchfiles.analysis import gnubg
from companion.matchfiles.analysis.summary import REFINED, Area, grade
from companion.storage.analyses import Analyses
from companion.storage.wall_clock import WallClock
from companion.web.library.models import DuePuzzles, PlayerRecord, RatedMatch
from companion.web.study.stored_matches import StoredMatches

_ANALYSED_AT_ONCE = 40

Name = Annotated[str, Query(max_length=200)]


class PuzzleAttempt(BaseModel, extra="forbid"):
    puzzle: puzzles.Puzzle
    solved: bool


def routes(matches: StoredMatches, analyses: Analyses) -> APIRouter:
    router, data = APIRouter(prefix="/player"), matches.folder

    def played_by(name: str) -> list[tuple[Listed, int]]:
        with Catalogue.of(data) as catalogue:
            catalogue.read_a_little(analyses)
            return catalogue.played_by(name)

    def needs_analysis(match: Listed) -> bool:
        return (match.provisional or not match.figures) and not analyses.failed(match.analysis_key)

    @router.get("")
    def player(name: Name) -> PlayerRecord:
        queued = analyses.waiting()  # first, since one leaves the queue once it is kept
        rated: list[RatedMatch] = []
        lost, decisions, played = Counter[Area](), 0, played_by(name)
        for match, side in played:
            if match.figures and (own := match.figures[side]).decisions:
                opponent = match.names[1 - side]
                rated.append(
                    {"id": match.id, "played": match.played, "opponent": opponent, "pr": own.pr}
                )
                lost.update(match.lost[side])
                decisions += own.decisions
        total = sum(m.figures[s].pr * m.figures[s].decisions for m, s in played if m.figures)
        due = [match.analysis_key in queued for match, _ in played if needs_analysis(match)]
        return {
            "available": gnubg.find_gnubg() is not None,
            "pr": round(total / decisions, 2) if decisions else None,
            "grade": grade(total / decisions) if decisions else "",
            "provisional": any(match.provisional for match, _ in played),
            "areas": [
                {"area": area, "pr": round(500 * loss / decisions, 2)}
                for area, loss in lost.most_common()
            ],
            "matches": rated,
            "waiting": sum(due),
            "unanalysed": len(due) - sum(due),
        }

    @router.post("")
    def analyse_matches(name: Name) -> None:
        if gnubg.find_gnubg() is None:
            raise AnalysisError(gnubg.HOW_TO_INSTALL)
        due = [match for match, _ in played_by(name) if needs_analysis(match)]
        for match in due[-_ANALYSED_AT_ONCE:]:
            analyses.request(matches.record(match.id).match, REFINED)

    @router.get("/puzzles")
    def due_puzzles(name: Name) -> DuePuzzles:
        with Store.of(data) as store:
            puzzle, count = puzzles.due(store, name, WallClock(matches.folder).now())
        return {"next": puzzle, "count": count}

    @router.post("/puzzles")
    def note_attempt(name: Name, body: PuzzleAttempt) -> None:
        with Store.of(data) as store:
            puzzles.note_attempt(
                store, name, body.puzzle, body.solved, WallClock(matches.folder).now()
            )

    return router
