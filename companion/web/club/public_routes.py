"""The club's routes that anyone on the network may use."""

import re
from collections.abc import Callable
from functools import lru_cache
from io import BytesIO
from typing import Any, Literal

import segno
from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import StreamingResponse
from pydantic_core import to_json

from companion.club.server import history
from companion.club.server.running_club import RunningClub
from companion.club.server.snapshot import Snapshot
from companion.matchfiles.export import FORMATS
from companion.web.club import event_views, member_views, models, results_page, sheets
from companion.web.club.stream import ClubStream
from companion.web.common.match_views import replayable
from companion.web.common.models import Replay
from companion.web.common.routes import Number, attachment

MOST_SPECTATORS = 500


def qr_code(text: str) -> Response:
    segno.make_qr(text).save(picture := BytesIO(), "svg", light="white", omitsize=True)
    return Response(picture.getvalue(), media_type="image/svg+xml")


def routes(club: RunningClub, updates: ClubStream) -> APIRouter:
    router = APIRouter()

    @lru_cache(maxsize=32)  # after a result, everyone asks at once
    def encoded(view: Callable[[Snapshot, Any], object], now: Snapshot, which: object) -> bytes:
        return to_json(view(now, which))

    def page(view: Callable[[Snapshot, Any], object], which: object) -> Response:
        return Response(encoded(view, club.snapshot, which), media_type="application/json")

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
    def results(number: Number) -> Response:
        sheet = sheets.results(club.snapshot, [number])
        return attachment(f"results-{number}.csv", sheet, "text/csv")

    @router.get("/events/{number}/results.html")
    def event_page(number: Number) -> Response:
        text = results_page.event(club.snapshot, number)
        return attachment(f"results-{number}.html", text, "text/html")

    @router.get("/members", response_model=list[models.MemberView])
    def member_list(hidden: bool = False) -> Response:
        return page(member_views.member_list, hidden)

    @router.get("/members.csv")
    def member_sheet() -> Response:
        return attachment("members.csv", sheets.members(club.snapshot), "text/csv")

    @router.get("/members/{number}", response_model=models.PlayerView)
    def player(number: Number) -> Response:
        return page(member_views.player, number)

    @router.get("/season", response_model=models.Season)
    async def season(name: str | None = None) -> Response:
        return page(member_views.season, name)

    @router.get("/season.csv")
    def season_sheet(name: str | None = None) -> Response:
        return attachment("season.csv", sheets.season(club.snapshot, name), "text/csv")

    @router.get("/season/results.csv")
    def season_results(name: str | None = None) -> Response:
        now = club.snapshot
        sheet = sheets.results(now, history.season_draws(now, season_name(name)))
        return attachment("season-results.csv", sheet, "text/csv")

    @router.get("/season.html")
    def season_page(name: str | None = None) -> Response:
        text = results_page.season(club.snapshot, season_name(name))
        return attachment("season.html", text, "text/html")

    @router.get("/records/{ticket}")
    def record(ticket: str) -> Replay:
        with club.reading() as store:
            match = store.record(ticket)
        return replayable(match)

    @router.get("/records/{ticket}/download.{suffix}")
    def download(ticket: str, suffix: Literal["mat", "sgf", "json"]) -> Response:
        with club.reading() as store:
            match = store.record(ticket)
        words = " ".join([dict(match.tags).get("EventDate", ""), *match.names])
        name = re.sub(r"\W+", "-", words).strip("-")[:100]
        return attachment(f"{name}.{suffix}", FORMATS[suffix](match))

    return router
