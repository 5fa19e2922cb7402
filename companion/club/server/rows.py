"""What the club's file holds, apart from its events."""

from __future__ import annotations

import datetime
import secrets
from dataclasses import dataclass, field
from typing import TypeAlias

from companion.club.messages import Booking
from companion.club.tournament.event import Outcome, Pair
from companion.club.tournament.ratings import Rating
from companion.club.tournament.teams import people

NO_TABLE = 0
THE_BOX = 0  # in place of a member
# For each fixture and its players, the ticket of the record that came last.
Recorded: TypeAlias = dict[tuple[str, frozenset[int]], str]


@dataclass(frozen=True)
class Member:
    """`first` is the rating before any of the club's results, and `tag` tells namesakes apart.

    `batch` numbers the import that added them. `link` is the secret of their phone, if any.
    `identity` is theirs alone, even where a restore lets a number be used again.
    """

    id: int | None
    name: str
    first: Rating = Rating()  # noqa: RUF009 - a tuple
    tag: str = ""
    federation: str = ""
    hidden: bool = False
    batch: int = 0
    link: str = ""
    identity: str = field(default_factory=lambda: secrets.token_hex(8))


@dataclass(frozen=True)
class Badge:
    """The club's name, and its colour as #rrggbb. Either may be empty."""

    name: str
    colour: str


@dataclass(frozen=True)
class ClubTable:
    """`key` is the hash of its box's key; None where it has no box."""

    id: int
    name: str
    key: str | None
    open: bool


@dataclass(frozen=True)
class Ticket:
    """A fixture that has been called: to a table, or to NO_TABLE in a club that has none."""

    id: str
    table: int
    event: int
    key: str
    pair: Pair
    begun: bool
    booking: Booking
    called_at: float | None = None

    @property
    def people(self) -> frozenset[int]:
        return people(*self.pair)

    @property
    def length(self) -> int:
        return int(self.booking.match["length"])

    def clashes_with(self, other: Ticket) -> bool:
        return self.table == other.table != NO_TABLE or bool(self.people & other.people)


@dataclass(frozen=True)
class Note:
    """Something for the director: a `call`, a `conflict`, a `guess`, a `dispute` or a `notice`.

    Its `players` are not called to play each other until it is closed.
    """

    id: int
    kind: str
    text: str
    ticket: str
    players: Pair


@dataclass(frozen=True)
class Claim:
    """A result that one `member` has reported. `points` are the loser's.

    It has a `note` once the opponent has disputed it. THE_BOX's is a guess, which is offered
    to the players while neither has reported. `day` is the ordinal of the date it was played on.
    """

    event: int
    key: str
    member: int
    winner: int
    loser: int
    length: int
    points: int | None = None
    note: int = 0
    day: int | None = None

    @property
    def outcome(self) -> Outcome:
        score = None if self.points is None else (self.length, self.points)
        date = datetime.date.fromordinal(self.day) if self.day else None
        return Outcome(self.key, self.winner, self.loser, self.length, score=score, date=date)


@dataclass(frozen=True)
class Invitation:
    """To a friendly match."""

    member: int
    opponent: int
    length: int


@dataclass(frozen=True)
class Reply:
    """Of an entrant, to the offer of a league match. It lasts while they are checked in."""

    event: int
    key: str
    member: int
    yes: bool


@dataclass(frozen=True)
class SideEffects:
    """Of an act that can be undone. Calls are tickets' ids.

    `arrivals` are those whom it checked in, each with what was known of them until then.
    """

    calls_before: tuple[str, ...] = ()
    calls_made: tuple[str, ...] = ()
    claims_dropped: tuple[Claim, ...] = ()
    notes_closed: tuple[int, ...] = ()
    arrivals: tuple[tuple[int, bool | None], ...] = ()
