"""One step of the referee in the making: the facts decided so far, and the table after them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from companion.referee.facts import (
    Agreed,
    BadPress,
    CubeTurned,
    Fact,
    GameEnded,
    Noticed,
    OpeningDie,
    Played,
    RollCorrected,
    Rolled,
)
from companion.referee.fold import apply
from companion.referee.table import Phase, Table, WorkingMemory
from companion.rules.cube import points_for
from companion.rules.match import Call, Ending, Player, Result, Standing

# The face of the match's nth die. It must give the same face whenever it is asked.
Dice: TypeAlias = Callable[[int], int]


@dataclass
class Ruling:
    table: Table
    now: float
    dice: Dice
    facts: list[Fact] = field(default_factory=list)

    def decide(self, *decided: Fact) -> None:
        for fact in decided:
            self.facts.append(fact)
            self.table = apply(self.table, fact, self.now)

    def remember(self, memory: WorkingMemory) -> None:
        self.table = replace(self.table, memory=memory)

    def refuse(self, text: str, title: str = "NOT NOW") -> None:
        self.decide(Noticed(text, title))

    def bad_press(self, kind: BadPress, text: str) -> None:
        self.decide(Noticed(text, "NO ROLL", kind))

    def roll(self) -> None:
        """With real dice this is only for a closed-out turn, where any roll will do."""
        drawn = self.table.dice_drawn
        self.decide(
            Rolled(2, 1) if self.table.real_dice else Rolled(self.dice(drawn), self.dice(drawn + 1))
        )

    def accept_roll(self, first: int, second: int) -> None:
        """Real dice, read or entered. At the opening the first is A's."""
        if self.table.phase is Phase.OPENING:
            self.decide(OpeningDie(Player.A, first), OpeningDie(Player.B, second))
        elif self.table.roll:
            self.decide(RollCorrected(first, second))
        else:
            self.decide(Rolled(first, second))

    def both_agree(self, player: Player) -> bool:
        """Note this player's consent; true once the other has given theirs."""
        if self.table.agreed is player.other:
            return True
        if self.table.agreed is None:
            self.decide(Agreed(player))
        return False

    def skip_closed_out_turn(self) -> None:
        """A closed-out player need not roll; the record still needs dice, so the box draws them."""
        self.roll()
        table = self.table
        rivals = tuple(
            replace(line, results=(*line.results, line.results[-1].swapped()))
            for line in table.rivals
        )
        self.decide(Played(table.position, Standing.LEGAL, rivals, tuple(sorted(table.doubtful))))

    def turn_cube(self, player: Player, call: Call) -> None:
        value = self.table.cube.value_after(call)
        self.decide(CubeTurned(player, call, value))
        if call is Call.PASS:
            self.decide(GameEnded(Result(player.other, value, Ending.PASSED)))

    def end_game(self, winner: Player, size: int, ending: Ending) -> None:
        points = points_for(self.table.match.rules, self.table.cube, size)
        self.decide(GameEnded(Result(winner, points, ending)))

    def conclude(self, *decided: Fact) -> None:
        """Say what came of a turn, then end the game or draw the roll that was waiting."""
        self.decide(*decided[:-1])
        mover, queued = self.table.player, self.table.roll_queued
        self.decide(decided[-1])
        played = decided[-1]
        if isinstance(played, Played):
            if played.after and played.after.win:
                self.end_game(mover, played.after.win, Ending.BORNE_OFF)
            elif queued and not self.table.real_dice:
                self.roll()
