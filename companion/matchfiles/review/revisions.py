"""A record with its corrections. Each correction is kept as a fact, and so is each undoing.

A `Revised` holds the game that its correction made, so that a stored record does not depend on
how a later release checks turns. These names and fields are a stored format.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple, TypeAlias

from companion.errors import CorrectionError, HistoryError
from companion.matchfiles.analysis.summary import Analysis
from companion.matchfiles.review.corrections import (
    Confirm,
    Correction,
    SetResult,
    SetTurn,
    corrected,
    describe,
    replaced_steps,
)
from companion.matchfiles.review.doubts import Doubt, find_doubts
from companion.matchfiles.review.regrouping import Regroup, Regrouped, regrouped
from companion.matchfiles.sameness import fingerprint
from companion.rules.match import Game, Match, Turn


@dataclass(frozen=True)
class Revised:
    """`origins` has each turn's index as first recorded or last regrouped; None if it was put in.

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
class Relabelled:
    """The players' names, and tags that are changed. An empty one is taken out."""

    names: tuple[str, str]
    tags: tuple[tuple[str, str], ...]
    words: str = "The names, event or date are changed"


@dataclass(frozen=True)
class RevisionUndone:
    """The latest revision that still stands is taken back."""


Change: TypeAlias = Revised | Regrouped | Relabelled
Revision: TypeAlias = Change | RevisionUndone


@dataclass(frozen=True)
class Analysed:
    """Another program's analysis, which came with a file of the match that has this fingerprint."""

    fingerprint: str
    analysis: Analysis


class Origin(NamedTuple):
    """A turn as first recorded: its game from 1, and its index among that game's turns."""

    game: int
    turn: int


class _Past(NamedTuple):
    """Of one game. `kept` has each of its turns' places among the `origins`."""

    origins: tuple[Origin | None, ...]
    kept: tuple[int | None, ...]
    settled: frozenset[str] = frozenset()

    @classmethod
    def of(cls, origins: Iterable[Origin | None], settled: frozenset[str]) -> _Past:
        return cls(origins := tuple(origins), tuple(range(len(origins))), settled)


@dataclass(frozen=True)
class Record:
    """`version` counts every revision and undoing; `standing` holds those not undone."""

    match: Match
    standing: tuple[Change, ...] = ()
    version: int = 0
    analysed: tuple[Analysed, ...] = ()
    pasts: Mapping[int, _Past] = field(default_factory=dict)

    @classmethod
    def of(cls, match: Match, additions: Iterable[Revision | Analysed]) -> Record:
        standing: list[Change] = []
        analysed, version = [], 0
        for added in additions:
            if isinstance(added, Analysed):
                analysed.append(added)
            else:
                standing = (
                    standing[:-1] if isinstance(added, RevisionUndone) else [*standing, added]
                )
                version += 1
        record = cls(match, tuple(standing), version, tuple(analysed))
        for change in standing:
            record = record._after(change)
        return record

    def _after(self, change: Change) -> Record:
        match = self.match
        if isinstance(change, Relabelled):
            tags = tuple(tag for tag in (dict(match.tags) | dict(change.tags)).items() if tag[1])
            return replace(self, match=replace(match, names=change.names, tags=tags))
        number, replaced = change.number, change.replaced if isinstance(change, Regrouped) else 1
        if not 1 <= number <= len(match.games) + 1 - replaced:
            raise HistoryError(f"a correction is of game {number}, which the match does not have")
        if isinstance(change, Regrouped):
            match = _with_games(match, number, replaced, change.games, stated=False)
            return replace(self, match=match, pasts=self._regrouped(change))
        past = self._past(number)
        past = _Past(past.origins, change.origins, past.settled.union(change.settled))
        match = _with_games(match, number, 1, (change.game,), change.stated)
        return replace(self, match=match, pasts={**self.pasts, number: past})

    def _regrouped(self, change: Regrouped) -> dict[int, _Past]:
        pasts = [self._past(n + 1) for n in range(len(self.match.games))]
        old = range(change.number, change.number + change.replaced)
        origins = (origin for number in old for origin in self.origins(number))
        settled = frozenset(key for number in old for key in pasts[number - 1].settled)
        new = [_Past.of(islice(origins, len(game.turns)), settled) for game in change.games]
        pasts[old.start - 1 : old.stop - 1] = new
        return dict(enumerate(pasts, 1))

    def _past(self, number: int) -> _Past:
        return self.pasts.get(number) or _Past.of(
            (Origin(number, turn) for turn in range(len(self.game(number).turns))), frozenset()
        )

    def game(self, number: int) -> Game:
        if not 1 <= number <= len(self.match.games):
            raise CorrectionError(f"there is no game {number}")
        return self.match.games[number - 1]

    def origins(self, number: int) -> list[Origin | None]:
        """Of each of that game's turns. One that was put in has none."""
        past = self._past(number)
        return [None if index is None else past.origins[index] for index in past.kept]

    @property
    def own_analysis(self) -> Analysis | None:
        """The latest that came with a file, unless a correction has overtaken it."""
        now = fingerprint(self.match) if self.analysed else None
        fitting = (each.analysis for each in self.analysed[::-1] if each.fingerprint == now)
        if (found := next(fitting, None)) is None:
            return None
        named = zip(found.players, self.match.names, strict=True)
        return replace(found, players=[replace(player, name=name) for player, name in named])

    @property
    def doubts(self) -> list[Doubt]:
        return [
            doubt
            for number, game in enumerate(self.match.games, 1)
            for doubt in find_doubts(self.match, number, game)
            if doubt.key not in self._past(number).settled
        ]

    def revise(self, correction: Correction | Regroup) -> Revised | Regrouped:
        number, old = correction.game, self.game(correction.game)
        if isinstance(correction, Regroup):
            return regrouped(self.match, correction)
        new, steps = corrected(old, correction), replaced_steps(old, correction)
        first, last = (
            sum(isinstance(entry, Turn) for entry in old.entries[:step])
            for step in (steps.start, steps.stop)
        )
        origins = list(self._past(number).kept)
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


def _with_games(
    match: Match, number: int, replaced: int, games: tuple[Game, ...], stated: bool
) -> Match:
    old, later = match.games[number - 1 :][:replaced], match.games[number - 1 + replaced :]
    if old:
        games = tuple(replace(g, score=old[0].score, crawford=old[0].crawford) for g in games)
    match = replace(match, games=(*match.games[: number - 1], *games))
    moved = stated or (bool(old) and match.score != old[-1].score_after)
    for following in later:
        # From a game that begins at the right score, the record's own scores hold again.
        if moved := moved and following.score != match.score:
            blank = match.next_game()
            following = replace(following, score=blank.score, crawford=blank.crawford)
        match = replace(match, games=(*match.games, following))
    return match
