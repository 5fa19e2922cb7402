"""Learning a board profile from a picture of the start position."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy

import cv2
import numpy as np

from calibration.geometry import Array
from calibration.profile import Ornament, Profile
from companion.errors import BoardError
from companion.referee.following.set_up import check_set_up
from companion.referee.reading import BAR_PLACE, Seating
from companion.rules.position import START
from companion.vision.board.finder import NO_BOARD
from companion.vision.checkers import colours
from companion.vision.checkers.places import USUAL_CHECKER_SIZE
from companion.vision.checkers.walls import what_hides
from companion.vision.learning import counts_of, ornaments_in_start, shades_with
from companion.vision.network import run_large_network
from companion.vision.observation import Observation
from companion.vision.reader import BoardReader

_TOO_DARK = "too dark: put more light on the board"
_TOO_ALIKE = "the colours are too alike: use other checkers or a whiter light"
_CUT_OFF = "the board is cut off: raise the camera or centre the board"
_HIDDEN_BY_GLARE = "glare hides the board: move the lamp to one side"
_BURNT, _DAZZLING = 240, 0.3  # a grey level, and a share of the picture's middle
_DARK = 45  # grey level of the brightest twentieth of the surface
_MISSING_AT_A_GLANCE = 6  # checkers
_SMALLEST_PITCH = 16
_OVERHANG = 0.45  # how far a corner may lie outside the picture, in points' widths


def is_dazzling(picture: Array) -> bool:
    """Whether so much of its middle is burnt out that a board there would not be found."""
    height, width = picture.shape[:2]
    middle = picture[height // 4 : -height // 4 : 8, width // 4 : -width // 4 : 8]
    return bool((middle.min(axis=2) >= _BURNT).mean() > _DAZZLING)


def why_no_board(picture: Array, otherwise: str = NO_BOARD) -> str:
    if is_dazzling(picture):
        return _HIDDEN_BY_GLARE
    return _TOO_DARK if np.percentile(picture[::8, ::8].max(axis=2), 95) < _DARK else otherwise


def calibrate(picture: Array, corners: Array | None = None) -> Profile:
    """Raises BoardError with what to change."""
    try:
        reader = BoardReader.for_picture(picture, corners)
        reader.read(picture)
    except BoardError as error:
        raise BoardError(why_no_board(picture, str(error))) from error
    return profile_from(reader, picture)


def _nearest_start(counts: Array) -> Array:
    starts = (counts_of(START, Seating(corner)).sum(axis=1) for corner in (0, 1))
    return np.asarray(min(starts, key=lambda start: (start - counts).clip(0).sum()))


def could_be_start(seen: Observation) -> bool:
    """By where the checkers are, whatever their colours."""
    counts = seen.counts().sum(axis=1)
    return bool((_nearest_start(counts) - counts).clip(0).sum() <= _MISSING_AT_A_GLANCE)


def learning_steps(
    reader: BoardReader, seen: Observation, picture: Array
) -> Iterator[BoardReader | None]:
    """None after each slow step; last of all a reader with the new profile. Raises BoardError.

    `seen` is the reader's last glance, at this picture. It may go on to others meanwhile.
    """
    reader = copy(reader)
    if could_be_start(seen):
        upright = run_large_network(view := reader.view_of(picture))
        yield None
        reader.hurried = False
        reader.glance(picture, True, view, np.zeros(upright.values.shape[1:], bool), upright)
        yield None
    reader.profile = profile_from(reader, picture)
    yield reader


def profile_from(reader: BoardReader, picture: Array) -> Profile:
    """From the reader's last glance, which was at this picture. Raises BoardError."""
    seen, size = reader.decoded(None, with_dice=False), (picture.shape[1], picture.shape[0])
    if problem := view_problem(seen, size) or _obstacle(seen):
        raise BoardError(problem)
    ornaments: tuple[Ornament, ...] = ()
    if could_be_start(seen):
        ornaments = ornaments_in_start(reader.decoded(None, with_dice=True))
        seen = reader.decoded(None, with_dice=False, ornaments=ornaments)
    if problem := _hidden(seen):
        raise BoardError(problem)
    set_up = check_set_up(seen.reading.places)
    if set_up.problem:
        raise BoardError(_likely_cause(seen, size) or f"not the start position. {set_up.problem}")
    if colours.contrast(_palette(seen)) < colours.LEAST_CONTRAST:
        raise BoardError(_TOO_ALIKE)
    light, dark = _palette(seen).round(4).tolist()
    return Profile(
        picture_size=size,
        halves=seen.lattice.halves.round(2).tolist(),
        point_length=round(seen.lattice.length, 4),
        checker_size=round(seen.checker_size or USUAL_CHECKER_SIZE, 4),
        light=light,
        dark=dark,
        light_home_corner=set_up.light_home_corner,
        barrel=seen.lattice.barrel.strength,
        focal=round(reader.lens.focal, 3) if reader.lens.learned else None,
        ornaments=ornaments,
        shades=shades_with(seen),
    )


def _palette(seen: Observation) -> Array:
    sides = [seen.solid & (seen.light > 0.5), seen.solid & (seen.light <= 0.5)]
    return np.array([np.median(seen.colours[side], axis=0) for side in sides])


def view_problem(seen: Observation, size: tuple[int, int]) -> str | None:
    if _margin(seen, size) < -_OVERHANG:
        return _CUT_OFF
    if seen.lattice.pitch < _SMALLEST_PITCH:
        return "the board is too small in the picture: lower the camera"
    return None


def _is_dark(seen: Observation) -> bool:
    return bool(np.percentile(seen.snapshot.small[seen.places < 25].max(axis=1), 95) < _DARK)


def light_problem(seen: Observation) -> str | None:
    return _TOO_DARK if _is_dark(seen) else glare_on(seen)


def _obstacle(seen: Observation) -> str | None:
    """Glare is none so long as the board is read through it."""
    if not (seen.places_under(seen.cover.mask) or _is_dark(seen)):
        return None
    return light_problem(seen) or "take hands and cups off the board"


def _hidden(seen: Observation) -> str | None:
    assert seen.rows is not None
    counts = seen.counts().sum(axis=1)
    points = counts[:BAR_PLACE], _nearest_start(counts)[:BAR_PLACE]
    return what_hides(seen.rows.plane, seen.snapshot, seen.lattice.length, *points)


def _margin(seen: Observation, size: tuple[int, int]) -> float:
    """From the board to the picture's nearest edge, in points' widths."""
    corners = seen.lattice.picture_corners
    return float(min(corners.min(), (size - corners).min()) / seen.lattice.pitch)


def glare_on(seen: Observation) -> str | None:
    burnt = (seen.snapshot.small.min(axis=2) >= _BURNT) & (seen.places < 25)
    # White points and checkers are narrow; glare is a patch wider than any of them.
    patch = cv2.erode(burnt.astype(np.uint8), np.ones((15, 15), np.uint8))
    if not patch.any():
        return None
    across = np.nonzero(patch)[1].mean() / patch.shape[1]
    where = "near the bar" if abs(across - 0.5) < 0.17 else "on the board"
    return f"glare {where}: move the lamp or the board"


def _likely_cause(seen: Observation, size: tuple[int, int]) -> str | None:
    """Why the start position, if it is there, was not read."""
    counts = seen.counts()[:24]
    in_place = sorted(counts.sum(axis=1))[-8:] == [2, 2, 3, 3, 5, 5, 5, 5]
    one_sided = counts.sum(axis=0).min() == 0
    if in_place and (one_sided or colours.contrast(_palette(seen)) < 2 * colours.LEAST_CONTRAST):
        return _TOO_ALIKE
    # With a column out of the picture, the lattice is squeezed into what is left.
    margin, squeezed = _margin(seen, size), seen.lattice.fit < 0.94 or seen.lattice.strays >= 4
    if (margin < 0 or (margin < 2.5 and squeezed)) and 0 < counts.sum() < 29:
        return _CUT_OFF
    return glare_on(seen)
