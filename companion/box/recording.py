"""Recordings: a folder of pictures, with all else that happened in `recording.jsonl`."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal, Self, TypeVar
from zipfile import BadZipFile, ZipFile

from pydantic import BaseModel, Field, PlainValidator, ValidationError, model_validator

from companion.box.recorded_acts import read_act
from companion.errors import FileError, HistoryError
from companion.referee import inputs
from companion.referee.dialogue.gestures import ButtonName
from companion.referee.match import facts
from companion.settings import Name
from companion.storage.codec import decode
from companion.text import read_text

SCRIPT = "recording.jsonl"
_MOST_BYTES, _LARGEST_REPORT, _MOST_PARTS = 50_000_000, 500_000_000, 20_000
_Side = Annotated[int, Field(ge=1, le=8192)]
_Model = TypeVar("_Model", bound=BaseModel)


class RecordingHeader(BaseModel, extra="forbid"):
    """`history` holds the facts of a match that was already under way.

    An excerpt is cut from a table that went on running, and has a cue for every frame.
    """

    version: Literal[1, 2, 3, 4]
    excerpt_from: Annotated[float, Field(ge=0, le=1e9)] | None = None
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
    """Without `at`, a cue comes a while after the one before.

    A picture is enlarged to its `size`. So many dice of the match were `drawn` before these; with
    no dice, that begins a match.
    """

    at: Annotated[float, Field(ge=0, le=1e9)] | None = None
    picture: str | None = None
    size: tuple[_Side, _Side] | None = None
    lag: Annotated[float, Field(ge=0, le=60)] = 0
    camera: Literal["off"] | None = None
    press: ButtonName | None = None
    hold: ButtonName | None = None
    down: ButtonName | None = None
    up: ButtonName | None = None
    dice: list[Annotated[int, Field(ge=1, le=6)]] = []
    drawn: int | None = None
    act: Annotated[inputs.Input | None, PlainValidator(read_act)] = None
    settings: dict[Literal["players", "match", "clock"], dict[str, Any]] = {}
    corners: Annotated[list[tuple[float, float]], Field(min_length=4, max_length=4)] | None = None


@dataclass(frozen=True)
class Recording:
    """The `source` is what the user named: the folder, or the file that it came from."""

    source: Path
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
        return cls(folder, folder, header, [parsed(Cue, *line) for line in lines[1:]])

    def history(self) -> list[tuple[float, facts.Fact]]:
        try:
            events = [(at, decode(kind, data)) for at, kind, data in self.header.history]
        except HistoryError as error:
            raise FileError(f"{self.folder / SCRIPT}, line 1: the history is damaged") from error
        return [(at, event) for at, event in events if isinstance(event, facts.Fact)]

    def faces(self) -> Iterator[int]:
        """Each die once, though a rewind brings it again."""
        written: set[int] = set()
        for cue in self.cues:
            if cue.drawn is not None and not cue.dice:
                written.clear()
            elif cue.drawn not in written:
                yield from cue.dice
                written |= set() if cue.drawn is None else {cue.drawn}


@contextmanager
def opened(source: Path) -> Iterator[Recording]:
    """A folder, or the zip file of one that a table has saved as a report."""
    if not source.is_file():
        yield Recording.load(source)
        return
    with TemporaryDirectory() as folder:
        try:
            with ZipFile(source) as report:
                parts = report.infolist()
                if SCRIPT not in report.namelist():
                    raise FileError(f"{source} is not a recording: it has no {SCRIPT}")
                if len(parts) > _MOST_PARTS or sum(p.file_size for p in parts) > _LARGEST_REPORT:
                    raise FileError(
                        f"{source} is too large: the limits are 500 MB and 20,000 files"
                    )
                report.extractall(folder)
        except (BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise FileError(f"{source} is no recording, or is not whole: {error}") from error
        yield replace(Recording.load(Path(folder)), source=source)
