"""The terms last chosen at this table, which hold for its next matches and outlast a restart."""

from __future__ import annotations

import logging
from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from companion.box.match_terms import match_start, with_draft
from companion.errors import SettingsError
from companion.referee.match.facts import MatchRequested
from companion.referee.match.terms import MatchStarted
from companion.referee.ruling import Usual
from companion.settings import MATCH_SECTIONS, Settings, changed
from companion.storage.archive import Archive
from companion.storage.files import write_whole

TERMS = "terms.json"
_MOST_NAMES = 12  # one CUBE press each, at the box
_log = logging.getLogger(__name__)


class _File(BaseModel):
    """The `chosen` values hold only while the settings still say what was `configured` then."""

    version: Literal[1] = 1
    configured: dict[str, Any]
    chosen: dict[str, dict[str, Any]]


class KeptTerms:
    """`settings` are the configured ones, with what has been chosen since."""

    def __init__(self, archive: Archive, configured: Settings) -> None:
        self._path = archive.folder / TERMS
        self._configured = configured.model_dump(include=MATCH_SECTIONS, exclude_unset=True)
        self.settings = configured
        self.recent_names: tuple[str, ...] = ()
        self.note_names(*archive.journal.recent_names(_MOST_NAMES + 2))
        try:
            kept = _File.model_validate_json(self._path.read_bytes())
            if kept.configured == self._configured and kept.chosen.keys() <= MATCH_SECTIONS:
                self.settings = changed(configured, kept.chosen)
        except FileNotFoundError:
            pass
        except (OSError, ValidationError, SettingsError):
            _log.warning("%s cannot be read, so the next match follows the settings", self._path)
        self._usual_start = match_start(self.settings)

    @property
    def usual(self) -> Usual:
        return Usual(self._usual_start, self.recent_names)

    def note_names(self, *names: str) -> None:
        newest_first = dict.fromkeys((*names, *self.recent_names))
        self.recent_names = tuple(n for n in newest_first if n not in ("A", "B"))[:_MOST_NAMES]

    def keep(self, settings: Settings) -> None:
        if settings.model_dump() == self.settings.model_dump():
            return
        self.settings, self._usual_start = settings, match_start(settings)
        kept = _File(
            configured=self._configured, chosen=settings.model_dump(include=MATCH_SECTIONS)
        )
        try:
            write_whole(self._path, kept.model_dump_json(indent=2) + "\n")
        except OSError as error:
            _log.warning("the chosen terms will not outlast a restart: %s", error)

    def start(self, request: MatchRequested | None) -> MatchStarted:
        """The match that was asked for. Its terms are kept, but not its starting score."""
        if request and (draft := request.draft):
            self.keep(with_draft(self.settings, draft))
            start = match_start(self.settings, draft.score, draft.after_crawford)
            return replace(start, set_up_by_hand=True)
        if request and request.length != self.settings.terms.length:
            self.keep(changed(self.settings, {"match": {"length": request.length}}))
        return match_start(self.settings)
