"""Players who press nothing, watched by the bare referee through readings with chosen faults."""

from __future__ import annotations

import math
from dataclasses import replace
from random import Random

from companion.referee.inputs import Sight
from companion.referee.match.terms import RealDice
from companion.referee.reading import CubeSeen, Die, Lie, Place, Reading
from companion.rules.match import Rules
from companion.rules.terms import Policy
from companion.simulation.checkers import Habits
from companion.simulation.equipment import Equipment
from companion.simulation.free_play import FreePlay
from companion.simulation.free_play_tally import Tally
from tests.support.desk import Desk


class FaultyOnlooker:
    """`faults` is the chance, for each still, of a missed checker, a blank die or no cube.

    `mistakes` is the chance that one die of a throw is missed, called tilted, or counted twice.
    """

    def __init__(self, desk, tally, kit, faults, mistakes, rng):
        self.desk, self.tally, self.kit, self.faults, self.rng = desk, tally, kit, faults, rng
        self.thrown, self._piles, self._mistakes = tally.thrown, None, mistakes

    @property
    def now(self):
        return self.desk.now

    def _where(self, thing):
        kit, x = self.kit, thing.x
        across = (
            x / kit.bar
            if abs(x) < kit.bar / 2
            else math.copysign(0.5 + (abs(x) - kit.bar / 2) / kit.pitch, x)
        )
        return 6.5 + across, 6 + 12 * thing.y / kit.depth

    def _die(self, thing):
        x, y = self._where(thing)
        lies = {
            Lie.ON_BAR: 6 < x < 7,
            Lie.ON_RIM: not 0 < x < 13,
            Lie.TILTED: thing.tilt,
            Lie.ON_CHECKER: thing.height,
        }
        die = Die(thing.face, True, next((lie for lie in lies if lies[lie]), Lie.FLAT), x, y)
        glare = Random(f"{x}{y}").random() < self.faults  # it lasts while the die lies there
        return replace(die, face=1, sure=False, faces=(1 / 6,) * 6) if glare else die

    def _mistaken(self, dice):
        """Only ever the second of a pair: one die missed and the other doubled is a plain roll."""
        for index, die in enumerate(dice):
            rng = Random(f"{die.y}{die.x}")  # this too lasts while the die lies there
            side_face = replace(die, x=die.x + 0.3, face=die.face % 6 + 1)
            wrong = rng.choice([[], [replace(die, lie=Lie.TILTED)], [die, side_face]])
            yield from wrong if index % 2 and rng.random() < self._mistakes else [die]

    def see(self, checkers, things, hidden):
        piles = [list(pile) for pile in checkers._piles]
        seen = [
            [c for c in pile if not c.hides and abs(c.x) < self.kit.half_width] for pile in piles
        ]
        if self.rng.random() < self.faults and any(seen):
            self.rng.choice([pile for pile in seen if pile]).pop()
        places = tuple(
            Place(
                tuple((1.0,) * sum(c.colour == colour for c in pile) for colour in (0, 1)),
                unchanged=bool(self._piles) and piles[n] == self._piles[n],
            )
            for n, pile in enumerate(seen)
        )
        self._piles = piles
        dice = tuple(self._mistaken(self._die(thing) for thing in things if thing.face))
        cubes = [
            CubeSeen(*self._where(t))
            for t in things
            if not t.face and self.rng.random() >= self.faults
        ]
        reading = Reading(places, False, dice, tuple(cubes))
        self._tell(Sight(reading, math.inf, hidden), hidden)
        for _ in range(2):
            following = self.desk.table.following
            if following and (following.second_look or following.look_at):
                self._tell(Sight(reading, math.inf, again=True), 3 if following.look_at else 0.1)

    def _tell(self, sight, after):
        table = self.desk.table
        for fact in self.desk.tell(sight, after):
            self.tally.fact(fact, table)
            table = table.after(fact, self.desk.now)
        self.tally.table = self.desk.table


def play_unpressed(seed, length=3, faults=0.03, illegal_rate=0.05, mistakes=0, **options):
    """The desk afterwards, and the tally."""
    rng, tally, rules = Random(seed), Tally(), Rules(length)
    kit, desk = (
        Equipment.at_random(rng),
        Desk(rules, Policy.OPPONENT, real_dice=RealDice(**options)),
    )
    onlooker = FaultyOnlooker(desk, tally, kit, faults, mistakes, Random(seed))
    play = FreePlay(kit, Habits.at_random(rng), onlooker, illegal_rate, rng)
    truth = play.play_match(rules)
    tally.mark(play, truth, desk.table.match)
    return desk, tally, truth
