"""Where a match's dice come from."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Protocol

from companion.errors import FileError
from hardware import dice


class Roller(Protocol):
    def new_seed(self) -> str | None:
        """The secret for a new match; None where its dice do not come from a seed."""

    def face(self, seed: str | None, index: int) -> int:
        """The same face whenever it is asked for the same die of the same match."""


class SeededRoller:
    def __init__(self, seeds: Callable[[], str] = dice.new_seed) -> None:
        self._seeds = seeds

    def new_seed(self) -> str:
        return self._seeds()

    def face(self, seed: str | None, index: int) -> int:
        if seed is None:
            raise FileError("this journal's match was replayed, and has no dice to go on with")
        return dice.face(seed, index)


class ListedRoller:
    """Dice that were written down, handed out in order."""

    def __init__(self, faces: Iterable[int]) -> None:
        self._faces = iter(faces)
        self._given: dict[int, int] = {}

    def new_seed(self) -> None:
        self._given.clear()

    def face(self, seed: str | None, index: int) -> int:
        if index not in self._given:
            if (face := next(self._faces, None)) is None:
                raise FileError("the recording has a press that rolls, but no dice left for it")
            self._given[index] = face
        return self._given[index]
