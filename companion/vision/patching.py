"""Running the network only where a view differs from an earlier one: a move touches little."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.geometry import Array
from companion.vision.network import Maps, run_network

_TILE, _CONTEXT, _STEP = 112, 24, 16  # view pixels; the network's grid repeats every _STEP
_MOST_TILES = 7  # more would take as long as the whole view
_LEAST_CHANGE = 7  # grey levels
_REACH = np.ones((7, 7), np.uint8)  # a change moves the peaks this near it


@dataclass(frozen=True, eq=False)
class Mapped:
    """The maps of a view, each part as it was when that part was last run."""

    view: Array
    maps: Maps

    @classmethod
    def whole(cls, view: Array) -> Mapped:
        return cls(view, run_network(view))

    def brought_up_to(self, view: Array) -> Mapped:
        tiles = _tiles(_changes(self.view, view))
        if tiles is None:
            return Mapped.whole(view)
        shown, values = self.view.copy(), self.maps.values.copy()
        for top, left, fresh in tiles:
            tile = view[top : top + _TILE, left : left + _TILE]
            cells = values[:, top // 2 : (top + _TILE) // 2, left // 2 : (left + _TILE) // 2]
            np.copyto(cells, run_network(tile).values, where=fresh)
            pixels = cv2.resize(fresh.view(np.uint8), None, fx=2, fy=2, interpolation=0)
            np.copyto(
                shown[top : top + _TILE, left : left + _TILE], tile, where=pixels[..., None] > 0
            )
        return Mapped(shown, Maps(values))


def _changes(one: Array, other: Array) -> Array:
    """In cells of the maps."""
    small = (
        cv2.resize(v, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for v in (one, other)
    )
    blue, green, red = cv2.split(cv2.absdiff(*(cv2.blur(view, (3, 3)) for view in small)))
    changed = cv2.max(cv2.max(blue, green), red) > _LEAST_CHANGE
    return np.asarray(cv2.dilate(changed.view(np.uint8), _REACH) > 0)


def _start(first: int, side: int) -> tuple[int, slice]:
    """The last tile whose middle takes in that cell; and its middle, out to the view's edge."""
    start = min(max((first * 2 - _CONTEXT) // _STEP * _STEP, 0), side * 2 - _TILE)
    inset, at_end = _CONTEXT // 2, start == side * 2 - _TILE
    return start, slice(inset if start else 0, None if at_end else -inset)


def _tiles(changed: Array) -> list[tuple[int, int, Array]] | None:
    """Each tile's top and left, and the cells that it is for; None if there would be too many."""
    tiles: list[tuple[int, int, Array]] = []
    while changed.any():
        if len(tiles) == _MOST_TILES:
            return None
        top, rows = _start(int(changed.any(axis=1).argmax()), changed.shape[0])
        band = changed[top // 2 : (top + _TILE) // 2]
        left, columns = _start(int(band[rows].any(axis=0).argmax()), changed.shape[1])
        cells = band[:, left // 2 : (left + _TILE) // 2]
        fresh = np.zeros_like(cells)
        fresh[rows, columns], cells[rows, columns] = cells[rows, columns], False
        tiles.append((top, left, fresh))
    return tiles
