"""Where an event stands: its fixtures, their terms, and who has won."""

from __future__ import annotations

import datetime
from collections import defaultdict
from functools import cached_property

from companion.club.tournament.event import Event, Fixture, Origin, Outcome, meeting, paired
from companion.club.tournament.formats import brackets, groups, round_robin
from companion.club.tournament.plan import EventFormat, EventTerms, Flight
from companion.club.tournament.standings import StandingsRow, standings

_LAST_ROUNDS = "final", "semi-final", "quarter-final"


def _fixtures(event: Event) -> list[Fixture]:
    match event.plan.format:
        case EventFormat.KNOCKOUT | EventFormat.DOUBLE:
            return brackets.fixtures(event)
        case EventFormat.SWISS:
            return paired(event, event.pairings)
        case EventFormat.ROUND_ROBIN:
            return round_robin.fixtures(event)
        case EventFormat.LEAGUE | EventFormat.GROUPS:
            return groups.fixtures(event)
        case EventFormat.FRIENDLY:
            return [
                meeting(event, Flight.MAIN, 1, f.request, (Origin(f.pair[0]), Origin(f.pair[1])))
                for f in event.friendlies
            ]


class Draw:
    """It never changes, and so any thread may read it."""

    def __init__(self, event: Event) -> None:
        self.event, self.plan = event, event.plan
        self.is_friendly = event.plan.format is EventFormat.FRIENDLY
        self._terms: dict[tuple[Flight, int], EventTerms] = {}
        self._titles: dict[tuple[Flight, int, int], str] = {}

    @cached_property
    def fixtures(self) -> dict[str, Fixture]:
        """Each comes after those that it depends on."""
        return {f.key: f for f in _fixtures(self.event)} if self.event.places else {}

    @cached_property
    def last_fixtures(self) -> dict[Flight, Fixture]:
        return {fixture.flight: fixture for fixture in self.fixtures.values()}

    @cached_property
    def finished(self) -> bool:
        decided = all(fixture.winner is not None for fixture in self.fixtures.values())
        return self.event.ended or (decided and (self.is_friendly or bool(self.fixtures)))

    def date_of(self, outcome: Outcome) -> datetime.date:
        return outcome.date or self.plan.date

    @cached_property
    def last_played(self) -> datetime.date | None:
        return max(map(self.date_of, self.event.outcomes), default=None)

    def is_wanted(self, fixture: Fixture) -> bool:
        """Whether it is to be played, as soon as its players can."""
        return fixture.is_due and not self.event.ended and fixture.key not in self.event.put_off

    @cached_property
    def due(self) -> list[Fixture]:
        """Those furthest from their flight's end first, since they hold up the evening most."""
        due = [fixture for fixture in self.fixtures.values() if self.is_wanted(fixture)]
        return sorted(due, key=lambda fixture: fixture.round - self._rounds(fixture.flight))

    @cached_property
    def still_in(self) -> frozenset[int]:
        """Those who have more to play, or may have."""
        event, open_ = self.event, [f for f in self.fixtures.values() if f.winner is None]
        more_rounds = event.pairings and len(event.pairings) < event.swiss_rounds
        open_groups = {fixture.group for fixture in open_ if fixture.group}
        found = {player for fixture in open_ for player in fixture.players if player}
        found.update(*(event.groups[group - 1] for group in open_groups))
        if more_rounds or not event.places:
            found.update(event.entrants)
        return frozenset(() if self.finished else found.difference(event.withdrawn))

    @cached_property
    def standings(self) -> list[StandingsRow]:
        """Group by group, where there are groups. Empty where there is only a bracket."""
        event, kind = self.event, self.plan.format
        by_group = defaultdict(list)
        for fixture in self.fixtures.values():
            by_group[fixture.group].append(fixture)
        if kind.has_groups:
            tables = (standings(event, g, by_group[n]) for n, g in enumerate(event.groups, 1))
            return [row for table in tables for row in table]
        ranked = event.places and not (kind.has_bracket or self.is_friendly)
        return standings(event, event.entrants, by_group[0]) if ranked else []

    @property
    def winner(self) -> int | None:
        return self.honours.get("Winner")

    @cached_property
    def honours(self) -> dict[str, int]:
        """A title needs a match won by play, and a runner-up a match played."""
        played = [fixture for fixture in self.fixtures.values() if fixture.was_played]
        winners = {fixture.winner for fixture in played}
        players = winners | {fixture.loser for fixture in played}
        found: dict[str, int | None] = {}
        if self.plan.format.has_bracket:
            lasts = self.last_fixtures
            final = lasts.get(Flight.FINAL) or lasts.get(Flight.MAIN)
            deserted = final and final.is_bye and final.winner in self.event.withdrawn
            if final and final.winner in winners and not deserted:
                found["Winner"] = final.winner
                found["Runner-up"] = final.loser if final.loser in players else None
            earned = {(fixture.flight, fixture.winner) for fixture in played}
            for flight in Flight.CONSOLATION, Flight.LAST_CHANCE:
                if flight in lasts and (flight, lasts[flight].winner) in earned:
                    found[flight.label] = lasts[flight].winner
        elif self.finished:
            for row in (row for row in self.standings if row.player in winners):
                found.setdefault(f"Division {row.group}" if row.group > 1 else "Winner", row.player)
            if first := found.get("Winner"):
                top = (row.player for row in self.standings if row.group <= 1)
                second = next(p for p in top if p in players and p != first)
                found = {"Winner": first, "Runner-up": second} | found
        return {title: player for title, player in found.items() if player}

    def _rounds(self, flight: Flight) -> int:
        if self.plan.format is EventFormat.SWISS:
            return self.event.swiss_rounds
        return self.last_fixtures[flight].round

    def terms(self, fixture: Fixture) -> EventTerms:
        if self.is_friendly:
            length = next(f.length for f in self.event.friendlies if f.key == fixture.key)
            return self.plan.terms.but({"length": length})
        flight, number = where = fixture.flight, fixture.round
        if where not in self._terms:
            # A final that has to be played again is the last round both times.
            rounds = number if flight is Flight.FINAL else self._rounds(flight)
            self._terms[where] = self.plan.terms_for(flight, number, rounds)
        return self._terms[where]

    def round_name(self, fixture: Fixture) -> str:
        if self.is_friendly:
            return "friendly"
        if fixture.group:
            return groups.name(self.plan, fixture.group)
        if fixture.flight is Flight.FINAL:
            return "final" if fixture.round == 1 else "second final"
        to_go = self._rounds(fixture.flight) - fixture.round
        named = 3 if fixture.flight in (Flight.MAIN, Flight.LAST_CHANCE) else 1
        if self.plan.format.has_bracket and to_go < named:
            return _LAST_ROUNDS[to_go]
        return f"round {fixture.round}"

    @cached_property
    def titles(self) -> dict[int, str]:
        """That of each result which counts in the draw, by its order."""
        return {f.outcome.order: self.title(f) for f in self.fixtures.values() if f.outcome}

    def title(self, fixture: Fixture) -> str:
        if (where := (fixture.flight, fixture.round, fixture.group)) not in self._titles:
            self._titles[where] = self._title(fixture)
        return self._titles[where]

    def _title(self, fixture: Fixture) -> str:
        kind = self.plan.format
        flighted = kind.has_bracket and not kind.has_groups and fixture.flight is not Flight.FINAL
        words = f"{fixture.flight.label * flighted} {self.round_name(fixture)}".strip()
        return words[0].upper() + words[1:]

    def full_title(self, fixture: Fixture) -> str:
        """For the match file's header."""
        return "Friendly match" if self.is_friendly else f"{self.plan.name}, {self.title(fixture)}"
