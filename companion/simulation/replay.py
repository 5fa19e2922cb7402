"""Running the real service on a recording."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from calibration.profile import Profile
from companion.recording import Cue, Recording, RecordingError
from companion.records.archive import Archive
from companion.referee.fold import apply
from companion.referee.inputs import StartFrom
from companion.referee.reading import Colour, Seating
from companion.referee.sighting import read_position
from companion.referee.table import Phase, Table
from companion.rollers import ListedRoller
from companion.rules.position import Position
from companion.service import Listener
from companion.settings import make_settings
from companion.simulation.rig import FRAME, Rig
from companion.vision.pictures import load_picture
from companion.vision.reader import BoardReader

FROM_PICTURE = "picture"
_PAUSE = 1.0  # after a cue that has no time of its own
_BUSY = 12.0  # seconds after a cue in which every frame is played; later ones are thinned out


def replay(
    recording: Recording,
    archive: Archive,
    profile: Profile | None,
    listeners: Sequence[Listener] = (),
    after_each: Callable[[Rig], None] = lambda rig: None,
) -> Table:
    settings = make_settings(recording.header.settings)
    roller = ListedRoller(face for cue in recording.cues for face in cue.dice)
    table, match = Table(), 0
    for at, fact in recording.history():
        table = apply(table, fact, at)
        match, _ = archive.append(match, at, [fact], table, None)
    with Rig(archive, settings, roller, profile, listeners, now=table.time) as rig:
        if recording.header.position:
            rig.service.tell(_start_from(recording, profile), rig.now)
        for cue in _in_order(recording.cues):
            _run_until(rig, cue.at, after_each)
            _perform(rig, recording, cue)
            if cue.at is None and (cue.picture or cue.press or cue.hold or cue.camera):
                _run_until(rig, rig.now + _PAUSE, after_each)
                while cue.picture and rig.service.searching:
                    rig.advance(FRAME)
        _run_until(rig, rig.now + _PAUSE, after_each)
        if rig.table.phase is Phase.JUDGING:
            _run_until(rig, rig.now + _BUSY, after_each)
        return rig.table


def _in_order(cues: list[Cue]) -> list[Cue]:
    """A live recording notes a frame a moment after it was taken, so its times can cross."""
    acted = [cue for cue in cues if cue.model_fields_set != {"dice"}]
    return (
        sorted(acted, key=lambda cue: cue.at or 0)
        if all(cue.at is not None for cue in acted)
        else acted
    )


def _run_until(rig: Rig, time: float | None, after_each: Callable[[Rig], None]) -> None:
    began = rig.now
    while time is not None and rig.now < time:
        rig.advance(
            min(FRAME if rig.now - began < _BUSY else max(1, (time - rig.now) / 2), time - rig.now)
        )
        after_each(rig)


def _perform(rig: Rig, recording: Recording, cue: Cue) -> None:
    if cue.picture or cue.camera:
        rig.picture = load_picture(recording.folder / cue.picture) if cue.picture else None
    if button := cue.press or cue.hold:
        rig.press(button, held=cue.hold is not None)
    if button := cue.down or cue.up:
        rig.set_button(button, down=cue.down is not None)


def _start_from(recording: Recording, profile: Profile | None) -> StartFrom:
    header = recording.header
    if profile is None or header.mover is None or header.position is None:
        raise RecordingError(
            "starting from a position needs a board profile and the mover's colour"
        )
    seating = Seating(profile.light_home_corner, Colour[header.mover.upper()])
    if header.position != FROM_PICTURE:
        return StartFrom(Position.from_id(header.position), seating)
    first = next((cue.picture for cue in recording.cues if cue.picture), None)
    if first is None:
        raise RecordingError("the recording has no picture to take the position from")
    picture = load_picture(recording.folder / first)
    seen = BoardReader.for_picture(picture, profile=profile).read(picture)
    position, doubtful = read_position(seen.reading, seating)
    if doubtful or not seen.clear:
        raise RecordingError(
            f"the position in {first} cannot be read for certain: give its Position ID"
        )
    return StartFrom(position, seating)
