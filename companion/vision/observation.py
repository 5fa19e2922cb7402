"""One picture, decoded: its checkers, what covers it, and the reading for the referee."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from calibration.geometry import SURFACE, Array, homography, transform
from calibration.lattice import Lattice
from companion.referee.reading import BAR_PLACE, Colour, Die, Place, Reading
from companion.rules.position import CHECKERS
from companion.vision import colours
from companion.vision.change import Snapshot, unchanged_places
from companion.vision.cover import Cover, find_cover, place_map
from companion.vision.network import CHECKER, COVER, DIE, Maps, peaks, sigmoid
from companion.vision.places import USUAL_CHECKER_SIZE, place_shares

_FAINTEST, _TRACE, _STEEPNESS = 0.04, 0.2, 5.5
_EVEN_ODDS = 0.36  # the peak height at which a checker is as likely as not
_NEAREST = 9  # view pixels: two peaks closer than this are one checker
_NEGLIGIBLE = 0.004


@dataclass(frozen=True, eq=False)
class Observation:
    """`spots` are in the picture's pixels; `shares` is each one's probability of each place."""

    lattice: Lattice
    snapshot: Snapshot
    spots: Array
    presence: Array
    light: Array
    colours: Array
    shares: Array
    checker_size: float | None
    cover: Cover
    places: Array
    dice: tuple[Die, ...] = ()

    @property
    def clear(self) -> bool:
        return not self.cover.mask.any()

    @cached_property
    def solid(self) -> Array:
        """Which spots are, more likely than not, checkers in play. A sixteenth must be plain."""
        chances = self.presence * self.shares.sum(axis=1)
        for side in self.light > 0.5, self.light <= 0.5:
            surplus = np.argsort(-chances * side)[CHECKERS:]
            chances[surplus[side[surplus] & (chances[surplus] < 0.97)]] = 0
        return np.asarray(chances > 0.5)

    @cached_property
    def reading(self) -> Reading:
        sides = np.array([self.light, 1 - self.light]) * self.presence
        rows = (self.counts().sum(axis=1) + 1.5) * (self.checker_size or USUAL_CHECKER_SIZE)
        hidden = self.cover.hidden_places(self.places, rows)
        chances = (self.shares.T[:, None] * sides).tolist()
        places = tuple(
            Place((_notable(light), _notable(dark)), covered=index in hidden)
            for index, (light, dark) in enumerate(chances)
        )
        return Reading(places, self.cover.hand, self.dice)

    def counts(self) -> Array:
        """For each place, the light and dark checkers, each taken at its likeliest."""
        counts = np.zeros((BAR_PLACE + 1, 2), int)
        solid = self.solid
        np.add.at(counts, (self.shares[solid].argmax(axis=1), (self.light[solid] < 0.5) * 1), 1)
        return counts

    def confidences(self) -> list[float]:
        """For each place, the probability that nothing seen or glimpsed there was misjudged."""
        return [
            0.0
            if place.covered
            else float(np.prod([max(p, 1 - p) for p in sum(place.chances, ())]))
            for place in self.reading.places
        ]

    def compared_with(self, earlier: Observation | None) -> Reading:
        """The reading, with what each place showed in the last turn's picture."""
        if earlier is None:
            return self.reading
        checkers = np.concatenate([o.snapshot.spots[o.presence > 0.99] for o in (self, earlier)])
        unchanged = unchanged_places(self.snapshot, earlier.snapshot, self.places, checkers)
        places = tuple(
            replace(
                now,
                earlier=(was.count(Colour.LIGHT), was.count(Colour.DARK)),
                unchanged=same and not (now.covered or was.covered),
                rest_unchanged=rest and not (now.covered or was.covered),
            )
            for now, was, (same, rest) in zip(
                self.reading.places, earlier.reading.places, unchanged.tolist(), strict=True
            )
        )
        return replace(self.reading, places=places)


def _notable(chances: list[float]) -> tuple[float, ...]:
    """Slivers of doubt would add up along a row; the referee allows for phantoms itself."""
    return tuple(1 if c > 1 - _NEGLIGIBLE / 2 else c for c in chances if c > _NEGLIGIBLE)


def _checker_peaks(maps: Maps) -> Array:
    found = peaks(maps.values[CHECKER], _FAINTEST)
    found[:, 2] *= 1 - sigmoid(maps.tallest_near(DIE, found))  # a die on a round base fools it
    found = found[np.argsort(-found[:, 2])[:150]]
    apart = np.linalg.norm(found[:, None, :2] - found[:, :2], axis=-1)
    # A faint peak beside a tall one is its shoulder.
    reach = np.where(found[:, 2] > 0.5, _NEAREST, _NEAREST * 1.4)
    return np.asarray(found[~np.triu(apart < reach, 1).any(axis=0)])


def _presence(heights: Array) -> Array:
    """The probability that a peak is a checker. Even a trace is a reason not to accuse."""
    heights = np.clip(heights, 0.01, 0.99)
    odds = heights / (1 - heights) * (1 - _EVEN_ODDS) / _EVEN_ODDS
    return np.asarray(np.maximum(sigmoid(_STEEPNESS * np.log(odds)), heights * _TRACE))


def observe(
    view: Array,
    to_view: Array,
    maps: Maps,
    lattice: Lattice,
    palette: Array | None = None,
    checker_size: float | None = None,
) -> Observation:
    """Decode the maps of a view. Without a palette the colours are worked out from this view."""
    found = _checker_peaks(maps)
    spots = transform(np.linalg.inv(to_view), found[:, :2])
    presence = _presence(found[:, 2])
    seen = colours.Appearance.at(view, maps, found[:, :2])
    shares, measured = place_shares(lattice, spots, presence, seen.lighter > 0, checker_size)
    solid = presence * shares.sum(axis=1) > 0.5
    # Both sides can be on the bar, so there each checker is a group of its own.
    groups = np.where(shares[:, BAR_PLACE] < 0.5, shares.argmax(axis=1), -1 - np.arange(len(spots)))
    light = colours.light_chances(seen, solid, groups, palette)
    if ((light > 0.5) != (seen.lighter > 0))[solid].any():  # rows that meet part by colour
        shares, _ = place_shares(lattice, spots, presence, light > 0.5, checker_size)
    left_half = transform(homography(lattice.corners, SURFACE), lattice.halves[0])
    places = place_map(round(float(left_half[[1, 2], 0].mean() - SURFACE[0, 0]) / 2))
    cover = find_cover(maps.values[COVER], places)
    return Observation(
        lattice,
        Snapshot(view, transform(to_view, lattice.halves), found[:, :2]),
        spots,
        presence,
        light,
        seen.colours,
        shares,
        measured,
        cover,
        places,
    )
