"""The JSON that the club sends. The pages' scripts are type-checked against these."""

import datetime
from typing import Literal, NotRequired

from typing_extensions import TypedDict

from companion.club.lists.layout import Column
from companion.club.messages import Live
from companion.club.server.history import SeasonRow
from companion.club.tournament.plan import EventFormat, Flight, Plan
from companion.club.tournament.prizes import Account, Pool
from companion.club.tournament.scoring import Scoring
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
    """`away` names those of its players who are not checked in. It begins at the `head_start`.

    It was called `since` then, or is not called `until` then.
    """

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
    league: bool
    head_start: tuple[int, int]
    since: datetime.datetime | None
    until: datetime.datetime | None


class HoldUp(TypedDict):
    """So many players are `waiting` for the `match`; or with none, for the re-entries."""

    event: int
    event_name: str
    match: Pairing | None
    waiting: int


class TableView(Named):
    box: bool
    state: str
    match: Pairing | None


class ListedEvent(Named):
    date: str
    finished: bool
    format: EventFormat
    tonight: bool


class Network(TypedDict):
    """The page's addresses for a phone, and whether the server's own hotspot can take no more."""

    links: list[str]
    hotspot_full: bool


class Overview(TypedDict):
    """`held` are the matches that wait for someone who is away, or for a result to be agreed.

    Those for `later` wait for their start or for a break's end, and those `offered` for a yes.
    """

    name: str
    colour: str
    events: list[ListedEvent]
    tables: list[TableView]
    next: list[Pairing]
    put_off: list[Pairing]
    held: list[Pairing]
    later: list[Pairing]
    offered: list[Pairing]
    holding_up: list[HoldUp]
    here: list[int]
    today: datetime.date
    notes: int
    revision: str
    network: Network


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
    head_start: tuple[int, int]
    start: datetime.datetime | None


class PlaceView(TypedDict):
    flight: Flight
    first: int
    last: int
    players: tuple[int, ...]


class SetAside(Recorded):
    key: str
    winner: int
    loser: int
    order: int
    forfeit: bool
    date: datetime.date | None


class EventView(Created):
    """`re_entries` has a player once for each. `open_places` are still kept for more.

    `people` are the members who are entered, as teams or not, and `people_in` those `still_in`.
    """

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
    joint_winners: tuple[int, ...]
    places: list[PlaceView]
    still_in: list[int]
    people: list[int]
    people_in: list[int]
    re_entries: list[int]
    may_re_enter: list[int]
    open_places: int


class PoolView(TypedDict):
    pool: Pool
    paid: dict[int, int]
    account: Account


class DeskView(TypedDict):
    """Money is in hundredths. `names` has the entrants, and anyone else who has paid."""

    pools: list[PoolView]
    round_to: int
    names: dict[int, str]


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
    scoring: Scoring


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
    """A league match that could be played now has an `offer`. It is the opponent who `invited`."""

    offer: Literal["open", "invited", "accepted", "declined"] | None
    date: datetime.date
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
    """`matches` are all that they have to play, with the one that is called first.

    `events` are those of theirs that are on.
    """

    here: bool
    headline: str
    detail: str
    matches: list[OwnMatch]
    entries: list[OwnEntry]
    invitations: list[OwnInvitation]
    opponents: list[Named]
    events: list[Named]
