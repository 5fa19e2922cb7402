"""Where the checkers physically lie, as players with habits leave them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from companion.referee.reading import BAR_PLACE, Colour, Seating
from companion.rules.plays import legal_results
from companion.rules.position import BAR, Position, Roll
from companion.simulation.equipment import Equipment
from companion.simulation.habits import Habits

BESIDE = BAR_PLACE + 1  # the pile of those that are borne off beside the board
_ROW = 5


@dataclass(frozen=True)
class Checker:
    """`height` is that of its underside. `hides` says that it sits squarely on another."""

    colour: Colour
    x: float
    y: float
    height: float = 0
    hides: bool = False


def hinges_on_second_layer(
    before: Position, roll: Roll, result: Position, seating: Seating, stacked: set[int]
) -> bool:
    """The move changes a stacked point, or a second layer could make a legal play look like it."""

    def counts(one: Position, other: Position) -> Iterator[tuple[int, int, bool]]:
        sides = (seating, one.mover, other.mover), (seating.swapped(), one.opponent, other.opponent)
        for seat, these, those in sides:
            for point in range(1, BAR):
                if these[point] != those[point]:
                    yield these[point], those[point], seat.place(point) in stacked

    return any(is_stacked for _, _, is_stacked in counts(result, before)) or any(
        all(
            now >= _ROW and then >= (_ROW if is_stacked else now)
            for now, then, is_stacked in counts(result, other)
        )
        for other in legal_results(before, roll)
        if any(counts(result, other))
    )


class Checkers:
    """Only the checkers that a move concerns are touched; the others stay just where they were."""

    def __init__(self, equipment: Equipment, habits: Habits, rng: Random) -> None:
        self._kit, self._habits, self._rng = equipment, habits, rng
        self.piles: list[list[Checker]] = [[] for _ in range(BESIDE + 1)]

    def all(self) -> list[Checker]:
        return [checker for pile in self.piles for checker in pile]

    def stacked_at(self) -> set[int]:
        """The points that have a second layer."""
        points = enumerate(self.piles[:BAR_PLACE])
        return {place for place, pile in points if any(checker.height for checker in pile)}

    def sweep(self) -> None:
        for pile in self.piles:
            pile.clear()

    def arrange(self, position: Position, seating: Seating) -> None:
        sides = (seating, position.mover), (seating.swapped(), position.opponent)
        wanted = {
            (seat.place(p), seat.colour): side[p] for seat, side in sides for p in range(1, BAR + 1)
        }
        for (place, colour), count in wanted.items():
            for surplus in [c for c in self.piles[place] if c.colour is colour][count:]:
                self.piles[place].remove(surplus)
        for (place, colour), count in wanted.items():
            for _ in range(count - sum(c.colour is colour for c in self.piles[place])):
                self.put(place, colour)

    def put(self, place: int, colour: Colour) -> Checker:
        checker = self._on_bar(colour) if place == BAR_PLACE else self._on_point(place, colour)
        self.piles[place].append(checker)
        return checker

    def lift(self, place: int, colour: Colour) -> Checker:
        pile = self.piles[place]
        return pile.pop(max(n for n, checker in enumerate(pile) if checker.colour is colour))

    def tidy(self, place: int) -> None:
        """Close the row up and straighten it, with any second layer squarely on top."""
        kit, pile = self._kit, self.piles[place]
        others = [c for other in self.piles if other is not pile for c in other]
        length = _ROW if self._habits.stacks else max(sum(not c.height for c in pile), 1)
        for index, checker in enumerate(pile):
            if index < length:
                x = kit.column(place) + self._rng.uniform(-0.5, 0.5)
                y = kit.along(place, (index + 0.51) * kit.diameter)
                blocked = any(math.hypot(c.x - x, c.y - y) < kit.diameter * 0.95 for c in others)
                pile[index] = Checker(checker.colour, checker.x if blocked else x, y)
            else:
                layer, at = divmod(index - length, min(length, _ROW - 1))
                height = kit.thickness * (layer + 1)
                pile[index] = Checker(checker.colour, pile[at].x, pile[at].y, height, True)

    def _on_bar(self, colour: Colour) -> Checker:
        kit, rng = self._kit, self._rng
        beside = rng.random() < self._habits.hit_beside_board
        x = kit.half_width + kit.diameter * 1.6 if beside else rng.uniform(-1.5, 1.5)
        slots = [
            (n + 0.6) * kit.diameter * 1.08 * (1 if colour is Colour.LIGHT else -1)
            for n in range(15)
        ]
        free = [y for y in slots if all(abs(c.y - y) > 1 for c in self.piles[BAR_PLACE])]
        # When its half of the bar is full, the rest go beside the board.
        if abs(free[0]) > kit.depth / 2 - kit.diameter:
            x, beside = kit.half_width + kit.diameter * 1.6, True
        return Checker(colour, x, free[0], 0 if beside else kit.wall_height)

    def _on_point(self, place: int, colour: Colour) -> Checker:
        kit, rng, pile = self._kit, self._rng, self.piles[place]
        facing = [c for c in self.piles[(place + 12) % 24] if not c.height]
        row = [c for c in pile if not c.height]
        room = kit.depth - (
            max(abs(c.y - kit.along((place + 12) % 24, 0)) for c in facing) + kit.diameter / 2
            if facing
            else 0
        )
        if len(row) >= _ROW and (
            len(row) < len(pile)
            or len(row) >= 7
            or rng.random() < self._habits.stacks
            or (len(row) + 1.3) * kit.diameter > room
        ):
            return self._second_layer(row, pile, colour)
        if row and abs(row[-1].y - kit.along(place, 0)) > (len(row) - 0.2) * kit.diameter:
            # Adding to a ragged row, a player closes it up.
            row = [
                Checker(c.colour, c.x, kit.along(place, (n + 0.51) * kit.diameter))
                for n, c in enumerate(row)
            ]
            pile[:] = row
        distance = abs(row[-1].y - kit.along(place, 0)) + kit.diameter if row else kit.diameter / 2
        distance += rng.uniform(0, 1.5)
        if rng.random() < self._habits.mid_field:
            distance = max(
                distance, rng.uniform(0.6, 1.05) * min(kit.point_length, room - kit.diameter)
            )
        y = kit.along(place, distance)
        slack = (kit.pitch - kit.diameter) / 2
        offset = (
            rng.uniform(-0.36, 0.36) * kit.pitch
            if rng.random() < self._habits.off_centre
            else rng.uniform(-slack, slack)
        )
        x = kit.column(place) + offset
        in_half = kit.bar / 2 + kit.diameter / 2 <= abs(x) <= kit.half_width - kit.diameter / 2
        if not in_half or any(
            (c.x - x) ** 2 + (c.y - y) ** 2 < (kit.diameter * 0.99) ** 2 for c in self.all()
        ):
            x = kit.column(place)
        self._make_way(place, x, y)
        return Checker(colour, x, y)

    def _make_way(self, place: int, x: float, y: float) -> None:
        """A checker that is in the way gets nudged back to its own row."""
        kit = self._kit
        for other, pile in enumerate(self.piles[:BAR_PLACE]):
            for index, c in enumerate(pile):
                if (
                    other != place
                    and not c.height
                    and (c.x - x) ** 2 + (c.y - y) ** 2 < (kit.diameter * 0.95) ** 2
                ):
                    pile[index] = Checker(
                        c.colour, kit.column(other), kit.along(other, (index + 0.51) * kit.diameter)
                    )
                    if (
                        abs(pile[index].y - y) < kit.diameter * 0.95
                        and other % 12 == place % 12
                        and index >= _ROW
                    ):
                        pile[index] = self._second_layer(
                            pile[:_ROW], pile[:index] + pile[index + 1 :], c.colour
                        )

    def _second_layer(self, row: list[Checker], pile: list[Checker], colour: Colour) -> Checker:
        upper = [c for c in pile if c.height]
        layer, at = divmod(len(upper), _ROW - 1)
        squarely = upper[0].hides or layer > 0 if upper else self._rng.random() < 0.6
        under = upper[-(_ROW - 1)] if layer else row[at]
        y = under.y if squarely else (row[at].y + row[at + 1].y) / 2
        return Checker(
            colour,
            under.x + self._rng.uniform(-1, 1),
            y,
            self._kit.thickness * (layer + 1),
            squarely,
        )
