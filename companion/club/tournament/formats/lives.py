"""A Swiss with lives: a player is out at so many losses, and pairs are made as players come free.

There are no byes. Someone with no opponent waits, and is the first to be paired afterwards.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from companion.club.tournament.event import Event, Fixture, Meeting, Origin, meeting
from companion.club.tournament.plan import Flight


class _Record(NamedTuple):
    round: int
    losses: int


def fixtures(event: Event) -> list[Fixture]:
    return [
        meeting(event, Flight.MAIN, number, f"{one}-{other}", (Origin(one), Origin(other)))
        for number, one, other in event.meetings
    ]


def lives_left(event: Event, played: Sequence[Fixture]) -> dict[int, int]:
    """Of each entrant. A re-entry brings one."""
    spent = Counter(fixture.loser for fixture in played)
    spent.subtract(player for player, _ in event.re_entries)
    return {player: max((event.plan.lives or 0) - spent[player], 0) for player in event.places}


def without_a_life(event: Event) -> set[str]:
    """The keys of the meetings to which someone came who, by a corrected result, was out."""
    spent, found = Counter[int | None](), set()
    for fixture in fixtures(event):
        if any(spent[player] == event.plan.lives for player in fixture.players):
            found.add(fixture.key)
        elif fixture.loser and (fixture.loser, fixture.key) not in event.re_entries:
            spent[fixture.loser] += 1
    return found


def alive(event: Event, played: Sequence[Fixture]) -> list[int]:
    return [p for p, left in lives_left(event, played).items() if left and p not in event.withdrawn]


def next_meetings(event: Event, played: Sequence[Fixture]) -> Iterator[Meeting]:
    """First those with the same record. The others wait while a match may bring them an equal."""
    left, rounds = lives_left(event, played), dict.fromkeys(event.places, 0)
    for number, one, other in event.meetings:
        rounds[one] = rounds[other] = number
    records = {p: _Record(rounds[p], (event.plan.lives or 0) - left[p]) for p in event.places}
    matches = Counter(player for fixture in played for player in fixture.players)
    met = Counter(frozenset(fixture.players) for fixture in played)
    playing = {p for fixture in played if fixture.winner is None for p in fixture.pair or ()}
    drawn = {player: at for at, player in enumerate(event.places)}
    free = [player for player in alive(event, played) if player not in playing]
    free.sort(key=lambda p: (rounds[p], matches[p], event.lot((rounds[p], drawn[p]))))
    coming = {_Record(rounds[p], records[p].losses + lost) for p in playing for lost in (0, 1)}

    def meet(one: int, other: int) -> Meeting:
        number = max(rounds[one], rounds[other]) + 1
        losses = (records[player].losses + lost for player in (one, other) for lost in (0, 1))
        coming.update(_Record(number, count) for count in losses)
        return Meeting(number, one, other)

    def distance(one: int, other: int) -> tuple[int, ...]:
        (number, losses), theirs = records[one], records[other]
        apart = abs(losses - theirs.losses), abs(number - theirs.round)
        return met[frozenset((one, other))], *apart, matches[other]

    # One who has been left behind takes the next player to come free with as many losses.
    sizes = Counter(records[player] for player in free)
    for player in (p for p in free if sizes[records[p]] == 1 and records[p] not in coming):
        own = records[player]
        records[player] = min((r for r in sizes if r.losses == own.losses and r > own), default=own)
    unpaired: defaultdict[_Record, list[int]] = defaultdict(list)
    for player in free:
        equals = unpaired[records[player]]
        if equal := next((p for p in equals if not met[frozenset((p, player))]), None):
            equals.remove(equal)
            yield meet(equal, player)
        else:
            equals.append(player)
    rest = [p for p in free if p in unpaired[records[p]] and records[p] not in coming]
    while len(rest) > 1:
        first = rest.pop(0)
        nearest = min(rest, key=lambda other: distance(first, other))
        if not (met[frozenset((first, nearest))] and coming):  # a repeat only if nothing is on
            rest.remove(nearest)
            yield meet(first, nearest)
