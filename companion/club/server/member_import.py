"""Taking a list into the club: who in it is new, and what it says of those who are not."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from companion.club.lists.member_list import Listed, MemberList
from companion.club.names import same_name
from companion.club.server import members
from companion.club.server.rows import Member
from companion.club.server.store import Store
from companion.club.tournament.ratings import Rating, Ratings
from companion.errors import ClubError


@dataclass(frozen=True)
class ImportedRow:
    """`was` is what the club has of someone whose entry `differs`."""

    name: str
    rating: float
    experience: int
    federation: str
    state: Literal["new", "known", "differs"]
    was: str


@dataclass(frozen=True)
class ImportSummary:
    """Those `left_over` were added by the last import, and are in no event and not listed."""

    added: list[str]
    known: list[str]
    unused_columns: list[str]
    repeated: list[str]
    namesakes: list[str]
    skipped: list[str]
    updated: list[str]
    left_over: list[str]
    removed: list[str]
    rows: list[ImportedRow]


def _recognised(store: Store, listed: Sequence[Listed]) -> dict[int, int]:
    """The member in each row that has one. Namesakes go by what else agrees, and then in order."""
    known, shown = store.members(), store.names()
    clues: list[tuple[Callable[[Listed], object], Callable[[int], object]]] = [
        (lambda row: same_name(row.federation) or None, lambda n: same_name(known[n].federation)),
        (
            lambda row: (same_name(row.name), row.rating),
            lambda n: (same_name(known[n].name), known[n].first),
        ),
        (lambda row: same_name(row.name), lambda n: same_name(shown[n])),
        (lambda row: same_name(row.name), lambda n: same_name(known[n].name)),
    ]
    found: dict[int, int] = {}
    for of_row, of_member in clues:
        unfound = defaultdict(list)
        for number in sorted(known.keys() - found.values()):
            unfound[of_member(number)].append(number)
        for at, row in enumerate(listed):
            for number in () if at in found else unfound[of_row(row)]:
                numbers = {same_name(row.federation), same_name(known[number].federation)} - {""}
                if len(numbers) < 2:
                    found[at] = number
                    unfound[of_row(row)].remove(number)
                    break
    return found


def _corrected(old: Member, shown: str, now: Rating, row: Listed) -> Member:
    """A list with the club's own current rating, as its export has, corrects no starting one."""
    first = old.first
    if row.points is None or abs(row.points - now.points) > 0.5 or now == first:
        experience = None if row.experience == now.experience else row.experience
        first = Rating(row.points or first.points, experience or first.experience)
    name = old.name if row.name == shown else row.name
    return replace(old, name=name, first=first, federation=row.federation or old.federation)


def import_members(
    store: Store,
    ratings: Ratings,
    listed: MemberList,
    dry_run: bool = False,
    update: bool = False,
    remove: bool = False,
) -> ImportSummary:
    """Members keep what they have unless `update` is set; `remove` takes out the `left_over`."""
    known, names, found = store.members(), store.names(), _recognised(store, listed.members)
    numbers = [same_name(row.federation) for row in listed.members if row.federation]
    if len({*numbers}) < len(numbers):
        twice = next(number for number in numbers if numbers.count(number) > 1)
        raise ClubError(f"two people in the list have the federation number {twice}")
    batch = max((member.batch for member in known.values()), default=0)
    spared = {*found.values(), *members.entered_events(store)}
    left_over = [n for n, m in known.items() if m.batch == batch > 0 and n not in spared]
    rows, changes = [], []
    for at, row in enumerate(listed.members):
        state: Literal["new", "known", "differs"] = "known"
        was = ""
        if (number := found.get(at)) is None:
            state = "new"
            changes.append(Member(None, row.name, row.rating, "", row.federation, batch=batch + 1))
        elif (
            new := _corrected(old := known[number], names[number], ratings.of(number), row)
        ) != old:
            state, was = (
                "differs",
                f"{names[number]}, {old.first.points:g} {old.federation}".strip(),
            )
            changes += [new] * update
        rows.append(ImportedRow(row.name, *row.rating, row.federation, state, was))
    members.require_room(len(known) + len(rows) - len(found) - len(left_over) * remove)
    if not dry_run:
        for number in left_over * remove:
            store.remove_member(number)
        for member in changes:
            store.put_member(member)
    gone = [names[number] for number in left_over]
    return ImportSummary(
        added=[row.name for row in rows if row.state == "new"],
        known=[row.name for row in rows if row.state != "new"],
        unused_columns=listed.unused,
        repeated=listed.repeated,
        namesakes=listed.namesakes,
        skipped=listed.skipped,
        updated=[row.name for row in rows if row.state == "differs" and update],
        left_over=gone,
        removed=gone * remove,
        rows=rows,
    )
