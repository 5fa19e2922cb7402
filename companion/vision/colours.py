"""Which side each checker belongs to."""

from __future__ import annotations

import numpy as np

from calibration.geometry import Array
from companion.vision.network import sigmoid

_LUMINANCE = np.array([0.114, 0.587, 0.299])
# Two sides differ by at least this much in `features`; less is one side in uneven light.
LEAST_CONTRAST = 0.28


def features(colours: Array) -> Array:
    """Brightness and two opponent hues, on scales where shade moves a colour little."""
    blue, green, red = np.log(np.clip(colours, 0, 1.2) + 0.12).T
    return np.stack([(blue + green + red) / 3, (red - green) * 1.1, (green - blue) * 0.7], axis=-1)


def contrast(palette: Array) -> float:
    light, dark = features(palette)
    return float(np.linalg.norm(light - dark))


def _towards_light(colours: Array, palette: Array) -> Array:
    """From -1 at the dark side's colour to 1 at the light side's."""
    light, dark = features(palette)
    axis = light - dark
    return np.asarray((features(colours) - (light + dark) / 2) @ axis / (axis @ axis + 1e-9) * 2)


def _means(colours: Array, is_light: Array) -> Array:
    return np.array([colours[is_light].mean(axis=0), colours[~is_light].mean(axis=0)])


def guess_palette(colours: Array, lighter: Array) -> Array | None:
    """The light and dark colours among these checkers; None if all seem of one side."""
    if len(colours) < 2:
        return None
    points = np.c_[features(colours), np.tanh(lighter / 3) * 0.15]
    centred = points - points.mean(axis=0)
    along = centred @ np.linalg.svd(centred, full_matrices=False)[2][0]
    order = np.sort(along)
    below = np.arange(1, len(order))
    spread = np.cumsum(order)[:-1] ** 2 / (below * below[::-1])
    side = along > order[spread.argmax()]
    if side.all() or not side.any():
        return None
    palette = _means(colours, side)
    disagree = lighter[side].mean() * lighter[~side].mean() < 0
    if contrast(palette) < LEAST_CONTRAST * (0.5 if disagree else 1.5):
        return None
    return palette if palette[0] @ _LUMINANCE > palette[1] @ _LUMINANCE else palette[::-1]


def adapted_palette(colours: Array, palette: Array) -> Array:
    """The profile's colours as they look in this picture's light."""
    if not len(colours):
        return palette
    # Shading both colours alike keeps them apart even when only one side is left on the board.
    gains = np.exp(np.linspace(-1.1, 0.7, 19))
    seen = features(colours)
    misses = [
        np.linalg.norm(seen[:, None] - features(palette * gain), axis=-1).min(axis=1).mean()
        + 0.08 * abs(np.log(gain))
        for gain in gains
    ]
    palette = palette * gains[np.argmin(misses)]
    is_light = _towards_light(colours, palette) > 0
    if min(is_light.sum(), (~is_light).sum()) >= 3:
        return _means(colours, is_light)
    return np.asarray(palette)


def light_chances(colours: Array, lighter: Array, palette: Array | None, groups: Array) -> Array:
    """For each checker, the probability that it is light. A group is the checkers of a point."""
    if palette is None:
        odds = np.full(len(colours), np.clip(lighter.mean(), -3, 3)) if len(colours) else lighter
        return sigmoid(odds)
    towards = _towards_light(colours, palette)
    odds = 6 * np.clip(towards, -1.2, 1.2)
    # The network's own opinion counts where, on this board, it agrees with the colours.
    if len(odds) and np.mean((lighter > 0) == (towards > 0)) >= 0.8:
        odds = odds * 0.7 + np.clip(lighter, -4, 4) * 0.6
    together = (groups[:, None] == groups) & (groups >= 0) & ~np.eye(len(odds), dtype=bool)
    return sigmoid(odds + np.clip(together @ np.tanh(odds / 2) * 1.2, -2, 2))
