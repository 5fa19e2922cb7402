"""From the camera's frames to inputs for the referee."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from calibration.geometry import Array
from calibration.profile import Profile
from companion.box.listeners import Listener
from companion.errors import BoardError
from companion.referee import inputs
from companion.referee.match import facts
from companion.referee.match.state import Phase
from companion.referee.match.terms import MatchStarted
from companion.referee.table import Table
from companion.rules.match import Standing
from companion.vision.observation import Observation
from companion.vision.watcher import Look, Need, Watcher
from hardware.feed import CameraFeed, Frame

_CAMERA_PATIENCE, _LOST_PATIENCE = 4.0, 8.0  # seconds without a frame, and without a board
# After these the board is no longer as the last turn's picture shows it.
_REARRANGED = facts.Undone, facts.Rewound, facts.BoardWanted, facts.NextGame, MatchStarted
_PICTURED = facts.Played, facts.Placed, facts.SetUpSeen, facts.Flagged, facts.Cocked


@dataclass(frozen=True, eq=False)
class View:
    """The camera's newest picture, and the last reading of a still one."""

    picture: Array
    observation: Observation | None
    advice: str | None
    streaming: bool  # false when the picture is the last one of a camera that has stopped


def _need(table: Table) -> Need:
    if table.wants_a_second_look:
        return Need.SECOND_LOOK
    if table.phase in (Phase.SET_UP, Phase.OPENING):
        return Need.SET_UP
    return Need.VERDICT if table.wants_a_look else Need.CHANGES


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
        self._judged: Look | None = None
        self._reference: Observation | None = None
        self._sighted_at: Table | None = None
        self._stirred, self._in_view_at = True, now
        self._streaming = True

    @property
    def view(self) -> View | None:
        watcher, frame = self.watcher, self._frame
        if frame is None:
            return None
        return View(frame.picture, watcher.observation, watcher.advice, self._streaming)

    def learn_from(self, fact: facts.Fact, before: Table) -> None:
        """A verified turn's picture teaches the board's profile. No other turn's does."""
        verified = isinstance(fact, facts.Played) and fact.standing is Standing.LEGAL and fact
        if verified and verified.after and (seating := before.movers_seating):
            # With real dice, the verdict may come a picture late.
            latest = self._judged.observation if self._judged else None
            pictures = list(filter(None, (latest, self._reference)))
            for seen in pictures:
                if before.roll and self.watcher.learn_dice(seen, before.roll):
                    break
            for seen in pictures:
                if self.watcher.learn(seen, verified.after, seating):
                    break

    def note_break(self) -> None:
        """Any time may have passed since the last frame."""
        self._in_view_at = -math.inf

    def place_board(self, corners: Array) -> None:
        if self._frame is None:
            raise BoardError("the camera has sent no picture")
        self.watcher.place_board(self._frame.picture, corners)

    def poll(self, table: Table, now: float, began: float) -> None:
        """`began` is when the match's own clock stood at zero."""
        frame, watcher = self._feed.latest(), self.watcher
        look, watcher.reads_dice = None, table.real_dice is not None
        if frame is not None and frame is not self._frame:
            self._frame, self._last_frame_at = frame, now
            look = watcher.watch(frame.picture, _need(table))
            self._stirred |= watcher.saw_change
            for listener in self._listeners if watcher.saw_change else ():
                listener.picture(frame.picture, frame.taken - began)
        if not watcher.lost:
            self._board_seen_at = now
        streaming = self._streaming = now - self._last_frame_at < _CAMERA_PATIENCE
        if self._frame and not streaming and table.camera_working:
            watcher.forget_motion()
            for listener in self._listeners:
                listener.picture(None, self._last_frame_at - began)
        working = streaming and now - self._board_seen_at < _LOST_PATIENCE
        if working != table.camera_working and (not working or not watcher.lost):
            table = self._tell(inputs.CameraReport(working), now)
        unlearned = watcher.profile is None or watcher.lost
        advice = watcher.advice if table.phase is Phase.SET_UP and unlearned else None
        if frame and look and table.real_dice:  # a game may be joined with no start position
            self._follow(table, look, frame.taken - began, now)
        elif advice:
            self._tell(inputs.Advice(advice), now)
        elif frame and look:
            self._show_referee(table, look, frame.taken - began, now)

    def _show_referee(self, table: Table, look: Look, taken: float, now: float) -> None:
        wanted = table.wants_a_look or _need(table) is Need.SET_UP
        waiting = table.phase is Phase.JUDGING
        if look.fresh or (wanted and (waiting or table is not self._sighted_at)):
            if wanted and not look.observation.cover.hand:
                self._judged = look
            reading = look.observation.compared_with(self._reference)
            after = self._tell(inputs.Sight(reading, taken), now)
            self._sighted_at = after if after.phase is table.phase else None

    def _follow(self, table: Table, look: Look, taken: float, now: float) -> None:
        """With real dice every still counts, and is compared with the one before it."""
        if look.observation.cover.hand:
            return
        again, hidden = not self._stirred, now - self._in_view_at
        if not again:
            self._reference = self._judged.observation if self._judged else None
        self._judged, self._stirred, self._in_view_at = look, False, now
        due = table.following and (table.following.look_at or math.inf) <= taken
        if look.fresh or due or table.phase is Phase.JUDGING or table is not self._sighted_at:
            reading = look.observation.compared_with(self._reference)
            sight = inputs.Sight(reading, taken, 0 if again else hidden, again)
            self._sighted_at = self._tell(sight, now)

    def picture_for(self, fact: facts.Fact, before: Table) -> Array | None:
        """The picture behind a fact. That of a turn is also the one to compare the next with."""
        judged = self._judged
        if before.real_dice:
            return judged.picture if judged and isinstance(fact, _PICTURED) else None
        if isinstance(fact, facts.TurnEnded):
            self._judged = None
        elif isinstance(fact, _REARRANGED):
            self._reference = self._judged = None
        elif isinstance(fact, facts.Played) and before.phase is Phase.ROLLED:
            return None  # a closed-out turn leaves the board as it was
        elif isinstance(fact, facts.Played | facts.Placed | facts.SetUpSeen):
            blind = fact in (facts.SetUpSeen(None), facts.Played(None, Standing.UNSEEN))
            self._reference = judged.observation if judged and not blind else None
            return judged.picture if judged else None
        return judged.picture if judged and isinstance(fact, facts.Flagged | facts.Cocked) else None
