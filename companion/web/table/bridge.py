"""Between the service's loop and the web server's thread. The loop never waits for a browser."""

from __future__ import annotations

import asyncio
import json
import threading
import time
from bisect import bisect_right
from collections import deque
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from dataclasses import replace
from typing import Any, TypeVar

from fastapi import HTTPException

from companion.box.service import Service
from companion.referee.table import Table
from companion.screens.screen import Screen
from companion.web.common.subscribers import HEARTBEAT, Subscribers
from companion.web.table.views import live_state

LONGEST_DELAY = 600  # seconds
_Result = TypeVar("_Result")


class Bridge:
    """`on_start` is called once the table runs. `link` is the page's address for a phone."""

    def __init__(self, wake: threading.Event) -> None:
        self._wake = wake
        self._jobs: deque[tuple[Callable[[Service, float], Any], Future[Any]]] = deque()
        self._states: tuple[tuple[float, bytes], ...] = ()
        self._published: tuple[Table, Screen | None] | None = None
        self._subscribers = Subscribers()
        self.screen: Screen | None = None
        self.on_start: Callable[[], None] = lambda: None
        self.link = ""

    def poll(self, service: Service, now: float) -> None:
        """In the service's loop: do what the director has asked, and publish the table."""
        done, self.link = [], service.link
        if not self.running:
            self.on_start()
        while self._jobs:
            job, future = self._jobs.popleft()
            if future.set_running_or_notify_cancel():
                try:
                    done.append((future, job(service, now)))
                except Exception as error:  # the route reports it, and the match goes on
                    future.set_exception(error)
                service.settle(now)
        if (service.table, service.screen) != self._published:
            self._published, self.screen = (service.table, service.screen), service.screen
            self._publish(json.dumps(live_state(service.match, service.table, service.screen)), now)
        for future, result in done:
            future.set_result(result)

    def show(self, screen: Screen) -> None:
        """Before there is a service: a question about the journal, say."""
        if screen != self.screen:
            self.screen = screen
            told = replace(screen, text=f"{screen.text}\n{screen.footer}".strip())
            self._publish(json.dumps(live_state(0, Table(), told)), time.monotonic())

    def _publish(self, state: str, now: float) -> None:
        oldest = bisect_right(self._states, now - LONGEST_DELAY, key=lambda item: item[0]) - 1
        self._states = (*self._states[max(oldest, 0) :], (now, state.encode()))
        self._subscribers.notify()

    @property
    def spectators(self) -> int:
        return self._subscribers.count

    def close(self) -> None:
        self._subscribers.close()

    @property
    def running(self) -> bool:
        return self._published is not None

    async def started(self) -> None:
        """Waits until the journal is open and the table runs, unless that waits for a person."""
        while not self.running:
            if self.screen:
                raise HTTPException(503, f"{self.screen.title}: see the Live tab")
            await asyncio.sleep(0.02)

    async def call(self, job: Callable[[Service, float], _Result]) -> _Result:
        await self.started()
        future: Future[_Result] = Future()
        self._jobs.append((job, future))
        self._wake.set()
        return await asyncio.wait_for(asyncio.wrap_future(future), 15)

    def state(self, delay: float) -> tuple[bytes, float]:
        """The state as it was that long ago, and the seconds until it next changes."""
        states, then = self._states, time.monotonic() - delay
        index = bisect_right(states, then, key=lambda item: item[0])
        upcoming = states[index][0] - then if index < len(states) else HEARTBEAT
        return states[index - 1][1] if index else b"null", upcoming

    def stream(self, delay: float) -> AsyncIterator[bytes]:
        """Server-sent events."""
        sent = None

        def news() -> tuple[bytes, float]:
            nonlocal sent
            state, upcoming = self.state(delay)
            message, sent = b":\n\n" if state is sent else b"data: " + state + b"\n\n", state
            return message, upcoming

        return self._subscribers.stream(news)
