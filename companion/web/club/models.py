"""The JSON that the club sends. The pages' scripts are type-checked against these."""

from typing import NotRequired

from typing_extensions import TypedDict

from companion.club.messages import Live
from companion.club.tournament.plan import Flight, Plan
from companion.club.tournament.standings import StandingsRow


class Created(TypedDict):
    id: int


class Named(Created):
    name: str


class Restored(TypedDict):
    kept: str


class Pairing(TypedDict):
    event: int
    event_name: str
    key: str
    title: str
    players: tuple[int | None, int | None]
    names: list[str]
    length: int
    put_off: NotRequired[bool]


class TableView(Named):
    box: bool
    state: str
    match: Pairing | None


class ListedEvent(Named):
    date: str
    finished: bool


class Overview(TypedDict):
    events: list[ListedEvent]
    tables: list[TableView]
    next: list[Pairing]
    put_off: list[Pairing]
    notes: int
    revision: str


class ClubUpdate(TypedDict):
    club: NotRequired[Overview]
    boards: dict[int, Live | None]


class Source(TypedDict):
    key: str
    lost: bool


class Recorded(TypedDict):
    score: tuple[int, int] | None
    length: int
    record: str | None


class FixtureView(Recorded):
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


class SetAside(Recorded):
    key: str
    winner: int
    loser: int
    order: int
    forfeit: bool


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


class Rated(TypedDict):
    rating: float
    experience: int


class MemberView(Named, Rated):
    pass


class PlayerMatch(Recorded):
    event: int
    event_name: str
    date: str
    title: str | None
    opponent: int
    opponent_name: str
    won: bool
    forfeit: bool
    rating: float | None


class PlayerView(MemberView):
    first: Rated
    matches: list[PlayerMatch]


class SeasonPlace(TypedDict):
    player: int
    name: str
    events: int
    titles: int
    wins: int
    losses: int
    points: int


class Season(TypedDict):
    season: str
    seasons: list[str]
    table: list[SeasonPlace]
