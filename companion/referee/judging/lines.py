"""Judging a turn when earlier ones were in doubt: every line that may be true gets a hearing."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TypeAlias

from companion.referee.judging.evidence import visible
from companion.referee.judging.sighting import difference
from companion.referee.judging.verdict import Doubt, Judgement, Verdict, judge
from companion.referee.match.facts import Corrected, Fact, Line, Played
from companion.referee.reading import BAR_PLACE, Reading, Seating
from companion.referee.table import Table
from companion.rules.match import Standing, Turn
from companion.rules.plays import legal_results
from companion.rules.position import Position

_MOST_LINES, _LONGEST_LINE = 5, 48
# Logarithms of odds against a line: from which it is dropped; when it has an illegal move that
# nobody was accused of; and at the least, when it differs from the record in this turn alone.
_HOPELESS, _ILLEGAL_PENALTY, _LEAST_PENALTY = 6.0, 3.0, 0.5

_Judged: TypeAlias = tuple[Line, Judgement]


@dataclass(frozen=True)
class BestLine:
    """The judgement by the best line, and the facts that record its best legal result."""

    judgement: Judgement
    corrections: tuple[Fact, ...]
    played: Played
    rivals_of_seen: tuple[Line, ...] = ()

    def as_it_stands(self) -> Played:
        """Two colours on one point are no position to play on from, so that stays in doubt."""
        seen = self.judgement.seen
        if seen.shared_points():
            return self.played
        return Played(seen, Standing.ILLEGAL, self.rivals_of_seen, self.played.doubtful)


def _if_legal(judged: _Judged) -> float:
    return judged[0].penalty + judged[1].misfit


def _if_illegal(judged: _Judged) -> float:
    return judged[0].penalty + judged[1].misfit_if_illegal


def _legal_sequels(judged: _Judged, best: float) -> list[Line]:
    line, judgement = judged
    results = (judgement.result, 0), *judgement.rivals
    return [Line((*line.results, at), _if_legal(judged) + more - best) for at, more in results]


def _illegal_sequels(judged: _Judged, best: float) -> list[Line]:
    line, judgement = judged
    if judgement.seen == judgement.result or judgement.seen.shared_points():
        return []
    others = ((at, max(more, _LEAST_PENALTY)) for at, more in judgement.seen_otherwise)
    results = (judgement.seen, 0), *others
    return [Line((*line.results, at), _if_illegal(judged) + more - best) for at, more in results]


def _rivals_of_result(judged: list[_Judged], best: _Judged) -> tuple[Line, ...]:
    rivals = [line for item in judged for line in _legal_sequels(item, _if_legal(best))]
    illegal = min(map(_if_illegal, judged)) - _ILLEGAL_PENALTY
    rivals += [line for item in judged for line in _illegal_sequels(item, illegal)]
    return _worth_keeping(rivals, (*best[0].results, best[1].result))


def _rivals_of_seen(judged: list[_Judged], best: _Judged) -> tuple[Line, ...]:
    """A line that fits better than the record's has a penalty under 0, and takes over next turn."""
    rivals = _legal_sequels(best, min(_if_illegal(best), _if_legal(best) - _LEAST_PENALTY))
    for item in judged:
        rivals += _illegal_sequels(item, _if_illegal(best))
        rivals += [] if item is best else _legal_sequels(item, _if_illegal(best))
    return _worth_keeping(rivals, (*best[0].results, best[1].seen))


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
    judged: list[_Judged] = []
    for line in _lines(table, reading, seating):
        before = line.results[-1].swapped() if line.results else table.position
        assert before is not None
        # A rival line may have a checker beside the board that is really under a stack.
        doubtful = table.doubtful | {BAR_PLACE} if judged else table.doubtful
        judged.append((line, judge(before, table.roll, reading, seating, doubtful)))
    if not judged:
        return None
    # An illegal move after one line can be likelier than a misread after another.
    line, judgement = best = min(judged, key=lambda item: min(_if_legal(item), _if_illegal(item)))
    own = judged[0][1]
    if line.penalty >= 0 and own.verdict is Verdict.LEGAL and own.result == judgement.result:
        line, judgement = best = judged[0]  # a smaller move to the same position corrects nothing
    fits = judgement.verdict is Verdict.LEGAL or judgement.doubt in (
        Doubt.STACK,
        Doubt.UNCLEAR,
        Doubt.TIE,
    )
    if not fits:
        if table.position is None:
            return None
        line, judgement = best = judged[0]
    played = Played(
        judgement.result,
        Standing.LEGAL if judgement.verdict is Verdict.LEGAL else Standing.UNVERIFIED,
        _rivals_of_result(judged, best),
        tuple(sorted(judgement.doubtful)),
        stacked=judgement.doubt is Doubt.STACK,
        reminder="Put the hit checker on the bar" if judgement.beside_board else "",
    )
    changed = table.position is None or line is not judged[0][0]
    corrections = (Corrected(line.results, accuses=False),) if changed else ()
    return BestLine(judgement, corrections, played, () if fits else _rivals_of_seen(judged, best))


def _worth_keeping(rivals: list[Line], main: tuple[Position, ...]) -> tuple[Line, ...]:
    """The likeliest line to each position, if that is not the `main` one.

    The turns on which all agree are left out.
    """
    kept: dict[Position, Line] = {}
    for line in sorted(rivals, key=lambda line: line.penalty):
        if (
            line.penalty < _HOPELESS
            and (line.results[-1] != main[-1] or (line.penalty < 0 and line.results != main))
            and line.results[:-_LONGEST_LINE] == main[:-_LONGEST_LINE]
            and len(kept) < _MOST_LINES - 1
        ):
            kept.setdefault(line.results[-1], line)
    shared = 0
    while kept and all(line.results[shared] == main[shared] for line in kept.values()):
        shared += 1
    return tuple(
        replace(line, results=line.results[shared:], penalty=round(line.penalty, 2))
        for line in kept.values()
    )
