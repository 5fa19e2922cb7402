"""Text files as people really save them."""

from __future__ import annotations

import codecs
import re
import unicodedata
from pathlib import Path

_SPACES = dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u202f\u3000"), " ")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\x1a"))
_JOINERS = "\u200c\u200d"  # part of the spelling in Persian, and of some emoji


class TextError(ValueError):
    """A file that is too large, or is not text."""


def read_text(path: Path, most_bytes: int) -> str:
    """UTF-8, UTF-16 or Windows-1252, with any line ends."""
    with path.open("rb") as file:
        return as_text(file.read(most_bytes + 1), most_bytes, path)


def write_secret(path: Path, secret: str) -> None:
    """For its owner's eyes alone, and whole or else not there."""
    unfinished = path.with_suffix(".part")
    unfinished.touch(mode=0o600)
    unfinished.write_text(secret + "\n")
    unfinished.replace(path)


def as_text(data: bytes, most_bytes: int, called: object) -> str:
    if len(data) > most_bytes:
        raise TextError(f"{called} is over the limit of {most_bytes / 1e6:g} MB")
    text = _decode(data)
    if "\0" in text.rstrip("\0"):
        raise TextError(f"{called} is not a text file")
    return unicodedata.normalize(
        "NFC", re.sub(r"\r*\n|\r", "\n", text.rstrip("\0")).translate(_SPACES | _INVISIBLE)
    )


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    for encoding, high_bytes in ("utf-16-le", data[1:200:2]), ("utf-16-be", data[:200:2]):
        if high_bytes.count(0) > 0.8 * len(high_bytes):
            return data.decode(encoding, errors="replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def one_line(text: str) -> str:
    """With control characters and runs of space turned into single spaces."""
    return " ".join("".join(c if c.isprintable() or c in _JOINERS else " " for c in text).split())
