"""The frames of a scene, each drawn anew only where it differs from the last."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from calibration.geometry import Array
from companion.simulation.checkers import Checker
from companion.simulation.scene import Arm, Region, Scene, Thing


def _touch(one: Region, other: Region) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def _joined(regions: Iterable[Region]) -> list[Region]:
    """Those that overlap become one."""
    apart: list[Region] = []
    for region in regions:
        while other := next((other for other in apart if _touch(region, other)), None):
            apart.remove(other)
            left, top, right, bottom = zip(region, other, strict=True)
            region = min(left), min(top), max(right), max(bottom)
        apart.append(region)
    return apart


class Canvas:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        width, height = scene.camera.size
        self._whole: Region = 0, 0, width, height
        self._table, self._frame = (np.zeros((height, width, 3), np.uint8) for _ in range(2))
        self.forget()

    def forget(self) -> None:
        """The board has moved, or the light has changed."""
        self._lying: dict[Checker | Thing, Region] = {}
        self._arms: dict[Arm, Region] = {}
        self._stale = [self._whole]

    def frame(self, lying: Sequence[Checker | Thing], arms: Sequence[Arm]) -> Array:
        """A picture that was given is never changed. If nothing differs, it is given again."""
        scene, were, reached = self._scene, self._lying, self._arms
        self._lying = {item: were.get(item) or scene.region_of(item) for item in lying}
        self._arms = {arm: reached.get(arm) or scene.region_of(arm) for arm in arms}
        moved = self._stale + [region for _, region in were.items() ^ self._lying.items()]
        swept = [region for _, region in reached.items() ^ self._arms.items()]
        self._stale = []
        for region in self._in_view(moved):
            near = [item for item, at in self._lying.items() if _touch(at, self._round(region))]
            checkers = [item for item in near if isinstance(item, Checker)]
            things = [item for item in near if isinstance(item, Thing)]
            part = scene.window(self._round(region)).unlit(checkers, things)
            self._paste(part, region, self._table)
        if regions := self._in_view(moved + swept):
            self._frame = self._frame.copy()
        for region in regions:
            left, top, right, bottom = padded = self._round(region)
            window, part = scene.window(padded), self._table[top:bottom, left:right]
            for arm, at in self._arms.items():
                part = window.with_arm(part, arm) if _touch(at, padded) else part
            self._paste(window.lit(part), region, self._frame)
        return self._frame

    def _in_view(self, regions: list[Region]) -> list[Region]:
        return _joined(self._round(r, 0) for r in sorted(regions) if _touch(r, self._whole))

    def _round(self, region: Region, margin: int | None = None) -> Region:
        """Within the picture, and by default with the margin that blurring needs."""
        margin = self._scene.softness if margin is None else margin
        (left, top, right, bottom), (width, height) = region, self._whole[2:]
        return (
            max(left - margin, 0),
            max(top - margin, 0),
            min(right + margin, width),
            min(bottom + margin, height),
        )

    def _paste(self, part: Array, region: Region, picture: Array) -> None:
        (left, top, right, bottom), (x, y) = region, self._round(region)[:2]
        picture[top:bottom, left:right] = part[top - y : bottom - y, left - x : right - x]
