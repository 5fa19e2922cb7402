"""Watching a live camera: the network runs only when the board has changed and is still again."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from calibration.geometry import Array
from calibration.lattice import Lattice
from calibration.profile import Profile
from calibration.tracking import facing_as_before
from companion.errors import BoardError
from companion.vision import motion
from companion.vision.calibrate import calibrate, why_no_board
from companion.vision.finder import search_steps
from companion.vision.lens import Lens
from companion.vision.observation import Observation
from companion.vision.reader import BoardReader, is_lost

_RESTLESS_FRAMES = 15  # a picture that never settles (flicker, a shaky mount) is read anyway


class Need(Enum):
    CHANGES = auto()
    SET_UP = auto()  # a start position also teaches the board anew
    VERDICT = auto()
    SECOND_LOOK = auto()


@dataclass(frozen=True, eq=False)
class Look:
    """`fresh` is false when the frame showed nothing new, and the last reading stands."""

    observation: Observation
    picture: Array
    fresh: bool


class Watcher:
    """`advice` says why there is no reading, where the players can do something about it."""

    def __init__(self, profile: Profile | None) -> None:
        self.profile = profile
        self.advice: str | None = None
        self.lost = profile is None
        self._reader: BoardReader | None = None
        self._search: Iterator[Lattice | None] | None = None
        self._previous: Array | None = None
        self._last_read: Array | None = None
        self._observation: Observation | None = None
        self._restless = 0
        self.saw_change = False
        self.reads_dice, self._lens = False, Lens()
        self._stirred = False

    @property
    def searching(self) -> bool:
        return self._search is not None

    def watch(self, picture: Array, need: Need) -> Look | None:
        """None while something moves, or the board is being looked for."""
        if self._reader is None and self.profile:
            self._reader = BoardReader.for_picture(picture, profile=self.profile)
        small = self._thumbnail(picture)
        previous, self._previous = self._previous, small
        self._restless = (
            self._restless + 1 if previous is None or motion.differs(previous, small) else 0
        )
        self.saw_change = bool(self._restless)
        # A die can be too small for the thumbnail, but the hand that throws it is not.
        self._stirred |= self.saw_change and self.reads_dice
        if self._restless and (need is Need.CHANGES or self._restless % _RESTLESS_FRAMES):
            return None
        changed = self._last_read is None or motion.differs(self._last_read, small)
        if changed or self._stirred:
            self.saw_change, self._stirred = True, False
            self._last_read, self._observation, self._search = small, None, None
        elif self._observation and need is not Need.SECOND_LOOK:
            return Look(self._observation, picture, fresh=False)
        elif not self._observation and not self._search:
            return None
        framing = self._framing()
        if not self._search:
            self._read(picture, need)
        if self._search and self._search_on(picture):
            self._read(picture, need, may_search=False)
        if self._observation is None:
            return None
        if self._framing() is not framing:
            self._last_read = self._previous = self._thumbnail(picture)
        return Look(self._observation, picture, fresh=True)

    @property
    def observation(self) -> Observation | None:
        return self._observation

    def place_board(self, picture: Array, corners: Array) -> None:
        """Follow the board from these corners. Raises BoardError if it is not there."""
        found = BoardReader.for_picture(picture, corners).lattice
        found = facing_as_before(found, self._reader.lattice) if self._reader else found
        self._reader, self._search = BoardReader(found, self.profile), None
        self._last_read = self._previous = self._observation = None
        self.lost = False

    def forget_motion(self) -> None:
        """After a gap in the frames, the next one counts as a change."""
        self._previous = None

    def _framing(self) -> Array | None:
        return None if self.lost or not self._reader else self._reader.view_corners

    def _thumbnail(self, picture: Array) -> Array:
        return motion.thumbnail(picture, self._framing())

    def _read(self, picture: Array, need: Need, may_search: bool = True) -> None:
        thorough = need in (Need.SET_UP, Need.SECOND_LOOK)
        seen = self._glance(picture, thorough) if self._reader else None
        if seen is None or is_lost(seen):
            self._observation = None
            self._search = search_steps(picture) if may_search else None
            if not self.lost:
                self.lost = True
                self._last_read = self._previous = self._thumbnail(picture)
            return
        self.lost, self.advice = False, None
        if need is Need.SET_UP and not seen.cover.hand:
            seen = self._learn(picture, seen)
        self._observation = seen

    def _learn(self, picture: Array, seen: Observation) -> Observation:
        try:
            self.profile = calibrate(picture, seen.lattice.corners)
        except BoardError as error:
            self.advice = str(error)
            return seen
        self._reader = BoardReader.for_picture(picture, profile=self.profile)
        return self._glance(picture, thorough=True)

    def _glance(self, picture: Array, thorough: bool) -> Observation:
        assert self._reader is not None
        self._reader.reads_dice, self._reader.lens = self.reads_dice, self._lens
        return self._reader.glance(picture, thorough)

    def _search_on(self, picture: Array) -> bool:
        """One step of the search for each frame, so that the buttons are never kept waiting."""
        assert self._search is not None
        try:
            found = next(self._search)
        except StopIteration:
            self._search, self.advice = None, why_no_board(picture)
            return False
        if found:
            self._search = None
            found = facing_as_before(found, self._reader.lattice) if self._reader else found
            self._reader = BoardReader(found, self.profile)
        return found is not None
