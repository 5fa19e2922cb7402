"""The table's end of the link: a thread that reports and delivers, so that play never waits.

It keeps no list of what it has sent. It offers the journal's club matches until the club says
that it holds them, and offers them again whenever either side has restarted.
"""

from __future__ import annotations

import logging
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

import httpx
from pydantic import ValidationError

from companion.club.discovery import find_clubs
from companion.club.messages import MOST_UNCONFIRMED, PORT, Answer, Delivery, Report
from companion.errors import CompanionError
from companion.storage.archive import JOURNAL
from companion.storage.files import PRIVATE, write_whole
from companion.storage.journal import Journal
from companion.storage.wall_clock import WallClock

_PATIENCE = httpx.Timeout(10, connect=3)
_SEARCH_EVERY = 10  # tries
_log = logging.getLogger(__name__)


class Exchange(NamedTuple):
    report: Report
    answer: Answer


def _own_key(path: Path) -> str:
    if not path.exists() or not path.read_bytes().strip().isalnum():
        write_whole(path, secrets.token_hex(32) + "\n", PRIVATE)
    return path.read_text().strip()


class ClubConnection:
    """`server` is HOST, HOST:PORT or auto. `exchange` is None while the club cannot be reached."""

    def __init__(
        self,
        server: str,
        folder: Path,
        on_answer: Callable[[], None] = lambda: None,
        heartbeat: float = 1,
    ) -> None:
        self._server, self._folder = server, folder
        self._on_answer, self._heartbeat = on_answer, heartbeat
        self._found: list[str] = []
        self._client = httpx.Client(
            headers={"Authorization": f"Bearer {_own_key(folder / 'club-key')}"},
            timeout=_PATIENCE,
            trust_env=False,
            verify=False,  # it speaks only plain HTTP, and loading certificates is slow
        )
        self._report: Report | None = None
        self._finished: dict[str, int] = {}
        self._news, self._stopped = threading.Event(), threading.Event()
        self._run, self._failing = "", False
        self._tries_unknown = 0  # tries since a club last knew this box
        self.confirmed: set[str] = set()
        self.exchange: Exchange | None = None
        self._thread = threading.Thread(target=self._report_forever, daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._news.set()
        self._thread.join(1)

    def tell(self, report: Report, finished: dict[str, int]) -> None:
        """`finished` has each ticket's match in the journal, oldest first."""
        if (report, finished) != (self._report, self._finished):
            self._finished, self._report = finished, report
            self._news.set()

    def _report_forever(self) -> None:
        with self._client:
            while not self._stopped.is_set():
                self._news.wait(self._heartbeat)
                self._news.clear()
                if self._report is None or self._stopped.is_set():
                    continue
                try:
                    self.exchange, self._failing = self._report_to_any_club(), False
                except (
                    httpx.HTTPError,
                    httpx.InvalidURL,
                    ValidationError,
                    CompanionError,
                    OSError,
                ) as error:
                    if not self._failing and (self._found or self._server != "auto"):
                        _log.warning("the club cannot be reached (%s); play goes on", error)
                    self.exchange, self._failing = None, True
                    self._stopped.wait(self._heartbeat)
                self._on_answer()

    def _addresses(self) -> list[str]:
        if self._server != "auto":
            return [self._server if ":" in self._server else f"{self._server}:{PORT}"]
        # The last address is tried meanwhile, since multicast fails more often than Wi-Fi does.
        self._tries_unknown += 1
        if self._tries_unknown % _SEARCH_EVERY == 2:
            self._found = find_clubs() or self._found
        return self._found

    def _report_to_any_club(self) -> Exchange:
        """Of several clubs, the one that knows this box is kept."""
        failure: Exception = ConnectionError("no club answers")
        asked = []
        for address in self._addresses():
            try:
                asked.append(exchange := self._call(f"http://{address}/api/table"))
            except (httpx.HTTPError, ValidationError, CompanionError) as error:
                failure = error
                continue
            if exchange.answer.table:
                self._found, self._tries_unknown = [address], 0
                return exchange
        if not asked:
            raise failure
        codes = " or ".join(exchange.answer.code for exchange in asked)
        return Exchange(asked[0].report, Answer(run="", code=codes))

    def _post(self, url: str, message: Report | Delivery) -> httpx.Response:
        headers = {"Content-Type": "application/json"}
        return self._client.post(url, content=message.model_dump_json(), headers=headers)

    def _call(self, url: str) -> Exchange:
        assert self._report is not None
        report, finished = self._report, self._finished
        offered = tuple(t for t in [*finished][-MOST_UNCONFIRMED:] if t not in self.confirmed)
        report = report.model_copy(update={"finished": offered})
        answer = Answer.model_validate_json(
            self._post(f"{url}/report", report).raise_for_status().content
        )
        if not answer.table:
            return Exchange(report, answer)
        if answer.time:
            with suppress(OSError):  # a full disk must not cut the table off
                WallClock(self._folder).tell(answer.time)
        if answer.run != self._run:
            self._run, self.confirmed = answer.run, set()
        for ticket in offered:
            if ticket in answer.wanted:
                self._deliver(url, ticket, finished[ticket])
            self.confirmed.add(ticket)
        if offered:
            self._news.set()  # the table may have a new match now
        return Exchange(report, answer)

    def _deliver(self, url: str, ticket: str, number: int) -> None:
        with Journal(self._folder / JOURNAL) as journal:
            delivery = Delivery(ticket=ticket, match=journal.as_played(number))
        response = self._post(f"{url}/record", delivery)
        if response.status_code in (403, 409, 413, 422):  # asking again would hold up the others
            _log.warning("the club refuses match %d: %s", number, response.text)
        else:
            response.raise_for_status()
