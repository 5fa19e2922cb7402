"""What passes between the table's process and its page's. Neither needs the other's libraries."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from companion.referee.reading import Colour
from companion.rules import Position
from companion.screens.screen import Screen
from companion.settings import Settings
from companion.web.table.models import CubePlace
from hardware.buttons import RemoteButtons


class MovableBoard(Protocol):
    """A board in place of the camera's. `dice` are the thrower and the face of each that lies."""

    position: Position
    cube: CubePlace

    @property
    def dice(self) -> list[tuple[Colour, int]]: ...

    def lay(self, position: Position) -> None: ...

    def throw(self, throwers: Sequence[Colour]) -> None: ...

    def put_cube(self, place: CubePlace) -> None: ...


class Hands(NamedTuple):
    """What the page works in place of the players, even before the journal is open."""

    buttons: RemoteButtons
    board: MovableBoard | None = None


class Site(NamedTuple):
    """What the page's process starts with. It keeps `logins` in that file, if any."""

    folder: Path
    pin: str
    logins: Path | None
    virtual: bool = False


@dataclass(frozen=True)
class Edition:
    """The table at one moment. It has no `settings` until its journal is open.

    A match is `mendable` while whoever has set it up may still change it.
    """

    time: float
    state: bytes
    screen: Screen | None
    delay: int
    links: tuple[str, ...]
    match: int = 0
    over: bool = False
    free: bool = False
    mendable: bool = False
    settings: Settings | None = None
    recent_names: tuple[str, ...] = ()


class Request(NamedTuple):
    """An errand takes the `Hands` at once; or else `AtTable`, when the loop comes round."""

    number: int
    by_hand: bool
    errand: Callable[..., Any]
    arguments: tuple[Any, ...]
    named: dict[str, Any]


class Reply(NamedTuple):
    number: int
    result: Any
    error: BaseException | None
