"""What each checker looks like, and from that whether it is light or dark."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.geometry import Array
from calibration.profile import Profile
from companion.rules.position import CHECKERS
from companion.vision.checkers.shades import shifts_at
from companion.vision.checkers.shadows import Light
from companion.vision.checkers.sides import SUREST, Sides
from companion.vision.network import COLOUR, LIGHTER, Maps, sigmoid

_LUMINANCE = np.array([0.114, 0.587, 0.299])
# In `contrast`'s units: under the first, two colours are one; from the second, plainly two.
LEAST_CONTRAST, _PLAIN_CONTRAST = 0.1, 0.4
_PLAIN_LEANING = 2.5  # log odds: three times as near to one side's colour as to the other's
_SHARED = 0.5  # of a leaning counts in a split: a new light misleads many checkers at once
_SQUARE, _PATCH = 11, 17  # view pixels a side
_ACROSS, _DOWN = (np.indices((_PATCH, _PATCH)) - _PATCH // 2).reshape(2, -1)
_RADIUS = np.hypot(_ACROSS, _DOWN)
_SQUARE_MEAN = np.full(_SQUARE**2, 1 / _SQUARE**2 / 255, np.float32)
_MIDDLE, _RIM = _RADIUS <= 5.5, (_RADIUS > 5.5) & (_RADIUS <= 8.5)
_MEANS = np.array([mask / mask.sum() / 255 for mask in (_MIDDLE, _RIM)], np.float32)
_OPPONENT = np.array([[1 / 3, 0, -1], [1 / 3, -1, 1], [1 / 3, 1, 0]])
_SHADE_FREE = _OPPONENT * (1, 1.1, 0.7)
_SHADINGS = np.linspace(-1.1, 0.7, 19)  # logarithms of a gain
# The usual noise in each column of `Appearance.looks`.
_NOISE = np.array([0.05, 0.012, 0.012, 0.025, 0.012, 0.012, 0.02, 0.01, 0.01, 0.4, 0.02])


@dataclass(frozen=True)
class Appearance:
    """`colours` are B, G, R without sheen; `lighter` is the network's own log odds."""

    view: Array
    spots: Array
    colours: Array
    lighter: Array

    @classmethod
    def at(cls, view: Array, maps: Maps, spots: Array) -> Appearance:
        square = _SQUARE_MEAN @ _patches(view, spots, _SQUARE)
        return cls(view, spots, square + maps.at(COLOUR, spots), maps.at(LIGHTER, spots))

    def looks(self, gains: Array) -> Array:
        """All that may tell the sides apart, each in units of its usual noise, in even light."""
        pixels = _patches(self.view, self.spots, _PATCH) / gains[..., None]
        middle, rim = (_MEANS @ pixels).transpose(1, 0, 2)
        grain = np.sqrt((pixels[..., 1] - middle[:, 1:2] * 255) ** 2 @ _MEANS[0] / 255)
        lifted = _lifted(np.array([self.colours / gains, middle, rim]), 0.02)
        even, middle, rim = _opponent(np.sqrt(lifted * 2))
        rest = np.transpose([np.tanh(self.lighter / 4), grain])
        return np.asarray(np.concatenate([even, rim - middle, middle - even, rest], 1) / _NOISE)


def _patches(view: Array, spots: Array, side: int) -> Array:
    patches = [cv2.getRectSubPix(view, (side, side), (x, y)) for x, y in spots.tolist()]
    return np.array(patches, np.uint8).reshape(-1, side**2, 3).astype(np.float32)


def _lifted(colours: Array, floor: float) -> Array:
    return np.asarray(np.minimum(np.maximum(colours, 0), 1.2) + floor)


def _opponent(colours: Array) -> Array:
    """Brightness and two opposed hues."""
    return np.asarray(colours @ _OPPONENT)


def _shade_free(colours: Array) -> Array:
    """On scales where shade moves a colour little."""
    return np.asarray(np.log(_lifted(colours, 0.12)) @ _SHADE_FREE)


def contrast(palette: Array) -> float:
    light, dark = _shade_free(palette)
    return float(np.linalg.norm(light - dark))


def _leanings(colours: Array, palette: Array) -> Array:
    """The log odds of being light, by colour alone. Each may have a palette of its own."""
    light, dark = _shade_free(palette).swapaxes(0, -2)
    axis = light - dark
    apart = np.sqrt((axis**2).sum(axis=-1)) + 1e-6
    towards = ((_shade_free(colours) - (light + dark) / 2) * axis).sum(axis=-1) / apart**2 * 2
    return np.asarray(towards.clip(-1.2, 1.2) * 5 * np.minimum(apart / _PLAIN_CONTRAST, 1))


def _means(colours: Array, is_light: Array) -> Array:
    sides = np.array([is_light, ~is_light], float)
    return np.asarray(sides @ colours / sides.sum(axis=1, keepdims=True))


def _in_this_light(colours: Array, palette: Array) -> Array:
    # Shading both colours alike keeps them apart even when only one side is left on the board.
    shaded = palette[:, None] * np.exp(_SHADINGS)[:, None]
    gaps = _shade_free(shaded)[:, :, None] - _shade_free(colours)
    nearer = np.sqrt(np.minimum(*np.einsum("snci,snci->snc", gaps, gaps)))
    palette = shaded[:, np.argmin(nearer.mean(axis=1) + 0.08 * np.abs(_SHADINGS))]
    is_light = _leanings(colours, palette) > 0
    return _means(colours, is_light) if min(is_light.sum(), (~is_light).sum()) >= 3 else palette


def _plain_sides(leanings: Array, groups: Array) -> bool:
    """The learned colours give fifteen a side with no doubt, and no point holds both."""
    light = leanings > 0
    return bool(
        light.sum() == (~light).sum() == CHECKERS
        and np.abs(leanings).min() > _PLAIN_LEANING
        and set(groups[light].tolist()).isdisjoint(groups[~light].tolist())
    )


def light_chances(
    seen: Appearance,
    solid: Array,
    groups: Array,
    profile: Profile | None,
    light_on: Callable[[Array], Light],
) -> Array:
    """For each spot, the probability that it is light. Only the `solid` ones have a say.

    Without a profile, the colours are worked out from this picture.
    """
    palette = np.array([profile.light, profile.dark]) if profile else None
    shifts = shifts_at(profile.shades if profile else (), seen.spots)
    if not solid.any():
        return sigmoid(seen.lighter if palette is None else _leanings(seen.colours, palette))
    if palette is not None:
        odds = _leanings(seen.colours, palette + shifts)
        if _plain_sides(odds[solid], groups[solid]):
            return sigmoid(np.where(solid, np.sign(odds) * SUREST, odds))
    light, leanings = light_on(seen.spots), None
    colours, looks = seen.colours / light.gains[:, None], seen.looks(light.gains[:, None])
    if palette is not None:
        palette = _in_this_light(colours[solid], palette)
        leanings = _leanings(colours[solid], palette + shifts[solid]) * _SHARED
    sides = Sides(looks[solid], light.doubts[solid], seen.spots[solid], groups[solid], leanings)
    split = sides.log_odds()
    if palette is None:
        palette = _means(colours[solid], split > 0) if split.min() < 0 < split.max() else None
        if palette is None or (contrast(palette) < LEAST_CONTRAST and len(split) <= CHECKERS):
            return sigmoid(np.full(len(solid), np.clip(seen.lighter[solid].mean(), -3, 3)))
        if palette[0] @ _LUMINANCE < palette[1] @ _LUMINANCE:
            palette, split = palette[::-1], -split
    if solid.all():
        return sigmoid(split)
    odds = _leanings(colours, palette + shifts)
    odds[solid] = split
    return sigmoid(odds)
