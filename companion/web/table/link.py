"""The page's end of the link to its table: what the table has shown, and errands for it."""

from __future__ import annotations

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from itertools import count
from multiprocessing.connection import Connection
from typing import Any, Concatenate, ParamSpec, TypeVar

from fastapi import HTTPException

from companion.box.delay import Past
from companion.web.common.subscribers import Subscribers
from companion.web.table.errands import AtTable
from companion.web.table.messages import Edition, Hands, Reply, Request

HEARTBEAT = 5  # seconds after which the state is sent again, so that a page can tell a dead line
_PATIENCE = 15, 120  # seconds: for the table to start, and for an errand
_Result = TypeVar("_Result")
_Given = ParamSpec("_Given")


class TableLink:
    def __init__(self, pipe: Connection, first_delay: int) -> None:
        self._pipe, self._numbers, self._first_delay = pipe, count(), first_delay
        self._waiting: dict[int, Future[Any]] = {}
        self.editions, self.subscribers = Past[Edition](), Subscribers()
        self._running = Future[None]()

    def listen(self) -> None:
        """Until the table has gone."""
        with suppress(EOFError, OSError):
            while True:
                self._take(self._pipe.recv())

    def _take(self, message: Edition | Reply) -> None:
        if isinstance(message, Edition):
            self.editions.add(message.time, message)
            self.subscribers.notify()
            if message.settings and not self._running.done():
                self._running.set_result(None)
        elif waiting := self._waiting.pop(message.number, None):
            with suppress(InvalidStateError):  # whoever asked has gone
                if message.error:
                    waiting.set_exception(message.error)
                else:
                    waiting.set_result(message.result)

    def when_running(self, act: Callable[[], object]) -> None:
        self._running.add_done_callback(lambda _: act())

    @property
    def latest(self) -> Edition | None:
        return self.editions.at(math.inf)

    def shown(self, delay: float) -> Edition | None:
        """As it was that long ago."""
        return self.editions.at(time.monotonic() - delay) if delay else self.latest

    @property
    def delay(self) -> int:
        """The director's, for everyone else."""
        return latest.delay if (latest := self.latest) else self._first_delay

    async def started(self) -> None:
        """Waits until the journal is open and the table runs, unless that waits for a person."""
        async with asyncio.timeout(_PATIENCE[0]):
            while not self._running.done():
                if (latest := self.latest) and latest.screen and not latest.settings:
                    raise HTTPException(503, f"{latest.screen.title}: see the Live tab")
                await asyncio.sleep(0.02)

    async def _ask(
        self, errand: Callable[..., Any], by_hand: bool, *given: Any, **named: Any
    ) -> Any:
        self._waiting[number := next(self._numbers)] = answer = Future[Any]()
        self._pipe.send(Request(number, by_hand, errand, given, named))
        return await asyncio.wait_for(asyncio.wrap_future(answer), _PATIENCE[1])

    async def call(
        self,
        errand: Callable[Concatenate[AtTable, _Given], _Result | Future[_Result]],
        *arguments: _Given.args,
        **named: _Given.kwargs,
    ) -> _Result:
        await self.started()
        result: _Result = await self._ask(errand, False, *arguments, **named)
        return result

    async def by_hand(
        self,
        errand: Callable[Concatenate[Hands, _Given], _Result],
        *arguments: _Given.args,
        **named: _Given.kwargs,
    ) -> _Result:
        result: _Result = await self._ask(errand, True, *arguments, **named)
        return result

    def stream(self, delay: Callable[[], float]) -> AsyncIterator[bytes]:
        """Server-sent events. Nothing is sent at a change that the delay still holds back."""
        sent: bytes | None = None
        sent_at = -math.inf

        def news() -> tuple[bytes, float]:
            nonlocal sent, sent_at
            now, late = time.monotonic(), delay()
            state = shown.state if (shown := self.shown(late)) else b"null"
            message = b""
            if state != sent or now - sent_at >= HEARTBEAT:
                message, sent, sent_at = b"data: " + state + b"\n\n", state, now
            upcoming = self.editions.next_change(now - late) + late if late else math.inf
            return message, min(upcoming, sent_at + HEARTBEAT) - now

        return self.subscribers.stream(news)
