"""The director's routes for the members: the list, who is here, and the links for their phones."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import AfterValidator, Field

from companion.club.lists import member_list
from companion.club.lists.layout import Column, Layout, find_layout
from companion.club.names import alphabetical
from companion.club.server import member_import, members, presence
from companion.club.server.rows import Member
from companion.club.server.running_club import RunningClub
from companion.club.server.store import Store
from companion.club.tournament.ratings import FIRST_RATING, Rating
from companion.errors import ClubError, NotFoundError
from companion.settings import Name
from companion.text import one_line
from companion.web.club.bodies import Strict
from companion.web.club.models import Created, ListColumns, PhoneLink
from companion.web.common.phones import qr_code
from companion.web.common.routes import Number

_Short = Annotated[
    str, Field(max_length=member_list.LONGEST_FEDERATION_NUMBER), AfterValidator(one_line)
]


class MemberSet(Strict):
    """A tag, a federation number or `hidden` that is left out stays as it is."""

    name: Name
    rating: float = Field(FIRST_RATING, ge=member_list.LOWEST_RATING, le=member_list.HIGHEST_RATING)
    experience: int = Field(0, ge=0, le=member_list.MOST_EXPERIENCE)
    tag: _Short = ""
    federation: _Short = ""
    hidden: bool = False
    namesake: bool = False


class Presence(Strict):
    players: list[int]
    here: bool = True


async def _layout(request: Request) -> Layout:
    """Of the list that is sent. A query such as `rating=3` chooses a column, and 0 none."""
    chosen: dict[Column, int | None] = {}
    for column in (column for column in Column if column in request.query_params):
        if not (number := request.query_params[column]).isdecimal() or len(number) > 4:
            raise ClubError(f"the column for {column} is given by its number")
        chosen[column] = int(number) - 1 if int(number) else None
    return await run_in_threadpool(find_layout, await request.body(), chosen)


_Numbers = Annotated[str, Query(pattern=r"^([0-9]{1,9}(,[0-9]{1,9})*)?$")]
_List = Annotated[Layout, Depends(_layout)]


def routes(club: RunningClub, url: Callable[[], str]) -> APIRouter:
    router = APIRouter()

    def put(number: int | None, body: MemberSet) -> Created:
        given = body.model_dump(include={"name", "tag", "federation", "hidden"}, exclude_unset=True)
        with club.changing() as store:
            old = members.member(store, number) if number else Member(None, body.name)
            new = replace(old, first=Rating(body.rating, body.experience), **given)
            return {"id": members.put(store, new, body.namesake)}

    def address(member: Member) -> str:
        return f"{url()}/#link={member.link}"

    def links(store: Store, numbers: list[int]) -> list[PhoneLink]:
        known, names = store.members(), store.names()
        made = {number: members.with_link(store, known[number]) for number in numbers}
        return [{"id": n, "name": names[n], "url": address(member)} for n, member in made.items()]

    @router.post("/members")
    def add(body: MemberSet) -> Created:
        return put(None, body)

    @router.post("/members/columns")
    def columns(layout: _List) -> ListColumns:
        headings = [*layout.headings, *[""] * layout.width][: layout.width]
        samples = (layout.values(at)[:1] for at in range(layout.width))
        return {
            "headings": [
                ": ".join(filter(None, (h, *s)))[:60]
                for h, s in zip(headings, samples, strict=True)
            ],
            "columns": {column: at + 1 for column, at in layout.columns.items()},
        }

    @router.post("/members/import")
    def import_list(
        layout: _List,
        dry_run: bool = False,
        update: bool = False,
        remove: bool = False,
        skip: _Numbers = "",
        drop: _Numbers = "",
    ) -> member_import.ImportSummary:
        listed = member_list.read_members(layout)
        with club.reading() if dry_run else club.changing() as store:
            skipped, dropped = ({int(n) for n in text.split(",") if n} for text in (skip, drop))
            choices = dry_run, update, remove, skipped, dropped
            return member_import.import_members(store, club.snapshot.ratings, listed, *choices)

    @router.post("/members/presence")
    def check_in(body: Presence) -> None:
        with club.changing() as store:
            presence.mark(store, body.players, body.here)

    @router.post("/members/links")
    def every_link() -> list[PhoneLink]:
        with club.changing() as store:
            found = links(store, [n for n, m in store.members().items() if not m.hidden])
        return sorted(found, key=lambda link: alphabetical(link["name"]))

    @router.post("/members/{number}")
    def change(number: Number, body: MemberSet) -> Created:
        return put(number, body)

    @router.post("/members/{number}/remove")
    def remove(number: Number) -> None:
        with club.changing() as store:
            members.remove(store, number)

    @router.post("/members/{number}/link")
    def link(number: Number) -> PhoneLink:
        with club.changing() as store:
            if members.member(store, number).hidden:
                raise ClubError("a hidden member's link does not work: show them again first")
            return links(store, [number])[0]

    @router.get("/members/{number}/link.svg")
    def link_picture(number: Number) -> Response:
        if not (member := club.snapshot.member(number)).link:
            raise NotFoundError("that member has no link")
        return qr_code(address(member))

    @router.post("/members/{number}/revoke")
    def revoke(number: Number) -> None:
        with club.changing() as store:
            members.revoke_link(store, number)

    return router
