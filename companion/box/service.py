"""The loop that joins the devices, the referee and the journal."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

from calibration.geometry import Array
from calibration.profile import Profile
from companion.box.board_camera import BoardCamera
from companion.box.delay import store_delay, stored_delay
from companion.box.display import DisplayUpdater
from companion.box.first_start import LASTS, LIGHTS, FirstStart, Signal
from companion.box.kept_terms import KeptTerms
from companion.box.listeners import Listener
from companion.box.match_terms import match_start
from companion.box.rollers import Roller
from companion.errors import DirectiveError, DiskFullError
from companion.referee import inputs
from companion.referee.dialogue import events
from companion.referee.dialogue.gestures import Gestures
from companion.referee.following.plays import results_of
from companion.referee.machine import step
from companion.referee.match import facts
from companion.referee.match.state import Phase
from companion.referee.match.terms import MatchStarted
from companion.referee.table import Decision, Table
from companion.rules.match import Standing
from companion.screens.screen import Screen, describe
from companion.settings import Settings
from companion.storage.archive import PROFILE, Archive
from companion.storage.files import write_whole
from companion.vision.pictures import to_jpeg
from hardware.buttons import Buttons
from hardware.dice import commitment
from hardware.displays import Display
from hardware.feed import CameraFeed
from hardware.signals import Signals

DISK_FULL = Screen("DISK FULL", "Nothing is lost. Free some space, then press again", alarm=True)
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Devices:
    camera: CameraFeed
    buttons: Buttons
    display: Display
    signals: Signals | None = None


def _is_disputed(fact: facts.Fact) -> bool:
    if isinstance(fact, facts.Played):
        return fact.standing is not Standing.LEGAL and not fact.stacked
    return isinstance(fact, facts.Flagged | facts.Cocked)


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
        self._display = DisplayUpdater(devices.display, settings.display.saver_minutes * 60, now)
        self.terms = KeptTerms(archive, settings)
        self.link, self.delay = "", stored_delay(archive.folder)
        self.first_start: FirstStart | None = None
        self.amend_screen: Callable[[Screen], Screen] = lambda screen: screen
        self._roller, self._listeners = roller, listeners
        self.match = archive.journal.latest()
        self.table = Table.resumed(archive.resume())
        self.screen: Screen | None = None
        self.stopped = False
        self._seed = archive.journal.seed(self.match)
        self._began = now - self.table.time
        self._gestures, self._saved_profile = Gestures(), profile
        self.camera = BoardCamera(devices.camera, profile, listeners, self._tell_sight, now)
        self._disk_full = False
        archive.chores.catch_up(still_open=self.match if self.table.seed is None else None)
        self.tell(inputs.Restarted(), now)

    def match_time(self, now: float) -> float:
        return now - self._began

    def set_delay(self, seconds: int) -> None:
        try:
            store_delay(self._archive.folder, seconds)
        except OSError as error:
            raise DiskFullError(f"the delay was not changed: {error.strerror}") from error
        self.delay = seconds

    def try_out(self, signal: Signal | None, now: float) -> FirstStart:
        """Begins the first start, or keeps it going."""
        if not self.table.idle:
            raise DirectiveError("a match is under way: try the box when it has ended")
        trial = self.first_start = self.first_start or FirstStart(now)
        if signal == "buzzer" and trial.signal != signal and self._devices.signals:
            self._devices.signals.beep(3)
        trial.asked_at, trial.signal = now, signal
        self._display.wake(now)
        return trial

    def end_trial(self, now: float) -> None:
        if self.first_start:
            self.first_start, self._gestures = None, Gestures()
            self.camera.note_break(now, self._began)

    def _poll_trial(self, trial: FirstStart, now: float) -> None:
        for edge in self._devices.buttons.edges():
            if not edge.down:  # so that one which is stuck does not count
                trial.press(edge.button)
        if reading := self.camera.try_out(now):
            trial.see(reading, now)
        self._save_profile()
        self.settle(now)

    def poll(self, now: float) -> None:
        if (trial := self.first_start) and now - trial.asked_at < LASTS:
            self._poll_trial(trial, now)
            return
        self.end_trial(now)
        for edge in self._devices.buttons.edges():
            self._display.wake(now)
            if self._display.dark and edge.down:
                continue  # it only wakes the display, since the player cannot see what it would do
            for listener in self._listeners:
                listener.edge(edge._replace(at=edge.at - self._began))
            if gesture := self._gestures.edge(*edge):
                self.tell(gesture, edge.at)
        for stuck in self._gestures.stuck(now):
            self.tell(stuck, now)
        self.camera.poll(self.table, now, self._began)
        self._save_profile()
        self.tell(inputs.Tick(), now)
        if self._archive.warnings and not self._disk_full:
            self.tell(events.Noticed(self._archive.warnings.pop(0), "WARNING"), now)
        self.settle(now)

    def settle(self, now: float) -> None:
        """Do what follows from the events told so far, and show the table."""
        self._keep_a_match_going(now)
        self._show(now)
        if self.table.phase is Phase.ROLLED and self.table.position and self.table.roll:
            results_of(self.table.position, self.table.roll)  # worked out while the player thinks

    def _reveal_seed(self, now: float) -> None:
        due = self.table.phase is Phase.MATCH_OVER and self.table.seed is None
        if due and self.tell(facts.SeedRevealed(self._seed or ""), now):
            self._archive.wrap_up(self.match)

    def _keep_a_match_going(self, now: float) -> None:
        self._reveal_seed(now)
        table = self.table
        if table.phase is Phase.STARTING and table.booking:
            self.begin(table.booking, now)
        elif table.phase in (Phase.NO_MATCH, Phase.STARTING):
            self.begin(self.terms.start(table.request), now)

    def begin(self, start: MatchStarted, now: float) -> bool:
        """The table must be clear. False if it could not be journalled."""
        self.terms.note_names(*start.names)
        seed = None if start.real_dice else self._roller.new_seed()
        return self.tell(replace(start, commitment=commitment(seed) if seed else ""), now, seed)

    def clear_table(self, now: float) -> bool:
        """End any match under way, and reveal its seed. False if that could not be journalled."""
        if not self.tell(inputs.EndMatch(), now):
            return False
        self._reveal_seed(now)
        return self.table.phase is not Phase.MATCH_OVER or self.table.seed is not None

    def start_match(
        self, settings: Settings, now: float, draft: MatchStarted | None = None
    ) -> None:
        """End any match under way. The settings hold for the players' later matches too."""
        for listener in self._listeners:
            listener.settings_chosen(settings, now - self._began)
        request = inputs.SetUpMatch(draft or match_start(settings))
        if not (self.clear_table(now) and self.tell(request, now)):
            raise DiskFullError("the disk is full, so the new match was not started")
        self.terms.keep(settings)
        self._keep_a_match_going(now)

    def place_board(self, corners: Array, now: float) -> None:
        self.camera.place_board(corners)
        for listener in self._listeners:
            listener.corners_given(corners, now - self._began)

    def _tell_sight(self, event: inputs.Input, now: float) -> Table:
        self.tell(event, now)
        return self.table

    def _save_profile(self) -> None:
        profile = self.camera.watcher.profile
        if profile and profile is not self._saved_profile:
            self._saved_profile = profile
            with suppress(OSError):
                write_whole(self._archive.folder / PROFILE, profile.as_text())

    def tell(self, event: inputs.Input, now: float, new_seed: str | None = None) -> bool:
        """Put an event to the referee. False if it could not be journalled: it did not count."""
        before = self.table
        at = round(max(now - self._began, before.time), 3)
        dice: Callable[[int], int] = partial(self._roller.face, self._seed)
        table, decided = step(before, event, at, dice, self.terms.usual)
        to_store, seq = [fact for fact in decided if isinstance(fact, facts.Fact)], 0
        pressed = isinstance(event, inputs.Gesture | inputs.Tap)
        try:
            if to_store:
                self.match, seq = self._archive.append(
                    self.match, table.time, to_store, table, new_seed
                )
        except DiskFullError as error:
            # An open menu stays in view, unless it was the press that could not count.
            if not self._disk_full and (pressed or not before.dialogue.asking):
                _log.error("%s", error)
                self._disk_full = True
            if before.on_clock is not None:  # the time in which nothing could count is not charged
                self._began += at - before.time
            return False
        self.table = table
        if not decided:
            return True
        self._disk_full &= not (to_store or pressed)
        self._seed = new_seed if isinstance(event, MatchStarted) else self._seed
        for listener in self._listeners:
            listener.told(event, at)
        numbers = count(seq - len(to_store) + 1)
        for index, decision in enumerate(decided):
            if isinstance(decision, facts.Fact):
                self._keep_picture(decision, before, next(numbers))
            self._sound(decision)
            self.stopped |= isinstance(decision, events.ShutDown)
            for listener in self._listeners:
                listener.fact(decision, before)
            before = before.after(decision, at) if index + 1 < len(decided) else before
        return True

    def _keep_picture(self, fact: facts.Fact, before: Table, seq: int) -> None:
        self.camera.learn_from(fact, before)
        if (picture := self.camera.picture_for(fact, before)) is not None:
            self._archive.keep_picture(self.match, seq, to_jpeg(picture), _is_disputed(fact))

    def _sound(self, decision: Decision) -> None:
        alarm = isinstance(decision, events.Noticed) and bool(decision.title)
        if self._devices.signals and (alarm or isinstance(decision, facts.Flagged | facts.Cocked)):
            self._devices.signals.beep(1 if alarm else 3)

    def _show(self, now: float) -> None:
        screen = (
            DISK_FULL if self._disk_full else self.amend_screen(describe(self.table, self.link))
        )
        if self.stopped:
            screen = replace(
                screen,
                title="Stopped",
                text="The match is saved.\nSafe to unplug",
                dice=(),
                diagram=None,
                footer="",
            )
        trial = self.first_start
        self.screen = trial.screen if trial else screen
        self._display.show(self.screen, now)
        if signals := self._devices.signals:
            signals.light(LIGHTS.get(trial.signal) if trial else self.table.waiting_for)
