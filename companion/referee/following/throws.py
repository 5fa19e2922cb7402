"""From the dice that land, rest and leave to throws: their faces, and whether they are cocked."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import combinations, product

from companion.referee.following.views import Views
from companion.referee.reading import FULL_ROW, Die, Lie
from companion.rules.position import Roll

_SAME_SPOT, _TOUCHING, _SIDE_WITHIN = 0.25, 0.3, 0.4  # points' widths
_TOGETHER = 1.5  # seconds within which the two dice of a throw are first seen
_LIFTED = 1.0  # seconds: dice that are gone for longer were not merely missed
_CHECKER_WIDTH = 0.8  # at the least, in twelfths of the board's height
_LEAST_FACE = 0.02  # an unsure die may show any face


class NoRoll(StrEnum):
    """Why a throw is not played; the value is what the players are told."""

    ON_BAR = "A die is on the bar"
    ON_RIM = "A die is on the rim"
    TILTED = "A die is tilted"
    ON_CHECKER = "A die is on a checker"
    OFF_THE_BOARD = "A die is off the board"
    WRONG_HALF = "A die is in the wrong half"
    THROWN_AGAIN = "Thrown again"
    TIE = "The opening dice are tied"


_LIES = {
    Lie.ON_BAR: NoRoll.ON_BAR,
    Lie.ON_RIM: NoRoll.ON_RIM,
    Lie.TILTED: NoRoll.TILTED,
    Lie.ON_CHECKER: NoRoll.ON_CHECKER,
}


def _apart(die: Die, others: Iterable[Die]) -> float:
    return min((math.dist((die.x, die.y), (o.x, o.y)) for o in others), default=math.inf)


def _on_surface(die: Die) -> bool:
    return die.certain and die.lie not in (Lie.ON_BAR, Lie.ON_RIM)


def _if_a_side(die: Die, dice: Sequence[Die]) -> Die:
    """What is only glimpsed beside a die may be one of its sides, and so may a third die."""
    others = [other for other in dice if other.certain and other is not die]
    doubtful = not die.certain or sum(map(_on_surface, others)) == 2
    return replace(die, sure=False) if doubtful and _apart(die, others) < _SIDE_WITHIN else die


def _either(die: Die, other: Die) -> Die:
    """One die with two readings. A sure one counts double."""
    die, other = sorted((die, other), key=lambda reading: not reading.sure)
    weights = {other.face: 1 + other.sure, die.face: 1 + die.sure}
    faces = tuple(weights.get(face, 0) / sum(weights.values()) for face in range(1, 7))
    return replace(die, sure=False, faces=faces)


def pair_among(dice: Sequence[Die]) -> tuple[Die, ...]:
    """The one or two that may have been thrown. Dice that rest off the surface are no throw."""
    thrown = sorted(filter(_on_surface, dice), key=lambda die: die.lie is Lie.FLAT)
    if len(thrown) > 2 and thrown[0].lie is Lie.FLAT:
        # A side face can pass for a third die, which then lies close to a true one.
        one, side = min(combinations(thrown, 2), key=lambda two: _apart(two[0], two[1:]))
        other = max(thrown, key=lambda die: _apart(die, [one, side]))
        if len(thrown) == 3 and _apart(one, [side]) < _SIDE_WITHIN:
            return other, _either(one, side)
        return tuple(replace(die, sure=False, certain=False) for die in (other, one))
    if len(thrown) == 2 and _apart(thrown[0], thrown[1:]) < _TOUCHING:
        return tuple(replace(die, sure=False) for die in thrown)
    on_bar, on_rim = ([d for d in dice if d.lie is lie] for lie in (Lie.ON_BAR, Lie.ON_RIM))
    if not thrown:
        return tuple(on_bar) if len(on_bar) == 2 and any(d.certain for d in on_bar) else ()
    # Of strays, a pair is the other player's.
    glimpsed = [die for die in dice if not die.certain]
    others = *glimpsed, *on_bar * (len(on_bar) % 2), *on_rim * (len(on_rim) % 2)
    return (
        *thrown,
        *sorted(others, key=lambda die: not die.certain and _apart(die, thrown) < _SIDE_WITHIN),
    )[:2]


def why_cocked(dice: Sequence[Die], half: int | None, on_checkers: bool) -> list[NoRoll]:
    """Of a pair. `half` is where they must land, if anywhere."""
    lies = {die.lie for die in dice} - ({Lie.ON_CHECKER} if on_checkers else set())
    astray = half is not None and any(_on_surface(die) and die.half != half for die in dice)
    reasons = [reason for lie, reason in _LIES.items() if lie in lies]
    return [NoRoll.OFF_THE_BOARD] * (len(dice) == 1) + reasons + [NoRoll.WRONG_HALF] * astray


def _chances(die: Die | None) -> tuple[float, ...]:
    """Of each face. One that is sure is never changed to fit a move."""
    if die and die.sure:
        return tuple(float(face == die.face) for face in range(1, 7))
    rough = tuple(0.5 if die and face == die.face else 0.1 for face in range(1, 7))
    return tuple(max(chance, _LEAST_FACE) for chance in (die and die.faces) or rough)


@dataclass(frozen=True, eq=False)
class Throw:
    """`board` is as it was when the dice came to rest. A roll that a button gave is `told`.

    The turn seems to have `ended` when the dice were lifted from the `last_board`, or when its
    player `pressed`.
    """

    time: float
    board: Views
    dice: tuple[Die, ...] = ()
    told: Roll | None = None
    ended: float | None = None
    pressed: bool = False
    last_board: Views | None = None

    @cached_property
    def rolls(self) -> dict[Roll, float]:
        """Each roll that it may be, the best first, with how much less likely it is as a cost."""
        if self.told:
            return {self.told: 0}
        first, second, *_ = (enumerate(_chances(die), 1) for die in (*self.dice, None, None))
        chances: dict[Roll, float] = {}
        for (one, chance), (other, its_chance) in product(first, second):
            if both := chance * its_chance:
                chances[Roll(one, other)] = chances.get(Roll(one, other), 0) + both
        ranked = sorted(chances, key=chances.__getitem__, reverse=True)
        return {roll: math.log(chances[ranked[0]] / chances[roll]) for roll in ranked}

    @property
    def sure(self) -> bool:
        return len(self.rolls) == 1

    @property
    def lone(self) -> bool:
        return len(self.dice) == 1


def _same_die(die: Die, other: Die) -> bool:
    alike = die.face == other.face or not (die.sure and other.sure)
    return alike and _apart(die, [other]) <= _SAME_SPOT


def _raised(die: Die, board: Views) -> Die:
    """A die that lies where a row of checkers stands must be on top of it."""
    depth, across = min(die.y, 12 - die.y), die.x % 7
    for column in {int(min(max(across + side, 0), 5.9)) for side in (-_SAME_SPOT, _SAME_SPOT)}:
        row = sum(board.views[12 * (die.y > 6) + 6 * die.half + column].counts)
        if depth > min(row, FULL_ROW) * _CHECKER_WIDTH - _SAME_SPOT:
            return die
    return replace(die, lie=Lie.ON_CHECKER) if die.lie is Lie.FLAT and depth > 0 else die


def _read_again(die: Die, dice: Sequence[Die], board: Views) -> Die:
    """A clear look settles a face, unless a clear look has said otherwise."""
    now = min(dice, key=lambda other: _apart(die, [other]), default=None)
    if now is None or _apart(die, [now]) > _SAME_SPOT / 2:
        return die
    if die.sure and now.sure and die.face != now.face:
        return _either(die, now)
    settled = die.faces.count(0) > 0 or (die.sure and not now.faces)
    return die if settled else _raised(replace(now, covered=False), board)


@dataclass(frozen=True, eq=False)
class Throws:
    """All those of a game, and each die that is `lying`, with when it was first seen there."""

    made: tuple[Throw, ...] = ()
    lying: tuple[tuple[Die, float], ...] = ()

    def after(self, dice: Sequence[Die], board: Views, time: float) -> Throws:
        dice = [_if_a_side(die, dice) for die in dice]
        if tuple(dice) == tuple(die for die, _ in self.lying):
            return self
        last = self.made[-1] if self.made else Throw(time, board)
        if self._alike_by_chance(pair := pair_among(dice), last, time):
            throw = Throw(time, board, tuple(_raised(die, board) for die in pair))
            return Throws((*self.made, throw), tuple((d, self._since(d, time)) for d in dice))
        # A die that is missed for a moment is not thrown anew, and nor is one that is read anew
        # beside its partner.
        known = [*self.lying, *((die, last.time) for die in last.dice)]
        unmoved = sum(any(_same_die(old, die) for die in dice) for old in last.dice) == 1
        lying = []
        for die in dice:
            in_place = unmoved and not last.lone and _apart(die, last.dice) <= _SAME_SPOT / 2
            earlier = next((at for old, at in known if _same_die(old, die)), None)
            lying.append((die, last.time if in_place else time if earlier is None else earlier))
        made = [self._ended(throw, dice, board, time) for throw in self.made[-3:]]
        return Throws((*self.made[:-3], *self._with_newest(made, lying, board, time)), tuple(lying))

    def _since(self, die: Die, time: float) -> float:
        return next((at for old, at in self.lying if _same_die(old, die)), time)

    def _alike_by_chance(self, pair: Sequence[Die], last: Throw, time: float) -> bool:
        """Well after the last dice were lifted, two land, and one lies as one of those did."""
        lifted = last.ended is not None and time - last.ended > _LIFTED
        landed = [die for die in pair if die.sure and self._since(die, time) == time]
        alike = [die for die in landed if any(_same_die(old, die) for old in last.dice)]
        return lifted and len(landed) == 2 and len(alike) == 1

    def _ended(self, throw: Throw, dice: Sequence[Die], board: Views, time: float) -> Throw:
        gone = all(not _same_die(old, die) for old in throw.dice for die in dice)
        if throw.pressed or not throw.dice or gone == (throw.ended is not None):
            return throw
        if gone:
            return replace(throw, ended=time, last_board=board)
        return replace(throw, ended=None, last_board=None) if throw is self.made[-1] else throw

    @staticmethod
    def _with_newest(
        made: list[Throw], lying: list[tuple[Die, float]], board: Views, time: float
    ) -> list[Throw]:
        """Dice that are first seen together are one throw. A lone die takes any later partner."""
        last = made[-1] if made else Throw(time, board)
        newest = max((at for _, at in lying), default=time)
        recent = [die for die, at in lying if at >= newest - _TOGETHER]
        if (
            not any(at == time and die not in last.dice for die, at in lying)
            and len(last.dice) != 1
        ):
            dice = tuple(_read_again(die, recent, last.board) for die in last.dice)
            crowded = len(pair_among(recent)) < sum(map(_on_surface, recent))
            return made if dice == last.dice or crowded else [*made[:-1], replace(last, dice=dice)]
        if last.lone and len(pair_among(recent)) < 2:
            partners = [d for d, _ in lying if d not in recent and _same_die(d, last.dice[0])]
            played = max(board.moved_by) > last.time  # then a die in the other half is a new throw
            # It may be left over from another throw, unless each player has thrown one.
            recent += [
                replace(die, sure=die.sure and die.half != recent[0].half)
                for die in partners
                if not die.covered and (die.half == recent[0].half or not played)
            ]
        own = [die for die, _ in lying if any(_same_die(die, old) for old in last.dice)]
        if len(own) == 2 and sum(die in recent for die in own) == 1:  # pushed as soon as thrown
            recent = [die for die in dict.fromkeys(own + recent) if not die.covered] or recent
        # One that is under a hand may be the very die that has just been pushed to another spot.
        pair = pair_among(
            [replace(d, sure=d.sure and not d.covered, covered=False) for d in recent]
        )
        if any(_same_die(die, old) for die in pair for old in last.dice):
            dice = tuple(_raised(die, last.board) for die in pair)
            return made if dice == last.dice else [*made[:-1], replace(last, dice=dice)]
        if not pair or newest < time:
            return made
        throw = Throw(time, board, tuple(_raised(die, board) for die in pair))
        if (
            last.told
            and not (last.dice or last.pressed)
            and last.board.blind
            and last.told in throw.rolls
        ):
            return [
                *made[:-1],
                replace(last, dice=throw.dice),
            ]  # they lay there before the camera saw
        return [*made, throw]
