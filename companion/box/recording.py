"""Recordings: a folder of pictures, with all else that happened in `recording.jsonl`."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, Field, PlainValidator, ValidationError, model_validator

from calibration.geometry import Array
from calibration.profile import Profile
from companion.box.kept_terms import KeptTerms
from companion.box.listeners import Listener
from companion.box.recorded_acts import read_act, written
from companion.errors import FileError, HistoryError
from companion.referee import inputs
from companion.referee.dialogue.gestures import ButtonName
from companion.referee.match import facts
from companion.referee.match.terms import MatchStarted
from companion.referee.table import Decision, Table
from companion.settings import MATCH_SECTIONS, Name, Settings
from companion.storage.archive import PROFILE
from companion.storage.codec import decode, encode
from companion.storage.destinations import check_folder
from companion.storage.files import write_whole
from companion.text import read_text
from companion.vision.pictures import save_picture
from hardware.buttons import Edge

SCRIPT = "recording.jsonl"
_MOST_BYTES = 50_000_000
_Model = TypeVar("_Model", bound=BaseModel)


class RecordingHeader(BaseModel, extra="forbid"):
    """`history` holds the facts of a match that was already under way."""

    version: Literal[1, 2, 3]
    settings: dict[str, Any] = {}
    history: list[tuple[float, str, str]] = []
    recent_names: tuple[Name, ...] = ()
    position: str | None = None
    mover: Literal["light", "dark"] | None = None

    @model_validator(mode="after")
    def _migrated(self) -> Self:
        """Version 1 has a press for every roll, unless it says otherwise."""
        if self.version == 1 and isinstance(match := self.settings.get("match", {}), dict):
            self.settings = self.settings | {"match": {"auto_roll": False} | match}
        return self


class Cue(BaseModel, extra="forbid", allow_inf_nan=False):
    """Without `at`, a cue comes a while after the one before."""

    at: Annotated[float, Field(ge=0, le=1e7)] | None = None
    picture: str | None = None
    lag: Annotated[float, Field(ge=0, le=60)] = 0
    camera: Literal["off"] | None = None
    press: ButtonName | None = None
    hold: ButtonName | None = None
    down: ButtonName | None = None
    up: ButtonName | None = None
    dice: list[Annotated[int, Field(ge=1, le=6)]] = []
    act: Annotated[inputs.Input | None, PlainValidator(read_act)] = None
    settings: dict[Literal["players", "match", "clock"], dict[str, Any]] = {}
    corners: Annotated[list[tuple[float, float]], Field(min_length=4, max_length=4)] | None = None


@dataclass(frozen=True)
class Recording:
    folder: Path
    header: RecordingHeader
    cues: list[Cue]

    @classmethod
    def load(cls, folder: Path) -> Recording:
        path = folder / SCRIPT
        if not path.is_file():
            raise FileError(f"{folder} is not a recording: it has no {SCRIPT}")
        text = read_text(path, _MOST_BYTES)
        lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]

        def parsed(model: type[_Model], number: int, line: str) -> _Model:
            try:
                return model.model_validate_json(line)
            except ValidationError as error:
                first = error.errors()[0]
                where = "".join(f"{part}: " for part in first["loc"][:1])
                cause = first["msg"].removeprefix("Value error, ")
                raise FileError(f"{path}, line {number}: {where}{cause}") from error

        header = parsed(RecordingHeader, *next(iter(lines), (1, "{}")))
        return cls(folder, header, [parsed(Cue, *line) for line in lines[1:]])

    def history(self) -> list[tuple[float, facts.Fact]]:
        try:
            events = [(at, decode(kind, data)) for at, kind, data in self.header.history]
        except HistoryError as error:
            raise FileError(f"{self.folder / SCRIPT}, line 1: the history is damaged") from error
        return [(at, event) for at, event in events if isinstance(event, facts.Fact)]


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


class Recorder(Listener):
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
        self._dice_written: set[int] = set()
        self._write(
            version=3,
            settings=_values(terms.settings),
            recent_names=terms.recent_names,
            history=[(at, *encode(fact)) for at, fact in history],
        )

    def _write(self, **line: object) -> None:
        try:
            if not self._stopped:
                with (self._folder / SCRIPT).open("a", encoding="utf-8") as script:
                    script.write(json.dumps(line) + "\n")
        except OSError:
            self._stopped = True

    def _write_at(self, at: float, **line: object) -> None:
        self._write(at=round(max(at, 0), 3), **line)

    def _write_dice(self, before: Table, *faces: int) -> None:
        """Each die once, though a rewind brings it again. Real dice are in the pictures."""
        if not before.real_dice and before.dice_drawn not in self._dice_written:
            self._dice_written.add(before.dice_drawn)
            self._write(dice=faces)

    def fact(self, fact: Decision, before: Table) -> None:
        match fact:
            case facts.OpeningDie(_, face):
                self._write_dice(before, face)
            case facts.Rolled(first, second):
                self._write_dice(before, first, second)
            case MatchStarted():
                self._dice_written.clear()

    def told(self, event: inputs.Input, at: float) -> None:
        if act := written(event):
            self._write_at(at, act=act)

    def settings_chosen(self, settings: Settings, at: float) -> None:
        self._write_at(at, settings=_values(settings))

    def corners_given(self, corners: Array, at: float) -> None:
        self._write_at(at, corners=corners.tolist())

    def edge(self, edge: Edge) -> None:
        self._write_at(edge.at, **{"down" if edge.down else "up": edge.button})

    def picture(self, picture: Array | None, at: float, lag: float = 0) -> None:
        if picture is None:
            self._write_at(at, camera="off")
        elif not self._stopped:
            self._pictures += 1
            name = f"{self._pictures:05}.jpg"
            try:
                save_picture(self._folder / name, picture)
            except OSError:
                self._stopped = True
            self._write_at(at, picture=name, **{"lag": lag} if lag else {})
