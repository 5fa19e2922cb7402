"""The journal's matches, for replay and review."""

import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from weakref import WeakValueDictionary

from fastapi import APIRouter, HTTPException, Response

from companion.errors import DiskFullError
from companion.matchfiles.review.revisions import Origin, Record, Revision
from companion.referee.match.facts import Fact
from companion.rules.match import Match
from companion.rules.terms import Policy
from companion.storage.archive import JOURNAL, has_held_matches
from companion.storage.exports import write_exports
from companion.storage.journal import Journal, Summary
from companion.storage.pictures import find_picture, pictured_events
from companion.storage.table_notes import GameNotes, game_notes
from companion.web.common.match_views import entry_view, replayable
from companion.web.common.models import Replay
from companion.web.common.routes import Number

_MATCHES_KEPT = 4


class StoredMatches:
    def __init__(self, folder: Path, served_under: str = "") -> None:
        self.folder, self._served_under = folder, served_under
        # Of the finished match last looked at, since each step of a review needs them.
        self._kept_notes: dict[int, dict[int, GameNotes]] = {}
        self._played: dict[tuple[int, int], Match] = {}
        self._locks, self._lock = WeakValueDictionary[int, threading.Lock](), threading.Lock()
        self._listed: tuple[int, dict[int, Summary]] = 0, {}

    def _journal(self, number: int = 0) -> Journal:
        if number and not has_held_matches(self.folder):
            raise HTTPException(404, f"there is no match {number}")
        journal = Journal(self.folder / JOURNAL, create=False)
        if number > journal.latest(imported_too=True):
            journal.close()
            raise HTTPException(404, f"there is no match {number}")
        return journal

    def version(self, number: int | None) -> int:
        with self._journal() as journal:
            return journal.last_event(number)

    def listing(self) -> list[Summary]:
        """The newest first. Only the matches that have changed are read again."""
        with self._journal() as journal:
            (since, listed), now = self._listed, journal.last_event()
            changed: Sequence[int | None] = journal.changed_since(since) if since else [None]
            listed = listed | {s.id: s for number in changed for s in journal.summaries(number)}
        self._listed = now, listed
        return [listed[number] for number in sorted(listed, reverse=True)]

    def history(self, number: int) -> Iterable[tuple[int, tuple[float, Fact]]]:
        """Each fact with its event's number."""
        with self._journal() as journal:
            return journal.numbered_history(number)

    def record(self, number: int) -> Record:
        with self._lock:
            one_at_a_time = self._locks.setdefault(number, threading.Lock())
        with one_at_a_time, self._journal(number) as journal:
            key = number, journal.last_fact(number)
            played = self._played.get(key) or journal.as_played(number)
            others = [item for item in self._played.items() if item[0][0] != number]
            self._played = dict([*others, (key, played)][-_MATCHES_KEPT:])
            return Record.of(played, journal.additions(number))

    def finished(self, number: int) -> bool:
        with self._journal(number) as journal:
            return journal.has_ended(number)

    def withheld(self, number: int) -> bool:
        with self._journal(number) as journal:
            return journal.policy(number) is Policy.SILENT and not journal.has_ended(number)

    def is_clubs(self, number: int) -> bool:
        with self._journal(number) as journal:
            return number in journal.finished_tickets().values()

    def _notes(self, number: int) -> dict[int, GameNotes]:
        if (notes := self._kept_notes.get(number)) is None:
            ended, history = self.finished(number), self.history(number)
            notes = game_notes(history, pictured_events(self.folder / "pictures", number))
            if ended:
                self._kept_notes = {number: notes}
        return notes

    def replay(self, number: int) -> Replay:
        withheld, record, notes = self.withheld(number), self.record(number), self._notes(number)
        replay = replayable(record)
        for index, game in enumerate(replay["games"], 1):
            origins = record.origins(index)
            first = next((origin.game for origin in origins if origin), index)
            game["light"] = notes.get(first, GameNotes()).light
            turns = (step for step in game["steps"] if step["kind"] == "turn")
            for step, origin in zip(turns, origins, strict=True):
                if origin and origin.game in notes:
                    undone = notes[origin.game].taken_back.get(origin.turn, ())
                    step["taken_back"] = list(map(entry_view, undone))
        if withheld:
            for step in (step for game in replay["games"] for step in game["steps"]):
                step["arrows"] = []  # they differ for an illegal move
                for move in step, *step["taken_back"]:
                    move["standing"] = move["reason"] = None
        return replay

    def pictures(self, number: int, turn: Origin) -> tuple[str | None, str | None]:
        kept = self._notes(number).get(turn.game, GameNotes()).pictures.get(turn.turn, (None, None))
        folder = f"{self._served_under}matches/{number}/pictures"
        before, after = (f"{folder}/{event}.jpg" if event else None for event in kept)
        return before, after

    def revise(self, number: int, version: int, revision: Revision) -> None:
        with self._journal(number) as journal:
            journal.revise(number, version, revision)
            try:
                write_exports(journal, number, again=True)
            except OSError as error:
                cause = "the correction is stored, but the files in matches/ lack it"
                raise DiskFullError(f"{cause}: {error.strerror}") from error


def picture_routes(folder: Path) -> APIRouter:
    router = APIRouter()

    @router.get("/matches/{number}/pictures/{event}.jpg")
    def picture(number: Number, event: Number) -> Response:
        if (path := find_picture(folder / "pictures", number, event)) is None:
            raise HTTPException(404, "that picture was not taken, or is no longer kept")
        return Response(path.read_bytes(), media_type="image/jpeg")

    return router
