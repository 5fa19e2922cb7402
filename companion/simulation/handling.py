"""Checkers moved by hand: one at a time in play, and by the handful between games."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from companion.referee.reading import BAR_PLACE, Colour, Seating
from companion.rules.match import Player
from companion.rules.plays import Step
from companion.rules.position import BAR, CHECKERS, HOME, OFF, START, Position, opposite
from companion.simulation.bodies import Bodies
from companion.simulation.checkers import BESIDE, Checker, Checkers
from companion.simulation.habits import BorneOff
from companion.simulation.thrown_dice import ThrownDice


class Carry(NamedTuple):
    """One checker's way, between points as its owner numbers them."""

    owner: Player
    start: int
    end: int


class Handling:
    """`checkers` runs ahead: a change reaches the stage when the hand has got there.

    `unplaced` are each colour's checkers that are in a hand, or in a tray out of sight.
    """

    def __init__(self, bodies: Bodies) -> None:
        self._bodies, self._stage, self._habits = bodies, bodies.stage, bodies.habits
        self._kit, self._rng = bodies.stage.kit, bodies.rng
        self.checkers = Checkers(self._kit, self._habits, self._rng)
        self.spots = ThrownDice(self._kit, self.checkers, self._rng)
        self.unplaced = [CHECKERS, CHECKERS]
        self.seats = Seating(0), Seating(0).swapped()
        self._sides = [list(START.mover), list(START.opponent)]
        self._hit_in_hand = [0, 0]
        self._piled: dict[int, Player] = {}  # the places that hold borne-off checkers

    def position(self, player: Player) -> Position:
        """As the players understand the board."""
        return Position(tuple(self._sides[player]), tuple(self._sides[player.other]))

    def carries_of(self, player: Player, steps: Sequence[Step]) -> list[Carry]:
        ends = {step.end for step in steps} | {BAR}
        if OFF not in ends and all(step.start not in ends for step in steps):
            steps = self._rng.sample(steps, len(steps))
        carries: list[Carry] = []
        for start, end, hit in steps:
            last = carries[-1] if carries else None
            goes_on = last and (last.owner, last.end) == (player, start)
            if goes_on and not self._bodies.does(self._habits.touch_down):
                start = carries.pop().start
            own, blot = Carry(player, start, end), Carry(player.other, opposite(end), BAR)
            carries += self._rng.sample([own, blot], 2) if hit else [own]
        return carries

    def carries_to(self, player: Player, position: Position) -> list[Carry]:
        """Any way there, as when a move is taken back."""
        carries: list[Carry] = []
        for owner, wanted in (player, position.mover), (player.other, position.opponent):
            more = Counter({p: self._sides[owner][p] - wanted[p] for p in range(BAR, OFF - 1, -1)})
            ways = zip(more.elements(), (-more).elements(), strict=True)
            carries += [Carry(owner, start, end) for start, end in ways]
        return sorted(carries, key=lambda c: self._sides[c.owner.other][opposite(c.end)] > 0)

    def carry(self, player: Player, carry: Carry) -> None:
        owner, start, end = carry
        self._sides[owner][start] -= 1
        self._sides[owner][end] += 1
        seat = self.seats[owner]
        if start == BAR and self._hit_in_hand[owner]:
            self._hit_in_hand[owner] -= 1
        elif (
            place := self._borne_off_at(owner) if start == OFF else seat.place(start)
        ) is not None:
            self._lift(player, place, seat.colour)
        if end == OFF:
            self._bear_off(player, owner)
        elif end == BAR and self._bodies.does(self._habits.hit_in_hand, "hit checker in hand"):
            self._hit_in_hand[owner] += 1
        else:
            if (place := seat.place(end)) in self._piled:
                self._move_pile_away(player, place)
            self._put(player, seat.colour, [self.checkers.put(place, seat.colour)])

    def put_hit_checkers_down(self, player: Player) -> None:
        colour, held = self.seats[player.other].colour, self._hit_in_hand[player.other]
        if held:
            self._put(player, colour, [self.checkers.put(BAR_PLACE, colour) for _ in range(held)])
            self._hit_in_hand[player.other] = 0

    def tidy(self, player: Player, owner: Player) -> None:
        """Straighten one of the owner's points; a long row is the likeliest."""
        counts = self._sides[owner][1:BAR]
        if any(counts):
            (point,) = self._rng.choices(range(1, BAR), [count**2 for count in counts])
            place = self.seats[owner].place(point)
            self.checkers.tidy(place)
            self._lay(player, self.checkers.piles[place][-1])

    def tidy_all(self, player: Player) -> None:
        for place, pile in enumerate(self.checkers.piles[:BAR_PLACE]):
            if pile:
                self.checkers.tidy(place)
                self._lay(player, self.checkers.piles[place][-1])

    def _lay(
        self, player: Player, at: Checker, colour: Colour = Colour.LIGHT, put: int = 0
    ) -> None:
        self._bodies.reach(player, at.x, at.y)
        self.unplaced[colour] -= put
        self._stage.lay(self.checkers.piles)
        self._bodies.grip()

    def _lift(self, player: Player, place: int, colour: Colour, number: int = 1) -> None:
        lifted = [self.checkers.lift(place, colour) for _ in range(number)]
        left = self.checkers.piles[place]
        if not left:
            self._piled.pop(place, None)
        elif place < BAR_PLACE and left[0].colour is not colour and self._bodies.does(0.8):
            self.checkers.tidy(place)  # the hitter slides into the blot's spot
        self._lay(player, lifted[0], colour, -number)

    def _put(self, player: Player, colour: Colour, put: list[Checker]) -> None:
        """What lies in their way is pushed aside first."""
        for thing in self._stage.things:
            if not thing.height and not self.spots.is_clear_of(thing, put):
                if thing.face is None:
                    self._bodies.take(player, thing)
                else:
                    self._bodies.shift(player, thing, self.spots.aside(thing, self._stage.things))
        self._lay(player, put[-1], colour, len(put))

    def _borne_off_at(self, owner: Player) -> int | None:
        """Where one can be fetched from; None if that is out of sight."""
        colour = self.seats[owner].colour
        beside = any(checker.colour is colour for checker in self.checkers.piles[BESIDE])
        piles = [place for place, whose in self._piled.items() if whose is owner]
        return piles[-1] if piles else BESIDE if beside else None

    def _beside(self, owner: Player) -> Checker:
        """In short towers, by the owner's home board."""
        kit, seat = self._kit, self.seats[owner]
        pile, home = self.checkers.piles[BESIDE], seat.place(1)
        tower, layer = divmod(sum(checker.colour is seat.colour for checker in pile), 4)
        x = (kit.half_width + kit.diameter * 1.7) * (1 if kit.column(home) > 0 else -1)
        y = kit.along(home, (tower + 0.5) * kit.diameter * 1.05)
        pile.append(Checker(seat.colour, x, y, layer * kit.thickness, layer > 0))
        return pile[-1]

    def _bear_off(self, player: Player, owner: Player) -> None:
        seat, way, piles = self.seats[owner], self._habits.borne_off, self.checkers.piles
        if way is BorneOff.OUT_OF_SIGHT:
            x = self._kit.column(seat.place(1)) * 1.35
            self._bodies.reach(player, x, self._kit.along(seat.place(1), self._kit.diameter))
            return
        free = [
            place
            for place in map(seat.place, range(2 * HOME, HOME, -1))
            if not piles[place]
            or (self._piled.get(place) is owner and len(piles[place]) < self._habits.pile_size)
        ]
        if way is BorneOff.BESIDE or not free:
            self._stage.note("borne off beside the board")
            self._put(player, seat.colour, [self._beside(owner)])
            return
        self._stage.note("borne off onto the board")
        pile, self._piled[free[0]] = piles[free[0]], owner
        if pile and way is BorneOff.IN_TOWERS:
            pile.append(replace(pile[-1], height=len(pile) * self._kit.thickness, hides=True))
        else:
            self.checkers.put(free[0], seat.colour)
        self._put(player, seat.colour, pile[-1:])

    def _move_pile_away(self, player: Player, place: int) -> None:
        owner, number = self._piled[place], len(self.checkers.piles[place])
        colour = self.seats[owner].colour
        self._lift(player, place, colour, number)
        self._put(player, colour, [self._beside(owner) for _ in range(number)])

    def set_up(self, seat_of_a: Seating | None) -> None:
        """Both players lay out the start position; with no seating they put the checkers away."""
        piles, wanted = self.checkers.piles, Counter[tuple[int, Colour]]()
        if seat_of_a:
            self.seats = seat_of_a, seat_of_a.swapped()
            for seat in self.seats:
                wanted.update({(seat.place(p), seat.colour): START.mover[p] for p in range(1, BAR)})
        # A pile of borne-off checkers is no row, so none of it can stay.
        for place, owner in list(self._piled.items()):
            self._lift(owner, place, piles[place][0].colour, len(piles[place]))
        lying = Counter((place, c.colour) for place, pile in enumerate(piles) for c in pile)
        surplus, lacking = lying - wanted, wanted - lying
        while surplus or lacking:
            ready = [
                (place, colour)
                for (place, colour), number in lacking.items()
                if number <= self.unplaced[colour] and (place, colour.other) not in surplus
            ]
            place, colour = job = self._rng.choice([*surplus, *ready])
            player = self._rng.choice(list(Player))
            if job in surplus:
                self._lift(player, place, colour, surplus.pop(job))
            else:
                put = [self.checkers.put(place, colour) for _ in range(lacking.pop(job))]
                self._put(player, colour, put)
            self._bodies.withdraw(player)
        self._sides, self._hit_in_hand = [list(START.mover), list(START.opponent)], [0, 0]
