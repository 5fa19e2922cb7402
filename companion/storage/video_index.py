"""Where in its footage each turn of a transcription can be seen."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Literal

from pydantic import BaseModel, ValidationError

from companion.errors import FileError
from companion.matchfiles.review.revisions import Origin, Record
from companion.rules.match import Match, Turn
from companion.text import read_text

_LARGEST_INDEX = 10_000_000
_LEVELS_UP = 3  # from the match file, to a folder that was moved with both it and the footage


class Part(BaseModel, frozen=True):
    """`start` is its time in the whole. In a `folder`, times are pictures' numbers from 1."""

    path: Path
    start: float
    folder: bool = False
    size: int | None = None

    def _is_at(self, path: Path) -> bool:
        return path.exists() and self.size in (None, path.stat().st_size)

    def found_near(self, match_file: Path) -> Part:
        """If it is not where it was, as much of its path as possible is looked for from there."""
        names = PureWindowsPath(self.path).parts  # which splits any system's paths
        folders = match_file.resolve().parents[:_LEVELS_UP]
        tails = (names[first:] for first in range(1, len(names)))
        places = self.path, *(folder.joinpath(*tail) for tail in tails for folder in folders)
        return self.model_copy(update={"path": next(filter(self._is_at, places), self.path)})


class TurnTimes(BaseModel):
    before: float
    after: float


class VideoIndex(BaseModel):
    """Version 2 adds each part's `size`, and the box round the `board`.

    That is its left, top, right and bottom, as shares of the picture's sides.
    """

    version: Literal[1, 2] = 2
    parts: list[Part]
    turns: list[list[TurnTimes]]
    board: tuple[float, float, float, float] = (0, 0, 1, 1)

    def part_at(self, time: float) -> Part:
        begun = [part for part in self.parts if part.start + part.folder <= time]
        return begun[-1] if begun else self.parts[0]

    def times_of(self, origin: Origin | None) -> TurnTimes | None:
        turns = self.turns[origin.game - 1] if origin and origin.game <= len(self.turns) else []
        return turns[origin.turn] if origin and origin.turn < len(turns) else None

    def timed(self, record: Record) -> Match:
        """With the times that a match file has no room for."""
        games = []
        for number, game in enumerate(record.match.games, 1):
            times, entries = map(self.times_of, record.origins(number)), list(game.entries)
            for step, entry in enumerate(entries):
                if isinstance(entry, Turn) and (found := next(times)):
                    entries[step] = replace(entry, time=found.after)
            games.append(replace(game, entries=tuple(entries)))
        return replace(record.match, games=tuple(games))


def index_path(match_file: Path) -> Path:
    return match_file.with_suffix(".video.json")


def load_index(match_file: Path) -> VideoIndex | None:
    if not (path := index_path(match_file)).exists():
        return None
    try:
        index = VideoIndex.model_validate_json(read_text(path, _LARGEST_INDEX))
    except ValidationError as error:
        raise FileError(f"{path} is damaged: delete it, or transcribe again") from error
    return index.model_copy(update={"parts": [part.found_near(path) for part in index.parts]})
