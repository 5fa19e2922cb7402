"""The journal: the only truth about every match, replayed from its events."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from companion.errors import (
    CorrectionError,
    DamagedError,
    HistoryError,
    StorageError,
)
from companion.matchfiles.review.revisions import Record, Revision
from companion.referee.match.facts import Fact
from companion.referee.match.fold import apply, fold
from companion.referee.match.state import MatchState
from companion.rules.match import Match, Standing
from companion.settings import command_for
from companion.storage.checkpoints import Checkpoint, load_checkpoint, save_checkpoint
from companion.storage.codec import Imported, decode
from companion.storage.event_log import ADDITION, DATE, REVISION, EventLog
from companion.storage.old_events import Corrected

_LONG = 2000  # events: about a quarter of a second to fold, and three 7-point matches' worth


@dataclass(frozen=True)
class Summary:
    id: int
    began: datetime
    names: tuple[str, str]
    length: int
    score: tuple[int, int]
    finished: bool
    imported: bool
    corrected: bool
    empty: bool


class Journal(EventLog):
    """A long match is resumed from a checkpoint, which is only a shortcut."""

    def is_long(self, match: int) -> bool:
        return bool(self._rows("SELECT 1 FROM events WHERE match = ? LIMIT ?, 1", match, _LONG))

    def revise(self, number: int, version: int, revision: Revision) -> None:
        """Add to the corrections of a finished match, whose record is at this version."""
        if not self.has_ended(number):
            raise CorrectionError("a match can be corrected once it has ended")
        self.check_complete()
        with self.transaction():
            seq = self._add_event(number, 0, revision)
            query = f"SELECT count(*) FROM events WHERE match = ? AND {REVISION}"
            if self._rows(query, number) != [(version + 1,)]:
                raise CorrectionError("someone else has just corrected this match: look again")
        self._mark(seq)
        self.keep_checkpoint(number)  # a corrected match is listed from its state

    def history(self, match: int) -> list[tuple[float, Fact]]:
        """The match's facts, without the corrections made since."""
        return [timed for _, timed in self.numbered_history(match)]

    def numbered_history(self, match: int) -> list[tuple[int, tuple[float, Fact]]]:
        """With each event's number, by which its pictures are named."""
        found: list[tuple[int, tuple[float, Fact]]] = []
        state, folded = MatchState(), 0
        events = self._events(match, f"NOT {ADDITION}")
        for seq, (at, event) in zip(self.event_numbers(match), events, strict=False):
            if isinstance(event, Fact):
                found.append((seq, (at, event)))
            elif isinstance(event, Corrected):  # only these need the match to be folded
                for _, (then, fact) in found[folded:]:
                    state = apply(state, fact, then)
                folded = len(found)
                found += [(seq, (at, fact)) for fact in event.today(state)]
        return found

    def state(self, match: int) -> MatchState:
        try:
            return fold(self.history(match))
        except HistoryError as error:
            raise DamagedError(f"{self.path} is damaged in match {match}") from error

    def resume(self, match: int) -> MatchState:
        """As `state`, from the match's checkpoint if it has one. Earlier games then lack turns."""
        return deque(self._states(match), maxlen=1)[0].state

    def keep_checkpoint(self, match: int) -> None:
        """At the latest event after which there is nothing to undo, and so no earlier state."""
        states, latest = self._states(match), None
        next(states)
        for point in states:
            latest = point if point.state.undo is None else latest
        if latest:
            save_checkpoint(self._checkpoint_file(match), latest)

    def _checkpoint_file(self, match: int) -> Path:
        return self.path.with_name("checkpoints") / f"{match:05}"

    def _states(self, match: int) -> Iterator[Checkpoint]:
        """The checkpoint or an empty state, and then the state after each later fact."""
        point = load_checkpoint(self._checkpoint_file(match))
        same = "SELECT 1 FROM events WHERE seq = ? AND match = ? AND wall = ?"
        if not (point and self._rows(same, point.event, match, point.wall)):
            point = Checkpoint(0, 0, MatchState())  # a restored journal uses its numbers again
        yield point
        query = (
            "SELECT seq, wall, ifnull(at, 0) + 0.0, kind, data FROM events "
            "WHERE match = ? AND seq > ? ORDER BY seq"
        )
        try:
            for seq, wall, at, kind, data in self._rows(query, match, point.event):
                event = decode(kind, data)
                for fact in event.today(point.state) if isinstance(event, Corrected) else [event]:
                    if isinstance(fact, Fact):
                        yield (point := Checkpoint(seq, wall, apply(point.state, fact, at)))
        except HistoryError as error:
            raise DamagedError(f"{self.path} is damaged in match {match}") from error

    def match(self, number: int) -> Match:
        """With its corrections."""
        return self.record(number).match

    def record(self, number: int) -> Record:
        return Record.of(self.as_played(number), self.additions(number))

    def as_played(self, number: int) -> Match:
        """Uncorrected, with its date and the dice's hash. The seed is there once it has ended."""
        query = f"SELECT {DATE}, imported FROM matches WHERE id = ?"
        found = self._rows(query, min(number, 2**62))
        if not found:
            listing = command_for(self.path.parent, "matches")
            raise StorageError(f"there is no match {number}: {listing} lists them")
        if found[0][1]:
            return next(
                event.match for _, event in self._events(number) if isinstance(event, Imported)
            )
        state, began = self.state(number), datetime.fromtimestamp(found[0][0])
        tags = {
            "Match ID": str(number),
            "EventDate": f"{began:%Y.%m.%d}",
            "EventTime": f"{began:%H.%M}",
            "Transcriber": "Backgammon Companion",
            "DiceHash": state.start.commitment if state.start else "",
            "DiceSeed": state.seed or "",
        }
        games = tuple(game for game in state.match.games if game.entries or game.result)
        return replace(
            state.match,
            games=games,
            tags=(*state.match.tags, *((k, v) for k, v in tags.items() if v)),
        )

    def summaries(self, only: int | None = None) -> list[Summary]:
        query = (
            f"SELECT matches.id, {DATE}, imported, name_a, name_b, length, score_a, score_b "
            "FROM matches LEFT JOIN results ON match = matches.id "
            "WHERE matches.id BETWEEN ifnull(?1, 0) AND ifnull(?1, 1 << 62) ORDER BY matches.id"
        )
        summaries = []
        revised = {row[0] for row in self._rows(f"SELECT match FROM events WHERE {ADDITION}")}
        for number, began, imported, name_a, name_b, length, *score in self._rows(query, only):
            names, finished = (name_a, name_b), length is not None
            corrected = empty = False
            if not (finished and any(score)) or number in revised:
                played = self.as_played(number) if imported else self.resume(number).match
                games = tuple(game for game in played.games if game.entries or game.result)
                record = Record.of(replace(played, games=games), self.additions(number))
                match, corrected = record.match, bool(record.standing)
                names, length, score = match.names, match.rules.length, list(match.score)
                turns = (turn for game in match.games for turn in game.turns)
                empty = not any(score) and all(t.standing is Standing.UNPLAYED for t in turns)
            when, states = (
                datetime.fromtimestamp(began),
                (finished, bool(imported), corrected, empty),
            )
            summaries.append(Summary(number, when, names, length, (score[0], score[1]), *states))
        return summaries
