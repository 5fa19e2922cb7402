"""Knock-out, with its lower flights, and double elimination."""

from __future__ import annotations

from collections.abc import Sequence

from companion.club.tournament.event import BYE, OPEN, Event, Fixture, Origin, meeting
from companion.club.tournament.plan import EventFormat, Flight


def _size(count: int) -> int:
    return 1 << (count - 1).bit_length()


def places(ranked: Sequence[int]) -> tuple[int, ...]:
    """The best meet last, and get the byes, which spreads those evenly over the bracket."""
    seeds = [0]
    while len(seeds) < len(ranked):
        seeds = [s for seed in seeds for s in (seed, 2 * len(seeds) - 1 - seed)]
    return tuple(ranked[seed] if seed < len(ranked) else BYE for seed in seeds)


def places_keeping(ranked: Sequence[int], kept: int) -> tuple[int, ...]:
    """Those that are kept meet each other first, so that nobody else's first match waits."""
    start = min(_size(len(ranked) + kept) // 2 - kept // 2, len(ranked))
    return places([*ranked[:start], *[OPEN] * kept, *ranked[start:]])


class _Flight:
    """`losers` has a list for each round."""

    def __init__(self, event: Event, flight: Flight, standing: Sequence[Origin]) -> None:
        self._event, self._flight, self.standing = event, flight, list(standing)
        self.fixtures: list[Fixture] = []
        self.losers: list[list[Origin]] = []

    def play(self, ones: Sequence[Origin], others: Sequence[Origin]) -> None:
        played = [
            meeting(self._event, self._flight, len(self.losers) + 1, index, sources)
            for index, sources in enumerate(zip(ones, others, strict=True), 1)
        ]
        self.fixtures += played
        self.standing = [Origin(fixture.winner, fixture.key) for fixture in played]
        self.losers.append([self._loser_of(fixture) for fixture in played])

    def _loser_of(self, fixture: Fixture) -> Origin:
        bought_back = (fixture.loser, fixture.key) in self._event.re_entries
        return Origin(BYE if bought_back else fixture.loser, fixture.key, lost=True)

    def play_down_to(self, count: int) -> _Flight:
        while len(self.standing) > count:
            self.play(self.standing[::2], self.standing[1::2])
        return self


def _progressive(event: Event, name: Flight, waves: list[list[Origin]]) -> _Flight:
    """Each later round's losers come in against those still standing."""
    flight = _Flight(event, name, waves[0])
    for number, wave in enumerate(waves[1:]):
        flight.play_down_to(len(wave))
        # They cross to another part of the bracket, to put off meeting the same player again.
        half = len(wave) // 2
        crossings = wave[::-1], wave[:half][::-1] + wave[half:][::-1], wave[half:] + wave[:half]
        flight.play(flight.standing, [*crossings, wave][number % 4])
    return flight.play_down_to(1)


def _last_chance(event: Event, waves: list[list[Origin]]) -> _Flight:
    """A plain knock-out in order of arrival, whose byes go to those who come last."""
    arrivals = [source for wave in waves for source in wave]
    playing = 2 * len(arrivals) - _size(len(arrivals))
    late = [source for arrival in arrivals[playing:] for source in (arrival, Origin(BYE))]
    return _Flight(event, Flight.LAST_CHANCE, arrivals[:playing] + late).play_down_to(1)


def _main(event: Event, entrants: Sequence[Origin]) -> list[_Flight]:
    """With the match for third place, if there is one."""
    main = _Flight(event, Flight.MAIN, entrants).play_down_to(1)
    if not event.plan.third_place or len(main.losers) < 2:
        return [main]
    return [main, _Flight(event, Flight.THIRD_PLACE, main.losers[-2]).play_down_to(1)]


def knock_out(event: Event, entrants: Sequence[Origin]) -> list[Fixture]:
    return [fixture for flight in _main(event, entrants) for fixture in flight.fixtures]


def fixtures(event: Event) -> list[Fixture]:
    plan, kept = event.plan, Origin(None, place="re-entry")
    main, *_ = flights = _main(event, [kept if p == OPEN else Origin(p) for p in event.places])
    dropping = main.losers[: -len(flights)]  # the others play for a place, or have a prize
    if plan.format is EventFormat.DOUBLE:
        losers, final = (
            _progressive(event, Flight.LOSERS, main.losers),
            _Flight(event, Flight.FINAL, []),
        )
        final.play(main.standing, losers.standing)
        if final.standing[0].player not in (None, main.standing[0].player):
            final.play(final.standing, final.losers[0])  # each has now lost once
        flights += [losers, final]
    elif plan.consolation and dropping:
        flights.append(consolation := _progressive(event, Flight.CONSOLATION, dropping))
        if plan.last_chance and consolation.losers[:-1]:
            flights.append(_last_chance(event, consolation.losers[:-1]))
    return [fixture for flight in flights for fixture in flight.fixtures]
