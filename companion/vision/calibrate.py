"""Learning a board profile from a picture of the start position."""

from __future__ import annotations

import cv2
import numpy as np

from calibration.geometry import Array
from calibration.profile import Profile
from companion.errors import BoardError
from companion.referee.judging.set_up import check_set_up
from companion.vision import colours
from companion.vision.finder import NO_BOARD
from companion.vision.observation import Observation
from companion.vision.places import USUAL_CHECKER_SIZE
from companion.vision.reader import BoardReader

_TOO_DARK = "too dark: put more light on the board"
_TOO_ALIKE = "the colours are too alike: use other checkers or a whiter light"
_CUT_OFF = "the board is cut off: raise the camera or centre the board"
_DARK = 45  # grey level of the brightest twentieth of the surface
_SMALLEST_PITCH = 16
_OVERHANG = 0.45  # how far a corner may lie outside the picture, in points' widths


def why_no_board(picture: Array, otherwise: str = NO_BOARD) -> str:
    return _TOO_DARK if np.percentile(picture[::8, ::8].max(axis=2), 95) < _DARK else otherwise


def calibrate(picture: Array, corners: Array | None = None) -> Profile:
    """Raises BoardError with what to change."""
    try:
        reader = BoardReader.for_picture(picture, corners)
        seen = reader.read(picture)
    except BoardError as error:
        raise BoardError(why_no_board(picture, str(error))) from error
    size = picture.shape[1], picture.shape[0]
    if problem := view_problem(seen, size) or _obstacle(seen):
        raise BoardError(problem)
    set_up = check_set_up(seen.reading)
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
    return _TOO_DARK if _is_dark(seen) else _glare(seen)


def _obstacle(seen: Observation) -> str | None:
    """Glare is none so long as the board is read through it."""
    if seen.clear and not _is_dark(seen):
        return None
    return light_problem(seen) or "take hands and cups off the board"


def _margin(seen: Observation, size: tuple[int, int]) -> float:
    """From the board to the picture's nearest edge, in points' widths."""
    corners = seen.lattice.corners
    return float(min(corners.min(), (size - corners).min()) / seen.lattice.pitch)


def _glare(seen: Observation) -> str | None:
    burnt = (seen.snapshot.small.min(axis=2) >= 240) & (seen.places < 25)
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
    if _margin(seen, size) < 1 and seen.lattice.fit < 0.93 and 15 < counts.sum() < 29:
        return _CUT_OFF
    return _glare(seen)
