"""Whether a camera's view will do, for whoever sets the box up."""

from __future__ import annotations

from calibration.geometry import Array
from companion.vision.observation import Observation
from companion.vision.sharpness import blur_of

USUAL_DIE = 0.36  # points' widths: 16 mm beside a checker of 44
SMALLEST_DIE = 12  # pixels
_MOST_BLUR = 0.047  # points' widths: real photographs, blurred, lose their first rolls at 0.05


def die_pixels(seen: Observation) -> int:
    return round(seen.lattice.pitch * USUAL_DIE)


def dice_problem(picture: Array, seen: Observation) -> str | None:
    """Why real dice would not be read here."""
    if die_pixels(seen) < SMALLEST_DIE:
        return "dice would be too small: lower the camera until the board fills the picture"
    if blur_of(picture, seen.lattice) > _MOST_BLUR:
        return "the picture is blurred: clean the lens, take its film off, and focus again"
    return None
