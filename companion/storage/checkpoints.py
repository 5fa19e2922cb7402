"""A match as one event left it, so that a long match need not be folded from its start.

A checkpoint only saves time. One that is missing, damaged or from another release is passed over.
"""

from __future__ import annotations

import hashlib
from contextlib import suppress
from dataclasses import fields, replace
from functools import cache
from pathlib import Path
from types import GenericAlias
from typing import Any, NamedTuple, get_type_hints

from pydantic import TypeAdapter

from companion import referee, rules
from companion.referee.match.state import MatchState
from companion.storage import old_events
from companion.storage.files import PRIVATE, replacing

_FIELDS = [field.name for field in fields(MatchState) if field.name != "undo"]


class Checkpoint(NamedTuple):
    """`wall` is when the event was stored, which tells it from another with its number."""

    event: int
    wall: float
    state: MatchState


@cache
def _adapter() -> TypeAdapter[Any]:
    hints = get_type_hints(MatchState)
    row: Any = GenericAlias(tuple, (int, float, *(hints[name] for name in _FIELDS)))
    return TypeAdapter(row)


@cache
def code_digest() -> bytes:
    """Changes with the code that makes a state of the facts."""
    folders = (Path(package.__path__[0]) for package in (referee, rules))
    sources = sorted(path for folder in folders for path in folder.rglob("*.py"))
    sources += Path(__file__), Path(old_events.__file__)
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources))).digest()


def _digest(body: bytes) -> bytes:
    return hashlib.sha256(code_digest() + body).hexdigest().encode()


def save_checkpoint(path: Path, checkpoint: Checkpoint) -> None:
    """Of the finished games before the present one, only the scores and results are kept."""
    event, wall, state = checkpoint
    games = state.match.games
    earlier = (replace(game, entries=()) if game.result else game for game in games[:-1])
    state = replace(state, match=replace(state.match, games=(*earlier, *games[-1:])))
    body = _adapter().dump_json((event, wall, *(getattr(state, name) for name in _FIELDS)))
    with suppress(OSError), replacing(path, PRIVATE) as unfinished:
        unfinished.write_bytes(_digest(body) + b"\n" + body)


def load_checkpoint(path: Path) -> Checkpoint | None:
    try:
        digest, _, body = path.read_bytes().partition(b"\n")
    except OSError:
        return None
    if digest != _digest(body):
        return None
    event, wall, *values = _adapter().validate_json(body)
    return Checkpoint(event, wall, MatchState(**dict(zip(_FIELDS, values, strict=True))))
