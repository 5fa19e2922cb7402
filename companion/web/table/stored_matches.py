"""The journal's matches, for replay and review."""

from pathlib import Path

from fastapi import HTTPException

from companion.matchfiles.revisions import Record, Revision
from companion.referee.facts import Policy
from companion.storage.archive import JOURNAL
from companion.storage.exports import write_exports
from companion.storage.journal import Journal
from companion.storage.pictures import pictured_events
from companion.storage.table_notes import GameNotes, game_notes
from companion.web.common.match_views import entry_view, replayable
from companion.web.common.models import Replay


class StoredMatches:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # Of the finished match last looked at, since each step of a review needs them.
        self._kept_notes: dict[int, dict[int, GameNotes]] = {}

    def _journal(self, number: int) -> Journal:
        journal = Journal(self._folder / JOURNAL)
        if number > journal.latest(imported_too=True):
            journal.close()
            raise HTTPException(404, f"there is no match {number}")
        return journal

    def record(self, number: int) -> Record:
        with self._journal(number) as journal:
            return journal.record(number)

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
            with self._journal(number) as journal:
                ended = journal.has_ended(number)
                history = zip(journal.event_numbers(number), journal.history(number), strict=False)
            notes = game_notes(history, pictured_events(self._folder / "pictures", number))
            if ended:
                self._kept_notes = {number: notes}
        return notes

    def replay(self, number: int) -> Replay:
        withheld, record, notes = self.withheld(number), self.record(number), self._notes(number)
        replay = replayable(record.match)
        for index, game in enumerate(replay["games"], 1):
            noted = notes.get(index, GameNotes())
            game["light"] = noted.light
            turns = (step for step in game["steps"] if step["kind"] == "turn")
            for step, origin in zip(turns, record.origins(index), strict=True):
                if origin in noted.taken_back:
                    step["taken_back"] = list(map(entry_view, noted.taken_back[origin]))
        if withheld:
            for step in (step for game in replay["games"] for step in game["steps"]):
                step["arrows"] = []  # they differ for an illegal move
                for move in step, *step["taken_back"]:
                    move["standing"] = move["reason"] = None
        return replay

    def pictures(self, number: int, game: int, turn: int) -> tuple[str | None, str | None]:
        events = self._notes(number).get(game, GameNotes()).pictures.get(turn, (None, None))
        before, after = (f"matches/{number}/pictures/{n}.jpg" if n else None for n in events)
        return before, after

    def revise(self, number: int, version: int, revision: Revision) -> None:
        with self._journal(number) as journal:
            journal.revise(number, version, revision)
            write_exports(journal, number, again=True)
