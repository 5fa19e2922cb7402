"""The club's routes that anyone on the network may use."""

import re
from functools import lru_cache
from typing import Literal

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import StreamingResponse
from pydantic_core import to_json

from companion.club.server.running_club import RunningClub
from companion.matchfiles.export import FORMATS
from companion.web.club import models, sheets, views
from companion.web.club.stream import ClubStream
from companion.web.common.match_views import replayable
from companion.web.common.models import Replay
from companion.web.common.routes import Number, attachment

MOST_SPECTATORS = 500


def routes(club: RunningClub, updates: ClubStream) -> APIRouter:
    router = APIRouter()

    @lru_cache(maxsize=8)  # after a result, everyone asks at once
    def event_at(number: int, revision: int) -> bytes:
        with club.reading() as store:
            return to_json(views.event(store, number))

    @router.get("/state", response_model=models.ClubUpdate)
    async def state() -> Response:
        return Response(updates.state, media_type="application/json")

    @router.get("/stream", response_model=models.ClubUpdate)
    async def stream() -> Response:
        if updates.spectators >= MOST_SPECTATORS:
            raise HTTPException(503, f"{MOST_SPECTATORS} people are watching already")
        return StreamingResponse(updates.stream(), media_type="text/event-stream")

    @router.get("/events/{number}", response_model=models.EventView)
    def event(number: Number) -> Response:
        return Response(event_at(number, club.assignments.revision), media_type="application/json")

    @router.get("/events/{number}/results.csv")
    def results(number: Number) -> Response:
        with club.reading() as store:
            return attachment(f"results-{number}.csv", sheets.results(store, number), "text/csv")

    @router.get("/members")
    def member_list() -> list[models.MemberView]:
        with club.reading() as store:
            return views.member_list(store)

    @router.get("/members.csv")
    def member_sheet() -> Response:
        with club.reading() as store:
            return attachment("members.csv", sheets.members(store), "text/csv")

    @router.get("/members/{number}")
    def player(number: Number) -> models.PlayerView:
        with club.reading() as store:
            return views.player(store, number)

    @router.get("/season")
    def season(name: str | None = None) -> models.Season:
        with club.reading() as store:
            return views.season(store, name)

    @router.get("/season.csv")
    def season_sheet(name: str | None = None) -> Response:
        with club.reading() as store:
            return attachment("season.csv", sheets.season(store, name), "text/csv")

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
