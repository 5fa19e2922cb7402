"""All that has been seen at the table so far, before any rule is applied to it."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

from companion.referee.following.cube_track import CubeTrack
from companion.referee.following.throws import Throw, Throws
from companion.referee.following.views import Views
from companion.referee.reading import Colour, Reading
from companion.rules.position import Roll

_HAND_LEFT = 1.0  # seconds before a change is seen


@dataclass(frozen=True, eq=False)
class Scene:
    """`time` is that of the newest picture, which may be up to `lag` seconds older than that.

    `hands_at` is when a hand last reached in over each row.
    `moves_from` counts, for each row, light's moves by a hand from there and dark's from the other.
    """

    time: float = -math.inf
    lag: float = 0
    board: Views = field(default_factory=Views)
    throws: Throws = field(default_factory=Throws)
    cube: CubeTrack = field(default_factory=CubeTrack)
    hands_at: tuple[float, float] = (-math.inf, -math.inf)
    moves_from: tuple[int, int] = (0, 0)

    def after(self, reading: Reading, time: float, lag: float = 0) -> Scene:
        board = self.board.after(reading, time)
        throws = self.throws.after(reading.dice, board, time)
        cube = self.cube.after(reading.cubes, time, first_sight=self.time == -math.inf)
        top, bottom = (
            time if hand else at for hand, at in zip(reading.hands, self.hands_at, strict=True)
        )
        moves = list(self.moves_from)
        for colour in Colour if (time - top < _HAND_LEFT) != (time - bottom < _HAND_LEFT) else ():
            moves[int(bottom > top) ^ colour] += (
                board.moved_by[colour] > self.board.moved_by[colour]
            )
        return Scene(time, lag, board, throws, cube, (top, bottom), (moves[0], moves[1]))

    def throw(self, number: int | None) -> Throw | None:
        made = self.throws.made
        return made[number] if number is not None and 0 <= number < len(made) else None

    def from_now(self, with_last_throw: bool) -> Scene:
        """The dice that lie are then no throw."""
        made = self.throws.made[-1:] * with_last_throw
        return replace(self, throws=replace(self.throws, made=made))

    def told(self, roll: Roll, time: float) -> Scene:
        """With a roll that a button or the director gave."""
        made = (*self.throws.made, Throw(time, self.board, told=roll))
        return replace(self, throws=replace(self.throws, made=made))

    def pressed(self, number: int, time: float) -> Scene:
        """The turn of that throw was ended by a press."""
        made = list(self.throws.made)
        made[number] = replace(made[number], ended=time, pressed=True)
        return replace(self, throws=replace(self.throws, made=tuple(made)))
