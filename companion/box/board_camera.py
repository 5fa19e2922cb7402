"""From the camera's frames to inputs for the referee."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from calibration.geometry import Array
from calibration.profile import Profile
from companion.box.focusing import Focusing
from companion.box.listeners import Listener
from companion.errors import BoardError
from companion.referee import inputs
from companion.referee.match import facts
from companion.referee.match.state import IN_GAME, Phase
from companion.referee.reading import BAR_PLACE, NOTHING_SEEN, Die, Reading
from companion.referee.table import Table
from companion.rules.match import Standing
from companion.vision.dice.faces import Looks
from companion.vision.observation import Observation
from companion.vision.watcher import Need, Watcher
from hardware.cameras import HasLens
from hardware.feed import CameraFeed, Frame

_CAMERA_PATIENCE, _LOST_PATIENCE = 4.0, 8.0  # seconds without a frame, and without a board
_PICTURED = facts.Played, facts.Placed, facts.SetUpSeen, facts.Flagged, facts.Cocked
_THROWS_KEPT = 8  # sightings of two dice, since a turn may be recorded after the next throw
_AT_LEAST_EVERY = 0.25  # seconds: the referee is told even a sight that shows nothing new


@dataclass(frozen=True, eq=False)
class View:
    """The camera's newest picture, and the last observation."""

    picture: Array
    observation: Observation | None
    advice: str | None
    streaming: bool  # false when the picture is the last one of a camera that has stopped
    learned: bool  # from that observation, which showed the start position


def _need(table: Table) -> Need:
    if table.belief.second_look:
        return Need.SECOND_LOOK
    return Need.SET_UP if table.phase in (Phase.SET_UP, Phase.OPENING) else Need.CHANGES


class BoardCamera:
    """`tell` puts an input to the referee, and gives the table that results."""

    def __init__(
        self,
        feed: CameraFeed,
        profile: Profile | None,
        listeners: Sequence[Listener],
        tell: Callable[[inputs.Input, float], Table],
        now: float,
    ) -> None:
        self._feed, self._listeners, self._tell = feed, listeners, tell
        self.watcher = Watcher(profile)
        self._frame: Frame | None = None
        self._last_frame_at = self._board_seen_at = now
        self._told: inputs.Sight | None = None
        self._clearest: tuple[int, Array] | None = None  # since the last change, with its cover
        self._throws: deque[tuple[float, dict[Die, Looks]]] = deque(maxlen=_THROWS_KEPT)
        self._clear: Observation | None = None
        self._streaming, self._focus = True, Focusing(now)

    @property
    def view(self) -> View | None:
        watcher, frame = self.watcher, self._frame
        if frame is None:
            return None
        learned = watcher.observation is not None and watcher.observation is watcher.learned_from
        return View(frame.picture, watcher.observation, watcher.advice, self._streaming, learned)

    def learn_from(self, fact: facts.Fact, before: Table) -> None:
        """A verified turn's pictures teach the board's profile. No other turn's do."""
        verified = isinstance(fact, facts.Played) and fact.standing is Standing.LEGAL and fact
        if verified and verified.after and before.roll and (seating := before.movers_seating):
            thrown = [dice for at, dice in self._throws if verified.at is None or at <= verified.at]
            if thrown and before.position:
                self.watcher.learn_dice(thrown[-1], before.roll, before.position, verified.after)
            if self._clear:
                self.watcher.learn(self._clear, verified.after, seating)
            self._clear = None
            for _ in thrown:
                self._throws.popleft()

    def note_break(self, now: float, began: float) -> None:
        """Any time may have passed since the last frame."""
        self.watcher.lose_sight()
        self._tell(inputs.Sight(NOTHING_SEEN, now - began), now)

    def place_board(self, corners: Array) -> None:
        if self._frame is None:
            raise BoardError("the camera has sent no picture")
        self.watcher.place_board(self._frame.picture, corners)

    def refocus(self) -> None:
        if isinstance(self._feed, HasLens):
            self._feed.refocus()

    def _watch(self, need: Need, reads_dice: bool, now: float) -> Reading | None:
        """Of the newest frame, unless that has been seen."""
        frame, watcher, reading = self._feed.latest(), self.watcher, None
        watcher.reads_dice = reads_dice
        if frame is not None and frame is not self._frame:
            self._frame, self._last_frame_at = frame, now
            reading = watcher.watch(frame.picture, frame.taken, need)
            if self._focus.is_due(watcher, now):
                self.refocus()
        self._streaming = now - self._last_frame_at < _CAMERA_PATIENCE
        return reading

    def try_out(self, now: float) -> Reading | None:
        """As `poll`, but with the dice, and for nobody else's ears."""
        self._board_seen_at = now
        return self._watch(Need.SET_UP, True, now)

    def poll(self, table: Table, now: float, began: float) -> None:
        """`began` is when the match's own clock stood at zero."""
        watcher, seen = self.watcher, self.watcher.observation
        if table.phase in IN_GAME:
            self._focus.note_play()
        reading = self._watch(_need(table), table.real_dice is not None, now)
        frame, streaming = self._frame, self._streaming
        if frame and reading:
            read = watcher.observation is not seen or watcher.learning
            for listener in self._listeners:
                listener.frame(frame, frame.taken - began, watcher.saw_change, read)
        # Glare is for the players to put right, so it is named and not taken for a lost camera.
        dazzled = watcher.dazzled and table.phase is Phase.SET_UP
        if in_sight := dazzled or not watcher.lost:
            self._board_seen_at = now
        if frame and not streaming and table.camera_working:
            watcher.lose_sight()
            for listener in self._listeners:
                listener.camera_stopped(self._last_frame_at - began)
        working = streaming and now - self._board_seen_at < _LOST_PATIENCE
        if working != table.camera_working and (not working or in_sight):
            table = self._tell(inputs.CameraReport(working), now)
        unlearned = watcher.profile is None or watcher.lost or dazzled
        joining = table.real_dice and watcher.observation  # a game may be joined as it is
        refusable = table.phase is Phase.SET_UP and unlearned and not joining
        if refusable and watcher.advice:
            self._tell(inputs.Advice(watcher.advice), now)
        elif frame and reading and not (refusable and watcher.learning):
            self._keep_pictures(frame, reading, frame.taken - began)
            self._show_referee(table, inputs.Sight(reading, frame.taken - began, frame.lag), now)

    def _show_referee(self, table: Table, sight: inputs.Sight, now: float) -> None:
        told = self._told
        awaited = table.belief.second_look or table.phase is Phase.JUDGING or told is None
        if (
            awaited
            or not told
            or sight.reading != told.reading
            or abs(sight.taken - told.taken) >= _AT_LEAST_EVERY
        ):
            self._told = sight
            self._tell(sight, now)

    def _keep_pictures(self, frame: Frame, reading: Reading, taken: float) -> None:
        covered, seen = sum(place.covered for place in reading.places), self.watcher.observation
        changed = any(not (place.covered or place.unchanged) for place in reading.places)
        if covered <= BAR_PLACE and (changed or not self._clearest or covered <= self._clearest[0]):
            self._clearest = covered, frame.picture
        if seen and seen.clear:
            self._clear = seen
        dice = seen.dice_looks if seen else {}
        if len(dice) == 2 and not any(dice is kept for _, kept in self._throws):
            self._throws.append((taken, dice))

    def picture_for(self, fact: facts.Fact, before: Table) -> Array | None:
        """The picture behind a fact. A closed-out turn with button dice has none."""
        unjudged = isinstance(fact, facts.Played) and before.phase is Phase.ROLLED
        if (
            not (isinstance(fact, _PICTURED) and before.camera_working and self._clearest)
            or unjudged
        ):
            return None
        return (
            self._frame.picture
            if isinstance(fact, facts.Cocked) and self._frame
            else self._clearest[1]
        )
