"""Where an event stands: its fixtures, their terms, and who has won."""

from __future__ import annotations

from functools import cached_property

from companion.club.event import Event, Fixture, paired
from companion.club.formats import brackets, round_robin
from companion.club.plan import Flight, Format, Terms
from companion.club.standings import Standing, standings

_LAST_ROUNDS = "final", "semi-final", "quarter-final"


class Draw:
    def __init__(self, event: Event) -> None:
        self.event, self.plan = event, event.plan
        self._terms: dict[tuple[Flight, int], Terms] = {}

    @cached_property
    def fixtures(self) -> dict[str, Fixture]:
        """Each comes after those that it depends on."""
        event = self.event
        if not event.places:
            found = []
        elif self.plan.format.has_bracket:
            found = brackets.fixtures(event)
        elif self.plan.format is Format.SWISS:
            found = paired(event, event.pairings)
        else:
            found = round_robin.fixtures(event)
        return {fixture.key: fixture for fixture in found}

    @cached_property
    def last_fixtures(self) -> dict[Flight, Fixture]:
        return {fixture.flight: fixture for fixture in self.fixtures.values()}

    @cached_property
    def finished(self) -> bool:
        return bool(self.fixtures) and all(f.winner is not None for f in self.fixtures.values())

    @cached_property
    def due(self) -> list[Fixture]:
        """Those furthest from their flight's end first, since they hold up the evening most."""
        due = [fixture for fixture in self.fixtures.values() if fixture.is_due]
        return sorted(due, key=lambda fixture: fixture.round - self._rounds(fixture.flight))

    @cached_property
    def standings(self) -> list[Standing]:
        """Empty where there is a bracket."""
        if self.plan.format.has_bracket:
            return []
        return standings(self.event, list(self.fixtures.values()))

    @property
    def winner(self) -> int | None:
        if not self.plan.format.has_bracket:
            return self.standings[0].player if self.finished else None
        deciding = Flight.FINAL if self.plan.format is Format.DOUBLE else Flight.MAIN
        return self.last_fixtures[deciding].winner if self.fixtures else None

    @property
    def honours(self) -> dict[str, int]:
        if not self.plan.format.has_bracket:
            first_two = self.standings[:2] if self.finished else []
            return dict(zip(("Winner", "Runner-up"), (s.player for s in first_two), strict=False))
        lasts = self.last_fixtures
        deciding = lasts.get(Flight.FINAL) or lasts.get(Flight.MAIN)
        found = {"Winner": self.winner, "Runner-up": deciding.loser if deciding else None}
        lower = Flight.CONSOLATION, Flight.LAST_CHANCE
        found |= {flight.label: lasts[flight].winner for flight in lower if flight in lasts}
        return {title: player for title, player in found.items() if player}

    def _rounds(self, flight: Flight) -> int:
        if self.plan.format is Format.SWISS:
            return self.plan.rounds or 0
        return self.last_fixtures[flight].round

    def terms(self, fixture: Fixture) -> Terms:
        flight, number = where = fixture.flight, fixture.round
        if where not in self._terms:
            # A final that has to be played again is the last round both times.
            rounds = number if flight is Flight.FINAL else self._rounds(flight)
            self._terms[where] = self.plan.terms_for(flight, number, rounds)
        return self._terms[where]

    def round_name(self, fixture: Fixture) -> str:
        if fixture.flight is Flight.FINAL:
            return "final" if fixture.round == 1 else "second final"
        to_go = self._rounds(fixture.flight) - fixture.round
        named = 3 if fixture.flight in (Flight.MAIN, Flight.LAST_CHANCE) else 1
        if self.plan.format.has_bracket and to_go < named:
            return _LAST_ROUNDS[to_go]
        return f"round {fixture.round}"

    def title(self, fixture: Fixture) -> str:
        flighted = self.plan.format.has_bracket and fixture.flight is not Flight.FINAL
        return f"{fixture.flight.label * flighted} {self.round_name(fixture)}".strip().capitalize()
