"""Passes each request about recorded matches to the process that answers them, and starts that."""

from __future__ import annotations

import asyncio
import secrets
import subprocess
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

from fastapi import HTTPException, Request
from starlette.types import Receive, Scope, Send

from companion.processes import start_child
from companion.web.common.access import Access

DIRECTOR_HEADER, SECRET_VARIABLE = "x-director", "COMPANION_RECORDS_SECRET"
_PROGRAM = "companion.web.table.records_app"
_PASSED_ON = b"content-type", b"accept-encoding", b"range"
_OUR_OWN = b"date", b"server", b"connection"
_CHUNK = 1 << 18


def _first_number(child: subprocess.Popen[bytes]) -> int:
    """It prints its port once it listens."""
    assert child.stdout is not None
    with child.stdout:
        return int(child.stdout.readline())


class RecordsLink:
    """An ASGI application. The process ends with this one, and is started again if it dies."""

    def __init__(
        self, folder: Path, access: Access, started: Callable[[], Awaitable[None]]
    ) -> None:
        self._started = started
        self._folder, self._access, self._secret = folder, access, secrets.token_hex()
        self.child: subprocess.Popen[bytes] | None = None
        self._port: Future[int]
        self._waiter, self._starting = ThreadPoolExecutor(1), threading.Lock()

    def start(self) -> None:
        with self._starting:
            if self.child and self.child.poll() is None:
                return
            secret = {SECRET_VARIABLE: self._secret}
            self.child = start_child(_PROGRAM, self._folder, secrets=secret, stdout=subprocess.PIPE)
            self._port = self._waiter.submit(_first_number, self.child)

    async def _message(self, request: Request) -> bytes:
        """As HTTP/1.0, whose answer is simply all that comes until the connection closes."""
        body = await request.body() if request.method == "POST" else b""
        headers = [header for header in request.headers.raw if header[0] in _PASSED_ON]
        headers.append((b"content-length", b"%d" % len(body)))
        if self._access.is_director(request):
            headers.append((DIRECTOR_HEADER.encode(), self._secret.encode()))
        query = quote(request.scope["query_string"], safe="=&%+")
        first = f"{request.method} {quote(request.scope['path'])}?{query} HTTP/1.0".encode()
        return b"\r\n".join([first, *map(b": ".join, headers), b"", body])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"].startswith("/api/library"):  # before a file is read for nothing
            await self._access.require_director(Request(scope))
        await self._started()  # until then the journal may yet be replaced
        message = await self._message(Request(scope, receive))
        failure = HTTPException(503, "the records cannot be read just now: try again")
        try:
            self.start()
            reader, writer = await asyncio.open_connection(
                "127.0.0.1", await asyncio.shield(asyncio.wrap_future(self._port)), limit=_CHUNK
            )
        except (OSError, ValueError) as error:
            raise failure from error
        with closing(writer):
            try:
                writer.write(message)
                first, *lines = (await reader.readuntil(b"\r\n\r\n")).strip().split(b"\r\n")
            except (OSError, EOFError) as error:
                raise failure from error
            fields = (line.partition(b": ")[::2] for line in lines)
            headers = [(name, value) for name, value in fields if name.lower() not in _OUR_OWN]
            status = int(first.split()[1])
            await send({"type": "http.response.start", "status": status, "headers": headers})
            while chunk := await reader.read(_CHUNK):
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
            await send({"type": "http.response.body"})
