"""What each visitor may see yet. The director's delay holds for everyone else, on every route."""

from __future__ import annotations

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

    def last_ended(self, request: Request) -> int:
        """The last match that has ended for this visitor. Soon after a start, none is known to."""
        shown = self.edition(request)
        return max(shown.match - (not shown.over), 0) if shown else 0
