"""The loop that joins the devices, the referee and the journal."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from calibration.geometry import Array, BoardError
from calibration.profile import Profile
from companion.panel import Panel
from companion.records.archive import PROFILE, Archive
from companion.records.journal import JournalFull
from companion.referee import facts, inputs
from companion.referee.fold import apply
from companion.referee.gestures import Gestures
from companion.referee.machine import step
from companion.referee.table import Phase, Table
from companion.referee.verdict import candidates
from companion.rollers import Roller
from companion.rules.match import Standing
from companion.screens.screen import Screen, describe
from companion.settings import Settings
from companion.vision.observation import Observation
from companion.vision.pictures import to_jpeg
from companion.vision.watcher import Look, Need, Watcher
from hardware.buttons import Buttons, Edge
from hardware.dice import commitment
from hardware.displays import Display
from hardware.feed import Feed, Frame
from hardware.signals import Signals

_CAMERA_PATIENCE, _LOST_PATIENCE = 4.0, 8.0  # seconds
_DISK_FULL = Screen("DISK FULL", "Nothing is lost. Free some space, then press again", alarm=True)
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Devices:
    camera: Feed
    buttons: Buttons
    display: Display
    signals: Signals | None = None


@dataclass(frozen=True, eq=False)
class View:
    """The camera's newest picture, and the last reading of a still one."""

    picture: Array
    observation: Observation | None
    advice: str | None


class Listener:
    """Told of what happens, once it is in the journal. Times are the match's."""

    def fact(self, fact: facts.Fact, before: Table) -> None:
        pass

    def edge(self, edge: Edge) -> None:
        pass

    def picture(self, picture: Array | None, at: float) -> None:
        """A frame that differs from the one before; None when the camera has stopped."""


class Service:
    """Call `poll` with the monotonic time whenever something may have happened."""

    def __init__(
        self,
        devices: Devices,
        archive: Archive,
        settings: Settings,
        roller: Roller,
        now: float,
        profile: Profile | None = None,
        listeners: Sequence[Listener] = (),
    ) -> None:
        self._devices, self._archive, self.settings = devices, archive, settings
        self._panel = Panel(devices.display, settings.display.saver_minutes * 60, now)
        self.link = ""
        self.dress: Callable[[Screen], Screen] = lambda screen: screen
        self._roller, self._listeners = roller, listeners
        self.match = archive.journal.latest()
        self.table = archive.journal.table(self.match)
        self.screen: Screen | None = None
        self.stopped = False
        self._seed = archive.journal.seed(self.match)
        self._began = now - self.table.time
        self._gestures, self._watcher = Gestures(), Watcher(profile)
        self._saved_profile = profile
        self._frame: Frame | None = None
        self._last_frame_at = self._board_seen_at = now
        self._judged: Look | None = None
        self._reference: Observation | None = None
        self._sighted_at: Table | None = None
        self._disk_full = False
        if self.table.phase is Phase.MATCH_OVER and self.table.seed is not None:
            archive.wrap_up(self.match)  # the power may have gone before that was done
        self.tell(inputs.Restarted(), now)

    @property
    def searching(self) -> bool:
        """Whether the whole picture is being searched for the board."""
        return self._watcher.searching

    def poll(self, now: float) -> None:
        for edge in self._devices.buttons.edges():
            self._panel.wake(now)
            if self._panel.dark and edge.down:
                continue  # it only wakes the display, since the player cannot see what it would do
            for listener in self._listeners:
                listener.edge(edge._replace(at=edge.at - self._began))
            if gesture := self._gestures.edge(*edge):
                self.tell(gesture, edge.at)
        for stuck in self._gestures.stuck(now):
            self.tell(stuck, now)
        self._look(now)
        self.tell(inputs.Tick(), now)
        if self._archive.warnings and not self._disk_full:
            self.tell(inputs.Advice(self._archive.warnings.pop(0), lasting=False), now)
        self.settle(now)

    def settle(self, now: float) -> None:
        """Do what follows from the events told so far, and show the table."""
        self._keep_a_match_going(now)
        self._show(now)
        if self.table.phase is Phase.ROLLED and self.table.position and self.table.roll:
            candidates(self.table.position, self.table.roll)  # worked out while the player thinks

    def _reveal_seed(self, now: float) -> None:
        due = self.table.phase is Phase.MATCH_OVER and self.table.seed is None
        if due and self.tell(facts.SeedRevealed(self._seed or ""), now):
            self._archive.wrap_up(self.match)

    def _keep_a_match_going(self, now: float) -> None:
        self._reveal_seed(now)
        table = self.table
        if table.phase is Phase.STARTING and table.booking:
            self._begin(table.booking, now)
        elif table.phase in (Phase.NO_MATCH, Phase.STARTING):
            first = table.phase is Phase.NO_MATCH
            self._start(self.settings.match.usual_length if first else table.requested_length, now)

    def _start(self, length: int, now: float) -> None:
        self._begin(self.settings.match_start(length, ""), now)

    def _begin(self, start: facts.MatchStarted, now: float) -> None:
        seed = None if start.real_dice else self._roller.new_seed()
        self.tell(replace(start, commitment=commitment(seed) if seed else ""), now, seed)

    def clear_table(self, now: float) -> bool:
        """End any match under way, and reveal its seed. False if that could not be journalled."""
        if not self.tell(inputs.EndMatch(), now):
            return False
        self._reveal_seed(now)
        return self.table.phase is not Phase.MATCH_OVER or self.table.seed is not None

    def start_match(self, settings: Settings, now: float) -> None:
        """End any match under way. The settings hold for later matches too, until a restart."""
        if self.clear_table(now):
            self.settings = settings
            self._start(settings.match.usual_length, now)

    @property
    def view(self) -> View | None:
        watcher = self._watcher
        frame = self._frame
        return View(frame.picture, watcher.observation, watcher.advice) if frame else None

    def place_board(self, corners: Array) -> None:
        if self._frame is None:
            raise BoardError("the camera has sent no picture")
        self._watcher.place_board(self._frame.picture, corners)

    def _need(self) -> Need:
        table = self.table
        if table.phase in (Phase.SET_UP, Phase.OPENING):
            return Need.SET_UP
        if table.phase is Phase.JUDGING and table.wants_a_look:
            return Need.SECOND_LOOK if 0 < table.attention.looks <= 3 else Need.VERDICT
        return Need.VERDICT if table.wants_a_look else Need.CHANGES

    def _look(self, now: float) -> None:
        frame, watcher = self._devices.camera.latest(), self._watcher
        look, watcher.reads_dice = None, self.table.real_dice is not None
        if frame is not None and frame is not self._frame:
            self._frame, self._last_frame_at = frame, now
            look = watcher.watch(frame.picture, self._need())
            for listener in self._listeners if watcher.saw_change else ():
                listener.picture(frame.picture, frame.taken - self._began)
        if not watcher.lost:
            self._board_seen_at = now
        streaming = now - self._last_frame_at < _CAMERA_PATIENCE
        if self._frame and not streaming and self.table.camera_working:
            watcher.forget_motion()
            for listener in self._listeners:
                listener.picture(None, self._last_frame_at - self._began)
        working = streaming and now - self._board_seen_at < _LOST_PATIENCE
        if working != self.table.camera_working and (not working or not watcher.lost):
            self.tell(inputs.CameraReport(working), now)
        unlearned = watcher.profile is None or watcher.lost
        if self.table.phase is Phase.SET_UP and watcher.advice and unlearned:
            self.tell(inputs.Advice(watcher.advice), now)
        elif frame and look:
            self._consider(look, frame.taken, now)
        if watcher.profile and watcher.profile is not self._saved_profile:
            self._saved_profile = watcher.profile
            with suppress(OSError):
                watcher.profile.save(self._archive.folder / PROFILE)

    def _consider(self, look: Look, taken: float, now: float) -> None:
        wanted = (
            self.table.wants_a_look or self._need() is Need.SET_UP or bool(self.table.real_dice)
        )
        waiting = self.table.phase is Phase.JUDGING or self.table.attention.lone_die_since
        news = waiting or self.table is not self._sighted_at
        if look.fresh or (wanted and news):
            if wanted and not look.observation.cover.hand:
                self._judged = look
            reading, phase = look.observation.compared_with(self._reference), self.table.phase
            if self.tell(inputs.Sight(reading, taken - self._began), now):
                self._sighted_at = self.table if self.table.phase is phase else None

    def tell(self, event: inputs.Input, now: float, new_seed: str | None = None) -> bool:
        """Put an event to the referee. False if it could not be journalled: it did not count."""
        before = self.table
        at = round(max(now - self._began, before.time), 3)
        dice: Callable[[int], int] = partial(self._roller.face, self._seed)
        table, decided = step(before, event, at, dice)
        if not decided:
            self.table = table
            return True
        try:
            self.match, seq = self._archive.append(self.match, table.time, decided, table, new_seed)
        except JournalFull as error:
            if not self._disk_full:
                _log.error("%s", error)
            self._disk_full = True
            self._began += at - before.time  # the time in which nothing could count is not charged
            return False
        self.table, self._disk_full = table, False
        self._seed = new_seed if isinstance(event, facts.MatchStarted) else self._seed
        for index, fact in enumerate(decided):
            self._after(fact, before, seq - len(decided) + 1 + index)
            for listener in self._listeners:
                listener.fact(fact, before)
            before = apply(before, fact, at) if index + 1 < len(decided) else before
        return True

    def _after(self, fact: facts.Fact, before: Table, seq: int) -> None:
        """Keep the fact's picture, note it as the one to compare the next with, and sound."""
        judged = self._judged
        match fact:
            case facts.Played() if before.phase is Phase.ROLLED:
                pass  # a closed-out turn leaves the board as it was
            case facts.Played() | facts.Placed() | facts.SetUpSeen():
                blind = fact in (facts.SetUpSeen(None), facts.Played(None, Standing.UNSEEN))
                self._reference = judged.observation if judged and not blind else None
                if judged:
                    disputed = (
                        isinstance(fact, facts.Played)
                        and fact.standing is not Standing.LEGAL
                        and not fact.stacked
                    )
                    self._archive.keep_picture(self.match, seq, to_jpeg(judged.picture), disputed)
            case facts.Flagged() | facts.Cocked() if judged:
                self._archive.keep_picture(self.match, seq, to_jpeg(judged.picture), disputed=True)
            case facts.TurnEnded():
                self._judged = None
            case (
                facts.Undone()
                | facts.Rewound()
                | facts.BoardWanted()
                | facts.NextGame()
                | facts.MatchStarted()
            ):
                self._reference = self._judged = None
            case facts.ShutDown():
                self.stopped = True
        alarm = isinstance(fact, facts.Noticed) and bool(fact.title)
        if self._devices.signals and (alarm or isinstance(fact, facts.Flagged | facts.Cocked)):
            self._devices.signals.beep(1 if alarm else 3)

    def _show(self, now: float) -> None:
        screen = _DISK_FULL if self._disk_full else self.dress(describe(self.table, self.link))
        if self.stopped:
            screen = replace(
                screen, title="Stopped", text="The match is saved", dice=(), diagram=None, footer=""
            )
        self.screen = screen
        self._panel.show(screen, now)
        if self._devices.signals:
            self._devices.signals.light(self.table.waiting_for)
