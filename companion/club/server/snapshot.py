"""The club as one change left it. The pages read this, and so never hold up the next change."""

from __future__ import annotations

import datetime
import threading
from collections.abc import Mapping, Sequence
from functools import cached_property

from companion.club.messages import Report
from companion.club.names import alphabetical
from companion.club.server import seating
from companion.club.server.presence import is_tonights, tonight
from companion.club.server.rows import NO_TABLE, Member, Ticket
from companion.club.server.store import Store
from companion.club.tournament.draw import Draw
from companion.club.tournament.event import Pair
from companion.club.tournament.ratings import Ratings
from companion.club.tournament.teams import people
from companion.errors import NotFoundError

_MOST_OFFERED = 60  # names on a box's list, through which one button steps


class RatingCache:
    """Keeps the last ratings that were asked for, from which the next are quickly had."""

    def __init__(self) -> None:
        self._lock, self._last = threading.Lock(), Ratings()

    def of(self, members: Mapping[int, Member], draws: Mapping[int, Draw]) -> Ratings:
        first = {number: member.first for number, member in members.items()}
        outcomes = {n: draw.event.outcomes for n, draw in draws.items() if not draw.plan.doubles}
        unrated = frozenset(number for number in outcomes if not draws[number].plan.rated)
        with self._lock:
            self._last = self._last.updated(first, outcomes, unrated)
            return self._last


class Snapshot:
    def __init__(
        self, store: Store, reports: Mapping[int, Report], revision: int, ratings: RatingCache
    ) -> None:
        self.revision, self._ratings = revision, ratings
        self.today: datetime.date = store.today
        self.now, self.tonight = store.now, tonight(store)
        self.badge, self.scorings, self.desks = store.badge(), store.scorings(), store.desks()
        self.members, self.names, self.here = store.members(), store.names(), store.here()
        self.draws, self.open_draws = store.draws(), store.open_draws()
        self.records, self.last_acts = store.records(), store.last_acts()
        self.tables, self.notes = store.tables(), store.notes()
        self.claims, self.invitations = store.claims(), store.invitations()
        self.calls: Sequence[Ticket] = seating.in_force(store)
        self.called = {(ticket.event, ticket.key): ticket for ticket in self.calls}
        self.busy = seating.busy_players(store, reports)
        self.queue = list(seating.queue(store, self.busy))
        queued = people(*(player for match in self.queue for player in match.pair))
        self.offers, self.replies = [*seating.offers(store, self.busy | queued)], store.replies()
        times = (time for draw in self.open_draws.values() for time in draw.plan.times)
        self.lasts_until = min((t for t in times if t > self.now), default=datetime.datetime.max)
        self.seated = {ticket.table: ticket for ticket in self.calls if ticket.table != NO_TABLE}
        self.boxes = {table.key: table for table in self.tables.values() if table.key}

    def member(self, number: int) -> Member:
        if number not in self.members:
            raise NotFoundError(f"there is no member {number}")
        return self.members[number]

    def federation(self, entrant: int) -> str:
        """A team has no number."""
        return self.members[entrant].federation if entrant in self.members else ""

    def draw(self, number: int) -> Draw:
        if number not in self.draws:
            raise NotFoundError(f"there is no event {number}")
        return self.draws[number]

    def record(self, event: int, key: str, pair: Pair | None) -> str | None:
        """The ticket of the record of that match, if a box has sent one."""
        recorded = self.records.get(event)
        return recorded.get((key, frozenset(pair))) if recorded and pair else None

    def work_ahead(self) -> None:
        """Works out what the first reader of each past event would otherwise wait for."""
        _ = self.ratings, [(draw.places, draw.titles) for draw in self.draws.values()]

    @cached_property
    def ratings(self) -> Ratings:
        return self._ratings.of(self.members, self.draws)

    @cached_property
    def offered(self) -> frozenset[tuple[int, str]]:
        return frozenset((offer.event, offer.fixture.key) for offer in self.offers)

    @cached_property
    def tonights_draws(self) -> list[Draw]:
        return [draw for draw in self.draws.values() if is_tonights(draw, self.tonight)]

    @cached_property
    def here_by_name(self) -> list[int]:
        return sorted(self.here, key=lambda player: alphabetical(self.names[player]))

    @cached_property
    def links(self) -> dict[str, int]:
        return {member.link: number for number, member in self.members.items() if member.link}

    @cached_property
    def free_members(self) -> tuple[tuple[int, str], ...]:
        free = [player for player in self.here_by_name if player not in self.busy]
        return tuple((player, self.names[player]) for player in free[:_MOST_OFFERED])
