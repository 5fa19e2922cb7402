"""What the referee said during a simulated match, and its record, marked against the truth."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from companion.referee.inputs import Input
from companion.referee.match.state import Phase
from companion.referee.table import Table
from companion.rules.match import Game, Match, Player, Standing, Turn
from companion.rules.position import Roll
from companion.simulation.exactness import describe, differences
from companion.simulation.onlooker import Onlooker
from companion.simulation.thrown_dice import COCKED_KINDS
from companion.simulation.truth import TrueTurn, Truth

COUNTS = (
    *("legal_turns", "false_alarms", "unsure", "wrongly_legal", "illegal_turns", "caught"),
    *("illegal_out_of_view", "matches", "matches_exact", "matches_stuck", "turns", "presses"),
    *("stacked_legal_turns", "stacked_unsure", "stacked_prompts"),
    *("stacked_illegal_turns", "stacked_caught", "stacked_matches"),
)
DICE_COUNTS = (
    *("throws", "wrong_rolls", "questions", "false_cocked", "hidden_turns", "matches_scored"),
    *(f"{count}_{kind}" for kind in COCKED_KINDS for count in ("cocked", "caught")),
)


class Accusation(NamedTuple):
    """A flag, or a turn `recorded` as illegal, for a move that was made by the time `at`.

    It was `said` then or later. What the final record holds is said for ever.
    """

    at: float
    player: Player
    roll: Roll | None
    said: float = math.inf
    recorded: bool = False

    def turn_among(self, turns: list[TrueTurn]) -> TrueTurn | None:
        """That player's latest turn, if it had that roll. A record may misnumber its turns."""
        own = (turn for turn in reversed(turns) if turn.player is self.player)
        latest = next((turn for turn in own if turn.began < self.at), None)
        return latest if latest and latest.roll == self.roll else None

    def is_just(self, turn: TrueTurn) -> bool:
        """A move that has been put right is legal."""
        if turn.righted is None:
            return turn.slip is not None
        return self.said <= turn.righted

    def __str__(self) -> str:
        how = "recorded as illegal" if self.recorded else "flagged"
        return f"{self.player.name} {self.roll} {how} at {self.at:.1f} s"


@dataclass
class _Throw:
    """Real dice, and what the box has made of them since they landed."""

    at: float
    roll: Roll | None
    cocked: str | None
    called_cocked: str | None = None
    shown: Roll | None = None


def _is_flagged_again(before: Table, table: Table) -> bool:
    return table.phase is Phase.FLAGGED and before.phase is not Phase.FLAGGED


class Tally(Onlooker):
    """`mishaps` says what went wrong, and where. A `stacked_` count is not in the plain one."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.mishaps: list[str] = []
        self._accusations: list[Accusation] = []
        self._table, self._now, self._blackout = Table(), 0.0, False
        self._illegal: set[Turn] = set()
        self._throw: _Throw | None = None

    def told(self, event: Input, at: float, table: Table) -> None:
        before, self._table, self._now = self._table, table, at
        if table is before:
            return
        if table.flag and (table.flag != before.flag or _is_flagged_again(before, table)):
            self._accusations.append(Accusation(at, table.player, table.roll, at))
        if table.match is not before.match:
            self._note_illegal_turns(table.match.games[-2:], at)
        if throw := self._throw:
            if table.cocked and table.cocked != before.cocked:
                throw.called_cocked = table.cocked
            now, then = ((t.roll, t.faces_read, t.player) for t in (table, before))
            if table.roll and (now != then or table.match is not before.match):
                throw.shown = table.roll if table.faces_read is None else None

    def _note_illegal_turns(self, games: Sequence[Game], said: float) -> None:
        for game in games:
            for turn in game.turns:
                if turn.standing is Standing.ILLEGAL and turn not in self._illegal:
                    self._illegal.add(turn)
                    at = turn.time or self._now
                    self._accusations.append(Accusation(at, turn.player, turn.roll, said, True))

    def _mishap(self, kind: str, detail: object) -> None:
        self.counts[kind] += 1
        self.mishaps.append(f"{kind}: {detail}")

    def black_out(self, begins: bool) -> None:
        """Throws in a hidden turn are not counted."""
        self._blackout = begins

    def thrown(self, roll: Roll | None, cocked: str | None) -> None:
        """The box has had until now to say what the last throw was."""
        if last := self._throw:
            self._mark_throw(last)
        counted = (roll or cocked) and not self._blackout
        self._throw = _Throw(self._now, roll, cocked) if counted else None

    def _mark_throw(self, throw: _Throw) -> None:
        where = f"at {throw.at:.1f} s, {throw.cocked or throw.roll}"
        self.counts[f"cocked_{throw.cocked}" if throw.cocked else "throws"] += 1
        if throw.cocked and (throw.called_cocked or self._table.cocked):
            self.counts[f"caught_{throw.cocked}"] += 1
        elif throw.cocked:
            self._mishap("missed_cocked", where)
        elif throw.called_cocked:
            self._mishap("false_cocked", f"{where}: {throw.called_cocked}")
        elif throw.shown is None:
            self._mishap("questions", where)
        elif throw.shown != throw.roll:
            self._mishap("wrong_rolls", f"{where} read as {throw.shown}")

    def mark(self, truth: Truth, record: Match) -> None:
        self._illegal.clear()
        self._note_illegal_turns(record.games, math.inf)
        kept = [turn for game in record.games for turn in game.turns]
        self._mark_accusations(truth.turns)
        self._mark_legal_turns(truth.turns, kept)
        self._mark_honesty(truth.turns, kept)
        for intervention in truth.interventions:
            self._mishap("interventions", intervention)
        if truth.gave_up:
            self._mishap("matches_stuck", truth.gave_up)
        wrong = list(differences(truth, record))
        self.mishaps += [f"inexact: {difference.text}" for difference in wrong]
        first = wrong[0].turn if wrong else None
        self.counts.update(
            matches=1,
            turns=len(truth.turns),
            matches_scored=int(not truth.gave_up and all(d.turn for d in wrong)),
            matches_exact=int(not (wrong or truth.interventions or truth.gave_up)),
            stacked_matches=int(bool(first and (first.stacked or first.slip_stacked))),
        )

    def _mark_accusations(self, turns: list[TrueTurn]) -> None:
        caught, wronged = set(), set()
        for said in self._accusations:
            turn = said.turn_among(turns)
            if turn and said.is_just(turn):
                caught.add(turn)
                continue
            turn = turn or next((t for t in reversed(turns) if t.began < said.at), None)
            if turn not in wronged:  # a flag and the standing that follows it are one accusation
                wronged.add(turn)
                self._mishap("false_alarms", f"{said}, in {turn}")
        for turn in turns:
            prefix = "stacked_" * turn.slip_stacked
            if turn.slip and not turn.slip_in_view:
                self.counts["illegal_out_of_view"] += 1
            elif turn.slip:
                self.counts[f"{prefix}illegal_turns"] += 1
                if turn in caught:
                    self.counts[f"{prefix}caught"] += 1
                else:
                    self._mishap(f"{prefix}missed", f"{turn.slip.id} in {turn}")

    def _mark_legal_turns(self, true: list[TrueTurn], kept: list[Turn]) -> None:
        wanted, found = [(t.player, t.after) for t in true], [(t.player, t.after) for t in kept]
        blocks = SequenceMatcher(None, wanted, found, autojunk=False).get_matching_blocks()
        paired = {a + n: kept[b + n] for a, b, size in blocks for n in range(size)}
        for index, turn in enumerate(true):
            recorded, prefix = paired.get(index), "stacked_" * turn.stacked
            if turn.hidden:
                self.counts["hidden_turns"] += 1
            elif turn.thrown and turn.played and not turn.stood:
                self.counts[f"{prefix}legal_turns"] += 1
                self.counts["stacked_prompts"] += turn.stacked and turn.prompted
                if turn.prompted or recorded is None or recorded.standing is not Standing.LEGAL:
                    how = "prompted" if turn.prompted else recorded and recorded.standing
                    self._mishap(f"{prefix}unsure", f"{turn}: {how or 'not in the record'}")

    def _mark_honesty(self, true: list[TrueTurn], kept: list[Turn]) -> None:
        """Every turn that is recorded as plainly legal must have been played so."""
        played: Counter[object] = Counter(
            (t.player, t.roll if t.thrown else None, t.before, t.after) for t in true if not t.stood
        )
        for turn in kept:
            if turn.standing is Standing.LEGAL:
                ways = ((turn.player, roll, turn.before, turn.after) for roll in (turn.roll, None))
                if way := next((way for way in ways if played[way]), None):
                    played[way] -= 1
                else:
                    self._mishap("wrongly_legal", f"at {turn.time or 0:.1f} s, {describe(turn)}")
