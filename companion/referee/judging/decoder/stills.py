"""A still picture of the board, with what has happened to the dice and the cube since the last."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from itertools import combinations

import numpy as np

from companion.referee.judging.decoder.costs import TIME_FOR_A_TURN
from companion.referee.judging.evidence import FULL_ROW
from companion.referee.judging.throws import distance, newly_thrown, on_surface, throw_of
from companion.referee.reading import BAR_PLACE, MOST_GAINED, Colour, CubeSeen, Die, Lie, Reading
from companion.rules.position import Roll

# In points' widths: a die or the cube that is within this of where it was has not been moved.
_DIE_STAYS, _CUBE_STAYS = 0.5, 0.6
_DIE_UNTOUCHED = 0.12
_DIE_REACH = 0.25  # from its middle, with some slack
_CHECKER_WIDTH = 0.8  # at the least, in twelfths of the board's height
_CUBE_REMEMBERED = 2  # stills; a cube that goes unseen for longer may come back anywhere
_GAINS_REMEMBERED = 8  # stills
_NO_GAIN = tuple(float(gain == 0) for gain in range(-MOST_GAINED, MOST_GAINED + 1))
_LEAST_FACE = 0.02  # an unsure die may show any face
_EDGE = 0.2  # a cube whose foot is this near a wall may be on it
_TO_ONE_SIDE = 1.8  # from the middle line, in twelfths of the board's height


@dataclass(frozen=True)
class Face:
    """The probability of each of 1 to 6. A `sure` face is never changed to fit a move."""

    chances: tuple[float, ...] = (1 / 6,) * 6
    sure: bool = False

    @classmethod
    def showing(cls, number: int) -> Face:
        return cls(tuple(float(face == number) for face in range(1, 7)), sure=True)

    @classmethod
    def of(cls, die: Die) -> Face:
        if die.sure:
            return cls.showing(die.face)
        chances = die.faces or tuple(0.5 if face == die.face else 0.1 for face in range(1, 7))
        return cls(tuple(max(chance, _LEAST_FACE) for chance in chances))

    @property
    def number(self) -> int:
        return self.chances.index(max(self.chances)) + 1

    def seen_again(self, other: Face) -> Face:
        """One clear look settles a face, unless a clear look has said otherwise."""
        disputed = self.chances.count(0) and not self.sure
        if not disputed and (self.sure != other.sure or self == other):
            return self if self.sure else other
        mean = ((a + b) / 2 for a, b in zip(self.chances, other.chances, strict=True))
        return self if disputed else Face(tuple(mean))


@dataclass(frozen=True)
class SeenThrow:
    """Throws are numbered. One that was entered by a button has no `dice`.

    `one_moved` says that one die of the last throw has stayed, and `early` that both have. The
    dice of a `crowded` throw are a guess among more than two. A position seen since `watched_from`
    is the one that it was thrown on. A `disputed` throw is being played although it looked cocked,
    or like somebody else's.
    """

    number: int
    at: float
    dice: tuple[Die, ...]
    faces: tuple[Face, Face]
    one_moved: bool = False
    early: bool = False
    crowded: bool = False
    watched_from: float = -math.inf
    disputed: bool = False

    @classmethod
    def known(cls, roll: Roll, at: float, dice: tuple[Die, ...]) -> SeenThrow:
        return cls(0, at, dice, (Face.showing(roll.high), Face.showing(roll.low)))

    @property
    def sure(self) -> bool:
        return all(face.sure for face in self.faces)

    def rolls(self) -> dict[Roll, float]:
        """Each roll that it may be, with how much less likely than the best, as log odds."""
        chances: dict[Roll, float] = {}
        for first, one in enumerate(self.faces[0].chances, 1):
            for second, other in enumerate(self.faces[1].chances, 1):
                if one * other:
                    roll = Roll(first, second)
                    chances[roll] = chances.get(roll, 0) + one * other
        ranked = sorted(chances, key=chances.__getitem__, reverse=True)
        return {roll: math.log(chances[ranked[0]] / chances[roll]) for roll in ranked}

    def rolls_for(self, opening: bool) -> dict[Roll, float]:
        return {r: cost for r, cost in self.rolls().items() if r.high != r.low or not opening}

    def lying_among(self, dice: Sequence[Die]) -> int:
        return sum(distance(die, dice) < _DIE_STAYS for die in self.dice)

    def seen_again(self, dice: Sequence[Die]) -> SeenThrow:
        if self.crowded and _too_many(dice):
            return self
        faces = list(self.faces)
        for index, die in enumerate(self.dice):
            nearest = min(dice, key=lambda other: distance(die, [other]))
            apart = distance(die, [nearest])
            # Where one of two that touch is missed, the other says nothing of it.
            if apart < _DIE_STAYS / 2 and apart <= distance(nearest, self.dice):
                faces[index] = faces[index].seen_again(Face.of(nearest))
        return replace(self, faces=(faces[0], faces[1]))


def _too_many(dice: Sequence[Die]) -> bool:
    """A die that shows two faces, on its edge or from the side, may be taken for two."""
    return sum(die.certain and die.lie is Lie.FLAT for die in dice) > 2


@lru_cache(maxsize=256)
def _one_after_other(first: tuple[float, ...], second: tuple[float, ...]) -> tuple[float, ...]:
    """Two of `Place.gained` as one."""
    if not (first and second):
        return ()
    odds = np.convolve(first, second, "same")
    return tuple((odds / odds.max()).round(3).tolist()) if odds.any() else ()


def is_offered(cube: CubeSeen) -> bool:
    """On the playing surface, and not on the bar, the rim or the table."""
    return _EDGE < cube.x % 7 < 6 - _EDGE and 0 < cube.x < 13 and _EDGE < cube.y < 12 - _EDGE


def row_beside(cube: CubeSeen) -> int | None:
    """0 on the top row's side, 1 on the bottom row's, and None in the middle."""
    return int(cube.y > 6) if abs(cube.y - 6) > _TO_ONE_SIDE else None


@dataclass(frozen=True, eq=False)
class Still:
    """`hidden` is the time for which the board could not be seen before it, in seconds.

    `throw` is the newest one, whether or not its dice are `lying` still. `changed` gives, for each
    place, the number of the last still in which its pixels changed, and in which those between its
    checkers did. `pressed` says that the mover has ended the turn by button, and `last_gap`
    is the time of the last still before which a whole turn may have passed. `cube_was_away` says
    that the cube was not to be seen in the last still, and has come back on another side.
    """

    number: int
    time: float
    reading: Reading
    hidden: float = 0
    pressed: bool = False
    dice_known: tuple[Die, ...] = ()
    throw: SeenThrow | None = None
    thrown: bool = False
    lying: bool = False
    cube: CubeSeen | None = None
    cube_seen_in: int = 0
    cube_moved: bool = False
    last_gap: float = -math.inf
    changed: tuple[tuple[int, int], ...] = ((0, 0),) * (BAR_PLACE + 1)
    gains: tuple[tuple[tuple[float, ...], ...], ...] = ()  # each recent still's `Place.gained`
    cube_was_away: bool = False

    def followed_by(self, reading: Reading, time: float, hidden: float, pressed: bool) -> Still:
        """The reading's `unchanged` must refer to this still's picture."""
        number = self.number + 1
        changed = tuple(
            (whole if place.unchanged else number, rest if place.rest_unchanged else number)
            for place, (whole, rest) in zip(reading.places, self.changed, strict=True)
        )
        again = reading.places == self.reading.places
        gains = tuple(_NO_GAIN if again and p.gained else p.gained for p in reading.places)
        dice = tuple(self._raised(die, reading) for die in reading.dice)
        throw, thrown = self._follow_dice(dice, time)
        last_gap = time if hidden >= TIME_FOR_A_TURN else self.last_gap
        if throw and thrown:
            throw = replace(throw, watched_from=max(last_gap, self.time))
        lying = throw is not None and throw.lying_among(reading.dice) > 0
        known = reading.dice
        if throw and lying:  # a die that is missed for a moment is not thrown anew
            known += tuple(die for die in throw.dice if distance(die, known) >= _DIE_STAYS)
        cube = max(
            (c for c in reading.cubes if c.chance > 0.5), key=lambda c: c.chance, default=None
        )
        last = self.cube if number - self.cube_seen_in <= _CUBE_REMEMBERED + 1 else None
        stays = cube and last and math.dist((cube.x, cube.y), (last.x, last.y)) < _CUBE_STAYS
        moved = cube is not None and not stays and self.number > 0
        seen_in = number if cube else self.cube_seen_in
        away = cube and last and not self.cube_in_view and row_beside(cube) != row_beside(last)
        return Still(
            number,
            time,
            reading,
            hidden,
            pressed,
            known,
            throw,
            thrown,
            lying,
            cube or last,
            seen_in,
            moved,
            last_gap,
            changed,
            (*self.gains, gains)[-_GAINS_REMEMBERED:],
            bool(away),
        )

    @property
    def cube_in_view(self) -> CubeSeen | None:
        return self.cube if self.cube_seen_in == self.number else None

    def _raised(self, die: Die, reading: Reading) -> Die:
        """A die that lies where a row of checkers stood a moment ago must be on top of it."""
        depth, across = min(die.y, 12 - die.y), die.x % 7
        for column in {int(min(max(across + side, 0), 5.9)) for side in (-_DIE_REACH, _DIE_REACH)}:
            index = 12 * (die.y > 6) + 6 * die.half + column
            was, now = (sum(map(r.places[index].count, Colour)) for r in (self.reading, reading))
            # The die itself may hide one of them.
            if depth > min(was, now + 1, FULL_ROW) * _CHECKER_WIDTH - _DIE_REACH:
                return die
        return replace(die, lie=Lie.ON_CHECKER) if die.lie is Lie.FLAT and depth > 0 else die

    def _follow_dice(self, dice: tuple[Die, ...], time: float) -> tuple[SeenThrow | None, bool]:
        last, new = self.throw, newly_thrown(dice, self.dice_known)
        stayed = last.lying_among(dice) if last else 0
        if last and stayed == 2 and len(newly_thrown(last.dice, dice)) < 2:
            # What is new beside an old die may be its side, unless it is the second of a pair.
            apart = [die for die in new if distance(die, last.dice) >= _DIE_STAYS]
            new = apart if len(apart) > 1 else new
            if not apart or sum(die.certain for die in on_surface(new)) < 2:
                return last.seen_again(dice), False
        one_moved = False
        old = [die for die in dice if die not in new]
        if last and self.lying and last.lying_among(old) == stayed == 1 == len(new):
            # The second die of a throw has come, or one of the two has been moved.
            new = [*new, min(old, key=lambda die: distance(die, last.dice))]
            one_moved = len(last.dice) == 2 and distance(new[1], last.dice) < _DIE_UNTOUCHED
        if (found := throw_of(new)) is None:
            return last.seen_again(dice) if last and stayed and self.lying else last, False
        pair = tuple(sorted(found.dice, key=lambda die: (not die.certain, die.lie is Lie.FLAT))[:2])
        if crowded := _too_many(new):
            pair = max(combinations(found.dice, 2), key=lambda two: distance(two[0], two[1:]))
            pair = tuple(replace(die, sure=False) for die in pair)
        first, second, *_ = *map(Face.of, pair), Face()
        number, early = last.number + 1 if last else 1, stayed == 2 and len(dice) > 2
        return SeenThrow(number, time, pair, (first, second), one_moved, early, crowded), True

    def _gained(self, place: int, stills: int) -> tuple[float, ...]:
        """Over the last so many stills, if that row was compared closely in each."""
        steps = [gains[place] for gains in self.gains[len(self.gains) - stills :]]
        return reduce(_one_after_other, steps) if 0 < stills <= len(self.gains) else ()

    def since(self, earlier: Still | None) -> Reading:
        """The reading, with what each place showed in that still and whether it has changed."""
        places = []
        for index, (place, (whole, rest)) in enumerate(
            zip(self.reading.places, self.changed, strict=True)
        ):
            if earlier is None:
                places.append(
                    replace(place, earlier=None, unchanged=False, rest_unchanged=False, gained=())
                )
                continue
            was = earlier.reading.places[index]
            counts = was.count(Colour.LIGHT), was.count(Colour.DARK)
            same, rest_same = whole <= earlier.number, rest <= earlier.number
            gained = self._gained(index, self.number - earlier.number)
            places.append(
                replace(
                    place, earlier=counts, unchanged=same, rest_unchanged=rest_same, gained=gained
                )
            )
        return replace(self.reading, places=tuple(places))
