"""Judging a turn when earlier ones were in doubt: every line that may be true gets a hearing."""

from __future__ import annotations

from dataclasses import dataclass, replace

from companion.referee.facts import Corrected, Fact, Line, Played
from companion.referee.judging.evidence import visible
from companion.referee.judging.sighting import difference
from companion.referee.judging.verdict import Doubt, Judgement, Verdict, judge
from companion.referee.reading import BAR_PLACE, Reading, Seating
from companion.referee.table import Table
from companion.rules.match import Standing, Turn
from companion.rules.plays import legal_results
from companion.rules.position import Position

_MOST_LINES, _LONGEST_LINE, _HOPELESS = 5, 24, 6.0
_ILLEGAL_PENALTY = 3.0


@dataclass(frozen=True)
class BestLine:
    """The judgement by the best line, and the facts that record its best legal result."""

    judgement: Judgement
    corrections: tuple[Fact, ...]
    played: Played

    def as_it_stands(self) -> Played:
        """Two colours on one point are no position to play on from, so that stays in doubt."""
        if self.judgement.seen.shared_points():
            return self.played
        rivals = tuple(Line((other,), 0.5) for other in self.judgement.seen_otherwise)
        return Played(self.judgement.seen, Standing.ILLEGAL, rivals, self.played.doubtful)


def _lines(table: Table, reading: Reading, seating: Seating) -> list[Line]:
    """The lines, all of one length. The record's own comes first, where there is one."""
    if table.position is not None:
        length = max((len(line.results) for line in table.rivals), default=0)
        turns = table.game.turns
        recorded = tuple(turn.after for turn in turns[len(turns) - length :] if turn.after)
        return [Line(recorded, 0), *table.rivals] if len(recorded) == length else [Line((), 0)]
    turns = table.game.turns
    last: Turn | None = turns[-1] if turns else None
    if table.board_wanted or last is None or last.before is None or last.after is not None:
        return []
    # One turn went unseen. Its player's checkers have not moved since, so they tell its play.
    seen = visible(reading, seating.swapped())
    results = sorted(legal_results(last.before, last.roll), key=lambda r: difference(r.mover, seen))
    return [Line((result,), 0) for result in results[:_MOST_LINES]]


def judge_lines(table: Table, reading: Reading, seating: Seating) -> BestLine | None:
    """None if nothing is known of the position before, or no line that might be fits."""
    assert table.roll is not None
    judged: list[tuple[Line, Judgement]] = []
    for line in _lines(table, reading, seating):
        before = line.results[-1].swapped() if line.results else table.position
        assert before is not None
        # A rival line may have a checker beside the board that is really under a stack.
        doubtful = table.doubtful | {BAR_PLACE} if judged else table.doubtful
        judged.append((line, judge(before, table.roll, reading, seating, doubtful)))
    if not judged:
        return None

    def cost(item: tuple[Line, Judgement]) -> float:
        return item[0].penalty + item[1].misfit

    # An illegal move after one line can be likelier than a misread after another.
    line, judgement = best = min(
        judged, key=lambda item: min(cost(item), item[0].penalty + item[1].misfit_if_illegal)
    )
    fits = judgement.verdict is Verdict.LEGAL or judgement.doubt in (
        Doubt.STACK,
        Doubt.UNCLEAR,
        Doubt.TIE,
    )
    if not fits:
        if table.position is None:
            return None
        line, judgement = best = judged[0]
    rivals = [
        Line((*other.results, its.result), cost((other, its)) - cost(best))
        for other, its in judged
        if other is not line
    ]
    rivals += [Line((*line.results, result), penalty) for result, penalty in judgement.rivals]
    if judgement.seen != judgement.result and not judgement.seen.shared_points():
        rivals.append(Line((*line.results, judgement.seen), _ILLEGAL_PENALTY))
    played = Played(
        judgement.result,
        Standing.LEGAL if judgement.verdict is Verdict.LEGAL else Standing.UNVERIFIED,
        _worth_keeping(rivals, (*line.results, judgement.result)),
        tuple(sorted(judgement.doubtful)),
        stacked=judgement.doubt is Doubt.STACK,
        reminder="Put the hit checker on the bar" if judgement.beside_board else "",
    )
    changed = table.position is None or line is not judged[0][0]
    corrections = (Corrected(line.results, accuses=False),) if changed else ()
    return BestLine(judgement, corrections, played)


def _worth_keeping(rivals: list[Line], main: tuple[Position, ...]) -> tuple[Line, ...]:
    """The likeliest line to each other position, without the turns on which all agree."""
    kept: dict[Position, Line] = {}
    for line in sorted(rivals, key=lambda line: line.penalty):
        if (
            line.penalty < _HOPELESS
            and line.results[-1] != main[-1]
            and len(kept) < _MOST_LINES - 1
        ):
            kept.setdefault(line.results[-1], line)
    shared = 0
    while kept and all(line.results[shared] == main[shared] for line in kept.values()):
        shared += 1
    if len(main) - shared > _LONGEST_LINE:
        return ()
    return tuple(
        replace(line, results=line.results[shared:], penalty=round(line.penalty, 2))
        for line in kept.values()
    )
