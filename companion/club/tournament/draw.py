"""Where an event stands: its fixtures, their terms, and who has won."""

from __future__ import annotations

from functools import cached_property

from companion.club.tournament.event import Event, Fixture, paired
from companion.club.tournament.formats import brackets, round_robin
from companion.club.tournament.plan import EventFormat, Flight, Terms
from companion.club.tournament.standings import StandingsRow, standings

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
        elif self.plan.format is EventFormat.SWISS:
            found = paired(event, event.pairings)
        else:
            found = round_robin.fixtures(event)
        return {fixture.key: fixture for fixture in found}

    @cached_property
    def last_fixtures(self) -> dict[Flight, Fixture]:
        return {fixture.flight: fixture for fixture in self.fixtures.values()}

    @cached_property
    def finished(self) -> bool:
        decided = all(fixture.winner is not None for fixture in self.fixtures.values())
        return self.event.ended or (bool(self.fixtures) and decided)

    def is_wanted(self, fixture: Fixture) -> bool:
        """Whether it is to be played now."""
        return fixture.is_due and not self.event.ended and fixture.key not in self.event.put_off

    @cached_property
    def due(self) -> list[Fixture]:
        """Those furthest from their flight's end first, since they hold up the evening most."""
        due = [fixture for fixture in self.fixtures.values() if self.is_wanted(fixture)]
        return sorted(due, key=lambda fixture: fixture.round - self._rounds(fixture.flight))

    @cached_property
    def standings(self) -> list[StandingsRow]:
        """Empty where there is a bracket."""
        if self.plan.format.has_bracket:
            return []
        return standings(self.event, list(self.fixtures.values()))

    @property
    def winner(self) -> int | None:
        return self.honours.get("Winner")

    @cached_property
    def honours(self) -> dict[str, int]:
        """A lower flight's title needs a match won in it."""
        if not self.plan.format.has_bracket:
            first_two = [row.player for row in self.standings[:2]]
            won = self.finished and self.standings[0].wins
            return dict(zip(("Winner", "Runner-up"), first_two, strict=True)) if won else {}
        lasts = self.last_fixtures
        deciding = lasts.get(Flight.FINAL) or lasts.get(Flight.MAIN)
        found = {"Winner": deciding.winner, "Runner-up": deciding.loser} if deciding else {}
        earned = {(f.flight, f.winner) for f in self.fixtures.values() if f.outcome}
        for flight in Flight.CONSOLATION, Flight.LAST_CHANCE:
            if flight in lasts and (flight, lasts[flight].winner) in earned:
                found[flight.label] = lasts[flight].winner
        return {title: player for title, player in found.items() if player}

    def _rounds(self, flight: Flight) -> int:
        if self.plan.format is EventFormat.SWISS:
            return self.event.swiss_rounds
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

    def full_title(self, fixture: Fixture) -> str:
        """For the match file's header."""
        return f"{self.plan.name}, {self.title(fixture)}"
