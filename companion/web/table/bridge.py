"""The table's end of the link to its page, which has a process of its own.

So no request takes the interpreter from the referee, and the loop never waits for a browser.
"""

from __future__ import annotations

import json
import logging
import multiprocessing
import os
import signal
import socket
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any, Self

from companion.box.delay import stored_delay
from companion.box.last_minute import LastMinute
from companion.box.service import Service
from companion.errors import BUG, CompanionError
from companion.processes import Priority, lower
from companion.referee.match.state import BETWEEN_MATCHES
from companion.referee.table import Table
from companion.screens.screen import Screen
from companion.web.common.listening import Listening
from companion.web.table.errands import AtTable, lying
from companion.web.table.messages import Edition, Hands, Reply, Request, Site
from companion.web.table.views import live_state

_RESTART_AFTER = 2, 60  # seconds since the last start: at first, and if it keeps failing
_MOST_UNSENT = 500  # messages: a process that has left so many unread is stuck
_log = logging.getLogger(__name__)


def _serve(site: Site, listener: socket.socket, pipe: Connection) -> None:
    def leave() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    # First of all, or a table that is killed could not have its port again for seconds.
    threading.Thread(target=leave, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the table
    lower(os.getpid(), Priority.LOW)
    from companion.web.table.app import serve_page

    serve_page(site, listener, pipe)


class _Page:
    """One run of the process. Requests are taken, and messages sent, by threads of their own."""

    def __init__(
        self, site: Site, listener: socket.socket, take: Callable[[_Page, Request], None]
    ) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(site, listener, theirs))
        self.process.start()
        theirs.close()
        self.unsent = SimpleQueue[Edition | Reply | None]()
        self._threads = [
            threading.Thread(target=self._receive, args=[take], daemon=True),
            threading.Thread(target=self._send, daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    def _receive(self, take: Callable[[_Page, Request], None]) -> None:
        with suppress(EOFError, OSError):
            while True:
                take(self, self._pipe.recv())

    def _send(self) -> None:
        with suppress(OSError):
            while (message := self.unsent.get()) is not None:
                self._pipe.send(message)

    def reply(self, number: int, outcome: Future[Any]) -> None:
        if (error := outcome.exception()) and not isinstance(error, CompanionError):
            _log.error(BUG, exc_info=error)
            error = RuntimeError(BUG)
        self.unsent.put(Reply(number, None if error else outcome.result(), error))

    @property
    def works(self) -> bool:
        return self._threads[0].is_alive() and self.unsent.qsize() < _MOST_UNSENT

    def close(self) -> None:
        self.unsent.put(None)
        self._threads[1].join(0.2)  # so that the last screen gets there
        self.process.kill()
        self.process.join()
        for thread in self._threads:
            thread.join()
        self._pipe.close()


def _outcome(request: Request, first: Hands | AtTable) -> Future[Any]:
    """An errand that takes a while returns a future of its own."""
    done = Future[Any]()
    try:
        result = request.errand(first, *request.arguments, **request.named)
        if isinstance(result, Future):
            return result
        done.set_result(result)
    except Exception as error:  # the route reports it, and the match goes on
        done.set_exception(error)
    return done


class Bridge:
    """The page's process ends with this one, and is started again if it dies."""

    def __init__(self, site: Site, address: str, hands: Hands, wake: threading.Event) -> None:
        self.listening = Listening(address)
        self._site, self._hands, self._wake = site, hands, wake
        self._requests: deque[tuple[_Page, Request]] = deque()
        self._published: object = None
        self._page = _Page(site, self.listening.socket, self._take)
        self._started_at, self._patience = time.monotonic(), _RESTART_AFTER[0]

    @property
    def pid(self) -> int | None:
        return self._page.process.pid

    def _take(self, page: _Page, request: Request) -> None:
        if request.by_hand:
            page.reply(request.number, _outcome(request, self._hands))
        else:
            self._requests.append((page, request))
        self._wake.set()

    def _keep_the_page_going(self) -> None:
        if self._page.works or (lasted := time.monotonic() - self._started_at) < self._patience:
            return
        _log.warning("the page's process has stopped, and is started again")
        soonest, latest = _RESTART_AFTER
        self._patience = soonest if lasted > 2 * latest else min(2 * self._patience, latest)
        self._started_at = time.monotonic()
        self._page.close()
        try:
            self._page, self._published = _Page(self._site, self.listening.socket, self._take), None
        except OSError as error:  # the match goes on without it
            _log.warning("the page's process cannot be started: %s", error)

    def poll(self, service: Service, last_minute: LastMinute, now: float) -> None:
        """In the service's loop: do what the page has asked, and publish the table."""
        self._keep_the_page_going()
        done = []
        for _ in range(len(self._requests)):
            page, request = self._requests.popleft()
            outcome = _outcome(request, AtTable(service, last_minute, now))
            done.append((page, request.number, outcome))
            service.settle(now)
        self._publish(service, now)
        for page, number, outcome in done:  # whoever has asked then sees what came of it
            outcome.add_done_callback(partial(page.reply, number))

    def _publish(self, service: Service, now: float) -> None:
        table, terms, links = service.table, service.terms, tuple(self.listening.links)
        things = lying(self._hands) if self._hands.board else None
        shown = table, table.board_to_restore, service.screen, things
        if (news := (shown, service.delay, links, terms.settings)) == self._published:
            return
        self._published = news
        state = live_state(service.match, table, service.screen, service.delay, things)
        edition = Edition(
            *(now, json.dumps(state).encode(), service.screen, service.delay, links),
            match=service.match,
            over=table.phase in BETWEEN_MATCHES,
            free=table.free,
            mendable=table.mendable,
            settings=terms.settings,
            recent_names=terms.recent_names,
        )
        self._page.unsent.put(edition)

    def show(self, screen: Screen) -> None:
        """Before there is a service: a question about the journal, say."""
        self._keep_the_page_going()
        if screen != self._published:
            self._published, delay = screen, stored_delay(self._site.folder)
            told = replace(screen, text=f"{screen.text}\n{screen.footer}".strip())
            state = json.dumps(live_state(0, Table(), told, delay) | {"actions": []}).encode()
            links = tuple(self.listening.links)
            self._page.unsent.put(Edition(time.monotonic(), state, screen, delay, links))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._page.close()
        self.listening.socket.close()
