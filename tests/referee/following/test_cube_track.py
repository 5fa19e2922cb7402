import math
from dataclasses import replace

import pytest

from companion.referee.following.cube_track import CubeTrack
from companion.referee.reading import CubeSeen

CENTRED, OFFERED, OWNED = (CubeSeen(x, y, chance=0.9) for x, y in [(-0.5, 6), (3, 6), (-0.5, 1)])


def followed(*sights):
    """A sight each second."""
    track = CubeTrack()
    for time, things in enumerate(sights):
        track = track.after(things, time, first_sight=not time)
    return track


@pytest.mark.parametrize("chance", [0.6, 1], ids=["a faint clock", "a clock plainer than the cube"])
def test_the_cube_is_the_thing_that_is_carried(chance):
    clock = CubeSeen(14.5, 6, chance=chance)
    sights = [
        [clock, CENTRED],
        [clock, CENTRED],
        [clock],
        [clock, OFFERED],
        [clock],
        [clock, OWNED],
    ]
    assert followed(*sights[:3]).moved_at == -math.inf
    offered, owned = followed(*sights[:4]), followed(*sights)
    assert (offered.last, offered.moved_at) == (OFFERED, 3)
    assert (owned.last, owned.moved_at, owned.was_away) == (OWNED, 5, True)


def test_a_clock_that_comes_and_goes_is_no_move_of_a_covered_cube():
    clock, covered = CubeSeen(14.5, 6), replace(CENTRED, covered=True)
    track = followed([CENTRED], [CENTRED, clock], [covered], [covered, clock], [CENTRED, clock])
    assert (track.last, track.moved_at) == (CENTRED, -math.inf)


def test_a_die_that_passes_for_the_cube_does_not_hide_a_later_double_there():
    track = followed([CENTRED], [CENTRED, OFFERED], [CENTRED], [], [OFFERED])
    assert (track.last, track.moved_at) == (OFFERED, 4)
