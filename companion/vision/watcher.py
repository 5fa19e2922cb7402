"""Watching a live camera: the network runs only when the board has changed and is still again."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from calibration.geometry import Array
from calibration.lattice import Lattice
from calibration.profile import Profile
from calibration.search import FOUND
from calibration.tracking import facing_as_before
from companion.errors import BoardError
from companion.referee.reading import Seating
from companion.rules.position import Position, Roll
from companion.vision.calibrate import could_be_start, profile_from, why_no_board
from companion.vision.finder import search_steps
from companion.vision.learning import Learner
from companion.vision.lens import Lens
from companion.vision.motion import Thumbnail
from companion.vision.observation import Observation
from companion.vision.reader import BoardReader, is_lost

_RESTLESS_FRAMES = 15  # a picture that never settles (flicker, a shaky mount) is read anyway
_HIDDEN_FRAMES = 25  # nobody leans over a board so long without moving: the camera was knocked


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
        self.advice: str | None = None
        self.lost = profile is None
        self.saw_change = self.reads_dice = False
        self._learner = Learner(profile) if profile else None
        self._lens = Lens(profile.focal if profile else None)
        self._reader: BoardReader | None = None
        self._search: Iterator[Lattice | None] | None = None
        self._previous: Thumbnail | None = None
        self._last_read: Thumbnail | None = None
        self._observation: Observation | None = None
        self._restless = self._hidden = self._steps_searched = 0
        self._stirred = False

    @property
    def profile(self) -> Profile | None:
        """A new object whenever there is something new to save."""
        return self._learner.saved if self._learner else None

    @property
    def searching(self) -> bool:
        """While this holds, each frame takes the search a step nearer to its end."""
        return self._search is not None

    @property
    def observation(self) -> Observation | None:
        return self._observation

    def watch(self, picture: Array, need: Need) -> Look | None:
        """None while something moves, the picture is blank, or the board is being looked for."""
        if self._reader is None and self.profile:
            self._reader = BoardReader.for_picture(picture, profile=self.profile)
        small = self._thumbnail(picture)
        moving, moving_beside = small.changes(self._previous)
        self._previous, self.saw_change = small, moving
        self._restless = self._restless + 1 if moving else 0
        # A die can be too small for the thumbnail, but the hand that throws it is not.
        self._stirred |= moving and self.reads_dice
        if self._restless and (need is Need.CHANGES or self._restless % _RESTLESS_FRAMES):
            self._search = None  # its picture is out of date
            self._stirred |= self._observation is None
            return None
        changed, changed_beside = small.changes(self._last_read)
        # A restless hand beside the board neither holds up a reading nor causes one.
        if changed or self._stirred or (changed_beside and not moving_beside):
            self.saw_change, self._stirred, self._hidden = True, False, 0
            self._last_read, self._observation, self._search = small, None, None
        elif self._observation and not self._seems_knocked(picture, self._observation):
            if need is not Need.SECOND_LOOK:
                return Look(self._observation, picture, fresh=False)
        elif not self._search:
            return None
        if small.blank:  # the board will be where it was when the picture comes back
            self.advice = why_no_board(picture)
            return None
        return self._look(picture, need)

    def place_board(self, picture: Array, corners: Array) -> None:
        """Follow the board from these corners. Raises BoardError if it is not there."""
        self._follow(BoardReader.for_picture(picture, corners).lattice)
        self._last_read = self._previous = self._observation = None
        self.lost = False

    def forget_motion(self) -> None:
        """After a gap in the frames, the next one counts as a change."""
        self._previous = None

    def learn_dice(self, seen: Observation, roll: Roll) -> bool:
        """Learn from a verified turn's roll, unless `seen` does not show just that."""
        learner, reader = self._learner, self._reader
        if not (learner and reader and learner.learn_dice(seen, roll)):
            return False
        reader.profile = learner.profile
        return True

    def learn(self, seen: Observation, position: Position, seating: Seating) -> bool:
        """Learn from a verified position, unless `seen` does not show just that."""
        learner, reader = self._learner, self._reader
        if not (learner and reader and learner.learn(seen, position, seating, self._lens)):
            return False
        reader.profile = learner.profile
        return True

    def _framing(self) -> Array | None:
        return None if self.lost or not self._reader else self._reader.view_corners

    def _thumbnail(self, picture: Array) -> Thumbnail:
        corners = self._framing()
        if corners is not None and self._reader:
            corners = self._reader.lattice.barrel.bent(corners)
        return Thumbnail.of(picture, corners, self.reads_dice)

    def _seems_knocked(self, picture: Array, seen: Observation) -> bool:
        """Starts a search, once, if what passed for an arm over the board never moves."""
        self._hidden += seen.lattice.fit < FOUND
        if self._hidden == _HIDDEN_FRAMES:
            self._hidden += 1
            self._observation, self._search = None, search_steps(picture)
        return self._search is not None

    def _look(self, picture: Array, need: Need) -> Look | None:
        framing = self._framing()
        if not self._search:
            self._read(picture, need)
            if self._observation is None:
                # Play goes on meanwhile, so a search that was cut short resumes with later views.
                near = self._reader.lattice if self._reader else None
                self._search = search_steps(picture, near, self._steps_searched // 8 * 4)
        elif self._search_on(picture):
            self._read(picture, need)
        if self._framing() is not framing:
            self._last_read = self._previous = self._thumbnail(picture)
        return Look(self._observation, picture, fresh=True) if self._observation else None

    def _read(self, picture: Array, need: Need) -> None:
        self._observation, self.lost = None, True
        if reader := self._reader:
            reader.reads_dice, reader.lens = self.reads_dice, self._lens
            reader.hurried = need is Need.SECOND_LOOK
            seen = reader.glance(picture, thorough=need is Need.SECOND_LOOK)
            if not is_lost(seen):
                self.lost, self.advice, self._steps_searched = False, None, 0
                setting_up = need is Need.SET_UP and not seen.cover.hand
                self._observation = self._set_up(reader, picture, seen) if setting_up else seen

    def _set_up(self, reader: BoardReader, picture: Array, seen: Observation) -> Observation:
        if could_be_start(seen):
            seen = reader.glance(picture, thorough=True)
        try:
            profile = profile_from(reader, picture)
        except BoardError as error:
            self.advice = str(error)
            return seen
        reader.profile = profile
        seen = reader.decoded(profile, self.reads_dice)
        self._learner = Learner(profile, seen)
        return seen

    def _follow(self, found: Lattice) -> None:
        found = facing_as_before(found, self._reader.lattice) if self._reader else found
        self._reader = BoardReader(found, self._learner.profile if self._learner else None)
        self._search = None

    def _search_on(self, picture: Array) -> bool:
        """One step of the search for each frame, so that the buttons are never kept waiting."""
        assert self._search is not None
        self._steps_searched += 1
        try:
            found = next(self._search)
        except StopIteration:
            self._search, self.advice, self._steps_searched = None, why_no_board(picture), 0
            self.lost = True
            return False
        if found:
            self._follow(found)
        return found is not None
