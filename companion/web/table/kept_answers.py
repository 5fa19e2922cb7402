"""A listing, replay or download is made once for all who ask, and kept until its match changes."""

from __future__ import annotations

import asyncio
import gzip
import re
from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakValueDictionary

from fastapi import Response
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from companion.errors import StorageError

_PUBLIC = re.compile(r"/api/matches(?:/0*(\d{1,15})(?:/download\.\w+)?)?", re.ASCII)
_MOST_BYTES = 20_000_000  # compressed: many times all the answers about a 500-game session


class _Answer(NamedTuple):
    version: int
    status: int
    headers: dict[str, str]
    zipped: bytes


class KeptAnswers:
    """`version` gives a number that grows with each change to a match, or with None to any."""

    def __init__(self, app: ASGIApp, version: Callable[[int | None], int]) -> None:
        self._app, self._version = app, version
        self._kept: dict[str, _Answer] = {}
        self._locks = WeakValueDictionary[int | None, asyncio.Lock]()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        found = _PUBLIC.fullmatch(scope["path"]) if scope["method"] == "GET" else None
        try:
            match = int(found[1]) if found and found[1] else None
            answer = found and await self._answer(match, scope, receive)
        except StorageError:
            answer = None  # the route meets the same error, and words it
        if not answer:
            await self._app(scope, receive, send)
            return
        body, headers = answer.zipped, {**answer.headers, "content-encoding": "gzip"}
        if "gzip" not in Headers(scope=scope).get("accept-encoding", ""):
            body, headers = await run_in_threadpool(gzip.decompress, body), answer.headers
        await Response(body, answer.status, headers)(scope, receive, send)

    async def _answer(self, match: int | None, scope: Scope, receive: Receive) -> _Answer:
        """It is at least as new as the request."""
        path, wanted = scope["path"], self._version(match)
        if (answer := self._kept.get(path)) and answer.version >= wanted:
            return answer
        async with self._locks.setdefault(match, asyncio.Lock()):
            if (answer := self._kept.get(path)) and answer.version >= wanted:
                return answer
            answer = await self._make(self._version(match), scope, receive)
            self._kept.pop(path, None)
            if answer.status == 200:
                self._kept[path] = answer
            while sum(len(kept.zipped) + 10_000 for kept in self._kept.values()) > _MOST_BYTES:
                del self._kept[next(iter(self._kept))]
            return answer

    async def _make(self, version: int, scope: Scope, receive: Receive) -> _Answer:
        messages: list[Message] = []

        async def collect(message: Message) -> None:
            messages.append(message)

        await self._app(scope, receive, collect)
        start, *parts = messages
        headers = dict(Headers(raw=start["headers"]))
        headers.pop("content-length", None)
        body = b"".join(part["body"] for part in parts)
        zipped = await run_in_threadpool(gzip.compress, body, 3)
        return _Answer(version, start["status"], headers, zipped)
