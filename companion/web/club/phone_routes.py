"""The routes of a member's own phone. None names a member to act for: the cookie says who it is."""

import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from pydantic import Field

from companion.club.server import claims, friendlies, offers, presence
from companion.club.server.event_editor import EventEditor
from companion.club.server.running_club import RunningClub
from companion.club.server.store import Store
from companion.errors import ClubError
from companion.web.club import phone_views
from companion.web.club.bodies import Strict
from companion.web.club.models import OwnPage

_COOKIE, _COOKIE_LASTS = "club-member", 400 * 86400  # the longest that browsers allow


class Secret(Strict):
    link: str


class OwnPresence(Strict):
    here: bool


class Entry(Strict):
    event: int
    entered: bool = True


class OwnFixture(Strict):
    event: int
    key: str


class OwnResult(OwnFixture):
    won: bool
    points: int | None = Field(None, ge=0, le=98)
    date: datetime.date | None = None


class OwnReply(OwnFixture):
    yes: bool


class Opponent(Strict):
    opponent: int


class Invite(Opponent):
    length: int = Field(ge=1, le=99)


def _open_for_entries(store: Store) -> list[int]:
    dates = presence.tonight(store)
    return [n for n, draw in store.open_draws().items() if presence.takes_entries(draw, dates)]


def routes(club: RunningClub) -> APIRouter:
    router = APIRouter(prefix="/me")

    def owner(link: str) -> int:
        if (member := (now := club.snapshot).links.get(link)) is None:
            raise HTTPException(401, "this link does not work: ask the director for a new one")
        if now.members[member].hidden:
            raise HTTPException(401, "this link rests while the club has you down as having left")
        return member

    async def signed_in(request: Request) -> int:
        return owner(request.cookies.get(_COOKIE, ""))

    me = Depends(signed_in)

    @router.post("/login")
    async def log_in(body: Secret, response: Response) -> None:
        owner(body.link)
        response.set_cookie(_COOKIE, body.link, _COOKIE_LASTS, httponly=True, samesite="strict")

    @router.post("/logout")
    async def log_out(response: Response) -> None:
        response.delete_cookie(_COOKIE)

    @router.get("")
    async def own_page(member: Annotated[int, me]) -> OwnPage:
        return phone_views.own_page(club.snapshot, member)

    @router.post("/presence")
    def check_in(body: OwnPresence, member: Annotated[int, me]) -> None:
        with club.changing() as store:
            presence.mark(store, [member], body.here)
            for number in () if body.here else _open_for_entries(store):
                EventEditor(store, number).withdraw([member])

    @router.post("/entry")
    def enter(body: Entry, member: Annotated[int, me]) -> None:
        with club.changing() as store:
            if body.event not in _open_for_entries(store):
                raise ClubError("that event takes no entries now: ask the director")
            editor = EventEditor(store, body.event)
            (editor.enter if body.entered else editor.withdraw)([member])

    @router.post("/result")
    def report(body: OwnResult, member: Annotated[int, me]) -> None:
        with club.changing() as store:
            claims.report(store, member, body.event, body.key, body.won, body.points, body.date)

    @router.post("/reply")
    def reply(body: OwnReply, member: Annotated[int, me]) -> None:
        with club.changing() as store:
            offers.reply(store, member, body.event, body.key, body.yes)

    @router.post("/object")
    def object_to(body: OwnFixture, member: Annotated[int, me]) -> None:
        with club.changing() as store:
            claims.object_to(store, member, body.event, body.key)

    @router.post("/invite")
    def invite(body: Invite, member: Annotated[int, me]) -> None:
        with club.changing() as store:
            friendlies.invite(store, member, body.opponent, body.length)

    @router.post("/accept")
    def accept(body: Opponent, member: Annotated[int, me]) -> None:
        with club.changing() as store:
            friendlies.accept(store, member, body.opponent)

    @router.post("/decline")
    def decline(body: Opponent, member: Annotated[int, me]) -> None:
        with club.changing() as store:
            friendlies.decline(store, member, body.opponent)

    @router.post("/cancel")
    def cancel(body: OwnFixture, member: Annotated[int, me]) -> None:
        with club.changing() as store:
            friendlies.cancel(store, member, body.event, body.key)

    return router
