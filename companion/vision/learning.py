"""What pictures of known positions teach about a board: its ornament, light, lens and dice."""

from __future__ import annotations

import numpy as np

from calibration.geometry import SURFACE, Array, homography, transform
from calibration.profile import Ornament, Profile, Shade
from companion.referee.reading import BAR_PLACE, Die, Lie, Seating
from companion.rules.position import BAR, START, Position, Roll
from companion.vision.board import ornament
from companion.vision.checkers import shades
from companion.vision.dice import colours as dice_colours
from companion.vision.dice.faces import Looks
from companion.vision.dice.lens import Lens
from companion.vision.observation import Observation

_WORTH_NOTING = 0.05  # a fainter peak misleads nobody
_MOST_ORNAMENTS = 40
_OF_THAT_PIECE = 22  # view pixels from a die's foot, within which a suspect is that die
_TURNS_TO_STAY = 3  # no die in play lies untouched for so many verified turns
_TURNS_TO_SAVE = 8  # the profile is written to the card no oftener


def counts_of(position: Position, seating: Seating) -> Array:
    """As `Observation.counts` would give them."""
    counts = np.zeros((BAR_PLACE + 1, 2), int)
    for seat, side in (seating, position.mover), (seating.swapped(), position.opponent):
        counts[[seat.place(point) for point in range(1, BAR + 1)], seat.colour] = side[1:]
    return counts


def _spare_checkers(seen: Observation) -> Array:
    """If the thirty of a start position are all there, whatever else looks like a checker."""
    peaks, places = seen.peaks, seen.shares.argmax(axis=1)
    on_board = seen.shares.sum(axis=1) > 0.3
    from_wall = -np.abs(peaks.feet[:, 1] - SURFACE[:, 1].mean())
    likely = [i for i in np.lexsort((from_wall, peaks.layers)) if peaks.presence[i] > 0.5]
    for corner in 0, 1:  # the other two only exchange the colours
        due = counts_of(START, Seating(corner)).sum(axis=1)
        spare = on_board & (peaks.layers == 0) & (peaks.presence > _WORTH_NOTING)
        for index in likely:
            if on_board[index] and due[places[index]]:
                due[places[index]] -= 1
                spare[index] = False
        if not due.any():
            return np.asarray(peaks.tops[spare])
    return np.empty((0, 2))


def _suspects(seen: Observation, near: list[tuple[float, float]]) -> tuple[Array, Array]:
    """The board's suspected dice that are at those places of it, and the others."""
    spots = seen.suspects[seen.suspects[:, 2] > _WORTH_NOTING, :2]
    spots = spots[((spots > SURFACE[0]) & (spots < SURFACE[2])).all(axis=1)]
    to_view = homography(np.array([[0, 0], [13, 0], [13, 12], [0, 12]]), SURFACE)
    feet = transform(to_view, np.reshape(near, (-1, 2)))
    there = (np.linalg.norm(spots[:, None] - feet, axis=-1) < _OF_THAT_PIECE).any(axis=1)
    return spots[there], spots[~there]


def ornaments_in_start(seen: Observation) -> tuple[Ornament, ...]:
    """Plain dice and cubes are left out: the opening roll may be lying there already."""
    view = seen.snapshot.view
    pieces = [(d.x, d.y) for d in seen.dice if d.certain] + [(c.x, c.y) for c in seen.cubes]
    found = [ornament.note(view, spot, "checker") for spot in _spare_checkers(seen)]
    found += [ornament.note(view, spot, "die") for spot in _suspects(seen, pieces)[1]]
    return tuple(found[:_MOST_ORNAMENTS])


def shades_with(seen: Observation, known: tuple[Shade, ...] = ()) -> tuple[Shade, ...]:
    solid = seen.solid
    places, is_light = seen.shares[solid].argmax(axis=1), seen.light[solid] > 0.5
    return shades.updated(known, seen.peaks.tops[solid], places, seen.colours[solid], is_light)


class Learner:
    """Keeps a profile up to date through a game. `saved` follows `profile` every few turns."""

    def __init__(self, profile: Profile, start: Observation | None = None) -> None:
        self.profile = self.saved = profile
        self._turns = 0
        self._unmoved: list[Ornament] = []
        if start:
            lying = [(die.x, die.y) for die in start.dice if die.lie is not Lie.ON_RIM]
            lying += [(c.x, c.y) for c in start.cubes if 0 < c.x % 7 < 6 and 0 < c.y < 12]
            spots = _suspects(start, lying)[0]
            self._unmoved = [ornament.note(start.snapshot.view, spot, "die") for spot in spots]

    def learn_dice(self, seen: dict[Die, Looks], roll: Roll) -> bool:
        """The colours of a verified turn's dice, and only if they plainly show just that roll."""
        dice = [die for die in seen if die.sure and die.lie is Lie.FLAT]
        if sorted(die.face for die in dice) != [roll.low, roll.high]:
            return False
        colours = dice_colours.updated(self.profile.dice, (seen[die].colour for die in dice))
        self.profile = self.profile.model_copy(update={"version": 3, "dice": colours})
        if len(colours) > len(self.saved.dice):
            self.saved = self.profile
        return True

    def learn(self, seen: Observation, position: Position, seating: Seating, lens: Lens) -> bool:
        """From a verified turn's picture, and only if it shows just that position."""
        if not seen.clear or (seen.counts() != counts_of(position, seating)).any():
            return False
        self._turns += 1
        self._unmoved = [o for o in self._unmoved if ornament.shows(seen.snapshot.view, o)]
        proven = tuple(self._unmoved) if self._turns == _TURNS_TO_STAY else ()
        self.profile = self.profile.model_copy(
            update={
                "version": 3,
                "shades": shades_with(seen, self.profile.shades),
                "ornaments": (*proven, *self.profile.ornaments)[:_MOST_ORNAMENTS],
                "focal": round(lens.focal, 3) if lens.learned else self.profile.focal,
            }
        )
        if proven or self._turns % _TURNS_TO_SAVE == 0:
            self.saved = self.profile
        return True
