"""One step of the referee in the making: what has been decided, and the table after it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from companion.referee.dialogue.events import Agreed, BadPress, Noticed, SetUpWrong
from companion.referee.match import facts
from companion.referee.match.state import Phase
from companion.referee.match.terms import MatchStarted
from companion.referee.table import Decision, Table
from companion.rules.cube import points_for
from companion.rules.match import Call, Ending, Player, Result, Standing
from companion.rules.terms import Policy, Terms

# The face of the match's nth die. It must give the same face whenever it is asked.
Dice: TypeAlias = Callable[[int], int]


class Usual(NamedTuple):
    """What the box offers to players who set up a match."""

    draft: MatchStarted
    recent_names: tuple[str, ...] = ()


NOTHING_USUAL = Usual(MatchStarted(("A", "B"), Terms()))


@dataclass
class Ruling:
    table: Table
    now: float
    dice: Dice
    usual: Usual = NOTHING_USUAL
    decided: list[Decision] = field(default_factory=list)
    noted: int = 0  # how many of those the decoder knows of

    def decide(self, *decisions: Decision) -> None:
        for decision in decisions:
            self.decided.append(decision)
            self.table = self.table.after(decision, self.now)

    def believe(self, **changes: Any) -> None:
        self.table = self.table.believing(self.table.belief._replace(**changes))

    def refuse(self, text: str, title: str = "NOT NOW") -> None:
        self.decide(Noticed(text, title))

    def bad_press(self, kind: BadPress, text: str) -> None:
        self.decide(Noticed(text, "NO ROLL", kind))

    def reject_set_up(self, problem: str) -> None:
        if self.table.phase is Phase.OPENING:
            self.decide(facts.SetUpLost())
        self.decide(SetUpWrong(problem))

    def roll(self, automatic: bool = False) -> None:
        """With real dice this is only for a closed-out turn, where any roll will do."""
        drawn = self.table.dice_drawn
        faces = (2, 1) if self.table.real_dice else (self.dice(drawn), self.dice(drawn + 1))
        self.decide(facts.Rolled(*faces, automatic))

    def accept_roll(self, first: int, second: int) -> None:
        """Real dice, read or entered. At the opening the first is A's."""
        if self.table.phase is Phase.OPENING:
            self.decide(facts.OpeningDie(Player.A, first), facts.OpeningDie(Player.B, second))
        elif self.table.roll:
            self.decide(facts.RollCorrected(first, second))
        else:
            self.decide(facts.Rolled(first, second))

    def both_agree(self, player: Player) -> bool:
        """Note this player's consent; true once the other has given theirs."""
        if self.table.dialogue.agreed is player.other:
            return True
        if self.table.dialogue.agreed is None:
            self.decide(Agreed(player))
        return False

    def skip_closed_out_turn(self) -> None:
        """A closed-out player need not roll; the record still needs dice, so the box draws them."""
        self.roll()
        self.decide(facts.Played(self.table.position, Standing.LEGAL))

    def turn_cube(self, player: Player, call: Call) -> None:
        value = self.table.cube.value_after(call)
        self.decide(facts.CubeTurned(player, call, value))
        if call is Call.PASS:
            self.decide(facts.GameEnded(Result(player.other, value, Ending.PASSED)))

    def end_game(self, winner: Player, size: int, ending: Ending) -> None:
        points = points_for(self.table.match.rules, self.table.cube, size)
        self.decide(facts.GameEnded(Result(winner, points, ending)))

    def conclude(self, played: facts.Played) -> None:
        """Say what came of a turn, then end the game or draw the roll that is due."""
        mover, queued = self.table.player, self.table.dialogue.roll_queued
        self.decide(played)
        if played.after and played.after.win:
            self.end_game(mover, played.after.win, Ending.BORNE_OFF)
        elif queued and not self.table.real_dice:
            self.roll()
        elif played.standing is Standing.LEGAL:
            self._roll_unasked()

    def _roll_unasked(self) -> None:
        """Never under the silent policy, where a roll that did not come would be a verdict."""
        table = self.table
        wanted = table.start and table.start.terms.auto_roll
        if not wanted or table.real_dice or table.policy is Policy.SILENT:
            return
        if self.table.closed_out and self.table.why_no_double():
            self.skip_closed_out_turn()
        if self.table.why_no_double():
            self.roll(automatic=True)
