"""Finding the journal, or the match, that a user names."""

from __future__ import annotations

from pathlib import Path

from companion.errors import UseError
from companion.rules.match import Match
from companion.settings import data_folder
from companion.storage.archive import BACKUP, JOURNAL
from companion.storage.corrected_file import CorrectedFile
from companion.storage.journal import Journal


def open_journal(data: Path | None, create: bool = False) -> Journal:

    path = (data or data_folder()) / JOURNAL
    if not path.exists():
        if path.with_name(BACKUP).exists():
            raise UseError(f"{path} is missing: `companion run` will offer the backup")
        if not create:
            raise UseError(f"no matches yet: there is no journal in {path.parent}")
        path.parent.mkdir(parents=True, exist_ok=True)
    return Journal(path)


def find_match(which: str | None, data: Path | None) -> tuple[Match, bool]:
    """The match, with its corrections, and whether it is over. One in a file always is."""
    if which is not None and not which.isdecimal():
        return CorrectedFile(Path(which)).record.match, True
    with open_journal(data) as journal:
        number = int(which[:18]) if which else journal.latest(imported_too=True)
        match = journal.match(number)
        while which is None and not match.games and number > 1:  # one that has only just begun
            number -= 1
            match = journal.match(number)
        return match, journal.has_ended(number)
