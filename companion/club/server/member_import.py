"""Taking a list into the club: who in it is new, and what it says of those who are not."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Literal

from companion.club.lists.member_list import Listed, MemberList
from companion.club.names import same_name
from companion.club.server import members
from companion.club.server.rows import Member
from companion.club.server.store import Store
from companion.club.tournament.ratings import Rating, Ratings, Steps
from companion.errors import ClubError

_LIKE_A_TYPO = 0.75  # the share of two numbers that agrees: three characters of four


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
    """Those `left_over` were added by the last import, and are in no event and not listed.

    The `removable` are those and the like of any earlier import, by their numbers.
    """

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
    removable: dict[int, str]


def _may_be(member: Member, steps: Steps, row: Listed) -> bool:
    """Another federation number is a correction, unless it is far off and so is the rating."""
    numbers = same_name(row.federation), same_name(member.federation)
    if not all(numbers) or row.points is None or row.current:
        return True
    mistyped = SequenceMatcher(None, *numbers).ratio() >= _LIKE_A_TYPO
    return mistyped or any(abs(row.points - had) <= 0.5 for had in steps.points)


def _recognised(store: Store, ratings: Ratings, listed: Sequence[Listed]) -> dict[int, int]:
    """The member in each row that has one. Namesakes go by what else agrees, and then in order.

    A name that only one member and one row have outranks a federation number, which is mistyped
    more easily.
    """
    known, shown = store.members(), store.names()
    in_club = Counter(same_name(member.name) for member in known.values())
    in_list = Counter(same_name(row.name) for row in listed)

    def unique(row: Listed) -> str | None:
        name = same_name(row.name)
        return name if in_club[name] == in_list[name] == 1 else None

    def name(number: int) -> str:
        return same_name(known[number].name)

    clues: list[tuple[Callable[[Listed], object], Callable[[int], object]]] = [
        (unique, lambda n: name(n) if known[n].federation else ""),
        (lambda row: same_name(row.federation) or None, lambda n: same_name(known[n].federation)),
        (lambda row: (same_name(row.name), row.rating), lambda n: (name(n), known[n].first)),
        (lambda row: same_name(row.name), lambda n: same_name(shown[n])),
        (lambda row: same_name(row.name), name),
    ]
    found: dict[int, int] = {}
    for of_row, of_member in clues:
        unfound = defaultdict(list)
        for number in sorted(known.keys() - found.values()):
            unfound[of_member(number)].append(number)
        for at, row in enumerate(listed):
            numbers = [] if at in found else unfound[of_row(row)]
            if number := next((n for n in numbers if _may_be(known[n], ratings.steps[n], row)), 0):
                found[at] = number
                numbers.remove(number)
    return found


def _corrected(old: Member, shown: str, steps: Steps, row: Listed) -> Member:
    """A rating that the club itself has worked out, at any time, is no starting rating."""
    first = old.first
    later = [step.rating for step in steps if step.rating != first]
    # Experience tells it best, since a corrected result changes every later rating.
    if row.experience is not None:
        worked_out = any(row.experience == rating.experience for rating in later)
    else:
        worked_out = any(abs((row.points or 0) - rating.points) <= 0.5 for rating in later)
    if not (row.current or worked_out):
        experience = first.experience if row.experience is None else row.experience
        first = Rating(row.points or first.points, experience)
    name = old.name if row.name == shown else row.name
    return replace(old, name=name, first=first, federation=row.federation or old.federation)


def _require_own_numbers(people: Iterable[Member]) -> None:
    holders: dict[str, Member] = {}
    for member in (member for member in people if member.federation):
        if (other := holders.setdefault(same_name(member.federation), member)) is not member:
            raise ClubError(
                f"{other.name} and {member.name} would share the federation number "
                f"{member.federation}"
            )


def import_members(
    store: Store,
    ratings: Ratings,
    listed: MemberList,
    dry_run: bool = False,
    update: bool = False,
    remove: bool = False,
    skip: Collection[int] = (),
    drop: Collection[int] = (),
) -> ImportSummary:
    """Members keep what they have unless `update` is set; `remove` takes out the `left_over`.

    Nothing is taken from the rows to `skip`, which count from 0. Those to `drop` are removable.
    """
    known, names = store.members(), store.names()
    found = _recognised(store, ratings, listed.members)
    numbers = [same_name(row.federation) for row in listed.members if row.federation]
    if len({*numbers}) < len(numbers):
        twice = next(number for number in numbers if numbers.count(number) > 1)
        raise ClubError(f"two people in the list have the federation number {twice}")
    batch = max((member.batch for member in known.values()), default=0)
    spared = {*found.values(), *members.entered_events(store)}
    removable = [number for number, m in known.items() if m.batch and number not in spared]
    left_over = [number for number in removable if known[number].batch == batch]
    if not {*removable} >= {*drop}:
        raise ClubError("someone who was to be removed is in this list or in an event: look again")
    removed = sorted({*left_over * remove, *drop})
    rows, changes = [], []
    for at, row in enumerate(listed.members):
        state: Literal["new", "known", "differs"] = "known"
        was = ""
        if (number := found.get(at)) is None:
            state = "new"
            added = Member(None, row.name, row.rating, "", row.federation, batch=batch + 1)
            changes += [added] * (at not in skip)
        elif (
            new := _corrected(old := known[number], names[number], ratings.steps[number], row)
        ) != old:
            state, was = (
                "differs",
                f"{names[number]}, {old.first.points:g} {old.federation}".strip(),
            )
            changes += [new] * (update and at not in skip)
        rows.append(ImportedRow(row.name, *row.rating, row.federation, state, was))
    members.require_room(len(known) + sum(m.id is None for m in changes) - len(removed))
    replaced = {*(member.id for member in changes), *removed}
    _require_own_numbers([*(m for n, m in known.items() if n not in replaced), *changes])
    if not dry_run:
        for number in removed:
            store.remove_member(number)
        for member in changes:
            store.put_member(member)
    taken = [row for at, row in enumerate(rows) if at not in skip]
    return ImportSummary(
        added=[row.name for row in taken if row.state == "new"],
        known=[row.name for row in rows if row.state != "new"],
        unused_columns=listed.unused,
        repeated=listed.repeated,
        namesakes=listed.namesakes,
        skipped=listed.skipped,
        updated=[row.name for row in taken if row.state == "differs" and update],
        left_over=[names[number] for number in left_over],
        removed=[names[number] for number in removed],
        rows=rows,
        removable={number: names[number] for number in removable},
    )
