"""The requests that carry a file, and the most bytes that each may have."""

from typing import Annotated

from fastapi import Depends, Query, Request

from companion.library.videos import PIECE
from companion.matchfiles.check import MOST_BYTES
from companion.web.common.access import Body

_LARGEST = {"files": MOST_BYTES, "photographs": 60_000_000, "videos": 100_000, "pieces": PIECE}
BODIES = {
    f"/api/library/{path}": Body("application/octet-stream", most)
    for path, most in _LARGEST.items()
}


async def _content(request: Request) -> bytes:
    return b"".join([chunk async for chunk in request.stream()])


Content = Annotated[bytes, Depends(_content)]
FileName = Annotated[str, Query(min_length=1, max_length=255)]
