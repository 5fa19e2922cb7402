"""A web server in a thread of its own."""

import asyncio
import logging
import threading
from typing import Protocol, Self

import uvicorn
from fastapi import FastAPI

from companion.web.common.listening import Listening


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


class Server(Listening):
    def __init__(self, app: FastAPI, streams: Streams | None, address: str) -> None:
        super().__init__(address)
        self._streams, self._server = streams, uvicorn.Server(configured(app))
        self._thread = threading.Thread(target=self._server.run, args=([self.socket],), daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._streams:
            self._streams.close()
        self._server.should_exit = True
        self._thread.join(3)
        self.socket.close()
