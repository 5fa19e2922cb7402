"""Limits on guessing the PIN, under which no guesser can keep the director out."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

_HOUR, _DAY = 3600, 86_400
# (wrong guesses, seconds): from each guesser, and from all strangers, since addresses are cheap.
_EACH = (5, 300), (10, _HOUR), (20, _DAY)
_STRANGERS = (40, _HOUR), (200, _DAY)
_SLIPS = 3  # after more misses than this, a guesser has only half of the strangers' share


class Guesser(NamedTuple):
    """A `known` one is a browser that has been the director's, or the machine itself."""

    name: str
    known: bool


def _wait(misses: Sequence[float], limits: Sequence[tuple[int, int]], now: float) -> float:
    return max(
        (misses[-most] + span - now for most, span in limits if len(misses) >= most), default=0
    )


class Guesses:
    def __init__(self) -> None:
        self._misses: deque[tuple[float, Guesser]] = deque()

    def wait(self, guesser: Guesser, now: float) -> float:
        """Seconds until it may guess; none or fewer if it may now."""
        while self._misses and self._misses[0][0] <= now - _DAY:
            self._misses.popleft()
        own = [at for at, who in self._misses if who == guesser]
        strangers = [] if guesser.known else [at for at, who in self._misses if not who.known]
        shared = [(most // 2 if len(own) > _SLIPS else most, span) for most, span in _STRANGERS]
        return max(_wait(own, _EACH, now), _wait(strangers, shared, now))

    def miss(self, guesser: Guesser, now: float) -> None:
        self._misses.append((now, guesser))
