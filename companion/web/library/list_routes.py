"""The list of matches: searching it, adding a file to it, and changing its entries."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field, StringConstraints

from companion.errors import UseError
from companion.library.catalogue import Catalogue, date_played
from companion.matchfiles.check import check_bytes
from companion.matchfiles.review.revisions import Relabelled
from companion.storage.analyses import Analyses
from companion.text import one_line
from companion.web.common.routes import Number
from companion.web.library.models import AddedFile, Listing
from companion.web.library.uploads import Content, FileName
from companion.web.study.stored_matches import StoredMatches

_A_PAGE = 50

Words = Annotated[str, Query(max_length=200)]
_Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


class Labels(BaseModel, extra="forbid"):
    names: tuple[_Name, _Name]
    event: Annotated[str, Field(max_length=200)]
    played: date | None


def routes(matches: StoredMatches, analyses: Analyses) -> APIRouter:
    router, data = APIRouter(), matches.folder

    @router.get("/matches")
    def listing(search: Words = "", skip: Annotated[int, Query(ge=0, lt=2**31)] = 0) -> Listing:
        with Catalogue.of(data) as catalogue:
            unread = catalogue.read_a_little(analyses)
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

    return router
