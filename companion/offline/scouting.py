"""A quick look through a recording for the board on which play happens."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from calibration.geometry import Array
from calibration.lattice import Lattice
from companion.errors import BoardError
from companion.offline.footage import Glimpse
from companion.vision.board.finder import NO_BOARD, NOT_BETWEEN, board_at, boards_in, overlap
from companion.vision.board.search import FOUND
from companion.vision.board.seeker import Whereabouts, thumbnail, worth_searching
from companion.vision.calibrate import why_no_board
from companion.vision.motion import is_blank
from companion.vision.observation import Observation
from companion.vision.reader import BoardReader

_ENOUGH_PLAY = 8  # glimpses with checkers moved: more than setting a board up gives
# Seconds without play between searches: at first, and after a long wait. A search takes about one.
_SOONEST, _LATEST = 10, 30


@dataclass(frozen=True)
class Scouted:
    """With a `problem`, there is no board to follow. A `doubt` is about which one was meant."""

    whereabouts: Whereabouts = field(default_factory=Whereabouts)
    problem: str | None = None
    doubt: str | None = None


class _Board:
    """`seen_at` are the times of the glimpses that showed it, and `played` counts its changes."""

    def __init__(self, lattice: Lattice) -> None:
        self.lattice, self.played = lattice, 0
        self.seen_at: set[float] = set()
        self._reader = BoardReader(lattice)
        self._last: Observation | None = None

    def look(self, glimpse: Glimpse) -> bool:
        """Returns whether checkers have moved since it was last seen."""
        seen = self._reader.glance(glimpse.picture)
        if seen.mostly_hidden:
            return False
        self.seen_at.add(glimpse.time)
        last, self._last = self._last, seen
        moved = last is not None and _checkers_moved(last, seen)
        self.played += moved
        return moved


def _checkers_moved(earlier: Observation, now: Observation) -> bool:
    """A count that wavers in an unchanged picture is no move, and nor is a shadow or a hand."""
    recounted = earlier.counts().sum(axis=1) != now.counts().sum(axis=1)
    places = zip(earlier.reading.places, now.compared_with(earlier).places, recounted, strict=True)
    return (
        sum(new and not (was.covered or at.covered or at.unchanged) for was, at, new in places) > 1
    )


class _Scout:
    def __init__(self) -> None:
        self.boards: list[_Board] = []
        self._searched: Array | None = None
        self._search_at = 0.0

    def look(self, glimpse: Glimpse) -> None:
        moved = [board.look(glimpse) for board in self.boards]
        if any(moved) or (glimpse.time >= self._search_at and self.search(glimpse)):
            self._search_at = glimpse.time + min(_SOONEST + glimpse.time / 10, _LATEST)

    def search(self, glimpse: Glimpse) -> bool:
        """Returns whether the picture was worth it."""
        small = thumbnail(glimpse.picture)
        if is_blank(glimpse.picture) or not worth_searching(small, self._searched):
            return False
        # The first board to be found is usually the one. If it stays idle, every other is wanted.
        in_view = [board.lattice for board in self.boards if glimpse.time in board.seen_at]
        found = boards_in(glimpse.picture, thorough=bool(in_view))
        self._searched = small if in_view or not found else None
        for lattice in found:
            if not any(overlap(lattice, known) for known in in_view):
                self.boards.append(board := _Board(lattice))
                board.look(glimpse)
        return True


def _choice(boards: list[_Board]) -> Scouted:
    """Of boards that are played on alike, the largest is taken to be the film's subject."""
    most = max(board.played for board in boards)
    busy = [board for board in boards if board.played >= most / 2]
    chosen = max(busy, key=lambda board: board.lattice.area)
    # One that was never in view together with it may be the same board, before it was moved.
    others = [
        board
        for board in boards
        if board.seen_at & chosen.seen_at and not overlap(board.lattice, chosen.lattice)
    ]
    doubt = "Two boards are in play. The larger was followed, and --corners can choose the other"
    return Scouted(
        Whereabouts(chosen.lattice, tuple(board.lattice for board in others)),
        doubt=doubt if most and any(board in busy for board in others) else None,
    )


def _between(glimpses: Iterable[Glimpse], corners: Array) -> Scouted:
    problem = None
    for _, picture, scale in glimpses:
        problem = NOT_BETWEEN
        with suppress(BoardError):
            if (board := board_at(picture, corners * scale)).fit >= FOUND:
                found = boards_in(picture, thorough=False)
                others = (other for other in found if not overlap(other, board))
                return Scouted(Whereabouts(board, tuple(others)))
    return Scouted(problem=problem)


def scout(glimpses: Iterable[Glimpse], corners: Array | None) -> Scouted:
    """It stops as soon as it knows. With no glimpse at all it has nothing to say."""
    if corners is not None:
        return _between(glimpses, corners)
    found, glimpse, advice = _Scout(), None, set()
    for glimpse in glimpses:
        found.look(glimpse)
        advice.add(why_no_board(glimpse.picture))
        if any(board.played >= _ENOUGH_PLAY for board in found.boards):
            break
    if glimpse is None:
        return Scouted()
    if not any(board.played for board in found.boards):
        found.search(glimpse)
    if found.boards:
        return _choice(found.boards)
    return Scouted(problem=NO_BOARD if NO_BOARD in advice else advice.pop())
