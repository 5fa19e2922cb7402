"""The club's routes that need the director's PIN: these for tables, notes and backups, and more."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from companion.club.server import backups, deliveries
from companion.club.server.box_registry import BoxRegistry, put_table
from companion.club.server.proposal import Proposal
from companion.club.server.rows import Badge
from companion.club.server.running_club import DATABASE, RunningClub
from companion.club.server.store import Store
from companion.club.tournament.scoring import Scoring
from companion.settings import Name
from companion.web.club import desk_routes, event_routes, floor_views, member_routes
from companion.web.club.bodies import Confirmable, Strict
from companion.web.club.models import Created, NoteView, Restored
from companion.web.common.routes import Number, attachment


class TableSet(Strict):
    name: Name
    open: bool = True


class Approval(Confirmable):
    code: str
    name: Name


class NoteBody(Confirmable):
    use_table: bool = False


class BadgeSet(Strict):
    name: Name | Literal[""] = ""
    colour: Annotated[str, Field(pattern="^(#[0-9a-fA-F]{6})?$")] = ""


class ScoringSet(Strict):
    season: Name
    scoring: Scoring


def _table_routes(router: APIRouter, club: RunningClub, registry: BoxRegistry) -> None:
    @router.post("/tables")
    def add(body: TableSet) -> Created:
        with club.changing() as store:
            return {"id": put_table(store, None, body.name, body.open)}

    @router.post("/tables/approve")
    def approve(body: Approval) -> Proposal:
        return registry.approve(body.code, body.name, body.confirmed)

    @router.post("/tables/{number}")
    def change(number: Number, body: TableSet) -> None:
        with club.changing() as store:
            put_table(store, number, body.name, body.open)

    @router.post("/tables/{number}/remove")
    def remove(number: Number) -> None:
        with club.changing() as store:
            store.remove_table(number)

    @router.get("/notes")
    async def notes() -> list[NoteView]:
        return floor_views.notes(club.snapshot)

    @router.post("/notes/{number}")
    def settle(number: Number, body: NoteBody) -> Proposal:
        with club.changing() as store:
            return deliveries.settle(store, number, body.use_table, body.confirmed)


def _club_routes(router: APIRouter, club: RunningClub) -> None:
    @router.post("/club")
    def set_badge(body: BadgeSet) -> None:
        with club.changing() as store:
            store.put_badge(Badge(body.name, body.colour))

    @router.post("/season/scoring")
    def set_scoring(body: ScoringSet) -> None:
        with club.changing() as store:
            store.put_scoring(body.season, body.scoring)


def _backup_routes(router: APIRouter, club: RunningClub) -> None:
    @router.get("/backup")
    def backup() -> Response:
        with tempfile.TemporaryDirectory(dir=club.folder) as scratch:
            with Store(club.folder / DATABASE, create=False) as store:  # no result waits for it
                store.back_up_to(copy := Path(scratch) / "backup")
            name = f"club-{club.snapshot.today}.sqlite3"
            return attachment(name, copy.read_bytes(), "application/octet-stream")

    @router.post("/restore")
    async def restore(request: Request) -> Restored:
        with tempfile.NamedTemporaryFile(dir=club.folder) as upload:
            async for chunk in request.stream():
                upload.write(chunk)
            upload.flush()
            kept = await run_in_threadpool(backups.restore, club, Path(upload.name))
        return {"kept": kept.name}


def routes(club: RunningClub, registry: BoxRegistry, url: Callable[[], str]) -> list[APIRouter]:
    router = APIRouter()
    _table_routes(router, club, registry)
    _backup_routes(router, club)
    _club_routes(router, club)
    return [
        member_routes.routes(club, url),
        event_routes.routes(club),
        desk_routes.routes(club),
        router,
    ]
