"""The last minute at the table, held in memory until someone says that the box was wrong."""

from __future__ import annotations

import json
import logging
import re
import shutil
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import dropwhile
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import cv2

from calibration.geometry import Array
from calibration.profile import Profile
from companion.box.recorders import Scribe, header_line
from companion.box.recording import SCRIPT
from companion.box.service import Service
from companion.errors import BUG, CompanionError, DiskFullError
from companion.referee.dialogue import events
from companion.referee.match import facts
from companion.referee.match.state import Phase
from companion.referee.table import Decision, Table
from companion.settings import Settings
from companion.storage.archive import JOURNAL, PROFILE, Archive
from companion.storage.files import replacing
from companion.storage.journal import Journal
from companion.vision.differences import halved
from hardware.feed import Frame

REPORTS_KEPT, MOST_BYTES = 10, 120_000_000
# Seconds. A report begins with a turn where it can, since the referee then knows how things stood.
_AT_LEAST, _AT_MOST, _STRETCH = 60, 180, 20
_LARGE = 1_500_000  # pixels: such a frame is kept at half size, unless the networks have read it
_QUALITY, _QUALITY_HALVED = 88, 75
_MOST_WAITING = 4  # frames: a machine that falls behind keeps fewer
_LEAVE_FREE = 50_000_000
_NAME = re.compile(r"report-(\d+)\.zip")
_log = logging.getLogger(__name__)


def reports_in(folder: Path) -> list[Path]:
    """Of that data folder, the oldest first."""
    found = ((_NAME.fullmatch(path.name), path) for path in folder.glob("reports/*.zip"))
    return [path for _, path in sorted((int(name[1]), path) for name, path in found if name)]


@dataclass(eq=False)
class _Stretch:
    """How the table stood `at` its beginning, and all that followed."""

    at: float
    begins_turn: bool
    quiet: bool
    match: int
    event: int
    settings: Settings
    recent_names: tuple[str, ...]
    profile: Profile | None
    lines: list[dict[str, Any]] = field(default_factory=list)
    pictures: dict[str, Future[bytes]] = field(default_factory=dict)
    size: int = 0


def _encoded(picture: Array, small: bool) -> bytes:
    picture, quality = (halved(picture), _QUALITY_HALVED) if small else (picture, _QUALITY)
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


class LastMinute(Scribe):
    """A listener. Call `poll` after each of the service's. Nothing is written until `save`."""

    def __init__(self, archive: Archive) -> None:
        self._archive, self._stretches = archive, list[_Stretch]()
        self._encoder, self._saver = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._waiting: list[tuple[_Stretch, Future[bytes]]] = []
        self._shown: dict[str, Any] | None = None  # the last picture's part of a line
        self._frames, self._turn, self._wanted = 0, (0, 0, 0), False
        self._saving: Future[Path] | None = None

    @property
    def size(self) -> int:
        return sum(stretch.size for stretch in self._stretches)

    def write(self, **line: object) -> None:
        if self._stretches:
            self._stretches[-1].lines.append(line)

    def fact(self, fact: Decision, before: Table) -> None:
        super().fact(fact, before)
        self._wanted |= isinstance(fact, events.ReportWanted)

    def frame(self, frame: Frame, at: float, changed: bool, read: bool) -> None:
        if not self._stretches:
            return
        if changed or read or self._shown is None:
            if len(self._waiting) >= _MOST_WAITING * (1 + read):
                self._shown = None
                return
            small = not read and self._shown is not None and frame.picture.size > 3 * _LARGE
            self._frames += 1
            name, stretch = f"{self._frames:06}.jpg", self._stretches[-1]
            stretch.pictures[name] = self._encoder.submit(_encoded, frame.picture, small)
            self._waiting.append((stretch, stretch.pictures[name]))
            self._shown = {"picture": name} | (
                {"size": frame.picture.shape[1::-1]} if small else {}
            )
        self.write_at(at, **self._shown, lag=frame.lag)

    def poll(self, service: Service, now: float) -> None:
        while self._waiting and self._waiting[0][1].done():
            stretch, picture = self._waiting.pop(0)
            stretch.size += len(picture.result())
        self._cut(service, at := service.match_time(now))
        while len(self._stretches) > 1 and self._first_is_spare(at):
            del self._stretches[0]
        if self._wanted:
            self._wanted = False
            self.save(service)
        if self._saving and self._saving.done():
            service.tell(_outcome(self._saving), now)
            self._saving = None

    def _cut(self, service: Service, at: float) -> None:
        table, last = service.table, self._stretches[-1] if self._stretches else None
        turn = service.match, len(table.match.games), len(table.game.entries)
        between_turns = turn != self._turn and table.phase in (Phase.TO_ROLL, Phase.ROLLED)
        # A replay would not know of a question that is open.
        quiet = not table.dialogue.asking and table.dialogue.agreed is None
        full = not last or last.size > MOST_BYTES / 4 or at - last.at > _AT_MOST
        due = last and (between_turns or at - last.at > _STRETCH or not last.quiet)
        if full or (quiet and due):
            self._turn, self._shown, terms = turn, None, service.terms
            event, profile = self._archive.journal.last_event(), service.camera.watcher.profile
            stood = service.match, event, terms.settings, terms.recent_names, profile
            self._stretches.append(_Stretch(at, between_turns, quiet, *stood))

    def _first_is_spare(self, at: float) -> bool:
        first, *rest = self._stretches
        old = [stretch for stretch in rest if at - stretch.at >= _AT_LEAST]
        later_turn = any(stretch.begins_turn for stretch in old)
        spare = later_turn or not first.begins_turn or at - first.at > _AT_MOST
        return (bool(old) and spare) or self.size > MOST_BYTES

    def save(self, service: Service) -> Future[Path]:
        """In a thread. Asking again meanwhile makes no second report."""
        if self._saving is None:
            kept = [*dropwhile(lambda s: not s.quiet, self._stretches)] or self._stretches
            lines = [line for stretch in kept for line in stretch.lines]
            pictures = {name: jpeg for stretch in kept for name, jpeg in stretch.pictures.items()}
            screen = service.screen
            shown = f"{screen.title}\n{screen.text}" if screen else ""
            about = f"Backgammon Companion {version('backgammon-companion')}\n\n{shown}\n"
            parts = self._archive.folder, kept[0], lines, pictures, about
            self._saving = self._saver.submit(_write_report, *parts)
        return self._saving

    def close(self) -> None:
        """A report that is being written is finished."""
        self._saver.shutdown()
        self._encoder.shutdown()


def _outcome(saved: Future[Path]) -> events.Noticed:
    if (error := saved.exception()) is None:
        return events.Noticed(f"Saved as {saved.result().stem}")
    if isinstance(error, CompanionError | OSError):
        _log.warning("the report was not saved: %s", error)
        return events.Noticed("No report: check the disk", "WARNING")
    _log.error(BUG, exc_info=error)
    return events.Noticed("No report: see the log", "WARNING")


def _write_report(
    folder: Path,
    first: _Stretch,
    lines: list[dict[str, Any]],
    pictures: dict[str, Future[bytes]],
    about: str,
) -> Path:
    jpegs = {name: picture.result() for name, picture in pictures.items()}
    if shutil.disk_usage(folder).free < sum(map(len, jpegs.values())) + _LEAVE_FREE:
        raise DiskFullError("the disk has no room for the report")
    with Journal(folder / JOURNAL, create=False) as journal:
        stored = journal.numbered_history(first.match)
    history: list[tuple[float, facts.Fact]] = [
        (at, fact)
        for event, (at, fact) in stored
        if event <= first.event and not isinstance(fact, facts.SeedRevealed)
    ]
    header = header_line(first.settings, first.recent_names, history) | {"excerpt_from": first.at}
    earlier = reports_in(folder)
    number = int(earlier[-1].stem.partition("-")[2]) + 1 if earlier else 1
    path = folder / "reports" / f"report-{number}.zip"
    with replacing(path) as unfinished, ZipFile(unfinished, "w") as report:
        report.writestr(SCRIPT, "\n".join(map(json.dumps, [header, *lines])), ZIP_DEFLATED)
        report.writestr("about.txt", about)
        if first.profile:
            report.writestr(PROFILE, first.profile.as_text())
        for name, jpeg in jpegs.items():
            report.writestr(name, jpeg)
    for old in earlier[: max(len(earlier) + 1 - REPORTS_KEPT, 0)]:
        old.unlink()
    return path
