"""The numbered textures that scenes draw on: numerals, tables, hands, motifs and cases."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from tools.training import ornament, paint, patterns, stock
from tools.training.board import HEIGHT, WIDTH, Board
from tools.training.case import paint_case
from tools.training.cut_outs import paint_cut_out
from tools.training.paint import Array, Rng

_NUMERALS = 6


@dataclass(frozen=True)
class Textures:
    """Each is painted from the seed and its number alone, so any process can know its board."""

    seed: int
    cases: int
    left_out: bool = False

    @property
    def _firsts(self) -> list[int]:
        """Where the numerals, tables, cut-outs, motifs and cases begin, and where they all end."""
        others = self.cases // 10 + 2
        return np.cumsum([0, _NUMERALS, others, others, others, self.cases]).tolist()

    def __len__(self) -> int:
        return self._firsts[-1]

    def any(self, rng: Rng, kind: str) -> int:
        at = ("numerals", "table", "cut-out", "motif", "case").index(kind)
        return int(rng.integers(*self._firsts[at : at + 2]))

    def board(self, number: int) -> Board:
        return _board(self.seed, number, self.left_out)

    def paint(self, number: int) -> Array:
        """Bytes of B, G, R and opacity."""
        rng = np.random.default_rng([self.seed, number, 1])
        _, tables, cut_outs, motifs, cases, _ = self._firsts
        if number >= cases:
            picture = paint_case(rng, self.board(number))
        elif number >= motifs:
            picture = patterns.spiral() if self.left_out else patterns.motifs(rng)
        elif number >= cut_outs:
            picture = paint_cut_out(rng)
        else:
            picture = _table(rng) if number >= tables else _numerals(rng)
        levels = np.clip(picture * 255, 0, 255).astype(np.uint8)
        return levels if levels.shape[2] == 4 else cv2.cvtColor(levels, cv2.COLOR_BGR2BGRA)


@lru_cache(maxsize=10_000)
def _board(seed: int, number: int, left_out: bool) -> Board:
    return Board.draw(np.random.default_rng([seed, number, 0]), left_out)


def _table(rng: Rng) -> Array:
    if rng.random() < 0.35:
        return stock.photograph(rng, HEIGHT, WIDTH)
    wooden = rng.random() < 0.5
    colour = paint.wood_colour(rng) if wooden else paint.some_colour(rng)
    picture = paint.material(rng, HEIGHT, WIDTH, colour, wooden)
    for _ in range(rng.choice([0, 0, 3, 8])):
        centre, sides = rng.uniform(0, WIDTH, 2), int(rng.choice([3, 4, 4, 24]))
        shape = paint.regular(centre, rng.uniform(10, 160, 2), sides, rng.uniform(0, 6))
        paint.polygon(picture, shape, paint.some_colour(rng))
        stock.write(rng, picture, centre, rng.uniform(8, 40), paint.some_colour(rng), "12:48")
    if rng.random() < 0.3:
        ornament.painting(rng, picture, rng.uniform(0, WIDTH, 2), 200)
    return picture


def _numerals(rng: Rng) -> Array:
    """Six rows, each with 2 to 64 in cells 100 pixels square."""
    picture = np.zeros((HEIGHT, WIDTH, 3), np.float32)
    for row in range(6):
        typeface, size = str(rng.choice(stock.TYPEFACES)), rng.uniform(75, 115)
        for column in range(6):
            alpha = stock.lettering(str(2 << column), typeface, size)
            height, width = np.minimum(alpha.shape, 88)
            left, top = column * 100 + 50 - width // 2, row * 100 + 50 - height // 2
            paint.stamp(picture, left, top, cv2.resize(alpha, (width, height)), paint.BLACK + 1)
    return picture
