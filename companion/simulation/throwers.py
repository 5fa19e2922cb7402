"""Virtual players with real dice: they throw, move and pick up, and press nothing."""

from __future__ import annotations

import math
from dataclasses import replace
from random import Random

from companion.offline.scripted_box import FRAME
from companion.referee.facts import Action
from companion.referee.reading import Colour, Seating
from companion.referee.table import Phase
from companion.rules.match import Player
from companion.rules.position import Roll
from companion.simulation.equipment import Paint
from companion.simulation.players import Players, cube_button, play_button
from companion.simulation.scene import Thing

COCKED_KINDS = "on_checker", "on_bar", "on_rim", "tilted", "wrong_half", "off_board"
_COCKED_RATE = 0.2
_PAINTS: list[Paint] = [
    *((235.0, 238.0, 240.0), (205.0, 225.0, 238.0), (28.0, 28.0, 28.0)),
    *((35.0, 30.0, 175.0), (150.0, 75.0, 25.0), (50.0, 115.0, 25.0), (20.0, 120.0, 200.0)),
]


class Throwers(Players):
    def _seat_a(self) -> Seating:
        self._paints = self._rng.sample(_PAINTS, 2)
        self._size = self.scene.kit.diameter * self._rng.uniform(0.33, 0.44)
        self._seat_of_a = Seating(self._rng.randrange(4), Colour.LIGHT)
        return self._seat_of_a

    def _side(self, player: Player) -> int:
        """The sign of x in the half to that player's right."""
        seating = self._seat_of_a.swapped() if player else self._seat_of_a
        return 1 if seating.place(1) >= 12 else -1

    def _is_free(self, die: Thing, others: list[Thing]) -> bool:
        at, reach = (die.x, die.y), self.scene.kit.diameter / 2 + die.size * 0.7
        return all(math.dist(at, (c.x, c.y)) > reach for c in self.checkers.all()) and all(
            math.dist(at, (other.x, other.y)) > die.size * (1 if other.angle == die.angle else 1.4)
            for other in others
        )

    def _flat(self, player: Player, side: int, others: list[Thing]) -> Thing:
        kit, rng, size = self.scene.kit, self._rng, self._size
        while True:
            x = side * rng.uniform(kit.bar / 2 + size * 0.7, kit.half_width - size * 0.7)
            y, angle = rng.uniform(-1, 1) * (kit.depth / 2 - size * 0.7), rng.uniform(0, 7)
            if others and others[0].x * side > 0 and self._does(0.1):  # they touch
                angle = others[0].angle
                x, y = (
                    others[0].x + size * 1.02 * math.cos(angle),
                    others[0].y + size * 1.02 * math.sin(angle),
                )
            die = Thing(x, y, size, self._paints[player], rng.randint(1, 6), angle)
            inside = kit.bar / 2 + size * 0.7 <= x * side <= kit.half_width - size * 0.7
            if inside and abs(y) <= kit.depth / 2 - size * 0.7 and self._is_free(die, others):
                return die

    def _cocked(self, kind: str, player: Player, other: Thing, rng: Random) -> list[Thing]:
        kit, side, size = self.scene.kit, self._side(player), self._size
        die = self._flat(player, -side if kind == "wrong_half" else side, [other])
        if kind == "on_checker":
            under = rng.choice([c for c in self.checkers.all() if abs(c.x) < kit.half_width])
            top = max(
                c.height
                for c in self.checkers.all()
                if math.dist((c.x, c.y), (under.x, under.y)) < kit.diameter * 0.9
            )
            x, y = (value + rng.uniform(-0.2, 0.2) * kit.diameter for value in (under.x, under.y))
            die = replace(die, x=x, y=y, height=top + kit.thickness)
        elif kind == "on_bar":
            die = replace(die, x=rng.uniform(-0.25, 0.25) * kit.bar, height=kit.wall_height)
        elif kind == "on_rim":
            die = replace(die, x=side * (kit.half_width + 8), height=kit.wall_height)
        elif kind == "tilted":
            tilt = math.radians(rng.uniform(22, 42))
            rise = size * (math.sin(tilt) + math.cos(tilt) - 1) / 2
            under = max(
                self.checkers.all(),
                key=lambda c: (c.x * side > kit.bar and abs(c.x) < kit.half_width, -abs(c.y)),
            )
            if rng.random() < 0.5 and under.x * side > kit.bar and not under.height:
                way = math.copysign(1, under.y)
                die = replace(
                    die,
                    x=under.x,
                    y=under.y - way * (kit.diameter + size) / 2,
                    angle=way * math.pi / 2,
                )
            else:
                die = replace(
                    die,
                    x=side * (kit.half_width - size * 0.66),
                    y=rng.uniform(-8, 8),
                    angle=math.pi * (side < 0),
                )
            die = replace(die, tilt=tilt, height=rise)
        return [other] if kind == "off_board" else [other, die]

    def _land(self, dice: list[Thing], player: Player) -> None:
        rig, phase = self.rig, self.rig.table.phase
        if self._things:
            self._things = []
            self._show()
        self._things = dice
        self._verdicts.cocked = None
        self._show(player, FRAME)
        self._show()
        for _ in range(20):
            if rig.table.phase is phase and not (self._verdicts.cocked or rig.table.question):
                rig.wait(FRAME)

    def _answer(self, roll: Roll, player: Player) -> None:
        rig = self.rig
        while (question := rig.table.question) and question.choices[rig.table.choice].number != int(
            str(roll)
        ):
            if all(choice.number != int(str(roll)) for choice in question.choices):
                rig.press("pause")
                rig.advance(0.6)
                rig.press(play_button(player))
            else:
                rig.press(cube_button(player))
        rig.advance(0.6)
        rig.press(play_button(player))

    def _good_throw(self, dice: list[Thing], player: Player) -> None:
        rig, roll = self.rig, Roll(dice[0].face or 0, dice[1].face or 0)
        opening = rig.table.opening
        self._land(dice, player)
        self.tally["throws"] += 1
        if self._verdicts.cocked:
            self._mishap("false_cocked", self._verdicts.cocked)
        elif rig.table.question or (rig.table.roll is None and rig.table.opening is opening):
            self._mishap("questions", roll)
            if not rig.table.question:  # the throw went unnoticed
                rig.press(play_button(player))
            self._answer(roll, player)
        elif rig.table.roll not in (roll, None):
            self._mishap("wrong_rolls", f"{roll} read as {rig.table.roll}")
            self._call_cocked()

    def _call_cocked(self) -> None:
        self.rig.press("pause")
        self._choose(Action.COCKED)

    def _open_with_dice(self) -> Player:
        while self.rig.table.phase is Phase.OPENING:
            dice = [self._flat(player, self._side(player), []) for player in Player]
            starter = Player((dice[1].face or 0) > (dice[0].face or 0))
            self._good_throw(dice, starter)
        return starter

    def _roll(self, player: Player) -> None:
        first = self._flat(player, self._side(player), [])
        if not self._does(_COCKED_RATE):
            self._good_throw([first, self._flat(player, self._side(player), [first])], player)
            return
        kind = self._rng.choice(
            [k for k in COCKED_KINDS if k != "wrong_half" or not self._position.closed_out]
        )
        self._land(self._cocked(kind, player, first, self._rng), player)
        self.tally[f"cocked_{kind}"] += 1
        if self._verdicts.cocked:
            self.tally[f"caught_{kind}"] += 1
            return
        self._mishap("missed_cocked", kind)
        if self.rig.table.question:
            self.rig.press("pause")
        elif self.rig.table.roll:
            self._call_cocked()

    def _end_turn(self, player: Player, late: bool) -> None:
        if self._things and self._does(0.1):
            nudged = replace(
                self._things[0], y=self._things[0].y * 0.9, angle=self._rng.uniform(0, 7)
            )
            self._things = (
                [nudged, *self._things[1:]]
                if self._is_free(nudged, self._things[1:])
                else self._things
            )
            self._show()
        self._things = []
        self._show(player, FRAME)
        self._show(seconds=4 * FRAME)
        if self.rig.table.phase is Phase.FLAGGED and not self._verdicts.said:
            self.rig.press(play_button(player))  # one illegal move after another

    def _clear_the_way(self) -> None:
        """The dice stay until the move is made, pushed aside where a checker goes."""
        for index, die in enumerate(self._things):
            if not self._is_free(die, []):
                aside = self._flat(Player.A, 1 if die.x > 0 else -1, self._things)
                self._things[index] = replace(die, x=aside.x, y=aside.y, angle=aside.angle)
                self._show()
