"""The decoder itself: the likeliest histories so far, and how each still changes them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from companion.referee.judging.decoder import costs
from companion.referee.judging.decoder.blame import play_went_on
from companion.referee.judging.decoder.cube_actions import answered, cube_as_it_lies
from companion.referee.judging.decoder.endings import ended, resumed
from companion.referee.judging.decoder.history import Fit, GameTerms, History
from companion.referee.judging.decoder.moves import unseen_cost
from companion.referee.judging.decoder.steps import Limits, Steps, why_cocked
from companion.referee.judging.decoder.stills import Still
from companion.referee.judging.sighting import read_position
from companion.rules.match import Placement, Player, Standing, Turn
from companion.rules.position import START, pips

# How many histories are kept, and how much costlier than the best they may be.
_AT_THE_TABLE, _LOOKING_AHEAD = (6, 11.0), (12, 16.0)
_WAYS_TO_PLAY = 8  # a position taken from the board: four directions, and either player to move
_USUAL_PIPS = 2 * pips(START.mover)
_LAG = 8  # entries; at the table, those before are settled for good
_SEARCHED, _SEARCHED_WITHIN = 2, 5.0  # the best few histories may have had unseen turns
_WORTH_SEARCHING = 0.5  # how near the best they must be able to come


@dataclass(frozen=True, eq=False)
class Decoder:
    """`histories` has the best first. The game's first `given` entries were told to it."""

    terms: GameTerms
    histories: tuple[History, ...]
    still: Still
    given: int = 0
    previous: Decoder | None = field(default=None, repr=False)

    @property
    def best(self) -> History:
        return self.histories[0]

    @property
    def width(self) -> tuple[int, float]:
        return _LOOKING_AHEAD if self.terms.dice.looks_ahead else _AT_THE_TABLE

    def after(self, still: Still) -> Decoder:
        step = _Step(self, still)
        for history in self.histories:
            step.consider(step.in_view(history))
        for count in 1, 2:
            # Searching for unseen turns is slow, so it is done only where they could come first.
            if step.excess > count * unseen_cost(self.best, still) - _WORTH_SEARCHING:
                step.consider(step.with_unseen_turns(count))
        step.consider(step.taken_from_board())
        return replace(
            self._keeping(step.found), still=still, previous=replace(self, previous=None)
        )

    def ended(self, time: float) -> Decoder:
        """The game is over, whatever else may be in doubt."""
        finished = (ended(h, self.terms.rules, time, self.given) for h in self.histories)
        return replace(self, histories=(min(finished, key=lambda h: h.cost),), previous=None)

    def _keeping(self, found: Iterable[History]) -> Decoder:
        most, within = self.width
        ranked = sorted(found, key=lambda history: history.cost)
        best, kept = ranked[0], dict[object, History]()
        if any(isinstance(entry, Placement) for entry in best.game.entries[-2:]):
            most += _WAYS_TO_PLAY
        settled = 0 if self.terms.dice.looks_ahead else max(len(best.game.entries) - _LAG, 0)
        for history in ranked:
            if len(kept) == most or history.cost > best.cost + within:
                break
            if history.game.entries[:settled] == best.game.entries[:settled]:
                kept.setdefault(history.state, history)
        return replace(self, histories=tuple(kept.values()))


class _Step:
    """One still. Histories that share a position share the work of weighing it."""

    def __init__(self, decoder: Decoder, still: Still) -> None:
        self._decoder, self._still, self._terms = decoder, still, decoder.terms
        self._fits: dict[object, Fit] = {}
        best, self._limits = decoder.best, Limits()
        self.found: list[History] = []
        if best.position:
            fit = self._fit(best)
            self._limits.floor = max(fit.of(best.player, fit.likeliest(best.player)), 0)

    def consider(self, histories: Iterable[History]) -> None:
        for history in histories:
            self.found.append(history)
            self._limits.most = min(self._limits.most, history.cost + self._decoder.width[1])

    @property
    def excess(self) -> float:
        """What the best explanation so far has cost."""
        return self._limits.most - self._decoder.width[1] - self._decoder.best.cost

    def _fit(self, history: History) -> Fit:
        assert history.position is not None
        key = history.anchor, history.position, history.player, history.seating
        if key not in self._fits:
            self._fits[key] = Fit(history, history.position, self._still)
        return self._fits[key]

    def _steps(self, history: History) -> Steps:
        return Steps(history, self._fit(history), self._still, self._terms, self._limits)

    def in_view(self, history: History) -> Iterator[History]:
        still = self._still
        if history.position is None:
            yield history.paying(costs.DISORDER)
            return
        steps, jumbled = self._steps(history), self._fit(history).jumbled
        if history.game.result and not history.won:
            yield history.paying(costs.DISORDER * (still.thrown or not jumbled))
            return
        yield from steps.in_view()
        if jumbled and history.game.entries and not (history.over or still.thrown):
            over = ended(history, self._terms.rules, still.time, self._decoder.given)
            yield over.paying(costs.GAME_ABANDONED - costs.CONCESSION)
        changeable = history.open or history.ends_illegally
        if (
            history.reopened
            and (changeable or not history.throw)
            and steps.misfit(history) > costs.MID_MOVE
        ):
            cost = history.cost + (costs.CORRECTED if changeable else costs.MOVE_CHANGED)
            if cost < self._limits.most:
                again = replace(history.reopened, cost=cost, unplayed=history.unplayed)
                if again.throw and play_went_on(history, self._fit(history), still):
                    again = replace(again, throw=replace(again.throw, disputed=True))
                yield from self._steps(again).in_view()

    def with_unseen_turns(self, count: int) -> Iterator[History]:
        best = self._decoder.best
        for history in self._decoder.histories[:_SEARCHED]:
            if (
                history.position
                and not history.over
                and history.cost < best.cost + _SEARCHED_WITHIN
            ):
                yield from self._steps(history).with_unseen_turns(count)

    def taken_from_board(self) -> Iterator[History]:
        """Dice are thrown on a board that no history explains: play is followed on from there."""
        still, throw, best = self._still, self._still.throw, self._decoder.best
        if not (throw and still.thrown and self.excess >= costs.THROW_IGNORED + costs.NUDGE):
            return
        unknown = [history for history in self._decoder.histories if history.position is None]
        for history in unknown or [best]:
            cost = costs.POSITION_LOST if history.position else 0
            if history.throw:
                roll = next(iter(history.throw.rolls()))
                lost = Turn(
                    history.player, roll, history.position, None, Standing.UNSEEN, still.time
                )
                history = history.with_turn(lost, 0)
            history = answered(resumed(history), still, self._terms.rules)
            for player in Player:
                position, doubtful = read_position(still.reading, history.seat(player))
                race = pips(position.mover) + pips(position.opponent) - _USUAL_PIPS
                placed = history.with_entry(
                    Placement(player, position, cube_as_it_lies(history, still)),
                    cost + costs.EACH_PIP * race * (not history.game.entries),
                    player=player,
                    position=position,
                    anchor=still,
                    doubtful=doubtful,
                    throw=throw,
                    used=throw.number,
                    open=False,
                    reopened=None,
                    certain=len(history.game.entries) + 1,
                )
                playable = not (position.shared_points() or position.win or position.swapped().win)
                if playable and not why_cocked(placed, throw, self._terms):
                    yield placed
