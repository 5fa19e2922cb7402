"""A league's divisions, and groups that are followed by a knock-out. Each is a round robin."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations

from companion.club.tournament.event import BYE, Event, Fixture, Origin, meeting
from companion.club.tournament.formats import brackets, round_robin
from companion.club.tournament.plan import MOST_GROUPS, EventFormat, Flight, Plan
from companion.club.tournament.standings import standings
from companion.errors import ClubError

_USUAL_SIZE = 4
_PLACES = "1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th"


def name(plan: Plan, group: int) -> str:
    if plan.format is EventFormat.GROUPS:
        return f"group {chr(ord('A') + group - 1)}"
    return f"division {group}" if (plan.groups or 1) > 1 else "league"


def dealt(plan: Plan, ranked: Sequence[int]) -> tuple[tuple[int, ...], ...]:
    """Divisions take the field in order. Groups take it back and forth, to be equally strong."""
    league, size = plan.format is EventFormat.LEAGUE, len(ranked)
    count = plan.groups or (1 if league else min(max(round(size / _USUAL_SIZE), 1), MOST_GROUPS))
    found: list[list[int]] = [[] for _ in range(count)]
    for at, player in enumerate(ranked):
        turn = at % (2 * count)
        found[at * count // size if league else min(turn, 2 * count - 1 - turn)].append(player)
    return checked(plan, found)


def checked(plan: Plan, groups: Sequence[Sequence[int]]) -> tuple[tuple[int, ...], ...]:
    league = plan.format is EventFormat.LEAGUE
    if min(map(len, groups)) < (least := 2 if league else max(2, plan.qualifiers)):
        raise ClubError(f"each {'division' if league else 'group'} needs at least {least} players")
    if not league and len(groups) * plan.qualifiers < 2:
        raise ClubError("a knock-out needs two players: let more go on from the group")
    return tuple(map(tuple, groups))


def _matches(event: Event, group: int) -> Iterator[Fixture]:
    """A key names its two players, so that it survives a late entry or a move."""
    for number, pairs in enumerate(round_robin.rounds(round_robin.places(event.groups[group - 1]))):
        for one, other in (sorted(pair) for pair in pairs if BYE not in pair):
            fixture = meeting(
                event, Flight.GROUP, 0, f"{one}-{other}", (Origin(one), Origin(other))
            )
            yield replace(fixture, round=number + 1, group=group)


@cache
def _bracket(groups: int, qualifiers: int) -> list[tuple[int, int] | None]:
    """The group and place, from 0, on each line. Those from one group meet as late as may be."""
    lines = brackets.places(range(1, groups * qualifiers + 1))
    line_of = {seed - 1: line for line, seed in enumerate(lines) if seed}

    def closeness(order: list[int]) -> int:
        pairs = (pair for pair in combinations(range(len(order)), 2))
        apart = (line_of[a] ^ line_of[b] for a, b in pairs if order[a] == order[b])
        return sum(1 << 8 * (9 - distance.bit_length()) for distance in apart)

    order = list(range(groups))
    for _ in range(1, qualifiers):
        turns = [[(at + by) % groups for at in range(groups)] for by in range(groups)]
        turns += [[at ^ by for at in range(groups)] for by in range(1, groups)]
        whole = (turn for turn in turns if max(turn) < groups)
        order = min((order + turn for turn in whole), key=closeness)
    return [(order[seed - 1], (seed - 1) // groups) if seed else None for seed in lines]


def _qualifiers(event: Event, players: Sequence[int], played: list[Fixture]) -> list[int] | None:
    """In order, once the group is over. Someone who left before finishing it is passed over."""
    if any(fixture.winner is None for fixture in played):
        return None
    unfinished = {p for f in played if not f.outcome for p in f.players if p != f.winner}
    rows = standings(event, players, played)
    return [row.player for row in rows if row.player not in unfinished] + [BYE] * len(_PLACES)


def fixtures(event: Event) -> list[Fixture]:
    plan, played = event.plan, [list(_matches(event, n + 1)) for n in range(len(event.groups))]
    found = [fixture for matches in played for fixture in matches]
    if plan.format is EventFormat.LEAGUE:
        return found
    through = [_qualifiers(event, *group) for group in zip(event.groups, played, strict=True)]

    def origin(group: int, place: int) -> Origin:
        player = ranked[place] if (ranked := through[group]) else None
        return Origin(player, place=f"{_PLACES[place]} in {name(plan, group + 1)}")

    lines = _bracket(len(played), plan.qualifiers)
    return found + brackets.knock_out(event, [origin(*at) if at else Origin(BYE) for at in lines])
