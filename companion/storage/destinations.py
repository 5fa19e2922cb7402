"""Where a command may write. Each command asks before its work begins."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Collection, Iterable
from itertools import chain, count
from pathlib import Path

from companion.errors import UseError
from companion.settings import data_folder

_IN_EVERY_DATA_FOLDER = "journal.sqlite3", "journal.sqlite3-mark", "club-lock", "club-pin"
_READ_FROM_A_DATA_FOLDER = "profile.json", "terms.json"
# Endings that promise a kind of file. Any other is the user's own affair.
KNOWN_ENDINGS = {
    *(
        ".mat",
        ".txt",
        ".gam",
        ".sgf",
        ".xg",
        ".xgp",
        ".bgf",
        ".json",
        ".jsonl",
        ".toml",
        ".csv",
        ".xlsx",
    ),
    *(".html", ".pdf", ".zip", ".sqlite3", ".jpg", ".jpeg", ".png", ".heic", ".bmp", ".webp"),
    *(".mp4", ".mov", ".m4v", ".mkv", ".avi", ".webm", ".mts"),
}


def check_destination(
    path: Path,
    endings: Collection[str],
    inputs: Iterable[Path | None] = (),
    data: Path | None = None,
) -> None:
    """Raises UseError unless a file of the kind that has those endings can do no harm there."""
    try:
        real, own_kind = path.resolve(), path.suffix.lower() in endings
    except RuntimeError as error:
        raise UseError(f"{path} is a link that leads nowhere: name a file") from error
    if (exists := real.exists()) and not real.is_file():
        raise UseError(f"{path} is {'a folder' if real.is_dir() else 'no file'}: name a file")
    for given in filter(None, inputs):
        if (
            given.samefile(real)
            if exists and given.exists()
            else given.absolute() == path.absolute()
        ):
            raise UseError(f"{path} is what this command reads: name another file")
    unsafe_with_data = exists or not own_kind or real.name in _READ_FROM_A_DATA_FOLDER
    if unsafe_with_data and (folder := _data_folder_of(real, data)):
        raise UseError(f"{path} is in the data folder {folder}: name a file outside it")
    if not own_kind and (path.suffix.lower() in KNOWN_ENDINGS or (exists and _is_binary(real))):
        raise UseError(f"{path} is another kind of file: name one that ends in {_either(endings)}")
    if exists and corrections_of(path).exists():
        raise UseError(f"{path} has corrections, which would be lost: name another file")
    check_folder(real.parent)


def check_folder(folder: Path) -> None:
    """Raises UseError unless files can be written there, once it has been made."""
    nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise UseError(f"nothing can be written in {nearest}: {error.strerror}") from error


def corrections_of(match_file: Path) -> Path:
    return match_file.with_name(f"{match_file.name}.corrections.json")


def free_name(path: Path, is_taken: Callable[[Path], bool]) -> Path:
    """The first of match.mat, match-2.mat and so on that is not taken."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(name for name in chain([path], numbered) if not is_taken(name))


def _data_folder_of(path: Path, data: Path | None) -> Path | None:
    named = (data or data_folder()).resolve()
    for folder in path.parents:
        if folder == named or any((folder / name).exists() for name in _IN_EVERY_DATA_FOLDER):
            return folder
    return None


def _is_binary(path: Path) -> bool:
    with path.open("rb") as file:
        return b"\0" in file.read(1000)


def _either(endings: Collection[str]) -> str:
    *others, last = endings
    return f"{', '.join(others)} or {last}" if others else last
