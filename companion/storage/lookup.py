"""Finding the journal, or the match, that a user names."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from companion.errors import CutShortError, DamagedError, UseError
from companion.matchfiles.check import FILE_ENDINGS
from companion.matchfiles.review.revisions import Record
from companion.settings import command_for, data_folder
from companion.storage.archive import JOURNAL, has_held_matches
from companion.storage.corrected_file import CorrectedFile
from companion.storage.journal import Journal

_log = logging.getLogger(__name__)


@contextmanager
def open_journal(data: Path | None, create: bool = False) -> Iterator[Journal]:
    """Without `create` it is only for reading, and the folder may be read-only."""
    path = (data or data_folder()) / JOURNAL
    known = has_held_matches(path.parent)
    if not (known or create):
        raise UseError(f"no matches yet: there is no journal in {path.parent}")
    try:
        with Journal(path, create=not known) if create else Journal.to_read(path) as journal:
            try:
                journal.check_complete()
            except CutShortError as error:
                if create:
                    raise
                _log.warning("%s", error)
            yield journal
    except DamagedError as error:
        cure = f"{command_for(path.parent, 'run')} offers what can be restored"
        raise DamagedError(f"{error}: {cure}") from error


def find_record(which: str | None, data: Path | None) -> tuple[Record, bool]:
    """The match with its corrections, and whether it is over. One in a file always is."""
    if which is not None and not which.isdecimal():
        return CorrectedFile(Path(which)).record, True
    with open_journal(data) as journal:
        number = int(which[:18]) if which else journal.latest(imported_too=True)
        record = journal.record(number)
        while which is None and not record.match.games and number > 1:  # it has only just begun
            number -= 1
            record = journal.record(number)
        return record, journal.has_ended(number)


def match_files(path: Path) -> list[Path]:
    """That file; or those in that folder and under it, by their endings."""
    if not path.is_dir():
        return [path]
    found = sorted(
        file
        for file in path.rglob("*")
        if file.suffix.lower() in FILE_ENDINGS
        and not file.name.endswith(".remarks.txt")
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
        and file.is_file()
    )
    if not found:
        raise UseError(f"{path} holds no match file: none ends in {', '.join(FILE_ENDINGS)}")
    return found
