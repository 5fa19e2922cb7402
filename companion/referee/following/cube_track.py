"""Which of the things that look like the doubling cube is the cube, and when it was moved.

A clock's digits or the next board's cube can look the part, but only the cube is carried about.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from companion.referee.reading import CubeSeen

_STAYS = 0.6  # points' widths
_EDGE = 0.2  # a cube whose foot is this near a wall may be on it
_MOST_FURNITURE = 8


def is_offered(cube: CubeSeen) -> bool:
    """On the playing surface, and not on the bar, the rim or the table."""
    return _EDGE < cube.x % 7 < 6 - _EDGE and 0 < cube.x < 13 and _EDGE < cube.y < 12 - _EDGE


def _among(thing: CubeSeen, others: Iterable[CubeSeen | None]) -> bool:
    return any(o and math.dist((thing.x, thing.y), (o.x, o.y)) < _STAYS for o in others)


@dataclass(frozen=True, eq=False)
class CubeTrack:
    """`last` is where it was last seen. `furniture` lay elsewhere at the same time."""

    last: CubeSeen | None = None
    in_view: bool = False
    was_away: bool = False  # in the sight before
    moved_at: float = -math.inf
    furniture: tuple[CubeSeen, ...] = ()

    def after(self, things: Sequence[CubeSeen], time: float, first_sight: bool) -> CubeTrack:
        plain = [thing for thing in things if thing.chance > 0.5 and not thing.covered]
        plain.sort(key=lambda thing: -thing.chance)
        staying = [thing for thing in plain if _among(thing, [self.last])]
        arrived = [thing for thing in plain if not _among(thing, [self.last, *self.furniture])]
        furniture = self.furniture
        left = tuple(thing for thing in furniture if not _among(thing, things))
        # Until the cube has been carried, which thing it is was a guess.
        if arrived and left and self.moved_at == -math.inf:
            furniture, staying = tuple(thing for thing in furniture if thing not in left), []
        cube = next(iter(staying + arrived), None)
        others = [thing for thing in plain if cube and not _among(thing, [cube, *furniture])]
        furniture += tuple(thing for thing in others if not is_offered(thing))
        moved_at = time if cube and not (staying or first_sight) else self.moved_at
        return CubeTrack(
            cube or self.last, bool(cube), not self.in_view, moved_at, furniture[-_MOST_FURNITURE:]
        )
