"""From a photograph to a position that can be pasted into a program, and its best play."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from companion.errors import BoardError, UseError
from companion.matchfiles.analysis import gnubg
from companion.matchfiles.analysis.evaluations import Situation
from companion.matchfiles.analysis.summary import REFINED
from companion.matchfiles.formats.identifiers import Identifiers, identify
from companion.offline.corners import Corner
from companion.referee.following.evidence import likeliest_alone
from companion.referee.following.throws import pair_among
from companion.referee.reading import Colour, Seating
from companion.rules.cube import Cube
from companion.rules.match import Match, Player, Rules, Score
from companion.rules.notation import play_between
from companion.rules.plays import legal_results
from companion.rules.position import Position, Roll
from companion.vision.observation import Observation

# A side's mean number of checkers on each of its points, in 25 matches that GNU Backgammon played
# against itself. With more than this lead in log odds, they never gave the wrong direction.
_USUAL = (
    *(0.9, 1.08, 1.18, 1.29, 1.2, 2.83, 0.49, 1.33, 0.19, 0.14, 0.18, 0.03),
    *(1.64, 0.04, 0.06, 0.06, 0.02, 0.13, 0.02, 0.2, 0.13, 0.14, 0.15, 0.39),
)
_PLAIN_DIRECTION = 4
_PLAIN_POSITION = 1.5  # the lead of the likeliest position over the next, likewise
_TO_ONE_SIDE = 1.8  # twelfths of the board's height, from the middle to a cube that is owned


@dataclass(frozen=True)
class Told:
    """What a photograph cannot say, or may not. A `length` of 0 is money play.

    The `score` is light's and dark's. `home` is the corner where the player on roll bears off.
    """

    on_roll: Colour
    length: int = 0
    score: Score = (0, 0)
    home: Corner | None = None
    dice: Roll | None = None
    cube: tuple[int, Colour | None] | None = None


@dataclass(frozen=True)
class Pictured:
    """The `position` is from the side on roll. Light is player A."""

    position: Position
    home: Corner
    roll: Roll | None
    cube: Cube
    identifiers: Identifiers
    doubtful: bool
    best_play: str | None = None


def _corner_names(seen: Observation) -> list[Corner]:
    first = int(seen.lattice.picture_corners.sum(axis=1).argmin())
    return [list(Corner)[(corner - first) % 4] for corner in range(4)]


def _home_of(seat: Seating) -> int:
    """The two homes face each other, across the rows."""
    return 3 - seat.light_home_corner if seat.colour else seat.light_home_corner


def _seating(seen: Observation, told: Told, light_home: int | None) -> Seating:
    seats, counts = [Seating(corner, told.on_roll) for corner in range(4)], seen.counts()
    if told.home:
        return next(seat for seat in seats if _corner_names(seen)[_home_of(seat)] is told.home)
    if light_home is not None:
        return seats[light_home]
    fits = [
        np.sum([counts[s.places[:-1], s.colour] * np.log(_USUAL) for s in (seat, seat.swapped())])
        for seat in seats
    ]
    if np.diff(np.sort(fits))[-1] < _PLAIN_DIRECTION:
        raise BoardError(
            "the direction of play cannot be told: say where the player on roll has their home"
        )
    return seats[int(np.argmax(fits))]


def _cube(seen: Observation, told: Told, seat: Seating) -> Cube:
    """One that shows a plain value on a player's side is theirs. Any other is in the middle."""
    value, owner = told.cube or (1, None)
    for cube in () if told.cube else seen.cubes:
        if cube.value not in (None, 1, 64) and abs(cube.y - 6) > _TO_ONE_SIDE:
            own_side = (cube.y > 6) == (seat.place(1) >= 12)
            value, owner = cube.value or 1, seat.colour if own_side else seat.colour.other
    return Cube(value, None if owner is None else Player(owner))


def _best_play(situation: Situation, roll: Roll) -> str | None:
    results = list(legal_results(before := situation.position, roll))
    if len(results) == 1:
        return play_between(before, results[0], roll) or "no move"
    if gnubg.find_gnubg() is None:
        return None
    [answer] = gnubg.ask([situation], REFINED)
    return play_between(before, answer.plays[0].after, roll)


def pictured(seen: Observation, told: Told, light_home: int | None = None) -> Pictured:
    """A profile knows the `light_home` corner. There is no best play without GNU Backgammon."""
    if 0 < told.length <= max(told.score):
        raise UseError(f"a match to {told.length} is over at that score")
    if any(place.covered for place in seen.reading.places):
        raise BoardError("something covers part of the board: take the photograph again")
    seat, player = _seating(seen, told, light_home), Player(told.on_roll)
    position, lead = likeliest_alone(seen.reading.places, seat)
    if position.shared_points() or position.win or position.swapped().win:
        raise BoardError("the checkers that are seen make no position of a game in play")
    faces = [die.face for die in pair_among(seen.dice) if die.sure]
    roll = told.dice or (Roll(*faces) if len(faces) == 2 else None)
    rules, cube = Rules(told.length), _cube(seen, told, seat)
    game = Match(("A", "B"), rules).next_game(told.score)
    game = replace(game, crawford=game.crawford and cube.value == 1)
    situation = Situation(rules, game.score, game.crawford, cube, player, position, roll)
    return Pictured(
        position,
        _corner_names(seen)[_home_of(seat)],
        roll,
        cube,
        identify(rules, game, cube, player, position, roll),
        lead < _PLAIN_POSITION,
        _best_play(situation, roll) if roll else None,
    )
