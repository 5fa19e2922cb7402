"""How a vision that is as good as the real one misreads places, dice and the cube."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple, TypeAlias

from companion.referee.reading import MOST_GAINED, Colour, CubeSeen, Die, Lie
from companion.simulation.checkers import Checker
from companion.simulation.equipment import Equipment
from companion.simulation.scene import Thing

Chances: TypeAlias = tuple[tuple[float, ...], tuple[float, ...]]
_GAINS = range(-MOST_GAINED, MOST_GAINED + 1)
NO_GAIN = tuple(round(0.002 ** abs(gain), 3) for gain in _GAINS)


class Count(NamedTuple):
    """A place as it was read, and the checker in plain sight that was `missed`."""

    chances: Chances
    missed: Checker | None


@dataclass(frozen=True)
class Noise:
    """The chance of each mistake, in one new view of a place, a die or the cube.

    As drawn at random, about 0.6% of the views of a point have a wrong count, not counting what a
    stack hides. That is the real vision's share on photographs that it has not seen.
    """

    missed: float = 0
    faint: float = 0
    dim: float = 0  # of each checker: a chance between 0.9 and 1
    trace: float = 0  # of one checker more, with a chance under 0.1
    phantom: float = 0
    wrong_colour: float = 0
    shared: float = 0  # of the checkers that lie well off centre
    wrong_gain: float = 0  # of the changed rows that have a checker squarely on another
    shadow: float = 0  # besides a true change, which the checkers then do not explain
    spurious_change: float = 0  # when a place that nobody touched is uncovered

    blank_face: float = 0
    unsure_face: float = 0
    wrong_face: float = 0  # which is then unsure too
    missed_die: float = 0
    side_face: float = 0
    called_tilted: float = 0
    called_flat: float = 0
    cube_unseen: float = 0
    cube_unread: float = 0

    @classmethod
    def at_random(cls, rng: Random) -> Noise:
        return cls(
            missed=rng.uniform(0.001, 0.005),
            faint=rng.uniform(0.002, 0.02),
            dim=rng.uniform(0.01, 0.06),
            trace=rng.uniform(0.02, 0.2),
            phantom=rng.uniform(0, 0.003),
            wrong_colour=rng.uniform(0, 0.0006),
            shared=rng.uniform(0.05, 0.6),
            wrong_gain=rng.uniform(0.05, 0.15),
            shadow=rng.uniform(0.1, 0.35),
            spurious_change=rng.uniform(0.005, 0.08),
            blank_face=rng.uniform(0, 0.015),
            unsure_face=rng.uniform(0, 0.03),
            wrong_face=rng.uniform(0, 0.008),
            missed_die=rng.uniform(0, 0.01),
            side_face=rng.uniform(0, 0.015),
            called_tilted=rng.uniform(0, 0.01),
            called_flat=rng.uniform(0, 0.25),
            cube_unseen=rng.uniform(0, 0.06),
            cube_unread=rng.uniform(0.05, 1),
        )

    def count(self, pile: Sequence[Checker], shares: dict[Checker, float], rng: Random) -> Count:
        """`shares` are the chances of checkers that lie between this place and the next."""
        seen = [c for c in pile if not c.hides and not (shares and c in shares)]
        missed = seen.pop(rng.randrange(len(seen))) if seen and rng.random() < self.missed else None
        found = [(c.colour, 1 - 0.1 * rng.random() ** 3 * (rng.random() < self.dim)) for c in seen]
        if found and rng.random() < self.trace:
            found.append((found[0][0], rng.uniform(0.004, 0.1)))
        if found and rng.random() < self.faint:
            found[-1] = found[-1][0], rng.uniform(0.3, 0.9)
        if found and rng.random() < self.wrong_colour:
            found[-1] = found[-1][0].other, rng.uniform(0.6, 1)
        if rng.random() < self.phantom:
            chance = rng.uniform(0.1, 0.5) if rng.random() < 0.75 else rng.uniform(0.5, 0.98)
            found.append((rng.choice(list(Colour)), chance))
        found += [(checker.colour, share) for checker, share in shares.items()]
        chances: tuple[list[float], list[float]] = [], []
        for colour, chance in found:
            chances[colour].append(round(chance, 3))
        light, dark = (tuple(sorted(each, reverse=True)) for each in chances)
        return Count((light, dark), missed)

    def gained(self, gain: int, stacked: bool, rng: Random) -> tuple[float, ...]:
        """A plain row is compared better than one with a checker squarely on another."""
        if abs(gain) > MOST_GAINED:
            return ()
        best, fall = gain, 10 ** rng.uniform(-3, -0.7)
        if rng.random() < self.wrong_gain * (1 if stacked else 0.1):
            best = rng.choice([other for other in (gain - 1, gain + 1, 0) if other != gain])
            best, fall = best if best in _GAINS else 0, 10 ** rng.uniform(-2, -0.05)
        return tuple([round(fall ** abs(other - best), 3) for other in _GAINS])

    def dice(self, thing: Thing, kit: Equipment, rng: Random) -> list[Die]:
        """What a die is taken for: nothing, itself, or itself and then one of its sides."""
        if rng.random() < self.missed_die:
            return []
        x, y = _where(thing, kit, rng)
        lie = Lie.TILTED if thing.tilt else Lie.ON_CHECKER if thing.height else Lie.FLAT
        if lie is Lie.ON_CHECKER and (6 < x < 7 or not 0 < x < 13):
            lie = Lie.ON_BAR if 6 < x < 7 else Lie.ON_RIM
        elif rng.random() < (self.called_tilted if lie is Lie.FLAT else self.called_flat):
            lie = Lie.TILTED if lie is Lie.FLAT else Lie.FLAT
        face, luck = thing.face or 1, rng.random()
        other = rng.choice([number for number in range(1, 7) if number != face])
        if luck < self.blank_face:
            die = Die(rng.randint(1, 6), False, lie, x, y, faces=(1 / 6,) * 6)
        elif luck < self.blank_face + self.unsure_face:
            die = Die(face, False, lie, x, y, faces=_torn(face, other, rng))
        elif luck < self.blank_face + self.unsure_face + self.wrong_face:
            die = Die(other, False, lie, x, y, faces=_torn(other, face, rng))
        else:
            die = Die(face, True, lie, x, y, faces=_plainly(face))
        if rng.random() >= self.side_face:
            return [die]
        side, way = rng.choice([n for n in range(1, 7) if n not in (face, 7 - face)]), rng.random()
        x, y = x + 0.28 * math.cos(way * math.tau), y + 0.28 * math.sin(way * math.tau)
        sure, certain = rng.random() < 0.5, rng.random() < 0.5
        faces = _plainly(side) if sure else _torn(side, face, rng)
        return [die, replace(die, face=side, sure=sure, x=x, y=y, certain=certain, faces=faces)]

    def cubes(self, thing: Thing, kit: Equipment, rng: Random) -> list[CubeSeen]:
        if rng.random() < self.cube_unseen:
            return []
        value = None if rng.random() < self.cube_unread else thing.value
        chance = rng.uniform(0.5, 1) if rng.random() < 3 * self.cube_unseen else 1
        return [CubeSeen(*_where(thing, kit, rng), value, chance)]


def _plainly(face: int) -> tuple[float, ...]:
    return tuple([0.995 if number == face else 0.001 for number in range(1, 7)])


def _torn(best: int, second: int, rng: Random) -> tuple[float, ...]:
    most = rng.uniform(0.5, 0.88)
    next_most = (1 - most) * rng.uniform(0.2, 0.95)
    chances = {best: most, second: next_most}
    return tuple(chances.get(number, (1 - most - next_most) / 4) for number in range(1, 7))


def _where(thing: Thing, kit: Equipment, rng: Random) -> tuple[float, float]:
    """As `Die` has it, give or take a millimetre."""
    x, y = thing.x + rng.uniform(-1, 1), thing.y + rng.uniform(-1, 1)
    beyond_bar = (abs(x) - kit.bar / 2) / kit.pitch
    across = x / kit.bar if beyond_bar < 0 else math.copysign(0.5 + beyond_bar, x)
    return 6.5 + across, 6 + 12 * y / kit.depth
