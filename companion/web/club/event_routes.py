"""The director's routes for events."""

import datetime
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from companion.club.server import friendlies, offers
from companion.club.server.event_editor import EventEditor, create_event
from companion.club.server.proposal import Proposal
from companion.club.server.running_club import RunningClub
from companion.club.tournament.plan import Plan
from companion.club.tournament.teams import team_of
from companion.web.club.bodies import Confirmable, Strict
from companion.web.club.models import Created
from companion.web.common.routes import Number

_Points = Annotated[int, Field(ge=0, le=9999)]
_Member = Annotated[int, Field(ge=1, lt=2**24)]


class Replanned(Confirmable):
    plan: Plan
    called_too: bool | None = None


class CheckedIn(Confirmable):
    players: list[int] = Field(default_factory=list)
    teams: list[tuple[_Member, _Member]] = Field(default_factory=list)
    present: bool = True


class Cleared(Confirmable):
    key: str
    winner: int
    loser: int


class Entered(Cleared):
    score: tuple[_Points, _Points] | None = None
    forfeit: bool = False
    length: int | None = Field(None, ge=1, le=99)
    date: datetime.date | None = None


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


class ReEntered(Confirmable):
    player: int
    again: bool = True


class Swapped(Confirmable):
    one: int
    other: int


class Penalty(Strict):
    key: str
    late: int
    points: int = Field(ge=0, le=98)


class Replied(Strict):
    key: str
    yes: bool = True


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
            undated = {} if "date" in plan.model_fields_set else {"date": store.today}
            return {"id": create_event(store, Plan.model_validate(dict(plan) | undated))}

    @router.post("/events/{number}/plan")
    def replan(number: Number, body: Replanned) -> Proposal:
        with directed(number, body) as event:
            return event.plan(body.plan, body.called_too)

    @router.post("/events/{number}/entrants")
    def check_in(number: Number, body: CheckedIn) -> Proposal:
        with directed(number, body) as event:
            players = [*body.players, *(team_of(*team) for team in body.teams)]
            return (
                event.enter(players) if body.present else event.withdraw(players, body.take_offer)
            )

    @router.post("/events/{number}/re-entry")
    def re_enter(number: Number, body: ReEntered) -> Proposal:
        with directed(number, body) as event:
            return event.re_enter(body.player, body.again)

    @router.post("/events/{number}/close-re-entries")
    def close_re_entries(number: Number, body: Confirmable) -> Proposal:
        with directed(number, body) as event:
            return event.close_re_entries()

    @router.post("/events/{number}/swap")
    def swap(number: Number, body: Swapped) -> Proposal:
        with directed(number, body) as event:
            return event.swap(body.one, body.other)

    @router.post("/events/{number}/penalty")
    def penalise(number: Number, body: Penalty) -> None:
        with directed(number) as event:
            event.penalise(body.key, body.late, body.points)

    @router.post("/events/{number}/reply")
    def reply(number: Number, body: Replied) -> None:
        with club.changing() as store:
            offers.reply(store, None, number, body.key, body.yes)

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
            if score:
                event.check_score(body.key, body.loser, min(score))
            result = body.key, body.winner, body.loser, score, body.forfeit, body.length
            return event.result(*result, body.date, body.take_offer)

    @router.post("/events/{number}/clear")
    def clear(number: Number, body: Cleared) -> Proposal:
        with directed(number, body) as event:
            return event.clear_result(body.key, (body.winner, body.loser), body.take_offer)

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
