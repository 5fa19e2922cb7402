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
from contextlib import suppress
from typing import Any, TypeVar

from companion.referee.table import Table
from companion.screens.screen import Screen
from companion.service import Service
from companion.web.views import live_state

LONGEST_DELAY = 600  # seconds
_HEARTBEAT = 15
_Result = TypeVar("_Result")


class Bridge:
    def __init__(self, wake: threading.Event) -> None:
        self._wake = wake
        self._jobs: deque[tuple[Callable[[Service, float], Any], Future[Any]]] = deque()
        self._states: tuple[tuple[float, bytes], ...] = ()
        self._published: tuple[Table, Screen | None] | None = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._changed = asyncio.Event()
        self.screen: Screen | None = None
        self.spectators = 0
        self.closing = False

    def attend(self, service: Service, now: float) -> None:
        """In the service's loop: do what the director has asked, and publish the table."""
        done = []
        while self._jobs:
            job, future = self._jobs.popleft()
            if future.set_running_or_notify_cancel():
                try:
                    done.append((future, job(service, now)))
                except ValueError as error:
                    future.set_exception(error)
                service.settle(now)
        if (service.table, service.screen) != self._published:
            self._published, self.screen = (service.table, service.screen), service.screen
            self._publish(json.dumps(live_state(service.match, service.table, service.screen)), now)
        for future, result in done:
            future.set_result(result)

    def _publish(self, state: str, now: float) -> None:
        oldest = bisect_right(self._states, now - LONGEST_DELAY, key=lambda item: item[0]) - 1
        self._states = (*self._states[max(oldest, 0) :], (now, state.encode()))
        self._rouse()

    def close(self) -> None:
        self.closing = True
        self._rouse()

    def _rouse(self) -> None:
        def rouse() -> None:
            self._changed.set()
            self._changed = asyncio.Event()

        if self._loop and self.spectators:
            with suppress(RuntimeError):  # the server has stopped
                self._loop.call_soon_threadsafe(rouse)

    async def call(self, job: Callable[[Service, float], _Result]) -> _Result:
        future: Future[_Result] = Future()
        self._jobs.append((job, future))
        self._wake.set()
        return await asyncio.wait_for(asyncio.wrap_future(future), 15)

    def state(self, delay: float) -> tuple[bytes, float]:
        """The state as it was that long ago, and the seconds until it next changes."""
        states, then = self._states, time.monotonic() - delay
        index = bisect_right(states, then, key=lambda item: item[0])
        upcoming = states[index][0] - then if index < len(states) else _HEARTBEAT
        return states[index - 1][1] if index else b"null", upcoming

    async def stream(self, delay: float) -> AsyncIterator[bytes]:
        """Server-sent events. Nothing queues up for a slow reader: it skips to the newest."""
        self._loop, sent = asyncio.get_running_loop(), None
        self.spectators += 1
        try:
            while not self.closing:
                changed = self._changed
                state, upcoming = self.state(delay)
                yield b":\n\n" if state is sent else b"data: " + state + b"\n\n"
                sent = state
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(upcoming, _HEARTBEAT)):
                        await changed.wait()
        finally:
            self.spectators -= 1
