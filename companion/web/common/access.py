"""Who may change things: the director's PIN, and the browsers that have given it."""

from __future__ import annotations

import hashlib
import hmac
import logging
import secrets
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from math import ceil
from pathlib import Path
from typing import Literal, NamedTuple

from fastapi import HTTPException, Request
from pydantic import TypeAdapter
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from companion.storage.files import PRIVATE, write_whole
from companion.web.common.guessing import Guesser, Guesses

COOKIE, COOKIE_LASTS = "director", 365 * 86_400
_WITHOUT_A_FILE = 7 * 86_400  # such a cookie is of no use once its server has stopped
NEEDS_PIN = "this needs the director's PIN"
_MOST_BROWSERS, _MOST_BODY = 20, 20_000
_BROWSERS = TypeAdapter(dict[str, str])
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'self'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_log = logging.getLogger(__name__)


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class Access:
    """With a `file`, logins outlast a restart, but not a change of PIN.

    A browser keeps its cookie after logging out, and is known by it when it asks to come in again.
    """

    def __init__(
        self,
        pin: str,
        clock: Callable[[], float] = time.monotonic,
        cookie: str = COOKIE,
        file: Path | None = None,
    ) -> None:
        self._pin, self._clock, self.cookie, self._file = pin, clock, cookie, file
        self.lasts = COOKIE_LASTS if file else _WITHOUT_A_FILE
        self._guesses = Guesses()
        # By each cookie's hash, the oldest first: its proof of the PIN, or nothing once logged out.
        self._browsers: dict[str, str] = {}
        if file:
            with suppress(OSError, ValueError):
                self._browsers = _BROWSERS.validate_json(file.read_bytes())

    def _proof(self, token: str) -> str:
        return hmac.new(token.encode(), self._pin.encode(), "sha256").hexdigest()

    def log_in(self, pin: str, address: str, token: str = "") -> str:
        """`token` is the cookie that the browser has already, if any. Returns its new one."""
        now, browser = self._clock(), _hashed(token)
        known = browser in self._browsers
        guesser = Guesser(browser if known else address, known or address == "127.0.0.1")
        if (wait := self._guesses.wait(guesser, now)) > 0:
            when = f"{ceil(wait / 60)} minute(s)" if wait < 7200 else f"{ceil(wait / 3600)} hours"
            cure = f"wait {when}, or use a phone that has been unlocked here before"
            raise HTTPException(429, f"too many wrong PINs: {cure}")
        if not hmac.compare_digest(pin.strip().encode(errors="replace"), self._pin.encode()):
            self._guesses.miss(guesser, now)
            raise HTTPException(401, "wrong PIN")
        self._browsers.pop(browser, None)
        token = secrets.token_urlsafe(32)
        self._keep(token, self._proof(token))
        return token

    def _keep(self, token: str, proof: str) -> None:
        browsers = self._browsers | {_hashed(token): proof}
        self._browsers = dict(list(browsers.items())[-_MOST_BROWSERS:])
        try:
            if self._file:
                write_whole(self._file, _BROWSERS.dump_json(self._browsers).decode(), PRIVATE)
        except OSError as error:
            _log.warning("logins will not outlast a restart: %s", error)
            if self._file and not proof:  # or a restart would undo the logout
                with suppress(OSError):
                    self._file.unlink()

    def token(self, request: Request) -> str:
        return request.cookies.get(self.cookie, "")

    def log_out(self, request: Request) -> None:
        if self.is_director(request):
            self._keep(self.token(request), "")

    def is_director(self, request: Request) -> bool:
        token = self.token(request)
        return self._browsers.get(_hashed(token)) == self._proof(token)

    async def require_director(self, request: Request) -> None:
        if not self.is_director(request):
            raise HTTPException(401, NEEDS_PIN)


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
