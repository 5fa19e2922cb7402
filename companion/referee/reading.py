"""What the camera tells the referee, and how its places map to the players' points."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import cached_property

from companion.rules.position import BAR, opposite

BAR_PLACE = 24
FULL_ROW = 5  # from here on, players may stack a second layer
MOST_GAINED = 4


class Colour(IntEnum):
    LIGHT = 0
    DARK = 1

    @property
    def other(self) -> Colour:
        return Colour(1 - self)


@dataclass(frozen=True, slots=True)
class Place:
    """One point, or the bar.

    `chances` holds, for each colour, the probability of each thing that may be such a checker.
    A `covered` place says nothing. The rest refers to its last clear view: it looks `unchanged`,
    or `rest_unchanged` but for the pieces that are seen, and those that have plainly left. If a
    full row was compared closely, `gained` says how well it fits having gained each number of
    checkers from -MOST_GAINED to MOST_GAINED, with 1 for the best.
    """

    chances: tuple[tuple[float, ...], tuple[float, ...]] = ((), ())
    covered: bool = False
    unchanged: bool = False
    rest_unchanged: bool = False
    gained: tuple[float, ...] = ()

    @property
    def blurred(self) -> bool:
        return any(0.2 < chance < 0.8 for chance in sum(self.chances, ()))

    def count(self, colour: Colour) -> int:
        chances = self.chances[colour]
        return len([chance for chance in chances if chance > 0.5]) if chances else 0


class Lie(StrEnum):
    FLAT = "flat"
    TILTED = "tilted"
    ON_CHECKER = "on-checker"
    ON_BAR = "on-bar"
    ON_RIM = "on-rim"


@dataclass(frozen=True)
class Die:
    """A real die. `sure` is about its face, and `certain` about its being a die at all.

    From corner 0, `x` runs over the halves as 0 to 6 and 7 to 13, and `y` from 0 to 12.
    """

    face: int
    sure: bool
    lie: Lie
    x: float
    y: float
    certain: bool = True
    faces: tuple[float, ...] = ()  # the probability of each of 1 to 6, where that is known
    covered: bool = False  # it lay so when its spot was last in view

    @property
    def half(self) -> int:
        return int(self.x > 6.5)


@dataclass(frozen=True)
class CubeSeen:
    """What may be the doubling cube, placed as a die is. `value` is its top, if plainly read."""

    x: float
    y: float
    value: int | None = None
    chance: float = 1
    covered: bool = False


@dataclass(frozen=True)
class Reading:
    """Places are the top row, then the bottom row, both from corner 0's end; then the bar.

    The dice and cubes are those at rest.
    """

    places: tuple[Place, ...]
    dice: tuple[Die, ...] = ()
    cubes: tuple[CubeSeen, ...] = ()
    hands: tuple[bool, bool] = (False, False)  # reaching in over the top row, and over the bottom


NOTHING_SEEN = Reading((Place(covered=True),) * (BAR_PLACE + 1))


@dataclass(frozen=True)
class Seating:
    """The corner at which the light checkers' 1 point lies, and a player's colour."""

    light_home_corner: int
    colour: Colour = Colour.LIGHT

    def swapped(self) -> Seating:
        """The other player's seating."""
        return SEATINGS[self.light_home_corner + 4 * (self.colour is Colour.LIGHT)]

    @cached_property
    def places(self) -> tuple[int, ...]:
        """Those of this player's points and bar, in order."""
        return (*map(self._place_of_point, range(1, BAR)), BAR_PLACE)

    def place(self, point: int) -> int:
        """The place of this player's point or bar."""
        return self.places[point - 1]

    def _place_of_point(self, point: int) -> int:
        light_point = point if self.colour is Colour.LIGHT else opposite(point)
        home_row = light_point <= 12
        from_home_end = light_point - 1 if home_row else 24 - light_point
        on_top = (self.light_home_corner in (0, 1)) == home_row
        column = from_home_end if self.light_home_corner in (0, 3) else 11 - from_home_end
        return column if on_top else 12 + column


SEATINGS = [Seating(corner, colour) for colour in Colour for corner in range(4)]
