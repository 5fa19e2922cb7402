"""What the ray tracer is told about a scene. These dtypes mirror the structs in tracer.cpp."""

from __future__ import annotations

from typing import Any

import numpy as np

from tools.training.paint import Array

BOX, CYLINDER, CUP = range(3)
PLAIN, CASE, CHECKER, DIE, CUBE, CUT_OUT = range(6)
MOST_SOLIDS, _MOST_FINISHES, _STRIPS = 192, 24, 32
_LOW = 2.2  # anything taller is tried by every ray
UPRIGHT = np.eye(3)

_SOLID = np.dtype(
    [
        ("centre", "f4", 3),
        ("axes", "f4", (3, 3)),
        ("half", "f4", 3),  # half its size along each axis
        ("colour", "f4", 3),
        ("ball", "f4"),  # what lies further out than this many half sizes is cut away
        ("seed", "f4"),
        ("shape", "i4"),
        ("finish", "i4"),
    ]
)
_FINISH = np.dtype(
    [
        ("pattern", "i4"),
        ("covers", "i4"),  # it is a hand, a sleeve or a cup
        ("texture", "i4"),
        ("cell", "i4"),  # the cube's row of numerals in that texture
        ("gloss", "f4"),  # the share of light that is mirrored
        ("rough", "f4"),  # how far mirrored light is scattered, in radians
        ("bevel", "f4"),
        ("glass", "f4"),  # the share of light that enters
        ("glow", "f4"),  # translucency, which fills in shade
        ("clarity", "f4"),  # how light a transparent thing's shadow is
        ("flank", "f4"),  # a checker's side against its top; a wall's lining against its top
        ("glare", "f4"),  # light added to level faces, as if they mirrored a lamp
        ("ink", "f4", 3),
        ("vein_colour", "f4", 3),
        ("veins", "f4"),
        ("vein_scale", "f4", 2),
        ("swirl", "f4"),
        ("dish", "f4", 2),  # radius and slope
        ("rings", "f4", (3, 3)),  # for each: radius, depth and tone
        ("inlay", "f4", 3),  # from and to which radius, and how strong
        ("petals", "f4"),  # an inlay's petals, or a sleeve's stripes
        (
            "emblem",
            "f4",
        ),  # the radius of a picture on a checker, or of a mark in place of a die's 1
        ("motif", "f4", 4),  # from and to which radius, how strongly inked, how deeply carved
        ("motif_at", "f4", 3),  # its middle in the texture, and the pixels to a checker's radius
        ("folds", "f4"),  # how often it is mirrored round the checker
        ("pip", "f4"),
        ("pip_spread", "f4"),
        ("pip_gloss", "f4"),
        ("ace", "f4"),  # how much larger the single pip is
        ("red_pips", "f4"),  # on no face, on the 1, or on the 1 and the 4
        ("six", "f4", 2),  # the spread of that face's pips against the others', across and down
        ("pip_hole", "f4"),  # of a pip that is a ring
    ]
)
_LAMP = np.dtype([("at", "f4", 3), ("colour", "f4", 3), ("size", "f4")])
SCENE = np.dtype(
    [
        ("strips", "u8", (4, _STRIPS, MOST_SOLIDS // 64)),
        ("camera", "f4", 3),
        ("ambient", "f4", 3),
        ("tint", "f4", (3, 3)),  # recolours the board's and the table's textures
        ("lamps", _LAMP, 2),
        ("windows", "f4"),  # how uneven the ambient light is
        ("shade", "f4"),  # the depth of shadows cast from outside the picture
        ("shade_scale", "f4"),
        ("seed", "f4"),
        ("low", "f4"),
        ("to_texture", "f4", 2),
        ("outline", "f4", 2),  # half the case's size
        ("board", "i4"),
        ("table", "i4"),
        ("finishes", _FINISH, _MOST_FINISHES),  # the first is the playing surface's
        ("solids", _SOLID, MOST_SOLIDS),
    ],
    align=True,
)
VIEW = np.dtype(
    [
        ("to_floor", "f4", (3, 3)),  # from pixels, counted from the picture's middle
        ("barrel", "f4"),
        ("frame", "f4", 4),  # the part of the floor that the photograph takes in
        ("scene", "i4"),
    ]
)


class Builder:
    """Collects one scene's finishes and solids."""

    def __init__(self) -> None:
        self.record = np.zeros((), SCENE)
        self._finishes = 0
        self._solids: list[tuple[Any, ...]] = []

    @property
    def room(self) -> int:
        return MOST_SOLIDS - len(self._solids)

    def finish(self, **fields: Any) -> int:
        finish = self.record["finishes"][self._finishes]
        for name, value in {"bevel": 0.01, "rough": 0.5, "flank": 1, **fields}.items():
            finish[name] = value
        self._finishes += 1
        return self._finishes - 1

    def add(
        self,
        shape: int,
        finish: int,
        colour: Any,
        centre: Any,
        half: Any,
        axes: Array = UPRIGHT,
        ball: float = 2,
    ) -> None:
        seed = (len(self._solids) * 7.31 + float(self.record["seed"])) % 97
        self._solids.append((centre, axes, half, colour, ball, seed, shape, finish))

    def take_back(self, room: int) -> Array:
        """Remove the solids that were added since there was that much room."""
        kept = MOST_SOLIDS - room
        self._solids, taken = self._solids[:kept], self._solids[kept:]
        return np.array(taken, _SOLID)

    def finished(self, *more: Array) -> Array:
        """The record, with each solid's bit set in the strips of floor that it stands over."""
        solids = np.concatenate([np.array(self._solids, _SOLID), *more])
        self.record["solids"][: len(solids)] = solids
        reach = (np.abs(solids["axes"]) * solids["half"][:, :, None]).sum(axis=1)
        upright = (solids["shape"] != BOX) & (solids["axes"][:, 2, 2] > 0.9999)
        reach[upright] = solids["half"][upright]
        tops = solids["centre"][:, 2] + reach[:, 2]
        reach[tops > _LOW] = 1000
        self.record["low"] = tops[tops <= _LOW].max()
        first, last = (
            np.clip((solids["centre"] + sign * reach) * 1.5 + _STRIPS / 2, 0, _STRIPS - 1)
            .astype(int)
            .T[:2, None]
            for sign in (-1, 1)
        )
        strips, bits = np.arange(_STRIPS)[:, None], np.zeros((4, _STRIPS, MOST_SOLIDS), bool)
        bits[..., : len(solids)] = np.concatenate([first <= strips, last >= strips])
        self.record["strips"] = np.packbits(bits, axis=-1, bitorder="little").view("u8")
        return self.record
