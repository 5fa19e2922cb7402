"""The files that a transcription writes, and where they may go."""

from __future__ import annotations

import glob
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from companion.errors import FileError, UseError
from companion.matchfiles.formats.export import ENDINGS, writer_for
from companion.offline.transcription import Transcription
from companion.storage.destinations import (
    KNOWN_ENDINGS,
    check_destination,
    check_folder,
    corrections_of,
    free_name,
)
from companion.storage.files import write_whole
from companion.storage.video_index import index_path, load_index

USUAL = Path("match.mat")


def _remarks_path(match_file: Path) -> Path:
    return match_file.with_suffix(".remarks.txt")


def _namesakes(path: Path) -> list[Path]:
    """The other match files to which the same remarks and index would seem to belong."""
    others = (other for other in path.parent.glob(f"{glob.escape(path.stem)}*") if other != path)
    no_matches = KNOWN_ENDINGS - ENDINGS.keys()
    return [
        other
        for other in others
        if other.stem == path.stem and other.is_file() and other.suffix.lower() not in no_matches
    ]


def _is_taken(path: Path) -> bool:
    own = path, _remarks_path(path), index_path(path), corrections_of(path)
    return any(file.exists() or file.is_symlink() for file in own) or bool(_namesakes(path))


def _is_of(footage: Sequence[Path], path: Path) -> bool:
    with suppress(FileError):
        if index := load_index(path):
            return {part.path for part in index.parts} <= {given.resolve() for given in footage}
    return False


def check(out: Path | None, footage: Sequence[Path], inputs: Sequence[Path | None]) -> None:
    """Raises UseError unless `save` can write there and lose nothing that was not named."""
    if out is None:
        check_folder(Path())
        return
    check_destination(out, ENDINGS, [*footage, *inputs])
    for beside in _remarks_path(out), index_path(out):
        check_destination(beside, [beside.suffix], [*footage, *inputs])
        if beside.exists() and (others := _namesakes(out)) and not _is_of(footage, out):
            raise UseError(f"{beside} belongs to {others[0]}: give --out another name")


def save(done: Transcription, out: Path | None, first: bool) -> Path:
    """Returns the match file. Only a whole `first` match replaces one, and only a named one."""
    path = out if out and first and not done.cut_short else free_name(out or USUAL, _is_taken)
    write_whole(path.resolve(), writer_for(path)(done.match))
    write_whole(_remarks_path(path), "".join(f"{line}\n" for line in done.lines()))
    write_whole(index_path(path), done.index.model_dump_json() + "\n")
    return path
