"""The club's routes that anyone on the network may use. Some tell the director more."""

import re
from collections.abc import Awaitable, Callable
from functools import lru_cache
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import StreamingResponse
from pydantic_core import to_json

from companion.club.server import history
from companion.club.server.running_club import RunningClub
from companion.club.server.snapshot import Snapshot
from companion.matchfiles.formats.export import FORMATS
from companion.matchfiles.review.revisions import Record
from companion.web.club import event_views, member_views, models, results_page, sheets
from companion.web.club.stream import ClubStream
from companion.web.common.access import NEEDS_PIN, Access
from companion.web.common.match_views import replayable
from companion.web.common.models import Replay
from companion.web.common.routes import Number, attachment

MOST_SPECTATORS = 500


def shown_member(club: RunningClub, access: Access) -> Callable[[int, Request], Awaitable[int]]:
    """The number in the path. Only the director may look up someone who has left."""

    async def number_of(number: Number, request: Request) -> int:
        if club.snapshot.member(number).hidden:
            await access.require_director(request)
        return number

    return number_of


def routes(club: RunningClub, updates: ClubStream, access: Access) -> APIRouter:
    router, is_director = APIRouter(), access.is_director

    @lru_cache(maxsize=32)  # after a result, everyone asks at once
    def encoded(view: Callable[..., object], now: Snapshot, *which: object) -> bytes:
        return to_json(view(now, *which))

    def page(view: Callable[..., object], *which: object) -> Response:
        return Response(encoded(view, club.snapshot, *which), media_type="application/json")

    def season_name(name: str | None) -> str:
        return name or next(iter(history.season_names(club.snapshot)), "")

    @router.get("/state", response_model=models.ClubUpdate)
    async def state() -> Response:
        return Response(updates.state, media_type="application/json")

    @router.get("/stream", response_model=models.ClubUpdate)
    async def stream() -> Response:
        if updates.spectators >= MOST_SPECTATORS:
            raise HTTPException(503, f"{MOST_SPECTATORS} people are watching already")
        return StreamingResponse(updates.stream(), media_type="text/event-stream")

    @router.get("/events/{number}", response_model=models.EventView)
    async def event(number: Number) -> Response:
        return page(event_views.event, number)

    @router.get("/events/{number}/results.csv")
    def results(number: Number, request: Request) -> Response:
        sheet = sheets.results(club.snapshot, [number], is_director(request))
        return attachment(f"results-{number}.csv", sheet, "text/csv")

    @router.get("/events/{number}/results.html")
    def event_page(number: Number) -> Response:
        text = results_page.event(club.snapshot, number)
        return attachment(f"results-{number}.html", text, "text/html")

    @router.get("/members", response_model=list[models.MemberView])
    def member_list(request: Request, hidden: bool = False) -> Response:
        if hidden and not is_director(request):
            raise HTTPException(401, NEEDS_PIN)
        return page(member_views.member_list, is_director(request), hidden)

    @router.get("/members.csv")
    def member_sheet(request: Request) -> Response:
        sheet = sheets.members(club.snapshot, is_director(request))
        return attachment("members.csv", sheet, "text/csv")

    @router.get("/members/{number}", response_model=models.PlayerView)
    def player(
        number: Annotated[int, Depends(shown_member(club, access))], request: Request
    ) -> Response:
        return page(member_views.player, number, is_director(request))

    @router.get("/season", response_model=models.Season)
    async def season(name: str | None = None) -> Response:
        return page(member_views.season, name)

    @router.get("/season.csv")
    def season_sheet(request: Request, name: str | None = None) -> Response:
        sheet = sheets.season(club.snapshot, name, is_director(request))
        return attachment("season.csv", sheet, "text/csv")

    @router.get("/season/results.csv")
    def season_results(request: Request, name: str | None = None) -> Response:
        now = club.snapshot
        sheet = sheets.results(
            now, history.season_draws(now, season_name(name)), is_director(request)
        )
        return attachment("season-results.csv", sheet, "text/csv")

    @router.get("/season.html")
    def season_page(name: str | None = None) -> Response:
        text = results_page.season(club.snapshot, season_name(name))
        return attachment("season.html", text, "text/html")

    @router.get("/records/{ticket}")
    def record(ticket: str) -> Replay:
        with club.reading() as store:
            match = store.record(ticket)
        return replayable(Record(match))

    @router.get("/records/{ticket}/download.{suffix}")
    def download(ticket: str, suffix: Literal["mat", "sgf", "json"]) -> Response:
        with club.reading() as store:
            match = store.record(ticket)
        words = " ".join([dict(match.tags).get("EventDate", ""), *match.names])
        name = re.sub(r"\W+", "-", words).strip("-")[:100]
        return attachment(f"{name}.{suffix}", FORMATS[suffix](match))

    return router
