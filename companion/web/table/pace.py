"""Keeps spectators to a share of the interpreter, which the referee's loop needs too."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable

from fastapi import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from companion.web.common.access import Access

_SHARE = 0.1  # of one core: some hundreds of requests a second on a PC
_BURST = 0.2  # seconds of work that need not wait, as for several phones opening the page
_MOST_DEBT = 0.05  # so that the streams' own work cannot shut everyone else out
_LARGE = 1 << 16


class Pace:
    """Requests wait their turn while the server's thread is over its share. The director's do not.

    `prepare` is called as each request comes, until it returns True.
    """

    def __init__(self, app: ASGIApp, access: Access, prepare: Callable[[], bool] | None) -> None:
        self._app, self._access, self._prepare = app, access, prepare
        self._lock, self._credit = asyncio.Lock(), _BURST
        self._at, self._used = time.monotonic(), time.thread_time()

    async def _turn(self) -> None:
        async with self._lock:
            now, used = time.monotonic(), time.thread_time()
            earned = (now - self._at) * _SHARE - (used - self._used)
            self._credit = max(min(self._credit + earned, _BURST), -_MOST_DEBT)
            self._at, self._used = now, used
            await asyncio.sleep(max(-self._credit, 0) / _SHARE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def paced(message: Message) -> None:
            if len(message.get("body", b"")) > _LARGE:
                await self._turn()
            await send(message)

        if self._prepare and self._prepare():
            self._prepare = None
        if self._access.is_director(Request(scope)):
            await self._app(scope, receive, send)
        else:
            await self._turn()
            await self._app(scope, receive, paced)
