"""The director's PIN."""

import secrets
from pathlib import Path

from companion.errors import FileError
from companion.storage.files import PRIVATE, write_whole
from companion.text import read_text


def new_pin() -> str:
    return f"{secrets.randbelow(10**6):06}"


def stored_pin(path: Path) -> tuple[str, bool]:
    """The PIN, and whether it has just been made. There is no default."""
    made = not path.exists()
    if made:
        write_whole(path, new_pin() + "\n", PRIVATE)
    if len(pin := read_text(path, 1000).strip()) < 6:
        raise FileError(f"{path} must hold a PIN of six characters or more; delete it to get one")
    return pin, made
