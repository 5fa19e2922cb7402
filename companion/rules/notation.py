"""Plays in standard notation, worked out from the position before and after."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import permutations

from companion.rules.plays import Play, Step, legal_results
from companion.rules.position import BAR, OFF, Position, Roll, opposite

_MOST_PAIRED = 6


def point_name(point: int) -> str:
    return {BAR: "bar", OFF: "off"}.get(point, str(point))


def notation(steps: Iterable[Step]) -> str:
    """As `24/13`, `13/9*/5` or `6/off(2)`: a checker's stops are shown only where it hit."""
    journeys: list[list[Step]] = []
    for step in sorted(steps, reverse=True):
        earlier = [journey for journey in journeys if journey[-1].end == step.start]
        if earlier:
            min(earlier, key=lambda journey: journey[-1].hit).append(step)
        else:
            journeys.append([step])
    journeys.sort(key=lambda journey: (journey[0].start, journey[-1].end), reverse=True)
    stops = [
        (journey[0].start, *(step.end for step in journey[:-1] if step.hit), journey[-1].end)
        for journey in journeys
    ]
    unstarred = {step.end for journey in journeys for step in journey if step.hit}
    words = []
    for (start, *ends), times in Counter(stops).items():
        names = [point_name(end) + "*" * (end in unstarred) for end in ends]
        unstarred -= set(ends)
        words.append("/".join([point_name(start), *names]) + (f"({times})" if times > 1 else ""))
    return " ".join(words)


def notations(plays: Iterable[Play]) -> list[str]:
    return [notation(play.steps) for play in plays]


def fits_dice(step: Step, roll: Roll) -> bool:
    """Whether the distance is that of one die, or of several together."""
    distance = step.start - step.end
    sums = {roll.low, *(sum(roll.dice[:count]) for count in range(1, len(roll.dice) + 1))}
    return distance in sums or (step.end == OFF and distance < roll.high)


def apparent_steps(before: Position, after: Position, roll: Roll) -> list[Step]:
    """The likeliest way that the mover's checkers got from one position to the other."""
    change = [now - was for was, now in zip(before.mover, after.mover, strict=True)]
    starts = [point for point in range(BAR, -1, -1) for _ in range(-change[point])]
    ends = [point for point in range(BAR, -1, -1) for _ in range(change[point])]

    def paired(order: Sequence[int]) -> list[Step]:
        return [Step(start, end) for start, end in zip(starts, order, strict=True)]

    def oddness(steps: list[Step]) -> tuple[int, int]:
        return sum(s.end > s.start for s in steps), sum(not fits_dice(s, roll) for s in steps)

    choices = permutations(ends) if len(ends) <= _MOST_PAIRED else [tuple(ends)]
    hits = {
        point
        for point in range(1, BAR)
        if before.opponent[opposite(point)] == 1 and not after.opponent[opposite(point)]
    }
    return [step._replace(hit=step.end in hits) for step in min(map(paired, choices), key=oddness)]


def play_between(before: Position, after: Position, roll: Roll) -> str:
    """The notation of what was played, legal or not; empty if the mover moved nothing."""
    steps = legal_results(before, roll).get(after)
    return notation(apparent_steps(before, after, roll) if steps is None else steps)
