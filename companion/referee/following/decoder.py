"""The decoder: the likeliest histories of a game, and how each new scene changes them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from operator import add

from companion.referee.following import costs
from companion.referee.following.blame import (
    as_recorded,
    doubts_from,
    is_illegal,
    no_longer_shown,
    unfinished,
)
from companion.referee.following.endings import Moment, ended, is_jumbled, last_moment, with_moment
from companion.referee.following.history import UNSEEN, GameTerms, History
from companion.referee.following.scene import Scene
from companion.referee.following.search import NEAR, Ranked, search
from companion.referee.following.steps import Steps
from companion.referee.following.throws import Throw
from companion.referee.following.timing import TO_FINISH
from companion.referee.reading import Seating
from companion.rules.match import Entry, Result, Turn
from companion.rules.position import Position

_CLEARED_AFTER = 3.0  # seconds for which a board must stay jumbled


def _as_recorded(terms: GameTerms, history: History, doubts: Iterable[float]) -> tuple[Entry, ...]:
    given = len(terms.game.entries)
    own = map(as_recorded, history.entries[given:], islice(doubts, given, None))
    return (*history.entries[:given], *own)


@dataclass(frozen=True, eq=False)
class Decoder:
    """The best history is `ranked` first. Its `entries` have the standings that doubt allows.

    Clearing the board looks like play at first, so the game may have ended at any of the last few
    `moments` before the board was jumbled.
    """

    terms: GameTerms
    scene: Scene
    ranked: tuple[Ranked, ...] = ()
    entries: tuple[Entry, ...] = ()
    moments: tuple[Moment, ...] = ()
    jumbled_since: float | None = None

    @classmethod
    def of(cls, terms: GameTerms, scene: Scene, histories: Iterable[History]) -> Decoder:
        return cls(terms, scene)._with(scene, search(Steps(scene, terms), histories, False), None)

    def _with(self, scene: Scene, ranked: tuple[Ranked, ...], jumbled: float | None) -> Decoder:
        best, *others = ranked
        doubts = doubts_from(best.history, [(r.cost - best.cost, r.history) for r in others])
        for rival in others:
            if rival.history.throw_number != UNSEEN and doubts:
                doubts[-1] += unfinished(best.history, rival.history, rival.waited)
        for index, (was, now) in enumerate(zip(self.entries, best.history.entries, strict=False)):
            if is_illegal(was) and is_illegal(now):
                doubts[index] = 0  # a flag is taken back only for a better story
        if doubts and best.history.throw is None and no_longer_shown(best.history, scene.board):
            doubts[-1] = 1
        entries = _as_recorded(self.terms, best.history, map(add, best.history.doubts, doubts))
        moments = self.moments
        if self.terms.dice and jumbled is None:
            moments = with_moment(moments, Moment.of(best.cost, best.history, entries, scene))
        return Decoder(self.terms, scene, ranked, entries, moments, jumbled)

    @property
    def best(self) -> History:
        return self.ranked[0].history

    @property
    def seating(self) -> Seating | None:
        """Once play has shown it. A board alone looks the same whoever has which checkers."""
        seatings = {history.seating for history in self._near_best}
        return seatings.pop() if len(seatings) == 1 else None

    @property
    def _near_best(self) -> list[History]:
        return [item.history for item in self.ranked if item.cost < self.ranked[0].cost + NEAR]

    @property
    def steps(self) -> Steps:
        return Steps(self.scene, self.terms)

    @property
    def throw(self) -> Throw | None:
        """The one in play, if it was seen or told."""
        return self.scene.throw(self.best.throw)

    @property
    def just_played(self) -> bool:
        """Nobody has thrown since the last turn, not even cocked dice."""
        best = self.best
        ended_at = best.anchors[best.player.other].time
        return best.throw is None and not any(time >= ended_at for time, _ in best.unplayed[-1:])

    @property
    def cleared(self) -> bool:
        """The board has stayed jumbled for a while, and no dice have been thrown on it."""
        since, made = self.jumbled_since, self.scene.throws.made
        if since is None:
            return False
        thrown = any(throw.time >= since and not throw.lone for throw in made[-1:])
        return self.scene.time - since >= _CLEARED_AFTER and not thrown

    def positions_of(self, turn: Turn) -> tuple[Position, Position]:
        """Before and after one of the `entries`, as they lay on the board."""
        played = self.best.entries[len(self.entries) - 1 - self.entries[::-1].index(turn)]
        assert isinstance(played, Turn) and played.before and played.after
        return played.before, played.after

    def other_results(self, turn: Turn) -> list[Position]:
        """What the last turn's near rivals make of it."""
        lasts = (entry for history in self._near_best for entry in history.entries[-1:])
        return [
            e.after for e in lasts if isinstance(e, Turn) and e.player is turn.player and e.after
        ]

    def set_up_anew(self) -> Decoder:
        """The board counts as cleared, however like the start position the game still was."""
        return replace(self, jumbled_since=self.scene.time - _CLEARED_AFTER)

    def last_standing(self) -> History:
        """The best history if the game is over. What the board shows now is then of no account."""
        return last_moment(self.moments, self.scene, self.terms).history

    def ending(self) -> tuple[tuple[Entry, ...], Result]:
        _, history, entries, *_ = last_moment(self.moments, self.scene, self.terms)
        history, result = ended(history, self.scene, self.terms)
        return (*entries, *history.entries[len(entries) :]), result

    def after(self, scene: Scene) -> Decoder:
        was, steps, jumbled = self.scene, Steps(scene, self.terms), self.jumbled_since
        cube_moved = scene.cube.moved_at != was.cube.moved_at
        if not (cube_moved or self._is_news(scene)):
            ranked = tuple([item.at(scene) for item in self.ranked])
            if all(now is then for now, then in zip(ranked, self.ranked, strict=True)):
                return Decoder(self.terms, scene, ranked, self.entries, self.moments, jumbled)
            ranked = tuple(sorted(ranked, key=lambda item: item.cost))
            return self._with(scene, ranked, jumbled)
        self, last = self._without_outdated(scene), len(was.throws.made) - 1
        histories = [item.history for item in self.ranked]
        if scene.board.views != was.board.views:
            jumbled = (jumbled or scene.time) if is_jumbled(self.best, scene.board) else None
        if self.terms.dice and scene.throw(last + 1):
            unknown = [history for history in histories if history.position is None]
            if unknown or steps.to_stay(self.best) >= costs.DISORDER:
                histories += [h for lost in unknown or [self.best] for h in steps.lost(lost)]
        return self._with(scene, search(steps, histories, cube_moved and not jumbled), jumbled)

    def _without_outdated(self, scene: Scene) -> Decoder:
        """What was made of dice or places before they were read anew is to be made again."""
        was, last = self.scene, len(self.scene.throws.made) - 1
        throw_anew = last >= 0 and scene.throws.made[last].dice != was.throws.made[last].dice
        pairs = zip(was.board.views, scene.board.views, strict=True)
        anew = {old for old, new in pairs if old is not new and old.changes == new.changes}
        playing = {len(r.history.entries) for r in self.ranked if r.history.throw is not None}

        def holds(history: History) -> bool:
            mover = history.player.other
            (views, held, time), colour = history.anchors[mover], history.seat(mover).colour
            recent = scene.time - time < TO_FINISH and len(history.entries) - 1 in playing
            relied = recent and any(
                v in anew and v.counts[colour] != n for v, n in zip(views, held, strict=True) if v
            )
            return not (relied or (throw_anew and history.passed_over == last))

        if not (throw_anew or anew):
            return self
        ranked = tuple(item for item in self.ranked if holds(item.history)) or self.ranked
        return replace(
            self, ranked=ranked, moments=tuple(m for m in self.moments if holds(m.history))
        )

    def _is_news(self, scene: Scene) -> bool:
        """A hand that only passes over the board changes no history's cost."""
        was, now = self.scene.board, scene.board
        if scene.throws.made != self.scene.throws.made:
            return True
        if now is was:
            return False
        times = [t.ended + scene.lag for t in scene.throws.made[-2:] if t.ended]
        times += [anchor.time for anchor in self.best.anchors]
        return now.blind != was.blind or now.as_of(max(times)) != was.as_of(max(times))
