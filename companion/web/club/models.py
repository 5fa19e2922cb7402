"""The JSON that the club sends. The pages' scripts are type-checked against these."""

import datetime
from typing import NotRequired

from typing_extensions import TypedDict

from companion.club.lists.layout import Column
from companion.club.messages import Live
from companion.club.server.history import SeasonRow
from companion.club.tournament.plan import EventFormat, Flight, Plan
from companion.club.tournament.standings import StandingsRow


class Created(TypedDict):
    id: int


class Named(Created):
    name: str


class Restored(TypedDict):
    kept: str


class ListColumns(TypedDict):
    """`headings` has one for each column, with a sample. `columns` count from 1."""

    headings: list[str]
    columns: dict[Column, int]


class PhoneLink(Named):
    url: str


class Pairing(TypedDict):
    """`away` names those of its players who are not checked in."""

    event: int
    event_name: str
    key: str
    title: str
    players: tuple[int | None, int | None]
    names: list[str]
    length: int
    friendly: bool
    called: bool
    away: list[str]
    reported: str | None
    put_off: NotRequired[bool]


class TableView(Named):
    box: bool
    state: str
    match: Pairing | None


class ListedEvent(Named):
    date: str
    finished: bool
    format: EventFormat
    tonight: bool


class Overview(TypedDict):
    """`held` are the matches that wait for someone who is away, or for a result to be agreed."""

    events: list[ListedEvent]
    tables: list[TableView]
    next: list[Pairing]
    put_off: list[Pairing]
    held: list[Pairing]
    here: list[int]
    today: datetime.date
    notes: int
    revision: str


class ClubUpdate(TypedDict):
    club: NotRequired[Overview]
    boards: dict[int, Live | None]


class Source(TypedDict):
    key: str
    lost: bool
    place: str


class Recorded(TypedDict):
    score: tuple[int, int] | None
    length: int
    record: str | None


class FixtureView(Recorded):
    """`given_by` is the player who gave a forfeit or a walkover."""

    key: str
    flight: Flight
    round: int
    round_name: str
    title: str
    players: tuple[int | None, int | None]
    sources: list[Source]
    winner: int | None
    how: str | None
    put_off: bool
    group: int
    given_by: int | None
    unplayed: bool
    date: datetime.date | None
    told: str


class SetAside(Recorded):
    key: str
    winner: int
    loser: int
    order: int
    forfeit: bool
    date: datetime.date | None


class EventView(Created):
    plan: Plan
    names: dict[int, str]
    withdrawn: tuple[int, ...]
    drawn: bool
    finished: bool
    ended: bool
    rounds: int | None
    winner: int | None
    honours: dict[str, int]
    standings: list[StandingsRow]
    fixtures: list[FixtureView]
    set_aside: list[SetAside]
    short_names: dict[int, str]
    groups: list[str]
    summary: str
    undo: str | None


class Rated(TypedDict):
    rating: float
    experience: int


class MemberView(Named, Rated):
    """`name` is as it is shown: `plain_name`, with whatever tells namesakes apart."""

    plain_name: str
    tag: str
    federation: str
    hidden: bool
    here: bool
    last_played: datetime.date | None


class PlayerMatch(Recorded):
    event: int
    event_name: str
    date: datetime.date
    title: str | None
    opponent: int
    opponent_name: str
    won: bool
    forfeit: bool
    rating: float | None


class PlayerView(MemberView):
    first: Rated
    matches: list[PlayerMatch]


class Season(TypedDict):
    season: str
    seasons: list[str]
    table: list[SeasonRow]


class NoteView(Created):
    """A dispute has its `match`."""

    kind: str
    text: str
    ticket: str
    match: Pairing | None


class OwnClaim(TypedDict):
    mine: bool
    won: bool
    points: int | None
    disputed: bool
    guessed: bool


class OwnMatch(Pairing):
    opponent: str
    at_box: bool
    claim: OwnClaim | None


class OwnEntry(Named):
    entered: bool


class OwnInvitation(Named):
    """With the other player's number and name."""

    length: int
    mine: bool


class OwnPage(Named):
    """`matches` are all that they have to play, with the one that is called first."""

    here: bool
    headline: str
    detail: str
    matches: list[OwnMatch]
    entries: list[OwnEntry]
    invitations: list[OwnInvitation]
    opponents: list[Named]
