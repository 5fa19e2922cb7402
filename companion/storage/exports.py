"""Each finished match's files in the data folder. As a program, it writes those of one match."""

from __future__ import annotations

import sys
from pathlib import Path

from companion.errors import StorageError
from companion.matchfiles.formats.export import FORMATS, file_name
from companion.processes import follow_parent
from companion.rules.match import Match
from companion.storage.files import locked, write_whole
from companion.storage.journal import Journal


def write_exports(journal: Journal, number: int, again: bool = False) -> None:
    """Those that are not there yet; or all of them `again`, after a correction."""
    # Or a slow export of the match as played could land on top of its correction.
    with locked(journal.path.with_name("exports-lock"), refusal=None):
        match = journal.match(number)
        for suffix, path in export_paths(journal, number, match).items() if match.games else ():
            if again or not path.exists():
                write_whole(path, FORMATS[suffix](match))


def is_exported(folder: Path, number: int) -> bool:
    return all(any(folder.glob(f"matches/{number:05}-*.{suffix}")) for suffix in FORMATS)


def export_paths(journal: Journal, number: int, match: Match) -> dict[str, Path]:
    folder, name = journal.path.with_name("matches"), file_name(number, match)
    return {suffix: folder / f"{name}.{suffix}" for suffix in FORMATS}


if __name__ == "__main__":
    follow_parent()
    try:
        with Journal(Path(sys.argv[1]), create=False) as opened:
            write_exports(opened, int(sys.argv[2]))
    except (OSError, StorageError) as error:
        sys.exit(f"companion: {error}")
