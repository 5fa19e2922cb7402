"""The board profile: what calibration learned, and its file."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal, TypeAlias

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from calibration.barrel import LEAST_BARREL, MOST_BARREL, Barrel
from calibration.geometry import checked_corners
from calibration.lattice import Lattice
from companion.errors import BoardError

_LARGEST_FILE = 100_000
_Number: TypeAlias = Annotated[float, Field(gt=-1e5, lt=1e5)]
_Spot: TypeAlias = tuple[_Number, _Number]
_Quad: TypeAlias = tuple[_Spot, _Spot, _Spot, _Spot]
Bgr: TypeAlias = tuple[_Number, _Number, _Number]


LOOK_SIDE, MOST_DICE_COLOURS = 6, 6
_Level: TypeAlias = Annotated[int, Field(ge=0, le=255)]
_Share: TypeAlias = Annotated[float, Field(gt=-1, lt=2)]


class Ornament(BaseModel, frozen=True):
    """Part of the board that passes for a piece. `x` and `y` are shares of the surface's sides.

    `look` is a tiny picture of it, so that a real piece that lies there is still seen.
    """

    passes_for: Literal["checker", "die"]
    x: _Share
    y: _Share
    look: tuple[_Level, ...] = Field(min_length=LOOK_SIDE**2 * 3, max_length=LOOK_SIDE**2 * 3)


class Shade(BaseModel, frozen=True):
    """How far one side's checkers differ, on one point or the bar, from their usual colour."""

    place: int = Field(ge=0, le=24)
    light: bool
    shift: Bgr


class Profile(BaseModel, frozen=True):
    """Colours are B, G, R from 0 to 1; `checker_size` is a share of the board's height.

    Version 2 adds the lens and what the table has learned; `halves` are without the `barrel`.
    Version 3 adds the colours of the `dice`.
    """

    version: Literal[1, 2, 3] = 3
    picture_size: tuple[Annotated[int, Field(gt=0)], Annotated[int, Field(gt=0)]]
    halves: tuple[_Quad, _Quad]
    point_length: float = Field(gt=0.1, lt=0.5)
    checker_size: float = Field(gt=0.02, lt=0.2)
    light: Bgr
    dark: Bgr
    light_home_corner: int = Field(ge=0, le=3)
    barrel: float = Field(0, ge=LEAST_BARREL, le=MOST_BARREL)
    focal: float | None = Field(None, gt=0.1, lt=5)  # a share of the picture's longer side
    ornaments: tuple[Ornament, ...] = ()
    shades: tuple[Shade, ...] = ()
    dice: tuple[Bgr, ...] = Field(default=(), max_length=MOST_DICE_COLOURS)

    def lattice(self, picture_size: tuple[int, int]) -> Lattice:
        """Where the board was, in a picture of this width and height."""
        scale = np.divide(picture_size, self.picture_size)
        barrel = Barrel(self.barrel, picture_size)
        return Lattice(np.array(self.halves) * scale, self.point_length, barrel=barrel)

    def as_text(self) -> str:
        return self.model_dump_json() + "\n"

    @classmethod
    def load(cls, path: Path) -> Profile:
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE)
        try:
            profile = cls.model_validate_json(data.removeprefix(b"\xef\xbb\xbf"))
        except ValidationError as error:
            if error.errors()[0]["loc"] == ("version",):
                raise BoardError(f"{path} is from a newer release: upgrade to use it") from error
            raise BoardError(f"{path} is not a board profile: calibrate again") from error
        checked_corners(profile.lattice(profile.picture_size).corners)
        return profile
