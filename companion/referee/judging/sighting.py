"""One reading from the mover's seat: what it shows of a position, and what it leaves open."""

from __future__ import annotations

import math

import numpy as np

from companion.referee.judging.evidence import FULL_ROW, Evidence, visible
from companion.referee.reading import Reading, Seating
from companion.rules.position import BAR, HOME, OFF, Position, Side, opposite

SETTLED = 0.9
_FAINT_FIT = 0.05  # a close look leaves less than this only where it finds nothing changed


def difference(one: Side, other: Side) -> int:
    """Checkers more or fewer, summed over the 24 points."""
    return sum(abs(a - b) for a, b in zip(one[1:BAR], other[1:BAR], strict=True))


class Sighting:
    """A reading from the mover's seat, with the evidence for both sides."""

    def __init__(self, reading: Reading, seating: Seating, before: Position | None) -> None:
        self.reading, self.seating = reading, seating
        self.seatings = seating, seating.swapped()
        self.visible = [visible(reading, seat) for seat in self.seatings]
        self.mover, self.opponent = (
            (Evidence.alone(reading, seat) for seat in self.seatings)
            if before is None
            else (
                Evidence.after(reading, seating, before.mover, moving=True),
                Evidence.after(reading, seating.swapped(), before.opponent, moving=False),
            )
        )

    def likeliest(self) -> Position:
        return Position(self.mover.likeliest, self.opponent.likeliest)

    def misfit(self, position: Position) -> float:
        """The logarithm of the odds against it, whatever the rules say."""
        own, other = np.array([position.mover, position.opponent])
        return -math.log(self.mover.of(own) * self.opponent.of(other) + 1e-300)

    def certainty(self, position: Position) -> dict[int, float]:
        """By the mover's numbering. A checker due on the bar may lie beside the board."""
        own, other = (
            self.mover.certainty(position.mover),
            self.opponent.certainty(position.opponent),
        )
        return {p: min(own[p], other[BAR if p == BAR else opposite(p)]) for p in range(1, BAR + 1)}

    def unsettled(self, position: Position) -> frozenset[int]:
        shaky = (point for point, sure in self.certainty(position).items() if sure < SETTLED)
        return frozenset(map(self.seating.place, shaky))

    def differing(self, one: Position, other: Position) -> set[int]:
        pairs = zip(
            self.seatings, (one.mover, one.opponent), (other.mover, other.opponent), strict=True
        )
        return {seat.place(p) for seat, a, b in pairs for p in range(1, BAR + 1) if a[p] != b[p]}

    def full_rows(self) -> set[int]:
        """The places that may have a second layer."""
        pairs = zip(self.seatings, self.visible, strict=True)
        return {seat.place(p) for seat, seen in pairs for p in range(1, BAR) if seen[p] >= FULL_ROW}

    def misreads_needed(self, position: Position) -> int:
        """How many misreads it would take for this to be the position."""
        return sum(
            abs(side[point] - seen[point])
            * (3 if self.reading.places[seat.place(point)].covered else 1)
            for seat, side, seen in zip(
                self.seatings, (position.mover, position.opponent), self.visible, strict=True
            )
            for point in range(1, BAR)
            if not FULL_ROW <= seen[point] <= side[point]
        )


def read_position(reading: Reading, seating: Seating) -> tuple[Position, frozenset[int]]:
    """The position on a board of which nothing is known, and the places in doubt."""
    sighting = Sighting(reading, seating, None)
    position = sighting.likeliest()
    shared = frozenset(map(seating.place, position.shared_points()))
    return position, sighting.unsettled(position) | shared


def looks_jumbled(reading: Reading, seating: Seating, before: Position) -> bool:
    """No move, legal or not, does this to a board: it was swept, or set up anew."""
    own, other = visible(reading, seating), visible(reading, seating.swapped())

    def changed(seen: Side, side: Side) -> int:
        return difference(*(tuple(min(count, FULL_ROW) for count in s) for s in (seen, side)))

    emptied = not any(own) and not any(other)
    return emptied or changed(own, before.mover) > 12 or changed(other, before.opponent) > 6


def blurred_places(sighting: Sighting) -> set[int]:
    return {
        index
        for index, place in enumerate(sighting.reading.places)
        if place.covered or any(0.2 < chance < 0.8 for chance in sum(place.chances, ()))
    }


def unconfirmed(sighting: Sighting, position: Position) -> set[int]:
    """The places that do not plainly show what the position says."""
    unlike = sighting.differing(position, Position(*sighting.visible))
    return unlike | blurred_places(sighting) | sighting.full_rows()


def unseen_changes(sighting: Sighting, before: Position, result: Position) -> list[int]:
    """The mover's points that the play changes, and that do not show that change."""
    points = []
    for point in range(1, BAR):
        was, now, seen = before.mover[point], result.mover[point], sighting.visible[0][point]
        place = sighting.reading.places[sighting.seating.place(point)]
        earlier = (
            min(was, max(seen, FULL_ROW))
            if place.earlier is None
            else place.earlier[sighting.seating.colour]
        )
        counted = (
            now - was == seen - earlier or place.has_gained(now - was) or seen == now != FULL_ROW
        )
        # A full row that was handled, and shows no other change, gained or lost a hidden checker.
        handled = place.rest_unchanged and not place.unchanged and seen == earlier >= FULL_ROW
        handled &= abs(now - was) == 1 and now >= seen and place.fit(now - was) >= place.fit(0)
        if now != was and not counted and not handled:
            points.append(point)
    return points


def hidden_change(sighting: Sighting, before: Position, result: Position) -> list[int]:
    """Those where the result has checkers that cannot be seen."""
    points = unseen_changes(sighting, before, result)
    return [point for point in points if result.mover[point] > sighting.visible[0][point]]


def hit_places(sighting: Sighting, before: Position, result: Position) -> set[int]:
    hit = (p for p in range(1, BAR) if result.opponent[p] < before.opponent[p])
    return set(map(sighting.seatings[1].place, hit))


def _other_gains(sighting: Sighting, before: Position, result: Position) -> bool:
    """Whether one of the mover's full rows plainly did not change as the play has it."""
    places = (sighting.reading.places[place] for place in sighting.seating.places)
    sides = zip(places, before.mover[1:], result.mover[1:], strict=True)
    return any(was and place.rules_out(now - was) for place, was, now in sides)


def in_full_view(sighting: Sighting, before: Position, result: Position) -> bool:
    bars = zip(sighting.visible, (result.mover, result.opponent), strict=True)
    return (
        sighting.misreads_needed(result) == 0
        and all(seen[BAR] <= side[BAR] for seen, side in bars)
        and not unseen_changes(sighting, before, result)
        and not _other_gains(sighting, before, result)
    )


def only_stacks_differ(
    sighting: Sighting, before: Position, one: Position, other: Position
) -> bool:
    """Whether `one` would look like `other`, but for what was done on top of full rows."""

    def may_hide(point: int) -> bool:
        place, count = sighting.reading.places[sighting.seating.place(point)], one.mover[point]
        touched = not place.unchanged or place.fit(count - before.mover[point]) > _FAINT_FIT
        return touched and count >= sighting.visible[0][point] >= FULL_ROW

    return (one.opponent, one.mover[BAR]) == (other.opponent, other.mover[BAR]) and all(
        one.mover[point] == other.mover[point] or may_hide(point) for point in range(1, BAR)
    )


def _moves_unnoticed(sighting: Sighting, before: Position, result: Position) -> bool:
    """Whether the play changes a short row of which no pixel has changed."""
    places = (sighting.reading.places[place] for place in sighting.seating.places[:-1])
    sides = zip(places, before.mover[1:BAR], result.mover[1:BAR], strict=True)
    return any(at.unchanged and was != now and max(was, now) < FULL_ROW for at, was, now in sides)


def miscoloured(sighting: Sighting, before: Position, result: Position) -> bool:
    """Whether the picture shows this play, but for the colours, which a shadow can exchange."""
    own, other = sighting.visible
    surpluses = (
        (own[p] - result.mover[p], other[opposite(p)] - result.opponent[opposite(p)])
        for p in range(1, BAR)
    )
    exchanged = sum(min(abs(one), abs(two)) for one, two in surpluses if one * two < 0)
    return (
        exchanged > 0
        and sighting.misreads_needed(result) <= 2 * exchanged
        and not _moves_unnoticed(sighting, before, result)
        and not _other_gains(sighting, before, result)
    )


def disturbed_stack(sighting: Sighting, before: Position, result: Position) -> int | None:
    """A second layer that the play leaves alone, but that shrank or was handled in a bear-off."""
    for point in range(1, BAR):
        if before.mover[point] == result.mover[point] > sighting.visible[0][point] >= FULL_ROW:
            place = sighting.reading.places[sighting.seating.place(point)]
            handled = place.rest_unchanged and not place.unchanged and place.gain is None
            if (place.gain or 0) < 0 or (handled and result.mover[OFF] and point <= HOME):
                return point
    return None


def _elsewhere(shown: Side, was: Side, now: Side) -> list[Side]:
    """With a checker that went out of sight in one of the other places that could hide it."""
    hiding = [OFF, *(point for point in range(1, BAR) if shown[point] >= FULL_ROW), BAR]
    gone_to = [p for p in hiding if now[p] > max(was[p] * (p != BAR), shown[p])]
    return [
        tuple(count - (p == start) + (p == end) for p, count in enumerate(now))
        for start in gone_to
        for end in hiding
        if end != start
    ]


def lookalikes(sighting: Sighting, before: Position, seen: Position) -> tuple[Position, ...]:
    """Positions that a second layer would make look the same as `seen`."""
    own = _elsewhere(sighting.visible[0], before.mover, seen.mover)
    other = _elsewhere(sighting.visible[1], before.opponent, seen.opponent)
    found = [Position(side, seen.opponent) for side in own]
    found += [Position(seen.mover, side) for side in other if seen.opponent != before.opponent]
    return tuple(found)
