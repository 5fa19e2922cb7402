"""Where an event stands: its fixtures, their terms, and who has won."""

from __future__ import annotations

import datetime
from collections import defaultdict
from functools import cached_property

from companion.club.tournament.event import Event, Fixture, Origin, Outcome, meeting, paired
from companion.club.tournament.formats import brackets, groups, lives, round_robin
from companion.club.tournament.places import Merit, Placed, by_bracket, by_standings, in_order
from companion.club.tournament.plan import EventFormat, EventTerms, Flight
from companion.club.tournament.standings import StandingsRow, standings

_LAST_ROUNDS = "final", "semi-final", "quarter-final"
_NO_LAST_ROUND = 1000


def _fixtures(event: Event) -> list[Fixture]:
    match event.plan.format:
        case EventFormat.KNOCKOUT | EventFormat.DOUBLE:
            return brackets.fixtures(event)
        case EventFormat.SWISS:
            return lives.fixtures(event) if event.plan.lives else paired(event, event.pairings)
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
        begun = self.is_friendly or bool(self.event.places)
        return self.event.ended or (decided and begun)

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
        if self.plan.lives:
            found.update(lives.alive(event, [*self.fixtures.values()]))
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

    @property
    def winners(self) -> tuple[int, ...]:
        return (self.winner,) if self.winner else self.joint_winners

    @cached_property
    def joint_winners(self) -> tuple[int, ...]:
        """Where the title may be shared, those who are level at the top once it is over."""
        top = in_order(self._merits)[:1] if self.plan.shared and self.finished else []
        won = {fixture.winner for fixture in self.fixtures.values() if fixture.was_played}
        found = tuple(player for equals in top for player in equals.players)
        return found if len(found) > 1 and not won.isdisjoint(found) else ()

    @cached_property
    def _merits(self) -> dict[int, Merit]:
        kind = self.plan.format
        found = by_standings(self.standings, across_groups=kind is EventFormat.GROUPS)
        if not kind.has_bracket:
            return found
        deciding = Flight.MAIN, Flight.THIRD_PLACE, Flight.LOSERS, Flight.FINAL
        bracket = (fixture for fixture in self.fixtures.values() if fixture.flight in deciding)
        return found | by_bracket(self.event, bracket)

    @cached_property
    def places(self) -> dict[Flight, list[Placed]]:
        """Of each flight that is over. The main one's are the event's, and have every entrant."""
        open_ = {f.flight for f in self.fixtures.values() if f.winner is None}
        open_ = set() if self.event.ended else open_
        lower, found = (Flight.CONSOLATION, Flight.LAST_CHANCE), {}
        over = open_.issubset(lower) if self.plan.format.has_bracket else self.finished
        if over and self.event.places and not self.is_friendly:
            # A title passes over someone who has not won a match, and its place goes with it.
            titled = dict.fromkeys(self.joint_winners, 2)
            titled |= {self.honours.get("Runner-up", 0): 1, self.winner or 0: 2}
            merits = {p: (titled.get(p, 0), *merit) for p, merit in self._merits.items()}
            found[Flight.MAIN] = in_order(merits)
        for flight in (f for f in lower if f in self.last_fixtures and f not in open_):
            own = (fixture for fixture in self.fixtures.values() if fixture.flight is flight)
            found[flight] = in_order(by_bracket(self.event, own))
        return found

    @cached_property
    def honours(self) -> dict[str, int]:
        """A title needs a match won by play, and a runner-up a match played.

        A place that is shared has none: with `joint_winners`, there is no winner and no runner-up.
        """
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
            for flight in Flight.THIRD_PLACE, Flight.CONSOLATION, Flight.LAST_CHANCE:
                if flight in lasts and (flight, lasts[flight].winner) in earned:
                    found[flight.label] = lasts[flight].winner
        elif self.finished:
            for row in (row for row in self.standings if row.player in winners):
                found.setdefault(f"Division {row.group}" if row.group > 1 else "Winner", row.player)
            if first := found.get("Winner"):
                top = (row.player for row in self.standings if row.group <= 1)
                second = next(p for p in top if p in players and p != first)
                found = {"Winner": first, "Runner-up": second} | found
            sharing = {p for equals in in_order(self._merits) for p in equals.players[:-1]}
            found = {
                title: p for title, p in found.items() if p not in sharing or title == "Winner"
            }
        if self.joint_winners:
            found |= {"Winner": None, "Runner-up": None}
        return {title: player for title, player in found.items() if player}

    def _rounds(self, flight: Flight) -> int:
        if self.plan.format is EventFormat.SWISS:
            return _NO_LAST_ROUND if self.plan.lives else self.event.swiss_rounds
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

    def start(self, fixture: Fixture) -> datetime.datetime | None:
        """The time before which it is not called."""
        if not self.plan.starts:
            return None
        where = fixture.flight, fixture.round, self._rounds(fixture.flight)
        return max((start.at for start in self.plan.starts if start.holds(*where)), default=None)

    def held_until(self, fixture: Fixture, now: datetime.datetime) -> datetime.datetime | None:
        """By its start time or by a break; None where it can be called now."""
        time = max(self.start(fixture) or now, now)
        while pause := self.plan.break_at(time):
            time = pause.ends
        return time if time > now else None

    def head_start(self, fixture: Fixture) -> tuple[int, int]:
        """The score at which it begins: each player has the points of the other's penalty."""
        given = {late: points for key, late, points in self.event.penalties if key == fixture.key}
        if not (given and fixture.pair):
            return 0, 0
        most, (one, other) = self.terms(fixture).length - 1, fixture.pair
        return min(given.get(other, 0), most), min(given.get(one, 0), most)

    def round_name(self, fixture: Fixture) -> str:
        if self.is_friendly:
            return "friendly"
        if fixture.group:
            return groups.name(self.plan, fixture.group)
        if fixture.flight is Flight.FINAL:
            return "final" if fixture.round == 1 else "second final"
        if fixture.flight is Flight.THIRD_PLACE:
            return "match"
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
        flighted |= fixture.flight is Flight.THIRD_PLACE
        words = f"{fixture.flight.label * flighted} {self.round_name(fixture)}".strip()
        return words[0].upper() + words[1:]

    def full_title(self, fixture: Fixture) -> str:
        """For the match file's header."""
        return "Friendly match" if self.is_friendly else f"{self.plan.name}, {self.title(fixture)}"
