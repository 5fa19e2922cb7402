"""The member list, and the links for the members' phones."""

from __future__ import annotations

import secrets
from dataclasses import replace

from companion.club.lists.member_list import MOST_MEMBERS
from companion.club.names import same_name
from companion.club.server.rows import Member
from companion.club.server.store import Store
from companion.errors import ClubError, NotFoundError


def member(store: Store, number: int) -> Member:
    if (found := store.members().get(number)) is None:
        raise NotFoundError(f"there is no member {number}")
    return found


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
    """For each member who has been in any event, the name of one."""
    draws = store.draws().values()
    return {player: draw.plan.name for draw in draws for player in draw.event.entrants}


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
