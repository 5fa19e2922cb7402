"""What each visitor may see yet. The director's delay holds for everyone else, on every route."""

from __future__ import annotations

import time

from fastapi import Request

from companion.web.common.access import Access
from companion.web.table.link import TableLink
from companion.web.table.messages import Edition


class Audience:
    def __init__(self, table: TableLink, access: Access) -> None:
        self._table, self._access = table, access

    def delay(self, request: Request, asked: float = 0) -> float:
        return asked if self._access.is_director(request) else max(asked, self._table.delay)

    def edition(self, request: Request, asked: float = 0) -> Edition | None:
        return self._table.shown(self.delay(request, asked))

    def held_back(self, request: Request) -> set[int]:
        """The matches that have yet to end, or to begin, for this visitor."""
        if not (delay := self.delay(request)):
            return set()
        shown, recent = (
            self._table.shown(delay),
            self._table.editions.since(time.monotonic() - delay),
        )
        ended = {shown.match} if shown and shown.over else set()
        return {edition.match for edition in recent} - ended
