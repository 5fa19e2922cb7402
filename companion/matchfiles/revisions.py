"""A record with its corrections. Each correction is kept as a fact, and so is each undoing.

A `Revised` holds the game that its correction made, so that a stored record does not depend on
how a later release checks turns. These names and fields are a stored format.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeAlias

from companion.errors import CorrectionError, HistoryError
from companion.matchfiles.corrections import (
    Confirm,
    Correction,
    SetResult,
    SetTurn,
    corrected,
    describe,
    replaced_steps,
)
from companion.matchfiles.doubts import Doubt, find_doubts
from companion.rules.match import Game, Match, Turn


@dataclass(frozen=True)
class Revised:
    """`origins` has each turn's index as first recorded, or None for one that was put in.

    `settled` are the keys of doubts that a person has looked at and left standing. A result that a
    person has `stated` sets the next game's score, even if it is the one that the record had.
    """

    number: int
    game: Game
    origins: tuple[int | None, ...]
    settled: tuple[str, ...]
    words: str
    stated: bool = False


@dataclass(frozen=True)
class RevisionUndone:
    """The latest revision that still stands is taken back."""


Revision: TypeAlias = Revised | RevisionUndone


@dataclass(frozen=True)
class Record:
    """`version` counts every revision and undoing; `standing` holds those not undone."""

    match: Match
    standing: tuple[Revised, ...] = ()
    version: int = 0

    @classmethod
    def of(cls, match: Match, revisions: Iterable[Revision]) -> Record:
        standing: list[Revised] = []
        revisions = list(revisions)
        for revision in revisions:
            standing = [*standing, revision] if isinstance(revision, Revised) else standing[:-1]
        for revised in standing:
            match = _with_revised(match, revised)
        return cls(match, tuple(standing), len(revisions))

    def game(self, number: int) -> Game:
        if not 1 <= number <= len(self.match.games):
            raise CorrectionError(f"there is no game {number}")
        return self.match.games[number - 1]

    def origins(self, number: int) -> tuple[int | None, ...]:
        latest = (revised.origins for revised in self.standing[::-1] if revised.number == number)
        return next(latest, tuple(range(len(self.game(number).turns))))

    @property
    def doubts(self) -> list[Doubt]:
        settled = {(revised.number, key) for revised in self.standing for key in revised.settled}
        return [
            doubt
            for number, game in enumerate(self.match.games, 1)
            for doubt in find_doubts(self.match, number, game)
            if (number, doubt.key) not in settled
        ]

    def revise(self, correction: Correction) -> Revised:
        number, old = correction.game, self.game(correction.game)
        new, steps = corrected(old, correction), replaced_steps(old, correction)
        first, last = (
            sum(isinstance(entry, Turn) for entry in old.entries[:step])
            for step in (steps.start, steps.stop)
        )
        origins = list(self.origins(number))
        if len(new.turns) != len(origins):
            origins[first:last] = [None] * isinstance(correction, SetTurn)
        settled: list[str] = []
        if isinstance(correction, Confirm):
            doubts = find_doubts(self.match, number, new)
            shown = [d for d in self.doubts if (d.game, d.step) == (number, correction.step)]
            settled = [doubt.key for doubt in doubts if doubt in shown]
        turn = f"turn {first + 1}" if steps.start < len(old.entries) else "end"
        words = f"Game {number}, {turn}: {describe(old, correction, self.match.names)}"
        at_end = correction.step == len(old.entries) and isinstance(correction, Confirm)
        stated = new.result is not None and (at_end or isinstance(correction, SetResult))
        return Revised(number, new, tuple(origins), tuple(settled), words, stated)


def _with_revised(match: Match, revised: Revised) -> Match:
    if not 1 <= (number := revised.number) <= len(match.games):
        raise HistoryError(f"a correction is of game {number}, which the match does not have")
    old, later = match.games[number - 1], match.games[number:]
    game = replace(revised.game, score=old.score, crawford=old.crawford)
    match = replace(match, games=(*match.games[: number - 1], game))
    moved = revised.stated or game.score_after != old.score_after
    for following in later:
        # From a game that begins at the right score, the record's own scores hold again.
        if moved := moved and following.score != match.score:
            blank = match.next_game()
            following = replace(following, score=blank.score, crawford=blank.crawford)
        match = replace(match, games=(*match.games, following))
    return match
