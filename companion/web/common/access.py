"""Who may change things: the director's PIN, its sessions, and limits on guessing it."""

from __future__ import annotations

import hmac
import secrets
import time
from collections import deque
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from fastapi import HTTPException, Request
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from companion.errors import FileError
from companion.storage.files import PRIVATE, write_whole
from companion.text import read_text

COOKIE = "director"
# (guesses, seconds): from one address, and from all, since addresses are cheap on Wi-Fi.
_EACH, _ALL = (5, 300), (40, 3600)
_MOST_SESSIONS, _MOST_BODY = 20, 20_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'self'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def new_pin() -> str:
    return f"{secrets.randbelow(10**6):06}"


def stored_pin(path: Path) -> tuple[str, bool]:
    """The PIN, and whether it has just been made. There is no default."""
    made = not path.exists()
    if made:
        write_whole(path, new_pin() + "\n", PRIVATE)
    if len(pin := read_text(path, 1000).strip()) < 6:
        raise FileError(f"{path} must hold a PIN of six characters or more; delete it to get one")
    return pin, made


class Access:
    def __init__(
        self, pin: str, clock: Callable[[], float] = time.monotonic, cookie: str = COOKIE
    ) -> None:
        self._pin, self._clock, self.cookie = pin, clock, cookie
        self._misses: deque[tuple[float, str]] = deque(maxlen=_ALL[0])
        self._sessions: deque[str] = deque(maxlen=_MOST_SESSIONS)

    def log_in(self, pin: str, address: str) -> str:
        now = self._clock()
        own = sum(who == address and now - at < _EACH[1] for at, who in self._misses)
        if own >= _EACH[0] or sum(now - at < _ALL[1] for at, _ in self._misses) >= _ALL[0]:
            raise HTTPException(429, "too many wrong PINs: wait a while")
        if not hmac.compare_digest(pin.strip().encode(errors="replace"), self._pin.encode()):
            self._misses.append((now, address))
            raise HTTPException(401, "wrong PIN")
        self._sessions.append(token := secrets.token_urlsafe(32))
        return token

    def log_out(self, request: Request) -> None:
        if self.is_director(request):
            self._sessions.remove(request.cookies[self.cookie])

    def is_director(self, request: Request) -> bool:
        return request.cookies.get(self.cookie) in self._sessions

    async def require_director(self, request: Request) -> None:
        if not self.is_director(request):
            raise HTTPException(401, "this needs the director's PIN")


class Body(NamedTuple):
    """What a route takes. Another site's page cannot send either kind without asking first."""

    kind: Literal["application/json", "application/octet-stream"] = "application/json"
    most: int = _MOST_BODY


def _refusal(headers: Headers, body: Body) -> tuple[int, str] | None:
    origin = headers.get("origin")
    if origin is not None and origin.partition("://")[2] != headers.get("host"):
        return 403, "requests from other sites are refused"
    if headers.get("content-type", "").partition(";")[0].strip() != body.kind:
        return 415, f"send {body.kind}"
    length = headers.get("content-length", "")
    if not length.isdecimal() or len(length) > 9 or int(length) > body.most:
        return 413, f"a request needs a length, of at most {body.most} bytes"
    return None


class Guard:
    """Refuses cross-site and oversized changes, and adds the headers that keep pages our own."""

    def __init__(self, app: ASGIApp, bodies: Mapping[str, Body] | None = None) -> None:
        self._app, self._bodies = app, bodies or {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        changing = scope["type"] == "http" and scope["method"] not in ("GET", "HEAD")
        if changing and (
            refusal := _refusal(Headers(scope=scope), self._bodies.get(scope["path"], Body()))
        ):
            app = JSONResponse({"detail": refusal[1]}, refusal[0])
        await app(scope, receive, with_headers)
