"""Match files that are compressed: eXtreme Gammon's and BGBlitz's."""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from companion.errors import MalformedError

_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS


def unpacked(data: bytes, most_bytes: int) -> bytes:
    stream = zlib.decompressobj(_ZLIB_OR_GZIP)
    content = stream.decompress(data, most_bytes + 1)
    if len(content) > most_bytes:
        raise MalformedError(f"it unpacks to more than the limit of {most_bytes / 1e6:g} MB")
    if not stream.eof:
        raise MalformedError("it is cut short: copy it again")
    return content


@contextmanager
def reading(program: str) -> Iterator[None]:
    """The library that decodes these files checks nothing, so damage shows as any of these."""
    try:
        yield
    except MalformedError:
        raise
    except (
        *(struct.error, zlib.error, EOFError, RecursionError, ArithmeticError),
        *(ValueError, LookupError, TypeError, AttributeError),
    ) as error:
        raise MalformedError(f"this {program} file is damaged") from error
