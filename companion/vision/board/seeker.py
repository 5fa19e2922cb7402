"""Looking for a board that is lost, a step with each frame, so that no button is kept waiting."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2

from calibration.geometry import Array
from calibration.lattice import Lattice
from companion.vision.board.finder import search_steps
from companion.vision.motion import moving_cells

_SMALL = 160, 90
_STEPS_A_PICTURE = 8  # after so many, a search goes on in a newer picture, if that differs
_OTHER_PICTURE = 0.02  # the share of a picture that must differ
_REST = 1.0  # seconds after a search that has failed


@dataclass(frozen=True)
class Whereabouts:
    """Where the `board` is to be looked for first, and the `others` in view, which are let be."""

    board: Lattice | None = None
    others: tuple[Lattice, ...] = ()


def thumbnail(picture: Array) -> Array:
    return cv2.resize(picture[::4, ::4], _SMALL, interpolation=cv2.INTER_AREA)


def worth_searching(small: Array, searched: Array | None) -> bool:
    """Of the thumbnails of a picture, and of the last one that was searched."""
    return searched is None or bool(moving_cells(small, searched).mean() > _OTHER_PICTURE)


class Seeker:
    """`saw_change` says that the frame differs from the last."""

    def __init__(self) -> None:
        self.whereabouts = Whereabouts()
        self.reset()

    def reset(self) -> None:
        """The board is in view."""
        self.saw_change = False
        self._search: Iterator[Lattice | None] | None = None
        self._last: Array | None = None
        self._searched: Array | None = None
        self._steps, self._failed_at = 0, -math.inf

    @property
    def searching(self) -> bool:
        return self._search is not None

    def stop(self) -> None:
        """The same picture is not searched again."""
        self._search, self._steps = None, 0

    def begin_if_new(self, picture: Array, time: float, near: Lattice | None) -> None:
        rested = not self.searching and time - self._failed_at >= _REST
        if rested and worth_searching(thumbnail(picture), self._searched):
            self._begin(picture, near)

    def _begin(self, picture: Array, near: Lattice | None) -> None:
        """Play goes on meanwhile, so a search that was cut short resumes with its later views."""
        first, known = self._steps // _STEPS_A_PICTURE * 4, self.whereabouts
        self._search = search_steps(picture, near or known.board, first, known.others)
        self._searched = thumbnail(picture)

    def step(self, picture: Array, time: float, near: Lattice | None) -> Lattice | None:
        last, self._last = self._last, thumbnail(picture)
        self.saw_change = last is None or bool(moving_cells(self._last, last).any())
        may_move_on = self._steps >= _STEPS_A_PICTURE and not self.saw_change
        if may_move_on and worth_searching(self._last, self._searched):
            self._begin(picture, near)
        self.begin_if_new(picture, time, near)
        if self._search is None:
            return None
        self._steps += 1
        try:
            return next(self._search)
        except StopIteration:
            self.stop()
            self._failed_at = time
            return None
