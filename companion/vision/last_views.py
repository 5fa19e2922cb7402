"""Each place as it was last seen clear, so that no reading need wait for the whole board."""

from __future__ import annotations

from dataclasses import replace

from calibration.geometry import Array
from companion.referee.reading import BAR_PLACE, Place
from companion.vision.observation import Observation

_PLACES = range(BAR_PLACE + 1)
COVERED = Place(covered=True)


def _total(chances: tuple[tuple[float, ...], ...]) -> int:
    return round(sum(map(sum, chances)))


class LastViews:
    """A place is covered from when something stirs over it until it is next read."""

    def __init__(self) -> None:
        self._seen_in: list[Observation | None] = [None for _ in _PLACES]
        self._places = [COVERED for _ in _PLACES]
        self._chances = [COVERED.chances for _ in _PLACES]
        self._latest: Observation | None = None
        self._handled: set[int] = set()
        self._stirred: set[int] = set()

    def cover_all(self) -> None:
        self._cover(set(_PLACES))

    def _cover(self, places: set[int]) -> None:
        self._handled |= places
        self._stirred |= places
        for index in places:
            self._places[index] = COVERED

    def stir(self, busy: Array) -> bool:
        """Returns whether a place that was stirred earlier has come clear, and waits to be read."""
        under = self._latest.places_under(busy) if self._latest else set()
        self._cover(under)
        return bool(self._stirred - under)

    def read(self, seen: Observation, closely: bool) -> None:
        """Full rows are compared `closely` with their last views, or only if they were covered."""
        clear = {index for index, place in enumerate(seen.reading.places) if not place.covered}
        for earlier in {self._seen_in[index] for index in clear}:
            these = {index for index in clear if self._seen_in[index] is earlier}
            places = seen.compared_with(earlier, these if closely else these & self._handled).places
            for index in these:
                # Colours are told apart less surely while some of the checkers are hidden.
                place, was = places[index], self._chances[index]
                if not seen.clear and place.unchanged and _total(place.chances) == _total(was):
                    place = replace(place, chances=was)
                self._places[index], self._chances[index] = place, place.chances
        for index in clear:
            self._seen_in[index] = seen
        self._handled -= clear
        self._cover(set(_PLACES) - clear)
        self._latest, self._stirred = seen, set()

    def take(self) -> tuple[Place, ...]:
        """A change is told once: from then on the place is unchanged."""
        places = tuple(self._places)
        for index, place in enumerate(places):
            if not place.covered and (place.gained or not place.unchanged):
                self._places[index] = Place(place.chances, unchanged=True, rest_unchanged=True)
        return places
