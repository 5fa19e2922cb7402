"""The member list, and the links for the members' phones."""

from __future__ import annotations

import secrets
from collections.abc import Iterable
from dataclasses import replace

from companion.club.lists.member_list import MOST_MEMBERS
from companion.club.names import same_name
from companion.club.server.rows import Member
from companion.club.server.store import Store
from companion.club.tournament.teams import people
from companion.errors import ClubError, NotFoundError


def member(store: Store, number: int) -> Member:
    if (found := store.members().get(number)) is None:
        raise NotFoundError(f"there is no member {number}")
    return found


def require_all(store: Store, numbers: Iterable[int]) -> None:
    for number in numbers:
        member(store, number)


def require_room(count: int) -> None:
    if count > MOST_MEMBERS:
        raise ClubError(f"a club has at most {MOST_MEMBERS} members")


def put(store: Store, new: Member, namesake: bool = False) -> int:
    """Adds a member, or changes one. A name in use needs `namesake`, a tag or a number."""
    others = {n: other for n, other in store.members().items() if n != new.id}
    require_room(len(others) + 1)
    name, old = same_name(new.name), member(store, new.id) if new.id else None
    meant = namesake or new.tag or new.federation or (old and same_name(old.name) == name)
    for number, other in others.items():
        if new.federation and same_name(other.federation) == same_name(new.federation):
            raise ClubError(f"{store.names()[number]} has that federation number")
        if same_name(other.name) == name and not meant:
            hidden = ", who is hidden" * other.hidden
            raise ClubError(
                f"there is a member called {new.name} already{hidden}: "
                "if this is someone else, add a word to tell them apart"
            )
    if new.hidden and new.id:
        store.set_presence([new.id], False)
    return store.put_member(new)


def entered_events(store: Store) -> dict[int, str]:
    """For each member who has been in any event or has paid for one, the name of one."""
    found: dict[int, str] = {}
    for number, draw in store.draws().items():
        payers = store.desks()[number].paid.values() if number in store.desks() else ()
        entrants = *draw.event.entrants, *(player for pool in payers for player in pool)
        found |= dict.fromkeys(people(*entrants), draw.plan.name)
    return found


def remove(store: Store, number: int) -> None:
    member(store, number)
    if event := entered_events(store).get(number):
        name = store.names()[number]
        raise ClubError(f"{name} is in {event}, and so stays on the list: hide them instead")
    store.remove_member(number)


def with_link(store: Store, found: Member) -> Member:
    if not found.link:
        store.put_member(found := replace(found, link=secrets.token_urlsafe(16)))
    return found


def revoke_link(store: Store, number: int) -> None:
    store.put_member(replace(member(store, number), link=""))
