"""The matches for which others are waiting."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from companion.club.tournament.draw import Draw
from companion.club.tournament.event import Fixture

RE_ENTRIES = ""  # stands for a key, where it is the places kept for re-entries that hold it up


def _awaited(draw: Draw, fixture: Fixture) -> Iterator[str]:
    """The keys of the matches that can be played, and must be before this one."""
    if fixture.is_due:
        yield fixture.key
    for source in (source for source in fixture.sources if source.player is None):
        if source.key:
            yield from _awaited(draw, draw.fixtures[source.key])
        elif not draw.event.groups:
            yield RE_ENTRIES


def hold_ups(draw: Draw) -> Counter[str]:
    """For each match that can be played, how many players are idle until it is over."""
    due = [fixture for fixture in draw.fixtures.values() if fixture.is_due]
    playing = {player for fixture in due for player in fixture.players}
    idle = draw.still_in - playing
    if not draw.plan.format.has_bracket or any(fixture.group for fixture in due):
        # A round or a group holds everyone up, which is worth saying once most are waiting.
        waited_for = draw.event.groups or draw.event.pairings or draw.event.meetings
        return Counter({f.key: len(idle) for f in due if waited_for and len(idle) >= len(playing)})
    open_ = (f for f in draw.fixtures.values() if f.winner is None and idle.intersection(f.players))
    return Counter(key for fixture in open_ for key in {*_awaited(draw, fixture)})
