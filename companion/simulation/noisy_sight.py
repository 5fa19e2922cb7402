"""Readings of the stage with no pictures. A mistake lasts for as long as its pixels would."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from companion.referee.reading import BAR_PLACE, CubeSeen, Die, Place
from companion.simulation.checkers import Checker
from companion.simulation.equipment import Equipment
from companion.simulation.noise import NO_GAIN, Count, Noise
from companion.simulation.scene import Thing
from companion.simulation.stage import EVERY_PLACE, View, under

_COVERED = Place(covered=True)
_FULL_ENOUGH = 4  # checkers in the lowest layer, for a row to be compared closely
_OFF_CENTRE = 0.22  # of a point's width


def _each(places: int) -> Iterator[int]:
    while places:
        yield (lowest := places & -places).bit_length() - 1
        places ^= lowest


@dataclass
class _Last:
    """A place's last uncovered view, and what is said of it for as long as it stays so."""

    pile: tuple[Checker, ...]
    count: Count
    full: bool
    steady: Place
    compared: Place


class NoisyPlaces:
    """`settling` are the places whose reading says something that holds for one frame only."""

    def __init__(self, kit: Equipment, noise: Noise, rng: Random) -> None:
        self._kit, self._noise, self._rng = kit, noise, rng
        self.places: tuple[Place, ...] = (_COVERED,) * (BAR_PLACE + 1)
        self.settling = 0
        self._last: dict[int, _Last] = {}
        self._piles: tuple[tuple[Checker, ...], ...] = ((),) * (BAR_PLACE + 1)
        self._things: tuple[Thing, ...] = ()
        self._shared: dict[Checker, tuple[int, int, float]] = {}  # its place, the next, its chance
        self._covered = self._touched = EVERY_PLACE
        self._marked, self._room = 0, (0, 0)

    def see(self, view: View) -> bool:
        """True if `places` has changed."""
        if view.piles is not self._piles:
            self._note_checkers(view)
        if view.things is not self._things:
            for thing in {*view.things} ^ {*self._things}:
                self._marked |= under(thing, view.zones, self._kit) if thing.face is not None else 0
            self._things = view.things
        if (view.bumps, view.lights) != self._room:
            self._room, self._touched, self._marked = (view.bumps, view.lights), *[EVERY_PLACE] * 2
        covered, were = view.covered, self._covered
        due = (covered ^ were) | (self._touched | self._marked | self.settling) & ~covered
        if not due:
            return False
        places, self.settling = list(self.places), 0
        for place in _each(due):
            places[place] = _COVERED if covered >> place & 1 else self._read(place)
        self.places, self._covered = tuple(places), covered
        self._touched &= covered
        self._marked &= covered
        return True

    def _note_checkers(self, view: View) -> None:
        for place, (was, pile) in enumerate(zip(self._piles, view.piles[: BAR_PLACE + 1])):  # noqa: B905
            if pile is not was:
                self._touched |= 1 << place
                if place < BAR_PLACE:
                    self._share_out(place, was, pile)
        self._piles = view.piles

    def _share_out(self, place: int, was: tuple[Checker, ...], pile: tuple[Checker, ...]) -> None:
        for checker, (own, other, _) in list(self._shared.items()):
            if own == place and checker not in pile:
                del self._shared[checker]
                self._touched |= 1 << other
        column, limit = self._kit.column(place), _OFF_CENTRE * self._kit.pitch
        for checker in pile:
            if abs(checker.x - column) > limit and not checker.height and checker not in was:
                other = place + (1 if checker.x > column else -1)
                if other // 6 == place // 6 and self._rng.random() < self._noise.shared:
                    self._shared[checker] = place, other, self._rng.uniform(0.4, 0.95)
                    self._touched |= 1 << other

    def _read(self, place: int) -> Place:
        bit, last, rng = 1 << place, self._last.get(place), self._rng
        uncovered = bool(self._covered & bit)
        if last is None or self._touched & bit:
            self.settling |= bit
            return self._read_anew(place, last, uncovered)
        compared = uncovered and last.full
        if self._marked & bit or (uncovered and rng.random() < self._noise.spurious_change):
            self.settling |= bit
            gained = self._noise.gained(0, _is_stacked(last.pile), rng) if compared else ()
            elsewhere = bool(self._marked & bit) or rng.random() < 0.5
            return Place(last.count.chances, rest_unchanged=not elsewhere, gained=gained)
        self.settling |= bit * compared
        return last.compared if compared else last.steady

    def _read_anew(self, place: int, last: _Last | None, uncovered: bool) -> Place:
        pile = self._piles[place]
        if place == BAR_PLACE:  # a hit checker may lie beside the board
            pile = tuple(checker for checker in pile if abs(checker.x) < self._kit.bar)
        shares = {
            checker: chance if own == place else 1 - chance
            for checker, (own, other, chance) in self._shared.items()
            if place in (own, other)
        }
        count = self._noise.count(pile, shares, self._rng)
        full = place < BAR_PLACE and sum([not c.height for c in pile]) >= _FULL_ENOUGH
        steady = Place(count.chances, unchanged=True, rest_unchanged=True)
        compared = Place(count.chances, False, True, True, NO_GAIN) if full else steady
        self._last[place] = _Last(pile, count, full, steady, compared)
        if last is None:
            return Place(count.chances)
        gained: tuple[float, ...] = ()
        if uncovered and full and last.full:
            stacked = _is_stacked(pile) or _is_stacked(last.pile)
            gained = self._noise.gained(len(pile) - len(last.pile), stacked, self._rng)
        # A checker that is missed leaves its colour on its spot, or brings it to a new one.
        unexplained = self._marked >> place & 1 or count.missed or last.count.missed
        unexplained = unexplained or self._rng.random() < self._noise.shadow
        return Place(count.chances, rest_unchanged=not unexplained, gained=gained)


def _is_stacked(pile: tuple[Checker, ...]) -> bool:
    return any(checker.hides for checker in pile)


@dataclass
class _Known:
    """A thing that was seen, as it is reported in view and under cover."""

    thing: Thing
    dice: tuple[list[Die], list[Die]]
    cubes: tuple[list[CubeSeen], list[CubeSeen]]
    covered: bool = False


class NoisyThings:
    """`legible` are the dice whose faces were read for sure, and the cubes that were seen."""

    def __init__(self, kit: Equipment, noise: Noise, rng: Random) -> None:
        self._kit, self._noise, self._rng = kit, noise, rng
        self.dice: tuple[Die, ...] = ()
        self.cubes: tuple[CubeSeen, ...] = ()
        self.legible: set[Thing] = set()
        self.glimpsed: list[Thing] = []  # in view for one frame so far
        self._known: dict[int, _Known] = {}

    def see(self, view: View) -> bool:
        """True if `dice` or `cubes` has changed."""
        lying, stirred, glimpsed = {id(thing): thing for thing in view.things}, False, []
        for key, known in list(self._known.items()):
            covered = view.hides(known.thing)
            if not covered and key not in lying:
                del self._known[key]
                stirred = True
            elif covered != known.covered:
                known.covered, stirred = covered, True
        for key, thing in lying.items():
            if key not in self._known and thing.face is not None and not view.hides(thing):
                if thing in self.glimpsed:
                    self._known[key], stirred = self._read(thing), True
                else:
                    glimpsed.append(thing)
        self.glimpsed = glimpsed
        return stirred and self._report()

    def _read(self, thing: Thing) -> _Known:
        dice = self._noise.dice(thing, self._kit, self._rng) if thing.face else []
        cubes = [] if thing.face else self._noise.cubes(thing, self._kit, self._rng)
        # Of two faces that are both sure, nothing tells which is the top.
        if cubes or (dice and dice[0].sure and not any(s.sure and s.certain for s in dice[1:])):
            self.legible.add(thing)
        return _Known(
            thing,
            (dice, [replace(die, covered=True) for die in dice]),
            (cubes, [replace(cube, covered=True) for cube in cubes]),
        )

    def _report(self) -> bool:
        each = [seen for known in self._known.values() if (seen := known.dice[known.covered])]
        # A side face is only ever a third die: as the second, it would be a sure and wrong roll.
        dice = tuple([die for seen in each for die in seen[: len(each)]])
        cubes = tuple([c for known in self._known.values() for c in known.cubes[known.covered]])
        changed = (dice, cubes) != (self.dice, self.cubes)
        self.dice, self.cubes = dice, cubes
        return changed
