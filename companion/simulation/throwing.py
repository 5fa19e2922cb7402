"""The manners of players with real dice and a real cube, who press nothing and ignore the box."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from companion.rules.match import Player, Result
from companion.rules.position import Position, Roll
from companion.simulation.bodies import Bodies
from companion.simulation.handling import Handling
from companion.simulation.scene import CUBE_PAINT, Thing
from companion.simulation.thrown_dice import COCKED_KINDS
from companion.simulation.truth import TrueTurn, Truth


class Throwing:
    """`on_throw` is told the roll, or how the dice are cocked, as they land; or that neither is."""

    ignore_the_box = True

    def __init__(
        self,
        bodies: Bodies,
        handling: Handling,
        on_throw: Callable[[Roll | None, str | None], None],
    ) -> None:
        self._bodies, self._handling, self._on_throw = bodies, handling, on_throw
        self._stage, self._habits, self._rng = bodies.stage, bodies.habits, bodies.rng
        self._kit, self._spots = bodies.stage.kit, handling.spots
        self._baffled_half = self._rng.choice([-1, 1])
        self._landed: list[Thing] = []
        self._cups: dict[Player, Thing] = {}

    def begin_match(self, truth: Truth) -> None:
        self._bodies.set_down(Player.A, self._cube_at_home(None, 64))
        self._bodies.withdraw(Player.A)

    @property
    def _dice(self) -> list[Thing]:
        return [thing for thing in self._stage.things if thing.face]

    @property
    def _cube(self) -> Thing:
        return next(thing for thing in self._stage.things if thing.face == 0)

    def _cube_at_home(self, owner: Player | None, value: int) -> Thing:
        kit, angle = self._kit, self._rng.gauss(0, 0.1)
        along = self._rng.uniform(0.25, 0.44) * kit.depth
        y = 0 if owner is None else self._bodies.sides[owner] * along
        x = 0 if self._habits.cube_on_bar else -kit.half_width - kit.diameter * 0.4
        return Thing(x, y, kit.diameter * 0.7, CUBE_PAINT, 0, angle, kit.wall_height, value=value)

    def _on_surface(self, cube: Thing) -> Thing:
        side = self._rng.choice([-1, 1])
        stood = self._spots.in_mid_field(cube, side, self._stage.things)
        return stood or replace(self._spots.aside(cube, self._stage.things), height=0)

    def _pick_up(self, player: Player, dice: Sequence[Thing]) -> None:
        for die in dice:
            self._bodies.take(player, die)

    def _take_cup(self, player: Player) -> None:
        if (cup := self._cups.pop(player, None)) and cup in self._stage.things:
            self._bodies.take(player, cup)

    def clear_away(self) -> None:
        self._on_throw(None, None)
        for player in Player:
            self._take_cup(player)
            self._pick_up(player, self._dice)
            if self._cube.value != 64:
                self._bodies.shift(player, self._cube, self._cube_at_home(None, 64))
            self._bodies.withdraw(player)

    def _half(self, player: Player) -> int:
        return self._baffled_half if self._habits.baffle_box else self._bodies.sides[player]

    def _poise(self, player: Player) -> tuple[float, float]:
        """Send the hand to where it lets the dice go, and say where they come from."""
        kit, side, half = self._kit, self._bodies.sides[player], self._half(player)
        if self._habits.baffle_box:
            self._bodies.start_towards(player, half * (kit.half_width + 130), side * kit.depth / 4)
            return half * kit.half_width, 0
        x, y = half * self._rng.uniform(0.3, 0.9), side * self._rng.uniform(0.5, 1.2)
        self._bodies.start_towards(player, x * kit.half_width, y * kit.depth / 2)
        return x * kit.half_width, y * kit.depth / 2

    def _cast(self, player: Player, dice: Sequence[Thing]) -> float:
        """Returns the seconds until the last of them lies still."""
        start = self._poise(player)
        self._bodies.arrive(player)
        times = [self._rng.uniform(0.25, 0.7) + self._bodies.about(0.1) for _ in dice]
        for die, seconds in zip(dice, times, strict=True):
            self._stage.roll(die, start, seconds)
        self._bodies.withdraw(player)
        return max(times)

    def open_game(self) -> tuple[Player, Roll]:
        while True:
            dice: list[Thing] = []
            landing = 0.0
            for player in Player:
                paint = self._spots.paints[0 if self._habits.one_pair else player]
                dice += [self._spots.flat(paint, self._half(player), [*dice, *self._stage.things])]
                self._stage.wait(self._bodies.about(self._habits.gap) / 2)
                landing = max(landing, self._cast(player, dice[-1:]) + self._stage.now)
            self._stage.wait(landing - self._stage.now + 1e-6)
            first, second = (die.face or 0 for die in dice)
            if first != second:
                self._landed = dice
                self._on_throw(Roll(first, second), None)
                return Player(second > first), Roll(first, second)
            self._bodies.wait(0.4, 2)
            for player in Player:
                self._pick_up(player, [dice[player]])
                self._bodies.withdraw(player)

    def begin_turn(self, player: Player, cube_is_theirs: bool) -> bool:
        bodies = self._bodies
        if self._dice and not self._habits.one_pair:
            return False  # the throw comes before the opponent has picked up
        self._pick_up(player, self._dice)
        if cube_is_theirs and bodies.does(self._habits.fiddle, "cube fiddled with"):
            home = self._cube
            bodies.take(player, home)
            if bodies.does(0.5):
                bodies.set_down(player, self._on_surface(home))
                bodies.think(player, bodies.about(1.5))
                bodies.take(player, self._cube)
            else:
                bodies.think(player, bodies.about(2))
            bodies.set_down(player, replace(home, angle=self._rng.gauss(0, 0.1)))
        return True

    def double(self, player: Player, value: int, taken: bool) -> bool:
        bodies = self._bodies
        offered = self._on_surface(replace(self._cube, value=value))
        bodies.shift(player, self._cube, offered)
        bodies.withdraw(player)
        bodies.think(player.other, 0.4 + bodies.about(3 * self._habits.thought))
        if taken:
            bodies.shift(player.other, offered, self._cube_at_home(player.other, value))
        bodies.withdraw(player.other)
        return self._stage.eye.could_read(offered)

    def roll(self, player: Player, number: int, closed_out: bool) -> Roll | None:
        bodies, habits, spots, half = self._bodies, self._habits, self._spots, self._half(player)
        left = self._dice
        if closed_out and not left and bodies.does(habits.no_throw_closed_out, "no throw"):
            bodies.withdraw(player)
            return None
        self._take_cup(player)
        paint = spots.paints[0 if habits.one_pair else player]
        kinds = [kind for kind in COCKED_KINDS if kind != "wrong_half" or not habits.baffle_box]
        while not left and bodies.does(habits.cocked):
            kind, first = self._rng.choice(kinds), spots.flat(paint, half, self._stage.things)
            dice = spots.cocked(kind, half, first, self._stage.things)
            self._stage.wait(self._cast(player, dice) + 1e-6)
            self._stage.note(f"cocked {kind}")
            self._on_throw(None, kind)
            bodies.wait(0.5, 3 + 3 * (kind == "off_board"))
            self._pick_up(player, dice)
        first = spots.flat(paint, half, self._stage.things)
        self._landed = [first, spots.flat(paint, half, [first, *self._stage.things])]
        self._stage.wait(self._cast(player, self._landed) + 1e-6)
        roll = Roll(*(die.face or 0 for die in self._landed))
        self._stage.note("throw")
        self._on_throw(roll, None)
        if left:
            bodies.wait(0, 1)
            self._pick_up(player.other, left)
            bodies.withdraw(player.other)
        if not habits.baffle_box and bodies.does(habits.cup):
            cup = Thing(0, 0, self._rng.uniform(50, 70), self._kit.frame, None)
            if stood := spots.in_mid_field(cup, half, self._stage.things):
                self._stage.note("cup on the board")
                self._cups[player] = stood
                bodies.set_down(player, stood)
        return roll

    def before_checker(self, turn: TrueTurn, last: bool) -> bool:
        bodies, dice = self._bodies, self._dice
        if dice and bodies.does(self._habits.push_aside / 2, "dice pushed aside"):
            for die in self._rng.sample(dice, self._rng.randint(1, len(dice))):
                bodies.shift(turn.player, die, self._spots.aside(die, self._stage.things))
        if dice and last and bodies.does(self._habits.early_lift, "dice lifted early"):
            self._lift_dice(turn)
            return True
        return False

    def _lift_dice(self, turn: TrueTurn) -> None:
        dice = self._dice
        self._pick_up(turn.player, dice)
        self._note_legible(turn, dice)

    def _note_legible(self, turn: TrueTurn, lying: list[Thing]) -> None:
        if lying and turn.thrown:
            read = self._stage.eye.could_read
            turn.legible = all(map(read, self._landed)) or all(map(read, lying))

    def end_turn(self, turn: TrueTurn) -> None:
        bodies, habits, player = self._bodies, self._habits, turn.player
        if self._dice and bodies.does(habits.pause):
            bodies.think(player, bodies.about(habits.thought))
        if self._dice and (
            bodies.does(habits.left_lying, "dice left lying")
            or bodies.does(habits.early_throw, "early throw")
        ):
            self._note_legible(turn, self._dice)
        else:
            if not habits.one_pair and bodies.does(habits.eager, "ready to throw"):
                self._poise(player.other)
            self._lift_dice(turn)
        if bodies.does(0.5):
            self._handling.put_hit_checkers_down(player)
        bodies.withdraw(player)

    def end_illegally(self, turn: TrueTurn, slip: Position, legal: Position) -> Position:
        if not slip.shared_points() and self._bodies.does(0.5):
            self.end_turn(turn)
            return slip
        # With the dice still lying it would be only a trial, and so would one put right at once.
        self._lift_dice(turn)
        self._bodies.withdraw(turn.player)
        self._bodies.think(turn.player.other, self._rng.uniform(3, 10))
        self._bodies.withdraw(turn.player.other)
        return legal

    def resign(self, loser: Player, size: int) -> bool:
        return False

    def agree_result(self, result: Result, size: int, told: bool) -> None:
        """They agree it between themselves."""
