"""The verdict on one turn: the legal results against the best reading that ignores the rules."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion.referee.judging.evidence import BESIDE_BOARD, FULL_ROW, NO_CAUSE_FOR_BAR
from companion.referee.judging.facing import as_meant
from companion.referee.judging.position_before import (
    contradicted,
    full_rows,
    other_positions,
    unsighted,
    waiting_to_enter,
)
from companion.referee.judging.sighting import (
    SETTLED,
    Sighting,
    blurred_places,
    disturbed_stack,
    hidden_change,
    hit_places,
    in_full_view,
    lookalikes,
    looks_jumbled,
    miscoloured,
    only_stacks_differ,
    unconfirmed,
    unseen_changes,
)
from companion.referee.reading import BAR_PLACE, Reading, Seating
from companion.rules.faults import Fault, find_fault
from companion.rules.plays import legal_results, moved
from companion.rules.position import BAR, OFF, Position, Roll

# A share is a part of the odds of all positions, legal or not. These were set on simulated
# matches (docs/figures.md): each is as bold as it could be with no false alarm there.
_LEGAL_FROM = 0.85  # the best legal result's share, from which it is believed
_BEYOND_DOUBT = 0.99  # under this, places that were hard to read stay in doubt for the next turn
_NOT_MOVED_BELOW = 0.05  # all legal results together; lenient, since it only brings a reminder
_ILLEGAL_BELOW = 0.002  # all legal results together; one unseen checker alone has odds of 0.02
_STACK_EXPLAINS_FROM = 0.05  # a legal play's odds against the illegal one's, stacks left uncounted
_MISREADS_IF_LEGAL, _MISREADS_IF_ILLEGAL = 4, 2  # the most that either verdict may suppose
_MOST_RIVALS, _RIVAL_WITHIN = 4, 200  # other legal results are kept up to so many times less likely
_MOST_DOUBTS_TRIED = 2  # a move over more doubtful points may have started from anything
_TIE_WITHIN = 0.5  # log odds; nearer than this, the players are asked which it was
_NOT_CERTAIN = "The position before this move was not certain"


class Verdict(StrEnum):
    LEGAL = "legal"
    ILLEGAL = "illegal"
    UNSURE = "unsure"


class Doubt(StrEnum):
    HAND = "hand"
    NOT_MOVED = "not-moved"
    STACK = "stack"  # it hinges on a second layer, which no prompt would uncover
    UNCLEAR = "unclear"
    TIE = "tie"
    EARLIER = "earlier"  # no legal play fits, but the position before was itself in doubt
    JUMBLED = "jumbled"


@dataclass(frozen=True)
class Judgement:
    """`result` is the best legal result, and `seen` the best reading that ignores the rules.

    `rivals` are other legal results, with how much less likely they are; `misfit` says the same
    of `result` against a perfect sighting, and `misfit_if_illegal` of any move that breaks the
    rules. All are natural logarithms. `seen_otherwise` are positions that a second layer makes
    look like an illegal `seen`, with how much less likely they are.
    """

    verdict: Verdict
    result: Position
    seen: Position
    reason: str | None = None
    doubt: Doubt | None = None
    fault: Fault | None = None
    doubtful: frozenset[int] = frozenset()
    rivals: tuple[tuple[Position, float], ...] = ()
    seen_otherwise: tuple[tuple[Position, float], ...] = ()
    misfit: float = 0
    misfit_if_illegal: float = 0
    beside_board: bool = False


@lru_cache(maxsize=8)
def candidates(before: Position, roll: Roll) -> tuple[list[Position], NDArray[np.intp]]:
    results = list(legal_results(before, roll))
    return results, np.array([(result.mover, result.opponent) for result in results])


class _Case:
    """One turn's reading, weighed against every legal result. `legal` is the verdict at best."""

    def __init__(
        self, before: Position, roll: Roll, sighting: Sighting, doubtful: frozenset[int]
    ) -> None:
        self.before, self.roll, self.sighting, self.doubtful = before, roll, sighting, doubtful
        self.results, sides = candidates(before, roll)
        odds = sighting.mover.of(sides[:, 0]) * sighting.opponent.of(sides[:, 1])
        # After a legal hit it is no surprise that the checker is missing from the board.
        on_bar = max(before.opponent[BAR], sighting.visible[1][BAR])
        beside = np.maximum(sides[:, 1, BAR] - on_bar, 0)
        bar = sighting.opponent.odds[BAR]
        as_if_seen = bar.max() / bar[sides[:, 1, BAR]]
        excuse = np.minimum((BESIDE_BOARD / NO_CAUSE_FOR_BAR) ** beside, as_if_seen)
        excused = odds * excuse + 1e-300
        total = sighting.mover.total * sighting.opponent.total + (excused - odds).sum()
        shares = excused / total
        best, *others = np.argsort(-shares)[: _MOST_RIVALS + 1]
        self.result, self.share, self.legal_share = self.results[best], shares[best], shares.sum()
        rivals = tuple(
            (self.results[index], math.log(self.share / shares[index]))
            for index in others
            if shares[index] > self.share / _RIVAL_WITHIN
        )
        self.legal = Judgement(
            Verdict.LEGAL,
            self.result,
            self.result,
            rivals=rivals,
            misfit=-math.log(excused[best]),
            misfit_if_illegal=-math.log(total * _ILLEGAL_BELOW),
            beside_board=bool(beside[best]),
        )
        self.misreads = sighting.misreads_needed(self.result)
        self.jumbled = looks_jumbled(sighting.reading, sighting.seating, before)
        self.lingering = doubtful and doubtful & unconfirmed(sighting, self.result)
        if beside[best] and doubtful & hit_places(sighting, before, self.result):
            self.lingering |= {BAR_PLACE}  # a blot that was never there is not on the bar either
        self.outweighs = self.share >= _LEGAL_FROM and self.misreads <= _MISREADS_IF_LEGAL
        # A play made in full view is not doubted for what else a second layer might be hiding.
        self.in_view = self.share >= _LEGAL_FROM * self.legal_share and in_full_view(
            sighting, before, self.result
        )

    @cached_property
    def seen(self) -> Position:
        return self.result if self.share > 0.5 else self.sighting.likeliest()

    @cached_property
    def in_doubt_before(self) -> frozenset[int]:
        """The doubts handed on need not cover a line that has since replaced the record's."""
        return self.doubtful | unsighted(self.sighting, self.before)

    def unsure(self, doubt: Doubt, reason: str, **changes: Any) -> Judgement:
        return replace(self.legal, verdict=Verdict.UNSURE, doubt=doubt, reason=reason, **changes)


def _hand_in_the_way(case: _Case) -> Judgement | None:
    if not case.sighting.reading.hand:
        return None
    reason = "A hand is over the board"
    return Judgement(Verdict.UNSURE, case.results[0], case.before, reason, Doubt.HAND)


def _board_cleared(case: _Case) -> Judgement | None:
    gone = not any(case.sighting.visible[0])
    win = next((result for result in (case.result, *case.results) if gone and result.win), None)
    if win and (case.jumbled or case.sighting.misreads_needed(win)):  # the loser is tidying up
        return case.unsure(
            Doubt.STACK, "The board was cleared as the game ended", result=win, seen=win
        )
    if case.jumbled and not win:
        return case.unsure(
            Doubt.JUMBLED, "The board no longer shows this game", seen=case.sighting.likeliest()
        )
    return None


def _stack_handled(case: _Case) -> Judgement | None:
    believed = case.in_view or case.outweighs
    if not (believed and (stack := disturbed_stack(case.sighting, case.before, case.result))):
        return None
    doubtful = case.lingering | {case.sighting.seating.place(stack)}
    reason, seen = f"Cannot count the stack on the {stack} point", moved(case.result, stack, OFF)[0]
    return case.unsure(Doubt.STACK, reason, seen=seen, doubtful=doubtful)


def _legal_play(case: _Case) -> Judgement | None:
    if case.in_view or (
        case.outweighs and not hidden_change(case.sighting, case.before, case.result)
    ):
        blurred = blurred_places(case.sighting) if case.share < _BEYOND_DOUBT else set()
        return replace(case.legal, doubtful=case.lingering | blurred)
    return None


def _not_moved(case: _Case) -> Judgement | None:
    before = case.before
    if not (
        case.seen == before != case.result and case.legal_share < _NOT_MOVED_BELOW and case.misreads
    ):
        return None
    if _stack_could_explain(case):
        return _accusation(case)
    if waiting := waiting_to_enter(case.sighting, before, case.roll, case.in_doubt_before):
        return case.unsure(Doubt.EARLIER, _NOT_CERTAIN, seen=waiting, doubtful=case.lingering)
    doubtful = case.lingering | case.sighting.unsettled(case.result)
    fault = find_fault(before, before, case.roll)
    return case.unsure(
        Doubt.NOT_MOVED, "Move not made yet", seen=before, fault=fault, doubtful=doubtful
    )


def _illegal_play(case: _Case) -> Judgement | None:
    sighting, seen = case.sighting, case.seen
    if sighting.misreads_needed(seen) > _MISREADS_IF_ILLEGAL or case.legal_share >= _ILLEGAL_BELOW:
        return None
    # The odds shrink with each hidden checker, but a touched stack hides four as well as one.
    # They also take each checker of the wrong colour for two misreads.
    excused = any(
        only_stacks_differ(sighting, case.before, play, seen)
        or miscoloured(sighting, case.before, play)
        for play in case.results
    )
    return None if excused else _accusation(case)


# The first rule that applies gives the verdict. docs/architecture.md has them as a table.
_RULES = _hand_in_the_way, _board_cleared, _stack_handled, _legal_play, _not_moved, _illegal_play


def judge(
    before: Position,
    roll: Roll,
    reading: Reading,
    seating: Seating,
    doubtful: frozenset[int] = frozenset(),
) -> Judgement:
    """Judge the mover's turn. Nobody is accused if `before` may be wrong in `doubtful` places."""
    case = _Case(before, roll, Sighting(reading, seating, before), doubtful)
    return next(filter(None, (rule(case) for rule in _RULES)), None) or _unclear(case)


def _stack_could_explain(case: _Case) -> bool:
    """Whether a legal play fits, if the record has a second layer miscounted."""
    sighting, before, seen, doubtful = case.sighting, case.before, case.seen, case.doubtful
    own, other = (
        evidence.miscounted(
            sighting.reading,
            seat,
            side,
            [p for p in range(1, BAR) if side[p] + (seat.place(p) in doubtful) > FULL_ROW],
        )
        for evidence, seat, side in zip(
            (sighting.mover, sighting.opponent),
            sighting.seatings,
            (before.mover, before.opponent),
            strict=True,
        )
    )
    sides = candidates(before, case.roll)[1]
    legal = (own.of(sides[:, 0]) * other.of(sides[:, 1])).max()
    as_seen = own.of(np.array(seen.mover)) * other.of(np.array(seen.opponent))
    return bool(legal > as_seen * _STACK_EXPLAINS_FROM)


def _doubt_could_explain(case: _Case, concerned: set[int]) -> bool:
    """Whether a legal play fits, if the record has the doubtful places wrong."""
    sighting, before, doubtful = case.sighting, case.before, case.in_doubt_before
    points = doubtful - full_rows(sighting, before) - {BAR_PLACE}
    if concerned & points and (
        len(concerned & points) > _MOST_DOUBTS_TRIED or points & contradicted(sighting, before)
    ):
        return True
    tried = doubtful & concerned
    tried |= points if len(points) <= _MOST_DOUBTS_TRIED else frozenset()
    for other in other_positions(sighting, before, case.seen, tried, doubtful):
        again = Sighting(sighting.reading, sighting.seating, other)
        if _Case(other, case.roll, again, frozenset()).legal.misfit < case.legal.misfit_if_illegal:
            return True
    return False


def _accusation(case: _Case) -> Judgement:
    """Illegal, unless the fault may lie in the position before."""
    sighting, before, seen, doubtful = case.sighting, case.before, case.seen, case.doubtful
    fault = find_fault(before, seen, case.roll)
    assert fault is not None
    named = {sighting.seating.place(point) for point in fault.points if point}
    concerned = sighting.differing(before, seen) | named
    # A checker that comes back from nowhere was never borne off, only hidden.
    unproven = seen.mover[OFF] < before.mover[OFF] or seen.opponent[OFF] < before.opponent[OFF]
    still_doubtful = (doubtful - {BAR_PLACE}) & unconfirmed(sighting, seen)
    judgement = case.unsure(
        Doubt.EARLIER,
        _NOT_CERTAIN,
        seen=seen,
        doubtful=still_doubtful | sighting.unsettled(seen),
        seen_otherwise=tuple(
            (other, sighting.misfit(other) - sighting.misfit(seen))
            for other in lookalikes(sighting, before, seen)[:_MOST_RIVALS]
        ),
    )
    if unproven or _stack_could_explain(case) or _doubt_could_explain(case, concerned):
        return judgement
    seen = as_meant(before, seen, case.roll)
    fault = find_fault(before, seen, case.roll) or fault
    return replace(
        judgement, verdict=Verdict.ILLEGAL, seen=seen, doubt=None, fault=fault, reason=fault.message
    )


def _unclear(case: _Case) -> Judgement:
    """No rule applies, so the doubt is named: a second layer, or the point to straighten."""
    sighting, result, place_of = case.sighting, case.result, case.sighting.seating.place
    hidden = unseen_changes(sighting, case.before, result)
    doubtful = case.lingering | sighting.unsettled(result)
    in_doubt = doubtful | set(map(place_of, hidden))
    own = sighting.visible[0]
    stacks = [p for p in range(1, BAR) if own[p] >= FULL_ROW and place_of(p) in in_doubt]
    blurred = in_doubt & (blurred_places(sighting) - sighting.full_rows())
    if stacks and not case.misreads and not blurred:
        reason = f"Cannot count the stack on the {stacks[0]} point"
        doubtful = case.lingering | set(map(place_of, stacks))
        return case.unsure(Doubt.STACK, reason, seen=case.seen, doubtful=doubtful)
    certainty = sighting.certainty(result)

    def worth_naming(point: int) -> tuple[bool, bool, float]:
        place = sighting.reading.places[place_of(point)]
        shaky = point in hidden or certainty[point] < SETTLED
        return not shaky, not (place.covered or result.mover[point]), certainty[point]

    point = min(certainty, key=worth_naming)
    verb = "Uncover" if sighting.reading.places[place_of(point)].covered else "Straighten"
    reason = "Check the bar" if place_of(point) == BAR_PLACE else f"{verb} the {point} point"
    tied = any(penalty < _TIE_WITHIN for _, penalty in case.legal.rivals)
    if case.misreads:  # a checker that is not accounted for may be on any second layer
        doubtful |= sighting.full_rows()
    return case.unsure(
        Doubt.TIE if tied else Doubt.UNCLEAR, reason, seen=case.seen, doubtful=doubtful
    )
