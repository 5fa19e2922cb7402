"""What spectators are sent: gathered a few times a second, and encoded once for all of them."""

from __future__ import annotations

from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from pydantic_core import to_json

from companion.club.messages import Live
from companion.club.server.running_club import RunningClub
from companion.web.club import floor_views
from companion.web.club.models import Network
from companion.web.common.subscribers import HEARTBEAT, Subscribers


@dataclass(frozen=True)
class _Edition:
    """Each part has the number of the edition in which it last changed."""

    number: int = 0
    overview: tuple[int, str] = (0, "null")
    boards: dict[int, tuple[int, Live | None, str]] = field(default_factory=dict)
    _messages: dict[int, bytes] = field(default_factory=dict)

    def since(self, seen: int) -> bytes:
        if seen not in self._messages:
            boards = (
                f'"{table}":{text}' for table, (n, _, text) in self.boards.items() if n > seen
            )
            club = f'"club":{self.overview[1]},' if self.overview[0] > seen else ""
            self._messages[seen] = f'{{{club}"boards":{{{",".join(boards)}}}}}'.encode()
        return self._messages[seen]


class ClubStream:
    def __init__(self, club: RunningClub) -> None:
        self._club, self._edition = club, _Edition()
        self._gathered: object = None
        self.network: Network = {"links": [], "hotspot_full": False}
        self._subscribers = Subscribers()

    def gather(self) -> None:
        """From one thread."""
        club, last = self._club, self._edition
        number, overview, reports = last.number + 1, last.overview, dict(club.reports)
        now = club.snapshot
        if (now.revision, {*reports}, self.network) != self._gathered:
            self._gathered = now.revision, {*reports}, self.network
            shown = floor_views.overview(now, reports, f"{club.run}-{now.revision}", self.network)
            overview = number, to_json(shown).decode()
        boards, seated = dict(last.boards), now.seated
        for table in {*boards, *reports}:
            report, ticket = reports.get(table), seated.get(table)
            live = report.live if report and ticket and report.ticket == ticket.id else None
            if live != (boards[table][1] if table in boards else None):
                boards[table] = number, live, live.model_dump_json() if live else "null"
        if overview is not last.overview or any(n == number for n, _, _ in boards.values()):
            self._edition = _Edition(number, overview, boards)
            self._subscribers.notify()

    @property
    def spectators(self) -> int:
        return self._subscribers.count

    def close(self) -> None:
        self._subscribers.close()

    @property
    def state(self) -> bytes:
        return self._edition.since(-1)

    def stream(self) -> AsyncIterator[bytes]:
        """Server-sent events: all of it, and then what has changed."""
        seen = -1

        def news() -> tuple[bytes, float]:
            nonlocal seen
            edition = self._edition
            message, seen = edition.since(seen), edition.number
            return b"data: " + message + b"\n\n", HEARTBEAT

        return self._subscribers.stream(news)
