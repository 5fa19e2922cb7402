"""The verdict on one turn: the legal results against the best reading that ignores the rules."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from companion.referee.evidence import BESIDE_BOARD, FULL_ROW, NO_CAUSE_FOR_BAR, Evidence, visible
from companion.referee.reading import BAR_PLACE, Reading, Seating
from companion.rules.faults import Fault, find_fault
from companion.rules.plays import legal_results, moved
from companion.rules.position import BAR, OFF, Position, Roll, Side, opposite

_LEGAL_FROM = 0.85  # the share of all readings that the best legal one must have
_ILLEGAL_BELOW = 0.002  # the share that all the legal ones together must stay under
_SETTLED = 0.9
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


def difference(one: Side, other: Side) -> int:
    """Checkers more or fewer, summed over the 24 points."""
    return sum(abs(a - b) for a, b in zip(one[1:BAR], other[1:BAR], strict=True))


class _Scene:
    """A reading from the mover's seat, with the evidence for both sides."""

    def __init__(self, reading: Reading, seating: Seating, before: Position | None) -> None:
        self.reading, self.seating = reading, seating
        self.seatings = seating, seating.swapped()
        self.visible = [visible(reading, seat) for seat in self.seatings]
        self.mover, self.opponent = (
            (Evidence.alone(reading, seat) for seat in self.seatings)
            if before is None
            else (
                Evidence.after(reading, seating, before.mover, moving=True),
                Evidence.after(reading, seating.swapped(), before.opponent, moving=False),
            )
        )

    def likeliest(self) -> Position:
        return Position(self.mover.likeliest, self.opponent.likeliest)

    def certainty(self, position: Position) -> dict[int, float]:
        """By the mover's numbering. A checker due on the bar may lie beside the board."""
        own, other = (
            self.mover.certainty(position.mover),
            self.opponent.certainty(position.opponent),
        )
        return {p: min(own[p], other[BAR if p == BAR else opposite(p)]) for p in range(1, BAR + 1)}

    def unsettled(self, position: Position) -> frozenset[int]:
        shaky = (point for point, sure in self.certainty(position).items() if sure < _SETTLED)
        return frozenset(map(self.seating.place, shaky))

    def differing(self, one: Position, other: Position) -> set[int]:
        pairs = zip(
            self.seatings, (one.mover, one.opponent), (other.mover, other.opponent), strict=True
        )
        return {seat.place(p) for seat, a, b in pairs for p in range(1, BAR + 1) if a[p] != b[p]}

    def full_rows(self) -> set[int]:
        """The places that may have a second layer."""
        pairs = zip(self.seatings, self.visible, strict=True)
        return {seat.place(p) for seat, seen in pairs for p in range(1, BAR) if seen[p] >= FULL_ROW}

    def strain(self, position: Position) -> int:
        """How many misreads it would take for this to be the position."""
        return sum(
            abs(side[point] - seen[point])
            * (3 if self.reading.places[seat.place(point)].covered else 1)
            for seat, side, seen in zip(
                self.seatings, (position.mover, position.opponent), self.visible, strict=True
            )
            for point in range(1, BAR)
            if not FULL_ROW <= seen[point] <= side[point]
        )


def read_position(reading: Reading, seating: Seating) -> tuple[Position, frozenset[int]]:
    """The position on a board of which nothing is known, and the places in doubt."""
    scene = _Scene(reading, seating, None)
    position = scene.likeliest()
    shared = frozenset(map(seating.place, position.shared_points()))
    return position, scene.unsettled(position) | shared


def looks_jumbled(reading: Reading, seating: Seating, before: Position) -> bool:
    """No move, legal or not, does this to a board: it was swept, or set up anew."""
    own, other = visible(reading, seating), visible(reading, seating.swapped())

    def changed(seen: Side, side: Side) -> int:
        return difference(*(tuple(min(count, FULL_ROW) for count in s) for s in (seen, side)))

    emptied = not any(own) and not any(other)
    return emptied or changed(own, before.mover) > 12 or changed(other, before.opponent) > 6


def judge(
    before: Position,
    roll: Roll,
    reading: Reading,
    seating: Seating,
    doubtful: frozenset[int] = frozenset(),
) -> Judgement:
    """Judge the mover's turn. Nobody is accused over the `doubtful` places of `before`."""
    scene = _Scene(reading, seating, before)
    results, sides = candidates(before, roll)
    if reading.hand:
        return Judgement(Verdict.UNSURE, results[0], before, "A hand is over the board", Doubt.HAND)
    odds = scene.mover.of(sides[:, 0]) * scene.opponent.of(sides[:, 1])
    # After a legal hit it is no surprise that the checker is missing from the board.
    beside = np.maximum(sides[:, 1, BAR] - max(before.opponent[BAR], scene.visible[1][BAR]), 0)
    excused = odds * (BESIDE_BOARD / NO_CAUSE_FOR_BAR) ** beside + 1e-300
    shares = excused / (scene.mover.total * scene.opponent.total + (excused - odds).sum())
    ranking = np.argsort(-shares)[: _MOST_RIVALS + 1]
    best, result = ranking[0], results[ranking[0]]
    judgement = Judgement(
        Verdict.LEGAL,
        result,
        seen=result,
        misfit=-math.log(excused[best]),
        beside_board=bool(beside[best]),
    )
    jumbled = looks_jumbled(reading, seating, before)
    if not any(scene.visible[0]) and (winning := [r for r in (result, *results) if r.win]):
        if jumbled or shares[best] < _LEGAL_FROM:  # the loser is already gathering checkers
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
            seen=scene.likeliest(),
            doubt=Doubt.JUMBLED,
            reason="The board no longer shows this game",
        )

    lingering = doubtful & _unconfirmed(scene, result)
    hidden = _hidden_change(scene, before, result)
    outweighs = shares[best] >= _LEGAL_FROM and scene.strain(result) <= _MOST_STRAIN * 2
    # A play made in full view is not doubted for what else a second layer might be hiding.
    in_view = shares[best] >= _LEGAL_FROM * shares.sum() and _in_full_view(scene, before, result)
    if in_view or (outweighs and not hidden):
        return replace(judgement, doubtful=lingering)
    judgement = replace(
        judgement,
        verdict=Verdict.UNSURE,
        seen=result if shares[best] > 0.5 else scene.likeliest(),
        doubtful=lingering | scene.unsettled(result),
        rivals=tuple(
            (results[index], math.log(shares[best] / shares[index]))
            for index in ranking[1:]
            if shares[index] > shares[best] / 100
        ),
    )
    if judgement.seen == before != result and shares.sum() < 0.05 and scene.strain(result):
        fault = find_fault(before, before, roll)
        return replace(judgement, doubt=Doubt.NOT_MOVED, fault=fault, reason="Move not made yet")
    if shares.sum() < _ILLEGAL_BELOW and scene.strain(judgement.seen) <= _MOST_STRAIN:
        return _accusation(scene, judgement, before, roll, doubtful)
    return _unclear(scene, judgement, before, lingering)


def _wavering(scene: _Scene) -> set[int]:
    return {
        index
        for index, place in enumerate(scene.reading.places)
        if place.covered or any(0.2 < chance < 0.8 for chance in sum(place.chances, ()))
    }


def _unconfirmed(scene: _Scene, position: Position) -> set[int]:
    """The places that do not plainly show what the position says."""
    return (
        scene.differing(position, Position(*scene.visible)) | _wavering(scene) | scene.full_rows()
    )


def _unseen_changes(scene: _Scene, before: Position, result: Position) -> list[int]:
    """The mover's points that the play changes, and that do not show that change."""
    points = []
    for point in range(1, BAR):
        was, now, seen = before.mover[point], result.mover[point], scene.visible[0][point]
        place = scene.reading.places[scene.seating.place(point)]
        earlier = (
            min(was, max(seen, FULL_ROW))
            if place.earlier is None
            else place.earlier[scene.seating.colour]
        )
        if now != was and now - was != seen - earlier and not seen == now < FULL_ROW:
            points.append(point)
    return points


def _hidden_change(scene: _Scene, before: Position, result: Position) -> list[int]:
    """Those where the result has checkers that cannot be seen."""
    points = _unseen_changes(scene, before, result)
    return [point for point in points if result.mover[point] > scene.visible[0][point]]


def _in_full_view(scene: _Scene, before: Position, result: Position) -> bool:
    bars = zip(scene.visible, (result.mover, result.opponent), strict=True)
    return (
        scene.strain(result) == 0
        and all(seen[BAR] <= side[BAR] for seen, side in bars)
        and not _unseen_changes(scene, before, result)
    )


def _stack_could_explain(
    scene: _Scene, before: Position, roll: Roll, seen: Position, doubtful: frozenset[int]
) -> bool:
    """Whether a legal play fits, if the record has a second layer miscounted."""
    own, other = (
        evidence.ignoring(
            [p for p in range(1, BAR) if side[p] + (seat.place(p) in doubtful) > FULL_ROW]
        )
        for evidence, seat, side in zip(
            (scene.mover, scene.opponent),
            scene.seatings,
            (before.mover, before.opponent),
            strict=True,
        )
    )
    sides = candidates(before, roll)[1]
    legal = (own.of(sides[:, 0]) * other.of(sides[:, 1])).max()
    as_seen = own.of(np.array(seen.mover)) * other.of(np.array(seen.opponent))
    return bool(legal > as_seen * 0.05)


def _lookalikes(scene: _Scene, before: Position, seen: Position) -> tuple[Position, ...]:
    """With a checker that went out of sight in one of the other places that could hide it."""
    own = scene.visible[0]
    hiding = [OFF, *(point for point in range(1, BAR) if own[point] >= FULL_ROW)]
    gone_to = [p for p in hiding if seen.mover[p] > max(before.mover[p], own[p])]
    gone_to += [BAR] * (seen.mover[BAR] > own[BAR])
    return tuple(moved(seen, start, end)[0] for start in gone_to for end in hiding if end != start)


def _accusation(
    scene: _Scene, judgement: Judgement, before: Position, roll: Roll, doubtful: frozenset[int]
) -> Judgement:
    seen = judgement.seen
    fault = find_fault(before, seen, roll)
    assert fault is not None
    concerned = scene.differing(before, seen) | {scene.seating.place(p) for p in fault.points if p}
    stacks = {
        seat.place(p)
        for seat, side in zip(scene.seatings, (before.mover, before.opponent), strict=True)
        for p in range(1, BAR)
        if side[p] >= FULL_ROW
    }
    # A checker that comes back from nowhere was never borne off, only hidden.
    returned = seen.mover[OFF] < before.mover[OFF] or seen.opponent[OFF] < before.opponent[OFF]
    judgement = replace(
        judgement,
        doubtful=(doubtful & scene.full_rows()) | scene.unsettled(seen),
        seen_otherwise=_lookalikes(scene, before, seen),
    )
    if (
        returned
        or concerned & (doubtful - stacks)
        or _stack_could_explain(scene, before, roll, seen, doubtful)
    ):
        reason = "The position before this move was not certain"
        return replace(judgement, doubt=Doubt.EARLIER, reason=reason)
    return replace(judgement, verdict=Verdict.ILLEGAL, fault=fault, reason=fault.message)


def _unclear(
    scene: _Scene, judgement: Judgement, before: Position, lingering: frozenset[int]
) -> Judgement:
    result, own = judgement.result, scene.visible[0]
    hidden = _unseen_changes(scene, before, result)
    in_doubt = judgement.doubtful | set(map(scene.seating.place, hidden))
    stacks = [p for p in range(1, BAR) if own[p] >= FULL_ROW and scene.seating.place(p) in in_doubt]
    if stacks and scene.strain(result) == 0 and not in_doubt & _wavering(scene) - scene.full_rows():
        return replace(
            judgement,
            doubt=Doubt.STACK,
            reason=f"Cannot count the stack on the {stacks[0]} point",
            doubtful=lingering | set(map(scene.seating.place, stacks)),
        )
    certainty = scene.certainty(result)
    place_of = scene.seating.place

    def worth_naming(point: int) -> tuple[bool, bool, float]:
        place = scene.reading.places[place_of(point)]
        shaky = point in hidden or certainty[point] < _SETTLED
        return not shaky, not (place.covered or result.mover[point]), certainty[point]

    point = min(certainty, key=worth_naming)
    verb = "Uncover" if scene.reading.places[place_of(point)].covered else "Straighten"
    reason = "Check the bar" if place_of(point) == BAR_PLACE else f"{verb} the {point} point"
    tied = bool(judgement.rivals) and judgement.rivals[0][1] < 0.5
    return replace(judgement, doubt=Doubt.TIE if tied else Doubt.UNCLEAR, reason=reason)
