"""Text files as people really save them."""

from __future__ import annotations

import re
import unicodedata
from pathlib import Path

import chardet

from companion.errors import FileError

_PADDING = b"\0\x1a"  # some programs end a file with these
# Each further encoding would be one more for a short list of names to be mistaken for.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp932"),
)
_SPACES = dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u202f\u3000"), " ")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\x1a"))
_JOINERS = "\u200c\u200d"  # part of the spelling in Persian, and of some emoji


def read_text(path: Path, most_bytes: int) -> str:
    """In any of the usual encodings, with any line ends."""
    with path.open("rb") as file:
        return as_text(file.read(most_bytes + 1), most_bytes, path)


def check_size(data: bytes, most_bytes: int, called: object) -> None:
    if len(data) > most_bytes:
        raise FileError(f"{called} is over the limit of {most_bytes / 1e6:g} MB")


def as_text(data: bytes, most_bytes: int, called: object) -> str:
    check_size(data, most_bytes, called)
    content = data.rstrip(_PADDING)
    encoding = chardet.detect(content, max_bytes=most_bytes, include_encodings=_ENCODINGS)[
        "encoding"
    ]
    if encoding is None or "\0" in (text := data.decode(encoding, "replace").rstrip("\0")):
        raise FileError(f"{called} is not a text file")
    return unicodedata.normalize(
        "NFC", re.sub(r"\r*\n|\r", "\n", text).translate(_SPACES | _INVISIBLE)
    )


def one_line(text: str) -> str:
    """With control characters and runs of space turned into single spaces."""
    return " ".join("".join(c if c.isprintable() or c in _JOINERS else " " for c in text).split())
