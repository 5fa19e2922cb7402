"""The club's routes that need the director's PIN: every change, and the backup."""

import datetime
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from companion.club.server import backups, deliveries, member_list, members
from companion.club.server.box_registry import BoxRegistry, put_table
from companion.club.server.event_editor import EventEditor, Proposal
from companion.club.server.running_club import RunningClub
from companion.club.server.store import Note
from companion.club.tournament.event import Event
from companion.club.tournament.plan import Plan
from companion.club.tournament.ratings import FIRST_RATING, Rating
from companion.settings import Name
from companion.text import as_text
from companion.web.club.models import Created, Restored
from companion.web.common.routes import Number, attachment

_Points = Annotated[int, Field(ge=0, le=9999)]


class _Body(BaseModel, extra="forbid", allow_inf_nan=False):
    pass


class MemberSet(_Body):
    name: Name
    rating: float = Field(FIRST_RATING, ge=member_list.LOWEST_RATING, le=member_list.HIGHEST_RATING)
    experience: int = Field(0, ge=0, le=member_list.MOST_EXPERIENCE)


class TableSet(_Body):
    name: Name
    open: bool = True


class Approval(_Body):
    code: str
    name: Name


class Confirmable(_Body):
    confirmed: list[str] | None = None


class Replanned(Confirmable):
    plan: Plan


class CheckedIn(Confirmable):
    players: list[int]
    present: bool = True


class Cleared(Confirmable):
    key: str
    winner: int
    loser: int


class Entered(Cleared):
    score: tuple[_Points, _Points] | None = None
    forfeit: bool = False
    length: int | None = Field(None, ge=1, le=99)


class PutOff(Confirmable):
    key: str
    off: bool = True


class Ended(Confirmable):
    over: bool = True


class NoteBody(Confirmable):
    use_table: bool = False


def _member_routes(router: APIRouter, club: RunningClub) -> None:
    def put(number: int | None, body: MemberSet) -> Created:
        with club.changing() as store:
            return {
                "id": members.put(store, number, body.name, Rating(body.rating, body.experience))
            }

    def take_in(data: bytes, dry_run: bool) -> members.ImportSummary:
        listed = member_list.read_members(as_text(data, member_list.MOST_BYTES, "the list"))
        with club.changing() as store:
            return members.import_members(store, listed, dry_run)

    @router.post("/members")
    def add(body: MemberSet) -> Created:
        return put(None, body)

    @router.post("/members/import")
    async def import_list(request: Request, dry_run: bool = False) -> members.ImportSummary:
        return await run_in_threadpool(take_in, await request.body(), dry_run)

    @router.post("/members/{number}")
    def change(number: Number, body: MemberSet) -> Created:
        return put(number, body)

    @router.post("/members/{number}/remove")
    def remove(number: Number) -> None:
        with club.changing() as store:
            members.remove(store, number)


def _event_routes(router: APIRouter, club: RunningClub) -> None:
    @contextmanager
    def directed(number: int, body: Confirmable | None = None) -> Iterator[EventEditor]:
        with club.changing() as store:
            yield EventEditor(store, number, body.confirmed if body else None)

    @router.post("/events")
    def create(plan: Plan) -> Created:
        with club.changing() as store:
            return {"id": store.put_event(None, Event(plan))}

    @router.post("/events/{number}/plan")
    def replan(number: Number, body: Replanned) -> Proposal:
        with directed(number, body) as event:
            return event.plan(body.plan)

    @router.post("/events/{number}/entrants")
    def check_in(number: Number, body: CheckedIn) -> Proposal:
        with directed(number, body) as event:
            return event.check_in(body.players, body.present)

    @router.post("/events/{number}/draw")
    def draw(number: Number) -> None:
        with directed(number) as event:
            event.draw()

    @router.post("/events/{number}/undraw")
    def take_draw_back(number: Number, body: Confirmable) -> Proposal:
        with directed(number, body) as event:
            return event.take_draw_back()

    @router.post("/events/{number}/end")
    def end(number: Number, body: Ended) -> Proposal:
        with directed(number, body) as event:
            return event.end(body.over)

    @router.post("/events/{number}/put-off")
    def put_off(number: Number, body: PutOff) -> Proposal:
        with directed(number, body) as event:
            return event.put_off(body.key, body.off)

    @router.post("/events/{number}/remove")
    def remove(number: Number) -> None:
        with directed(number) as event:
            event.remove()

    @router.post("/events/{number}/result")
    def result(number: Number, body: Entered) -> Proposal:
        with directed(number, body) as event:
            score = None if body.forfeit else body.score
            return event.result(body.key, body.winner, body.loser, score, body.forfeit, body.length)

    @router.post("/events/{number}/clear")
    def clear(number: Number, body: Cleared) -> Proposal:
        with directed(number, body) as event:
            return event.clear_result(body.key, (body.winner, body.loser))


def _table_routes(router: APIRouter, club: RunningClub, registry: BoxRegistry) -> None:
    @router.post("/tables")
    def add(body: TableSet) -> Created:
        with club.changing() as store:
            return {"id": put_table(store, None, body.name, body.open)}

    @router.post("/tables/approve")
    def approve(body: Approval) -> None:
        registry.approve(body.code, body.name)

    @router.post("/tables/{number}")
    def change(number: Number, body: TableSet) -> None:
        with club.changing() as store:
            put_table(store, number, body.name, body.open)

    @router.post("/tables/{number}/remove")
    def remove(number: Number) -> None:
        with club.changing() as store:
            store.remove_table(number)

    @router.get("/notes")
    def notes() -> list[Note]:
        with club.reading() as store:
            return store.notes()

    @router.post("/notes/{number}")
    def settle(number: Number, body: NoteBody) -> Proposal:
        with club.changing() as store:
            return deliveries.settle(store, number, body.use_table, body.confirmed)


def _backup_routes(router: APIRouter, club: RunningClub) -> None:
    @router.get("/backup")
    def backup() -> Response:
        with tempfile.TemporaryDirectory(dir=club.folder) as scratch:
            with club.reading() as store:
                store.copy_to(copy := Path(scratch) / "backup")
            name = f"club-{datetime.date.today()}.sqlite3"
            return attachment(name, copy.read_bytes(), "application/octet-stream")

    @router.post("/restore")
    async def restore(request: Request) -> Restored:
        with tempfile.NamedTemporaryFile(dir=club.folder) as upload:
            async for chunk in request.stream():
                upload.write(chunk)
            upload.flush()
            kept = await run_in_threadpool(backups.restore, club, Path(upload.name))
        return {"kept": kept.name}


def routes(club: RunningClub, registry: BoxRegistry) -> APIRouter:
    router = APIRouter()
    _member_routes(router, club)
    _event_routes(router, club)
    _table_routes(router, club, registry)
    _backup_routes(router, club)
    return router
