"""Following a board that is bumped, or whose halves shift."""

from __future__ import annotations

from calibration.finder import FOUND, in_picture, search_in
from calibration.geometry import Array
from calibration.lattice import Landmarks, Lattice
from calibration.search import merit


def follow(lattice: Lattice, landmarks: Landmarks, to_view: Array) -> Lattice:
    """Where the board is now, from the landmarks of a view rectified by where it was."""
    near = lattice.fitted(in_picture(landmarks, to_view), rounds=2)
    # After a slip of a whole point most nodes still fit; the column left over gives it away.
    if near.strays < 2 and near.fit >= 0.9:
        return near
    anew = search_in(landmarks, to_view)
    return anew if anew and anew.fit >= FOUND and merit(anew) > merit(near) + 0.03 else near


def facing_as_before(found: Lattice, earlier: Lattice) -> Lattice:
    """A board found after a big knock, taken to have turned by less than a quarter."""
    was, now = (board.corners[1] - board.corners[0] for board in (earlier, found))
    return found if was @ now >= 0 else found.turned()
