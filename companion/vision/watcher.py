"""Watching a camera. The networks run only where the board has changed and lies still again."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto

import numpy as np

from calibration.geometry import SURFACE, Array
from calibration.lattice import Lattice
from calibration.profile import Profile
from companion.errors import BoardError
from companion.referee.reading import Die, Lie, Reading, Seating
from companion.rules.position import OFF, Position, Roll, pips
from companion.vision.board.finder import FLAWLESS
from companion.vision.board.search import FOUND
from companion.vision.board.seeker import Seeker, Whereabouts
from companion.vision.board.tracking import facing_as_before
from companion.vision.calibrate import glare_on, is_dazzling, learning_steps, why_no_board
from companion.vision.dice.faces import KnownFaces, Looks
from companion.vision.dice.lens import Lens
from companion.vision.last_views import LastViews
from companion.vision.learning import Learner
from companion.vision.motion import Lull, Motion, Stir, is_blank
from companion.vision.network import load_networks
from companion.vision.observation import Observation
from companion.vision.reader import BoardReader, is_lost
from companion.vision.resting import Resting

# Seconds. What an arm has only passed over can wait to be read; and nobody leans over the whole
# board for long, so what seems to be such an arm is a camera that was knocked.
_PASSED_OVER, _HIDDEN_TOO_LONG = 0.25, 2.5
_STILL_FITS = 0.8  # of the fit with which a board was found
_FAR = 1.0  # in points' widths: a board that was followed so far may have slipped a column
_PAST_THE_RIM = 8  # cells


class Need(Enum):
    CHANGES = auto()
    SET_UP = auto()  # a start position also teaches the board anew
    SECOND_LOOK = auto()


class Watcher:
    """`advice` says why there is no reading, where the players can do something about it.

    `observation` is the last one made. `saw_change` says that the frame differs from the last.
    `learned_from` is that of the last start position to be learned.
    While it is `dazzled`, glare hides the board, or passes for a hand over it.
    """

    def __init__(self, profile: Profile | None) -> None:
        self.advice: str | None = None
        self.observation: Observation | None = None
        self.learned_from: Observation | None = None
        self.lost = profile is None
        self.saw_change = self.reads_dice = self.dazzled = False
        self._learner = Learner(profile) if profile else None
        self._lens = Lens(profile.focal if profile else None)
        self._known_faces = KnownFaces()
        self._reader: BoardReader | None = None
        self._seeker, self._found_fit = Seeker(), 1.0
        self._found_at = np.zeros((4, 2))
        self._motion: Motion | None = None
        self._lull = Lull()
        self._views, self._resting = LastViews(), Resting()
        self._framing: object = None
        self._read_at = self._stirred_at = self._in_view_at = -np.inf
        self._set_up_from: Observation | None = None
        self._learning: Iterator[BoardReader | None] | None = None

    @property
    def profile(self) -> Profile | None:
        """A new object whenever there is something new to save."""
        return self._learner.saved if self._learner else None

    @property
    def searching(self) -> bool:
        """While this holds, each frame takes the search a step nearer to its end."""
        return self._seeker.searching

    @property
    def learning(self) -> bool:
        """A start position is being learned, which may yet end in `advice`."""
        return self._learning is not None

    def watch(self, picture: Array, time: float, need: Need = Need.CHANGES) -> Reading:
        """The board as each part of it was last seen. The time is in seconds."""
        if self._reader is None and self.profile:
            self._reader = BoardReader.for_picture(picture, profile=self.profile)
            self._found_at = self._reader.lattice.corners
        hands = False, False
        if is_blank(picture):  # the board will be where it was when the picture comes back
            self.saw_change = self._motion is not None
            self._explain_no_board(picture)
            self.lose_sight()
        else:
            self.saw_change = False
            if self.lost or self.searching:
                self._seek(picture, time)
            if self._reader:
                hands = self._follow(self._reader, picture, time, need)
        return Reading(self._views.take(), *self._resting.seen, hands)

    def place_board(self, picture: Array, corners: Array) -> None:
        """Follow the board from these corners. Raises BoardError if it is not there."""
        self._take_up(BoardReader.for_picture(picture, corners).lattice)

    def expect(self, whereabouts: Whereabouts) -> None:
        """Every later search for the board goes by these."""
        self._seeker.whereabouts = whereabouts

    def lose_sight(self) -> None:
        """After a gap in the frames, anything may have happened to any place."""
        self._motion = None
        self._views.cover_all()
        self._resting.cover_all()

    def learn(self, seen: Observation, position: Position, seating: Seating) -> bool:
        """Learn from a verified position, unless `seen` does not show just that."""
        learner, reader = self._learner, self._reader
        if not (learner and reader and learner.learn(seen, position, seating, self._lens)):
            return False
        if reader.profile and reader.profile.ornaments != learner.profile.ornaments:
            self._resting.examine_again()  # what was followed as a die may be one of them
        reader.profile = learner.profile
        return True

    def learn_dice(
        self, dice: dict[Die, Looks], roll: Roll, before: Position, after: Position
    ) -> None:
        """Learn from a sighting of a verified turn's two dice."""
        if self._learner and self._reader and self._learner.learn_dice(dice, roll):
            self._reader.profile = self._learner.profile
        # A larger die may bear off too, so such a move does not confirm its roll.
        used = pips(before.mover) - pips(after.mover)
        confirmed = used == sum(roll.dice) and before.mover[OFF] == after.mover[OFF]
        if confirmed and all(die.certain and die.lie is Lie.FLAT for die in dice):
            self._known_faces.learn([*dice.values()], used)

    def _seek(self, picture: Array, time: float) -> None:
        found = self._seeker.step(picture, time, self._reader.lattice if self._reader else None)
        self.saw_change = self._seeker.saw_change
        if found:
            self._take_up(found)
        elif not self.searching:
            self._explain_no_board(picture)

    def _explain_no_board(self, picture: Array) -> None:
        self.advice, self.dazzled = why_no_board(picture), is_dazzling(picture)

    def _take_up(self, found: Lattice) -> None:
        found = facing_as_before(found, self._reader.lattice) if self._reader else found
        self._reader = BoardReader(found, self._learner.profile if self._learner else None)
        self.lost, self._learning = False, None
        self._found_fit, self._found_at = found.fit, found.corners
        self._seeker.stop()
        self.lose_sight()

    def _is_in_view(self, seen: Observation) -> bool:
        """After a knock, most of a lattice can still fit the wrong points."""
        far = seen.lattice.distance(self._found_at) > _FAR
        expected = FLAWLESS if far else self._found_fit * _STILL_FITS
        return seen.lattice.fit >= max(FOUND, expected - float(seen.cover.mask.mean()))

    def _follow(
        self, reader: BoardReader, picture: Array, time: float, need: Need
    ) -> tuple[bool, bool]:
        """Returns over which rows a hand reaches in."""
        reader.reads_dice, reader.lens = self.reads_dice, self._lens
        reader.known_faces = self._known_faces
        afresh = self._motion is None or self._framing != reader.framing
        if afresh or need is Need.SECOND_LOOK or self._learning:
            self._lull.end(time)
        if self._lull.goes_on(lambda: reader.sample_of(picture), time):
            return False, False
        view = reader.view_of(picture)
        if afresh or self._motion is None:
            self.lose_sight()
            self._motion, self._framing, self.saw_change = Motion(view), reader.framing, True
            self._read_at = -np.inf
            load_networks(self.reads_dice)  # this frame has nothing else to do
            return False, False
        stir = self._motion.follow(view)
        self.saw_change |= stir.settled or bool(stir.busy.any())
        if self.saw_change:
            self._lull.end(time)
        come_clear = self._views.stir(reader.inner(stir.busy)) | self._resting.stir(stir.busy)
        due = time - self._read_at > _PASSED_OVER or not stir.busy.any()
        unread = self._read_at == -np.inf or need is Need.SECOND_LOOK or self._resting.in_doubt
        if stir.settled or unread or (come_clear and due and self._read_at < self._stirred_at):
            self._read(reader, picture, view, stir, time, need)
        if stir.busy.any():
            self._stirred_at = time + 1e-6
        seen = self.observation
        may_learn = need is Need.SET_UP and not (self._learning or stir.busy.any())
        if may_learn and seen and seen is not self._set_up_from:
            self._set_up_from = seen
            if not any(place.covered for place in seen.reading.places):
                self._learning = learning_steps(reader, seen, picture)
        if self._learning:
            self._learn_start(stir)
        if seen and time - self._in_view_at > _HIDDEN_TOO_LONG and not self._is_in_view(seen):
            self._seeker.begin_if_new(picture, time, reader.lattice)
        return _reaching(reader.inner(stir.arms))

    def _read(
        self, reader: BoardReader, picture: Array, view: Array, stir: Stir, time: float, need: Need
    ) -> None:
        assert self._motion is not None
        reader.hurried = second_look = need is Need.SECOND_LOOK
        seen = reader.glance(picture, second_look, view, stir.busy)
        self._motion.note_read(stir)
        self._read_at, self.lost = time, is_lost(seen)
        if self.lost:
            self.observation = None
            self._views.cover_all()
            self._resting.cover_all()
            return
        if self._is_in_view(seen):
            self._in_view_at = time
            self._seeker.reset()
        if self._framing != reader.framing:  # the masks no longer fit, so it is read next time
            return
        if self.reads_dice:
            seen = self._resting.read(reader, seen, stir.changed, reader.hidden(stir.busy))
        self._views.read(seen, second_look)
        still_covered = not (stir.busy.any() or seen.clear)
        self.observation, self.advice = seen, glare_on(seen) if still_covered else None
        self.dazzled = self.advice is not None

    def _learn_start(self, stir: Stir) -> None:
        """A step with each frame, since all of it would hold up the buttons and the next frames."""
        assert self._learning is not None
        try:
            reader = next(self._learning)
        except BoardError as error:
            self._learning, self.advice = None, str(error)
            return
        if reader is None or reader.profile is None:
            return
        seen = reader.decoded(reader.profile, self.reads_dice)
        self._learning, self._reader, self._learner = None, reader, Learner(reader.profile, seen)
        self.learned_from = seen
        if self.observation is self._set_up_from and not stir.busy.any():
            self.observation = self._set_up_from = seen
            self._views.read(seen, closely=False)


def _reaching(arms: Array) -> tuple[bool, bool]:
    """A hand counts once it is past the rim, and on the side that its arm comes from."""
    (left, top), (right, bottom) = (SURFACE[[0, 2]] // 2).astype(int).tolist()
    if not arms[top + _PAST_THE_RIM : bottom - _PAST_THE_RIM, left:right].any():
        return False, False
    above, below = np.count_nonzero(arms[:top]), np.count_nonzero(arms[bottom:])
    over_top = above > below / 2 and arms[top + _PAST_THE_RIM].any()
    return bool(over_top), bool(below > above / 2 and arms[bottom - _PAST_THE_RIM].any())
