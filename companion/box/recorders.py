"""Writing down what happens at the table, as a recording holds it."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from calibration.geometry import Array
from calibration.profile import Profile
from companion.box.kept_terms import KeptTerms
from companion.box.listeners import Listener
from companion.box.recorded_acts import written
from companion.box.recording import SCRIPT
from companion.errors import FileError
from companion.referee import inputs
from companion.referee.match import facts
from companion.referee.match.terms import MatchStarted
from companion.referee.table import Decision, Table
from companion.settings import MATCH_SECTIONS, Settings
from companion.storage.archive import PROFILE
from companion.storage.codec import encode
from companion.storage.destinations import check_folder
from companion.storage.files import write_whole
from companion.vision.pictures import save_picture
from hardware.buttons import Edge
from hardware.feed import Frame


def _values(settings: Settings) -> dict[str, Any]:
    return settings.model_dump(mode="json", include=MATCH_SECTIONS)


def check_recording_folder(folder: Path, data: Path) -> None:
    """Raises a CompanionError unless a `Recorder` would write over nothing there."""
    if (folder / SCRIPT).exists():
        raise FileError(f"{folder} already holds a recording: name another folder")
    if taken := [*folder.glob(PROFILE), *folder.glob("[0-9]" * 5 + "*.jpg")]:
        raise FileError(f"a recording would write over {taken[0]}: name another folder")
    if folder.resolve() == data.resolve():
        raise FileError(f"{folder} is the data folder: name another for the recording")
    check_folder(folder)


def header_line(
    settings: Settings, recent_names: tuple[str, ...], history: list[tuple[float, facts.Fact]]
) -> dict[str, object]:
    return {
        "version": 4,
        "settings": _values(settings),
        "recent_names": recent_names,
        "history": [(at, *encode(fact)) for at, fact in history],
    }


class Scribe(Listener, ABC):
    """Makes a line of everything but the pictures."""

    @abstractmethod
    def write(self, **line: object) -> None: ...

    def write_at(self, at: float, **line: object) -> None:
        self.write(at=round(max(at, 0), 3), **line)

    def fact(self, fact: Decision, before: Table) -> None:
        """Real dice are in the pictures."""
        match fact:
            case facts.OpeningDie(_, face) if not before.real_dice:
                self.write(dice=[face], drawn=before.dice_drawn)
            case facts.Rolled(first, second) if not before.real_dice:
                self.write(dice=[first, second], drawn=before.dice_drawn)
            case MatchStarted():
                self.write(drawn=0)

    def told(self, event: inputs.Input, at: float) -> None:
        if act := written(event):
            self.write_at(at, act=act)

    def settings_chosen(self, settings: Settings, at: float) -> None:
        self.write_at(at, settings=_values(settings))

    def corners_given(self, corners: Array, at: float) -> None:
        self.write_at(at, corners=corners.tolist())

    def edge(self, edge: Edge) -> None:
        self.write_at(edge.at, **{"down" if edge.down else "up": edge.button})

    def camera_stopped(self, at: float) -> None:
        self.write_at(at, camera="off")


class Recorder(Scribe):
    """Keeps each picture that differs from the one before, and stops if the disk is full."""

    def __init__(
        self,
        folder: Path,
        terms: KeptTerms,
        history: list[tuple[float, facts.Fact]],
        profile: Profile | None,
    ) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._pictures, self._stopped = folder, 0, False
        if profile:
            write_whole(folder / PROFILE, profile.as_text())
        self.write(**header_line(terms.settings, terms.recent_names, history))

    def write(self, **line: object) -> None:
        try:
            if not self._stopped:
                with (self._folder / SCRIPT).open("a", encoding="utf-8") as script:
                    script.write(json.dumps(line) + "\n")
        except OSError:
            self._stopped = True

    def frame(self, frame: Frame, at: float, changed: bool, read: bool) -> None:
        if changed and not self._stopped:
            self._pictures += 1
            name = f"{self._pictures:05}.jpg"
            try:
                save_picture(self._folder / name, frame.picture)
            except OSError:
                self._stopped = True
            self.write_at(at, picture=name, **{"lag": frame.lag} if frame.lag else {})
