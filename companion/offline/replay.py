"""Running the real service on a recording."""

from __future__ import annotations

import hashlib
import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import count
from pathlib import Path

import cv2
import numpy as np

from calibration.geometry import Array, checked_corners
from calibration.profile import Profile
from companion.box.listeners import Listener
from companion.box.recording import Cue, Recording
from companion.box.rollers import ListedRoller
from companion.errors import BoardError, DirectiveError, FileError, UseError
from companion.matchfiles.check import check_file
from companion.matchfiles.formats.mat_writer import write_mat
from companion.offline.scripted_box import FRAME, ScriptedBox
from companion.referee.following.evidence import likeliest_alone
from companion.referee.inputs import Key, Press, StartFrom
from companion.referee.match.fold import apply
from companion.referee.match.state import MatchState, Phase
from companion.referee.reading import Colour, Seating
from companion.referee.table import Table
from companion.rules.position import Position
from companion.settings import changed, make_settings
from companion.storage.archive import scratch_archive
from companion.storage.destinations import check_destination
from companion.storage.files import write_whole
from companion.vision.pictures import load_picture
from companion.vision.reader import BoardReader

FROM_PICTURE, _MATCH_FILE = "picture", "replay.mat"
_PAUSE = 1.0  # after a cue that has no time of its own
_BUSY = 12.0  # seconds after a cue in which every frame is played; later ones are thinned out
_CERTAIN = 2.2  # the log odds of a position against the next best: nine to one
_log = logging.getLogger(__name__)


def replay(
    recording: Recording,
    profile: Profile | None,
    listeners: Sequence[Listener] = (),
    out: Path | None = None,
) -> Table:
    """The folder `out` gets the match file, and each picture that the display showed."""
    settings = make_settings(recording.header.settings)
    roller = ListedRoller(recording.faces())
    state, match, numbers, last_shown = MatchState(), 0, count(1), None
    loaded = lru_cache(1)(partial(_picture, recording.folder))  # an excerpt names one many times

    def run_until(time: float | None) -> None:
        nonlocal last_shown
        began = box.now
        while time is not None and box.now < time:
            step = FRAME if box.now - began < _BUSY else max(1, (time - box.now) / 2)
            box.advance(min(step, time - box.now))
            if out and box.shown and box.shown != last_shown:
                (last_shown := box.shown).save(out / f"display-{next(numbers):04}.png")

    if out:
        _check_out(out, recording)
        out.mkdir(parents=True, exist_ok=True)
    with scratch_archive() as archive:
        for at, fact in recording.history():
            state = apply(state, fact, at)
            match, _ = archive.append(match, at, [fact], state, None)
        excerpt_from = recording.header.excerpt_from
        box = ScriptedBox(archive, settings, roller, profile, listeners, excerpt_from or state.time)
        if excerpt_from is not None and box.table.question:  # a restart pauses a clock
            box.service.tell(Press(Key.PAUSE), box.now)
        box.service.terms.recent_names = recording.header.recent_names
        if recording.header.position:
            box.service.tell(_start_from(recording, profile), box.now)
        for cue in _in_order(recording.cues):
            run_until(cue.at)
            _perform(box, loaded, cue)
            if excerpt_from is not None and cue.picture:
                box.advance(0)
                box.picture = None
            if cue.at is None and not (cue.down or cue.up):
                run_until(box.now + _PAUSE)
                while cue.picture and box.service.camera.watcher.searching:
                    box.advance(FRAME)
        run_until(box.now + _PAUSE)
        if box.table.phase is Phase.JUDGING and excerpt_from is None:
            run_until(box.now + _BUSY)
        if out:
            played = archive.journal.match(box.service.match)
            write_whole(
                out / _MATCH_FILE, write_mat(replace(played, tags=(*played.tags, _tag(recording))))
            )
        return box.table


def _tag(recording: Recording) -> tuple[str, str]:
    """It tells this recording's replay from another's, and does not give its path away."""
    return "Recording", hashlib.sha256(bytes(recording.source.resolve())).hexdigest()[:16]


def _check_out(out: Path, recording: Recording) -> None:
    check_destination(written := out / _MATCH_FILE, [".mat"])
    if written.exists() and _tag(recording) not in check_file(written).match.tags:
        raise UseError(f"{written} is not of this recording: name another folder")
    names = {cue.picture for cue in recording.cues if cue.picture}
    read = {(recording.folder / name).resolve() for name in names}
    if taken := [path for path in out.glob("display-*.png") if path.resolve() in read]:
        raise UseError(f"{taken[0]} is what this command reads: name another folder")


def _in_order(cues: list[Cue]) -> list[Cue]:
    """A live recording notes a frame a moment after it was taken, so its times can cross."""
    acted = [
        cue
        for cue in cues
        if not cue.model_fields_set <= {"dice", "drawn"} or not cue.model_fields_set
    ]
    return (
        sorted(acted, key=lambda cue: cue.at or 0)
        if all(cue.at is not None for cue in acted)
        else acted
    )


def _picture(folder: Path, name: str, size: tuple[int, int] | None) -> Array:
    picture = load_picture(folder / name)
    return cv2.resize(picture, size, interpolation=cv2.INTER_NEAREST) if size else picture


def _perform(box: ScriptedBox, loaded: Callable[..., Array], cue: Cue) -> None:
    if cue.picture or cue.camera:
        box.picture = loaded(cue.picture, cue.size) if cue.picture else None
        box.lag = cue.lag
    if button := cue.press or cue.hold:
        box.press(button, held=cue.hold is not None)
    if button := cue.down or cue.up:
        box.set_button(button, down=cue.down is not None)
    if cue.act or cue.settings or cue.corners:
        _direct(box, cue)


def _direct(box: ScriptedBox, cue: Cue) -> None:
    """A replay that has gone another way says what it cannot do, and goes on."""
    service = box.service
    box.advance(0)  # the presses before it count first
    try:
        if cue.corners:
            service.place_board(checked_corners(np.array(cue.corners)), box.now)
        if cue.settings:
            changes = {str(section): values for section, values in cue.settings.items()}
            service.terms.keep(changed(service.terms.settings, changes))
        if cue.act:
            service.tell(cue.act, box.now)
    except (BoardError, DirectiveError) as error:
        _log.warning("at %.1f s the recording has an act that cannot be done: %s", box.now, error)
    service.settle(box.now)


def _start_from(recording: Recording, profile: Profile | None) -> StartFrom:
    header = recording.header
    if profile is None or header.mover is None or header.position is None:
        raise FileError("starting from a position needs a board profile and the mover's colour")
    seating = Seating(profile.light_home_corner, Colour[header.mover.upper()])
    if header.position != FROM_PICTURE:
        return StartFrom(Position.from_id(header.position), seating)
    first = next((cue.picture for cue in recording.cues if cue.picture), None)
    if first is None:
        raise FileError("the recording has no picture to take the position from")
    picture = load_picture(recording.folder / first)
    seen = BoardReader.for_picture(picture, profile=profile).read(picture)
    position, lead = likeliest_alone(seen.reading.places, seating)
    if lead < _CERTAIN or position.shared_points() or not seen.clear:
        raise FileError(f"the position in {first} cannot be read for certain: give its Position ID")
    return StartFrom(position, seating)
