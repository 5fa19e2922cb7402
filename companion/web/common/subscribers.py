"""The readers of a stream, and waking them from another thread."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

HEARTBEAT = 15  # seconds


class Subscribers:
    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._changed = asyncio.Event()
        self.count, self._closing = 0, False

    def notify(self) -> None:
        def notify() -> None:
            self._changed.set()
            self._changed = asyncio.Event()

        if self._loop and self.count:
            with suppress(RuntimeError):  # the server has stopped
                self._loop.call_soon_threadsafe(notify)

    def close(self) -> None:
        self._closing = True
        self.notify()

    async def stream(self, news: Callable[[], tuple[bytes, float]]) -> AsyncIterator[bytes]:
        """`news` gives a reader's next message if any, and the longest wait before the one after.

        Nothing queues up for a slow reader: it skips to the newest.
        """
        self._loop = asyncio.get_running_loop()
        self.count += 1
        try:
            while not self._closing:
                changed = self._changed
                message, patience = news()
                if message:
                    yield message
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(patience, HEARTBEAT)):
                        await changed.wait()
        finally:
            self.count -= 1
