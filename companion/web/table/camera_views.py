"""What the camera sees, as the Set-up tab and the first start want it."""

from __future__ import annotations

from functools import lru_cache

from companion.box.board_camera import View
from companion.box.first_start import FirstStart
from companion.referee.following.evidence import likeliest_alone
from companion.referee.match.state import Phase
from companion.referee.table import Table
from companion.settings import Settings
from companion.vision.calibrate import light_problem, view_problem
from companion.vision.check_up import dice_problem, die_pixels
from companion.vision.observation import Observation
from companion.web.common.match_views import board
from companion.web.table.models import CameraStatus, CameraView, Finding, FirstStartView

STOPPED = "the camera has stopped: check its cable"
_HANDS = "take hands and cups off the board"
_LOOKING: Finding = {"good": None, "text": "looking for the board"}


def _status(view: View, table: Table) -> tuple[CameraStatus, str | None]:
    """With the advice. During a game, something over the board is only a player moving."""
    found = view.observation
    if not view.streaming:
        return "dead", STOPPED
    if view.advice:
        return "refused", view.advice
    if found and not found.clear and table.phase in (Phase.SET_UP, Phase.OPENING):
        return "refused", _HANDS
    return "ready" if found else "searching", None


def camera_view(view: View, table: Table) -> CameraView:
    status, advice = _status(view, table)
    found, seating = view.observation if view.streaming else None, table.seating
    readable = found and not found.cover.hand and found.reading
    position = likeliest_alone(readable.places, seating)[0] if readable and seating else None
    return {
        "size": view.picture.shape[1::-1],
        "corners": found.lattice.picture_corners.round().tolist() if found else None,
        "checkers": found.counts().sum(axis=0).tolist() if found else None,
        "advice": advice,
        "status": status,
        "board": board(position),
    }


def _finding(problem: str | None, praise: str) -> Finding:
    return {"good": problem is None, "text": problem or praise}


def _board(view: View | None) -> Finding:
    if view is None or not view.streaming:
        return {"good": False, "text": "no picture comes from the camera: check its cable"}
    seen, (height, width) = view.observation, view.picture.shape[:2]
    framing = seen and view_problem(seen, (width, height))
    if problem := framing or view.advice or (seen and not seen.clear and _HANDS):
        return {"good": False, "text": problem}
    return (
        _finding(None, "the whole board is in view, with 15 checkers a side")
        if view.learned
        else _LOOKING
    )


@lru_cache(maxsize=1)  # the page asks every second, and a still board is not read again
def _dice_and_light(seen: Observation) -> tuple[Finding, Finding]:
    assert seen.rows is not None
    large = f"a die will be about {die_pixels(seen)} pixels wide, and the picture is sharp"
    dice = _finding(dice_problem(seen.rows.picture, seen), large)
    return dice, _finding(light_problem(seen), "the board is bright enough, with no glare")


def first_start_view(view: View | None, trial: FirstStart, settings: Settings) -> FirstStartView:
    found, seen = _board(view), view.observation if view and view.streaming else None
    unseen: Finding = {"good": None, "text": found["text"]}
    dice, light = _dice_and_light(seen) if seen and not seen.cover.hand else (unseen, unseen)
    return {
        "board": found,
        "dice": dice,
        "light": light,
        "pins": settings.pins.model_dump() if settings.buttons.source == "gpio" else None,
        "pressed": trial.pressed,
        "throws": [{"number": t.number, "faces": t.faces, "flat": t.flat} for t in trial.throws],
    }
