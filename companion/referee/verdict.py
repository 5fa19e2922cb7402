"""The verdict on one turn: the legal results against the best reading that ignores the rules."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from companion.referee.evidence import BESIDE_BOARD, FULL_ROW, NO_CAUSE_FOR_BAR
from companion.referee.reading import BAR_PLACE, Reading, Seating
from companion.referee.sighting import (
    SETTLED,
    Sighting,
    disturbed_stack,
    hidden_change,
    in_full_view,
    looks_jumbled,
    unconfirmed,
    unseen_changes,
    wavering,
)
from companion.rules.faults import Fault, find_fault
from companion.rules.plays import legal_results, moved
from companion.rules.position import BAR, OFF, Position, Roll, Side

_LEGAL_FROM = 0.85  # the share of all readings that the best legal one must have
_ILLEGAL_BELOW = 0.002  # the share that all the legal ones together must stay under
_MOST_STRAIN = 2
_MOST_RIVALS = 4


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
    of `result` against a perfect sighting. Both are natural logarithms. `seen_otherwise` are
    positions that a second layer makes look like an illegal `seen`.
    """

    verdict: Verdict
    result: Position
    seen: Position
    reason: str | None = None
    doubt: Doubt | None = None
    fault: Fault | None = None
    doubtful: frozenset[int] = frozenset()
    rivals: tuple[tuple[Position, float], ...] = ()
    seen_otherwise: tuple[Position, ...] = ()
    misfit: float = 0
    beside_board: bool = False


@lru_cache(maxsize=8)
def candidates(before: Position, roll: Roll) -> tuple[list[Position], NDArray[np.intp]]:
    results = list(legal_results(before, roll))
    return results, np.array([(result.mover, result.opponent) for result in results])


def judge(
    before: Position,
    roll: Roll,
    reading: Reading,
    seating: Seating,
    doubtful: frozenset[int] = frozenset(),
) -> Judgement:
    """Judge the mover's turn. Nobody is accused over the `doubtful` places of `before`."""
    sighting = Sighting(reading, seating, before)
    results, sides = candidates(before, roll)
    if reading.hand:
        return Judgement(Verdict.UNSURE, results[0], before, "A hand is over the board", Doubt.HAND)
    odds = sighting.mover.of(sides[:, 0]) * sighting.opponent.of(sides[:, 1])
    # After a legal hit it is no surprise that the checker is missing from the board.
    beside = np.maximum(sides[:, 1, BAR] - max(before.opponent[BAR], sighting.visible[1][BAR]), 0)
    excused = odds * (BESIDE_BOARD / NO_CAUSE_FOR_BAR) ** beside + 1e-300
    shares = excused / (sighting.mover.total * sighting.opponent.total + (excused - odds).sum())
    ranking = np.argsort(-shares)[: _MOST_RIVALS + 1]
    best, result = ranking[0], results[ranking[0]]
    judgement = Judgement(
        Verdict.LEGAL,
        result,
        seen=result,
        rivals=tuple(
            (results[index], math.log(shares[best] / shares[index]))
            for index in ranking[1:]
            if shares[index] > shares[best] / 200
        ),
        misfit=-math.log(excused[best]),
        beside_board=bool(beside[best]),
    )
    jumbled = looks_jumbled(reading, seating, before)
    if not any(sighting.visible[0]) and (winning := [r for r in (result, *results) if r.win]):
        if jumbled or sighting.strain(winning[0]):  # the loser is already gathering checkers
            return replace(
                judgement,
                verdict=Verdict.UNSURE,
                result=winning[0],
                seen=winning[0],
                doubt=Doubt.STACK,
                reason="The board was cleared as the game ended",
            )
    elif jumbled:
        return replace(
            judgement,
            verdict=Verdict.UNSURE,
            seen=sighting.likeliest(),
            doubt=Doubt.JUMBLED,
            reason="The board no longer shows this game",
        )

    lingering = doubtful & unconfirmed(sighting, result)
    hidden = hidden_change(sighting, before, result)
    outweighs = shares[best] >= _LEGAL_FROM and sighting.strain(result) <= _MOST_STRAIN * 2
    # A play made in full view is not doubted for what else a second layer might be hiding.
    in_view = shares[best] >= _LEGAL_FROM * shares.sum() and in_full_view(sighting, before, result)
    if (in_view or outweighs) and (stack := disturbed_stack(sighting, before, result)):
        return replace(
            judgement,
            verdict=Verdict.UNSURE,
            seen=moved(result, stack, OFF)[0],
            doubt=Doubt.STACK,
            reason=f"Cannot count the stack on the {stack} point",
            doubtful=lingering | {seating.place(stack)},
        )
    if in_view or (outweighs and not hidden):
        shaky = wavering(sighting) if shares[best] < 0.99 else set()
        return replace(judgement, doubtful=lingering | shaky)
    judgement = replace(
        judgement,
        verdict=Verdict.UNSURE,
        seen=result if shares[best] > 0.5 else sighting.likeliest(),
        doubtful=lingering | sighting.unsettled(result),
    )
    if judgement.seen == before != result and shares.sum() < 0.05 and sighting.strain(result):
        if _stack_could_explain(sighting, before, roll, before, doubtful):
            return _accusation(sighting, judgement, before, roll, doubtful)
        fault = find_fault(before, before, roll)
        return replace(judgement, doubt=Doubt.NOT_MOVED, fault=fault, reason="Move not made yet")
    if shares.sum() < _ILLEGAL_BELOW and sighting.strain(judgement.seen) <= _MOST_STRAIN:
        return _accusation(sighting, judgement, before, roll, doubtful)
    judgement = _unclear(sighting, judgement, before, lingering)
    # A checker that is not accounted for may be on any second layer.
    astray = sighting.full_rows() if sighting.strain(result) else set()
    return replace(judgement, doubtful=judgement.doubtful | astray)


def _stack_could_explain(
    sighting: Sighting, before: Position, roll: Roll, seen: Position, doubtful: frozenset[int]
) -> bool:
    """Whether a legal play fits, if the record has a second layer miscounted."""
    own, other = (
        evidence.ignoring(
            [p for p in range(1, BAR) if side[p] + (seat.place(p) in doubtful) > FULL_ROW]
        )
        for evidence, seat, side in zip(
            (sighting.mover, sighting.opponent),
            sighting.seatings,
            (before.mover, before.opponent),
            strict=True,
        )
    )
    sides = candidates(before, roll)[1]
    legal = (own.of(sides[:, 0]) * other.of(sides[:, 1])).max()
    as_seen = own.of(np.array(seen.mover)) * other.of(np.array(seen.opponent))
    return bool(legal > as_seen * 0.05)


def _elsewhere(shown: Side, was: Side, now: Side) -> list[Side]:
    """With a checker that went out of sight in one of the other places that could hide it."""
    hiding = [OFF, *(point for point in range(1, BAR) if shown[point] >= FULL_ROW), BAR]
    gone_to = [p for p in hiding if now[p] > max(was[p] * (p != BAR), shown[p])]
    return [
        tuple(count - (p == start) + (p == end) for p, count in enumerate(now))
        for start in gone_to
        for end in hiding
        if end != start
    ]


def _lookalikes(sighting: Sighting, before: Position, seen: Position) -> tuple[Position, ...]:
    own = _elsewhere(sighting.visible[0], before.mover, seen.mover)
    other = _elsewhere(sighting.visible[1], before.opponent, seen.opponent)
    found = [Position(side, seen.opponent) for side in own]
    found += [Position(seen.mover, side) for side in other if seen.opponent != before.opponent]
    return tuple(found[:_MOST_RIVALS])


def _accusation(
    sighting: Sighting, judgement: Judgement, before: Position, roll: Roll, doubtful: frozenset[int]
) -> Judgement:
    seen = judgement.seen
    fault = find_fault(before, seen, roll)
    assert fault is not None
    named = {sighting.seating.place(point) for point in fault.points if point}
    concerned = sighting.differing(before, seen) | named
    stacks = {
        seat.place(p)
        for seat, side in zip(sighting.seatings, (before.mover, before.opponent), strict=True)
        for p in range(1, BAR)
        if side[p] >= FULL_ROW
    }
    # A checker that comes back from nowhere was never borne off, only hidden.
    unproven = seen.mover[OFF] < before.mover[OFF] or seen.opponent[OFF] < before.opponent[OFF]
    # Nor is a hidden checker accused of turning up, if it was not known to be there.
    emptied = (p for p in unseen_changes(sighting, before, seen) if seen.mover[p] < before.mover[p])
    unproven |= not doubtful.isdisjoint(map(sighting.seating.place, emptied))
    judgement = replace(
        judgement,
        doubtful=(doubtful & sighting.full_rows()) | sighting.unsettled(seen),
        seen_otherwise=_lookalikes(sighting, before, seen),
    )
    if (
        unproven
        or concerned & (doubtful - stacks)
        or _stack_could_explain(sighting, before, roll, seen, doubtful)
    ):
        reason = "The position before this move was not certain"
        return replace(judgement, doubt=Doubt.EARLIER, reason=reason)
    return replace(judgement, verdict=Verdict.ILLEGAL, fault=fault, reason=fault.message)


def _unclear(
    sighting: Sighting, judgement: Judgement, before: Position, lingering: frozenset[int]
) -> Judgement:
    result, own = judgement.result, sighting.visible[0]
    hidden = unseen_changes(sighting, before, result)
    place_of = sighting.seating.place
    in_doubt = judgement.doubtful | set(map(place_of, hidden))
    stacks = [p for p in range(1, BAR) if own[p] >= FULL_ROW and place_of(p) in in_doubt]
    blurred = in_doubt & (wavering(sighting) - sighting.full_rows())
    if stacks and sighting.strain(result) == 0 and not blurred:
        return replace(
            judgement,
            doubt=Doubt.STACK,
            reason=f"Cannot count the stack on the {stacks[0]} point",
            doubtful=lingering | set(map(place_of, stacks)),
        )
    certainty = sighting.certainty(result)

    def worth_naming(point: int) -> tuple[bool, bool, float]:
        place = sighting.reading.places[place_of(point)]
        shaky = point in hidden or certainty[point] < SETTLED
        return not shaky, not (place.covered or result.mover[point]), certainty[point]

    point = min(certainty, key=worth_naming)
    verb = "Uncover" if sighting.reading.places[place_of(point)].covered else "Straighten"
    reason = "Check the bar" if place_of(point) == BAR_PLACE else f"{verb} the {point} point"
    tied = bool(judgement.rivals) and judgement.rivals[0][1] < 0.5
    return replace(judgement, doubt=Doubt.TIE if tied else Doubt.UNCLEAR, reason=reason)
