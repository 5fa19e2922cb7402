"""Facts and matches as JSON, for the journal and for recordings."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, TypeAlias, get_args

from pydantic import BeforeValidator, TypeAdapter, ValidationError

from companion.errors import HistoryError
from companion.matchfiles.review.revisions import Analysed, Revision
from companion.referee.match.facts import Booked, Fact, MatchRequested
from companion.referee.match.terms import MatchStarted
from companion.rules.match import Match
from companion.storage.old_events import OLD_KINDS, Corrected, with_todays_terms


@dataclass(frozen=True)
class Imported:
    """A whole match from a file. No fact follows it."""

    match: Match


@dataclass(frozen=True)
class Dated:
    """When play really began, in seconds since 1970: the clock was wrong, or the match waited."""

    began: float


Event: TypeAlias = Fact | Imported | Dated | Revision | Analysed | Corrected
_KINDS: dict[str, type] = {kind.__name__: kind for kind in get_args(Event)}


@cache
def _adapter(kind: str) -> TypeAdapter[Any]:
    shape: Any = _KINDS[kind]
    if shape in (MatchStarted, MatchRequested, Booked):
        shape = Annotated[shape, BeforeValidator(with_todays_terms)]
    return TypeAdapter(shape)


def encode(event: Event) -> tuple[str, str]:
    kind = type(event).__name__
    return kind, _adapter(kind).dump_json(event).decode()


def decode(kind: str, data: str) -> Event:
    """Raises HistoryError for anything that `encode` did not write, in this release or another."""
    if kind in OLD_KINDS:
        return OLD_KINDS[kind]
    if kind not in _KINDS:
        raise HistoryError(f"unknown event {kind!r:.40}")
    try:
        event: Event = _adapter(kind).validate_json(data)
    except ValidationError as error:
        raise HistoryError(f"a {kind} event cannot be read") from error
    return event
