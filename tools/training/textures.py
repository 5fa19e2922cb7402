"""The textures that scenes draw on: cubes' faces, tables, hands, motifs, clocks and cases."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from tools.training import ornament, paint, patterns, stock, surroundings
from tools.training.board import HEIGHT, WIDTH, Board
from tools.training.case import paint_case
from tools.training.cut_outs import paint_cut_out
from tools.training.paint import Array, Rng

_KINDS = "numerals", "table", "cut-out", "motif", "panel", "case"
_LETTERS = list("ABCDEFGHKMNPQRSTUVWXYaefhkmnrstw")
# What each row of a cube's faces has where 64 would be. None is a logo.
SIXTH_FACES = 64, 64, 64, 1, None, None


@dataclass(frozen=True)
class Textures:
    """Each is painted from the seed and its number alone, so any process can know its board."""

    seed: int
    cases: int
    left_out: bool = False

    @property
    def _firsts(self) -> list[int]:
        """Where each kind begins, and where they all end."""
        others = self.cases // 10 + 3
        return np.cumsum([0, *[others] * (len(_KINDS) - 1), self.cases]).tolist()

    def __len__(self) -> int:
        return self._firsts[-1]

    def any(self, rng: Rng, kind: str) -> int:
        at = _KINDS.index(kind)
        return int(rng.integers(*self._firsts[at : at + 2]))

    def board(self, number: int) -> Board:
        return _board(self.seed, number, self.left_out)

    def painted(self) -> Array:
        return np.array([self._paint(number) for number in range(len(self))])

    def _paint(self, number: int) -> Array:
        """Bytes of B, G, R and opacity."""
        rng = np.random.default_rng([self.seed, number, 1])
        _, tables, cut_outs, motifs, panels, cases, _ = self._firsts
        if number >= cases:
            picture = paint_case(rng, self.board(number))
        elif number >= panels:
            picture = surroundings.panel(rng)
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
    if rng.random() < 0.2:
        return surroundings.stone(rng)
    if rng.random() < 0.3:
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


def _logo(rng: Rng) -> Array:
    """A symbol, initials or line work; perhaps over a word, in a ring, or cut out of a disc."""

    def letters(count: int, typeface: str) -> Array:
        return stock.lettering("".join(rng.choice(_LETTERS, count)), typeface, 90)

    kind, typeface = rng.random(), str(rng.choice(stock.TYPEFACES))
    if kind < 0.35:
        mark = letters(int(rng.integers(1, 4)), typeface)
    elif kind < 0.5:
        mark = ornament.doodles(rng, 88, 88)
    else:
        mark = stock.lettering(stock.symbol(rng), stock.TYPEFACES[rng.integers(2)], 90)
    if rng.random() < 0.3:
        word = cv2.resize(
            letters(int(rng.integers(4, 8)), typeface), (88, 22), interpolation=cv2.INTER_AREA
        )
        mark = np.vstack([np.pad(cv2.resize(mark, (56, 56)), ((0, 6), (16, 16))), word])
    if (frame := rng.random()) < 0.45:
        side = int(rng.integers(24, 37)) * 2
        mark, disc = np.pad(cv2.resize(mark, (side, side)), 44 - side // 2), np.zeros((88, 88))
        cv2.circle(disc, (44, 44), 41, (1,), -1 if frame < 0.12 else int(rng.integers(1, 6)))
        mark = np.abs(disc - mark).astype(np.float32)
    return mark


def _numerals(rng: Rng) -> Array:
    """Six rows, each with a cube's faces in cells 100 pixels square."""
    picture = np.zeros((HEIGHT, WIDTH, 3), np.float32)
    for row, sixth in enumerate(SIXTH_FACES):
        typeface, size = str(rng.choice(stock.TYPEFACES)), rng.uniform(75, 115)
        framed = rng.random() < 0.12
        for column, value in enumerate((2, 4, 8, 16, 32, sixth)):
            alpha = stock.lettering(str(value), typeface, size) if value else _logo(rng)
            height, width = np.minimum(alpha.shape, 64 if framed else 88)
            x, y = column * 100 + 50, row * 100 + 50
            alpha = cv2.resize(alpha, (width, height))
            paint.stamp(picture, x - width // 2, y - height // 2, alpha, paint.BLACK + 1)
            if framed:
                cv2.circle(picture, (x, y), 45, (1, 1, 1), 3)
    return picture
