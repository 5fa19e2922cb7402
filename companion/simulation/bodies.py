"""Two people at the table: their pace, and where their hands go."""

from __future__ import annotations

from random import Random

from companion.rules.match import Player
from companion.simulation.habits import Habits
from companion.simulation.hands import FINGERS, Hand
from companion.simulation.scene import Thing
from companion.simulation.stage import Stage


class Bodies:
    """Each keeps a side: -1 by the top row and 1 by the bottom. It is the sign of x on their right.

    One hand does the work. The other comes only to rest on the rim.
    """

    def __init__(self, stage: Stage, habits: Habits, rng: Random) -> None:
        self.stage, self.habits, self.rng = stage, habits, rng
        side = rng.choice([-1, 1])
        self.sides = side, -side
        wings = [side * (1 if rng.random() < 0.8 else -1) for side in self.sides]
        self._working = [stage.new_hand(self.sides[p], wings[p]) for p in Player]
        self._idle = [stage.new_hand(self.sides[p], -wings[p]) for p in Player]

    def does(self, chance: float, act: str = "") -> bool:
        """An act that is named goes into the diary."""
        done = self.rng.random() < chance
        if done and act:
            self.stage.note(act)
        return done

    def about(self, seconds: float) -> float:
        """Mostly from half as long to twice as long."""
        return seconds * self.rng.lognormvariate(0, 0.6)

    def wait(self, least: float, most: float) -> None:
        self.stage.wait(self.rng.uniform(least, most))

    def _send(self, hand: Hand, goal: tuple[float, float]) -> None:
        self.stage.send(hand, goal, self.habits.speed * self.rng.uniform(0.7, 1.3))

    def start_towards(self, player: Player, x: float, y: float) -> None:
        self._send(self._working[player], (x, y))

    def arrive(self, player: Player) -> None:
        self.stage.wait(max(self._working[player].arrives - self.stage.now, 0))

    def reach(self, player: Player, x: float, y: float) -> None:
        self.start_towards(player, x, y)
        self.arrive(player)

    def grip(self) -> None:
        self.wait(self.habits.grip, self.habits.grip * 1.6)

    def withdraw(self, player: Player) -> None:
        """The hand sets off, and whatever comes next does not wait for it."""
        hand = self._working[player]
        if self.does(self.habits.rest_on_rim / 4):
            self._rest(hand)
        else:
            self._send(hand, hand.home)

    def take(self, player: Player, thing: Thing) -> None:
        self._exchange(player, thing, thing, None)

    def set_down(self, player: Player, thing: Thing) -> None:
        self._exchange(player, thing, None, thing)

    def shift(self, player: Player, thing: Thing, shifted: Thing) -> None:
        self.take(player, thing)
        self.set_down(player, shifted)

    def _exchange(self, player: Player, at: Thing, old: Thing | None, new: Thing | None) -> None:
        self.reach(player, at.x, at.y)
        self.stage.exchange(old, new)
        self.grip()

    def think(self, player: Player, seconds: float) -> None:
        """With the hand drawn back, or wandering over the board to count and to point."""
        stage, kit, until = self.stage, self.stage.kit, self.stage.now + seconds
        if not self.does(self.habits.hover, "hover"):
            self.withdraw(player)
            stage.wait(seconds)
            return
        while (left := until - stage.now) > 1e-6:
            x, y = (self.rng.uniform(-0.9, 0.9) * half for half in (kit.half_width, kit.depth / 2))
            self.start_towards(player, x, y)
            stage.wait(min(left, self.about(1.2)))

    def fidget(self) -> None:
        """Sooner or later, an idle hand may come to the rim."""
        hand = self.rng.choice(self._idle)
        if self.does(self.habits.rest_on_rim) and hand.goal is hand.home:
            self.stage.later(self.rng.uniform(0, 4), lambda: self._rest(hand))

    def _rest(self, hand: Hand) -> None:
        """The fingers may stop short of the playing surface, or hang over the first checkers."""
        kit, rng = self.stage.kit, self.rng
        x = hand.wing * rng.uniform(0.1, 1.1) * kit.half_width
        spot = x, hand.side * (kit.depth / 2 + FINGERS - rng.uniform(-25, 45))

        def leave() -> None:
            if hand.goal is spot:
                self._send(hand, hand.home)

        self.stage.note("hand on the rim")
        self._send(hand, spot)
        self.stage.later(self.about(6), leave)

    def hands_off(self) -> None:
        hands = *self._working, *self._idle
        for hand in hands:
            self._send(hand, hand.home)
        self.stage.wait(max(0, *(hand.arrives - self.stage.now for hand in hands)))
