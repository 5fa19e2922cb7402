"""Two virtual players with real dice and a real cube, who press nothing and ignore the box."""

from __future__ import annotations

from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple, Protocol

from companion.referee.reading import Seating
from companion.rules.cube import cube_of, points_for, refuse_double
from companion.rules.match import (
    Call,
    CubeAction,
    Ending,
    Entry,
    Match,
    Player,
    Result,
    Rules,
    Standing,
    Turn,
)
from companion.rules.position import START, Position, Roll, pips
from companion.simulation.checkers import Checkers, Habits, hinges_on_second_layer
from companion.simulation.equipment import Equipment
from companion.simulation.scene import Thing
from companion.simulation.tactics import foregone_win, illegal_play, sensible_play
from companion.simulation.thrown_dice import COCKED_KINDS, ThrownDice

_COCKED_RATE, _HIDDEN_RATE = 0.2, 0.02
_CUBE_PAINT = 232.0, 236.0, 238.0


class Onlooker(Protocol):
    @property
    def now(self) -> float:
        """The time, as the record has it."""

    def see(self, checkers: Checkers, things: list[Thing], hidden: float) -> None:
        """The board lies still like this, after so many seconds behind hands or a body."""

    def thrown(self, roll: Roll | None, cocked: str | None) -> None:
        """What the dice just seen amount to."""


class TrueTurn(NamedTuple):
    """`began` is by the onlooker's clock: the dice have been seen, and nothing has been moved."""

    began: float
    player: Player
    roll: Roll


@dataclass(frozen=True)
class Customs:
    """How a pair of players handle the dice and the cube; the numbers are shares of turns."""

    one_pair: bool  # the dice are left lying for the opponent to pick up
    cube_on_bar: bool
    concede: bool
    early_throw: float
    quick_pick_up: float  # the move is never seen with its dice
    fiddle: float

    @classmethod
    def at_random(cls, rng: Random) -> Customs:
        one_pair, on_bar, concede = (rng.random() < share for share in (0.4, 0.4, 0.7))
        return cls(
            one_pair, on_bar, concede, rng.uniform(0, 0.05), rng.random(), rng.uniform(0, 0.02)
        )


class FreePlay:
    """`truth` is the match as played. A turn that nobody could see has the standing INFERRED.

    `slips` are the illegal moves made in view, each with whether it hinges on a second layer.
    """

    def __init__(
        self, kit: Equipment, habits: Habits, onlooker: Onlooker, illegal_rate: float, rng: Random
    ) -> None:
        self._kit, self._habits, self._onlooker, self._rng = kit, habits, onlooker, rng
        self._illegal_rate, self._customs = illegal_rate, Customs.at_random(rng)
        self._checkers = Checkers(kit, habits, rng)
        self._thrower = ThrownDice(kit, self._checkers, rng)
        self._dice: list[Thing] = []
        self._hidden, self._turns_hidden = 0.0, 0
        self.turns: list[TrueTurn] = []
        self.slips: list[tuple[TrueTurn, bool]] = []
        self.stacked: set[Position] = set()

    def play_match(self, rules: Rules) -> Match:
        match = Match(("North", "South"), rules)
        while match.winner is None:
            self._game, self._rules = match.next_game(), rules
            result = self._play_game()
            match = replace(match, games=(*match.games, replace(self._game, result=result)))
        self._checkers.sweep()
        self._dice, self._turns_hidden = [], 0
        self._show()
        return match

    def _does(self, chance: float) -> bool:
        return self._rng.random() < chance

    def _show(self) -> None:
        self._hidden += self._rng.uniform(0.5, 2.5)
        if not self._turns_hidden:
            self._onlooker.see(self._checkers, [*self._dice, self._cube], self._hidden)
            self._hidden = 0

    def _seat(self, player: Player) -> Seating:
        return self._seating.swapped() if player else self._seating

    def _side(self, player: Player) -> int:
        """The sign of y on that player's side, and of x in the half to their right."""
        return 1 if self._seat(player).place(1) >= 12 else -1

    def _cube_at_home(self) -> Thing:
        kit, cube = self._kit, cube_of(self._game)
        y = 0 if cube.owner is None else self._side(cube.owner) * kit.depth * 0.44
        x = 0 if self._customs.cube_on_bar else -kit.half_width - kit.diameter * 0.4
        return Thing(
            x, y, kit.diameter * 0.7, _CUBE_PAINT, 0, self._rng.gauss(0, 0.1), kit.wall_height
        )

    def _cube_on_surface(self) -> Thing:
        x = self._rng.choice([-1, 1]) * self._rng.uniform(0.3, 0.75) * self._kit.half_width
        return replace(self._cube, x=x, y=0, height=0)

    def _note(self, entry: Entry) -> None:
        self._game = replace(self._game, entries=(*self._game.entries, entry))

    def _play_game(self) -> Result:
        self._seating, self._dice, self._turns_hidden = Seating(self._rng.randrange(4)), [], 0
        self._cube = self._cube_at_home()
        self._checkers.sweep()
        self._checkers.arrange(START, self._seating)
        self._show()
        player, roll = self._open()
        position = START
        while not (position := self._move(player, position, roll)).win:
            player, position = player.other, position.swapped()
            size = self._customs.concede and foregone_win(position.swapped(), self._rng)
            if size and not self._turns_hidden:
                points = points_for(self._rules, cube_of(self._game), size)
                return Result(player.other, points, Ending.RESIGNED)
            if self._doubles(player, position):
                return Result(player, cube_of(self._game).value, Ending.PASSED)
            if not self._turns_hidden and self._does(_HIDDEN_RATE / 1.25):
                self._turns_hidden = 1 + self._does(0.25)
            roll = self._throw(player)
        return Result(
            player, points_for(self._rules, cube_of(self._game), position.win), Ending.BORNE_OFF
        )

    def _open(self) -> tuple[Player, Roll]:
        while True:
            self._dice = [
                self._thrower.flat(self._thrower.paints[p], self._side(p), []) for p in Player
            ]
            self._show()
            first, second = (die.face or 0 for die in self._dice)
            if first != second:
                self._onlooker.thrown(Roll(first, second), None)
                return Player(second > first), Roll(first, second)

    def _doubles(self, player: Player, position: Position) -> bool:
        """True if the double is passed."""
        lead = pips(position.opponent) / max(pips(position.mover), 1)
        doubling = (
            lead > 1.12 and self._does(0.3) and not refuse_double(self._rules, self._game, player)
        )
        if self._turns_hidden or not (doubling or self._does(self._customs.fiddle)):
            return False
        self._dice, self._cube = [], self._cube_on_surface()
        self._show()
        passed = doubling and self._does(0.4)
        for caller, call in (
            (player, Call.DOUBLE),
            (player.other, Call.PASS if passed else Call.TAKE),
        ):
            if doubling:
                self._note(CubeAction(caller, call, cube_of(self._game).value_after(call)))
        if not passed:
            self._cube = self._cube_at_home()
            self._show()
        return passed

    def _throw(self, player: Player) -> Roll:
        thrower, side = self._thrower, self._side(player)
        paint = thrower.paints[0 if self._customs.one_pair else player]
        left = [] if self._customs.one_pair else self._dice
        while True:
            first = thrower.flat(paint, side, left)
            kind = self._rng.choice(COCKED_KINDS) if not left and self._does(_COCKED_RATE) else None
            dice = (
                thrower.cocked(kind, side, first)
                if kind
                else [first, thrower.flat(paint, side, [first, *left])]
            )
            self._dice = [*left, *dice]
            self._show()
            roll = None if kind else Roll(dice[0].face or 0, dice[1].face or 0)
            if not self._turns_hidden:
                self._onlooker.thrown(roll, kind)
            if roll:
                self._dice = dice
                return roll

    def _arrange(self, player: Player, position: Position, show: bool) -> None:
        self._checkers.arrange(position, self._seat(player))
        self._dice = self._thrower.pushed_aside(self._dice)
        if show:
            self._show()

    def _move(self, player: Player, before: Position, roll: Roll) -> Position:
        rng, customs, hidden = self._rng, self._customs, self._turns_hidden > 0
        self.turns.append(TrueTurn(self._onlooker.now, player, roll))
        stacked = self._checkers.stacked_at()
        if self._does(self._habits.trial_move):
            tried = illegal_play(before, roll, rng) if self._does(0.5) else None
            self._arrange(player, tried[0] if tried else sensible_play(before, roll, rng), True)
        after, standing = (
            sensible_play(before, roll, rng),
            Standing.INFERRED if hidden else Standing.LEGAL,
        )
        slip = (
            illegal_play(before, roll, rng)
            if not hidden and self._does(self._illegal_rate)
            else None
        )
        made = slip[0] if slip else after
        self._arrange(player, made, customs.one_pair or not self._does(customs.quick_pick_up))
        stacked |= self._checkers.stacked_at()
        hinges = hinges_on_second_layer(before, roll, made, self._seat(player), stacked)
        self.stacked |= {made} if hinges else set()
        # Nobody plays on with both colours on one point.
        put_right = bool(slip) and (bool(made.shared_points()) or self._does(0.5))
        left_lying = self._does(0.6 if customs.one_pair else customs.early_throw)
        self._turns_hidden -= hidden
        if put_right or not left_lying or made.win:
            self._dice = []
            self._show()
        if slip:
            self.slips.append((self.turns[-1], hinges))
        if put_right:
            self._arrange(player, after, True)
        elif slip:
            after, standing = made, Standing.ILLEGAL
        self._note(Turn(player, roll, before, after, standing))
        return after
