"""The journal's finished matches by date, player and event, each of them once."""

from __future__ import annotations

import json
import math
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from anyascii import anyascii
from pydantic import TypeAdapter

from companion.library.store import Store, folder_in
from companion.matchfiles.analysis.decisions import Choice
from companion.matchfiles.analysis.summary import REFINED, Analysis, Area
from companion.matchfiles.review.revisions import Analysed, Record, Revision
from companion.matchfiles.sameness import fingerprint, opener
from companion.rules.match import Match
from companion.storage.analyses import Analyses, key_of
from companion.storage.files import locked
from companion.storage.journal import Journal
from companion.storage.lookup import open_journal

_DATE = re.compile(r"(\d{4})\D(\d\d?)\D(\d\d?)\b")  # any other order could be either of two dates
_CAME_WITH_IT = 99  # as plies: no analysis that is made here takes its place
_READING = 0.05  # seconds that one request may spend on what is not in the list yet
SHOWN = "entry IS NOT NULL AND (match, began) NOT IN removed"


class Figures(NamedTuple):
    pr: float
    decisions: int


@dataclass(frozen=True)
class Listed:
    """`played` is None where the record has no date. `figures` are each player's, once analysed,
    and so is the equity `lost` in each area.
    """

    id: int
    played: date | None
    names: tuple[str, str]
    score: tuple[int, int]
    length: int
    event: str
    doubts: int
    analysis_key: str
    figures: tuple[Figures, Figures] | None = None
    lost: tuple[dict[Area, float], ...] = ()
    provisional: bool = False


class Added(NamedTuple):
    id: int
    known: bool


_LISTED = TypeAdapter(Listed)
_FIGURES = TypeAdapter(tuple[tuple[Figures, Figures], tuple[dict[Area, float], ...]])


def plain(text: str) -> str:
    """So that a name is found however its accents and capitals are typed."""
    return anyascii(text).lower().strip()


def date_played(match: Match) -> date | None:
    tags = dict(match.tags)
    with suppress(ValueError):
        if found := _DATE.match(tags.get("EventDate") or tags.get("Date", "")):
            return date(*map(int, found.groups()))
    return None


def _figures(analysis: Analysis) -> str:
    lost = [dict.fromkeys(Area, 0.0) for _ in analysis.players]
    for mistake in analysis.mistakes:
        if area := mistake.area:
            lost[mistake.player][area] = round(lost[mistake.player][area] + mistake.loss, 3)
    return json.dumps([[(player.pr, player.decisions) for player in analysis.players], lost])


def _listed(entry: str, figures: str | None, plies: int) -> Listed:
    listed = _LISTED.validate_json(entry)
    if figures is None:
        return listed
    ratings, lost = _FIGURES.validate_json(figures)
    return replace(listed, figures=ratings, lost=lost, provisional=plies < REFINED)


class Catalogue:
    """For one thread at a time."""

    def __init__(self, journal: Journal, store: Store) -> None:
        self.journal, self._store = journal, store

    @classmethod
    @contextmanager
    def of(cls, data: Path) -> Iterator[Catalogue]:
        with open_journal(data, create=True) as journal, Store.of(data) as store:
            yield cls(journal, store)

    def catch_up(self, seconds: float = math.inf) -> int:
        """With the journal, the newest matches first. Returns how many are still unread."""
        journal, store, until = self.journal, self._store, time.monotonic() + seconds
        [(since, stored_at)], now = store.query("SELECT * FROM read_up_to"), journal.last_event()
        restored = journal.stored_at(since) != stored_at
        with store.transaction():
            if restored:
                store.query("DELETE FROM listed")
            if restored or now != since:
                changed = json.dumps(journal.changed_since(0 if restored else since))
                store.query("REPLACE INTO listed (match) SELECT value FROM json_each(?)", changed)
                store.query(
                    "UPDATE read_up_to SET event=?, stored_at=?", now, journal.stored_at(now)
                )
        unread = store.query("SELECT match FROM listed WHERE entry IS NULL ORDER BY match")
        while unread and time.monotonic() < until:
            with store.transaction():
                self._read(unread.pop()[0])
        return len(unread)

    def _read(self, number: int) -> None:
        journal = self.journal
        played = journal.as_played(number) if journal.has_ended(number) else None
        if not (played and played.games):
            self._store.query("DELETE FROM listed WHERE match = ?", number)
            return
        record = Record.of(played, journal.additions(number))
        match, began, own = record.match, journal.began(number) or 0, record.own_analysis
        tags, day = dict(match.tags), date_played(match)
        event = tags.get("Event", "")
        outcome, key = (match.names, match.score, match.rules.length), key_of(match)
        listed = Listed(number, day, *outcome, event, len(record.doubts), key)
        self._store.query(
            "REPLACE INTO listed VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)",
            *(number, began, _LISTED.dump_json(listed).decode()),
            f"{day or datetime.fromtimestamp(began).date()} {tags.get('EventTime', '')}",
            plain("\n".join([*match.names, event, tags.get("Site", ""), str(day or "")])),
            *map(plain, match.names),
            *(fingerprint(match), fingerprint(played), key),
        )
        self._note(number, _CAME_WITH_IT if own else -1, own)

    def _note(self, number: int, plies: int, analysis: Analysis | None) -> None:
        """A provisional mistake may be none, so it is no puzzle."""
        store, figures = self._store, _figures(analysis) if analysis else None
        store.query("UPDATE listed SET plies=?, figures=? WHERE match=?", plies, figures, number)
        store.query("DELETE FROM mistakes WHERE match = ?", number)
        for each in analysis.mistakes if analysis and not analysis.provisional else ():
            if each.mark:
                store.query(
                    "REPLACE INTO mistakes VALUES (?, ?, ?, ?, ?, ?)",
                    *(number, each.game, each.step, each.kind is not Choice.PLAY),
                    *(each.player.value, each.loss),
                )

    def read_a_little(self, analyses: Analyses) -> int:
        """Of the journal, and then of the analyses. Returns how many are still unread."""
        return self.catch_up(_READING) or self.note_analyses(analyses, _READING)

    def note_analyses(self, analyses: Analyses, seconds: float) -> int:
        """Returns how many are still unread."""
        depths, until = analyses.depths(), time.monotonic() + seconds
        query = "SELECT match, analysis_key, plies FROM listed WHERE entry IS NOT NULL"
        rows = self._store.query(query) if depths else []
        unread = [(number, key) for number, key, plies in rows if depths.get(key, -1) > plies]
        with self._store.transaction():
            while unread and time.monotonic() < until:
                number, key = unread.pop()
                if self._store.query(f"{query} AND match = ? AND analysis_key = ?", number, key):
                    self._note(number, depths[key], analyses.kept_as(key))
        return len(unread)

    def add(
        self, match: Match, revisions: Sequence[Revision] = (), analysis: Analysis | None = None
    ) -> Added:
        """A match that is known already gains only the `analysis`, which is of it as played."""
        with locked(folder_in(self.journal.path.parent) / "adding-lock", refusal=None):
            self.catch_up()
            rows = self._store.query(
                f"SELECT match FROM listed WHERE (fingerprint = ?1 OR as_played = ?1) AND {SHOWN}",
                fingerprint(Record.of(match, revisions).match),
            )
            number = rows[0][0] if rows else self.journal.store(match, revisions)
        if analysis:
            record = self.journal.record(number)
            if opener(record.match) is not opener(match):
                analysis = analysis.swapped(match.rules.money)
            if (analysed := Analysed(fingerprint(match), analysis)) not in record.analysed[-1:]:
                self.journal.add_note(number, analysed)
        return Added(number, bool(rows))

    def remove(self, number: int) -> None:
        """From the list. The journal never loses a match."""
        self._store.change("REPLACE INTO removed VALUES (?, ?)", number, self.journal.began(number))

    def search(self, words: str, skip: int, most: int) -> tuple[list[Listed], int]:
        """Those that have all the words, the last played first; and how many there are in all."""
        wanted = plain(words).split()
        where = " AND ".join([SHOWN, *["instr(words, ?)"] * len(wanted)])
        [(count,)] = self._store.query(f"SELECT count(*) FROM listed WHERE {where}", *wanted)
        rows = self._store.query(
            f"SELECT entry, figures, plies FROM listed WHERE {where} "
            "ORDER BY played DESC, match DESC LIMIT ?, ?",
            *(*wanted, skip, most),
        )
        return [_listed(*row) for row in rows], count

    def played_by(self, name: str) -> list[tuple[Listed, int]]:
        """The first played first, each with that player's side."""
        rows = self._store.query(
            "SELECT entry, figures, plies, player_a != ?1 FROM listed "
            f"WHERE ?1 IN (player_a, player_b) AND {SHOWN} ORDER BY played, match",
            plain(name),
        )
        return [(_listed(*row), side) for *row, side in rows]
