"""What the page asks of the table. These run in the table's process, so each is quick."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field

from calibration.geometry import Array
from companion.box.board_camera import View
from companion.box.first_start import Signal
from companion.box.last_minute import LastMinute
from companion.box.match_terms import match_start
from companion.box.service import Service
from companion.errors import DeviceError, DirectiveError, DiskFullError, SettingsError
from companion.referee import inputs
from companion.referee.dialogue.new_match import IN_USE
from companion.referee.match.terms import MatchStarted
from companion.referee.reading import Colour
from companion.rules import Position
from companion.settings import Settings, changed
from companion.vision.observation import Observation
from companion.web.common.match_views import board
from companion.web.table import camera_views
from companion.web.table.messages import Hands
from companion.web.table.models import CameraView, CubePlace, FirstStartView, VirtualCheckers

_Points = Annotated[int, Field(ge=0)]


class AtTable(NamedTuple):
    service: Service
    last_minute: LastMinute
    now: float


class NewMatch(BaseModel, extra="forbid"):
    players: dict[str, Any] = {}
    match: dict[str, Any] = {}
    clock: dict[str, Any] = {}
    score: tuple[_Points, _Points] = (0, 0)
    after_crawford: bool = False

    def applied_to(self, usual: Settings) -> tuple[Settings, MatchStarted]:
        settings = changed(
            usual, {"players": self.players, "match": self.match, "clock": self.clock}
        )
        if any(self.score) and max(self.score) >= settings.terms.length:
            raise SettingsError("a starting score must be below the match's length")
        return settings, match_start(settings, self.score, self.after_crawford)


def tell(at: AtTable, event: inputs.Input) -> None:
    at.service.end_trial(at.now)
    if not at.service.tell(event, at.now):
        raise DiskFullError("the disk is full, so nothing was changed")


def rewind(at: AtTable, game: int, turn: int) -> None:
    if game != len(at.service.table.match.games):
        raise DirectiveError("only a turn of the present game can be played again")
    tell(at, inputs.Rewind(turn))


def start_match(at: AtTable, wanted: NewMatch) -> None:
    settings, draft = wanted.applied_to(at.service.terms.settings)
    at.service.start_match(settings, at.now, draft)


def start_own_match(at: AtTable, wanted: NewMatch, mending: int | None) -> int:
    """Returns its number. A phone may be `mending` the match that it has set up."""
    service, table = at.service, at.service.table
    draft = wanted.applied_to(service.terms.settings)[1]
    if not (table.free or (mending == service.match and table.mendable)):
        raise DirectiveError(IN_USE)
    if not service.tell(inputs.SetUpMatch(draft), at.now):
        raise DiskFullError("the disk is full, so the new match was not started")
    service.settle(at.now)
    return service.match


def set_delay(at: AtTable, seconds: int) -> None:
    at.service.set_delay(seconds)


def save_report(at: AtTable) -> Future[Path]:
    return at.last_minute.save(at.service)


def _view(at: AtTable) -> View:
    if (view := at.service.camera.view) is None:
        raise DeviceError("the camera has sent no picture")
    return view


def _live_view(at: AtTable) -> View:
    if not (view := _view(at)).streaming:
        raise DeviceError(camera_views.STOPPED)
    return view


def camera(at: AtTable) -> CameraView:
    return camera_views.camera_view(_view(at), at.service.table)


def camera_picture(at: AtTable) -> tuple[Array, Observation | None]:
    view = _live_view(at)
    # Its rows hold a second picture, which no overlay needs.
    return view.picture, view.observation and replace(view.observation, rows=None)


def place_board(at: AtTable, corners: Array) -> None:
    _live_view(at)
    at.service.place_board(corners, at.now)


def refocus(at: AtTable) -> None:
    at.service.camera.refocus()


def try_out(at: AtTable, signal: Signal | None) -> FirstStartView:
    trial = at.service.try_out(signal, at.now)
    return camera_views.first_start_view(at.service.camera.view, trial, at.service.settings)


def end_trial(at: AtTable) -> None:
    at.service.end_trial(at.now)


def press(hands: Hands, buttons: Sequence[str], held: bool) -> None:
    hands.buttons.press(buttons, held)


def lying(hands: Hands) -> VirtualCheckers:
    assert hands.board is not None
    dice = [(int(thrower), face) for thrower, face in hands.board.dice]
    return {"board": board(hands.board.position), "dice": dice, "cube": hands.board.cube}


def lay(hands: Hands, position: Position) -> VirtualCheckers:
    assert hands.board is not None
    hands.board.lay(position)
    return lying(hands)


def throw(hands: Hands, throwers: Sequence[Colour]) -> VirtualCheckers:
    assert hands.board is not None
    hands.board.throw(throwers)
    return lying(hands)


def put_cube(hands: Hands, place: CubePlace) -> VirtualCheckers:
    assert hands.board is not None
    hands.board.put_cube(place)
    return lying(hands)
