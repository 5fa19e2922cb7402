"""What spectators are sent: gathered a few times a second, and encoded once for all of them."""

from __future__ import annotations

import json
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from companion.club.messages import Live
from companion.club.office import Office
from companion.web.audience import HEARTBEAT, Audience
from companion.web.club import views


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


class Feed:
    def __init__(self, office: Office) -> None:
        self._office, self._edition = office, _Edition()
        self._gathered: object = None
        self._audience = Audience()

    def gather(self) -> None:
        """From one thread. The boards never wait for a long change, such as a pairing."""
        office, last = self._office, self._edition
        number, overview, reports = last.number + 1, last.overview, dict(office.reports)
        if (office.floor.revision, {*reports}) != self._gathered and not office.busy:
            with office.reading() as store:
                floor, reports = office.floor, dict(office.reports)
                shown = views.overview(store, floor.seated, reports)
            self._gathered = floor.revision, {*reports}
            overview = number, json.dumps(shown | {"revision": f"{office.run}-{floor.revision}"})
        boards, seated = dict(last.boards), office.floor.seated
        for table in {*boards, *reports}:
            report, ticket = reports.get(table), seated.get(table)
            live = report.live if report and ticket and report.ticket == ticket.id else None
            if live != (boards[table][1] if table in boards else None):
                boards[table] = number, live, live.model_dump_json() if live else "null"
        if overview is not last.overview or any(n == number for n, _, _ in boards.values()):
            self._edition = _Edition(number, overview, boards)
            self._audience.rouse()

    @property
    def spectators(self) -> int:
        return self._audience.count

    def close(self) -> None:
        self._audience.close()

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

        return self._audience.stream(news)
