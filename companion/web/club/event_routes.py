"""The director's routes for events."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from companion.club.server import friendlies
from companion.club.server.event_editor import EventEditor, create_event
from companion.club.server.proposal import Proposal
from companion.club.server.running_club import RunningClub
from companion.club.tournament.plan import Plan
from companion.web.club.bodies import Confirmable, Strict
from companion.web.club.models import Created
from companion.web.common.routes import Number

_Points = Annotated[int, Field(ge=0, le=9999)]


class Replanned(Confirmable):
    plan: Plan
    called_too: bool | None = None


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


class Seated(Confirmable):
    key: str
    table: int


class Moved(Confirmable):
    player: int
    group: int


class Cancelled(Strict):
    key: str


def routes(club: RunningClub) -> APIRouter:
    router = APIRouter()

    @contextmanager
    def directed(number: int, body: Confirmable | None = None) -> Iterator[EventEditor]:
        with club.changing() as store:
            yield EventEditor(store, number, body.confirmed if body else None)

    @router.post("/events")
    def create(plan: Plan) -> Created:
        with club.changing() as store:
            return {"id": create_event(store, plan)}

    @router.post("/events/{number}/plan")
    def replan(number: Number, body: Replanned) -> Proposal:
        with directed(number, body) as event:
            return event.plan(body.plan, body.called_too)

    @router.post("/events/{number}/entrants")
    def check_in(number: Number, body: CheckedIn) -> Proposal:
        with directed(number, body) as event:
            return event.check_in(body.players, body.present)

    @router.post("/events/{number}/draw")
    def draw(number: Number) -> None:
        with directed(number) as event:
            event.draw(club.snapshot.ratings)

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

    @router.post("/events/{number}/seat")
    def seat(number: Number, body: Seated) -> Proposal:
        with directed(number, body) as event:
            return event.seat(body.key, body.table, dict(club.reports))

    @router.post("/events/{number}/move")
    def move(number: Number, body: Moved) -> Proposal:
        with directed(number, body) as event:
            return event.move(body.player, body.group)

    @router.post("/events/{number}/undo")
    def undo(number: Number, body: Confirmable) -> Proposal:
        with directed(number, body) as event:
            return event.undo()

    @router.post("/events/{number}/cancel")
    def cancel(number: Number, body: Cancelled) -> None:
        with club.changing() as store:
            friendlies.cancel(store, None, number, body.key)

    return router
