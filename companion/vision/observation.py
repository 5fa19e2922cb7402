"""One picture, decoded: its checkers, what covers it, and the reading for the referee."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from calibration.geometry import SURFACE, Array, transform
from calibration.lattice import Lattice
from calibration.profile import Ornament, Profile
from companion.referee.reading import BAR_PLACE, FULL_ROW, Colour, CubeSeen, Die, Place, Reading
from companion.rules.position import CHECKERS
from companion.vision.board import ornament
from companion.vision.board.search import FOUND
from companion.vision.checkers import colours, stacks
from companion.vision.checkers.change import Snapshot, unchanged_places
from companion.vision.checkers.cover import Cover, find_cover, hidden_places, place_map
from companion.vision.checkers.peaks import Peaks
from companion.vision.checkers.places import USUAL_CHECKER_SIZE, place_shares
from companion.vision.checkers.shadows import light_on
from companion.vision.dice.faces import Looks
from companion.vision.network import COVER, CUBE, DIE, Maps, peaks

_NEGLIGIBLE = 0.004
_SAME_CHECKER, _LEFT = 8, 30  # view pixels; and grey levels by which a bared spot differs
_MID_FIELD = slice(60, 108)  # rows of the maps: the middle third of the board
# The chance that a place holds nothing that left no peak: an empty point, and each checker more.
_NONE_MISSED, _NONE_MISSED_UNDER = 0.999, 0.998
# The odds that a missing checker is on a full row, and that it is off the board, against any place.
_ON_FULL_ROW, _OFF_THE_BOARD = 50, 40
# Under these the lattice may be misplaced, and every count with it: in a clear view, or any.
_GOOD_FIT, _GOOD_FIT_COVERED = 0.97, 0.7
# The most confidence in a colour of which there are too many, and then in anything else.
_ONE_IS_WRONG, _MAY_BE_WRONG = 0.7, 0.95


@dataclass(frozen=True, eq=False)
class Observation:
    """`light`, `colours` and `shares` (the probability of each place) are those of the `peaks`.

    `thrown` are where dice or the cube plainly lie in mid-field, clear of the rows of checkers.
    `suspects` are where the view may show a die or the cube, with strengths.
    """

    lattice: Lattice
    snapshot: Snapshot
    peaks: Peaks
    light: Array
    colours: Array
    shares: Array
    checker_size: float | None
    cover: Cover
    places: Array
    thrown: Array
    dice: tuple[Die, ...] = ()
    dice_looks: dict[Die, Looks] = field(default_factory=dict)
    cubes: tuple[CubeSeen, ...] = ()
    suspects: Array = field(default_factory=lambda: np.empty((0, 3)))
    rows: stacks.Rows | None = None

    @cached_property
    def clear(self) -> bool:
        return not self.cover.mask.any()

    @cached_property
    def solid(self) -> Array:
        """Which spots are, more likely than not, checkers in play. A sixteenth must be plain."""
        chances = self.peaks.presence * self.shares.sum(axis=1)
        for side in self.light > 0.5, self.light <= 0.5:
            surplus = np.argsort(-chances * side)[CHECKERS:]
            chances[surplus[side[surplus] & (chances[surplus] < 0.97)]] = 0
        return np.asarray(chances > 0.5)

    @property
    def mostly_hidden(self) -> bool:
        return self.lattice.fit < FOUND

    @cached_property
    def _row_lengths(self) -> Array:
        lowest = self.shares[self.solid & (self.peaks.layers == 0)].sum(axis=0)
        return np.asarray((lowest + 1.5) * (self.checker_size or USUAL_CHECKER_SIZE))

    def places_under(self, mask: Array) -> set[int]:
        return hidden_places(mask, self.places, self._row_lengths)

    @cached_property
    def reading(self) -> Reading:
        sides = np.array([self.light, 1 - self.light]) * self.peaks.presence
        hidden = self.places_under(self.cover.mask)
        chances = self.shares.T[:, None] * sides
        # Slivers of doubt would add up along a row; the referee allows for phantoms itself.
        chances[chances > 1 - _NEGLIGIBLE / 2] = 1
        notable = np.nonzero(chances > _NEGLIGIBLE)
        listed: list[tuple[list[float], list[float]]] = [([], []) for _ in chances]
        for place, side, chance in zip(*notable[:2], chances[notable].tolist(), strict=True):
            listed[place][side].append(chance)
        places = tuple(
            Place((tuple(light), tuple(dark)), covered=index in hidden)
            for index, (light, dark) in enumerate(listed)
        )
        return Reading(places, self.dice, self.cubes)

    def counts(self) -> Array:
        """For each place, the light and dark checkers, each taken at its likeliest."""
        counts = np.zeros((BAR_PLACE + 1, 2), int)
        solid = self.solid
        np.add.at(counts, (self.shares[solid].argmax(axis=1), (self.light[solid] < 0.5) * 1), 1)
        return counts

    def confidences(self) -> list[float]:
        """For each place, the probability that its count is right."""
        counts = self.counts()
        seen = [np.prod([max(p, 1 - p) for p in sum(at.chances, ())]) for at in self.reading.places]
        sure = np.array(seen) * _NONE_MISSED * _NONE_MISSED_UNDER ** counts.sum(axis=1)
        if (too_many := counts.sum(axis=0) > CHECKERS).any():
            sure *= np.where(counts[:, too_many].any(axis=1), _ONE_IS_WRONG, _MAY_BE_WRONG)
        sure *= _hide_none_of_the_missing(counts)
        sure[:BAR_PLACE][counts[:BAR_PLACE].all(axis=1)] *= _ONE_IS_WRONG  # no point holds both
        sure[[place.covered for place in self.reading.places]] = 0
        sure *= min(self.lattice.fit / (_GOOD_FIT if self.clear else _GOOD_FIT_COVERED), 1)
        return [float(chance) for chance in sure]

    @property
    def _plain_pieces(self) -> Array:
        return np.concatenate([self.peaks.tops[self.peaks.presence > 0.99], self.thrown])

    def compared_with(self, earlier: Observation | None, handled: Collection[int] = ()) -> Reading:
        """The reading, with what has changed since that picture.

        Full rows are compared closely if they look changed, or may have been `handled`.
        """
        if earlier is None:
            return self.reading
        pieces = np.concatenate([self._plain_pieces, earlier._plain_pieces])
        unchanged = unchanged_places(
            self.snapshot, earlier.snapshot, self.places, pieces, earlier.cover.mask
        )
        unchanged[self._not_plainly_left(earlier), 1] = False
        gained = self._gains(earlier, {*handled, *np.flatnonzero(~unchanged[:, 0]).tolist()})
        pairs = zip(self.reading.places, earlier.reading.places, unchanged.tolist(), strict=True)
        places = tuple(
            now
            if now.covered or was.covered
            else Place(now.chances, False, whole, rest, gained.get(n, ()))
            for n, (now, was, (whole, rest)) in enumerate(pairs)
        )
        return replace(self.reading, places=places)

    def _not_plainly_left(self, earlier: Observation) -> Array:
        """The places where a checker is no longer seen, though its spot still has its colour."""
        was, now = earlier.peaks.tops[earlier.solid], self.peaks.tops[self.solid]
        gone = ~(np.linalg.norm(was[:, None] - now, axis=-1) < _SAME_CHECKER).any(axis=1)
        x, y = (was[gone] // 2).astype(int).T
        change = np.abs(self.snapshot.small[y, x].astype(int) - earlier.snapshot.small[y, x])
        return np.asarray(
            earlier.shares[earlier.solid][gone][change.max(axis=1) < _LEFT].argmax(axis=1)
        )

    def _gains(self, earlier: Observation, places: set[int]) -> dict[int, tuple[float, ...]]:
        if self.rows is None or earlier.rows is None:
            return {}
        wanted = []
        for index in sorted(places - {BAR_PLACE}):
            pair = self.reading.places[index], earlier.reading.places[index]
            most = max(place.count(colour) for place in pair for colour in Colour)
            if most >= FULL_ROW and not any(place.covered for place in pair):
                wanted.append(index)
        return stacks.gains(self.rows, earlier.rows, wanted)


def _hide_none_of_the_missing(counts: Array) -> Array:
    """The chance of that for each place. A side in several quarters has borne no checker off."""
    spread = counts[:BAR_PLACE].reshape(4, 6, 2).any(axis=1).sum(axis=0) > 1
    missing = (CHECKERS - counts.sum(axis=0)).clip(0) * spread
    odds = np.where(counts >= FULL_ROW, _ON_FULL_ROW, 1)
    return np.asarray(((1 - odds / (odds.sum(axis=0) + _OFF_THE_BOARD)) ** missing).prod(axis=1))


def observe(
    view: Array,
    to_view: Array,
    maps: Maps,
    lattice: Lattice,
    profile: Profile | None,
    ornaments: Sequence[Ornament],
    busy: Array | None,
) -> Observation:
    """Decode the maps of a view, of which the `busy` cells are moving.

    Without a profile the colours are worked out from this view.
    """
    found, size = Peaks.of(maps), profile.checker_size if profile else None
    found = found.without(ornament.which_are(view, found.tops, ornaments, "checker"))
    seen = colours.Appearance.at(view, maps, found.tops)
    located = lattice.locate(transform(np.linalg.inv(to_view), found.feet))
    shares, measured = place_shares(located, found, seen.lighter > 0, size, lattice.length)
    found = found.by_custom(shares.argmax(axis=1), lattice.length)
    solid = found.presence * shares.sum(axis=1) > 0.5
    # Both sides can be on the bar, so there each checker is a group of its own.
    groups = np.where(shares[:, BAR_PLACE] < 0.5, shares.argmax(axis=1), -1 - np.arange(len(solid)))
    places = place_map(round((SURFACE[1, 0] - SURFACE[0, 0]) * 3 / (12 + lattice.bar)))
    cover = find_cover(maps.values[COVER], places)
    cover = cover if busy is None else replace(cover, mask=cover.mask | busy)
    snapshot = Snapshot(view, transform(to_view, lattice.halves))
    lighting = partial(light_on, snapshot, cover.mask)
    light = colours.light_chances(seen, solid, groups, profile, lighting)
    if ((light > 0.5) != (seen.lighter > 0))[solid].any():  # rows that meet part by colour
        shares, _ = place_shares(located, found, light > 0.5, size, lattice.length)
    thrown = peaks(np.maximum(*maps.values[[DIE, CUBE], _MID_FIELD]), 0.3)[:, :2]
    thrown[:, 1] += 2 * _MID_FIELD.start
    return Observation(
        lattice, snapshot, found, light, seen.colours, shares, measured, cover, places, thrown
    )
