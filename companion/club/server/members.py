"""The member list, and the ratings that go with it."""

from __future__ import annotations

from dataclasses import dataclass

from companion.club.server.member_list import MOST_MEMBERS, MemberList, same_name
from companion.club.server.store import Member, Store
from companion.club.tournament.ratings import Rating, histories
from companion.errors import ClubError, NotFoundError


@dataclass(frozen=True)
class ImportSummary:
    added: list[str]
    known: list[str]
    unused_columns: list[str]
    repeated: list[str]


def member(store: Store, number: int) -> Member:
    if (found := store.members().get(number)) is None:
        raise NotFoundError(f"there is no member {number}")
    return found


def rating_histories(store: Store) -> dict[int, dict[int, Rating]]:
    outcomes = (outcome for draw in store.draws().values() for outcome in draw.event.outcomes)
    return histories({number: m.first for number, m in store.members().items()}, outcomes)


def ratings(store: Store) -> dict[int, Rating]:
    return {number: found[max(found)] for number, found in rating_histories(store).items()}


def _require_room(count: int) -> None:
    if count > MOST_MEMBERS:
        raise ClubError(f"a club has at most {MOST_MEMBERS} members")


def put(store: Store, number: int | None, name: str, first: Rating) -> int:
    """Adds a member, or changes one."""
    others = {n: known for n, known in store.names().items() if n != number}
    if number is not None:
        member(store, number)
    _require_room(len(others) + 1)
    if same_name(name) in map(same_name, others.values()):
        raise ClubError(f"there is a member called {name} already")
    return store.put_member(number, name, first)


def remove(store: Store, number: int) -> None:
    name = member(store, number).name
    if entered := [d.plan.name for d in store.draws().values() if number in d.event.entrants]:
        raise ClubError(f"{name} is in {entered[0]}, and so stays on the list")
    store.remove_member(number)


def import_members(store: Store, listed: MemberList, dry_run: bool = False) -> ImportSummary:
    """Those who are members already keep the ratings that they have."""
    known = set(map(same_name, store.names().values()))
    new = [entry for entry in listed.members if same_name(entry.name) not in known]
    _require_room(len(known) + len(new))
    for entry in () if dry_run else new:
        store.put_member(None, entry.name, entry.rating)
    already = [entry.name for entry in listed.members if same_name(entry.name) in known]
    return ImportSummary([entry.name for entry in new], already, listed.unused, listed.repeated)
