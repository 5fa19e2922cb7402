"""The referee over a recording from a fixed camera, with real dice and nobody at the buttons."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2

from calibration.geometry import Array
from companion.box.listeners import Listener
from companion.box.rollers import SeededRoller
from companion.errors import DirectiveError, FileError
from companion.offline.scripted_box import ScriptedBox
from companion.referee import facts, inputs
from companion.referee.table import Phase, Table
from companion.rules.faults import find_fault
from companion.rules.match import Call, Match, Player, Standing
from companion.rules.notation import play_between
from companion.settings import Settings
from companion.storage.archive import scratch_archive
from companion.text import read_text
from companion.vision.pictures import load_picture
from hardware.cameras import pictures_in

_LOOKS_A_SECOND, _SECONDS_A_PICTURE = 4, 2
_CALL = re.compile(
    r"(?P<time>\d+(?::\d\d){0,2})\s+(?P<who>light|dark)\s+"
    r"(?P<what>double|take|pass|drop|beaver|raccoon|resign)e?s?(?:\s+(?:a\s+)?(?P<size>single|gammon|backgammon)(?:\s+game)?)?"
)


@dataclass(frozen=True)
class ListedCall:
    """A line of the side file."""

    time: float
    player: Player
    what: str
    size: int

    @property
    def directive(self) -> inputs.Directive:
        if self.what == "resign":
            return inputs.Resign(self.player, self.size)
        return inputs.MakeCall(self.player, Call(self.what.replace("drop", "pass")))


@dataclass(frozen=True)
class Remark:
    """`time` is seconds into the video, or the picture's number from 1."""

    time: float
    game: int
    kind: str
    text: str


def read_calls(path: Path) -> list[ListedCall]:
    calls = []
    for number, line in enumerate(read_text(path, 100_000).lower().split("\n"), 1):
        if line := line.partition("#")[0].strip():
            if not (found := _CALL.fullmatch(line)):
                raise FileError(f"{path}, line {number}: write it as `12:30 light doubles`")
            parts = reversed(found["time"].split(":"))
            time = sum(int(part) * 60**power for power, part in enumerate(parts))
            size = {"gammon": 2, "backgammon": 3}.get(found["size"], 1)
            calls.append(ListedCall(time, Player(found["who"] == "dark"), found["what"], size))
    return sorted(calls, key=lambda call: call.time)


class Footage:
    """A video, or a folder of pictures. `length` is in the units of its frames' times."""

    def __init__(self, path: Path) -> None:
        self._pictures = pictures_in(path) if path.is_dir() else []
        self.is_video = not self._pictures
        if self.is_video:
            self._video = cv2.VideoCapture(str(path.resolve(strict=True)))
            self._rate = self._video.get(cv2.CAP_PROP_FPS)
            if not (self._video.grab() and self._rate > 0):
                raise FileError(f"{path} is not a video that can be read")
        self.length = len(self._pictures) or self._video.get(cv2.CAP_PROP_FRAME_COUNT) / self._rate

    def frames(self, on_progress: Callable[[float], None]) -> Iterator[tuple[float, Array]]:
        for number, path in enumerate(self._pictures, 1):
            on_progress(number)
            yield from [(number, load_picture(path))] * (_LOOKS_A_SECOND * _SECONDS_A_PICTURE)
        index, step = 0, max(round(self._rate / _LOOKS_A_SECOND), 1) if self.is_video else 0
        while step:
            decoded, picture = self._video.retrieve()
            if decoded:
                on_progress(index / self._rate)
                yield index / self._rate, picture
            if not all(self._video.grab() for _ in range(step)):
                return
            index += step


class _RemarkList(Listener):
    def __init__(self) -> None:
        self.time, self.remarks = 0.0, list[Remark]()

    def note(self, table: Table, kind: str, text: str) -> None:
        self.remarks.append(Remark(round(self.time, 1), len(table.match.games), kind, text))

    def fact(self, fact: facts.Fact, before: Table) -> None:
        name, roll, position = before.name(before.player), before.roll, before.position
        match fact:
            case facts.Played(after, standing) if roll and standing is not Standing.LEGAL:
                play, kind = "not seen", "doubtful"
                if position and after:
                    play = play_between(position, after, roll) or "no move"
                    if standing is Standing.ILLEGAL and (
                        fault := find_fault(position, after, roll)
                    ):
                        play, kind = f"{play}. {fault.message}", "illegal"
                self.note(before, kind, f"{name} {roll}: {play}")
            case facts.Cocked(reason):
                self.note(before, "cocked", reason)
            case facts.Noticed(text, title) if title:
                self.note(before, "doubtful", text)
            case facts.CameraChanged(False):
                self.note(before, "doubtful", "The board is out of view")


def transcribe(
    frames: Iterable[tuple[float, Array]], calls: list[ListedCall], settings: Settings
) -> tuple[Match, list[Remark]]:
    """The settings must have real dice. Where the box would ask, its first guess is taken."""
    remarks, waiting = _RemarkList(), deque(calls)

    def make_calls(until: float) -> None:
        while waiting and waiting[0].time <= until:
            call, table = waiting.popleft(), box.table
            said = f"{table.name(call.player)}: {call.what}, from the side file"
            try:
                box.service.tell(call.directive, box.now)
                remarks.note(table, "not-seen", said)
            except DirectiveError:
                remarks.note(table, "doubtful", f"{said}, does not fit here")

    with scratch_archive() as archive:
        box = ScriptedBox(archive, settings, SeededRoller(), listeners=[remarks])
        for remarks.time, box.picture in frames:
            make_calls(remarks.time)
            box.advance(1 / _LOOKS_A_SECOND)
            while box.service.camera.watcher.searching:
                box.advance(0)
            if question := box.table.question:
                if question.about_cleared_board and waiting and waiting[0].what == "resign":
                    make_calls(waiting[0].time)
                else:
                    guess = f"{question.title} Taken as {question.choices[0].label}"
                    remarks.note(box.table, "doubtful", guess)
                    box.service.tell(inputs.TakeFirstChoice(), box.now)
            if box.table.phase is Phase.GAME_OVER:
                box.service.tell(inputs.BothPressed(inputs.Key.PLAY), box.now)
            if box.table.phase is Phase.MATCH_OVER:
                break
        else:
            make_calls(float("inf"))
        match = archive.journal.match(box.service.match)
    if not match.games:
        cause = box.table.prompt.text if box.table.prompt else "no roll was seen"
        raise FileError(f"no game was seen from its start position: {cause}")
    return match, remarks.remarks
