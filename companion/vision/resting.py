"""The dice and the cube as things that land, rest under passing hands, are pushed, and leave."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.geometry import Array
from companion.referee.reading import CubeSeen, Die, Lie
from companion.vision.dice.close_ups import SURE
from companion.vision.observation import Observation
from companion.vision.reader import BoardReader

_SAME_SPOT = 0.2  # points' widths
_LOOKS, _LOOKS_IN_DOUBT = 1, 3
_DIE, _AROUND = 3, 5  # cells from a thing's middle: to its edge, and to clear of a passing hand


@dataclass(eq=False)
class _Thing:
    """`looks` are what each clear frame made of it. `cell` is its place in the masks."""

    looks: list[Die | CubeSeen]
    cell: tuple[int, int]
    covered: bool = False

    @property
    def seen(self) -> Die | CubeSeen:
        dice = [look for look in self.looks if isinstance(look, Die)]
        best = voted(dice) if dice else self.looks[-1]
        return replace(best, covered=True) if self.covered else best

    def under(self, mask: Array, reach: int) -> bool:
        x, y = self.cell
        return bool(
            mask[max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1].any()
        )


def voted(looks: list[Die]) -> Die:
    """A face is sure only if no clear look has said otherwise. Later looks are more careful."""
    if len(looks) == 1:
        return looks[0]
    faces = np.exp(np.log([look.faces for look in looks]).mean(axis=0))
    faces /= faces.sum()
    face, certain = int(faces.argmax()) + 1, any(look.certain for look in looks)
    agreed = all(look.face == face for look in looks if look.sure)
    lie = Counter(look.lie for look in reversed(looks)).most_common(1)[0][0]
    sure = bool(certain and agreed and faces.max() > SURE)
    return Die(face, sure, lie, looks[0].x, looks[0].y, certain, tuple(faces.round(4).tolist()))


def _may_be(thing: _Thing, found: Die | CubeSeen) -> bool:
    first = thing.looks[0]
    return type(first) is type(found) and (
        math.dist((first.x, first.y), (found.x, found.y)) < _SAME_SPOT
    )


def _turned_over(was: Die | CubeSeen, now: Die | CubeSeen) -> bool:
    if isinstance(was, Die) and isinstance(now, Die):
        return was.face != now.face and now.sure
    return True


class Resting:
    """A thing that is covered is taken to lie as it did, until its spot is seen without it."""

    def __init__(self) -> None:
        self._things: list[_Thing] = []
        self._seen: tuple[tuple[Die, ...], tuple[CubeSeen, ...]] | None = None
        self._changed: Array | None = None  # since those cells were last examined

    @property
    def seen(self) -> tuple[tuple[Die, ...], tuple[CubeSeen, ...]]:
        if self._seen is None:
            things = [thing.seen for thing in self._things]
            dice = tuple(thing for thing in things if isinstance(thing, Die))
            self._seen = dice, tuple(thing for thing in things if isinstance(thing, CubeSeen))
        return self._seen

    @property
    def in_doubt(self) -> bool:
        """Whether a die in view is worth another look."""
        dice = [die for die in self.seen[0] if die.lie is not Lie.ON_RIM]
        plain = len(dice) == 2 and all(die.sure and die.lie is Lie.FLAT for die in dice)
        wanted = _LOOKS if plain else _LOOKS_IN_DOUBT
        return any(
            len(thing.looks) < wanted and isinstance(thing.looks[0], Die) and not thing.covered
            for thing in self._things
        )

    def examine_again(self) -> None:
        """The next reading takes every cell for changed."""
        self._changed = None

    def cover_all(self) -> None:
        self._changed = self._seen = None
        for thing in self._things:
            thing.covered = True

    def stir(self, busy: Array) -> bool:
        """Returns whether something that was stirred has come clear."""
        clear = False
        for thing in self._things:
            if not thing.under(busy, _AROUND):
                clear |= thing.covered
            elif not thing.covered:
                thing.covered, self._seen = True, None
        return clear

    def read(
        self, reader: BoardReader, seen: Observation, changed: Array, hidden: Array
    ) -> Observation:
        """The masks are of the reader's wide view. Returns the observation with its dice."""
        careful, self._seen = self.in_doubt, None
        earlier = np.ones_like(changed) if self._changed is None else self._changed
        changed = changed | earlier
        clear = cv2.dilate(hidden.view(np.uint8), np.ones((2 * _DIE + 1,) * 2, np.uint8)) == 0
        self._changed = earlier & ~clear
        for thing in self._things:
            thing.covered = thing.under(hidden, _DIE)
        in_view = [thing for thing in self._things if not thing.covered]
        touched = [thing for thing in in_view if thing.under(changed, _DIE)]
        wanted = cv2.dilate(changed.view(np.uint8), np.ones((2 * _DIE + 1,) * 2, np.uint8))
        if not (touched or careful or len(reader.suspects((wanted > 0) & clear))):
            return seen
        # Each die helps to find its partner, so all are looked at together.
        dice = [thing for thing in in_view if isinstance(thing.looks[0], Die)]
        for thing in (*touched, *dice):
            cv2.circle(wanted, thing.cell, _AROUND, (1,), -1)
        seen, cells = reader.with_dice(seen, (wanted > 0) & clear, careful)
        unfound = list(in_view)
        pieces: list[Die | CubeSeen] = [*seen.dice, *seen.cubes]
        for found, cell in zip(pieces, cells, strict=True):
            same = next((thing for thing in unfound if _may_be(thing, found)), None)
            if same and not (same in touched and _turned_over(same.seen, found)):
                unfound.remove(same)
                same.looks = [*same.looks, found][-_LOOKS_IN_DOUBT * 2 :]
            elif not (new := _Thing([found], cell)).under(hidden, _DIE):
                self._things.append(new)
        for thing in unfound:
            if thing in touched:
                self._things.remove(thing)
            elif thing in dice:  # a look that finds nothing counts too, or it would never end
                thing.looks.append(thing.looks[-1])
        return seen
