"""A web server in a thread of its own."""

import asyncio
import logging
import socket
import threading
import time
from collections.abc import Callable, Mapping
from typing import Protocol, Self, TypeAlias

import uvicorn
from fastapi import FastAPI

from companion.errors import DeviceError
from hardware.system import network_address

# Tells the user where a page is: as a JSON object, and in words.
Announce: TypeAlias = Callable[[Mapping[str, object], str], None]


class Streams(Protocol):
    def close(self) -> None:
        """End every stream, which would otherwise keep the server from stopping."""


def _is_news(record: logging.LogRecord) -> bool:
    """A request that is cut short by the server's stopping is no bug."""
    cancelled = record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError)
    return not (cancelled or str(record.msg).startswith("Cancel "))


def configured(app: FastAPI) -> uvicorn.Config:
    logging.getLogger("uvicorn.error").addFilter(_is_news)
    return uvicorn.Config(
        app,
        log_config=None,
        log_level="error",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=1,
    )


class Server:
    """Listens at `HOST:PORT`; port 0 takes any that is free."""

    def __init__(self, app: FastAPI, streams: Streams | None, address: str) -> None:
        host, _, port = address.partition(":")
        try:
            self._socket = socket.create_server((host, int(port)))
        except OSError as error:
            raise DeviceError(f"the page cannot listen at {address}: {error.strerror}") from error
        # Connections inherit this. Without it each answer waits 40 ms for an acknowledgement.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._host, self.port = self._socket.getsockname()
        self._streams, self._link, self._link_at = streams, "", -1e9
        self._server = uvicorn.Server(configured(app))
        self._thread = threading.Thread(
            target=self._server.run, args=([self._socket],), daemon=True
        )
        self._thread.start()

    @property
    def url(self) -> str:
        own = "127.0.0.1" if self._host == "0.0.0.0" else self._host
        return self.link or f"http://{own}:{self.port}"

    @property
    def link(self) -> str:
        """The address for a phone; empty while there is none. A network may come up later."""
        if time.monotonic() - self._link_at > 5:
            host = network_address() if self._host == "0.0.0.0" else self._host
            self._link = f"http://{host}:{self.port}" if host and host[:4] != "127." else ""
            self._link_at = time.monotonic()
        return self._link

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._streams:
            self._streams.close()
        self._server.should_exit = True
        self._thread.join(3)
        self._socket.close()
