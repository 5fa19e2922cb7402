"""The table's recorded matches."""

import asyncio
from collections.abc import AsyncIterator

from fastapi import APIRouter, Depends, HTTPException, Request

from companion.storage.analyses import Analyses
from companion.storage.journal import Summary
from companion.storage.pictures import pictured_events
from companion.web.common.access import Access
from companion.web.common.routes import Number
from companion.web.study import match_routes, review_routes
from companion.web.study.stored_matches import StoredMatches, picture_routes
from companion.web.table.audience import Audience
from companion.web.table.models import RulingView
from companion.web.table.rulings import rulings

_HELD_BACK = "the table is shown with a delay, so its match can be opened once that has ended"


def verdict_routes(matches: StoredMatches) -> APIRouter:
    router = APIRouter()

    @router.get("/matches/{number}/rulings")
    def match_rulings(number: Number) -> list[RulingView]:
        pictured = pictured_events(matches.folder / "pictures", number)
        return rulings(matches.history(number), pictured)

    return router


def routes(
    matches: StoredMatches, analyses: Analyses, access: Access, audience: Audience
) -> APIRouter:
    router, queue = APIRouter(), asyncio.Lock()

    @router.get("/matches")
    def listing(request: Request) -> list[Summary]:
        listed = matches.listing()
        if not audience.delay(request):
            return listed
        last = audience.last_ended(request)
        return [match for match in listed if match.finished and match.id <= last]

    def released(number: Number, request: Request) -> None:
        """One that does not exist is refused alike, or asking would tell when it begins."""
        if audience.delay(request) and number not in [match.id for match in listing(request)]:
            raise HTTPException(409, _HELD_BACK)

    async def in_turn(request: Request) -> AsyncIterator[None]:
        """A long session takes seconds to replay, and many at once would hold up the live pages."""
        if access.is_director(request):
            yield
        else:
            async with queue:
                yield

    public = [Depends(released), Depends(in_turn, scope="function")]
    router.include_router(match_routes.routes(matches, analyses), dependencies=public)
    pictures = picture_routes(matches.folder)
    for guarded in verdict_routes(matches), pictures, review_routes.routes(matches):
        router.include_router(guarded, dependencies=[Depends(access.require_director)])
    return router
