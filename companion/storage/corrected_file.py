"""A match file with its corrections, which are kept beside it. The file itself is never changed."""

from __future__ import annotations

import hashlib
import json
from dataclasses import replace
from pathlib import Path

from companion.errors import CorrectionError, FileError, HistoryError
from companion.matchfiles.check import check_file
from companion.matchfiles.formats.mat_writer import write_mat
from companion.matchfiles.review.revisions import Analysed, Record, Revision
from companion.matchfiles.sameness import fingerprint
from companion.storage.codec import decode, encode
from companion.storage.destinations import corrections_of, free_name
from companion.storage.files import write_whole
from companion.storage.video_index import load_index
from companion.text import read_text

_VERSION = 2
_MOST_BYTES = 50_000_000


class CorrectedFile:
    def __init__(self, path: Path) -> None:
        self.checked, self.video = check_file(path), load_index(path)
        self._log = corrections_of(path)
        self._usual_export = path.with_name(f"{path.stem}.corrected.mat")
        with path.open("rb") as file:
            self._digest = hashlib.file_digest(file, "sha256").hexdigest()

    @property
    def revisions(self) -> list[Revision]:
        if not self._log.exists():
            return []
        try:
            kept = json.loads(read_text(self._log, _MOST_BYTES))
            if kept["version"] > _VERSION:
                raise FileError(f"{self._log} is from a newer release: upgrade to open it")
            if kept["sha256"] != self._digest:
                raise FileError(
                    f"{self._log} corrects an earlier state of this match file: "
                    "put that file back, or move the corrections away"
                )
            events = [decode(kind, json.dumps(data)) for kind, data in kept["revisions"]]
        except (ValueError, LookupError, TypeError, HistoryError) as error:
            raise FileError(f"{self._log} is damaged") from error
        return [event for event in events if isinstance(event, Revision)]

    @property
    def record(self) -> Record:
        match, analysis = self.checked.match, self.checked.analysis
        analysed = [Analysed(fingerprint(match), analysis)] if analysis else []
        record = Record.of(match, [*self.revisions, *analysed])
        return replace(record, match=self.video.timed(record)) if self.video else record

    @property
    def export(self) -> Path:
        """Where the corrected match goes. It replaces only itself, as it was last written."""
        own = write_mat(self.record.match).encode()
        return free_name(
            self._usual_export, lambda path: path.exists() and path.read_bytes() != own
        )

    def revise(self, version: int, revision: Revision) -> None:
        """Add to a record that is at this version, and write the corrected match."""
        if len(revisions := self.revisions) != version:
            raise CorrectionError("someone else has just corrected this match: look again")
        export = self.export
        revisions.append(revision)
        events = [(kind, json.loads(data)) for kind, data in map(encode, revisions)]
        kept = {"version": _VERSION, "sha256": self._digest, "revisions": events}
        write_whole(self._log, json.dumps(kept))
        write_whole(export, write_mat(Record.of(self.checked.match, revisions).match))
