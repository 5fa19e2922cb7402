"""The list of matches: searching it, adding a file to it, and a player's PR over time."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field, StringConstraints

from companion.errors import AnalysisError, UseError
from companion.library.catalogue import Catalogue, Listed, date_played
from companion.matchfiles.analysis import gnubg
from companion.matchfiles.check import check_bytes
from companion.matchfiles.review.revisions import Relabelled
from companion.storage.analyses import Analyses
from companion.text import one_line
from companion.web.common.routes import Number
from companion.web.library.models import AddedFile, Listing, PlayerRecord, RatedMatch
from companion.web.library.uploads import Content, FileName
from companion.web.study.stored_matches import StoredMatches

_A_PAGE, _ANALYSED_AT_ONCE = 50, 40
_READING = 0.05  # seconds that one request may spend on what is not in the list yet

Words = Annotated[str, Query(max_length=200)]
_Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


class Labels(BaseModel, extra="forbid"):
    names: tuple[_Name, _Name]
    event: Annotated[str, Field(max_length=200)]
    played: date | None


def routes(matches: StoredMatches, analyses: Analyses) -> APIRouter:
    router, data = APIRouter(), matches.folder

    def caught_up(catalogue: Catalogue) -> int:
        return catalogue.catch_up(_READING) or catalogue.note_analyses(analyses, _READING)

    @router.get("/matches")
    def listing(search: Words = "", skip: Annotated[int, Query(ge=0, lt=2**31)] = 0) -> Listing:
        with Catalogue.of(data) as catalogue:
            unread = caught_up(catalogue)
            found, count = catalogue.search(search, skip, _A_PAGE)
        return {"matches": found, "count": count, "unread": unread}

    @router.post("/files")
    def add_file(name: FileName, content: Content) -> AddedFile:
        checked = check_bytes(content, one_line(name))
        if not checked.match.games:
            raise UseError(f"{name} holds no game")
        with Catalogue.of(data) as catalogue:
            number, known = catalogue.add(checked.match, analysis=checked.analysis)
        return {"id": number, "known": known, "faults": len(checked.findings)}

    @router.post("/matches/{number}/labels")
    def relabel(number: Number, body: Labels) -> None:
        record, tags = matches.record(number), {"Event": one_line(body.event)}
        if body.played != date_played(record.match):
            tags["EventDate"] = f"{body.played:%Y.%m.%d}" if body.played else ""
        first, second = map(one_line, body.names)
        matches.revise(number, record.version, Relabelled((first, second), tuple(tags.items())))

    @router.post("/matches/{number}/remove")
    def remove(number: Number) -> None:
        matches.record(number)
        with Catalogue.of(data) as catalogue:
            catalogue.remove(number)

    def played_by(name: str) -> list[tuple[Listed, int]]:
        with Catalogue.of(data) as catalogue:
            caught_up(catalogue)
            return catalogue.played_by(name)

    @router.get("/player")
    def player(name: Words) -> PlayerRecord:
        queued = analyses.waiting()  # first, since one leaves the queue once it is kept
        rated: list[RatedMatch] = []
        lost = decisions = waiting = unanalysed = 0.0
        for match, side in played_by(name):
            if match.figures is None:
                waiting += match.analysis_key in queued
                unanalysed += match.analysis_key not in queued and not analyses.failed(
                    match.analysis_key
                )
            elif (own := match.figures[side]).decisions:
                opponent = match.names[1 - side]
                rated.append(
                    {"id": match.id, "played": match.played, "opponent": opponent, "pr": own.pr}
                )
                lost, decisions = lost + own.pr * own.decisions, decisions + own.decisions
        return {
            "available": gnubg.find_gnubg() is not None,
            "pr": round(lost / decisions, 2) if decisions else None,
            "matches": rated,
            "waiting": int(waiting),
            "unanalysed": int(unanalysed),
        }

    @router.post("/player")
    def analyse_matches(name: Words) -> None:
        if gnubg.find_gnubg() is None:
            raise AnalysisError(gnubg.HOW_TO_INSTALL)
        due = [m for m, _ in played_by(name) if not (m.figures or analyses.failed(m.analysis_key))]
        for match in due[-_ANALYSED_AT_ONCE:]:
            analyses.request(matches.record(match.id).match, plies=0)

    return router
